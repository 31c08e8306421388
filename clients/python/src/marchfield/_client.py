import asyncio
import os
import ssl
from collections.abc import Callable, Mapping
from typing import Any, Self, Unpack

from ._calls import Calls, EventsCalls, FramesCalls
from ._columns import pack_columns
from ._connection import Connection
from ._errors import MarchfieldError
from ._frames import WireFrame
from ._session import Session
from ._streams import EventStream, FrameStream
from .types import SubscribeParams

DEFAULT_PORT = 7481
DEFAULT_BACKLOG = 128
"""Frames: six seconds at 20 Hz. A reader that is further behind is better off with the present."""


async def connect(
    host: str = "127.0.0.1",
    port: int = DEFAULT_PORT,
    *,
    socket: str | os.PathLike[str] | None = None,
    token: str | None = None,
    tls: bool | ssl.SSLContext = False,
    reconnect_seconds: float = 0,
) -> "Client":
    """Connects by TCP, or to the Unix socket at the path `socket`.

    `tls=True` trusts the system's authorities. With `reconnect_seconds`, the client tries for that long to replace a
    connection that is lost, and its calls and streams go on.
    """
    if not reconnect_seconds >= 0:
        raise ValueError(f"reconnect_seconds: expected 0 or more, received {reconnect_seconds}")
    loop = asyncio.get_running_loop()

    async def dial() -> Connection:
        try:
            if socket is not None:
                return (await loop.create_unix_connection(Connection, os.fspath(socket)))[1]
            return (await loop.create_connection(Connection, host, port, ssl=tls or None))[1]
        except OSError as error:
            raise MarchfieldError("disconnected", f"cannot connect to {socket or f'{host}:{port}'}: {error}") from error

    session = Session(dial, token, reconnect_seconds)
    await session.start()
    return Client(session)


class Frames(FramesCalls):
    session: Session

    def __call__(self, *, backlog: int = DEFAULT_BACKLOG, **params: Unpack[SubscribeParams]) -> FrameStream:
        """Opens a stream. When more than `backlog` frames wait, the oldest are merged into a keyframe."""
        return FrameStream(self.session, dict(params), backlog)


class Events(EventsCalls):
    session: Session

    def __call__(self, **params: Unpack[SubscribeParams]) -> EventStream:
        """Opens a stream of a world's events. It takes none away from `world.step`."""
        return EventStream(self.session, dict(params))


class RawFrames:
    """Receives the frames of the streams that a plain `subscribe` has opened."""

    listener: Callable[[WireFrame], object] | None = None

    def take(self, frame: WireFrame) -> None:
        if self.listener:
            asyncio.get_running_loop().call_soon(self.listener, frame)

    def fail(self, error: MarchfieldError | None) -> None:
        pass


class Client(Calls):
    """Made by `connect`. A call is sent when it is made, so calls need not wait for each other."""

    def __init__(self, session: Session) -> None:
        super().__init__(self.call)
        self._session = session
        self._raw_frames = RawFrames()
        self.frames, self.events = Frames(self.call), Events(self.call)
        self.frames.session = self.events.session = session

    def call(self, method: str, params: Mapping[str, Any] | None = None) -> "asyncio.Future[Any]":
        """Makes a call by name. The future raises a `MarchfieldError` if it is refused, or the connection ends."""
        own = dict(params or ())
        if "class_" in own:
            own["class"] = own.pop("class_")
        if own.get("columns"):
            own["columns"] = pack_columns(own["columns"])
        return self._session.call(method, own, self._raw_frames)

    def on_frame(self, listener: Callable[[WireFrame], object] | None) -> None:
        """Sets what gets the pushed frames of a plain `subscribe`, as they came: to forward, or to read as columns."""
        self._raw_frames.listener = listener

    async def drain(self) -> None:
        """Waits until every call made so far is on its way. Await it in a loop that does not await its calls."""
        await self._session.drain()

    async def close(self) -> None:
        """Takes no more calls, and ends the connection once those already made have been answered."""
        await self._session.close()

    def abort(self) -> None:
        """Ends the connection at once, and fails the calls that are waiting."""
        self._session.abort()

    async def wait_closed(self) -> None:
        """Returns when the client has ended for good, for whatever reason."""
        await asyncio.wait([self._session.task])

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        # Ctrl-C or a timeout should not wait for a server that is slow or gone.
        if error_type and not issubclass(error_type, Exception):
            self.abort()
        await self.close()
