# `npm run reference` writes this file from the table of calls. Do not edit it.
"""The params and the result of every call. At run time they are plain dicts."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypeAlias, TypedDict, Union

Buffer: TypeAlias = Union[bytes, bytearray, memoryview, "array[Any]"]
"""What a call takes as bin."""


class HelloParams(TypedDict):
    token: NotRequired[str]


class MapLoadGrid(TypedDict):
    width: int
    height: int
    costs: Buffer
    types: NotRequired[Buffer]
    typeNames: NotRequired[Sequence[str]]


Point: TypeAlias = Sequence[float]


class MapLoadMesh(TypedDict):
    vertices: Sequence[Point]
    polygons: Sequence[Sequence[int]]
    types: NotRequired[Sequence[str]]
    costs: NotRequired[Sequence[int]]


class MapLoadOutline(TypedDict):
    boundary: Sequence[Sequence[float]]
    holes: NotRequired[Sequence[Sequence[Sequence[float]]]]


class MapLoadOutline2(TypedDict):
    boundary: Sequence[Sequence[float]]
    holes: NotRequired[Sequence[Sequence[Sequence[float]]]]


class MapLoadLegendEntry(TypedDict):
    type: NotRequired[str]
    cost: NotRequired[int]
    """The default is 1."""


class MapLoadHeights(TypedDict):
    range: float
    maxSlope: NotRequired[float]
    """The default is 45."""
    slopeCost: NotRequired[float]
    """The default is 4."""
    waterLevel: NotRequired[float]
    width: NotRequired[int]
    byteOrder: NotRequired[Literal["little", "big"]]


class MapLoadClassesEntry(TypedDict):
    costs: NotRequired[Mapping[str, int]]
    """The default is {}."""
    otherwise: NotRequired[int]
    flies: NotRequired[bool]
    """The default is False."""


class MapLoadHex(TypedDict):
    orientation: NotRequired[Literal["pointy", "flat"]]
    """The default is "pointy"."""
    shifted: NotRequired[Literal["odd", "even"]]
    """The default is "odd"."""


class MapLoadAreasEntry(TypedDict):
    type: NotRequired[str]
    """The default is "ground"."""
    cost: NotRequired[int]
    """The default is 1."""


class BakeSettings(TypedDict):
    cellSize: NotRequired[float]
    """the width of a voxel; smaller follows walls more closely, and is slower The default is 0.2."""
    cellHeight: NotRequired[float]
    """the height of a voxel The default is 0.2."""
    bodyHeight: NotRequired[float]
    """the least headroom that a body needs The default is 2."""
    climb: NotRequired[float]
    """the highest step that a body takes The default is 0.9."""
    slope: NotRequired[float]
    """the steepest walkable slope, in degrees The default is 45."""
    minIslandArea: NotRequired[float]
    """smaller islands are dropped The default is 2.5."""
    mergeRegionArea: NotRequired[float]
    """smaller regions are merged into a neighbour The default is 16."""
    maxEdgeLength: NotRequired[float]
    """longer edges along walls are split; 0 splits none The default is 0."""
    maxEdgeError: NotRequired[float]
    """how far an edge may stray from its wall (default: 1.3 cells)"""
    detailSpacing: NotRequired[float]
    """the gap between height samples; 0 takes none (default: 6 cells)"""
    detailError: NotRequired[float]
    """how far heights may stray from the floors (default: half a cell height)"""
    tileCells: NotRequired[int]
    """the side of a tile that is baked at once, in cells The default is 128."""
    maxDrop: NotRequired[float]
    """makes links down ledges up to this high (default: the jump height)"""
    jumpDistance: NotRequired[float]
    """makes links over gaps up to this wide"""
    jumpHeight: NotRequired[float]
    """makes links up ledges and over fences up to this high"""
    linkSpacing: NotRequired[float]
    """the least distance between links along a ledge (default: 2 body heights)"""


class MapLoadParams(TypedDict):
    name: str
    file: NotRequired[str]
    data: NotRequired[Buffer]
    fileName: NotRequired[str]
    files: NotRequired[Mapping[str, Buffer]]
    format: NotRequired[Literal["map", "txt", "csv", "tsv", "png", "raw", "r16", "tmx", "tmj", "ldtk", "ldtkl", "mesh", "obj", "gltf", "glb", "mfscene", "mfnav", "navmesh", "mmap", "mmtile", "tres", "tscn"]]
    rows: NotRequired[Sequence[str]]
    grid: NotRequired[MapLoadGrid]
    mesh: NotRequired[MapLoadMesh]
    outline: NotRequired[MapLoadOutline | Sequence[MapLoadOutline2]]
    legend: NotRequired[Mapping[str, MapLoadLegendEntry]]
    blocked: NotRequired[Sequence[str]]
    blockedBy: NotRequired[Sequence[str]]
    blockedTiles: NotRequired[Sequence[int]]
    floor: NotRequired[Sequence[str]]
    tileShapes: NotRequired[bool]
    costProperty: NotRequired[str | Literal[False]]
    subdivide: NotRequired[int]
    level: NotRequired[str | Sequence[str]]
    walls: NotRequired[Literal["black", "white"]]
    heights: NotRequired[MapLoadHeights]
    opaque: NotRequired[Mapping[str, bool]]
    classes: NotRequired[Mapping[str, MapLoadClassesEntry]]
    cellSize: NotRequired[float]
    origin: NotRequired[Sequence[float]]
    landmarks: NotRequired[int]
    hex: NotRequired[MapLoadHex]
    as_: NotRequired[Literal["mesh"]]
    polygons: NotRequired[Literal["convex", "triangles"]]
    radii: NotRequired[Sequence[float]]
    up: NotRequired[Literal["y", "z"]]
    scale: NotRequired[float]
    weld: NotRequired[float]
    areas: NotRequired[Mapping[str, MapLoadAreasEntry]]
    links: NotRequired[bool]
    tiles: NotRequired[Sequence[Sequence[int]]]
    navigationLayers: NotRequired[int]
    bake: NotRequired[BakeSettings | bool]
    requestKey: NotRequired[str]


class MapListParams(TypedDict):
    pass


class MapUnloadParams(TypedDict):
    name: str
    requestKey: NotRequired[str]


Profile = TypedDict("Profile", {
    "radius": NotRequired[float],
    "speed": NotRequired[float],
    "acceleration": NotRequired[float],
    "turnRate": NotRequired[float],
    "turnRadius": NotRequired[float],
    "reverseSpeed": NotRequired[float],
    "jumpHeight": NotRequired[float],
    "swimSpeed": NotRequired[float],
    "mass": NotRequired[float],
    "height": NotRequired[float],
    "solid": NotRequired[bool],
    "collisionLayer": NotRequired[int],
    "ignoredLayers": NotRequired[Sequence[int]],
    "class": NotRequired[str],
    "slowedByCost": NotRequired[bool],
    "sight": NotRequired[float],
    "fieldOfView": NotRequired[float],
    "hearing": NotRequired[float],
    "memory": NotRequired[float],
    "visibleWithin": NotRequired[float],
    "range": NotRequired[float],
    "minRange": NotRequired[float],
    "kind": NotRequired[int],
    "targetPriority": NotRequired[int],
    "targets": NotRequired[Literal["both", "air", "ground", "none"]],
    "targetKinds": NotRequired[Sequence[int]],
    "preferredKinds": NotRequired[Sequence[int]],
    "mind": NotRequired[str | Literal[False]],
})


class LevelOfDetail(TypedDict):
    near: NotRequired[float]
    far: NotRequired[float]
    hysteresis: NotRequired[float]
    unobserved: NotRequired[Literal["near", "mid", "far"]]
    midPeriod: NotRequired[int]
    farPeriod: NotRequired[int]
    nearCap: NotRequired[int]
    midCap: NotRequired[int]


class WorldCreateInputTolerance(TypedDict):
    seconds: NotRequired[float]
    distance: NotRequired[float]
    height: NotRequired[float]


class WorldCreateParams(TypedDict):
    world: str
    map: str
    clock: NotRequired[Literal["manual", "realtime"]]
    """The default is "manual"."""
    tickRate: NotRequired[float]
    """The default is 20."""
    seed: NotRequired[int]
    """The default is 0."""
    profiles: NotRequired[Mapping[str, Profile]]
    routeBudget: NotRequired[int]
    stuckSeconds: NotRequired[float]
    """The default is 10."""
    lod: NotRequired[LevelOfDetail]
    gravity: NotRequired[float]
    inputTolerance: NotRequired[WorldCreateInputTolerance]
    historySeconds: NotRequired[float]
    requestKey: NotRequired[str]


class WorldStepParams(TypedDict):
    world: str
    ticks: NotRequired[int]
    """The default is 1."""
    collect: NotRequired[bool]
    requestKey: NotRequired[str]


class WorldPauseParams(TypedDict):
    world: str
    requestKey: NotRequired[str]


class WorldResumeParams(TypedDict):
    world: str
    requestKey: NotRequired[str]


class WorldHashParams(TypedDict):
    world: str


class WorldSnapshotParams(TypedDict):
    world: str


class WorldRestoreParams(TypedDict):
    world: str
    data: NotRequired[Buffer]
    remap: NotRequired[bool]
    """The default is False."""
    clock: NotRequired[Literal["manual", "realtime"]]
    requestKey: NotRequired[str]


class WorldUploadParams(TypedDict):
    world: str
    offset: int
    data: Buffer
    requestKey: NotRequired[str]


class WorldDestroyParams(TypedDict):
    world: str
    requestKey: NotRequired[str]


class WorldListParams(TypedDict):
    pass


class WorldStatsParams(TypedDict):
    world: str
    ticksAfter: NotRequired[int]


class EventsReadParams(TypedDict):
    world: str
    after: NotRequired[int]
    """The default is 0."""
    limit: NotRequired[int]
    """The default is 10000."""


AgentsSpawnAgent = TypedDict("AgentsSpawnAgent", {
    "id": int,
    "profile": NotRequired[str],
    "radius": NotRequired[float],
    "speed": NotRequired[float],
    "acceleration": NotRequired[float],
    "turnRate": NotRequired[float],
    "turnRadius": NotRequired[float],
    "reverseSpeed": NotRequired[float],
    "jumpHeight": NotRequired[float],
    "swimSpeed": NotRequired[float],
    "mass": NotRequired[float],
    "height": NotRequired[float],
    "solid": NotRequired[bool],
    "collisionLayer": NotRequired[int],
    "ignoredLayers": NotRequired[Sequence[int]],
    "class": NotRequired[str],
    "slowedByCost": NotRequired[bool],
    "sight": NotRequired[float],
    "fieldOfView": NotRequired[float],
    "hearing": NotRequired[float],
    "memory": NotRequired[float],
    "visibleWithin": NotRequired[float],
    "range": NotRequired[float],
    "minRange": NotRequired[float],
    "kind": NotRequired[int],
    "targetPriority": NotRequired[int],
    "targets": NotRequired[Literal["both", "air", "ground", "none"]],
    "targetKinds": NotRequired[Sequence[int]],
    "preferredKinds": NotRequired[Sequence[int]],
    "mind": NotRequired[str | Literal[False]],
    "team": NotRequired[int],
    "heading": NotRequired[Point],
    "home": NotRequired[Point],
    "pin": NotRequired[Literal["near", "mid", "far", "none"]],
    "at": Point,
})


class AgentsSpawnParams(TypedDict):
    world: str
    agents: Sequence[AgentsSpawnAgent]
    requestKey: NotRequired[str]


AgentsSetAgent = TypedDict("AgentsSetAgent", {
    "id": int,
    "profile": NotRequired[str],
    "radius": NotRequired[float],
    "speed": NotRequired[float],
    "acceleration": NotRequired[float],
    "turnRate": NotRequired[float],
    "turnRadius": NotRequired[float],
    "reverseSpeed": NotRequired[float],
    "jumpHeight": NotRequired[float],
    "swimSpeed": NotRequired[float],
    "mass": NotRequired[float],
    "height": NotRequired[float],
    "solid": NotRequired[bool],
    "collisionLayer": NotRequired[int],
    "ignoredLayers": NotRequired[Sequence[int]],
    "class": NotRequired[str],
    "slowedByCost": NotRequired[bool],
    "sight": NotRequired[float],
    "fieldOfView": NotRequired[float],
    "hearing": NotRequired[float],
    "memory": NotRequired[float],
    "visibleWithin": NotRequired[float],
    "range": NotRequired[float],
    "minRange": NotRequired[float],
    "kind": NotRequired[int],
    "targetPriority": NotRequired[int],
    "targets": NotRequired[Literal["both", "air", "ground", "none"]],
    "targetKinds": NotRequired[Sequence[int]],
    "preferredKinds": NotRequired[Sequence[int]],
    "mind": NotRequired[str | Literal[False]],
    "team": NotRequired[int],
    "heading": NotRequired[Point],
    "home": NotRequired[Point],
    "pin": NotRequired[Literal["near", "mid", "far", "none"]],
    "at": NotRequired[Point],
})


class AgentsSetParams(TypedDict):
    world: str
    agents: Sequence[AgentsSetAgent]
    requestKey: NotRequired[str]


class AgentsRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


class AgentsGetColumns(TypedDict):
    ids: NotRequired[Buffer | Sequence[int]]


class AgentsGetParams(TypedDict):
    world: str
    ids: NotRequired[Sequence[int]]
    columns: NotRequired[AgentsGetColumns]
    detail: NotRequired[bool]
    """The default is False."""
    atTick: NotRequired[int]


class AgentsFindQuery(TypedDict):
    at: NotRequired[Point]
    agent: NotRequired[int]
    box: NotRequired[Sequence[Point]]
    radius: NotRequired[float]
    nearest: NotRequired[int]
    teams: NotRequired[Sequence[int]]
    exceptTeams: NotRequired[Sequence[int]]
    heights: NotRequired[Sequence[float]]
    sameStorey: NotRequired[bool]


class AgentsFindColumns(TypedDict):
    at: NotRequired[Buffer | Sequence[float]]
    agent: NotRequired[Buffer | Sequence[int]]
    box: NotRequired[Buffer | Sequence[float]]
    radius: NotRequired[Buffer | Sequence[float]]
    nearest: NotRequired[Buffer | Sequence[int]]
    teams: NotRequired[Sequence[int]]
    exceptTeams: NotRequired[Sequence[int]]
    heights: NotRequired[Sequence[float]]
    sameStorey: NotRequired[bool]


class AgentsFindParams(TypedDict):
    world: str
    queries: NotRequired[Sequence[AgentsFindQuery]]
    columns: NotRequired[AgentsFindColumns]
    limit: NotRequired[int]
    """The default is 1000."""
    atTick: NotRequired[int]


class MoveOrderAreaCircle(TypedDict):
    at: Point
    radius: float


class MoveOrderArea(TypedDict):
    box: NotRequired[Sequence[Point]]
    circle: NotRequired[MoveOrderAreaCircle]
    polygon: NotRequired[Sequence[Point]]


class MoveOrder(TypedDict):
    type: Literal["move"]
    to: NotRequired[Point]
    area: NotRequired[MoveOrderArea]
    obstacle: NotRequired[int]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class ChaseOrder(TypedDict):
    type: Literal["chase"]
    target: NotRequired[int]
    obstacle: NotRequired[int]
    range: NotRequired[float]
    minRange: NotRequired[float]
    giveUpAt: NotRequired[float]
    bySight: NotRequired[bool]
    until: NotRequired[Literal["inRange"]]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class FollowOrder(TypedDict):
    type: Literal["follow"]
    target: int
    range: NotRequired[float]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class AttackMoveOrderAreaCircle(TypedDict):
    at: Point
    radius: float


class AttackMoveOrderArea(TypedDict):
    box: NotRequired[Sequence[Point]]
    circle: NotRequired[AttackMoveOrderAreaCircle]
    polygon: NotRequired[Sequence[Point]]


class AttackMoveOrder(TypedDict):
    type: Literal["attackMove"]
    to: NotRequired[Point]
    area: NotRequired[AttackMoveOrderArea]
    obstacle: NotRequired[int]
    range: NotRequired[float]
    minRange: NotRequired[float]
    leash: NotRequired[float]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class PatrolOrder(TypedDict):
    type: Literal["patrol"]
    points: Sequence[Point]
    mode: NotRequired[Literal["loop", "backAndForth"]]
    laps: NotRequired[int]
    start: NotRequired[int]
    pause: NotRequired[float]
    fight: NotRequired[bool]
    range: NotRequired[float]
    minRange: NotRequired[float]
    leash: NotRequired[float]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class GuardOrder(TypedDict):
    type: Literal["guard"]
    at: NotRequired[Point]
    target: NotRequired[int]
    leash: NotRequired[float]
    range: NotRequired[float]
    minRange: NotRequired[float]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


FleeOrder = TypedDict("FleeOrder", {
    "type": Literal["flee"],
    "from": NotRequired[Point],
    "target": NotRequired[int],
    "distance": NotRequired[float],
    "timeout": NotRequired[float],
    "speed": NotRequired[float],
    "routing": NotRequired[Literal["auto", "path", "flow"]],
    "graph": NotRequired[str],
    "shortcuts": NotRequired[bool],
    "terrainWeights": NotRequired[Mapping[str, int]],
    "avoid": NotRequired[Mapping[str, float]],
    "keepTogether": NotRequired[bool],
    "formation": NotRequired[Literal["line", "column", "box", "wedge", "keep"]],
    "spacing": NotRequired[float],
    "facing": NotRequired[Point],
    "march": NotRequired[bool],
    "priority": NotRequired[Literal["high", "normal", "low"]],
    "agents": Sequence[int],
    "queue": NotRequired[bool],
    "overridesInputs": NotRequired[bool],
})


class WanderOrder(TypedDict):
    type: Literal["wander"]
    home: NotRequired[Point]
    radius: NotRequired[float]
    pause: NotRequired[Sequence[float]]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class PathOrder(TypedDict):
    type: Literal["path"]
    points: Sequence[Point]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    routing: NotRequired[Literal["auto", "path", "flow"]]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]
    terrainWeights: NotRequired[Mapping[str, int]]
    avoid: NotRequired[Mapping[str, float]]
    keepTogether: NotRequired[bool]
    formation: NotRequired[Literal["line", "column", "box", "wedge", "keep"]]
    spacing: NotRequired[float]
    facing: NotRequired[Point]
    march: NotRequired[bool]
    priority: NotRequired[Literal["high", "normal", "low"]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class SeekBehaviour(TypedDict):
    type: Literal["seek"]
    weight: NotRequired[float]
    to: NotRequired[Point]
    target: NotRequired[int]


class FleeBehaviour(TypedDict):
    type: Literal["flee"]
    weight: NotRequired[float]
    to: NotRequired[Point]
    target: NotRequired[int]
    within: NotRequired[float]


class ArriveBehaviour(TypedDict):
    type: Literal["arrive"]
    weight: NotRequired[float]
    to: NotRequired[Point]
    target: NotRequired[int]
    slowing: NotRequired[float]


class PursueBehaviour(TypedDict):
    type: Literal["pursue"]
    weight: NotRequired[float]
    target: int
    lookAhead: NotRequired[float]


class EvadeBehaviour(TypedDict):
    type: Literal["evade"]
    weight: NotRequired[float]
    target: int
    lookAhead: NotRequired[float]
    within: NotRequired[float]


class WanderBehaviour(TypedDict):
    type: Literal["wander"]
    weight: NotRequired[float]
    jitter: NotRequired[float]


class PathBehaviour(TypedDict):
    type: Literal["path"]
    weight: NotRequired[float]
    points: Sequence[Point]
    loop: NotRequired[bool]
    lookAhead: NotRequired[float]
    tolerance: NotRequired[float]


class SeparationOrCohesionOrAlignmentBehaviour(TypedDict):
    type: Literal["separation", "cohesion", "alignment"]
    weight: NotRequired[float]
    radius: NotRequired[float]


class AvoidObstaclesBehaviour(TypedDict):
    type: Literal["avoidObstacles"]
    weight: NotRequired[float]
    distance: NotRequired[float]
    angle: NotRequired[float]


class AvoidWallsBehaviour(TypedDict):
    type: Literal["avoidWalls"]
    weight: NotRequired[float]
    distance: NotRequired[float]
    probe: NotRequired[Literal["ray", "parallel", "whiskers", "shape"]]


Behaviour: TypeAlias = SeekBehaviour | FleeBehaviour | ArriveBehaviour | PursueBehaviour | EvadeBehaviour | WanderBehaviour | PathBehaviour | SeparationOrCohesionOrAlignmentBehaviour | AvoidObstaclesBehaviour | AvoidWallsBehaviour


class SteerOrder(TypedDict):
    type: Literal["steer"]
    timeout: NotRequired[float]
    speed: NotRequired[float]
    behaviours: Sequence[Behaviour]
    maxForce: NotRequired[float]
    terrainWeights: NotRequired[Mapping[str, int]]
    agents: Sequence[int]
    queue: NotRequired[bool]
    overridesInputs: NotRequired[bool]


class StopOrder(TypedDict):
    type: Literal["stop"]
    agents: Sequence[int]
    queue: NotRequired[bool]


class HoldOrder(TypedDict):
    type: Literal["hold"]
    range: NotRequired[float]
    minRange: NotRequired[float]
    agents: Sequence[int]
    queue: NotRequired[bool]


Order: TypeAlias = MoveOrder | ChaseOrder | FollowOrder | AttackMoveOrder | PatrolOrder | GuardOrder | FleeOrder | WanderOrder | PathOrder | SteerOrder | StopOrder | HoldOrder


class OrdersSubmitParams(TypedDict):
    world: str
    orders: Sequence[Order]
    requestKey: NotRequired[str]


class TeleportForce(TypedDict):
    type: Literal["teleport"]
    agent: int
    to: Point


class KnockBackForce(TypedDict):
    type: Literal["knockBack"]
    agent: int
    by: Point
    seconds: NotRequired[float]
    """The default is 0.25."""
    falls: NotRequired[bool]


class RootForce(TypedDict):
    type: Literal["root"]
    agent: int
    seconds: float


class SlowForce(TypedDict):
    type: Literal["slow"]
    agent: int
    factor: float
    seconds: float


class FightForce(TypedDict):
    type: Literal["fight"]
    agent: int
    seconds: float


Force: TypeAlias = TeleportForce | KnockBackForce | RootForce | SlowForce | FightForce


class AgentsForceParams(TypedDict):
    world: str
    forces: Sequence[Force]
    requestKey: NotRequired[str]


class AvatarsInputInput(TypedDict):
    agent: int
    number: int
    session: NotRequired[int]
    direction: NotRequired[Point]
    seconds: NotRequired[float]
    jump: NotRequired[bool]
    at: NotRequired[Point]
    facing: NotRequired[Point]


class AvatarsInputParams(TypedDict):
    world: str
    inputs: Sequence[AvatarsInputInput]
    requestKey: NotRequired[str]


class TeamsSetTeam(TypedDict):
    team: int
    hostile: NotRequired[Sequence[int]]
    friendly: NotRequired[Sequence[int]]


class TeamsSetParams(TypedDict):
    world: str
    teams: Sequence[TeamsSetTeam]
    requestKey: NotRequired[str]


class NoisesReportNoise(TypedDict):
    at: Point
    radius: float
    team: NotRequired[int]


class NoisesReportParams(TypedDict):
    world: str
    noises: Sequence[NoisesReportNoise]
    requestKey: NotRequired[str]


class AgentsExplainParams(TypedDict):
    world: str
    ids: Sequence[int]


class AgentsTransferAgent(TypedDict):
    id: int
    at: Point
    newId: NotRequired[int]
    keepOrders: NotRequired[bool]


class AgentsTransferParams(TypedDict):
    world: str
    toWorld: str
    agents: Sequence[AgentsTransferAgent]
    requestKey: NotRequired[str]


class AgentsMountRider(TypedDict):
    agent: int
    carrier: int
    offset: NotRequired[Point]
    inside: NotRequired[bool]
    """The default is False."""


class AgentsMountParams(TypedDict):
    world: str
    riders: Sequence[AgentsMountRider]
    requestKey: NotRequired[str]


class AgentsDismountRider(TypedDict):
    agent: int
    at: NotRequired[Point]
    reach: NotRequired[float]


class AgentsDismountParams(TypedDict):
    world: str
    riders: Sequence[AgentsDismountRider]
    requestKey: NotRequired[str]


class MindsDefineParams(TypedDict):
    world: str
    minds: NotRequired[Sequence[Any]]
    """The default is []."""
    texts: NotRequired[Sequence[str]]
    """The default is []."""
    files: NotRequired[Sequence[str]]
    """The default is []."""
    requestKey: NotRequired[str]


class MindsListParams(TypedDict):
    world: str


class MindsPauseParams(TypedDict):
    world: str
    agents: NotRequired[Sequence[int]]
    groups: NotRequired[Sequence[int]]
    minds: NotRequired[Sequence[str]]
    requestKey: NotRequired[str]


class MindsResumeParams(TypedDict):
    world: str
    agents: NotRequired[Sequence[int]]
    groups: NotRequired[Sequence[int]]
    minds: NotRequired[Sequence[str]]
    requestKey: NotRequired[str]


class MindsAnswerAnswer(TypedDict):
    request: int
    success: NotRequired[bool]
    """The default is True."""


class MindsAnswerParams(TypedDict):
    world: str
    answers: Sequence[MindsAnswerAnswer]
    requestKey: NotRequired[str]


BoardValue: TypeAlias = float | bool | Point | Sequence[Point]


class BlackboardSetBoard(TypedDict):
    agent: NotRequired[int]
    group: NotRequired[int]
    values: Mapping[str, BoardValue | None]


class BlackboardSetParams(TypedDict):
    world: str
    boards: Sequence[BlackboardSetBoard]
    requestKey: NotRequired[str]


class BlackboardGetBoard(TypedDict):
    agent: NotRequired[int]
    group: NotRequired[int]


class BlackboardGetParams(TypedDict):
    world: str
    boards: Sequence[BlackboardGetBoard]


class GroupsSetGroup(TypedDict):
    id: int
    agents: NotRequired[Sequence[int]]
    mind: NotRequired[str | Literal[False]]


class GroupsSetParams(TypedDict):
    world: str
    groups: Sequence[GroupsSetGroup]
    requestKey: NotRequired[str]


class GroupsRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


class OffersAddOffer(TypedDict):
    id: int
    action: str
    at: Point
    capacity: NotRequired[int]
    """The default is 1."""
    reach: NotRequired[float]
    seconds: NotRequired[float]
    teams: NotRequired[Sequence[int]]


class OffersAddParams(TypedDict):
    world: str
    offers: Sequence[OffersAddOffer]
    requestKey: NotRequired[str]


class OffersRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


class ObstaclesAddObstacleCircle(TypedDict):
    at: Point
    radius: float


class ObstaclesAddObstacle(TypedDict):
    id: int
    box: NotRequired[Sequence[Point]]
    circle: NotRequired[ObstaclesAddObstacleCircle]
    polygon: NotRequired[Sequence[Point]]
    cost: NotRequired[int]
    """The default is 255."""
    heights: NotRequired[Sequence[float]]
    opaque: NotRequired[bool]
    height: NotRequired[float]
    team: NotRequired[int]
    kind: NotRequired[int]
    classes: NotRequired[Sequence[str]]
    open: NotRequired[bool | Sequence[int]]
    """The default is False."""


class ObstaclesAddParams(TypedDict):
    world: str
    obstacles: Sequence[ObstaclesAddObstacle]
    requestKey: NotRequired[str]


class ObstaclesCheckSiteCircle(TypedDict):
    at: Point
    radius: float


class ObstaclesCheckSite(TypedDict):
    box: NotRequired[Sequence[Point]]
    circle: NotRequired[ObstaclesCheckSiteCircle]
    polygon: NotRequired[Sequence[Point]]
    heights: NotRequired[Sequence[float]]
    points: NotRequired[Sequence[Point]]
    """The default is []."""


class ObstaclesCheckParams(TypedDict):
    world: str
    sites: Sequence[ObstaclesCheckSite]
    radius: NotRequired[float]
    class_: NotRequired[str]
    team: NotRequired[int]
    """The default is 0."""


class ObstaclesRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


class DoorsSetDoor(TypedDict):
    id: int
    open: bool | Sequence[int]


class DoorsSetParams(TypedDict):
    world: str
    doors: Sequence[DoorsSetDoor]
    requestKey: NotRequired[str]


class CellsSetPatch(TypedDict):
    box: Sequence[Point]
    cost: NotRequired[int]
    type: NotRequired[str]


class CellsSetParams(TypedDict):
    world: str
    patches: Sequence[CellsSetPatch]
    requestKey: NotRequired[str]


class GeometryAddPiece(TypedDict):
    id: int
    vertices: Sequence[Point]
    triangles: Sequence[Sequence[int]]
    type: NotRequired[str]
    """The default is "ground"."""
    cost: NotRequired[int]
    """The default is 1."""
    opaque: NotRequired[bool]


class GeometryAddParams(TypedDict):
    world: str
    pieces: Sequence[GeometryAddPiece]
    requestKey: NotRequired[str]


class GeometryRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


LinksAddLink = TypedDict("LinksAddLink", {
    "id": int,
    "from": Point,
    "to": Point,
    "kind": NotRequired[Literal["jump", "ladder", "teleporter"]],
    "twoWay": NotRequired[bool],
    "cost": NotRequired[float],
    "duration": NotRequired[float],
    "classes": NotRequired[Sequence[str]],
    "teams": NotRequired[Sequence[int]],
})


class LinksAddParams(TypedDict):
    world: str
    links: Sequence[LinksAddLink]
    requestKey: NotRequired[str]


class LinksRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


class ObserversSetObserver(TypedDict):
    id: int
    at: NotRequired[Point]
    agent: NotRequired[int]
    near: NotRequired[float]
    far: NotRequired[float]
    team: NotRequired[int]


class ObserversSetParams(TypedDict):
    world: str
    observers: Sequence[ObserversSetObserver]
    requestKey: NotRequired[str]


class ObserversRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


class ObserversGetParams(TypedDict):
    world: str


class TriggersAddTriggerCircle(TypedDict):
    at: Point
    radius: float


class TriggersAddTrigger(TypedDict):
    id: int
    box: NotRequired[Sequence[Point]]
    circle: NotRequired[TriggersAddTriggerCircle]
    polygon: NotRequired[Sequence[Point]]
    heights: NotRequired[Sequence[float]]
    teams: NotRequired[Sequence[int]]


class TriggersAddParams(TypedDict):
    world: str
    triggers: Sequence[TriggersAddTrigger]
    requestKey: NotRequired[str]


class TriggersRemoveParams(TypedDict):
    world: str
    ids: Sequence[int]
    requestKey: NotRequired[str]


PathsFindQuery = TypedDict("PathsFindQuery", {
    "from": Point,
    "to": Point,
})


PathsFindColumns = TypedDict("PathsFindColumns", {
    "from": Buffer | Sequence[float],
    "to": Buffer | Sequence[float],
})


class PathsFindParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    queries: NotRequired[Sequence[PathsFindQuery]]
    columns: NotRequired[PathsFindColumns]
    snap: NotRequired[float]
    avoid: NotRequired[Mapping[str, float]]
    smooth: NotRequired[Literal["funnel", "spline", "none"]]
    """The default is "funnel"."""
    algorithm: NotRequired[Literal["exact", "hierarchical"]]
    """The default is "exact"."""
    partial: NotRequired[bool]
    """The default is True."""
    neighbours: NotRequired[Literal[4, 8]]
    heuristic: NotRequired[Literal["euclidean", "manhattan", "octile", "none"]]
    weight: NotRequired[float]
    maxExpanded: NotRequired[int]
    graph: NotRequired[str]
    shortcuts: NotRequired[bool]


PathsReachableQuery = TypedDict("PathsReachableQuery", {
    "from": Point,
    "to": Point,
})


PathsReachableColumns = TypedDict("PathsReachableColumns", {
    "from": Buffer | Sequence[float],
    "to": Buffer | Sequence[float],
})


class PathsReachableParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    queries: NotRequired[Sequence[PathsReachableQuery]]
    columns: NotRequired[PathsReachableColumns]
    snap: NotRequired[float]


RaysCastQuery = TypedDict("RaysCastQuery", {
    "from": Point,
    "to": Point,
})


RaysCastColumns = TypedDict("RaysCastColumns", {
    "from": Buffer | Sequence[float],
    "to": Buffer | Sequence[float],
})


class RaysCastParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    queries: NotRequired[Sequence[RaysCastQuery]]
    columns: NotRequired[RaysCastColumns]
    snap: NotRequired[float]


RaysTraceQuery = TypedDict("RaysTraceQuery", {
    "from": Point,
    "to": Point,
})


RaysTraceColumns = TypedDict("RaysTraceColumns", {
    "from": Buffer | Sequence[float],
    "to": Buffer | Sequence[float],
})


class RaysTraceParams(TypedDict):
    world: str
    queries: NotRequired[Sequence[RaysTraceQuery]]
    columns: NotRequired[RaysTraceColumns]
    class_: NotRequired[str]
    team: NotRequired[int]
    aboveGround: NotRequired[Sequence[float]]


class PointsNearestColumns(TypedDict):
    at: Buffer | Sequence[float]


class PointsNearestParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    points: NotRequired[Sequence[Point]]
    columns: NotRequired[PointsNearestColumns]
    within: NotRequired[float]


class PointsBelowColumns(TypedDict):
    at: Buffer | Sequence[float]


class PointsBelowParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    points: NotRequired[Sequence[Point]]
    columns: NotRequired[PointsBelowColumns]
    within: NotRequired[float]


PointsSlideQuery = TypedDict("PointsSlideQuery", {
    "from": Point,
    "to": Point,
})


PointsSlideColumns = TypedDict("PointsSlideColumns", {
    "from": Buffer | Sequence[float],
    "to": Buffer | Sequence[float],
})


class PointsSlideParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    queries: NotRequired[Sequence[PointsSlideQuery]]
    columns: NotRequired[PointsSlideColumns]
    snap: NotRequired[float]


class PointsRandomQuery(TypedDict):
    around: NotRequired[Point]
    within: NotRequired[float]


class PointsRandomColumns(TypedDict):
    count: int
    around: NotRequired[Buffer | Sequence[float]]
    within: NotRequired[Buffer | Sequence[float]]


class PointsRandomParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    queries: NotRequired[Sequence[PointsRandomQuery]]
    columns: NotRequired[PointsRandomColumns]
    seed: NotRequired[int]
    """The default is 0."""
    snap: NotRequired[float]


class PointsFindQueryPointsRing(TypedDict):
    type: Literal["ring"]
    around: NotRequired[Point | Sequence[Literal["agent"] | int]]
    radius: float
    count: NotRequired[int]
    """The default is 16."""
    rings: NotRequired[int]
    """The default is 1."""
    innerRadius: NotRequired[float]


class PointsFindQueryPointsLattice(TypedDict):
    type: Literal["lattice"]
    around: NotRequired[Point | Sequence[Literal["agent"] | int]]
    halfSize: float
    spacing: float


class PointsFindQueryPointsSpots(TypedDict):
    type: Literal["spots"]
    at: Sequence[Point]


class PointsFindQueryTestDistance(TypedDict):
    type: Literal["distance"]
    to: NotRequired[Point | Sequence[Literal["agent"] | int]]
    min: NotRequired[float]
    max: NotRequired[float]
    weight: NotRequired[float]
    """The default is 0."""


PointsFindQueryTestDirection = TypedDict("PointsFindQueryTestDirection", {
    "type": Literal["direction"],
    "from": NotRequired[Point | Sequence[Literal["agent"] | int]],
    "to": NotRequired[Point | Sequence[Literal["agent"] | int]],
    "min": NotRequired[float],
    "max": NotRequired[float],
    "weight": NotRequired[float],
})


class PointsFindQueryTestInfluence(TypedDict):
    type: Literal["influence"]
    layer: str
    min: NotRequired[float]
    max: NotRequired[float]
    weight: NotRequired[float]
    """The default is 0."""


PointsFindQueryTestSight = TypedDict("PointsFindQueryTestSight", {
    "type": Literal["sight"],
    "from": NotRequired[Point | Sequence[Literal["agent"] | int]],
    "to": NotRequired[Point | Sequence[Literal["agent"] | int]],
    "is": NotRequired[bool],
    "weight": NotRequired[float],
})


class PointsFindQueryTestRoom(TypedDict):
    type: Literal["room"]
    of: NotRequired[Literal["both", "walls", "agents"]]
    """The default is "both"."""
    within: NotRequired[float]
    min: NotRequired[float]
    max: NotRequired[float]
    weight: NotRequired[float]
    """The default is 0."""


PointsFindQueryTestPathCost = TypedDict("PointsFindQueryTestPathCost", {
    "type": Literal["pathCost"],
    "from": NotRequired[Point | Sequence[Literal["agent"] | int]],
    "to": NotRequired[Point | Sequence[Literal["agent"] | int]],
    "min": NotRequired[float],
    "max": NotRequired[float],
    "weight": NotRequired[float],
})


PointsFindQuery = TypedDict("PointsFindQuery", {
    "from": NotRequired[Point],
    "agent": NotRequired[int],
    "points": PointsFindQueryPointsRing | PointsFindQueryPointsLattice | PointsFindQueryPointsSpots,
    "tests": NotRequired[Sequence[PointsFindQueryTestDistance | PointsFindQueryTestDirection | PointsFindQueryTestInfluence | PointsFindQueryTestSight | PointsFindQueryTestRoom | PointsFindQueryTestPathCost]],
    "snap": NotRequired[float],
    "best": NotRequired[int],
})


class PointsFindParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    height: NotRequired[float]
    queries: Sequence[PointsFindQuery]


class MapShapeParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    first: NotRequired[int]
    """The default is 0."""


class MapPortalsParams(TypedDict):
    world: str
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    first: NotRequired[int]
    """The default is 0."""


class ObstaclesGetParams(TypedDict):
    world: str
    first: NotRequired[int]
    """The default is 0."""


class LinksGetParams(TypedDict):
    world: str
    ids: NotRequired[Sequence[int]]


class AgentsSurveyParams(TypedDict):
    world: str


GraphsDefineEdge = TypedDict("GraphsDefineEdge", {
    "from": int,
    "to": int,
    "weight": NotRequired[float],
    "width": NotRequired[float],
    "oneWay": NotRequired[bool],
    "blocked": NotRequired[bool],
})


class GraphsDefineParams(TypedDict):
    world: str
    graph: str
    nodes: NotRequired[Sequence[Point]]
    edges: NotRequired[Sequence[GraphsDefineEdge]]
    generate: NotRequired[bool]
    """The default is False."""
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    requestKey: NotRequired[str]


class GraphsGetParams(TypedDict):
    world: str
    graph: str
    firstEdge: NotRequired[int]
    """The default is 0."""


class GraphsBlockParams(TypedDict):
    world: str
    graph: str
    edges: Sequence[int]
    blocked: NotRequired[bool]
    """The default is True."""
    requestKey: NotRequired[str]


class GraphsRemoveParams(TypedDict):
    world: str
    graph: str
    requestKey: NotRequired[str]


class FieldsGetParams(TypedDict):
    world: str
    to: NotRequired[Point]
    goals: NotRequired[Sequence[Point]]
    window: NotRequired[Sequence[Point]]
    radius: NotRequired[float]
    """The default is 0."""
    class_: NotRequired[str]
    team: NotRequired[int]
    terrainWeights: NotRequired[Mapping[str, int]]
    snap: NotRequired[float]


class FogSetParams(TypedDict):
    world: str
    teams: Sequence[int]
    rate: NotRequired[float]
    """The default is 3."""
    requestKey: NotRequired[str]


class FogGetParams(TypedDict):
    world: str
    team: int


class InfluenceSetAgent(TypedDict):
    teams: NotRequired[Sequence[int]]
    kinds: NotRequired[Sequence[int]]
    weight: NotRequired[float]
    """The default is 1."""
    radius: float


class InfluenceSetPoint(TypedDict):
    at: Point
    weight: NotRequired[float]
    """The default is 1."""
    radius: float


class InfluenceSetParams(TypedDict):
    world: str
    layer: str
    agents: NotRequired[Sequence[InfluenceSetAgent]]
    points: NotRequired[Sequence[InfluenceSetPoint]]
    falloff: NotRequired[Literal["linear", "none"]]
    spread: NotRequired[Literal["straight", "walking"]]
    decaySeconds: NotRequired[float]
    cellSize: NotRequired[float]
    rate: NotRequired[float]
    sum: NotRequired[Mapping[str, float]]
    requestKey: NotRequired[str]


class InfluenceRemoveParams(TypedDict):
    world: str
    layer: str
    requestKey: NotRequired[str]


class InfluenceReadParams(TypedDict):
    world: str
    layer: str
    points: Sequence[Point]


class InfluenceGetParams(TypedDict):
    world: str
    layer: str


class SubscribeParams(TypedDict):
    world: str
    observer: NotRequired[int]
    team: NotRequired[int]
    agents: NotRequired[bool]
    """The default is True."""
    fog: NotRequired[bool]
    events: NotRequired[Literal["all", "seen", "none"]]
    after: NotRequired[int]
    enter: NotRequired[float]
    leave: NotRequired[float]
    rate: NotRequired[float]
    format: NotRequired[Literal["packed", "plain", "compact"]]
    """The default is "packed"."""
    tolerance: NotRequired[float]
    routes: NotRequired[Literal["all", "own", "none"]]
    push: NotRequired[bool]
    subject: NotRequired[str]
    expireSeconds: NotRequired[float]


class UnsubscribeParams(TypedDict):
    subscription: int


class FramesPullParams(TypedDict):
    subscription: int
    after: NotRequired[int]


class FramesKeyframeParams(TypedDict):
    subscription: int


class ClusterStatusParams(TypedDict):
    pass


class ClusterDrainParams(TypedDict):
    node: str
    draining: NotRequired[bool]
    """The default is True."""
    requestKey: NotRequired[str]


class WorldMigrateParams(TypedDict):
    world: str
    node: NotRequired[str]
    requestKey: NotRequired[str]


class HelloResult(TypedDict):
    name: str
    version: str
    protocol: int
    workers: int
    limits: dict[str, float]
    access: NotRequired[Literal["full", "readOnly"]]
    node: NotRequired[str]
    """In a cluster, the node that answers."""
    runId: NotRequired[str]
    """New at each start of a server that stores nothing."""


class MapInfoHex(TypedDict):
    """Only where the cells are hexagons."""
    orientation: Literal["flat", "pointy"]
    shifted: Literal["even", "odd"]


UsedPart = TypedDict("UsedPart", {
    "kind": Literal["class", "entity", "layer", "property", "tile", "tileShapes", "value"],
    "name": str,
    "as": Literal["costs", "floor", "walls"],
})
"""Something in an editor's file that made walls or costs."""


