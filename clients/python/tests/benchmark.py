"""What the client itself costs, in its own processor time. Usage: benchmark.py [PORT] of a running server."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from time import perf_counter, process_time
from typing import Any

from marchfield import Client, Mirror, connect

WORLD = "python-benchmark"
COUNT, SIDE, FRAMES = 10_000, 256, 20
STARTS = [(2.0 * (index % 100) + 1, 2.0 * (index // 100) + 1) for index in range(COUNT)]
ENDS = [(x + 30, y + 20) for x, y in STARTS]


async def report(name: str, items: int, work: Callable[[], Awaitable[object]]) -> None:
    times = []
    for _ in range(5):
        cpu, wall = process_time(), perf_counter()
        await work()
        times.append((process_time() - cpu, perf_counter() - wall))
    cpu, wall = (1e6 * min(each) / items for each in zip(*times, strict=True))
    print(f"{name:52} {cpu:7.2f} us in the client {wall:7.2f} us in all")


async def time_calls(client: Client, note: str) -> None:
    def ray() -> Awaitable[object]:
        return client.rays.cast(world=WORLD, queries=[{"from": STARTS[0], "to": ENDS[0]}])

    def change() -> Awaitable[object]:
        return client.agents.set(world=WORLD, agents=[{"id": 0, "speed": 3}])

    async def in_turn() -> None:
        for _ in range(500):
            await ray()

    await report(f"a call of one ray, in turn{note}", 500, in_turn)
    await report(f"a call of one ray, pipelined{note}", 2000, lambda: asyncio.gather(*(ray() for _ in range(2000))))
    await report(f"a change, pipelined{note}", 5000, lambda: asyncio.gather(*(change() for _ in range(5000))))


async def time_batches(client: Client) -> None:
    queries: Any = [{"from": start, "to": end} for start, end in zip(STARTS, ENDS, strict=True)]
    columns: Any = {key: [number for query in queries for number in query[key]] for key in ("from", "to")}
    await report("a ray among 10,000", COUNT, lambda: client.rays.cast(world=WORLD, queries=queries))
    await report("a ray among 10,000, as columns", COUNT, lambda: client.rays.cast(world=WORLD, columns=columns))
    await report("an agent among 10,000", COUNT, lambda: client.agents.get(world=WORLD))
    await report("an agent among 10,000, as columns", COUNT, lambda: client.agents.get(world=WORLD, columns={}))


async def time_frames(client: Client) -> None:
    orders: Any = [{"type": "move", "agents": [id], "to": end} for id, end in enumerate(ENDS)]
    await client.orders.submit(world=WORLD, orders=orders)
    await client.world.step(world=WORLD, ticks=40)
    formats: Any = ("packed", "compact")
    for format in formats:
        frames: list[dict[str, Any]] = []
        id = (await client.subscribe(world=WORLD, format=format, push=False))["subscription"]
        for _ in range(FRAMES):
            frames.append(await client.call("frames.pull", {"subscription": id}))
            await client.world.step(world=WORLD)

        async def mirror_all(frames: list[dict[str, Any]] = frames) -> None:
            mirror = Mirror()
            for frame in frames:
                mirror.apply(frame)

        await report(f"a moving agent in a {format} frame of 10,000", COUNT * FRAMES, mirror_all)


async def main(port: str = "7481") -> None:
    async with await connect(port=int(port)) as client, await connect(port=int(port), reconnect_seconds=1) as keyed:
        await client.map.load(name=WORLD, rows=["." * SIDE] * SIDE)
        await client.world.create(world=WORLD, map=WORLD)
        await client.agents.spawn(world=WORLD, agents=[{"id": id, "at": at} for id, at in enumerate(STARTS)])
        await time_calls(client, "")
        await time_calls(keyed, ", with reconnecting")
        await time_batches(client)
        await time_frames(client)
        await asyncio.gather(client.world.destroy(world=WORLD), client.map.unload(name=WORLD))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
