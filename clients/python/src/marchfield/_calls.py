# `npm run reference` writes this file from the table of calls. Do not edit it.
"""Every call as a method."""

from __future__ import annotations

from asyncio import Future
from collections.abc import Callable, Mapping
from typing import Any, Literal, Unpack

from . import types

CHANGING = frozenset({
    "map.load",
    "map.unload",
    "world.create",
    "world.step",
    "world.pause",
    "world.resume",
    "world.restore",
    "world.upload",
    "world.destroy",
    "agents.spawn",
    "agents.set",
    "agents.remove",
    "orders.submit",
    "agents.force",
    "avatars.input",
    "teams.set",
    "noises.report",
    "agents.transfer",
    "agents.mount",
    "agents.dismount",
    "minds.define",
    "minds.pause",
    "minds.resume",
    "minds.answer",
    "blackboard.set",
    "groups.set",
    "groups.remove",
    "offers.add",
    "offers.remove",
    "obstacles.add",
    "obstacles.remove",
    "doors.set",
    "cells.set",
    "geometry.add",
    "geometry.remove",
    "links.add",
    "links.remove",
    "observers.set",
    "observers.remove",
    "triggers.add",
    "triggers.remove",
    "graphs.define",
    "graphs.block",
    "graphs.remove",
    "fog.set",
    "influence.set",
    "influence.remove",
    "cluster.drain",
    "world.migrate",
})
"""The calls that change something, and so take a request key."""

TYPE_CODES: dict[str, Literal["B", "I", "d"]] = {
    "ids": "I",
    "at": "d",
    "agent": "I",
    "box": "d",
    "radius": "d",
    "nearest": "I",
    "from": "d",
    "to": "d",
    "around": "d",
    "within": "d",
    "id": "I",
    "velocity": "d",
    "heading": "d",
    "tier": "B",
    "input": "d",
    "idCount": "I",
    "distances": "d",
    "truncated": "B",
    "status": "B",
    "length": "d",
    "cost": "d",
    "expanded": "I",
    "pointCount": "I",
    "points": "d",
    "cells": "I",
    "linkCount": "I",
    "link": "d",
    "linkPoint": "I",
    "reachable": "B",
    "fraction": "d",
    "normal": "d",
    "obstacle": "d",
    "type": "d",
}
"""Of the packed columns, by name."""

PATH_STATUS_NAMES = ("complete", "partial", "unreachable", "offMap", "capped")
RAY_STATUS_NAMES = ("clear", "hit", "otherStorey", "offMap")
"""By their number in a result's column of that status."""


class Group:
    def __init__(self, call: Callable[[str, Mapping[str, Any]], Future[Any]]) -> None:
        self._call = call


class MapCalls(Group):
    def load(self, **params: Unpack[types.MapLoadParams]) -> Future[types.MapLoadResult]:
        """Load a map that any number of worlds can share."""
        return self._call("map.load", params)

    def list(self, **params: Unpack[types.MapListParams]) -> Future[types.MapListResult]:
        """List the loaded maps and the worlds on each."""
        return self._call("map.list", params)

    def unload(self, **params: Unpack[types.MapUnloadParams]) -> Future[types.MapUnloadResult]:
        """Free a map that no world uses."""
        return self._call("map.unload", params)

    def shape(self, **params: Unpack[types.MapShapeParams]) -> Future[types.MapShapeResult]:
        """Read a world's ground as one class and size of body finds it: cells and their costs, or polygons."""
        return self._call("map.shape", params)

    def portals(self, **params: Unpack[types.MapPortalsParams]) -> Future[types.MapPortalsResult]:
        """Read where searches cross between a grid's sectors, or between a navmesh's polygons."""
        return self._call("map.portals", params)