Marker = TypedDict("Marker", {
    "name": str,
    "class": NotRequired[str],
    "layer": str,
    "level": NotRequired[str],
    "at": Point,
    "points": NotRequired[list[Point]],
    "properties": dict[str, Any],
})
"""A named object of a Tiled map, or an entity of an LDtk level."""


Affine: TypeAlias = list[float]
"""`[a, b, c, d, e, f]` takes (x, y) to (ax + by + c, dx + ey + f)."""


class MapInfo(TypedDict):
    name: str
    kind: Literal["grid", "mesh"]
    islands: int
    area: float
    bounds: list[Point]
    """The least and the greatest corner, in map units."""
    classes: list[str]
    landmarks: int
    sight: Literal["cells", "ground", "triangles"]
    """What sight goes by: a grid's cells, a level's triangles, or for want of those a navmesh's ground."""
    bytes: int
    """Shared memory held for the map and its search indexes."""
    warnings: list[str]
    width: NotRequired[int]
    height: NotRequired[int]
    cellSize: NotRequired[float]
    hex: NotRequired[MapInfoHex]
    """Only where the cells are hexagons."""
    polygons: NotRequired[int]
    """Of a navmesh's first size class."""
    links: NotRequired[int]
    """The map's own links in that size class, if it has any."""
    radii: NotRequired[list[float]]
    """The size classes of a navmesh that the server made, in map units."""
    format: NotRequired[Literal["csv", "glb", "gltf", "ldtk", "ldtkl", "map", "mesh", "mfnav", "mfscene", "mmap", "mmtile", "navmesh", "obj", "png", "r16", "raw", "tmj", "tmx", "tres", "tscn", "tsv", "txt"]]
    used: NotRequired[list[UsedPart]]
    markers: NotRequired[list[Marker]]
    levels: NotRequired[list[str]]
    """The LDtk levels that were read."""
    fromPixels: NotRequired[Affine]
    """Between the map's points and the pixels of the editor's picture."""
    toPixels: NotRequired[Affine]


