"""An asyncio client of marchfield. Begin with `connect`."""

from . import types
from ._calls import PATH_STATUS_NAMES, RAY_STATUS_NAMES
from ._client import Client, connect
from ._columns import column
from ._errors import MarchfieldError
from ._frames import Agent, FogCells, Frame
from ._mirror import Mirror
from ._streams import EventStream, FrameStream, MissedEvents

__all__ = [
    "PATH_STATUS_NAMES",
    "RAY_STATUS_NAMES",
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
    "types",
]
