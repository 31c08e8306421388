"""Sends an agent round a wall, and follows it on a stream. Usage: python3 walk.py [HOST:PORT]"""

import itertools
import os
import socket
import sys

import msgpack

REQUEST, REPLY, NOTIFICATION = 0, 1, 2


class MarchfieldError(Exception):
    def __init__(self, text):
        super().__init__(text)
        self.code = text.partition(":")[0]


class Marchfield:
    """MessagePack-RPC, one call at a time. Frames that come before a reply are kept in `frames`."""

    def __init__(self, connection):
        self.connection = connection
        self.unpacker = msgpack.Unpacker(max_buffer_size=0)  # A snapshot may be larger than the default allows.
        self.ids = itertools.count(1)
        self.frames = []

    def call(self, method, **params):
        self.connection.sendall(msgpack.packb([REQUEST, next(self.ids), method, [params]]))
        while True:
            for kind, *message in self.unpacker:
                if kind == NOTIFICATION and message[0] == "frame":
                    self.frames.extend(message[1])
                elif kind == REPLY:
                    _, error, result = message
                    if error is not None:
                        raise MarchfieldError(error)
                    return result
            data = self.connection.recv(65536)
            if not data:
                raise ConnectionError("the server closed the connection")
            self.unpacker.feed(data)


def main(address="127.0.0.1:7481"):
    host, _, port = address.rpartition(":")
    with socket.create_connection((host, int(port))) as connection:
        server = Marchfield(connection)
        server.call("hello", token=os.environ.get("MARCHFIELD_TOKEN"))

        world = "python"
        server.call("map.load", name=world, rows=["....#...", "....#...", "........"])
        server.call("world.create", world=world, map=world)
        try:
            server.call("agents.spawn", world=world, agents=[{"id": 1, "at": [0.5, 0.5]}])
            server.call("subscribe", world=world, format="plain", rate=1)
            server.call("orders.submit", world=world, orders=[{"type": "move", "agents": [1], "to": [7.5, 0.5]}])
            events = server.call("world.step", world=world, ticks=200)["events"]

            for frame in server.frames:
                for agent in frame["entered"] + frame["changed"]:
                    x, y = agent["at"]
                    print(f"tick {frame['tick']}: agent {agent['id']} is at {x:.1f}, {y:.1f}")
            for event in events:
                if event["type"] == "done":
                    print(f"agent {event['agent']} {event['outcome']}")

            try:
                server.call("world.step", world="nowhere")
            except MarchfieldError as error:
                print(f"refused with {error.code}")
        finally:
            server.call("world.destroy", world=world)
            server.call("map.unload", name=world)


if __name__ == "__main__":
    main(*sys.argv[1:])
