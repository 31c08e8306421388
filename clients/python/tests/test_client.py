"""What is Python's own, beyond the shared scenario. `npm test` runs it, with a server at MARCHFIELD_PORT."""

import asyncio
import os
import pickle
import unittest
from array import array
from contextlib import suppress
from typing import Any

from marchfield import MarchfieldError, Mirror, column, connect

PORT = int(os.environ.get("MARCHFIELD_PORT", 7481))


class ClientTest(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self) -> None:
        asyncio.get_running_loop().set_debug(False)
        self.client = await connect(port=PORT, reconnect_seconds=30)
        self.world = self.id()
        await self.client.map.load(name=self.world, rows=["....#...", "....#...", "........"])
        await self.client.world.create(world=self.world, map=self.world)
        await self.client.agents.spawn(world=self.world, agents=[{"id": 7, "at": (0.5, 0.5), "team": 1}])

    async def asyncTearDown(self) -> None:
        await self.client.close()

    async def test_takes_a_keyword_of_python_with_an_underscore(self) -> None:
        with self.assertRaises(MarchfieldError) as caught:
            await self.client.paths.find(world=self.world, class_="boat", queries=[{"from": (1, 1), "to": (2, 2)}])
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual(error.code, "unknownClass")
        self.assertIn("boat", error.detail)

    async def test_packs_and_unpacks_columns(self) -> None:
        ends = [3.5, 0.5, 7.5, 0.5]
        givens: list[Any] = [ends, array("d", ends), array("f", ends), array("d", ends).tobytes()]
        for to in givens:
            rays = await self.client.rays.cast(world=self.world, columns={"from": [0.5] * 4, "to": to})
            self.assertEqual(list(rays["columns"]["status"]), [0, 1])
            self.assertEqual([round(part, 3) for part in rays["columns"]["fraction"]], [1, 0.5])
        found = await self.client.agents.find(world=self.world, columns={"at": [1, 1], "radius": [2], "teams": [1]})
        self.assertEqual(list(found["columns"]["ids"]), [7])
        nothing = await self.client.rays.cast(world=self.world, columns={"from": [], "to": []})
        self.assertEqual(list(nothing["columns"]["status"]), [])
        self.assertEqual(list(column((await self.client.agents.survey(world=self.world))["id"], "I")), [7])

    async def test_sends_params_as_they_were_at_the_call(self) -> None:
        ids = [7]
        self.client.frames(world=self.world)  # Holds back the call behind it.
        reply = self.client.agents.get(world=self.world, ids=ids)
        ids.clear()
        self.assertEqual(len((await reply)["agents"]), 1)

    async def test_goes_on_after_a_call_that_cannot_be_encoded_or_is_cancelled(self) -> None:
        with self.assertRaisesRegex(TypeError, "cannot carry"):
            self.client.call("world.step", {"world": object()})
        self.client.world.step(world=self.world).cancel()
        self.assertEqual((await self.client.world.step(world=self.world))["tick"], 2)

    async def test_does_not_repeat_a_call_that_ends_the_connection(self) -> None:
        deep: Any = None
        for _ in range(50):
            deep = [deep]
        refused, after = self.client.call("world.step", {"world": deep}), self.client.world.step(world=self.world)
        with self.assertRaisesRegex(MarchfieldError, "messageDepth"):
            await refused
        self.assertEqual((await after)["tick"], 1)

    async def test_drains_a_flood(self) -> None:
        replies = [self.client.world.step(world=self.world) for _ in range(3000)]
        await self.client.drain()
        self.assertGreaterEqual(sum(reply.done() for reply in replies), 3000 - 1024)
        self.assertEqual((await replies[-1])["tick"], 3000)

    async def test_mirrors_plain_subscriptions(self) -> None:
        pushed, pulled = Mirror(), Mirror()
        self.client.on_frame(pushed.apply)
        await self.client.subscribe(world=self.world, format="compact")
        id = (await self.client.subscribe(world=self.world, push=False))["subscription"]
        await self.client.orders.submit(world=self.world, orders=[{"type": "move", "agents": [7], "to": (3.5, 0.5)}])
        await self.client.world.step(world=self.world, ticks=10)
        pulled.apply(await self.client.frames.pull(subscription=id))
        self.assertAlmostEqual(pushed.agents[7].at[0], pulled.agents[7].at[0], delta=0.1)
        self.assertGreater(pushed.agent_at(7, 10.5) or (), pushed.agents[7])
        await self.client.frames.pull(subscription=id)
        with self.assertRaisesRegex(ValueError, "frame 3 cannot follow frame 1"):
            pulled.apply(await self.client.frames.pull(subscription=id))

    async def test_reads_fog(self) -> None:
        await self.client.fog.set(world=self.world, teams=[1], rate=20)
        await self.client.world.step(world=self.world, ticks=2)
        async with self.client.frames(world=self.world, team=1, fog=True) as frames:
            await anext(frames)
            assert frames.fog
            self.assertEqual([frames.fog.state_at(x, 0) for x in (1, 6, -1)], ["visible", "unexplored", "unexplored"])

    async def test_ends_a_waiting_loop_with_its_stream_or_its_client(self) -> None:
        streams = [self.client.events(world=self.world) for _ in range(2)]
        loops = [asyncio.ensure_future(anext(stream, None)) for stream in streams]
        await streams[0].aclose()
        self.assertIsNone(await loops[0])
        self.client.abort()
        self.assertIsNone(await loops[1])
        await self.client.wait_closed()

    async def test_says_when_the_peer_is_no_server(self) -> None:
        async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            writer.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            with suppress(ConnectionError):
                await reader.read()
            writer.close()

        async with await asyncio.start_server(answer, "127.0.0.1", 0) as listener:
            with self.assertRaisesRegex(MarchfieldError, "is this the HTTP port"):
                await connect(port=listener.sockets[0].getsockname()[1])
