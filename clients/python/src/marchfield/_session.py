"""Calls and streams that may outlive a connection. docs/reference/clients.md says what reconnecting means."""

import asyncio
import itertools
import random
import secrets
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Protocol

import msgpack

from ._calls import CHANGING
from ._columns import packable, unpack_columns
from ._connection import NOTIFICATION, REPLY, Connection, request
from ._errors import MarchfieldError
from ._frames import WireFrame, frame_in

WINDOW = 1024
"""The unanswered calls on the wire: as many as the server takes at once, and keeps request keys of for one session."""
FIRST_DELAY_SECONDS, MAX_DELAY_SECONDS = 0.05, 2.0
"""Between tries to connect. The delay doubles."""


class Receiver(Protocol):
    """Where the frames of one stream go."""

    def take(self, frame: WireFrame) -> None: ...

    def fail(self, error: MarchfieldError | None) -> None:
        """No more frames will come. There is no error if the client's own user ended it."""


@dataclass(slots=True, eq=False)
class Stream:
    id: int
    """What the caller knows it by. With reconnecting that is not `server_id`, which each connection gives anew."""
    params: dict[str, Any]
    receiver: Receiver
    server_id: int | None = None
    number: int = 0
    """Of the latest frame, counted over all connections."""
    earlier_frames: int = 0
    """Those of earlier connections."""


@dataclass(slots=True, eq=False)
class Call:
    id: int
    method: str
    params: dict[str, Any]
    message: bytes
    reply: "asyncio.Future[Any] | None"
    """There is none for the session's own call that opens a stream again."""
    stream: Stream | None = None
    """The one that it opens."""


