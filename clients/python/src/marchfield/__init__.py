"""An asyncio client of marchfield. Begin with `connect`."""

from . import types
from ._client import Client, connect
from ._columns import column, rows
from ._errors import MarchfieldError
from ._frames import Agent, FogCells, Frame
from ._mirror import Mirror
from ._streams import EventStream, FrameStream, MissedEvents

__all__ = [
    "Agent",
    "Client",
    "EventStream",
    "FogCells",
    "Frame",
    "FrameStream",
    "MarchfieldError",
    "Mirror",
    "MissedEvents",
    "column",
    "connect",
    "rows",
    "types",
]
