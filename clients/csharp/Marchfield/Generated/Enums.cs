// `npm run reference` writes this file from the table of calls. Do not edit it.
#nullable enable

namespace Marchfield
{
    public enum BehaviourType : byte { Seek, Flee, Arrive, Pursue, Evade, Wander, Path, Separation, Cohesion, Alignment, AvoidObstacles, AvoidWalls, Unknown = 255 }

    public enum OrderType : byte { Move, Chase, Follow, AttackMove, Patrol, Guard, Flee, Wander, Path, Steer, Stop, Hold, Unknown = 255 }

    public enum ForceType : byte { Teleport, KnockBack, Root, Slow, Fight, Unknown = 255 }

    public enum PointsFindQueryPointsType : byte { Ring, Lattice, Spots, Unknown = 255 }

    public enum PointsFindQueryTestType : byte { Distance, Direction, Influence, Sight, Room, PathCost, Unknown = 255 }

    public enum WorldEventType : byte { Done, LinkEntered, LinkLeft, TriggerEntered, TriggerLeft, InRange, OutOfRange, TargetUnreachable, PointReached, Dismounted, Mounted, Fell, Landed, Forgot, Noticed, Heard, Signal, Action, ActionCancelled, OfferUsed, Recomputed, Displaced, Unknown = 255 }

    public enum MapShapeKind : byte { Grid, Mesh, Unknown = 255 }

    public enum Up : byte { Y, Z, Unknown = 255 }

    public enum StreamFrameEnded : byte { FogRemoved, ObserverRemoved, Unsubscribed, WorldDestroyed, WorldStopped, Unknown = 255 }

    public enum MapLoadHeightsByteOrder : byte { Little, Big, Unknown = 255 }

    public enum Orientation : byte { Pointy, Flat, Unknown = 255 }

    public enum Shifted : byte { Odd, Even, Unknown = 255 }

    public enum MapLoadFormat : byte { Map, Txt, Csv, Tsv, Png, Raw, R16, Tmx, Tmj, Ldtk, Ldtkl, Mesh, Obj, Gltf, Glb, Mfscene, Mfnav, Navmesh, Mmap, Mmtile, Tres, Tscn, Unknown = 255 }

    public enum MapLoadWalls : byte { Black, White, Unknown = 255 }

    public enum MapLoadAs : byte { Mesh, Unknown = 255 }

    public enum MapLoadPolygons : byte { Convex, Triangles, Unknown = 255 }

    public enum Targets : byte { Both, Air, Ground, None, Unknown = 255 }

    public enum Tier : byte { Near, Mid, Far, Unknown = 255 }

    public enum Clock : byte { Manual, Realtime, Unknown = 255 }

    public enum Pin : byte { Near, Mid, Far, None, Unknown = 255 }

    public enum Routing : byte { Auto, Path, Flow, Unknown = 255 }

    public enum Formation : byte { Line, Column, Box, Wedge, Keep, Unknown = 255 }

    public enum Priority : byte { High, Normal, Low, Unknown = 255 }

    public enum ChaseOrderUntil : byte { InRange, Unknown = 255 }

    public enum PatrolOrderMode : byte { Loop, BackAndForth, Unknown = 255 }

    public enum AvoidWallsBehaviourProbe : byte { Ray, Parallel, Whiskers, Shape, Unknown = 255 }

    public enum LinksAddLinkKind : byte { Jump, Ladder, Teleporter, Unknown = 255 }

    public enum PathsFindSmooth : byte { Funnel, Spline, None, Unknown = 255 }

    public enum PathsFindAlgorithm : byte { Exact, Hierarchical, Unknown = 255 }

    public enum PathsFindHeuristic : byte { Euclidean, Manhattan, Octile, None, Unknown = 255 }

    public enum PointsFindQueryTestRoomOf : byte { Both, Walls, Agents, Unknown = 255 }

    public enum InfluenceSetFalloff : byte { Linear, None, Unknown = 255 }

    public enum InfluenceSetSpread : byte { Straight, Walking, Unknown = 255 }

    public enum SubscribeEvents : byte { All, Seen, None, Unknown = 255 }