class WorldCalls(Group):
    def create(self, **params: Unpack[types.WorldCreateParams]) -> Future[types.WorldCreateResult]:
        """Make an empty world on a loaded map."""
        return self._call("world.create", params)

    def step(self, **params: Unpack[types.WorldStepParams]) -> Future[types.WorldStepResult]:
        """Run ticks, and collect the events since the previous step."""
        return self._call("world.step", params)

    def pause(self, **params: Unpack[types.WorldPauseParams]) -> Future[types.WorldPauseResult]:
        """Stop a realtime world's clock. It still takes calls, and may be stepped."""
        return self._call("world.pause", params)

    def resume(self, **params: Unpack[types.WorldResumeParams]) -> Future[types.WorldResumeResult]:
        """Start a paused world's clock again."""
        return self._call("world.resume", params)

    def hash(self, **params: Unpack[types.WorldHashParams]) -> Future[types.WorldHashResult]:
        """Hash all simulated state."""
        return self._call("world.hash", params)

    def snapshot(self, **params: Unpack[types.WorldSnapshotParams]) -> Future[types.WorldSnapshotResult]:
        """Save a world, with its pending orders and undelivered events."""
        return self._call("world.snapshot", params)

    def restore(self, **params: Unpack[types.WorldRestoreParams]) -> Future[types.WorldRestoreResult]:
        """Make a world from a snapshot, which is `data` or else what was uploaded for it."""
        return self._call("world.restore", params)

    def upload(self, **params: Unpack[types.WorldUploadParams]) -> Future[types.WorldUploadResult]:
        """Send a part of a snapshot that is too large for one message, ahead of `world.restore`."""
        return self._call("world.upload", params)

    def destroy(self, **params: Unpack[types.WorldDestroyParams]) -> Future[types.WorldDestroyResult]:
        """End a world and free what it holds."""
        return self._call("world.destroy", params)

    def list(self, **params: Unpack[types.WorldListParams]) -> Future[types.WorldListResult]:
        """List the worlds."""
        return self._call("world.list", params)

    def stats(self, **params: Unpack[types.WorldStatsParams]) -> Future[types.WorldStatsResult]:
        """Report counts, tick times and lateness."""
        return self._call("world.stats", params)

    def migrate(self, **params: Unpack[types.WorldMigrateParams]) -> Future[types.WorldMigrateResult]:
        """Move a live world to another node: by default, the one with the most room."""
        return self._call("world.migrate", params)


class EventsCalls(Group):
    def read(self, **params: Unpack[types.EventsReadParams]) -> Future[types.EventsReadResult]:
        """Read the events after a cursor, without using them up."""
        return self._call("events.read", params)


class AgentsCalls(Group):
    def spawn(self, **params: Unpack[types.AgentsSpawnParams]) -> Future[types.AgentsSpawnResult]:
        """Add agents."""
        return self._call("agents.spawn", params)

    def set(self, **params: Unpack[types.AgentsSetParams]) -> Future[types.AgentsSetResult]:
        """Change the given fields of agents. Their orders go on."""
        return self._call("agents.set", params)

    def remove(self, **params: Unpack[types.AgentsRemoveParams]) -> Future[types.AgentsRemoveResult]:
        """Remove agents, and cancel their orders."""
        return self._call("agents.remove", params)

    def get(self, **params: Unpack[types.AgentsGetParams]) -> Future[types.AgentsGetResult]:
        """Read agents: those named, or all in order of id."""
        return self._call("agents.get", params)

    def find(self, **params: Unpack[types.AgentsFindParams]) -> Future[types.AgentsFindResult]:
        """Find the agents within a radius or a box, or the nearest few."""
        return self._call("agents.find", params)

    def force(self, **params: Unpack[types.AgentsForceParams]) -> Future[types.AgentsForceResult]:
        """Teleport, knock back, root or slow agents, or mark them as in a fight. Their orders go on afterward."""
        return self._call("agents.force", params)

    def explain(self, **params: Unpack[types.AgentsExplainParams]) -> Future[types.AgentsExplainResult]:
        """Say why agents are doing what they do."""
        return self._call("agents.explain", params)

    def transfer(self, **params: Unpack[types.AgentsTransferParams]) -> Future[types.AgentsTransferResult]:
        """Hand agents, with their traits, minds and velocities, to another world."""
        return self._call("agents.transfer", params)

    def mount(self, **params: Unpack[types.AgentsMountParams]) -> Future[types.AgentsMountResult]:
        """Put agents on or inside others, which then carry them."""
        return self._call("agents.mount", params)

    def dismount(self, **params: Unpack[types.AgentsDismountParams]) -> Future[types.AgentsDismountResult]:
        """Put riders down on free ground, and say where."""
        return self._call("agents.dismount", params)

    def survey(self, **params: Unpack[types.AgentsSurveyParams]) -> Future[types.AgentsSurveyResult]:
        """Read the radius and the state of every agent, which frames leave out, as packed columns."""
        return self._call("agents.survey", params)


class OrdersCalls(Group):
    def submit(self, **params: Unpack[types.OrdersSubmitParams]) -> Future[types.OrdersSubmitResult]:
        """Give orders to agents."""
        return self._call("orders.submit", params)


class AvatarsCalls(Group):
    def input(self, **params: Unpack[types.AvatarsInputParams]) -> Future[types.AvatarsInputResult]:
        """Carry out players' numbered inputs, and say where each has left its agent."""
        return self._call("avatars.input", params)


