"""Walks an agent round a wall and back, in a realtime world. Usage: python3 realtime.py [HOST:PORT]"""

import asyncio
import os
import sys

from marchfield import Client, connect

WORLD = "python"
ROWS = ["....#...", "....#...", "........"]
GOALS = [(7.5, 0.5), (0.5, 0.5)]


async def play(server: Client) -> None:
    await server.agents.spawn(world=WORLD, agents=[{"id": 1, "at": (0.5, 0.5), "speed": 6}])
    # The stream opens here, so it has every event of the orders below.
    async with server.frames(world=WORLD) as frames:
        for goal in GOALS:
            await server.orders.submit(world=WORLD, orders=[{"type": "move", "agents": [1], "to": goal}])
            async for frame in frames:
                # A game would send frame.entered, frame.changed and frame.left to its players here.
                done = next((event for event in frame.events if event["type"] == "done"), None)
                if done:
                    x, y = frames.agents[done["agent"]].at
                    print(f"agent {done['agent']} {done['outcome']} in cell {int(x)}, {int(y)}")
                    break


async def main(address: str = "127.0.0.1:7481") -> None:
    host, _, port = address.rpartition(":")
    token = os.environ.get("MARCHFIELD_TOKEN")
    async with await connect(host, int(port), token=token, reconnect_seconds=30) as server:
        await server.map.load(name=WORLD, rows=ROWS)
        await server.world.create(world=WORLD, map=WORLD, clock="realtime")
        try:
            await play(server)
        finally:
            await asyncio.gather(server.world.destroy(world=WORLD), server.map.unload(name=WORLD))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
