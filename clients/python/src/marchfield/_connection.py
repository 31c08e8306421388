"""One socket that speaks MessagePack-RPC."""

import asyncio
import socket
from collections.abc import Callable
from typing import Any, cast

import msgpack

from ._columns import packable
from ._gc import PausedGC

REQUEST, REPLY, NOTIFICATION = 0, 1, 2

EARLY_WRITE_BYTES = 64 * 1024
"""As much as the server takes in one read. Sent early, it is worked on while the caller makes more."""
KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 1, "TCP_KEEPCNT": 10}
"""Seconds, seconds and probes, as in Node: an idle connection whose peer has vanished ends in 20 s."""


def request(id: int, method: str, params: dict[str, Any]) -> bytes:
    return cast(bytes, msgpack.packb((REQUEST, id, method, (params,)), default=packable))


class Connection(asyncio.Protocol):
    """Messages that are sent in one turn of the event loop go out in one write."""

    _transport: asyncio.Transport

    def __init__(self) -> None:
        self.receive: Callable[[list[Any]], None] = lambda message: None
        self._loop = asyncio.get_running_loop()
        self.lost: asyncio.Future[str] = self._loop.create_future()
        """Says why, once it has ended."""
        self.writable = asyncio.Event()
        self.writable.set()
        self._fault: str | None = None
        self._held = bytearray()
        self._unpacker = msgpack.Unpacker(max_buffer_size=0)  # A snapshot may be larger than the default allows.

    def send(self, message: bytes) -> None:
        if not self._held:
            self._loop.call_soon(self._flush)
        self._held += message
        if len(self._held) >= EARLY_WRITE_BYTES:
            self._flush()

    def abort(self) -> None:
        self._transport.abort()

    def _flush(self) -> None:
        held, self._held = self._held, bytearray()
        if held and not self._transport.is_closing():
            self._transport.write(held)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        sock = transport.get_extra_info("socket")
        if sock.family in (socket.AF_INET, socket.AF_INET6):
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name, value in KEEPALIVE.items():
                if hasattr(socket, name):
                    sock.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

    def data_received(self, data: bytes) -> None:
        try:
            self._unpacker.feed(data)
            with PausedGC():
                for message in self._unpacker:
                    self.receive(message)
        except (ValueError, TypeError, LookupError, msgpack.UnpackException):
            self._fault = "the other end does not speak MessagePack-RPC; is this the HTTP port?"
            self.abort()

    def eof_received(self) -> None:
        # Closing would wait until all is written, which a peer that has gone never reads.
        self.abort()

    def connection_lost(self, error: Exception | None) -> None:
        self.writable.set()
        cause = f"the connection failed: {error}" if error else "the server closed the connection"
        if not self.lost.done():
            self.lost.set_result(self._fault or cause)

    def pause_writing(self) -> None:
        self.writable.clear()

    def resume_writing(self) -> None:
        self.writable.set()