MapLoadResult: TypeAlias = MapInfo


class MapListResultMapHex(TypedDict):
    """Only where the cells are hexagons."""
    orientation: Literal["flat", "pointy"]
    shifted: Literal["even", "odd"]


class MapListResultMap(TypedDict):
    name: str
    kind: Literal["grid", "mesh"]
    islands: int
    area: float
    bounds: list[Point]
    """The least and the greatest corner, in map units."""
    classes: list[str]
    landmarks: int
    sight: Literal["cells", "ground", "triangles"]
    """What sight goes by: a grid's cells, a level's triangles, or for want of those a navmesh's ground."""
    bytes: int
    """Shared memory held for the map and its search indexes."""
    warnings: list[str]
    width: NotRequired[int]
    height: NotRequired[int]
    cellSize: NotRequired[float]
    hex: NotRequired[MapListResultMapHex]
    """Only where the cells are hexagons."""
    polygons: NotRequired[int]
    """Of a navmesh's first size class."""
    links: NotRequired[int]
    """The map's own links in that size class, if it has any."""
    radii: NotRequired[list[float]]
    """The size classes of a navmesh that the server made, in map units."""
    format: NotRequired[Literal["csv", "glb", "gltf", "ldtk", "ldtkl", "map", "mesh", "mfnav", "mfscene", "mmap", "mmtile", "navmesh", "obj", "png", "r16", "raw", "tmj", "tmx", "tres", "tscn", "tsv", "txt"]]
    used: NotRequired[list[UsedPart]]
    markers: NotRequired[list[Marker]]
    levels: NotRequired[list[str]]
    """The LDtk levels that were read."""
    fromPixels: NotRequired[Affine]
    """Between the map's points and the pixels of the editor's picture."""
    toPixels: NotRequired[Affine]
    worlds: list[str]


