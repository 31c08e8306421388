"""Packed columns: bins of little-endian numbers."""

import sys
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, Literal

TypeCode = Literal["B", "H", "i", "I", "f", "d"]
"""As in the module `array`: uint8, uint16, int32, uint32, float32 and float64."""


def column(data: bytes, code: TypeCode) -> Sequence[Any]:
    """The numbers of a bin. They are a `memoryview` of it, so nothing is copied."""
    if sys.byteorder == "little":
        return memoryview(data).cast(code)
    swapped = array(code, data)
    swapped.byteswap()
    return swapped


def rows(data: bytes, code: TypeCode, width: int) -> Iterator[tuple[Any, ...]]:
    """The numbers of a bin as tuples of `width`, such as points."""
    return zip(*[iter(column(data, code))] * width, strict=True)


def packable(value: Any) -> Any:
    """For what MessagePack has no type: an `array.array` is a packed column, and NumPy's values are plain ones."""
    if isinstance(value, array):
        if sys.byteorder == "big":
            value = value[:]
            value.byteswap()
        return memoryview(value).cast("B")
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "keys"):
        return dict(value)
    if isinstance(value, Sequence | set | frozenset):
        return list(value)
    raise TypeError(f"a call cannot carry a {type(value).__name__}")
