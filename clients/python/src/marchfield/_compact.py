"""The agents of a compact stream. docs/reference/compact-frames.md gives the bytes and the arithmetic."""

import struct
from collections.abc import Iterator
from math import floor, nan, sqrt

from ._frames import TIERS, Agent, Vector

TIER, LEFT, MOTION, HEIGHTS, HEADING, TEAM = 3, 3, 12, 16, 32, 64
"""A record's flags."""
BY_VELOCITY, BY_ROUTE = 8, 12
"""Values of `MOTION`."""
VELOCITY_PARTS = 16
"""Velocities are in this part of a step a second."""
SCALE = struct.Struct("<B5d")
"""What a keyframe begins with."""
FLAT, Y_UP = 0, 1

Triple = tuple[float, float, float]
ZERO: Triple = (0, 0, 0)


class Track:
    """How an agent goes on from where it was at a tick. Lengths are in steps, and triples are x, y and height."""

    __slots__ = ("heading", "speed", "start", "team", "tick", "tier", "velocity", "waypoints")

    def __init__(self) -> None:
        self.tick = self.speed = self.team = self.tier = 0
        self.start = self.velocity = ZERO
        self.heading = (0, 0)
        self.waypoints: list[Triple] = []

    def follow(self, tick: float, tick_rate: float) -> tuple[float, ...]:
        """Its position, its velocity, and the x and y of its heading."""
        time = (tick - self.tick) / tick_rate / VELOCITY_PARTS
        x, y, h = self.start
        pace_x, pace_y, pace_h = self.velocity
        x, y, h = x + pace_x * time, y + pace_y * time, h + pace_h * time
        ahead_x, ahead_y = pace_x, pace_y
        left = self.speed * time
        for to_x, to_y, to_h in self.waypoints:
            ahead_x, ahead_y, rise = to_x - x, to_y - y, to_h - h
            length = sqrt(ahead_x * ahead_x + ahead_y * ahead_y)
            if 0 < length > left:
                part, pace = left / length, self.speed / length
                x, y, h = x + ahead_x * part, y + ahead_y * part, h + rise * part
                pace_x, pace_y, pace_h = ahead_x * pace, ahead_y * pace, rise * pace
                break
            left -= length
            x, y, h = to_x, to_y, to_h
        if self.heading != (0, 0):
            ahead_x, ahead_y = self.heading
        return x, y, h, pace_x, pace_y, pace_h, ahead_x, ahead_y


class CompactDecoder:
    """The tracks of the agents in view. It must be given each frame, in order."""

    def __init__(self) -> None:
        self.tracks: dict[int, Track] = {}
        self._scale: tuple[float, ...] = (FLAT, 1, 1, 0, 0, 0)
        self._moving: set[int] = set()
        """Those who change at the next frame even with no record."""

    def read(self, data: bytes, keyframe: bool, tick: int) -> tuple[list[Agent], list[Agent], list[int]]:
        """Who entered, who changed and who left, each in order of id."""
        if keyframe:
            self.tracks.clear()
            self._moving.clear()
            if data:
                self._scale, data = SCALE.unpack_from(data), data[SCALE.size :]
        try:
            new, left = self._read_records(iter(data), tick)
        except StopIteration:
            raise ValueError("the agents of a compact frame are cut short") from None
        entered = [self.agent_at(id, tick) for id in new]
        changed = [self.agent_at(id, tick) for id in sorted(self._moving)]
        self._moving = {agent.id for agent in entered + changed if any(agent.velocity)}
        return entered, changed, left

    def agent_at(self, id: int, tick: float) -> Agent:
        track = self.tracks[id]
        up, step, tick_rate, origin_x, origin_y, origin_h = self._scale
        x, y, h, pace_x, pace_y, pace_h, ahead_x, ahead_y = track.follow(tick, tick_rate)
        unit = step / VELOCITY_PARTS
        length = sqrt(ahead_x * ahead_x + ahead_y * ahead_y) or nan
        x, y, pace_x, pace_y = origin_x + x * step, origin_y + y * step, pace_x * unit, pace_y * unit
        ahead_x, ahead_y = ahead_x / length, ahead_y / length
        at: Vector
        velocity: Vector
        heading: Vector
        if up == FLAT:
            at, velocity, heading = (x, y), (pace_x, pace_y), (ahead_x, ahead_y)
        else:
            h, pace_h = origin_h + h * step, pace_h * unit
            if up == Y_UP:
                at, velocity, heading = (x, h, y), (pace_x, pace_h, pace_y), (ahead_x, 0.0, ahead_y)
            else:
                at, velocity, heading = (x, y, h), (pace_x, pace_y, pace_h), (ahead_x, ahead_y, 0.0)
        return tuple.__new__(Agent, (id, at, velocity, heading, track.team, TIERS[track.tier]))

    def _read_records(self, data: Iterator[int], tick: int) -> tuple[list[int], list[int]]:
        new, left, id = [], [], 0
        for first in data:
            id += first if first < 128 else first - 128 + 128 * unsigned(data)
            flags = next(data)
            if flags == LEFT:
                self.tracks.pop(id, None)
                self._moving.discard(id)
                left.append(id)
                continue
            if id in self.tracks:
                self._moving.add(id)
            else:
                self.tracks[id] = Track()
                new.append(id)
            track = self.tracks[id]
            track.tier = flags & TIER
            if flags & MOTION:
                self._restart(track, data, flags, tick)
            if flags & HEADING:
                track.heading = signed(data), signed(data)
            if flags & TEAM:
                track.team = unsigned(data)
        return new, left

    def _restart(self, track: Track, data: Iterator[int], flags: int, tick: int) -> None:
        x, y, h = track.follow(tick, self._scale[2])[:3]
        track.tick = tick
        track.start = vector(data, flags, (floor(x + 0.5), floor(y + 0.5), floor(h + 0.5)))
        track.velocity = vector(data, flags, ZERO) if flags & MOTION == BY_VELOCITY else ZERO
        track.heading = (0, 0)
        track.speed, counts = (unsigned(data), next(data)) if flags & MOTION == BY_ROUTE else (0, 0)
        kept, added = divmod(counts, 16)
        waypoints = track.waypoints
        del waypoints[: len(waypoints) - kept]
        for _ in range(added):
            waypoints.append(vector(data, flags, waypoints[-1] if waypoints else track.start))


def unsigned(data: Iterator[int]) -> int:
    """A LEB128 varint."""
    value = shift = 0
    while (byte := next(data)) >= 128:
        value |= (byte - 128) << shift
        shift += 7
    return value | byte << shift


def signed(data: Iterator[int]) -> int:
    """In zigzag order: 0, -1, 1, -2."""
    value = unsigned(data)
    return ~(value >> 1) if value & 1 else value >> 1


def vector(data: Iterator[int], flags: int, base: Triple) -> Triple:
    return base[0] + signed(data), base[1] + signed(data), base[2] + (signed(data) if flags & HEIGHTS else 0)