class MapListResult(TypedDict):
    maps: list[MapListResultMap]


class MapUnloadResult(TypedDict):
    pass


class WorldCreateResult(TypedDict):
    world: str
    tick: int


class DoneEvent(TypedDict):
    type: Literal["done"]
    seq: int
    tick: int
    order: int
    agent: int
    outcome: Literal["arrived", "cancelled", "partial", "stuck", "targetLost", "timeout"]


class LinkEvent(TypedDict):
    type: Literal["linkEntered", "linkLeft"]
    link: int
    agent: int
    seq: int
    tick: int
    order: int


class TriggerEvent(TypedDict):
    type: Literal["triggerEntered", "triggerLeft"]
    seq: int
    tick: int
    agent: int
    trigger: int


class RangeEvent(TypedDict):
    type: Literal["inRange", "outOfRange", "targetUnreachable"]
    seq: int
    tick: int
    order: int
    """0 for what a mind does."""
    agent: int
    target: int
    isObstacle: NotRequired[bool]
    """Present if `target` is an obstacle's id, and not an agent's."""


class PatrolEvent(TypedDict):
    """A patrol has come to one of its points."""
    type: Literal["pointReached"]
    point: int
    """Its index in the order's `points`."""
    agent: int
    seq: int
    tick: int
    order: int
    """0 for what a mind does."""


