"""Packed columns: bins of little-endian numbers."""

import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from ._calls import TYPE_CODES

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


def pack_columns(columns: Mapping[str, Any]) -> dict[str, Any]:
    """The `columns` of a call's params, with a bin for each sequence of numbers."""
    return {
        name: packed(value, TYPE_CODES[name]) if name in TYPE_CODES and isinstance(value, Iterable) else value
        for name, value in columns.items()
    }


def unpack_columns(columns: dict[str, Any]) -> None:
    """Turns each bin of a result's `columns` into its numbers, in place."""
    for name, value in columns.items():
        if name in TYPE_CODES and isinstance(value, bytes):
            columns[name] = column(value, TYPE_CODES[name])


def packed(numbers: Any, code: TypeCode) -> Any:
    if isinstance(numbers, bytes | bytearray):
        return numbers
    with suppress(TypeError):
        view = memoryview(numbers)
        if view.format == code and sys.byteorder == "little":
            return view.tobytes()
    return array(code, numbers)


def packable(value: Any) -> Any:
    """For what MessagePack has no type: an `array.array` is bin, and NumPy's values are plain ones."""
    if isinstance(value, array):
        if sys.byteorder == "big":
            value = value[:]
            value.byteswap()
        return value.tobytes()
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "keys"):
        return dict(value)
    if isinstance(value, Sequence | set | frozenset):
        return list(value)
    raise TypeError(f"a call cannot carry a {type(value).__name__}")
