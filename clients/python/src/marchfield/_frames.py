"""What a stream carries, and how a packed or plain frame is read."""

from dataclasses import dataclass
from itertools import repeat
from typing import Any, Literal, NamedTuple, TypeAlias

from ._columns import column, rows
from .types import WorldEvent

WireFrame: TypeAlias = dict[str, Any]
"""A frame of any format, as the server sends it."""
Vector: TypeAlias = tuple[float, ...]
Tier: TypeAlias = Literal["near", "mid", "far"]

TIERS: tuple[Tier, ...] = ("near", "mid", "far")
"""By their number on the wire."""


class Agent(NamedTuple):
    id: int
    at: Vector
    velocity: Vector
    heading: Vector
    team: int
    tier: Tier


@dataclass(slots=True)
class Frame:
    """A frame of any format, with an `Agent` for each that it tells of."""

    tick: int
    keyframe: bool
    """If so, `entered` is the whole view."""
    entered: list[Agent]
    changed: list[Agent]
    left: list[int]
    events: list[WorldEvent]
    missed: int
    """How many events were lost before `events`."""
    cursor: int
    ended: str | None
    """Why this frame is the last, if it is."""


class FogCells:
    """A team's fog of war. Cell `x, y` is bit `x % 32` of word `y * row_words + x // 32` of each bitmap."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.row_words = (width + 31) // 32
        self.explored = [0] * (self.row_words * height)
        self.visible = [0] * (self.row_words * height)

    def state_at(self, x: int, y: int) -> Literal["unexplored", "explored", "visible"]:
        """By column and row. A cell off the grid is unexplored."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            return "unexplored"
        word, bit = y * self.row_words + x // 32, 1 << x % 32
        return "visible" if self.visible[word] & bit else "explored" if self.explored[word] & bit else "unexplored"

    def apply(self, fog: dict[str, Any]) -> None:
        for word, explored, visible in zip(*(words(fog[key]) for key in ("word", "explored", "visible")), strict=True):
            self.explored[word] = explored
            self.visible[word] = visible


def frame_in(method: str, params: list[Any]) -> WireFrame | None:
    """The frame that a notification pushes, if it is one that does."""
    if method != "compact":
        return params[0] if method == "frame" else None
    header = zip(("subscription", "number", "tick", "cursor", "agents"), params[:5], strict=True)
    return {**dict(header), "keyframe": False, "events": [], "missed": 0, "ended": None, **params[5]}


def words(packed: bytes | list[int]) -> list[int]:
    return packed if isinstance(packed, list) else list(column(packed, "I"))


def agents_of(given: dict[str, Any] | list[dict[str, Any]]) -> list[Agent]:
    """The `entered` or `changed` of a packed or plain frame."""
    if isinstance(given, list):
        return [
            Agent(one["id"], tuple(one["at"]), tuple(one["velocity"]), tuple(one["heading"]), one["team"], one["tier"])
            for one in given
        ]
    if given["count"] == 0:
        return []
    axes = len(given["at"]) // 8 // given["count"]
    fields = zip(
        column(given["id"], "I"),
        rows(given["at"], "d", axes),
        rows(given["velocity"], "f", axes),
        rows(given["heading"], "f", axes),
        column(given["team"], "I"),
        map(TIERS.__getitem__, given["tier"]),
        strict=True,
    )
    # `Agent._make` does the same, but runs a line of Python for each.
    return list(map(tuple.__new__, repeat(Agent), fields))