class RideEvent(TypedDict):
    """Every `mounted` is paired with a `dismounted`, also when either agent is removed."""
    type: Literal["dismounted", "mounted"]
    seq: int
    tick: int
    agent: int
    carrier: int


class FellEvent(TypedDict):
    """The agent has lost its footing: its ground was taken away, or it was knocked off."""
    type: Literal["fell"]
    seq: int
    tick: int
    agent: int


class LandedEvent(TypedDict):
    """A jump or a fall has ended."""
    type: Literal["landed"]
    height: float
    """How far it came down from its highest point."""
    inWater: bool
    agent: int
    seq: int
    tick: int


class SenseEvent(TypedDict):
    type: Literal["forgot", "noticed"]
    seq: int
    tick: int
    agent: int
    target: int


class NoiseEvent(TypedDict):
    type: Literal["heard"]
    seq: int
    tick: int
    agent: int
    at: Point


class SignalEvent(TypedDict):
    seq: int
    tick: int
    agent: NotRequired[int]
    group: NotRequired[int]
    type: Literal["signal"]
    signal: str
    target: NotRequired[int]
    at: NotRequired[Point]


class ActionEvent(TypedDict):
    seq: int
    tick: int
    agent: NotRequired[int]
    group: NotRequired[int]
    type: Literal["action"]
    request: int
    action: str
    offer: NotRequired[int]
    target: NotRequired[int]
    at: NotRequired[Point]


class ActionCancelledEvent(TypedDict):
    seq: int
    tick: int
    agent: NotRequired[int]
    group: NotRequired[int]
    type: Literal["actionCancelled"]
    request: int


class OfferUsedEvent(TypedDict):
    seq: int
    tick: int
    agent: NotRequired[int]
    group: NotRequired[int]
    type: Literal["offerUsed"]
    action: str
    offer: int


class RecomputedEvent(TypedDict):
    """After a crash, another revision of the simulation has run the ticks again. Agents may stand elsewhere than they did."""
    type: Literal["recomputed"]
    seq: int
    tick: int
    since: int
    """The last tick that is as it was."""
    exactEvents: bool
    """False if version 0.1.0 wrote the journal. An order that was about to end may then get two `done` events, or none."""


class DisplacedEvent(TypedDict):
    """The agent had no ground where it was, after a change of the map or a fall, and has been put elsewhere."""
    type: Literal["displaced"]
    seq: int
    tick: int
    agent: int
    at: Point
    """Where it stands now."""