class TeamsCalls(Group):
    def set(self, **params: Unpack[types.TeamsSetParams]) -> Future[types.TeamsSetResult]:
        """Say whom teams take for enemies: those listed as hostile, or all but those listed as friendly."""
        return self._call("teams.set", params)


class NoisesCalls(Group):
    def report(self, **params: Unpack[types.NoisesReportParams]) -> Future[types.NoisesReportResult]:
        """Let agents hear noises."""
        return self._call("noises.report", params)


class MindsCalls(Group):
    def define(self, **params: Unpack[types.MindsDefineParams]) -> Future[types.MindsDefineResult]:
        """Check and compile minds, given as data, as JSON or YAML text, or as files. All are taken or none."""
        return self._call("minds.define", params)

    def list(self, **params: Unpack[types.MindsListParams]) -> Future[types.MindsListResult]:
        """List a world's minds."""
        return self._call("minds.list", params)

    def pause(self, **params: Unpack[types.MindsPauseParams]) -> Future[types.MindsPauseResult]:
        """Stop the minds of the given agents and groups, and of all who have the given minds now."""
        return self._call("minds.pause", params)

    def resume(self, **params: Unpack[types.MindsResumeParams]) -> Future[types.MindsResumeResult]:
        """Start paused minds again, from their roots."""
        return self._call("minds.resume", params)

    def answer(self, **params: Unpack[types.MindsAnswerParams]) -> Future[types.MindsAnswerResult]:
        """Tell minds how the actions went that they handed to the game."""
        return self._call("minds.answer", params)


class BlackboardCalls(Group):
    def set(self, **params: Unpack[types.BlackboardSetParams]) -> Future[types.BlackboardSetResult]:
        """Write values on agents' and groups' blackboards, or on the world's."""
        return self._call("blackboard.set", params)

    def get(self, **params: Unpack[types.BlackboardGetParams]) -> Future[types.BlackboardGetResult]:
        """Read agents' and groups' blackboards, or the world's."""
        return self._call("blackboard.get", params)


class GroupsCalls(Group):
    def set(self, **params: Unpack[types.GroupsSetParams]) -> Future[types.GroupsSetResult]:
        """Make groups, or change their members or their minds."""
        return self._call("groups.set", params)

    def remove(self, **params: Unpack[types.GroupsRemoveParams]) -> Future[types.GroupsRemoveResult]:
        """Break groups up. Their agents stay."""
        return self._call("groups.remove", params)


class OffersCalls(Group):
    def add(self, **params: Unpack[types.OffersAddParams]) -> Future[types.OffersAddResult]:
        """Have points in the world offer actions, which minds find, reserve and use."""
        return self._call("offers.add", params)

    def remove(self, **params: Unpack[types.OffersRemoveParams]) -> Future[types.OffersRemoveResult]:
        """Take offers away. Those who have reserved one fail to use it."""
        return self._call("offers.remove", params)


class ObstaclesCalls(Group):
    def add(self, **params: Unpack[types.ObstaclesAddParams]) -> Future[types.ObstaclesAddResult]:
        """Block ground in one world or, with a cost below 255, make it costlier."""
        return self._call("obstacles.add", params)

    def check(self, **params: Unpack[types.ObstaclesCheckParams]) -> Future[types.ObstaclesCheckResult]:
        """Ask whether obstacles would fit, whom they would cover, and which points they would cut off from each other."""
        return self._call("obstacles.check", params)

    def remove(self, **params: Unpack[types.ObstaclesRemoveParams]) -> Future[types.ObstaclesRemoveResult]:
        """Take obstacles away."""
        return self._call("obstacles.remove", params)

    def get(self, **params: Unpack[types.ObstaclesGetParams]) -> Future[types.ObstaclesGetResult]:
        """Read the obstacles and doors, in order of id."""
        return self._call("obstacles.get", params)


class DoorsCalls(Group):
    def set(self, **params: Unpack[types.DoorsSetParams]) -> Future[types.DoorsSetResult]:
        """Open or shut obstacles, for all or for some teams."""
        return self._call("doors.set", params)


class CellsCalls(Group):
    def set(self, **params: Unpack[types.CellsSetParams]) -> Future[types.CellsSetResult]:
        """Replace cells of a grid in one world. It may open walls and lower costs."""
        return self._call("cells.set", params)


class GeometryCalls(Group):
    def add(self, **params: Unpack[types.GeometryAddParams]) -> Future[types.GeometryAddResult]:
        """Add level geometry to a baked map in one world. It can be walked, and blocks sight, from `dueTick` on."""
        return self._call("geometry.add", params)

    def remove(self, **params: Unpack[types.GeometryRemoveParams]) -> Future[types.GeometryRemoveResult]:
        """Take pieces of geometry away, from `dueTick` on."""
        return self._call("geometry.remove", params)


