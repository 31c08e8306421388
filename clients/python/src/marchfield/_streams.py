"""Streams for `async for`. Each is opened when it is made, so that it misses nothing of the calls that follow."""

import asyncio
from collections import deque
from dataclasses import replace
from typing import Any, Generic, Literal, Self, TypedDict, TypeVar

from ._errors import MarchfieldError
from ._frames import Frame, WireFrame
from ._mirror import Mirror
from ._session import Session
from .types import WorldEvent

KEPT_EVENTS = 262_144
"""As many as the server keeps for a slow reader."""
BACKLOG_BYTES = 32 * 1024 * 1024
"""Of packed agents that wait unmerged."""
PACKED_AGENT_BYTES = 57

Item = TypeVar("Item")


class MissedEvents(TypedDict):
    """Stands where events were lost."""

    type: Literal["missed"]
    count: int


class EventBacklog:
    """Events that wait for their reader. A gap is before all of them, so one in the middle takes the earlier too."""

    def __init__(self) -> None:
        self.events: deque[WorldEvent] = deque(maxlen=KEPT_EVENTS)
        self.missed = 0

    def add(self, frame: WireFrame) -> None:
        if frame["missed"]:
            self.missed += frame["missed"] + len(self.events)
            self.events.clear()
        self.missed += max(0, len(self.events) + len(frame["events"]) - KEPT_EVENTS)
        self.events.extend(frame["events"])


class BaseStream(Generic[Item]):
    """Holds what comes until it is asked for. Not reading the connection would hold up the reader's own calls."""

    def __init__(self, session: Session, params: dict[str, Any]) -> None:
        self._session = session
        self._is_open = True
        self._is_closed = False
        self._failure: MarchfieldError | None = None
        self._news = asyncio.Event()
        if params.get("subject") is not None:
            raise MarchfieldError("badParams", "subject: its frames go to NATS; open it with subscribe")
        self._opened = session.call("subscribe", {**params, "push": True}, self)
        self._opened.add_done_callback(self._note_refusal)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Item:
        while not self._is_closed:
            if (item := self._shift()) is not None:
                return item
            if not self._is_open:
                if self._failure:
                    raise self._failure
                break
            self._news.clear()
            await self._news.wait()
        raise StopAsyncIteration

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Ends the stream, and any loop over it. It does not wait for the server."""
        if self._is_open and not self._is_closed:
            if self._opened.done():
                self._unsubscribe(self._opened)
            else:
                self._opened.add_done_callback(self._unsubscribe)
        self._is_closed = True
        self._news.set()

    def take(self, frame: WireFrame) -> None:
        if not self._is_closed:
            self._hold(frame)
        self._is_open = frame["ended"] is None
        self._news.set()

    def fail(self, error: MarchfieldError | None) -> None:
        if self._is_open:
            self._is_open, self._failure = False, error
        self._news.set()

    def _hold(self, frame: WireFrame) -> None:
        raise NotImplementedError

    def _shift(self) -> Item | None:
        raise NotImplementedError

    def _note_refusal(self, opened: "asyncio.Future[Any]") -> None:
        if isinstance(error := opened.exception(), MarchfieldError):
            self.fail(error)

    def _unsubscribe(self, opened: "asyncio.Future[Any]") -> None:
        if opened.exception() is None:
            reply = self._session.call("unsubscribe", {"subscription": opened.result()["subscription"]}, self)
            # It fails only if the stream or the connection has ended anyway.
            reply.add_done_callback(asyncio.Future.exception)


class FrameStream(BaseStream[Frame], Mirror):
    """A stream's frames, and a mirror that shows each by the time that it is yielded."""

    def __init__(self, session: Session, params: dict[str, Any], backlog: int) -> None:
        Mirror.__init__(self)
        self._backlog = backlog
        self._frames: deque[WireFrame] = deque()
        self._bytes = 0
        self._skipped: EventBacklog | None = None
        """The events of frames that the mirror has had, and the reader has not."""
        BaseStream.__init__(self, session, params)

    def _hold(self, frame: WireFrame) -> None:
        self._frames.append(frame)
        self._bytes += bytes_in(frame)
        while len(self._frames) > 1 and (len(self._frames) > self._backlog or self._bytes > BACKLOG_BYTES):
            self._skipped = self._skipped or EventBacklog()
            self._skipped.add(self._frames[0])
            self._apply_oldest()

    def _shift(self) -> Frame | None:
        if not self._frames:
            return None
        skipped, self._skipped = self._skipped, None
        if skipped is None:
            return self._apply_oldest()
        skipped.add(self._frames[0])
        frame = replace(self._apply_oldest(), events=list(skipped.events), missed=skipped.missed)
        return replace(frame, keyframe=True, entered=sorted(self.agents.values()), changed=[], left=[])

    def _apply_oldest(self) -> Frame:
        self._bytes -= bytes_in(self._frames[0])
        return self.apply(self._frames.popleft())


class EventStream(BaseStream[WorldEvent | MissedEvents]):
    """A world's events, one by one."""

    def __init__(self, session: Session, params: dict[str, Any]) -> None:
        self._waiting = EventBacklog()
        super().__init__(session, {**params, "agents": False})

    def _hold(self, frame: WireFrame) -> None:
        self._waiting.add(frame)
        if frame["ended"] == "worldStopped":
            self.fail(MarchfieldError("badState", "the world is stopped after a fault"))

    def _shift(self) -> WorldEvent | MissedEvents | None:
        waiting = self._waiting
        count, waiting.missed = waiting.missed, 0
        if count:
            return MissedEvents(type="missed", count=count)
        return waiting.events.popleft() if waiting.events else None


def bytes_in(frame: WireFrame) -> int:
    """Roughly."""
    if "agents" in frame:
        return len(frame["agents"])
    lists = (frame["entered"], frame["changed"])
    return PACKED_AGENT_BYTES * sum(len(agents) if isinstance(agents, list) else agents["count"] for agents in lists)