WorldEvent: TypeAlias = DoneEvent | LinkEvent | TriggerEvent | RangeEvent | PatrolEvent | RideEvent | FellEvent | LandedEvent | SenseEvent | NoiseEvent | SignalEvent | ActionEvent | ActionCancelledEvent | OfferUsedEvent | RecomputedEvent | DisplacedEvent


class WorldStepResult(TypedDict):
    tick: int
    events: list[WorldEvent]
    more: NotRequired[bool]
    """There if the limit `stepEvents` cut the list short. The next step returns the rest."""


class WorldPauseResult(TypedDict):
    tick: int


class WorldResumeResult(TypedDict):
    tick: int


class WorldHashResult(TypedDict):
    tick: int
    hash: str


class WorldSnapshotResult(TypedDict):
    tick: int
    data: bytes


class WorldRestoreResult(TypedDict):
    world: str
    tick: int
    displaced: NotRequired[list[int]]
    """There if the map has changed: the agents that had to be moved."""


class WorldUploadResult(TypedDict):
    bytes: int


class WorldDestroyResult(TypedDict):
    pass


class WorldInfo(TypedDict):
    world: str
    map: str
    clock: Literal["manual", "realtime"]
    paused: bool
    stopped: bool
    """After a fault. It then takes only `world.stats` and `world.destroy`."""
    tickRate: float
    tick: int
    agents: int
    recording: NotRequired[str]
    """The name of its file, on a server that records."""
    node: NotRequired[str]
    """In a cluster, its owner."""


class SetAside(TypedDict):
    """A file or folder of the data folder that could not be read at a start."""
    name: str
    """Its name in the folder `set-aside`."""
    reason: str


class WorldListResult(TypedDict):
    worlds: list[WorldInfo]
    setAside: NotRequired[list[SetAside]]


class WorldStatsTiers(TypedDict):
    near: int
    far: int
    mid: int


class WorldStatsRoutes(TypedDict):
    waiting: int
    inFlight: int
    planned: int


class WorldStatsRouteWaits(TypedDict):
    """How many moves set off 0, 1, 2 and so on ticks after they began, since the world was made or restored. The last is 32 or more."""
    near: list[int]
    far: list[int]
    mid: list[int]


class WorldStatsFlowTiles(TypedDict):
    """Since the world was made or restored. `evicted` counts those that this world's tiles pushed out of the cache."""
    built: int
    reused: int
    evicted: int


class WorldStatsEvents(TypedDict):
    kept: int
    lastSeq: int


class WorldStatsTickMs(TypedDict):
    """Over the latest ticks, waits for due routes included. `serial` and `parallel` are the means of those parts."""
    samples: int
    median: float
    p99: float
    max: float
    serial: float
    parallel: float


class TimedTick(TypedDict):
    tick: int
    ms: float
    phaseMs: dict[str, float]
    """Of `waiting` for due routes, `routes`, `minds`, `tasks`, `movement`, `fog` and `streams`."""
    serialMs: float
    """The part of `ms` that only the main thread can do."""
    parallelMs: float
    """The rest, which more threads shorten: kernels that are long enough to share, and waits for due routes."""
    threads: int
    """How many were called in for the kernels, the main one included."""


class WorldStats(TypedDict):
    awakeAgents: int
    tiers: WorldStatsTiers
    observers: int
    triggers: int
    subscriptions: int
    fogTeams: list[int]
    """Those that `fog.set` has listed."""
    influenceLayers: list[str]
    """The names that `influence.set` has given."""
    obstacles: int
    links: int
    mapVersion: int
    routes: WorldStatsRoutes
    routeWaits: WorldStatsRouteWaits
    """How many moves set off 0, 1, 2 and so on ticks after they began, since the world was made or restored. The last is 32 or more."""
    flowFields: int
    """Those that agents follow now."""
    flowTiles: WorldStatsFlowTiles
    """Since the world was made or restored. `evicted` counts those that this world's tiles pushed out of the cache."""
    events: WorldStatsEvents
    tickMs: WorldStatsTickMs
    """Over the latest ticks, waits for due routes included. `serial` and `parallel` are the means of those parts."""
    ticks: NotRequired[list[TimedTick]]
    """With `ticksAfter`, those of the latest 128 that came after it."""
    lateTicks: int
    """Realtime ticks that began a whole step or more after their time."""
    skippedTicks: int
    """Realtime ticks that were given up, because the world was further behind than it may catch up."""
    world: str
    map: str
    clock: Literal["manual", "realtime"]
    paused: bool
    stopped: bool
    """After a fault. It then takes only `world.stats` and `world.destroy`."""
    tickRate: float
    tick: int
    agents: int
    recording: NotRequired[str]
    """The name of its file, on a server that records."""
    node: NotRequired[str]
    """In a cluster, its owner."""


WorldStatsResult: TypeAlias = WorldStats


class EventsReadResult(TypedDict):
    tick: int
    events: list[WorldEvent]
    cursor: int
    missed: int
    more: bool


class ItemError(TypedDict):
    """One item of a batch that could not be carried out."""
    index: int
    error: str


class BatchResult(TypedDict):
    errors: list[ItemError]


AgentsSpawnResult: TypeAlias = BatchResult


AgentsSetResult: TypeAlias = BatchResult


AgentsRemoveResult: TypeAlias = BatchResult


class RideInfo(TypedDict):
    carrier: int
    offset: Point
    inside: bool


AgentInfo = TypedDict("AgentInfo", {
    "id": int,
    "at": Point,
    "velocity": Point,
    "heading": Point,
    "tier": Literal["far", "mid", "near"],
    "input": NotRequired[int],
    "radius": NotRequired[float],
    "speed": NotRequired[float],
    "acceleration": NotRequired[float],
    "turnRate": NotRequired[float | None],
    "turnRadius": NotRequired[float],
    "reverseSpeed": NotRequired[float],
    "jumpHeight": NotRequired[float],
    "swimSpeed": NotRequired[float],
    "mass": NotRequired[float],
    "height": NotRequired[float],
    "solid": NotRequired[bool],
    "collisionLayer": NotRequired[int],
    "ignoredLayers": NotRequired[list[int]],
    "class": NotRequired[str],
    "slowedByCost": NotRequired[bool],
    "sight": NotRequired[float],
    "fieldOfView": NotRequired[float],
    "hearing": NotRequired[float],
    "memory": NotRequired[float],
    "visibleWithin": NotRequired[float],
    "range": NotRequired[float | None],
    "minRange": NotRequired[float],
    "kind": NotRequired[int],
    "targetPriority": NotRequired[int],
    "targets": NotRequired[Literal["air", "both", "ground", "none"]],
    "targetKinds": NotRequired[list[int] | None],
    "preferredKinds": NotRequired[list[int]],
    "mind": NotRequired[str | None],
    "group": NotRequired[int | None],
    "team": NotRequired[int],
    "pin": NotRequired[Literal["far", "mid", "near", "none"]],
    "state": NotRequired[Literal["crossing", "falling", "holding", "idle", "moving", "planning", "riding", "swimming"]],
    "order": NotRequired[int | None],
    "queued": NotRequired[list[int]],
    "onField": NotRequired[bool],
    "route": NotRequired[list[Point]],
    "ride": NotRequired[RideInfo | None],
    "riders": NotRequired[list[int]],
})


class PoseColumns(TypedDict):
    id: Sequence[int]
    """uint32"""
    at: Sequence[float]
    """float64"""
    velocity: Sequence[float]
    """float64"""
    heading: Sequence[float]
    """float64"""
    tier: Sequence[int]
    """uint8: from 0, near, mid and far."""
    input: Sequence[float]
    """float64"""


class AgentsGetResult(TypedDict):
    tick: int
    agents: list[AgentInfo]
    columns: NotRequired[PoseColumns]
    errors: list[ItemError]


class FoundAgents(TypedDict):
    """Nearest first, and the equally near by id."""
    ids: list[int]
    distances: list[float]
    truncated: bool
    """Whether `limit` left some out."""


class FoundColumns(TypedDict):
    idCount: Sequence[int]
    """uint32: how many of `ids` and `distances` each query has."""
    ids: Sequence[int]
    """uint32"""
    distances: Sequence[float]
    """float64"""
    truncated: Sequence[int]
    """uint8"""


class AgentsFindResult(TypedDict):
    tick: int
    results: list[FoundAgents | None]
    columns: NotRequired[FoundColumns]
    errors: list[ItemError]


class OrdersSubmitResult(TypedDict):
    ids: list[int | None]
    errors: list[ItemError]


AgentsForceResult: TypeAlias = BatchResult


class InputResult(TypedDict):
    agent: int
    number: int
    """That of the latest input handled for this agent."""
    at: Point
    status: Literal["accepted", "corrected", "late"]
    reason: NotRequired[Literal["force", "gravity", "jumpHeight", "link", "order", "riding", "speed", "wall"]]
    """With `corrected`."""
    state: NotRequired[Literal["falling", "swimming"]]
    """Absent while it stands."""


class AvatarsInputResult(TypedDict):
    tick: int
    results: list[InputResult | None]
    errors: list[ItemError]


TeamsSetResult: TypeAlias = BatchResult


class NoisesReportResult(TypedDict):
    heard: list[int]


ExplanationOrder = TypedDict("ExplanationOrder", {
    "id": int | None,
    "type": str,
    "from": Literal["game", "group", "mind"],
    "target": int | None,
    "isObstacle": NotRequired[bool],
})


class ExplanationRoute(TypedDict):
    by: Literal["field", "lane", "link", "steering", "waypoints"]
    goal: Point | None
    reachesGoal: bool
    points: list[Point]


class ExplanationBlocked(TypedDict):
    seconds: float
    agents: list[int]
    wall: bool


class ExplanationEnemy(TypedDict):
    id: int
    at: Point
    isSeen: bool


ExplanationPosition = TypedDict("ExplanationPosition", {
    "path": str,
    "name": str | None,
    "status": Literal["capped", "complete", "offMap"] | None,
    "tick": int | None,
    "at": Point | None,
    "score": float | None,
    "isWaiting": bool,
    "from": Literal["group", "mind"],
})


