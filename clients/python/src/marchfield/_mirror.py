from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from ._compact import CompactDecoder
from ._frames import Agent, FogCells, Frame, agents_of, words
from ._gc import PausedGC


class Mirror:
    """What a stream shows, kept up from its frames. They may be of any format, and come by any way."""

    def __init__(self) -> None:
        self.agents: dict[int, Agent] = {}
        """By id, as of the latest frame."""
        self.fog: FogCells | None = None
        self.tick = 0
        self._number = 0
        self._compact = CompactDecoder()

    def agent_at(self, id: int, tick: float) -> Agent | None:
        """In a compact stream, the agent as it goes on to a tick, which may be a fraction. Else as in `agents`."""
        return self._compact.agent_at(id, tick) if id in self._compact.tracks else self.agents.get(id)

    def apply(self, given: Mapping[str, Any]) -> Frame:
        """Takes a frame as the server sends it. Raises `ValueError` if it is a delta that does not come next."""
        if not given["keyframe"] and given["number"] != self._number + 1:
            raise ValueError(f"frame {given['number']} cannot follow frame {self._number}; ask for a keyframe")
        with PausedGC():
            return self._apply(given)

    def _apply(self, given: Mapping[str, Any]) -> Frame:
        keyframe, tick, fog = given["keyframe"], given["tick"], given.get("fog")
        if "agents" in given:
            entered, changed, left = self._compact.read(given["agents"], keyframe, tick)
        else:
            entered, changed, left = agents_of(given["entered"]), agents_of(given["changed"]), words(given["left"])
        if keyframe:
            self.agents.clear()
            self.fog = FogCells(fog["width"], fog["height"]) if fog else None
        for id in left:
            self.agents.pop(id, None)
        for agents in (entered, changed):
            self.agents.update(zip(map(itemgetter(0), agents), agents, strict=True))
        if fog and self.fog:
            self.fog.apply(fog)
        self.tick, self._number = tick, given["number"]
        return Frame(
            tick, keyframe, entered, changed, left, given["events"], given["missed"], given["cursor"], given["ended"]
        )
