"""Plays the steps of clients/scenario.json. It reads one as a line of JSON, and prints what it saw as another."""

import asyncio
import json
import ssl
import sys
from typing import Any

import msgpack

import marchfield
from marchfield import MarchfieldError, Mirror
from marchfield._frames import frame_in


def view_of(mirror: Mirror) -> dict[str, Any]:
    fog = mirror.fog and {"explored": mirror.fog.explored, "visible": mirror.fog.visible}
    return {"tick": mirror.tick, "agents": [agent._asdict() for agent in sorted(mirror.agents.values())], "fog": fog}


class Runner:
    client: marchfield.Client

    def __init__(self) -> None:
        self.replies: list[asyncio.Future[Any]] = []
        self.streams: dict[str, Any] = {}

    async def connect(self, ca: str | None = None, reconnectSeconds: float = 0, **options: Any) -> None:
        tls = ssl.create_default_context(cadata=ca) if ca else False
        self.client = await marchfield.connect(tls=tls, reconnect_seconds=reconnectSeconds, **options)

    async def send(self, calls: list[list[Any]]) -> None:
        self.replies += [self.client.call(method, params) for method, params in calls]

    async def wait(self) -> dict[str, Any]:
        replies, self.replies = await asyncio.gather(*self.replies, return_exceptions=True), []
        return {"replies": [{"error": one.code} if isinstance(one, MarchfieldError) else one for one in replies]}

    async def frames(self, stream: str, params: dict[str, Any]) -> None:
        self.streams[stream] = self.client.frames(**params)

    async def events(self, stream: str, params: dict[str, Any]) -> None:
        self.streams[stream] = self.client.events(**params)

    async def readFrames(self, stream: str, tick: int) -> dict[str, Any]:
        seen: dict[str, Any] = {"events": [], "missed": 0, "keyframes": 0, "ended": None}
        async for frame in self.streams[stream]:
            seen["events"] += frame.events
            seen["missed"] += frame.missed
            seen["keyframes"] += frame.keyframe
            seen["ended"] = frame.ended
            if frame.tick >= tick:
                break
        return {**seen, **view_of(self.streams[stream])}

    async def readEvents(self, stream: str, count: int) -> dict[str, Any]:
        events = []
        async for event in self.streams[stream]:
            events.append(event)
            if len(events) == count:
                break
        return {"events": events}

    async def unsubscribe(self, stream: str) -> None:
        await self.streams[stream].aclose()

    async def mirror(self, messages: list[str]) -> dict[str, Any]:
        mirror, views = Mirror(), []
        for message in messages:
            mirror.apply(frame_in(*msgpack.unpackb(bytes.fromhex(message))[1:]) or {})
            views.append(json.loads(json.dumps(view_of(mirror))))
        return {"views": views}

    async def close(self) -> None:
        await self.client.close()


async def main() -> None:
    runner = Runner()
    while line := await asyncio.to_thread(sys.stdin.readline):
        step = json.loads(line)
        try:
            seen = await getattr(runner, step.pop("do"))(**step)
        except MarchfieldError as error:
            seen = {"error": error.code}
        print(json.dumps(seen or {}), flush=True)


asyncio.run(main())