class ActiveNode(TypedDict):
    path: str
    """Where it stands in the definition."""
    type: str
    name: str | None
    plan: NotRequired[list[str]]
    """Of a `plan`: the names of the steps that are left, the present one first."""


class ModelReading(TypedDict):
    """What a model would give if it were read now."""
    name: str
    type: Literal["bayes", "network", "tree"]
    inputs: dict[str, float | None]
    """Nil for evidence that is not observed."""
    outputs: dict[str, float]
    """The probability of each class, or the one number as `value`."""


class ExplanationMind(TypedDict):
    name: str
    state: Literal["overridden", "paused", "running"]
    active: list[ActiveNode]
    models: NotRequired[list[ModelReading]]


class ExplanationGroup(TypedDict):
    id: int
    mind: str | None
    active: list[ActiveNode]
    models: NotRequired[list[ModelReading]]


class Explanation(TypedDict):
    id: int
    summary: str
    """All of it in a line of English, which may change between releases."""
    order: ExplanationOrder | None
    """`id` is nil for what a mind has it do."""
    route: ExplanationRoute | None
    isPlanning: bool
    tier: Literal["far", "mid", "near"]
    tierReason: Literal["cap", "distance", "fight", "pin", "unobserved"]
    blocked: ExplanationBlocked | None
    """Set once it has made no progress for half a second."""
    forces: list[Literal["knockBack", "root", "slow"]]
    enemy: ExplanationEnemy | None
    positions: NotRequired[list[ExplanationPosition]]
    """Only where its mind or its group's has run a `findPoint`."""
    influence: NotRequired[dict[str, float]]
    """Each layer's value where it stands. Present if the world has any."""
    mind: ExplanationMind | None
    group: ExplanationGroup | None


class AgentsExplainResult(TypedDict):
    tick: int
    agents: list[Explanation]
    errors: list[ItemError]


class TransferResult(TypedDict):
    orders: NotRequired[list[list[int]]]
    """There if any item has `keepOrders`: for each, the ids that its agent's orders have in the other world."""
    errors: list[ItemError]


AgentsTransferResult: TypeAlias = TransferResult


AgentsMountResult: TypeAlias = BatchResult


class AgentsDismountResult(TypedDict):
    points: list[Point | None]
    errors: list[ItemError]


class MindInfo(TypedDict):
    name: str
    nodes: int
    agents: int
    groups: int


class MindsDefineResult(TypedDict):
    minds: list[MindInfo]


class MindsListResult(TypedDict):
    minds: list[MindInfo]


MindsPauseResult: TypeAlias = BatchResult


MindsResumeResult: TypeAlias = BatchResult


MindsAnswerResult: TypeAlias = BatchResult


BlackboardSetResult: TypeAlias = BatchResult


class BlackboardGetResult(TypedDict):
    boards: list[dict[str, float | bool | list[float] | list[list[float]]] | None]
    errors: list[ItemError]


GroupsSetResult: TypeAlias = BatchResult


GroupsRemoveResult: TypeAlias = BatchResult


OffersAddResult: TypeAlias = BatchResult


OffersRemoveResult: TypeAlias = BatchResult


class ObstaclesAddResult(TypedDict):
    mapVersion: int
    errors: list[ItemError]


class SiteInfo(TypedDict):
    fits: bool
    covers: list[int]
    """The ids of agents."""
    cuts: list[list[int]]
    """Pairs of indexes into the site's points."""


class ObstaclesCheckResult(TypedDict):
    mapVersion: int
    sites: list[SiteInfo]


class ObstaclesRemoveResult(TypedDict):
    mapVersion: int
    errors: list[ItemError]


class DoorsSetResult(TypedDict):
    mapVersion: int
    errors: list[ItemError]


class CellsSetResult(TypedDict):
    mapVersion: int
    errors: list[ItemError]


class GeometryAddResult(TypedDict):
    dueTick: int
    errors: list[ItemError]


class GeometryRemoveResult(TypedDict):
    dueTick: int
    errors: list[ItemError]


class LinksAddResult(TypedDict):
    mapVersion: int
    errors: list[ItemError]


class LinksRemoveResult(TypedDict):
    mapVersion: int
    errors: list[ItemError]


ObserversSetResult: TypeAlias = BatchResult


ObserversRemoveResult: TypeAlias = BatchResult


class ObserverInfo(TypedDict):
    id: int
    at: Point
    agent: int | None
    """The agent that it follows."""
    near: float
    far: float
    team: int | None


class ObserversGetResult(TypedDict):
    observers: list[ObserverInfo]


TriggersAddResult: TypeAlias = BatchResult


TriggersRemoveResult: TypeAlias = BatchResult


class PathInfoLink(TypedDict):
    link: int
    point: int


class PathInfo(TypedDict):
    status: Literal["capped", "complete", "offMap", "partial", "unreachable"]
    points: list[Point]
    length: float
    cost: float
    expanded: int
    """The nodes that its searches expanded."""
    cells: NotRequired[list[list[int]]]
    """Only for hex steps: the column and the row of each point."""
    links: NotRequired[list[PathInfoLink]]
    """Only where it takes any: each link, and the index of the point at which it is entered."""


class PathColumns(TypedDict):
    status: Sequence[int]
    """uint8: from 0, complete, partial, unreachable, offMap and capped."""
    length: Sequence[float]
    """float64"""
    cost: Sequence[float]
    """float64"""
    expanded: Sequence[int]
    """uint32"""
    pointCount: Sequence[int]
    """uint32: how many of `points` each path has."""
    points: Sequence[float]
    """float64"""
    cells: Sequence[int]
    """uint32: empty but for hex steps."""
    linkCount: Sequence[int]
    """uint32: how many of `link` and `linkPoint` each path has."""
    link: Sequence[float]
    """float64"""
    linkPoint: Sequence[int]
    """uint32"""


class PathsFindResult(TypedDict):
    mapVersion: int
    paths: list[PathInfo]
    columns: NotRequired[PathColumns]


class ReachableColumns(TypedDict):
    reachable: Sequence[int]
    """uint8"""


class PathsReachableResult(TypedDict):
    mapVersion: int
    reachable: list[bool]
    columns: NotRequired[ReachableColumns]


class RayInfo(TypedDict):
    status: Literal["clear", "hit", "offMap", "otherStorey"]
    at: Point | None
    """Where the body stops. Nil when off the map."""
    fraction: float
    """The share of the way that was covered."""
    normal: Point | None
    """Points away from the wall that was hit."""


class RayColumns(TypedDict):
    status: Sequence[int]
    """uint8: from 0, clear, hit, otherStorey and offMap."""
    at: Sequence[float]
    """float64"""
    fraction: Sequence[float]
    """float64"""
    normal: Sequence[float]
    """float64"""


class RaysCastResult(TypedDict):
    mapVersion: int
    rays: list[RayInfo]
    columns: NotRequired[RayColumns]


class TraceInfo(TypedDict):
    status: Literal["clear", "hit"]
    at: Point
    """Where the line ends, or first meets something."""
    fraction: float
    """The share of the way that was covered."""
    normal: Point | None
    """Points away from the surface that was hit. It is zero if the line starts within what it hit."""
    obstacle: int | None
    """What was hit is one of these two: an obstacle, or else the map itself, by its terrain type there."""
    type: str | None


class TraceColumns(TypedDict):
    obstacle: Sequence[float]
    """float64"""
    type: Sequence[float]
    """float64: an index in `typeNames`."""
    typeNames: list[str]
    status: Sequence[int]
    """uint8: from 0, clear, hit, otherStorey and offMap."""
    at: Sequence[float]
    """float64"""
    fraction: Sequence[float]
    """float64"""
    normal: Sequence[float]
    """float64"""


class RaysTraceResult(TypedDict):
    mapVersion: int
    rays: list[TraceInfo]
    columns: NotRequired[TraceColumns]


class PointColumns(TypedDict):
    at: Sequence[float]
    """float64"""


class PointsNearestResult(TypedDict):
    mapVersion: int
    points: list[Point | None]
    columns: NotRequired[PointColumns]


class PointsBelowResult(TypedDict):
    mapVersion: int
    points: list[Point | None]
    columns: NotRequired[PointColumns]


class PointsSlideResult(TypedDict):
    mapVersion: int
    points: list[Point | None]
    columns: NotRequired[PointColumns]


class PointsRandomResult(TypedDict):
    mapVersion: int
    points: list[Point | None]
    columns: NotRequired[PointColumns]


class ScoredPoint(TypedDict):
    at: Point
    score: float
    values: list[float]
    """What each test measured."""


class FoundPoints(TypedDict):
    status: Literal["capped", "complete", "offMap"]
    points: list[ScoredPoint]
    """Best first."""


class PointsFindResult(TypedDict):
    tick: int
    results: list[FoundPoints | None]
    errors: list[ItemError]


class GridShapeHex(TypedDict):
    """Only where the cells are hexagons."""
    orientation: Literal["flat", "pointy"]
    shifted: Literal["even", "odd"]


class GridShape(TypedDict):
    """Whole rows of cells."""
    kind: Literal["grid"]
    width: int
    height: int
    types: bytes
    """A byte for each cell: an index into `typeNames`."""
    typeNames: list[str]
    up: Literal["y", "z"] | None
    """The axis of height. Nil on a flat map."""
    cellSize: float
    """The length that default sizes go by: that of a cell, where the map was made of cells."""
    origin: Point
    """The least corner of the first cell, where the map was made of cells."""
    costs: bytes
    """A byte for each cell or polygon: 1 to 254, or 255 for a wall."""
    mapVersion: int
    next: int | None
    classes: list[str]
    hex: NotRequired[GridShapeHex]
    """Only where the cells are hexagons."""
    bounds: list[Point]
    """The least and the greatest corner, in map units."""


class MeshShapeHex(TypedDict):
    """Only where the cells are hexagons."""
    orientation: Literal["flat", "pointy"]
    shifted: Literal["even", "odd"]