    public enum SubscribeFormat : byte { Packed, Plain, Compact, Unknown = 255 }

    public enum SubscribeRoutes : byte { All, Own, None, Unknown = 255 }

    public enum HelloAccess : byte { Full, ReadOnly, Unknown = 255 }

    public enum UsedPartKind : byte { Class, Entity, Layer, Property, Tile, TileShapes, Value, Unknown = 255 }

    public enum UsedPartAs : byte { Costs, Floor, Walls, Unknown = 255 }

    public enum Sight : byte { Cells, Ground, Triangles, Unknown = 255 }

    public enum DoneEventOutcome : byte { Arrived, Cancelled, Partial, Stuck, TargetLost, Timeout, Unknown = 255 }

    public enum AgentState : byte { Crossing, Falling, Holding, Idle, Moving, Planning, Riding, Swimming, Unknown = 255 }

    public enum InputStatus : byte { Accepted, Corrected, Late, Unknown = 255 }

    public enum InputReason : byte { Force, Gravity, JumpHeight, Link, Order, Riding, Speed, Wall, Unknown = 255 }

    public enum InputState : byte { Falling, Swimming, Unknown = 255 }

    public enum ExplanationOrderFrom : byte { Game, Group, Mind, Unknown = 255 }

    public enum ExplanationRouteBy : byte { Field, Lane, Link, Steering, Waypoints, Unknown = 255 }

    public enum ExplanationPositionStatus : byte { Capped, Complete, OffMap, Unknown = 255 }

    public enum ExplanationPositionFrom : byte { Group, Mind, Unknown = 255 }

    public enum ModelReadingType : byte { Bayes, Network, Tree, Unknown = 255 }

    public enum ExplanationMindState : byte { Overridden, Paused, Running, Unknown = 255 }

    public enum ExplanationTierReason : byte { Cap, Distance, Fight, Pin, Unobserved, Unknown = 255 }

    public enum ExplanationForces : byte { KnockBack, Root, Slow, Unknown = 255 }

    public enum PathStatus : byte { Complete, Partial, Unreachable, OffMap, Capped, Unknown = 255 }

    public enum RayStatus : byte { Clear, Hit, OtherStorey, OffMap, Unknown = 255 }

    public enum TraceStatus : byte { Clear, Hit, Unknown = 255 }

    public enum NodeState : byte { Draining, Full, Silent, Up, Unknown = 255 }

    public enum PlacedWorldState : byte { Failed, Moving, Served, Unknown = 255 }