class Session:
    def __init__(self, dial: Callable[[], Awaitable[Connection]], token: str | None, reconnect_seconds: float) -> None:
        self._dial, self._token, self._reconnect_seconds = dial, token, reconnect_seconds
        self._loop = asyncio.get_running_loop()
        self._ids = itertools.count(1)
        self._key_prefix = f"~{secrets.token_urlsafe(12)}#"
        self._connection: Connection | None = None
        self._run_id: str | None = None
        self._queued: deque[Call] = deque()
        self._sent: dict[int, Call] = {}
        self._streams: dict[int, Stream] = {}
        self._by_server_id: dict[int, Stream] = {}
        self._opening: set[Stream] = set()
        """Those that were asked for on this connection, and have no cursor from it yet."""
        self._progress = asyncio.Event()
        self._ended: MarchfieldError | None = None
        """Why no further call can be made."""

    async def start(self) -> None:
        self.task = asyncio.create_task(self._run(await self._connect()))

    def call(self, method: str, params: dict[str, Any], receiver: Receiver) -> "asyncio.Future[Any]":
        """`receiver` gets the frames, if the call opens a stream."""
        reply = self._loop.create_future()
        if self._ended:
            reply.set_exception(MarchfieldError(*self._ended.args))
            return reply
        id = next(self._ids)
        if self._reconnect_seconds and method in CHANGING and params.get("requestKey") is None:
            params["requestKey"] = f"{self._key_prefix}{id}"
        call = Call(id % 2**32, method, params, request(id % 2**32, method, params), reply)
        if method == "subscribe":
            call.stream = Stream(id, msgpack.unpackb(msgpack.packb(params, default=packable)), receiver)
        self._queued.append(call)
        self._send_queued()
        return reply

    async def drain(self) -> None:
        await self._until(lambda: not self._queued)
        if self._connection:
            await self._connection.writable.wait()

    async def close(self) -> None:
        self._ended = self._ended or MarchfieldError("disconnected", "the client is closed")
        try:
            await self._until(lambda: not self._queued and not self._sent)
        finally:
            self.abort()
        await asyncio.wait([self.task])

    def abort(self) -> None:
        self._ended = self._ended or MarchfieldError("disconnected", "the client was aborted")
        self._fail_all(self._ended, was_asked=True)
        self.task.cancel()
        if self._connection:
            self._connection.abort()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._progress.clear()
            await self._progress.wait()

    async def _run(self, connection: Connection) -> None:
        try:
            while True:
                cause = await connection.lost
                self._connection = None
                if not self._reconnect_seconds:
                    raise MarchfieldError("disconnected", cause)
                self._requeue()
                connection = await self._reconnect(cause)
        except MarchfieldError as error:
            self._ended = error
            self._fail_all(error)

    async def _connect(self) -> Connection:
        connection = await self._dial()
        greeted: asyncio.Future[Any] = self._loop.create_future()
        connection.receive = lambda message: greeted.set_result((message[2], message[3]))
        connection.send(request(0, "hello", {"token": self._token}))
        try:
            await asyncio.wait([greeted, connection.lost], return_when=asyncio.FIRST_COMPLETED)
            if not greeted.done():
                raise MarchfieldError("disconnected", connection.lost.result())
            error, hello = greeted.result()
            if error is not None:
                raise MarchfieldError.parse(error)
        except BaseException:
            connection.abort()
            raise
        if hello.get("runId") != self._run_id:
            self._run_id = hello.get("runId")
            self._fail_all(MarchfieldError("disconnected", "the server has restarted without its worlds"))
        connection.receive = self._receive
        self._connection = connection
        self._send_queued()
        return connection

    async def _reconnect(self, cause: str) -> Connection:
        delay = FIRST_DELAY_SECONDS
        try:
            async with asyncio.timeout(self._reconnect_seconds):
                while True:
                    # At random, so that the clients of a server that has restarted do not all come at once.
                    await asyncio.sleep(delay * random.uniform(0.5, 1))
                    delay = min(2 * delay, MAX_DELAY_SECONDS)
                    try:
                        return await self._connect()
                    except MarchfieldError as error:
                        if error.code == "unauthorized":
                            raise MarchfieldError("disconnected", f"cannot reconnect: {error}") from error
                        cause = error.detail
        except TimeoutError:
            raise MarchfieldError("disconnected", f"not back within {self._reconnect_seconds:g} s: {cause}") from None

    def _requeue(self) -> None:
        """The streams go first, and then the unanswered calls in the order made."""
        self._queued.extendleft(reversed(self._sent.values()))
        self._queued = deque(call for call in self._queued if call.reply is not None)
        for stream in reversed(self._streams.values()):
            stream.server_id, stream.earlier_frames = None, stream.number
            id = next(self._ids) % 2**32
            self._queued.appendleft(Call(id, "subscribe", {}, request(id, "subscribe", stream.params), None, stream))
        self._sent.clear()
        self._by_server_id.clear()
        self._opening.clear()

    def _send_queued(self) -> None:
        while self._queued and self._connection and self._may_send(self._queued[0]):
            call = self._queued.popleft()
            if self._reconnect_seconds and isinstance(call.params.get("subscription"), int):
                stream = self._streams.get(call.params["subscription"])
                if stream is None:
                    settle(call, MarchfieldError("unknownSubscription", "this client has no such stream"))
                    continue
                params = {**call.params, "subscription": stream.server_id}
                if params.get("after") is not None:
                    params["after"] -= stream.earlier_frames
                call.message = request(call.id, call.method, params)
            if self._reconnect_seconds and call.stream:
                self._opening.add(call.stream)
            self._sent[call.id] = call
            self._connection.send(call.message)

    def _may_send(self, call: Call) -> bool:
        if len(self._sent) >= WINDOW:
            return False
        # A cut before a stream has a cursor would lose the events of the calls behind it, uncounted.
        if self._opening and not call.stream:
            return False
        # A world's request keys go with it, so an earlier call could be repeated on a new world of that name.
        if self._reconnect_seconds and call.method == "world.destroy":
            world = call.params.get("world")
            return all(sent.params.get(key) != world for sent in self._sent.values() for key in ("world", "toWorld"))
        return True

    def _receive(self, message: list[Any]) -> None:
        if message[0] == REPLY:
            if call := self._sent.pop(message[1], None):
                self._answer(call, message[2], message[3])
        elif message[0] == NOTIFICATION and (frame := frame_in(message[1], message[2])):
            stream = self._by_server_id.get(frame["subscription"])
            if stream:
                self._note(stream, frame)
                stream.receiver.take(frame)
        if self._queued:
            self._send_queued()
        if not self._queued:
            self._progress.set()

    def _answer(self, call: Call, fault: str | None, result: Any) -> None:
        error = None if fault is None else MarchfieldError.parse(fault)
        if call.stream and error:
            self._forget(call.stream)
            call.stream.receiver.fail(error)
        elif call.stream:
            self._open(call.stream, result)
        elif isinstance(id := call.params.get("subscription"), int) and (stream := self._streams.get(id)):
            if call.method == "frames.pull" and not error:
                self._note(stream, result)
            elif not stream.params["push"] and (
                error.code == "unknownSubscription" if error else call.method == "unsubscribe"
            ):
                self._forget(stream)
        elif not error and result.get("columns"):
            unpack_columns(result["columns"])
        settle(call, error, result)

    def _open(self, stream: Stream, info: dict[str, Any]) -> None:
        stream.server_id = server_id = info["subscription"]
        stream.id = info["subscription"] = stream.id if self._reconnect_seconds else server_id
        stream.params["push"] = info["push"]
        self._streams[stream.id] = self._by_server_id[server_id] = stream
        if not info["push"] or stream.params.get("subject") is not None:
            self._opening.discard(stream)

    def _note(self, stream: Stream, frame: WireFrame) -> None:
        frame["subscription"] = stream.id
        frame["number"] = stream.number = stream.earlier_frames + frame["number"]
        stream.params["after"] = frame["cursor"]
        self._opening.discard(stream)
        if frame["ended"] is not None:
            self._forget(stream)

    def _forget(self, stream: Stream) -> None:
        self._opening.discard(stream)
        if self._streams.get(stream.id) is stream:
            del self._streams[stream.id]
        if stream.server_id is not None:
            del self._by_server_id[stream.server_id]

    def _fail_all(self, error: MarchfieldError, was_asked: bool = False) -> None:
        calls = [*self._sent.values(), *self._queued]
        streams = {*self._streams.values(), *(call.stream for call in calls if call.stream)}
        for held in (self._sent, self._queued, self._streams, self._by_server_id, self._opening):
            held.clear()
        for call in calls:
            settle(call, MarchfieldError(*error.args))
        for stream in streams:
            stream.receiver.fail(None if was_asked else MarchfieldError(*error.args))
        self._progress.set()


def settle(call: Call, error: MarchfieldError | None, result: Any = None) -> None:
    """A caller that has stopped waiting has cancelled the future, though not the call."""
    if call.reply is None or call.reply.done():
        return
    if error:
        call.reply.set_exception(error)
    else:
        call.reply.set_result(result)