class LinksCalls(Group):
    def add(self, **params: Unpack[types.LinksAddParams]) -> Future[types.LinksAddResult]:
        """Join two points by a jump, a ladder or a teleporter."""
        return self._call("links.add", params)

    def remove(self, **params: Unpack[types.LinksRemoveParams]) -> Future[types.LinksRemoveResult]:
        """Take links away. Agents that are on them get across."""
        return self._call("links.remove", params)

    def get(self, **params: Unpack[types.LinksGetParams]) -> Future[types.LinksGetResult]:
        """Read all of a world's links, in order of id, or those with these `ids`, which may be the map's own."""
        return self._call("links.get", params)


class ObserversCalls(Group):
    def set(self, **params: Unpack[types.ObserversSetParams]) -> Future[types.ObserversSetResult]:
        """Add observers, or change the given fields of those that are there."""
        return self._call("observers.set", params)

    def remove(self, **params: Unpack[types.ObserversRemoveParams]) -> Future[types.ObserversRemoveResult]:
        """Take observers away."""
        return self._call("observers.remove", params)

    def get(self, **params: Unpack[types.ObserversGetParams]) -> Future[types.ObserversGetResult]:
        """Read all observers, in order of id."""
        return self._call("observers.get", params)


class TriggersCalls(Group):
    def add(self, **params: Unpack[types.TriggersAddParams]) -> Future[types.TriggersAddResult]:
        """Add areas that raise an event when an agent enters or leaves."""
        return self._call("triggers.add", params)

    def remove(self, **params: Unpack[types.TriggersRemoveParams]) -> Future[types.TriggersRemoveResult]:
        """Take triggers away. Those who are in one leave it."""
        return self._call("triggers.remove", params)


class PathsCalls(Group):
    def find(self, **params: Unpack[types.PathsFindParams]) -> Future[types.PathsFindResult]:
        """Find the cheapest paths."""
        return self._call("paths.find", params)

    def reachable(self, **params: Unpack[types.PathsReachableParams]) -> Future[types.PathsReachableResult]:
        """Say whether a complete path exists, without searching."""
        return self._call("paths.reachable", params)


class RaysCalls(Group):
    def cast(self, **params: Unpack[types.RaysCastParams]) -> Future[types.RaysCastResult]:
        """Move a point or a body in a straight line until it meets a wall."""
        return self._call("rays.cast", params)

    def trace(self, **params: Unpack[types.RaysTraceParams]) -> Future[types.RaysTraceResult]:
        """Follow straight lines through the air until they meet something that blocks sight."""
        return self._call("rays.trace", params)


class PointsCalls(Group):
    def nearest(self, **params: Unpack[types.PointsNearestParams]) -> Future[types.PointsNearestResult]:
        """Find the nearest points where a body fits."""
        return self._call("points.nearest", params)

    def below(self, **params: Unpack[types.PointsBelowParams]) -> Future[types.PointsBelowResult]:
        """Find the ground straight below points."""
        return self._call("points.below", params)

    def slide(self, **params: Unpack[types.PointsSlideParams]) -> Future[types.PointsSlideResult]:
        """Move a point or a body toward another point, sliding along the walls that it meets."""
        return self._call("points.slide", params)

    def random(self, **params: Unpack[types.PointsRandomParams]) -> Future[types.PointsRandomResult]:
        """Pick seeded random points: anywhere, or reachable from a point and within a distance of it."""
        return self._call("points.random", params)

    def find(self, **params: Unpack[types.PointsFindParams]) -> Future[types.PointsFindResult]:
        """Generate points, filter and score them by tests, and give the best."""
        return self._call("points.find", params)


class GraphsCalls(Group):
    def define(self, **params: Unpack[types.GraphsDefineParams]) -> Future[types.GraphsDefineResult]:
        """Make or replace a waypoint graph: from nodes and edges, or from the map's corners."""
        return self._call("graphs.define", params)

    def get(self, **params: Unpack[types.GraphsGetParams]) -> Future[types.GraphsGetResult]:
        """Read a waypoint graph's nodes and edges."""
        return self._call("graphs.get", params)

    def block(self, **params: Unpack[types.GraphsBlockParams]) -> Future[types.GraphsBlockResult]:
        """Block edges of a waypoint graph, or open them again."""
        return self._call("graphs.block", params)

    def remove(self, **params: Unpack[types.GraphsRemoveParams]) -> Future[types.GraphsRemoveResult]:
        """Take a waypoint graph away. Orders that keep to it go on over the ground."""
        return self._call("graphs.remove", params)