    /// <summary>What each enum is on the wire. A word of a later release is <c>Unknown</c>.</summary>
    internal static class Words
    {
        public static readonly string[] BehaviourType = { "seek", "flee", "arrive", "pursue", "evade", "wander", "path", "separation", "cohesion", "alignment", "avoidObstacles", "avoidWalls" };
        public static readonly string[] OrderType = { "move", "chase", "follow", "attackMove", "patrol", "guard", "flee", "wander", "path", "steer", "stop", "hold" };
        public static readonly string[] ForceType = { "teleport", "knockBack", "root", "slow", "fight" };
        public static readonly string[] PointsFindQueryPointsType = { "ring", "lattice", "spots" };
        public static readonly string[] PointsFindQueryTestType = { "distance", "direction", "influence", "sight", "room", "pathCost" };
        public static readonly string[] WorldEventType = { "done", "linkEntered", "linkLeft", "triggerEntered", "triggerLeft", "inRange", "outOfRange", "targetUnreachable", "pointReached", "dismounted", "mounted", "fell", "landed", "forgot", "noticed", "heard", "signal", "action", "actionCancelled", "offerUsed", "recomputed", "displaced" };
        public static readonly string[] MapShapeKind = { "grid", "mesh" };
        public static readonly string[] Up = { "y", "z" };
        public static readonly string[] StreamFrameEnded = { "fogRemoved", "observerRemoved", "unsubscribed", "worldDestroyed", "worldStopped" };
        public static readonly string[] MapLoadHeightsByteOrder = { "little", "big" };
        public static readonly string[] Orientation = { "pointy", "flat" };
        public static readonly string[] Shifted = { "odd", "even" };
        public static readonly string[] MapLoadFormat = { "map", "txt", "csv", "tsv", "png", "raw", "r16", "tmx", "tmj", "ldtk", "ldtkl", "mesh", "obj", "gltf", "glb", "mfscene", "mfnav", "navmesh", "mmap", "mmtile", "tres", "tscn" };
        public static readonly string[] MapLoadWalls = { "black", "white" };
        public static readonly string[] MapLoadAs = { "mesh" };
        public static readonly string[] MapLoadPolygons = { "convex", "triangles" };
        public static readonly string[] Targets = { "both", "air", "ground", "none" };
        public static readonly string[] Tier = { "near", "mid", "far" };
        public static readonly string[] Clock = { "manual", "realtime" };
        public static readonly string[] Pin = { "near", "mid", "far", "none" };
        public static readonly string[] Routing = { "auto", "path", "flow" };
        public static readonly string[] Formation = { "line", "column", "box", "wedge", "keep" };
        public static readonly string[] Priority = { "high", "normal", "low" };
        public static readonly string[] ChaseOrderUntil = { "inRange" };
        public static readonly string[] PatrolOrderMode = { "loop", "backAndForth" };
        public static readonly string[] AvoidWallsBehaviourProbe = { "ray", "parallel", "whiskers", "shape" };
        public static readonly string[] LinksAddLinkKind = { "jump", "ladder", "teleporter" };
        public static readonly string[] PathsFindSmooth = { "funnel", "spline", "none" };
        public static readonly string[] PathsFindAlgorithm = { "exact", "hierarchical" };
        public static readonly string[] PathsFindHeuristic = { "euclidean", "manhattan", "octile", "none" };
        public static readonly string[] PointsFindQueryTestRoomOf = { "both", "walls", "agents" };
        public static readonly string[] InfluenceSetFalloff = { "linear", "none" };
        public static readonly string[] InfluenceSetSpread = { "straight", "walking" };
        public static readonly string[] SubscribeEvents = { "all", "seen", "none" };
        public static readonly string[] SubscribeFormat = { "packed", "plain", "compact" };
        public static readonly string[] SubscribeRoutes = { "all", "own", "none" };
        public static readonly string[] HelloAccess = { "full", "readOnly" };
        public static readonly string[] UsedPartKind = { "class", "entity", "layer", "property", "tile", "tileShapes", "value" };
        public static readonly string[] UsedPartAs = { "costs", "floor", "walls" };
        public static readonly string[] Sight = { "cells", "ground", "triangles" };
        public static readonly string[] DoneEventOutcome = { "arrived", "cancelled", "partial", "stuck", "targetLost", "timeout" };
        public static readonly string[] AgentState = { "crossing", "falling", "holding", "idle", "moving", "planning", "riding", "swimming" };
        public static readonly string[] InputStatus = { "accepted", "corrected", "late" };
        public static readonly string[] InputReason = { "force", "gravity", "jumpHeight", "link", "order", "riding", "speed", "wall" };
        public static readonly string[] InputState = { "falling", "swimming" };
        public static readonly string[] ExplanationOrderFrom = { "game", "group", "mind" };
        public static readonly string[] ExplanationRouteBy = { "field", "lane", "link", "steering", "waypoints" };
        public static readonly string[] ExplanationPositionStatus = { "capped", "complete", "offMap" };
        public static readonly string[] ExplanationPositionFrom = { "group", "mind" };
        public static readonly string[] ModelReadingType = { "bayes", "network", "tree" };
        public static readonly string[] ExplanationMindState = { "overridden", "paused", "running" };
        public static readonly string[] ExplanationTierReason = { "cap", "distance", "fight", "pin", "unobserved" };
        public static readonly string[] ExplanationForces = { "knockBack", "root", "slow" };
        public static readonly string[] PathStatus = { "complete", "partial", "unreachable", "offMap", "capped" };
        public static readonly string[] RayStatus = { "clear", "hit", "otherStorey", "offMap" };
        public static readonly string[] TraceStatus = { "clear", "hit" };
        public static readonly string[] NodeState = { "draining", "full", "silent", "up" };
        public static readonly string[] PlacedWorldState = { "failed", "moving", "served" };
    }
}