class MeshShape(TypedDict):
    """Convex polygons, as obstacles have cut them. Numbers are little-endian."""
    kind: Literal["mesh"]
    sizes: bytes
    """A uint32 for each polygon: how many corners it has."""
    corners: bytes
    """A point of float64 for each corner."""
    walls: bytes
    """A byte for each corner: 1 if the edge to the next one is a wall."""
    up: Literal["y", "z"] | None
    """The axis of height. Nil on a flat map."""
    cellSize: float
    """The length that default sizes go by: that of a cell, where the map was made of cells."""
    origin: Point
    """The least corner of the first cell, where the map was made of cells."""
    costs: bytes
    """A byte for each cell or polygon: 1 to 254, or 255 for a wall."""
    mapVersion: int
    next: int | None
    classes: list[str]
    hex: NotRequired[MeshShapeHex]
    """Only where the cells are hexagons."""
    bounds: list[Point]
    """The least and the greatest corner, in map units."""


MapShapeResult: TypeAlias = GridShape | MeshShape


class PortalsInfo(TypedDict):
    sectorSize: float | None
    """The side of a grid's sector, in map units. Nil on a navmesh."""
    ends: bytes
    """Two points of little-endian float64 for each: the centres of the cells that it joins, or the ends of its edge."""
    mapVersion: int
    next: int | None


MapPortalsResult: TypeAlias = PortalsInfo


class ObstacleInfoCircle(TypedDict):
    at: Point
    radius: float


class ObstacleInfo(TypedDict):
    """As `obstacles.add` takes it. A box comes back as a polygon."""
    id: int
    circle: NotRequired[ObstacleInfoCircle]
    polygon: NotRequired[list[Point]]
    heights: NotRequired[list[float]]
    opaque: NotRequired[bool]
    """These four are there only if they were given."""
    height: NotRequired[float]
    team: NotRequired[int]
    kind: NotRequired[int]
    cost: int
    classes: list[str]
    open: bool | list[int]


class ObstaclesGetResult(TypedDict):
    mapVersion: int
    next: int | None
    obstacles: list[ObstacleInfo]


LinkInfo = TypedDict("LinkInfo", {
    "id": int,
    "from": Point,
    "to": Point,
    "kind": Literal["jump", "ladder", "teleporter"],
    "twoWay": bool,
    "cost": float,
    "duration": NotRequired[float],
    "classes": list[str],
    "teams": NotRequired[list[int]],
})
"""As `links.add` takes it."""


class LinksGetResult(TypedDict):
    mapVersion: int
    links: list[LinkInfo]


class AgentSurvey(TypedDict):
    """Little-endian columns, in order of id."""
    tick: int
    count: int
    id: bytes
    """uint32"""
    radius: bytes
    """float32"""
    state: bytes
    """uint8: an index into `stateNames`."""
    stateNames: list[Literal["crossing", "falling", "holding", "idle", "moving", "planning", "riding", "swimming"]]


AgentsSurveyResult: TypeAlias = AgentSurvey


class GraphsDefineResult(TypedDict):
    mapVersion: int
    nodeCount: int
    edgeCount: int
    bytes: int
    warnings: list[str]


EdgeInfo = TypedDict("EdgeInfo", {
    "from": int,
    "to": int,
    "weight": float,
    "width": float | None,
    "oneWay": bool,
    "blocked": bool,
})


class GraphsGetResult(TypedDict):
    mapVersion: int
    nodes: list[Point]
    edges: list[EdgeInfo]
    edgeCount: int


class GraphsBlockResult(TypedDict):
    mapVersion: int


class GraphsRemoveResult(TypedDict):
    mapVersion: int


class FieldInfo(TypedDict):
    mapVersion: int
    firstCell: list[int]
    """The column and row of the first cell, and the point at that cell's least corner."""
    origin: Point
    width: int
    height: int
    integration: bytes
    """A little-endian float32 for each cell, row by row: the cost from its centre to the nearest goal, or Infinity."""
    flow: bytes
    """Two int8 for each cell: the unit direction times 127, or zero where there is no way."""


FieldsGetResult: TypeAlias = FieldInfo


class FogSetResult(TypedDict):
    period: int
    """The ticks from one update of a team to its next."""
    rate: float
    """The updates a second that this comes to."""


class FogBitmaps(TypedDict):
    """In each bitmap, cell `x, y` is bit `x % 8` of byte `y * rowBytes + floor(x / 8)`."""
    tick: int
    """Of the team's latest update."""
    width: int
    height: int
    origin: Point
    """The corner of cell 0, 0."""
    cellSize: float
    rowBytes: int
    """A multiple of 4."""
    explored: bytes
    """The cells that the team sees or has seen."""
    visible: bytes


FogGetResult: TypeAlias = FogBitmaps


class InfluenceSetResult(TypedDict):
    width: int
    height: int
    cellSize: float


class InfluenceRemoveResult(TypedDict):
    pass


class InfluenceReadResult(TypedDict):
    values: list[float]


class InfluenceRaster(TypedDict):
    tick: int
    """Of the latest update."""
    width: int
    height: int
    origin: Point
    """The corner of cell 0, 0. Rows run along x, and follow each other along the other axis of the ground."""
    cellSize: float
    values: bytes
    """The value at each cell's centre, row by row, as little-endian 32-bit floats."""
    least: float
    most: float


InfluenceGetResult: TypeAlias = InfluenceRaster


class SubscriptionInfo(TypedDict):
    subscription: int
    period: int
    """The ticks from one frame to the next."""
    rate: float
    """The frames a second that this comes to."""
    push: bool
    expireSeconds: float | None
    """How long it lasts without a pull, if that is bounded."""


SubscribeResult: TypeAlias = SubscriptionInfo


class UnsubscribeResult(TypedDict):
    pass


class AgentColumns(TypedDict):
    """Little-endian, in order of id. A point or a vector has as many numbers as the map's points."""
    count: int
    id: bytes
    """uint32"""
    at: bytes
    """float64"""
    velocity: bytes
    """float32"""
    heading: bytes
    """float32"""
    team: bytes
    """uint32"""
    tier: bytes
    """uint8"""


class PackedFog(TypedDict):
    """Each bin has a little-endian uint32 for each word."""
    width: int
    height: int
    word: bytes
    """Which words, in rising order."""
    explored: bytes
    visible: bytes


class PackedFrame(TypedDict):
    entered: AgentColumns
    changed: AgentColumns
    left: bytes
    subscription: int
    number: int
    """Counts the frames of one subscription, from 1."""
    tick: int
    keyframe: bool
    """If so, the frame has the whole view, and the reader forgets what it had."""
    events: list[WorldEvent]
    missed: int
    """How many events were lost between the frame before and the first of `events`."""
    cursor: int
    """The `seq` of the world's latest event. Give it to `subscribe` as `after`, to go on from this frame."""
    ended: Literal["fogRemoved", "observerRemoved", "unsubscribed", "worldDestroyed", "worldStopped"] | None
    """Why this frame is the last, if it is."""
    fog: NotRequired[PackedFog]
    """In a stream with `fog`: the words that have changed if any has, and in a keyframe all that are not 0."""


class StreamedAgent(TypedDict):
    id: int
    at: Point
    velocity: Point
    heading: Point
    """A unit vector."""
    team: int
    tier: Literal["far", "mid", "near"]


class PlainFog(TypedDict):
    width: int
    height: int
    word: list[int]
    """Which words, in rising order."""
    explored: list[int]
    visible: list[int]


class PlainFrame(TypedDict):
    entered: list[StreamedAgent]
    changed: list[StreamedAgent]
    left: list[int]
    subscription: int
    number: int
    """Counts the frames of one subscription, from 1."""
    tick: int
    keyframe: bool
    """If so, the frame has the whole view, and the reader forgets what it had."""
    events: list[WorldEvent]
    missed: int
    """How many events were lost between the frame before and the first of `events`."""
    cursor: int
    """The `seq` of the world's latest event. Give it to `subscribe` as `after`, to go on from this frame."""
    ended: Literal["fogRemoved", "observerRemoved", "unsubscribed", "worldDestroyed", "worldStopped"] | None
    """Why this frame is the last, if it is."""
    fog: NotRequired[PlainFog]
    """In a stream with `fog`: the words that have changed if any has, and in a keyframe all that are not 0."""


class CompactFrame(TypedDict):
    agents: bytes
    """A record for each agent that entered, left, or is not as the reader would work it out."""
    subscription: int
    number: int
    """Counts the frames of one subscription, from 1."""
    tick: int
    keyframe: bool
    """If so, the frame has the whole view, and the reader forgets what it had."""
    events: list[WorldEvent]
    missed: int
    """How many events were lost between the frame before and the first of `events`."""
    cursor: int
    """The `seq` of the world's latest event. Give it to `subscribe` as `after`, to go on from this frame."""
    ended: Literal["fogRemoved", "observerRemoved", "unsubscribed", "worldDestroyed", "worldStopped"] | None
    """Why this frame is the last, if it is."""
    fog: NotRequired[PackedFog]
    """In a stream with `fog`: the words that have changed if any has, and in a keyframe all that are not 0."""


StreamFrame: TypeAlias = PackedFrame | PlainFrame | CompactFrame


FramesPullResult: TypeAlias = StreamFrame


class FramesKeyframeResult(TypedDict):
    pass


class NodeInfo(TypedDict):
    node: str
    """Its name, and a suffix that is new each time that it joins."""
    release: str
    revision: int
    """Of its simulation. While nodes differ in this or in `settingsVersion`, worlds go to the newest."""
    settingsVersion: int
    state: Literal["draining", "full", "silent", "up"]
    """It takes no worlds while it is `draining` or `full`. A `silent` one has missed half of its lease."""
    worlds: int
    agents: int
    room: int
    """How many more agents it is meant to take. New worlds go where this is largest."""
    busy: float
    """The share of the time that its main thread is busy, from 0 to 1."""
    memoryMegabytes: float


class PlacedWorld(TypedDict):
    map: str
    tick: int
    agents: int
    state: Literal["failed", "moving", "served"]
    """While it is `moving` or `failed`, the figures are those of its latest snapshot."""
    fault: NotRequired[str]
    """Why it could not be restored."""
    world: str
    node: str
    epoch: int
    """Counts its owners."""


class ClusterStatusResult(TypedDict):
    nodes: list[NodeInfo]
    worlds: list[PlacedWorld]


class ClusterDrainResult(TypedDict):
    pass


class Placement(TypedDict):
    world: str
    node: str
    epoch: int
    """Counts its owners."""


WorldMigrateResult: TypeAlias = Placement
