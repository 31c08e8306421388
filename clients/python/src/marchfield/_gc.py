import gc


class PausedGC:
    """For making many objects that hold no cycle.

    The collector runs after every 700 new ones, and at times walks the whole heap. That was half the time of a frame.
    """

    def __enter__(self) -> None:
        self._was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *_: object) -> None:
        if self._was_enabled:
            gc.enable()
