class MarchfieldError(Exception):
    """A call that failed. `code` is the server's, such as `unknownWorld`, or the client's own `disconnected`."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"

    @classmethod
    def parse(cls, text: str) -> "MarchfieldError":
        """Reads the error of a reply, or of one item of a batch."""
        code, colon, detail = text.partition(": ")
        return cls(code, detail) if colon else cls("internal", text)