class FieldsCalls(Group):
    def get(self, **params: Unpack[types.FieldsGetParams]) -> Future[types.FieldsGetResult]:
        """Find the cost and the direction to the nearest goal, from every cell of a grid or of a window on it."""
        return self._call("fields.get", params)


class FogCalls(Group):
    def set(self, **params: Unpack[types.FogSetParams]) -> Future[types.FogSetResult]:
        """Say which teams keep track of the cells of a grid that they see and have seen."""
        return self._call("fog.set", params)

    def get(self, **params: Unpack[types.FogGetParams]) -> Future[types.FogGetResult]:
        """Read a team's explored and visible cells as bitmaps."""
        return self._call("fog.get", params)


class InfluenceCalls(Group):
    def set(self, **params: Unpack[types.InfluenceSetParams]) -> Future[types.InfluenceSetResult]:
        """Add or replace a layer of influence: one that agents and points feed, or a weighted sum of such layers."""
        return self._call("influence.set", params)

    def remove(self, **params: Unpack[types.InfluenceRemoveParams]) -> Future[types.InfluenceRemoveResult]:
        """Remove a layer of influence."""
        return self._call("influence.remove", params)

    def read(self, **params: Unpack[types.InfluenceReadParams]) -> Future[types.InfluenceReadResult]:
        """Read a layer of influence at points."""
        return self._call("influence.read", params)

    def get(self, **params: Unpack[types.InfluenceGetParams]) -> Future[types.InfluenceGetResult]:
        """Read a whole layer of influence as a raster."""
        return self._call("influence.get", params)


class FramesCalls(Group):
    def pull(self, **params: Unpack[types.FramesPullParams]) -> Future[types.FramesPullResult]:
        """Read the next frame of a stream that is not pushed."""
        return self._call("frames.pull", params)

    def keyframe(self, **params: Unpack[types.FramesKeyframeParams]) -> Future[types.FramesKeyframeResult]:
        """Make the next frame of a stream a keyframe. A pushed stream sends it at once."""
        return self._call("frames.keyframe", params)


class ClusterCalls(Group):
    def status(self, **params: Unpack[types.ClusterStatusParams]) -> Future[types.ClusterStatusResult]:
        """List a cluster's nodes, its worlds and their load."""
        return self._call("cluster.status", params)

    def drain(self, **params: Unpack[types.ClusterDrainParams]) -> Future[types.ClusterDrainResult]:
        """Move every world off a node and give it no more, or with `draining: false` let it take worlds again."""
        return self._call("cluster.drain", params)


class Calls(Group):
    def __init__(self, call: Callable[[str, Mapping[str, Any]], Future[Any]]) -> None:
        super().__init__(call)
        self.map = MapCalls(call)
        self.world = WorldCalls(call)
        self.agents = AgentsCalls(call)
        self.orders = OrdersCalls(call)
        self.avatars = AvatarsCalls(call)
        self.teams = TeamsCalls(call)
        self.noises = NoisesCalls(call)
        self.minds = MindsCalls(call)
        self.blackboard = BlackboardCalls(call)
        self.groups = GroupsCalls(call)
        self.offers = OffersCalls(call)
        self.obstacles = ObstaclesCalls(call)
        self.doors = DoorsCalls(call)
        self.cells = CellsCalls(call)
        self.geometry = GeometryCalls(call)
        self.links = LinksCalls(call)
        self.observers = ObserversCalls(call)
        self.triggers = TriggersCalls(call)
        self.paths = PathsCalls(call)
        self.rays = RaysCalls(call)
        self.points = PointsCalls(call)
        self.graphs = GraphsCalls(call)
        self.fields = FieldsCalls(call)
        self.fog = FogCalls(call)
        self.influence = InfluenceCalls(call)
        self.cluster = ClusterCalls(call)

    def hello(self, **params: Unpack[types.HelloParams]) -> Future[types.HelloResult]:
        """Say what this server is and what its limits are."""
        return self._call("hello", params)

    def subscribe(self, **params: Unpack[types.SubscribeParams]) -> Future[types.SubscribeResult]:
        """Open a stream of frames: of a world, what an observer or a team sees, or a world's events alone."""
        return self._call("subscribe", params)

    def unsubscribe(self, **params: Unpack[types.UnsubscribeParams]) -> Future[types.UnsubscribeResult]:
        """End a stream."""
        return self._call("unsubscribe", params)
