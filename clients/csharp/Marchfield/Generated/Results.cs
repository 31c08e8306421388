// `npm run reference` writes this file from the table of calls. Do not edit it.
#nullable enable
using System;
using System.Collections.Generic;

namespace Marchfield
{
    /// <summary>It is one of <c>DoneEvent</c>, <c>LinkEvent</c>, <c>TriggerEvent</c>, <c>RangeEvent</c>, <c>PatrolEvent</c>, <c>RideEvent</c>, <c>FellEvent</c>, <c>LandedEvent</c>, <c>SenseEvent</c>, <c>NoiseEvent</c>, <c>SignalEvent</c>, <c>ActionEvent</c>, <c>ActionCancelledEvent</c>, <c>OfferUsedEvent</c>, <c>RecomputedEvent</c>, <c>DisplacedEvent</c>.</summary>
    public partial class WorldEvent : Message
    {
        internal WorldEvent() => Type = WorldEventType.Unknown;

        public WorldEventType Type { get; set; }
        public long Seq { get; set; }
        public long Tick { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("type").Word((int)Type, Words.WorldEventType);
            w.Key("seq").Long(Seq);
            w.Key("tick").Long(Tick);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = (WorldEventType)r.Word(Words.WorldEventType); break;
                case "seq": Seq = r.Long(); break;
                case "tick": Tick = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }

        internal static WorldEvent ReadOne(Reader r) => r.Message<WorldEvent>(r.Tag("type") switch
        {
            "done" => new DoneEvent(),
            "linkEntered" or "linkLeft" => new LinkEvent(),
            "triggerEntered" or "triggerLeft" => new TriggerEvent(),
            "inRange" or "outOfRange" or "targetUnreachable" => new RangeEvent(),
            "pointReached" => new PatrolEvent(),
            "dismounted" or "mounted" => new RideEvent(),
            "fell" => new FellEvent(),
            "landed" => new LandedEvent(),
            "forgot" or "noticed" => new SenseEvent(),
            "heard" => new NoiseEvent(),
            "signal" => new SignalEvent(),
            "action" => new ActionEvent(),
            "actionCancelled" => new ActionCancelledEvent(),
            "offerUsed" => new OfferUsedEvent(),
            "recomputed" => new RecomputedEvent(),
            "displaced" => new DisplacedEvent(),
            _ => new WorldEvent(),
        });
    }

    /// <summary>It is one of <c>GridShape</c>, <c>MeshShape</c>.</summary>
    public partial class MapShape : Message
    {
        internal MapShape() => Kind = MapShapeKind.Unknown;

        public MapShapeKind Kind { get; set; }
        /// <summary>The axis of height. Nil on a flat map.</summary>
        public Up? Up { get; set; }
        /// <summary>The length that default sizes go by: that of a cell, where the map was made of cells.</summary>
        public double CellSize { get; set; }
        /// <summary>The least corner of the first cell, where the map was made of cells.</summary>
        public Point Origin { get; set; }
        /// <summary>A byte for each cell or polygon: 1 to 254, or 255 for a wall.</summary>
        public byte[] Costs { get; set; } = null!;
        public long MapVersion { get; set; }
        public long? Next { get; set; }
        public List<string> Classes { get; set; } = null!;
        /// <summary>The least and the greatest corner, in map units.</summary>
        public List<Point> Bounds { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("kind").Word((int)Kind, Words.MapShapeKind);
            w.Key("up").Optional(Up, (w, value) => w.Word((int)value, Words.Up));
            w.Key("cellSize").Double(CellSize);
            w.Key("origin").Point(Origin);
            w.Key("costs").Bin<byte>(Costs);
            w.Key("mapVersion").Long(MapVersion);
            w.Key("next").Optional(Next, (w, value) => w.Long(value));
            w.Key("classes").List(Classes, (w, item) => w.String(item));
            w.Key("bounds").List(Bounds, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "kind": Kind = (MapShapeKind)r.Word(Words.MapShapeKind); break;
                case "up": Up = (Up)r.Word(Words.Up); break;
                case "cellSize": CellSize = r.Double(); break;
                case "origin": Origin = r.Point(); break;
                case "costs": Costs = r.Bin<byte>(); break;
                case "mapVersion": MapVersion = r.Long(); break;
                case "next": Next = r.Long(); break;
                case "classes": Classes = r.List(r => r.String()); break;
                case "bounds": Bounds = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }

        internal static MapShape ReadOne(Reader r) => r.Message<MapShape>(r.Tag("kind") switch
        {
            "grid" => new GridShape(),
            "mesh" => new MeshShape(),
            _ => new MapShape(),
        });
    }

    /// <summary>It is one of <c>PackedFrame</c>, <c>PlainFrame</c>, <c>CompactFrame</c>.</summary>
    public partial class StreamFrame : Message
    {
        internal StreamFrame() { }

        public long Subscription { get; set; }
        /// <summary>Counts the frames of one subscription, from 1.</summary>
        public long Number { get; set; }
        public long Tick { get; set; }
        /// <summary>If so, the frame has the whole view, and the reader forgets what it had.</summary>
        public bool Keyframe { get; set; }
        public List<WorldEvent> Events { get; set; } = null!;
        /// <summary>How many events were lost between the frame before and the first of <c>events</c>.</summary>
        public long Missed { get; set; }
        /// <summary>The <c>seq</c> of the world's latest event. Give it to <c>subscribe</c> as <c>after</c>, to go on from this frame.</summary>
        public long Cursor { get; set; }
        /// <summary>Why this frame is the last, if it is.</summary>
        public StreamFrameEnded? Ended { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("subscription").Long(Subscription);
            w.Key("number").Long(Number);
            w.Key("tick").Long(Tick);
            w.Key("keyframe").Bool(Keyframe);
            w.Key("events").List(Events, (w, item) => w.Message(item));
            w.Key("missed").Long(Missed);
            w.Key("cursor").Long(Cursor);
            w.Key("ended").Optional(Ended, (w, value) => w.Word((int)value, Words.StreamFrameEnded));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "subscription": Subscription = r.Long(); break;
                case "number": Number = r.Long(); break;
                case "tick": Tick = r.Long(); break;
                case "keyframe": Keyframe = r.Bool(); break;
                case "events": Events = r.List(r => WorldEvent.ReadOne(r)); break;
                case "missed": Missed = r.Long(); break;
                case "cursor": Cursor = r.Long(); break;
                case "ended": Ended = (StreamFrameEnded)r.Word(Words.StreamFrameEnded); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class HelloResult : Message
    {
        public string Name { get; set; } = null!;
        public string Version { get; set; } = null!;
        public long Protocol { get; set; }
        public long Workers { get; set; }
        public Dictionary<string, double> Limits { get; set; } = null!;
        public HelloAccess? Access { get; set; }
        /// <summary>In a cluster, the node that answers.</summary>
        public string? Node { get; set; }
        /// <summary>New at each start of a server that stores nothing.</summary>
        public string? RunId { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("version").String(Version);
            w.Key("protocol").Long(Protocol);
            w.Key("workers").Long(Workers);
            w.Key("limits").Map(Limits, (w, item) => w.Double(item));
            if (Access != null) w.Key("access").Word((int)Access.Value, Words.HelloAccess);
            if (Node != null) w.Key("node").String(Node);
            if (RunId != null) w.Key("runId").String(RunId);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "version": Version = r.String(); break;
                case "protocol": Protocol = r.Long(); break;
                case "workers": Workers = r.Long(); break;
                case "limits": Limits = r.Map(r => r.Double()); break;
                case "access": Access = (HelloAccess)r.Word(Words.HelloAccess); break;
                case "node": Node = r.String(); break;
                case "runId": RunId = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Only where the cells are hexagons.</summary>
    public sealed class MapInfoHex : Message
    {
        public Orientation Orientation { get; set; }
        public Shifted Shifted { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("orientation").Word((int)Orientation, Words.Orientation);
            w.Key("shifted").Word((int)Shifted, Words.Shifted);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "orientation": Orientation = (Orientation)r.Word(Words.Orientation); break;
                case "shifted": Shifted = (Shifted)r.Word(Words.Shifted); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Something in an editor's file that made walls or costs.</summary>
    public sealed class UsedPart : Message
    {
        public UsedPartKind Kind { get; set; }
        public string Name { get; set; } = null!;
        public UsedPartAs As { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("kind").Word((int)Kind, Words.UsedPartKind);
            w.Key("name").String(Name);
            w.Key("as").Word((int)As, Words.UsedPartAs);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "kind": Kind = (UsedPartKind)r.Word(Words.UsedPartKind); break;
                case "name": Name = r.String(); break;
                case "as": As = (UsedPartAs)r.Word(Words.UsedPartAs); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>A named object of a Tiled map, or an entity of an LDtk level.</summary>
    public sealed class Marker : Message
    {
        public string Name { get; set; } = null!;
        public string? Class { get; set; }
        public string Layer { get; set; } = null!;
        public string? Level { get; set; }
        public Point At { get; set; }
        /// <summary>Its outline or its line, if it is more than a point.</summary>
        public List<Point>? Points { get; set; }
        public Dictionary<string, object?> Properties { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            if (Class != null) w.Key("class").String(Class);
            w.Key("layer").String(Layer);
            if (Level != null) w.Key("level").String(Level);
            w.Key("at").Point(At);
            if (Points != null) w.Key("points").List(Points, (w, item) => w.Point(item));
            w.Key("properties").Map(Properties, (w, item) => w.Any(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "class": Class = r.String(); break;
                case "layer": Layer = r.String(); break;
                case "level": Level = r.String(); break;
                case "at": At = r.Point(); break;
                case "points": Points = r.List(r => r.Point()); break;
                case "properties": Properties = r.Map(r => r.Any()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapInfo : Message
    {
        public string Name { get; set; } = null!;
        public MapShapeKind Kind { get; set; }
        public long Islands { get; set; }
        public double Area { get; set; }
        /// <summary>The least and the greatest corner, in map units.</summary>
        public List<Point> Bounds { get; set; } = null!;
        public List<string> Classes { get; set; } = null!;
        public long Landmarks { get; set; }
        /// <summary>What sight goes by: a grid's cells, a level's triangles, or for want of those a navmesh's ground.</summary>
        public Sight Sight { get; set; }
        /// <summary>Shared memory held for the map and its search indexes.</summary>
        public long Bytes { get; set; }
        public List<string> Warnings { get; set; } = null!;
        public long? Width { get; set; }
        public long? Height { get; set; }
        public double? CellSize { get; set; }
        /// <summary>Only where the cells are hexagons.</summary>
        public MapInfoHex? Hex { get; set; }
        /// <summary>Of a navmesh's first size class.</summary>
        public long? Polygons { get; set; }
        /// <summary>The map's own links in that size class, if it has any.</summary>
        public long? Links { get; set; }
        /// <summary>The size classes of a navmesh that the server made, in map units.</summary>
        public List<double>? Radii { get; set; }
        public MapLoadFormat? Format { get; set; }
        public List<UsedPart>? Used { get; set; }
        public List<Marker>? Markers { get; set; }
        /// <summary>The LDtk levels that were read.</summary>
        public List<string>? Levels { get; set; }
        /// <summary>Between the map's points and the pixels of the editor's picture.</summary>
        public List<double>? FromPixels { get; set; }
        public List<double>? ToPixels { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("kind").Word((int)Kind, Words.MapShapeKind);
            w.Key("islands").Long(Islands);
            w.Key("area").Double(Area);
            w.Key("bounds").List(Bounds, (w, item) => w.Point(item));
            w.Key("classes").List(Classes, (w, item) => w.String(item));
            w.Key("landmarks").Long(Landmarks);
            w.Key("sight").Word((int)Sight, Words.Sight);
            w.Key("bytes").Long(Bytes);
            w.Key("warnings").List(Warnings, (w, item) => w.String(item));
            if (Width != null) w.Key("width").Long(Width.Value);
            if (Height != null) w.Key("height").Long(Height.Value);
            if (CellSize != null) w.Key("cellSize").Double(CellSize.Value);
            if (Hex != null) w.Key("hex").Message(Hex);
            if (Polygons != null) w.Key("polygons").Long(Polygons.Value);
            if (Links != null) w.Key("links").Long(Links.Value);
            if (Radii != null) w.Key("radii").List(Radii, (w, item) => w.Double(item));
            if (Format != null) w.Key("format").Word((int)Format.Value, Words.MapLoadFormat);
            if (Used != null) w.Key("used").List(Used, (w, item) => w.Message(item));
            if (Markers != null) w.Key("markers").List(Markers, (w, item) => w.Message(item));
            if (Levels != null) w.Key("levels").List(Levels, (w, item) => w.String(item));
            if (FromPixels != null) w.Key("fromPixels").List(FromPixels, (w, item) => w.Double(item));
            if (ToPixels != null) w.Key("toPixels").List(ToPixels, (w, item) => w.Double(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "kind": Kind = (MapShapeKind)r.Word(Words.MapShapeKind); break;
                case "islands": Islands = r.Long(); break;
                case "area": Area = r.Double(); break;
                case "bounds": Bounds = r.List(r => r.Point()); break;
                case "classes": Classes = r.List(r => r.String()); break;
                case "landmarks": Landmarks = r.Long(); break;
                case "sight": Sight = (Sight)r.Word(Words.Sight); break;
                case "bytes": Bytes = r.Long(); break;
                case "warnings": Warnings = r.List(r => r.String()); break;
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "cellSize": CellSize = r.Double(); break;
                case "hex": Hex = r.Message(new MapInfoHex()); break;
                case "polygons": Polygons = r.Long(); break;
                case "links": Links = r.Long(); break;
                case "radii": Radii = r.List(r => r.Double()); break;
                case "format": Format = (MapLoadFormat)r.Word(Words.MapLoadFormat); break;
                case "used": Used = r.List(r => r.Message(new UsedPart())); break;
                case "markers": Markers = r.List(r => r.Message(new Marker())); break;
                case "levels": Levels = r.List(r => r.String()); break;
                case "fromPixels": FromPixels = r.List(r => r.Double()); break;
                case "toPixels": ToPixels = r.List(r => r.Double()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Only where the cells are hexagons.</summary>
    public sealed class MapListResultMapHex : Message
    {
        public Orientation Orientation { get; set; }
        public Shifted Shifted { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("orientation").Word((int)Orientation, Words.Orientation);
            w.Key("shifted").Word((int)Shifted, Words.Shifted);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "orientation": Orientation = (Orientation)r.Word(Words.Orientation); break;
                case "shifted": Shifted = (Shifted)r.Word(Words.Shifted); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapListResultMap : Message
    {
        public string Name { get; set; } = null!;
        public MapShapeKind Kind { get; set; }
        public long Islands { get; set; }
        public double Area { get; set; }
        /// <summary>The least and the greatest corner, in map units.</summary>
        public List<Point> Bounds { get; set; } = null!;
        public List<string> Classes { get; set; } = null!;
        public long Landmarks { get; set; }
        /// <summary>What sight goes by: a grid's cells, a level's triangles, or for want of those a navmesh's ground.</summary>
        public Sight Sight { get; set; }
        /// <summary>Shared memory held for the map and its search indexes.</summary>
        public long Bytes { get; set; }
        public List<string> Warnings { get; set; } = null!;
        public long? Width { get; set; }
        public long? Height { get; set; }
        public double? CellSize { get; set; }
        /// <summary>Only where the cells are hexagons.</summary>
        public MapListResultMapHex? Hex { get; set; }
        /// <summary>Of a navmesh's first size class.</summary>
        public long? Polygons { get; set; }
        /// <summary>The map's own links in that size class, if it has any.</summary>
        public long? Links { get; set; }
        /// <summary>The size classes of a navmesh that the server made, in map units.</summary>
        public List<double>? Radii { get; set; }
        public MapLoadFormat? Format { get; set; }
        public List<UsedPart>? Used { get; set; }
        public List<Marker>? Markers { get; set; }
        /// <summary>The LDtk levels that were read.</summary>
        public List<string>? Levels { get; set; }
        /// <summary>Between the map's points and the pixels of the editor's picture.</summary>
        public List<double>? FromPixels { get; set; }
        public List<double>? ToPixels { get; set; }
        public List<string> Worlds { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("kind").Word((int)Kind, Words.MapShapeKind);
            w.Key("islands").Long(Islands);
            w.Key("area").Double(Area);
            w.Key("bounds").List(Bounds, (w, item) => w.Point(item));
            w.Key("classes").List(Classes, (w, item) => w.String(item));
            w.Key("landmarks").Long(Landmarks);
            w.Key("sight").Word((int)Sight, Words.Sight);
            w.Key("bytes").Long(Bytes);
            w.Key("warnings").List(Warnings, (w, item) => w.String(item));
            if (Width != null) w.Key("width").Long(Width.Value);
            if (Height != null) w.Key("height").Long(Height.Value);
            if (CellSize != null) w.Key("cellSize").Double(CellSize.Value);
            if (Hex != null) w.Key("hex").Message(Hex);
            if (Polygons != null) w.Key("polygons").Long(Polygons.Value);
            if (Links != null) w.Key("links").Long(Links.Value);
            if (Radii != null) w.Key("radii").List(Radii, (w, item) => w.Double(item));
            if (Format != null) w.Key("format").Word((int)Format.Value, Words.MapLoadFormat);
            if (Used != null) w.Key("used").List(Used, (w, item) => w.Message(item));
            if (Markers != null) w.Key("markers").List(Markers, (w, item) => w.Message(item));
            if (Levels != null) w.Key("levels").List(Levels, (w, item) => w.String(item));
            if (FromPixels != null) w.Key("fromPixels").List(FromPixels, (w, item) => w.Double(item));
            if (ToPixels != null) w.Key("toPixels").List(ToPixels, (w, item) => w.Double(item));
            w.Key("worlds").List(Worlds, (w, item) => w.String(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "kind": Kind = (MapShapeKind)r.Word(Words.MapShapeKind); break;
                case "islands": Islands = r.Long(); break;
                case "area": Area = r.Double(); break;
                case "bounds": Bounds = r.List(r => r.Point()); break;
                case "classes": Classes = r.List(r => r.String()); break;
                case "landmarks": Landmarks = r.Long(); break;
                case "sight": Sight = (Sight)r.Word(Words.Sight); break;
                case "bytes": Bytes = r.Long(); break;
                case "warnings": Warnings = r.List(r => r.String()); break;
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "cellSize": CellSize = r.Double(); break;
                case "hex": Hex = r.Message(new MapListResultMapHex()); break;
                case "polygons": Polygons = r.Long(); break;
                case "links": Links = r.Long(); break;
                case "radii": Radii = r.List(r => r.Double()); break;
                case "format": Format = (MapLoadFormat)r.Word(Words.MapLoadFormat); break;
                case "used": Used = r.List(r => r.Message(new UsedPart())); break;
                case "markers": Markers = r.List(r => r.Message(new Marker())); break;
                case "levels": Levels = r.List(r => r.String()); break;
                case "fromPixels": FromPixels = r.List(r => r.Double()); break;
                case "toPixels": ToPixels = r.List(r => r.Double()); break;
                case "worlds": Worlds = r.List(r => r.String()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapListResult : Message
    {
        public List<MapListResultMap> Maps { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("maps").List(Maps, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "maps": Maps = r.List(r => r.Message(new MapListResultMap())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapUnloadResult : Message
    {
    }

    public sealed class WorldCreateResult : Message
    {
        public string World { get; set; } = null!;
        public long Tick { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("tick").Long(Tick);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "tick": Tick = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class DoneEvent : WorldEvent
    {
        public DoneEvent() => Type = WorldEventType.Done;

        public long Order { get; set; }
        public long Agent { get; set; }
        public DoneEventOutcome Outcome { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("order").Long(Order);
            w.Key("agent").Long(Agent);
            w.Key("outcome").Word((int)Outcome, Words.DoneEventOutcome);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "order": Order = r.Long(); break;
                case "agent": Agent = r.Long(); break;
                case "outcome": Outcome = (DoneEventOutcome)r.Word(Words.DoneEventOutcome); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class LinkEvent : WorldEvent
    {
        public LinkEvent(WorldEventType type = WorldEventType.Unknown) => Type = type;

        public long Link { get; set; }
        public long Agent { get; set; }
        public long Order { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("link").Long(Link);
            w.Key("agent").Long(Agent);
            w.Key("order").Long(Order);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "link": Link = r.Long(); break;
                case "agent": Agent = r.Long(); break;
                case "order": Order = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TriggerEvent : WorldEvent
    {
        public TriggerEvent(WorldEventType type = WorldEventType.Unknown) => Type = type;

        public long Agent { get; set; }
        public long Trigger { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agent").Long(Agent);
            w.Key("trigger").Long(Trigger);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "trigger": Trigger = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RangeEvent : WorldEvent
    {
        public RangeEvent(WorldEventType type = WorldEventType.Unknown) => Type = type;

        /// <summary>0 for what a mind does.</summary>
        public long Order { get; set; }
        public long Agent { get; set; }
        public long Target { get; set; }
        /// <summary>Present if <c>target</c> is an obstacle's id, and not an agent's.</summary>
        public bool? IsObstacle { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("order").Long(Order);
            w.Key("agent").Long(Agent);
            w.Key("target").Long(Target);
            if (IsObstacle != null) w.Key("isObstacle").Bool(IsObstacle.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "order": Order = r.Long(); break;
                case "agent": Agent = r.Long(); break;
                case "target": Target = r.Long(); break;
                case "isObstacle": IsObstacle = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>A patrol has come to one of its points.</summary>
    public sealed class PatrolEvent : WorldEvent
    {
        public PatrolEvent() => Type = WorldEventType.PointReached;

        /// <summary>Its index in the order's <c>points</c>.</summary>
        public long Point { get; set; }
        public long Agent { get; set; }
        /// <summary>0 for what a mind does.</summary>
        public long Order { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("point").Long(Point);
            w.Key("agent").Long(Agent);
            w.Key("order").Long(Order);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "point": Point = r.Long(); break;
                case "agent": Agent = r.Long(); break;
                case "order": Order = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Every <c>mounted</c> is paired with a <c>dismounted</c>, also when either agent is removed.</summary>
    public sealed class RideEvent : WorldEvent
    {
        public RideEvent(WorldEventType type = WorldEventType.Unknown) => Type = type;

        public long Agent { get; set; }
        public long Carrier { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agent").Long(Agent);
            w.Key("carrier").Long(Carrier);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "carrier": Carrier = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>The agent has lost its footing: its ground was taken away, or it was knocked off.</summary>
    public sealed class FellEvent : WorldEvent
    {
        public FellEvent() => Type = WorldEventType.Fell;

        public long Agent { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agent").Long(Agent);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>A jump or a fall has ended.</summary>
    public sealed class LandedEvent : WorldEvent
    {
        public LandedEvent() => Type = WorldEventType.Landed;

        /// <summary>How far it came down from its highest point.</summary>
        public double Height { get; set; }
        public bool InWater { get; set; }
        public long Agent { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("height").Double(Height);
            w.Key("inWater").Bool(InWater);
            w.Key("agent").Long(Agent);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "height": Height = r.Double(); break;
                case "inWater": InWater = r.Bool(); break;
                case "agent": Agent = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SenseEvent : WorldEvent
    {
        public SenseEvent(WorldEventType type = WorldEventType.Unknown) => Type = type;

        public long Agent { get; set; }
        public long Target { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agent").Long(Agent);
            w.Key("target").Long(Target);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "target": Target = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class NoiseEvent : WorldEvent
    {
        public NoiseEvent() => Type = WorldEventType.Heard;

        public long Agent { get; set; }
        public Point At { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agent").Long(Agent);
            w.Key("at").Point(At);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "at": At = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SignalEvent : WorldEvent
    {
        public SignalEvent() => Type = WorldEventType.Signal;

        public long? Agent { get; set; }
        public long? Group { get; set; }
        public string Signal { get; set; } = null!;
        public long? Target { get; set; }
        public Point? At { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Group != null) w.Key("group").Long(Group.Value);
            w.Key("signal").String(Signal);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (At != null) w.Key("at").Point(At.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "group": Group = r.Long(); break;
                case "signal": Signal = r.String(); break;
                case "target": Target = r.Long(); break;
                case "at": At = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ActionEvent : WorldEvent
    {
        public ActionEvent() => Type = WorldEventType.Action;

        public long? Agent { get; set; }
        public long? Group { get; set; }
        public long Request { get; set; }
        public string Action { get; set; } = null!;
        public long? Offer { get; set; }
        public long? Target { get; set; }
        public Point? At { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Group != null) w.Key("group").Long(Group.Value);
            w.Key("request").Long(Request);
            w.Key("action").String(Action);
            if (Offer != null) w.Key("offer").Long(Offer.Value);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (At != null) w.Key("at").Point(At.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "group": Group = r.Long(); break;
                case "request": Request = r.Long(); break;
                case "action": Action = r.String(); break;
                case "offer": Offer = r.Long(); break;
                case "target": Target = r.Long(); break;
                case "at": At = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ActionCancelledEvent : WorldEvent
    {
        public ActionCancelledEvent() => Type = WorldEventType.ActionCancelled;

        public long? Agent { get; set; }
        public long? Group { get; set; }
        public long Request { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Group != null) w.Key("group").Long(Group.Value);
            w.Key("request").Long(Request);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "group": Group = r.Long(); break;
                case "request": Request = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class OfferUsedEvent : WorldEvent
    {
        public OfferUsedEvent() => Type = WorldEventType.OfferUsed;

        public long? Agent { get; set; }
        public long? Group { get; set; }
        public string Action { get; set; } = null!;
        public long Offer { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Group != null) w.Key("group").Long(Group.Value);
            w.Key("action").String(Action);
            w.Key("offer").Long(Offer);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "group": Group = r.Long(); break;
                case "action": Action = r.String(); break;
                case "offer": Offer = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>After a crash, another revision of the simulation has run the ticks again. Agents may stand elsewhere than they did.</summary>
    public sealed class RecomputedEvent : WorldEvent
    {
        public RecomputedEvent() => Type = WorldEventType.Recomputed;

        /// <summary>The last tick that is as it was.</summary>
        public long Since { get; set; }
        /// <summary>False if version 0.1.0 wrote the journal. An order that was about to end may then get two <c>done</c> events, or none.</summary>
        public bool ExactEvents { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("since").Long(Since);
            w.Key("exactEvents").Bool(ExactEvents);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "since": Since = r.Long(); break;
                case "exactEvents": ExactEvents = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>The agent had no ground where it was, after a change of the map or a fall, and has been put elsewhere.</summary>
    public sealed class DisplacedEvent : WorldEvent
    {
        public DisplacedEvent() => Type = WorldEventType.Displaced;

        public long Agent { get; set; }
        /// <summary>Where it stands now.</summary>
        public Point At { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agent").Long(Agent);
            w.Key("at").Point(At);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "at": At = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldStepResult : Message
    {
        public long Tick { get; set; }
        public List<WorldEvent> Events { get; set; } = null!;
        /// <summary>There if the limit <c>stepEvents</c> cut the list short. The next step returns the rest.</summary>
        public bool? More { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("events").List(Events, (w, item) => w.Message(item));
            if (More != null) w.Key("more").Bool(More.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "events": Events = r.List(r => WorldEvent.ReadOne(r)); break;
                case "more": More = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldPauseResult : Message
    {
        public long Tick { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldResumeResult : Message
    {
        public long Tick { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldHashResult : Message
    {
        public long Tick { get; set; }
        public string Hash { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("hash").String(Hash);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "hash": Hash = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldSnapshotResult : Message
    {
        public long Tick { get; set; }
        public byte[] Data { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("data").Bin<byte>(Data);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "data": Data = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldRestoreResult : Message
    {
        public string World { get; set; } = null!;
        public long Tick { get; set; }
        /// <summary>There if the map has changed: the agents that had to be moved.</summary>
        public List<long>? Displaced { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("tick").Long(Tick);
            if (Displaced != null) w.Key("displaced").List(Displaced, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "tick": Tick = r.Long(); break;
                case "displaced": Displaced = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldUploadResult : Message
    {
        public long Bytes { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("bytes").Long(Bytes);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "bytes": Bytes = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldDestroyResult : Message
    {
    }

    public sealed class WorldInfo : Message
    {
        public string World { get; set; } = null!;
        public string Map { get; set; } = null!;
        public Clock Clock { get; set; }
        public bool Paused { get; set; }
        /// <summary>After a fault. It then takes only <c>world.stats</c> and <c>world.destroy</c>.</summary>
        public bool Stopped { get; set; }
        public double TickRate { get; set; }
        public long Tick { get; set; }
        public long Agents { get; set; }
        /// <summary>The name of its file, on a server that records.</summary>
        public string? Recording { get; set; }
        /// <summary>In a cluster, its owner.</summary>
        public string? Node { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("map").String(Map);
            w.Key("clock").Word((int)Clock, Words.Clock);
            w.Key("paused").Bool(Paused);
            w.Key("stopped").Bool(Stopped);
            w.Key("tickRate").Double(TickRate);
            w.Key("tick").Long(Tick);
            w.Key("agents").Long(Agents);
            if (Recording != null) w.Key("recording").String(Recording);
            if (Node != null) w.Key("node").String(Node);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "map": Map = r.String(); break;
                case "clock": Clock = (Clock)r.Word(Words.Clock); break;
                case "paused": Paused = r.Bool(); break;
                case "stopped": Stopped = r.Bool(); break;
                case "tickRate": TickRate = r.Double(); break;
                case "tick": Tick = r.Long(); break;
                case "agents": Agents = r.Long(); break;
                case "recording": Recording = r.String(); break;
                case "node": Node = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>A file or folder of the data folder that could not be read at a start.</summary>
    public sealed class SetAside : Message
    {
        /// <summary>Its name in the folder <c>set-aside</c>.</summary>
        public string Name { get; set; } = null!;
        public string Reason { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("reason").String(Reason);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "reason": Reason = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldListResult : Message
    {
        public List<WorldInfo> Worlds { get; set; } = null!;
        public List<SetAside>? SetAside { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("worlds").List(Worlds, (w, item) => w.Message(item));
            if (SetAside != null) w.Key("setAside").List(SetAside, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "worlds": Worlds = r.List(r => r.Message(new WorldInfo())); break;
                case "setAside": SetAside = r.List(r => r.Message(new SetAside())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldStatsTiers : Message
    {
        public long Near { get; set; }
        public long Far { get; set; }
        public long Mid { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("near").Long(Near);
            w.Key("far").Long(Far);
            w.Key("mid").Long(Mid);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "near": Near = r.Long(); break;
                case "far": Far = r.Long(); break;
                case "mid": Mid = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldStatsRoutes : Message
    {
        public long Waiting { get; set; }
        public long InFlight { get; set; }
        public long Planned { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("waiting").Long(Waiting);
            w.Key("inFlight").Long(InFlight);
            w.Key("planned").Long(Planned);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "waiting": Waiting = r.Long(); break;
                case "inFlight": InFlight = r.Long(); break;
                case "planned": Planned = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>How many moves set off 0, 1, 2 and so on ticks after they began, since the world was made or restored. The last is 32 or more.</summary>
    public sealed class WorldStatsRouteWaits : Message
    {
        public List<long> Near { get; set; } = null!;
        public List<long> Far { get; set; } = null!;
        public List<long> Mid { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("near").List(Near, (w, item) => w.Long(item));
            w.Key("far").List(Far, (w, item) => w.Long(item));
            w.Key("mid").List(Mid, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "near": Near = r.List(r => r.Long()); break;
                case "far": Far = r.List(r => r.Long()); break;
                case "mid": Mid = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Since the world was made or restored. <c>evicted</c> counts those that this world's tiles pushed out of the cache.</summary>
    public sealed class WorldStatsFlowTiles : Message
    {
        public long Built { get; set; }
        public long Reused { get; set; }
        public long Evicted { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("built").Long(Built);
            w.Key("reused").Long(Reused);
            w.Key("evicted").Long(Evicted);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "built": Built = r.Long(); break;
                case "reused": Reused = r.Long(); break;
                case "evicted": Evicted = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldStatsEvents : Message
    {
        public long Kept { get; set; }
        public long LastSeq { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("kept").Long(Kept);
            w.Key("lastSeq").Long(LastSeq);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "kept": Kept = r.Long(); break;
                case "lastSeq": LastSeq = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Over the latest ticks, waits for due routes included. <c>serial</c> and <c>parallel</c> are the means of those parts.</summary>
    public sealed class WorldStatsTickMs : Message
    {
        public long Samples { get; set; }
        public double Median { get; set; }
        public double P99 { get; set; }
        public double Max { get; set; }
        public double Serial { get; set; }
        public double Parallel { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("samples").Long(Samples);
            w.Key("median").Double(Median);
            w.Key("p99").Double(P99);
            w.Key("max").Double(Max);
            w.Key("serial").Double(Serial);
            w.Key("parallel").Double(Parallel);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "samples": Samples = r.Long(); break;
                case "median": Median = r.Double(); break;
                case "p99": P99 = r.Double(); break;
                case "max": Max = r.Double(); break;
                case "serial": Serial = r.Double(); break;
                case "parallel": Parallel = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TimedTick : Message
    {
        public long Tick { get; set; }
        public double Ms { get; set; }
        /// <summary>Of <c>waiting</c> for due routes, <c>routes</c>, <c>minds</c>, <c>tasks</c>, <c>movement</c>, <c>fog</c> and <c>streams</c>.</summary>
        public Dictionary<string, double> PhaseMs { get; set; } = null!;
        /// <summary>The part of <c>ms</c> that only the main thread can do.</summary>
        public double SerialMs { get; set; }
        /// <summary>The rest, which more threads shorten: kernels that are long enough to share, and waits for due routes.</summary>
        public double ParallelMs { get; set; }
        /// <summary>How many were called in for the kernels, the main one included.</summary>
        public long Threads { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("ms").Double(Ms);
            w.Key("phaseMs").Map(PhaseMs, (w, item) => w.Double(item));
            w.Key("serialMs").Double(SerialMs);
            w.Key("parallelMs").Double(ParallelMs);
            w.Key("threads").Long(Threads);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "ms": Ms = r.Double(); break;
                case "phaseMs": PhaseMs = r.Map(r => r.Double()); break;
                case "serialMs": SerialMs = r.Double(); break;
                case "parallelMs": ParallelMs = r.Double(); break;
                case "threads": Threads = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldStats : Message
    {
        public long AwakeAgents { get; set; }
        public WorldStatsTiers Tiers { get; set; } = null!;
        public long Observers { get; set; }
        public long Triggers { get; set; }
        public long Subscriptions { get; set; }
        /// <summary>Those that <c>fog.set</c> has listed.</summary>
        public List<long> FogTeams { get; set; } = null!;
        /// <summary>The names that <c>influence.set</c> has given.</summary>
        public List<string> InfluenceLayers { get; set; } = null!;
        public long Obstacles { get; set; }
        public long Links { get; set; }
        public long MapVersion { get; set; }
        public WorldStatsRoutes Routes { get; set; } = null!;
        /// <summary>How many moves set off 0, 1, 2 and so on ticks after they began, since the world was made or restored. The last is 32 or more.</summary>
        public WorldStatsRouteWaits RouteWaits { get; set; } = null!;
        /// <summary>Those that agents follow now.</summary>
        public long FlowFields { get; set; }
        /// <summary>Since the world was made or restored. <c>evicted</c> counts those that this world's tiles pushed out of the cache.</summary>
        public WorldStatsFlowTiles FlowTiles { get; set; } = null!;
        public WorldStatsEvents Events { get; set; } = null!;
        /// <summary>Over the latest ticks, waits for due routes included. <c>serial</c> and <c>parallel</c> are the means of those parts.</summary>
        public WorldStatsTickMs TickMs { get; set; } = null!;
        /// <summary>With <c>ticksAfter</c>, those of the latest 128 that came after it.</summary>
        public List<TimedTick>? Ticks { get; set; }
        /// <summary>Realtime ticks that began a whole step or more after their time.</summary>
        public long LateTicks { get; set; }
        /// <summary>Realtime ticks that were given up, because the world was further behind than it may catch up.</summary>
        public long SkippedTicks { get; set; }
        public string World { get; set; } = null!;
        public string Map { get; set; } = null!;
        public Clock Clock { get; set; }
        public bool Paused { get; set; }
        /// <summary>After a fault. It then takes only <c>world.stats</c> and <c>world.destroy</c>.</summary>
        public bool Stopped { get; set; }
        public double TickRate { get; set; }
        public long Tick { get; set; }
        public long Agents { get; set; }
        /// <summary>The name of its file, on a server that records.</summary>
        public string? Recording { get; set; }
        /// <summary>In a cluster, its owner.</summary>
        public string? Node { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("awakeAgents").Long(AwakeAgents);
            w.Key("tiers").Message(Tiers);
            w.Key("observers").Long(Observers);
            w.Key("triggers").Long(Triggers);
            w.Key("subscriptions").Long(Subscriptions);
            w.Key("fogTeams").List(FogTeams, (w, item) => w.Long(item));
            w.Key("influenceLayers").List(InfluenceLayers, (w, item) => w.String(item));
            w.Key("obstacles").Long(Obstacles);
            w.Key("links").Long(Links);
            w.Key("mapVersion").Long(MapVersion);
            w.Key("routes").Message(Routes);
            w.Key("routeWaits").Message(RouteWaits);
            w.Key("flowFields").Long(FlowFields);
            w.Key("flowTiles").Message(FlowTiles);
            w.Key("events").Message(Events);
            w.Key("tickMs").Message(TickMs);
            if (Ticks != null) w.Key("ticks").List(Ticks, (w, item) => w.Message(item));
            w.Key("lateTicks").Long(LateTicks);
            w.Key("skippedTicks").Long(SkippedTicks);
            w.Key("world").String(World);
            w.Key("map").String(Map);
            w.Key("clock").Word((int)Clock, Words.Clock);
            w.Key("paused").Bool(Paused);
            w.Key("stopped").Bool(Stopped);
            w.Key("tickRate").Double(TickRate);
            w.Key("tick").Long(Tick);
            w.Key("agents").Long(Agents);
            if (Recording != null) w.Key("recording").String(Recording);
            if (Node != null) w.Key("node").String(Node);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "awakeAgents": AwakeAgents = r.Long(); break;
                case "tiers": Tiers = r.Message(new WorldStatsTiers()); break;
                case "observers": Observers = r.Long(); break;
                case "triggers": Triggers = r.Long(); break;
                case "subscriptions": Subscriptions = r.Long(); break;
                case "fogTeams": FogTeams = r.List(r => r.Long()); break;
                case "influenceLayers": InfluenceLayers = r.List(r => r.String()); break;
                case "obstacles": Obstacles = r.Long(); break;
                case "links": Links = r.Long(); break;
                case "mapVersion": MapVersion = r.Long(); break;
                case "routes": Routes = r.Message(new WorldStatsRoutes()); break;
                case "routeWaits": RouteWaits = r.Message(new WorldStatsRouteWaits()); break;
                case "flowFields": FlowFields = r.Long(); break;
                case "flowTiles": FlowTiles = r.Message(new WorldStatsFlowTiles()); break;
                case "events": Events = r.Message(new WorldStatsEvents()); break;
                case "tickMs": TickMs = r.Message(new WorldStatsTickMs()); break;
                case "ticks": Ticks = r.List(r => r.Message(new TimedTick())); break;
                case "lateTicks": LateTicks = r.Long(); break;
                case "skippedTicks": SkippedTicks = r.Long(); break;
                case "world": World = r.String(); break;
                case "map": Map = r.String(); break;
                case "clock": Clock = (Clock)r.Word(Words.Clock); break;
                case "paused": Paused = r.Bool(); break;
                case "stopped": Stopped = r.Bool(); break;
                case "tickRate": TickRate = r.Double(); break;
                case "tick": Tick = r.Long(); break;
                case "agents": Agents = r.Long(); break;
                case "recording": Recording = r.String(); break;
                case "node": Node = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class EventsReadResult : Message
    {
        public long Tick { get; set; }
        public List<WorldEvent> Events { get; set; } = null!;
        public long Cursor { get; set; }
        public long Missed { get; set; }
        public bool More { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("events").List(Events, (w, item) => w.Message(item));
            w.Key("cursor").Long(Cursor);
            w.Key("missed").Long(Missed);
            w.Key("more").Bool(More);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "events": Events = r.List(r => WorldEvent.ReadOne(r)); break;
                case "cursor": Cursor = r.Long(); break;
                case "missed": Missed = r.Long(); break;
                case "more": More = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>One item of a batch that could not be carried out.</summary>
    public sealed class ItemError : Message
    {
        public long Index { get; set; }
        public string Error { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("index").Long(Index);
            w.Key("error").String(Error);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "index": Index = r.Long(); break;
                case "error": Error = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class BatchResult : Message
    {
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RideInfo : Message
    {
        public long Carrier { get; set; }
        public Point Offset { get; set; }
        public bool Inside { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("carrier").Long(Carrier);
            w.Key("offset").Point(Offset);
            w.Key("inside").Bool(Inside);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "carrier": Carrier = r.Long(); break;
                case "offset": Offset = r.Point(); break;
                case "inside": Inside = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentInfo : Message
    {
        public long Id { get; set; }
        public Point At { get; set; }
        public Point Velocity { get; set; }
        /// <summary>A unit vector.</summary>
        public Point Heading { get; set; }
        public Tier Tier { get; set; }
        /// <summary>For an avatar: the number of the latest input handled.</summary>
        public long? Input { get; set; }
        public double? Radius { get; set; }
        public double? Speed { get; set; }
        public double? Acceleration { get; set; }
        /// <summary>Nil where turning is not limited.</summary>
        public double? TurnRate { get; set; }
        /// <summary>0 for one that turns on the spot.</summary>
        public double? TurnRadius { get; set; }
        public double? ReverseSpeed { get; set; }
        public double? JumpHeight { get; set; }
        public double? SwimSpeed { get; set; }
        public double? Mass { get; set; }
        public double? Height { get; set; }
        public bool? Solid { get; set; }
        public long? CollisionLayer { get; set; }
        public List<long>? IgnoredLayers { get; set; }
        public string? Class { get; set; }
        public bool? SlowedByCost { get; set; }
        public double? Sight { get; set; }
        public double? FieldOfView { get; set; }
        public double? Hearing { get; set; }
        public double? Memory { get; set; }
        /// <summary>0 for no limit.</summary>
        public double? VisibleWithin { get; set; }
        /// <summary>Nil for one that has no range of its own.</summary>
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public long? Kind { get; set; }
        public long? TargetPriority { get; set; }
        public Targets? Targets { get; set; }
        /// <summary>Nil for all.</summary>
        public List<long>? TargetKinds { get; set; }
        public List<long>? PreferredKinds { get; set; }
        public string? Mind { get; set; }
        public long? Group { get; set; }
        public long? Team { get; set; }
        public Pin? Pin { get; set; }
        public AgentState? State { get; set; }
        public long? Order { get; set; }
        public List<long>? Queued { get; set; }
        /// <summary>Whether it follows a flow field. It then has no waypoints.</summary>
        public bool? OnField { get; set; }
        /// <summary>The waypoints still ahead.</summary>
        public List<Point>? Route { get; set; }
        /// <summary>Nil unless it rides.</summary>
        public RideInfo? Ride { get; set; }
        /// <summary>Those that it carries itself.</summary>
        public List<long>? Riders { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("at").Point(At);
            w.Key("velocity").Point(Velocity);
            w.Key("heading").Point(Heading);
            w.Key("tier").Word((int)Tier, Words.Tier);
            if (Input != null) w.Key("input").Long(Input.Value);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Acceleration != null) w.Key("acceleration").Double(Acceleration.Value);
            if (TurnRate != null) w.Key("turnRate").Double(TurnRate.Value);
            if (TurnRadius != null) w.Key("turnRadius").Double(TurnRadius.Value);
            if (ReverseSpeed != null) w.Key("reverseSpeed").Double(ReverseSpeed.Value);
            if (JumpHeight != null) w.Key("jumpHeight").Double(JumpHeight.Value);
            if (SwimSpeed != null) w.Key("swimSpeed").Double(SwimSpeed.Value);
            if (Mass != null) w.Key("mass").Double(Mass.Value);
            if (Height != null) w.Key("height").Double(Height.Value);
            if (Solid != null) w.Key("solid").Bool(Solid.Value);
            if (CollisionLayer != null) w.Key("collisionLayer").Long(CollisionLayer.Value);
            if (IgnoredLayers != null) w.Key("ignoredLayers").List(IgnoredLayers, (w, item) => w.Long(item));
            if (Class != null) w.Key("class").String(Class);
            if (SlowedByCost != null) w.Key("slowedByCost").Bool(SlowedByCost.Value);
            if (Sight != null) w.Key("sight").Double(Sight.Value);
            if (FieldOfView != null) w.Key("fieldOfView").Double(FieldOfView.Value);
            if (Hearing != null) w.Key("hearing").Double(Hearing.Value);
            if (Memory != null) w.Key("memory").Double(Memory.Value);
            if (VisibleWithin != null) w.Key("visibleWithin").Double(VisibleWithin.Value);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (MinRange != null) w.Key("minRange").Double(MinRange.Value);
            if (Kind != null) w.Key("kind").Long(Kind.Value);
            if (TargetPriority != null) w.Key("targetPriority").Long(TargetPriority.Value);
            if (Targets != null) w.Key("targets").Word((int)Targets.Value, Words.Targets);
            if (TargetKinds != null) w.Key("targetKinds").List(TargetKinds, (w, item) => w.Long(item));
            if (PreferredKinds != null) w.Key("preferredKinds").List(PreferredKinds, (w, item) => w.Long(item));
            if (Mind != null) w.Key("mind").String(Mind);
            if (Group != null) w.Key("group").Long(Group.Value);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (Pin != null) w.Key("pin").Word((int)Pin.Value, Words.Pin);
            if (State != null) w.Key("state").Word((int)State.Value, Words.AgentState);
            if (Order != null) w.Key("order").Long(Order.Value);
            if (Queued != null) w.Key("queued").List(Queued, (w, item) => w.Long(item));
            if (OnField != null) w.Key("onField").Bool(OnField.Value);
            if (Route != null) w.Key("route").List(Route, (w, item) => w.Point(item));
            if (Ride != null) w.Key("ride").Message(Ride);
            if (Riders != null) w.Key("riders").List(Riders, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "at": At = r.Point(); break;
                case "velocity": Velocity = r.Point(); break;
                case "heading": Heading = r.Point(); break;
                case "tier": Tier = (Tier)r.Word(Words.Tier); break;
                case "input": Input = r.Long(); break;
                case "radius": Radius = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "acceleration": Acceleration = r.Double(); break;
                case "turnRate": TurnRate = r.Double(); break;
                case "turnRadius": TurnRadius = r.Double(); break;
                case "reverseSpeed": ReverseSpeed = r.Double(); break;
                case "jumpHeight": JumpHeight = r.Double(); break;
                case "swimSpeed": SwimSpeed = r.Double(); break;
                case "mass": Mass = r.Double(); break;
                case "height": Height = r.Double(); break;
                case "solid": Solid = r.Bool(); break;
                case "collisionLayer": CollisionLayer = r.Long(); break;
                case "ignoredLayers": IgnoredLayers = r.List(r => r.Long()); break;
                case "class": Class = r.String(); break;
                case "slowedByCost": SlowedByCost = r.Bool(); break;
                case "sight": Sight = r.Double(); break;
                case "fieldOfView": FieldOfView = r.Double(); break;
                case "hearing": Hearing = r.Double(); break;
                case "memory": Memory = r.Double(); break;
                case "visibleWithin": VisibleWithin = r.Double(); break;
                case "range": Range = r.Double(); break;
                case "minRange": MinRange = r.Double(); break;
                case "kind": Kind = r.Long(); break;
                case "targetPriority": TargetPriority = r.Long(); break;
                case "targets": Targets = (Targets)r.Word(Words.Targets); break;
                case "targetKinds": TargetKinds = r.List(r => r.Long()); break;
                case "preferredKinds": PreferredKinds = r.List(r => r.Long()); break;
                case "mind": Mind = r.String(); break;
                case "group": Group = r.Long(); break;
                case "team": Team = r.Long(); break;
                case "pin": Pin = (Pin)r.Word(Words.Pin); break;
                case "state": State = (AgentState)r.Word(Words.AgentState); break;
                case "order": Order = r.Long(); break;
                case "queued": Queued = r.List(r => r.Long()); break;
                case "onField": OnField = r.Bool(); break;
                case "route": Route = r.List(r => r.Point()); break;
                case "ride": Ride = r.Message(new RideInfo()); break;
                case "riders": Riders = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PoseColumns : Message
    {
        /// <summary>uint32.</summary>
        public uint[] Id { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] At { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Velocity { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Heading { get; set; } = null!;
        /// <summary>uint8: from 0, near, mid and far.</summary>
        public byte[] Tier { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Input { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("id").Bin<uint>(Id);
            w.Key("at").Bin<double>(At);
            w.Key("velocity").Bin<double>(Velocity);
            w.Key("heading").Bin<double>(Heading);
            w.Key("tier").Bin<byte>(Tier);
            w.Key("input").Bin<double>(Input);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Bin<uint>(); break;
                case "at": At = r.Bin<double>(); break;
                case "velocity": Velocity = r.Bin<double>(); break;
                case "heading": Heading = r.Bin<double>(); break;
                case "tier": Tier = r.Bin<byte>(); break;
                case "input": Input = r.Bin<double>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsGetResult : Message
    {
        public long Tick { get; set; }
        public List<AgentInfo> Agents { get; set; } = null!;
        public PoseColumns? Columns { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("agents").List(Agents, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "agents": Agents = r.List(r => r.Message(new AgentInfo())); break;
                case "columns": Columns = r.Message(new PoseColumns()); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Nearest first, and the equally near by id.</summary>
    public sealed class FoundAgents : Message
    {
        public List<long> Ids { get; set; } = null!;
        public List<double> Distances { get; set; } = null!;
        /// <summary>Whether <c>limit</c> left some out.</summary>
        public bool Truncated { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            w.Key("distances").List(Distances, (w, item) => w.Double(item));
            w.Key("truncated").Bool(Truncated);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "ids": Ids = r.List(r => r.Long()); break;
                case "distances": Distances = r.List(r => r.Double()); break;
                case "truncated": Truncated = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FoundColumns : Message
    {
        /// <summary>uint32: how many of <c>ids</c> and <c>distances</c> each query has.</summary>
        public uint[] IdCount { get; set; } = null!;
        /// <summary>uint32.</summary>
        public uint[] Ids { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Distances { get; set; } = null!;
        /// <summary>uint8.</summary>
        public byte[] Truncated { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("idCount").Bin<uint>(IdCount);
            w.Key("ids").Bin<uint>(Ids);
            w.Key("distances").Bin<double>(Distances);
            w.Key("truncated").Bin<byte>(Truncated);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "idCount": IdCount = r.Bin<uint>(); break;
                case "ids": Ids = r.Bin<uint>(); break;
                case "distances": Distances = r.Bin<double>(); break;
                case "truncated": Truncated = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsFindResult : Message
    {
        public long Tick { get; set; }
        public List<FoundAgents?> Results { get; set; } = null!;
        public FoundColumns? Columns { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("results").List(Results, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "results": Results = r.List(r => r.Nil() ? default(FoundAgents?) : r.Message(new FoundAgents())); break;
                case "columns": Columns = r.Message(new FoundColumns()); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class OrdersSubmitResult : Message
    {
        public List<long?> Ids { get; set; } = null!;
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("ids").List(Ids, (w, item) => w.Optional(item, (w, value) => w.Long(value)));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "ids": Ids = r.List(r => r.Nil() ? default(long?) : r.Long()); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class InputResult : Message
    {
        public long Agent { get; set; }
        /// <summary>That of the latest input handled for this agent.</summary>
        public long Number { get; set; }
        public Point At { get; set; }
        public InputStatus Status { get; set; }
        /// <summary>With <c>corrected</c>.</summary>
        public InputReason? Reason { get; set; }
        /// <summary>Absent while it stands.</summary>
        public InputState? State { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("agent").Long(Agent);
            w.Key("number").Long(Number);
            w.Key("at").Point(At);
            w.Key("status").Word((int)Status, Words.InputStatus);
            if (Reason != null) w.Key("reason").Word((int)Reason.Value, Words.InputReason);
            if (State != null) w.Key("state").Word((int)State.Value, Words.InputState);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "number": Number = r.Long(); break;
                case "at": At = r.Point(); break;
                case "status": Status = (InputStatus)r.Word(Words.InputStatus); break;
                case "reason": Reason = (InputReason)r.Word(Words.InputReason); break;
                case "state": State = (InputState)r.Word(Words.InputState); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AvatarsInputResult : Message
    {
        public long Tick { get; set; }
        public List<InputResult?> Results { get; set; } = null!;
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("results").List(Results, (w, item) => w.Message(item));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "results": Results = r.List(r => r.Nil() ? default(InputResult?) : r.Message(new InputResult())); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class NoisesReportResult : Message
    {
        public List<long> Heard { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("heard").List(Heard, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "heard": Heard = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationOrder : Message
    {
        public long? Id { get; set; }
        public string Type { get; set; } = null!;
        public ExplanationOrderFrom From { get; set; }
        public long? Target { get; set; }
        public bool? IsObstacle { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Optional(Id, (w, value) => w.Long(value));
            w.Key("type").String(Type);
            w.Key("from").Word((int)From, Words.ExplanationOrderFrom);
            w.Key("target").Optional(Target, (w, value) => w.Long(value));
            if (IsObstacle != null) w.Key("isObstacle").Bool(IsObstacle.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "type": Type = r.String(); break;
                case "from": From = (ExplanationOrderFrom)r.Word(Words.ExplanationOrderFrom); break;
                case "target": Target = r.Long(); break;
                case "isObstacle": IsObstacle = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationRoute : Message
    {
        public ExplanationRouteBy By { get; set; }
        public Point? Goal { get; set; }
        public bool ReachesGoal { get; set; }
        public List<Point> Points { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("by").Word((int)By, Words.ExplanationRouteBy);
            w.Key("goal").Optional(Goal, (w, value) => w.Point(value));
            w.Key("reachesGoal").Bool(ReachesGoal);
            w.Key("points").List(Points, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "by": By = (ExplanationRouteBy)r.Word(Words.ExplanationRouteBy); break;
                case "goal": Goal = r.Point(); break;
                case "reachesGoal": ReachesGoal = r.Bool(); break;
                case "points": Points = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationBlocked : Message
    {
        public double Seconds { get; set; }
        public List<long> Agents { get; set; } = null!;
        public bool Wall { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("seconds").Double(Seconds);
            w.Key("agents").List(Agents, (w, item) => w.Long(item));
            w.Key("wall").Bool(Wall);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "seconds": Seconds = r.Double(); break;
                case "agents": Agents = r.List(r => r.Long()); break;
                case "wall": Wall = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationEnemy : Message
    {
        public long Id { get; set; }
        public Point At { get; set; }
        public bool IsSeen { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("at").Point(At);
            w.Key("isSeen").Bool(IsSeen);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "at": At = r.Point(); break;
                case "isSeen": IsSeen = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationPosition : Message
    {
        public string Path { get; set; } = null!;
        public string? Name { get; set; }
        /// <summary>Nil until it has been answered once.</summary>
        public ExplanationPositionStatus? Status { get; set; }
        public long? Tick { get; set; }
        /// <summary>Both nil if no point passed.</summary>
        public Point? At { get; set; }
        public double? Score { get; set; }
        public bool IsWaiting { get; set; }
        public ExplanationPositionFrom From { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("path").String(Path);
            w.Key("name").String(Name);
            w.Key("status").Optional(Status, (w, value) => w.Word((int)value, Words.ExplanationPositionStatus));
            w.Key("tick").Optional(Tick, (w, value) => w.Long(value));
            w.Key("at").Optional(At, (w, value) => w.Point(value));
            w.Key("score").Optional(Score, (w, value) => w.Double(value));
            w.Key("isWaiting").Bool(IsWaiting);
            w.Key("from").Word((int)From, Words.ExplanationPositionFrom);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "path": Path = r.String(); break;
                case "name": Name = r.String(); break;
                case "status": Status = (ExplanationPositionStatus)r.Word(Words.ExplanationPositionStatus); break;
                case "tick": Tick = r.Long(); break;
                case "at": At = r.Point(); break;
                case "score": Score = r.Double(); break;
                case "isWaiting": IsWaiting = r.Bool(); break;
                case "from": From = (ExplanationPositionFrom)r.Word(Words.ExplanationPositionFrom); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ActiveNode : Message
    {
        /// <summary>Where it stands in the definition.</summary>
        public string Path { get; set; } = null!;
        public string Type { get; set; } = null!;
        public string? Name { get; set; }
        /// <summary>Of a <c>plan</c>: the names of the steps that are left, the present one first.</summary>
        public List<string>? Plan { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("path").String(Path);
            w.Key("type").String(Type);
            w.Key("name").String(Name);
            if (Plan != null) w.Key("plan").List(Plan, (w, item) => w.String(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "path": Path = r.String(); break;
                case "type": Type = r.String(); break;
                case "name": Name = r.String(); break;
                case "plan": Plan = r.List(r => r.String()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>What a model would give if it were read now.</summary>
    public sealed class ModelReading : Message
    {
        public string Name { get; set; } = null!;
        public ModelReadingType Type { get; set; }
        /// <summary>Nil for evidence that is not observed.</summary>
        public Dictionary<string, double?> Inputs { get; set; } = null!;
        /// <summary>The probability of each class, or the one number as <c>value</c>.</summary>
        public Dictionary<string, double> Outputs { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("type").Word((int)Type, Words.ModelReadingType);
            w.Key("inputs").Map(Inputs, (w, item) => w.Optional(item, (w, value) => w.Double(value)));
            w.Key("outputs").Map(Outputs, (w, item) => w.Double(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "type": Type = (ModelReadingType)r.Word(Words.ModelReadingType); break;
                case "inputs": Inputs = r.Map(r => r.Nil() ? default(double?) : r.Double()); break;
                case "outputs": Outputs = r.Map(r => r.Double()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationMind : Message
    {
        public string Name { get; set; } = null!;
        public ExplanationMindState State { get; set; }
        public List<ActiveNode> Active { get; set; } = null!;
        public List<ModelReading>? Models { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("state").Word((int)State, Words.ExplanationMindState);
            w.Key("active").List(Active, (w, item) => w.Message(item));
            if (Models != null) w.Key("models").List(Models, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "state": State = (ExplanationMindState)r.Word(Words.ExplanationMindState); break;
                case "active": Active = r.List(r => r.Message(new ActiveNode())); break;
                case "models": Models = r.List(r => r.Message(new ModelReading())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ExplanationGroup : Message
    {
        public long Id { get; set; }
        public string? Mind { get; set; }
        public List<ActiveNode> Active { get; set; } = null!;
        public List<ModelReading>? Models { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("mind").String(Mind);
            w.Key("active").List(Active, (w, item) => w.Message(item));
            if (Models != null) w.Key("models").List(Models, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "mind": Mind = r.String(); break;
                case "active": Active = r.List(r => r.Message(new ActiveNode())); break;
                case "models": Models = r.List(r => r.Message(new ModelReading())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class Explanation : Message
    {
        public long Id { get; set; }
        /// <summary>All of it in a line of English, which may change between releases.</summary>
        public string Summary { get; set; } = null!;
        /// <summary><c>id</c> is nil for what a mind has it do.</summary>
        public ExplanationOrder? Order { get; set; }
        public ExplanationRoute? Route { get; set; }
        public bool IsPlanning { get; set; }
        public Tier Tier { get; set; }
        public ExplanationTierReason TierReason { get; set; }
        /// <summary>Set once it has made no progress for half a second.</summary>
        public ExplanationBlocked? Blocked { get; set; }
        public List<ExplanationForces> Forces { get; set; } = null!;
        public ExplanationEnemy? Enemy { get; set; }
        /// <summary>Only where its mind or its group's has run a <c>findPoint</c>.</summary>
        public List<ExplanationPosition>? Positions { get; set; }
        /// <summary>Each layer's value where it stands. Present if the world has any.</summary>
        public Dictionary<string, double>? Influence { get; set; }
        public ExplanationMind? Mind { get; set; }
        public ExplanationGroup? Group { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("summary").String(Summary);
            w.Key("order").Message(Order);
            w.Key("route").Message(Route);
            w.Key("isPlanning").Bool(IsPlanning);
            w.Key("tier").Word((int)Tier, Words.Tier);
            w.Key("tierReason").Word((int)TierReason, Words.ExplanationTierReason);
            w.Key("blocked").Message(Blocked);
            w.Key("forces").List(Forces, (w, item) => w.Word((int)item, Words.ExplanationForces));
            w.Key("enemy").Message(Enemy);
            if (Positions != null) w.Key("positions").List(Positions, (w, item) => w.Message(item));
            if (Influence != null) w.Key("influence").Map(Influence, (w, item) => w.Double(item));
            w.Key("mind").Message(Mind);
            w.Key("group").Message(Group);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "summary": Summary = r.String(); break;
                case "order": Order = r.Message(new ExplanationOrder()); break;
                case "route": Route = r.Message(new ExplanationRoute()); break;
                case "isPlanning": IsPlanning = r.Bool(); break;
                case "tier": Tier = (Tier)r.Word(Words.Tier); break;
                case "tierReason": TierReason = (ExplanationTierReason)r.Word(Words.ExplanationTierReason); break;
                case "blocked": Blocked = r.Message(new ExplanationBlocked()); break;
                case "forces": Forces = r.List(r => (ExplanationForces)r.Word(Words.ExplanationForces)); break;
                case "enemy": Enemy = r.Message(new ExplanationEnemy()); break;
                case "positions": Positions = r.List(r => r.Message(new ExplanationPosition())); break;
                case "influence": Influence = r.Map(r => r.Double()); break;
                case "mind": Mind = r.Message(new ExplanationMind()); break;
                case "group": Group = r.Message(new ExplanationGroup()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsExplainResult : Message
    {
        public long Tick { get; set; }
        public List<Explanation> Agents { get; set; } = null!;
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("agents").List(Agents, (w, item) => w.Message(item));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "agents": Agents = r.List(r => r.Message(new Explanation())); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TransferResult : Message
    {
        /// <summary>There if any item has <c>keepOrders</c>: for each, the ids that its agent's orders have in the other world.</summary>
        public List<List<long>>? Orders { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            if (Orders != null) w.Key("orders").List(Orders, (w, item) => w.List(item, (w, item) => w.Long(item)));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "orders": Orders = r.List(r => r.List(r => r.Long())); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsDismountResult : Message
    {
        public List<Point?> Points { get; set; } = null!;
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("points").List(Points, (w, item) => w.Optional(item, (w, value) => w.Point(value)));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "points": Points = r.List(r => r.Nil() ? default(Point?) : r.Point()); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MindInfo : Message
    {
        public string Name { get; set; } = null!;
        public long Nodes { get; set; }
        public long Agents { get; set; }
        public long Groups { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            w.Key("nodes").Long(Nodes);
            w.Key("agents").Long(Agents);
            w.Key("groups").Long(Groups);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "nodes": Nodes = r.Long(); break;
                case "agents": Agents = r.Long(); break;
                case "groups": Groups = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MindsDefineResult : Message
    {
        public List<MindInfo> Minds { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("minds").List(Minds, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "minds": Minds = r.List(r => r.Message(new MindInfo())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MindsListResult : Message
    {
        public List<MindInfo> Minds { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("minds").List(Minds, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "minds": Minds = r.List(r => r.Message(new MindInfo())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class BlackboardGetResult : Message
    {
        /// <summary>Each is double, or bool, or List&lt;double&gt;, or List&lt;List&lt;double&gt;&gt;.</summary>
        public List<Dictionary<string, object?>?> Boards { get; set; } = null!;
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("boards").List(Boards, (w, item) => w.Map(item, (w, item) => w.Any(item)));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "boards": Boards = r.List(r => r.Nil() ? default(Dictionary<string, object?>?) : r.Map(r => r.Any())); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstaclesAddResult : Message
    {
        public long MapVersion { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SiteInfo : Message
    {
        public bool Fits { get; set; }
        /// <summary>The ids of agents.</summary>
        public List<long> Covers { get; set; } = null!;
        /// <summary>Pairs of indexes into the site's points.</summary>
        public List<List<long>> Cuts { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("fits").Bool(Fits);
            w.Key("covers").List(Covers, (w, item) => w.Long(item));
            w.Key("cuts").List(Cuts, (w, item) => w.List(item, (w, item) => w.Long(item)));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "fits": Fits = r.Bool(); break;
                case "covers": Covers = r.List(r => r.Long()); break;
                case "cuts": Cuts = r.List(r => r.List(r => r.Long())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstaclesCheckResult : Message
    {
        public long MapVersion { get; set; }
        public List<SiteInfo> Sites { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("sites").List(Sites, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "sites": Sites = r.List(r => r.Message(new SiteInfo())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstaclesRemoveResult : Message
    {
        public long MapVersion { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class DoorsSetResult : Message
    {
        public long MapVersion { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class CellsSetResult : Message
    {
        public long MapVersion { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GeometryAddResult : Message
    {
        public long DueTick { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("dueTick").Long(DueTick);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "dueTick": DueTick = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GeometryRemoveResult : Message
    {
        public long DueTick { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("dueTick").Long(DueTick);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "dueTick": DueTick = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class LinksAddResult : Message
    {
        public long MapVersion { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class LinksRemoveResult : Message
    {
        public long MapVersion { get; set; }
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObserverInfo : Message
    {
        public long Id { get; set; }
        public Point At { get; set; }
        /// <summary>The agent that it follows.</summary>
        public long? Agent { get; set; }
        public double Near { get; set; }
        public double Far { get; set; }
        public long? Team { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("at").Point(At);
            w.Key("agent").Optional(Agent, (w, value) => w.Long(value));
            w.Key("near").Double(Near);
            w.Key("far").Double(Far);
            w.Key("team").Optional(Team, (w, value) => w.Long(value));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "at": At = r.Point(); break;
                case "agent": Agent = r.Long(); break;
                case "near": Near = r.Double(); break;
                case "far": Far = r.Double(); break;
                case "team": Team = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObserversGetResult : Message
    {
        public List<ObserverInfo> Observers { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("observers").List(Observers, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "observers": Observers = r.List(r => r.Message(new ObserverInfo())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathInfoLink : Message
    {
        public long Link { get; set; }
        public long Point { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("link").Long(Link);
            w.Key("point").Long(Point);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "link": Link = r.Long(); break;
                case "point": Point = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathInfo : Message
    {
        public PathStatus Status { get; set; }
        public List<Point> Points { get; set; } = null!;
        public double Length { get; set; }
        public double Cost { get; set; }
        /// <summary>The nodes that its searches expanded.</summary>
        public long Expanded { get; set; }
        /// <summary>Only for hex steps: the column and the row of each point.</summary>
        public List<List<long>>? Cells { get; set; }
        /// <summary>Only where it takes any: each link, and the index of the point at which it is entered.</summary>
        public List<PathInfoLink>? Links { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("status").Word((int)Status, Words.PathStatus);
            w.Key("points").List(Points, (w, item) => w.Point(item));
            w.Key("length").Double(Length);
            w.Key("cost").Double(Cost);
            w.Key("expanded").Long(Expanded);
            if (Cells != null) w.Key("cells").List(Cells, (w, item) => w.List(item, (w, item) => w.Long(item)));
            if (Links != null) w.Key("links").List(Links, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "status": Status = (PathStatus)r.Word(Words.PathStatus); break;
                case "points": Points = r.List(r => r.Point()); break;
                case "length": Length = r.Double(); break;
                case "cost": Cost = r.Double(); break;
                case "expanded": Expanded = r.Long(); break;
                case "cells": Cells = r.List(r => r.List(r => r.Long())); break;
                case "links": Links = r.List(r => r.Message(new PathInfoLink())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathColumns : Message
    {
        /// <summary>uint8: from 0, complete, partial, unreachable, offMap and capped.</summary>
        public byte[] Status { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Length { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Cost { get; set; } = null!;
        /// <summary>uint32.</summary>
        public uint[] Expanded { get; set; } = null!;
        /// <summary>uint32: how many of <c>points</c> each path has.</summary>
        public uint[] PointCount { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Points { get; set; } = null!;
        /// <summary>uint32: empty but for hex steps.</summary>
        public uint[] Cells { get; set; } = null!;
        /// <summary>uint32: how many of <c>link</c> and <c>linkPoint</c> each path has.</summary>
        public uint[] LinkCount { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Link { get; set; } = null!;
        /// <summary>uint32.</summary>
        public uint[] LinkPoint { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("status").Bin<byte>(Status);
            w.Key("length").Bin<double>(Length);
            w.Key("cost").Bin<double>(Cost);
            w.Key("expanded").Bin<uint>(Expanded);
            w.Key("pointCount").Bin<uint>(PointCount);
            w.Key("points").Bin<double>(Points);
            w.Key("cells").Bin<uint>(Cells);
            w.Key("linkCount").Bin<uint>(LinkCount);
            w.Key("link").Bin<double>(Link);
            w.Key("linkPoint").Bin<uint>(LinkPoint);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "status": Status = r.Bin<byte>(); break;
                case "length": Length = r.Bin<double>(); break;
                case "cost": Cost = r.Bin<double>(); break;
                case "expanded": Expanded = r.Bin<uint>(); break;
                case "pointCount": PointCount = r.Bin<uint>(); break;
                case "points": Points = r.Bin<double>(); break;
                case "cells": Cells = r.Bin<uint>(); break;
                case "linkCount": LinkCount = r.Bin<uint>(); break;
                case "link": Link = r.Bin<double>(); break;
                case "linkPoint": LinkPoint = r.Bin<uint>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathsFindResult : Message
    {
        public long MapVersion { get; set; }
        public List<PathInfo> Paths { get; set; } = null!;
        public PathColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("paths").List(Paths, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "paths": Paths = r.List(r => r.Message(new PathInfo())); break;
                case "columns": Columns = r.Message(new PathColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ReachableColumns : Message
    {
        /// <summary>uint8.</summary>
        public byte[] Reachable { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("reachable").Bin<byte>(Reachable);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "reachable": Reachable = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathsReachableResult : Message
    {
        public long MapVersion { get; set; }
        public List<bool> Reachable { get; set; } = null!;
        public ReachableColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("reachable").List(Reachable, (w, item) => w.Bool(item));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "reachable": Reachable = r.List(r => r.Bool()); break;
                case "columns": Columns = r.Message(new ReachableColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RayInfo : Message
    {
        public RayStatus Status { get; set; }
        /// <summary>Where the body stops. Nil when off the map.</summary>
        public Point? At { get; set; }
        /// <summary>The share of the way that was covered.</summary>
        public double Fraction { get; set; }
        /// <summary>Points away from the wall that was hit.</summary>
        public Point? Normal { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("status").Word((int)Status, Words.RayStatus);
            w.Key("at").Optional(At, (w, value) => w.Point(value));
            w.Key("fraction").Double(Fraction);
            w.Key("normal").Optional(Normal, (w, value) => w.Point(value));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "status": Status = (RayStatus)r.Word(Words.RayStatus); break;
                case "at": At = r.Point(); break;
                case "fraction": Fraction = r.Double(); break;
                case "normal": Normal = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RayColumns : Message
    {
        /// <summary>uint8: from 0, clear, hit, otherStorey and offMap.</summary>
        public byte[] Status { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] At { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Fraction { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Normal { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("status").Bin<byte>(Status);
            w.Key("at").Bin<double>(At);
            w.Key("fraction").Bin<double>(Fraction);
            w.Key("normal").Bin<double>(Normal);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "status": Status = r.Bin<byte>(); break;
                case "at": At = r.Bin<double>(); break;
                case "fraction": Fraction = r.Bin<double>(); break;
                case "normal": Normal = r.Bin<double>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RaysCastResult : Message
    {
        public long MapVersion { get; set; }
        public List<RayInfo> Rays { get; set; } = null!;
        public RayColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("rays").List(Rays, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "rays": Rays = r.List(r => r.Message(new RayInfo())); break;
                case "columns": Columns = r.Message(new RayColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TraceInfo : Message
    {
        public TraceStatus Status { get; set; }
        /// <summary>Where the line ends, or first meets something.</summary>
        public Point At { get; set; }
        /// <summary>The share of the way that was covered.</summary>
        public double Fraction { get; set; }
        /// <summary>Points away from the surface that was hit. It is zero if the line starts within what it hit.</summary>
        public Point? Normal { get; set; }
        /// <summary>What was hit is one of these two: an obstacle, or else the map itself, by its terrain type there.</summary>
        public long? Obstacle { get; set; }
        public string? Type { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("status").Word((int)Status, Words.TraceStatus);
            w.Key("at").Point(At);
            w.Key("fraction").Double(Fraction);
            w.Key("normal").Optional(Normal, (w, value) => w.Point(value));
            w.Key("obstacle").Optional(Obstacle, (w, value) => w.Long(value));
            w.Key("type").String(Type);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "status": Status = (TraceStatus)r.Word(Words.TraceStatus); break;
                case "at": At = r.Point(); break;
                case "fraction": Fraction = r.Double(); break;
                case "normal": Normal = r.Point(); break;
                case "obstacle": Obstacle = r.Long(); break;
                case "type": Type = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TraceColumns : Message
    {
        /// <summary>float64.</summary>
        public double[] Obstacle { get; set; } = null!;
        /// <summary>float64: an index in <c>typeNames</c>.</summary>
        public double[] Type { get; set; } = null!;
        public List<string> TypeNames { get; set; } = null!;
        /// <summary>uint8: from 0, clear, hit, otherStorey and offMap.</summary>
        public byte[] Status { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] At { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Fraction { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] Normal { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("obstacle").Bin<double>(Obstacle);
            w.Key("type").Bin<double>(Type);
            w.Key("typeNames").List(TypeNames, (w, item) => w.String(item));
            w.Key("status").Bin<byte>(Status);
            w.Key("at").Bin<double>(At);
            w.Key("fraction").Bin<double>(Fraction);
            w.Key("normal").Bin<double>(Normal);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "obstacle": Obstacle = r.Bin<double>(); break;
                case "type": Type = r.Bin<double>(); break;
                case "typeNames": TypeNames = r.List(r => r.String()); break;
                case "status": Status = r.Bin<byte>(); break;
                case "at": At = r.Bin<double>(); break;
                case "fraction": Fraction = r.Bin<double>(); break;
                case "normal": Normal = r.Bin<double>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RaysTraceResult : Message
    {
        public long MapVersion { get; set; }
        public List<TraceInfo> Rays { get; set; } = null!;
        public TraceColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("rays").List(Rays, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "rays": Rays = r.List(r => r.Message(new TraceInfo())); break;
                case "columns": Columns = r.Message(new TraceColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointColumns : Message
    {
        /// <summary>float64.</summary>
        public double[] At { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("at").Bin<double>(At);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Bin<double>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsNearestResult : Message
    {
        public long MapVersion { get; set; }
        public List<Point?> Points { get; set; } = null!;
        public PointColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("points").List(Points, (w, item) => w.Optional(item, (w, value) => w.Point(value)));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "points": Points = r.List(r => r.Nil() ? default(Point?) : r.Point()); break;
                case "columns": Columns = r.Message(new PointColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsBelowResult : Message
    {
        public long MapVersion { get; set; }
        public List<Point?> Points { get; set; } = null!;
        public PointColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("points").List(Points, (w, item) => w.Optional(item, (w, value) => w.Point(value)));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "points": Points = r.List(r => r.Nil() ? default(Point?) : r.Point()); break;
                case "columns": Columns = r.Message(new PointColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsSlideResult : Message
    {
        public long MapVersion { get; set; }
        public List<Point?> Points { get; set; } = null!;
        public PointColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("points").List(Points, (w, item) => w.Optional(item, (w, value) => w.Point(value)));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "points": Points = r.List(r => r.Nil() ? default(Point?) : r.Point()); break;
                case "columns": Columns = r.Message(new PointColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsRandomResult : Message
    {
        public long MapVersion { get; set; }
        public List<Point?> Points { get; set; } = null!;
        public PointColumns? Columns { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("points").List(Points, (w, item) => w.Optional(item, (w, value) => w.Point(value)));
            if (Columns != null) w.Key("columns").Message(Columns);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "points": Points = r.List(r => r.Nil() ? default(Point?) : r.Point()); break;
                case "columns": Columns = r.Message(new PointColumns()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ScoredPoint : Message
    {
        public Point At { get; set; }
        public double Score { get; set; }
        /// <summary>What each test measured.</summary>
        public List<double> Values { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("at").Point(At);
            w.Key("score").Double(Score);
            w.Key("values").List(Values, (w, item) => w.Double(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Point(); break;
                case "score": Score = r.Double(); break;
                case "values": Values = r.List(r => r.Double()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FoundPoints : Message
    {
        public ExplanationPositionStatus Status { get; set; }
        /// <summary>Best first.</summary>
        public List<ScoredPoint> Points { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("status").Word((int)Status, Words.ExplanationPositionStatus);
            w.Key("points").List(Points, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "status": Status = (ExplanationPositionStatus)r.Word(Words.ExplanationPositionStatus); break;
                case "points": Points = r.List(r => r.Message(new ScoredPoint())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindResult : Message
    {
        public long Tick { get; set; }
        public List<FoundPoints?> Results { get; set; } = null!;
        public List<ItemError> Errors { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("results").List(Results, (w, item) => w.Message(item));
            w.Key("errors").List(Errors, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "results": Results = r.List(r => r.Nil() ? default(FoundPoints?) : r.Message(new FoundPoints())); break;
                case "errors": Errors = r.List(r => r.Message(new ItemError())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Only where the cells are hexagons.</summary>
    public sealed class GridShapeHex : Message
    {
        public Orientation Orientation { get; set; }
        public Shifted Shifted { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("orientation").Word((int)Orientation, Words.Orientation);
            w.Key("shifted").Word((int)Shifted, Words.Shifted);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "orientation": Orientation = (Orientation)r.Word(Words.Orientation); break;
                case "shifted": Shifted = (Shifted)r.Word(Words.Shifted); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Whole rows of cells.</summary>
    public sealed class GridShape : MapShape
    {
        public GridShape() => Kind = MapShapeKind.Grid;

        public long Width { get; set; }
        public long Height { get; set; }
        /// <summary>A byte for each cell: an index into <c>typeNames</c>.</summary>
        public byte[] Types { get; set; } = null!;
        public List<string> TypeNames { get; set; } = null!;
        /// <summary>Only where the cells are hexagons.</summary>
        public GridShapeHex? Hex { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("types").Bin<byte>(Types);
            w.Key("typeNames").List(TypeNames, (w, item) => w.String(item));
            if (Hex != null) w.Key("hex").Message(Hex);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "types": Types = r.Bin<byte>(); break;
                case "typeNames": TypeNames = r.List(r => r.String()); break;
                case "hex": Hex = r.Message(new GridShapeHex()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Only where the cells are hexagons.</summary>
    public sealed class MeshShapeHex : Message
    {
        public Orientation Orientation { get; set; }
        public Shifted Shifted { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("orientation").Word((int)Orientation, Words.Orientation);
            w.Key("shifted").Word((int)Shifted, Words.Shifted);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "orientation": Orientation = (Orientation)r.Word(Words.Orientation); break;
                case "shifted": Shifted = (Shifted)r.Word(Words.Shifted); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Convex polygons, as obstacles have cut them. Numbers are little-endian.</summary>
    public sealed class MeshShape : MapShape
    {
        public MeshShape() => Kind = MapShapeKind.Mesh;

        /// <summary>A uint32 for each polygon: how many corners it has.</summary>
        public byte[] Sizes { get; set; } = null!;
        /// <summary>A point of float64 for each corner.</summary>
        public byte[] Corners { get; set; } = null!;
        /// <summary>A byte for each corner: 1 if the edge to the next one is a wall.</summary>
        public byte[] Walls { get; set; } = null!;
        /// <summary>Only where the cells are hexagons.</summary>
        public MeshShapeHex? Hex { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("sizes").Bin<byte>(Sizes);
            w.Key("corners").Bin<byte>(Corners);
            w.Key("walls").Bin<byte>(Walls);
            if (Hex != null) w.Key("hex").Message(Hex);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "sizes": Sizes = r.Bin<byte>(); break;
                case "corners": Corners = r.Bin<byte>(); break;
                case "walls": Walls = r.Bin<byte>(); break;
                case "hex": Hex = r.Message(new MeshShapeHex()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PortalsInfo : Message
    {
        /// <summary>The side of a grid's sector, in map units. Nil on a navmesh.</summary>
        public double? SectorSize { get; set; }
        /// <summary>Two points of little-endian float64 for each: the centres of the cells that it joins, or the ends of its edge.</summary>
        public byte[] Ends { get; set; } = null!;
        public long MapVersion { get; set; }
        public long? Next { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("sectorSize").Optional(SectorSize, (w, value) => w.Double(value));
            w.Key("ends").Bin<byte>(Ends);
            w.Key("mapVersion").Long(MapVersion);
            w.Key("next").Optional(Next, (w, value) => w.Long(value));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "sectorSize": SectorSize = r.Double(); break;
                case "ends": Ends = r.Bin<byte>(); break;
                case "mapVersion": MapVersion = r.Long(); break;
                case "next": Next = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstacleInfoCircle : Message
    {
        public Point At { get; set; }
        public double Radius { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("at").Point(At);
            w.Key("radius").Double(Radius);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Point(); break;
                case "radius": Radius = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>As <c>obstacles.add</c> takes it. A box comes back as a polygon.</summary>
    public sealed class ObstacleInfo : Message
    {
        public long Id { get; set; }
        public ObstacleInfoCircle? Circle { get; set; }
        public List<Point>? Polygon { get; set; }
        public List<double>? Heights { get; set; }
        /// <summary>These four are there only if they were given.</summary>
        public bool? Opaque { get; set; }
        public double? Height { get; set; }
        public long? Team { get; set; }
        public long? Kind { get; set; }
        public long Cost { get; set; }
        public List<string> Classes { get; set; } = null!;
        /// <summary>It is bool, or List&lt;long&gt;.</summary>
        public object? Open { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (Circle != null) w.Key("circle").Message(Circle);
            if (Polygon != null) w.Key("polygon").List(Polygon, (w, item) => w.Point(item));
            if (Heights != null) w.Key("heights").List(Heights, (w, item) => w.Double(item));
            if (Opaque != null) w.Key("opaque").Bool(Opaque.Value);
            if (Height != null) w.Key("height").Double(Height.Value);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (Kind != null) w.Key("kind").Long(Kind.Value);
            w.Key("cost").Long(Cost);
            w.Key("classes").List(Classes, (w, item) => w.String(item));
            w.Key("open").Any(Open);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "circle": Circle = r.Message(new ObstacleInfoCircle()); break;
                case "polygon": Polygon = r.List(r => r.Point()); break;
                case "heights": Heights = r.List(r => r.Double()); break;
                case "opaque": Opaque = r.Bool(); break;
                case "height": Height = r.Double(); break;
                case "team": Team = r.Long(); break;
                case "kind": Kind = r.Long(); break;
                case "cost": Cost = r.Long(); break;
                case "classes": Classes = r.List(r => r.String()); break;
                case "open": Open = r.Any(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstaclesGetResult : Message
    {
        public long MapVersion { get; set; }
        public long? Next { get; set; }
        public List<ObstacleInfo> Obstacles { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("next").Optional(Next, (w, value) => w.Long(value));
            w.Key("obstacles").List(Obstacles, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "next": Next = r.Long(); break;
                case "obstacles": Obstacles = r.List(r => r.Message(new ObstacleInfo())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>As <c>links.add</c> takes it.</summary>
    public sealed class LinkInfo : Message
    {
        public long Id { get; set; }
        public Point From { get; set; }
        public Point To { get; set; }
        public LinksAddLinkKind Kind { get; set; }
        public bool TwoWay { get; set; }
        public double Cost { get; set; }
        public double? Duration { get; set; }
        public List<string> Classes { get; set; } = null!;
        public List<long>? Teams { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("from").Point(From);
            w.Key("to").Point(To);
            w.Key("kind").Word((int)Kind, Words.LinksAddLinkKind);
            w.Key("twoWay").Bool(TwoWay);
            w.Key("cost").Double(Cost);
            if (Duration != null) w.Key("duration").Double(Duration.Value);
            w.Key("classes").List(Classes, (w, item) => w.String(item));
            if (Teams != null) w.Key("teams").List(Teams, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "from": From = r.Point(); break;
                case "to": To = r.Point(); break;
                case "kind": Kind = (LinksAddLinkKind)r.Word(Words.LinksAddLinkKind); break;
                case "twoWay": TwoWay = r.Bool(); break;
                case "cost": Cost = r.Double(); break;
                case "duration": Duration = r.Double(); break;
                case "classes": Classes = r.List(r => r.String()); break;
                case "teams": Teams = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class LinksGetResult : Message
    {
        public long MapVersion { get; set; }
        public List<LinkInfo> Links { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("links").List(Links, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "links": Links = r.List(r => r.Message(new LinkInfo())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Little-endian columns, in order of id.</summary>
    public sealed class AgentSurvey : Message
    {
        public long Tick { get; set; }
        public long Count { get; set; }
        /// <summary>uint32.</summary>
        public uint[] Id { get; set; } = null!;
        /// <summary>float32.</summary>
        public float[] Radius { get; set; } = null!;
        /// <summary>uint8: an index into <c>stateNames</c>.</summary>
        public byte[] State { get; set; } = null!;
        public List<AgentState> StateNames { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("count").Long(Count);
            w.Key("id").Bin<uint>(Id);
            w.Key("radius").Bin<float>(Radius);
            w.Key("state").Bin<byte>(State);
            w.Key("stateNames").List(StateNames, (w, item) => w.Word((int)item, Words.AgentState));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "count": Count = r.Long(); break;
                case "id": Id = r.Bin<uint>(); break;
                case "radius": Radius = r.Bin<float>(); break;
                case "state": State = r.Bin<byte>(); break;
                case "stateNames": StateNames = r.List(r => (AgentState)r.Word(Words.AgentState)); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GraphsDefineResult : Message
    {
        public long MapVersion { get; set; }
        public long NodeCount { get; set; }
        public long EdgeCount { get; set; }
        public long Bytes { get; set; }
        public List<string> Warnings { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("nodeCount").Long(NodeCount);
            w.Key("edgeCount").Long(EdgeCount);
            w.Key("bytes").Long(Bytes);
            w.Key("warnings").List(Warnings, (w, item) => w.String(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "nodeCount": NodeCount = r.Long(); break;
                case "edgeCount": EdgeCount = r.Long(); break;
                case "bytes": Bytes = r.Long(); break;
                case "warnings": Warnings = r.List(r => r.String()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class EdgeInfo : Message
    {
        public long From { get; set; }
        public long To { get; set; }
        public double Weight { get; set; }
        /// <summary>Nil where only the walls limit a body's size.</summary>
        public double? Width { get; set; }
        public bool OneWay { get; set; }
        public bool Blocked { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Long(From);
            w.Key("to").Long(To);
            w.Key("weight").Double(Weight);
            w.Key("width").Optional(Width, (w, value) => w.Double(value));
            w.Key("oneWay").Bool(OneWay);
            w.Key("blocked").Bool(Blocked);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Long(); break;
                case "to": To = r.Long(); break;
                case "weight": Weight = r.Double(); break;
                case "width": Width = r.Double(); break;
                case "oneWay": OneWay = r.Bool(); break;
                case "blocked": Blocked = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GraphsGetResult : Message
    {
        public long MapVersion { get; set; }
        public List<Point> Nodes { get; set; } = null!;
        public List<EdgeInfo> Edges { get; set; } = null!;
        public long EdgeCount { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("nodes").List(Nodes, (w, item) => w.Point(item));
            w.Key("edges").List(Edges, (w, item) => w.Message(item));
            w.Key("edgeCount").Long(EdgeCount);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "nodes": Nodes = r.List(r => r.Point()); break;
                case "edges": Edges = r.List(r => r.Message(new EdgeInfo())); break;
                case "edgeCount": EdgeCount = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GraphsBlockResult : Message
    {
        public long MapVersion { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GraphsRemoveResult : Message
    {
        public long MapVersion { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FieldInfo : Message
    {
        public long MapVersion { get; set; }
        /// <summary>The column and row of the first cell, and the point at that cell's least corner.</summary>
        public List<long> FirstCell { get; set; } = null!;
        public Point Origin { get; set; }
        public long Width { get; set; }
        public long Height { get; set; }
        /// <summary>A little-endian float32 for each cell, row by row: the cost from its centre to the nearest goal, or Infinity.</summary>
        public byte[] Integration { get; set; } = null!;
        /// <summary>Two int8 for each cell: the unit direction times 127, or zero where there is no way.</summary>
        public byte[] Flow { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("mapVersion").Long(MapVersion);
            w.Key("firstCell").List(FirstCell, (w, item) => w.Long(item));
            w.Key("origin").Point(Origin);
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("integration").Bin<byte>(Integration);
            w.Key("flow").Bin<byte>(Flow);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "mapVersion": MapVersion = r.Long(); break;
                case "firstCell": FirstCell = r.List(r => r.Long()); break;
                case "origin": Origin = r.Point(); break;
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "integration": Integration = r.Bin<byte>(); break;
                case "flow": Flow = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FogSetResult : Message
    {
        /// <summary>The ticks from one update of a team to its next.</summary>
        public long Period { get; set; }
        /// <summary>The updates a second that this comes to.</summary>
        public double Rate { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("period").Long(Period);
            w.Key("rate").Double(Rate);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "period": Period = r.Long(); break;
                case "rate": Rate = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>In each bitmap, cell <c>x, y</c> is bit <c>x % 8</c> of byte <c>y * rowBytes + floor(x / 8)</c>.</summary>
    public sealed class FogBitmaps : Message
    {
        /// <summary>Of the team's latest update.</summary>
        public long Tick { get; set; }
        public long Width { get; set; }
        public long Height { get; set; }
        /// <summary>The corner of cell 0, 0.</summary>
        public Point Origin { get; set; }
        public double CellSize { get; set; }
        /// <summary>A multiple of 4.</summary>
        public long RowBytes { get; set; }
        /// <summary>The cells that the team sees or has seen.</summary>
        public byte[] Explored { get; set; } = null!;
        public byte[] Visible { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("origin").Point(Origin);
            w.Key("cellSize").Double(CellSize);
            w.Key("rowBytes").Long(RowBytes);
            w.Key("explored").Bin<byte>(Explored);
            w.Key("visible").Bin<byte>(Visible);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "origin": Origin = r.Point(); break;
                case "cellSize": CellSize = r.Double(); break;
                case "rowBytes": RowBytes = r.Long(); break;
                case "explored": Explored = r.Bin<byte>(); break;
                case "visible": Visible = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class InfluenceSetResult : Message
    {
        public long Width { get; set; }
        public long Height { get; set; }
        public double CellSize { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("cellSize").Double(CellSize);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "cellSize": CellSize = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class InfluenceRemoveResult : Message
    {
    }

    public sealed class InfluenceReadResult : Message
    {
        public List<double> Values { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("values").List(Values, (w, item) => w.Double(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "values": Values = r.List(r => r.Double()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class InfluenceRaster : Message
    {
        /// <summary>Of the latest update.</summary>
        public long Tick { get; set; }
        public long Width { get; set; }
        public long Height { get; set; }
        /// <summary>The corner of cell 0, 0. Rows run along x, and follow each other along the other axis of the ground.</summary>
        public Point Origin { get; set; }
        public double CellSize { get; set; }
        /// <summary>The value at each cell's centre, row by row, as little-endian 32-bit floats.</summary>
        public byte[] Values { get; set; } = null!;
        public double Least { get; set; }
        public double Most { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("tick").Long(Tick);
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("origin").Point(Origin);
            w.Key("cellSize").Double(CellSize);
            w.Key("values").Bin<byte>(Values);
            w.Key("least").Double(Least);
            w.Key("most").Double(Most);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "tick": Tick = r.Long(); break;
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "origin": Origin = r.Point(); break;
                case "cellSize": CellSize = r.Double(); break;
                case "values": Values = r.Bin<byte>(); break;
                case "least": Least = r.Double(); break;
                case "most": Most = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SubscriptionInfo : Message
    {
        public long Subscription { get; set; }
        /// <summary>The ticks from one frame to the next.</summary>
        public long Period { get; set; }
        /// <summary>The frames a second that this comes to.</summary>
        public double Rate { get; set; }
        public bool Push { get; set; }
        /// <summary>How long it lasts without a pull, if that is bounded.</summary>
        public double? ExpireSeconds { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("subscription").Long(Subscription);
            w.Key("period").Long(Period);
            w.Key("rate").Double(Rate);
            w.Key("push").Bool(Push);
            w.Key("expireSeconds").Optional(ExpireSeconds, (w, value) => w.Double(value));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "subscription": Subscription = r.Long(); break;
                case "period": Period = r.Long(); break;
                case "rate": Rate = r.Double(); break;
                case "push": Push = r.Bool(); break;
                case "expireSeconds": ExpireSeconds = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class UnsubscribeResult : Message
    {
    }

    /// <summary>Little-endian, in order of id. A point or a vector has as many numbers as the map's points.</summary>
    public sealed class AgentColumns : Message
    {
        public long Count { get; set; }
        /// <summary>uint32.</summary>
        public uint[] Id { get; set; } = null!;
        /// <summary>float64.</summary>
        public double[] At { get; set; } = null!;
        /// <summary>float32.</summary>
        public float[] Velocity { get; set; } = null!;
        /// <summary>float32.</summary>
        public float[] Heading { get; set; } = null!;
        /// <summary>uint32.</summary>
        public uint[] Team { get; set; } = null!;
        /// <summary>uint8.</summary>
        public byte[] Tier { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("count").Long(Count);
            w.Key("id").Bin<uint>(Id);
            w.Key("at").Bin<double>(At);
            w.Key("velocity").Bin<float>(Velocity);
            w.Key("heading").Bin<float>(Heading);
            w.Key("team").Bin<uint>(Team);
            w.Key("tier").Bin<byte>(Tier);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "count": Count = r.Long(); break;
                case "id": Id = r.Bin<uint>(); break;
                case "at": At = r.Bin<double>(); break;
                case "velocity": Velocity = r.Bin<float>(); break;
                case "heading": Heading = r.Bin<float>(); break;
                case "team": Team = r.Bin<uint>(); break;
                case "tier": Tier = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Each bin has a little-endian uint32 for each word.</summary>
    public sealed class PackedFog : Message
    {
        public long Width { get; set; }
        public long Height { get; set; }
        /// <summary>Which words, in rising order.</summary>
        public byte[] Word { get; set; } = null!;
        public byte[] Explored { get; set; } = null!;
        public byte[] Visible { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("word").Bin<byte>(Word);
            w.Key("explored").Bin<byte>(Explored);
            w.Key("visible").Bin<byte>(Visible);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "word": Word = r.Bin<byte>(); break;
                case "explored": Explored = r.Bin<byte>(); break;
                case "visible": Visible = r.Bin<byte>(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PackedFrame : StreamFrame
    {
        public AgentColumns Entered { get; set; } = null!;
        public AgentColumns Changed { get; set; } = null!;
        public byte[] Left { get; set; } = null!;
        /// <summary>In a stream with <c>fog</c>: the words that have changed if any has, and in a keyframe all that are not 0.</summary>
        public PackedFog? Fog { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("entered").Message(Entered);
            w.Key("changed").Message(Changed);
            w.Key("left").Bin<byte>(Left);
            if (Fog != null) w.Key("fog").Message(Fog);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "entered": Entered = r.Message(new AgentColumns()); break;
                case "changed": Changed = r.Message(new AgentColumns()); break;
                case "left": Left = r.Bin<byte>(); break;
                case "fog": Fog = r.Message(new PackedFog()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class StreamedAgent : Message
    {
        public long Id { get; set; }
        public Point At { get; set; }
        public Point Velocity { get; set; }
        /// <summary>A unit vector.</summary>
        public Point Heading { get; set; }
        public long Team { get; set; }
        public Tier Tier { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("at").Point(At);
            w.Key("velocity").Point(Velocity);
            w.Key("heading").Point(Heading);
            w.Key("team").Long(Team);
            w.Key("tier").Word((int)Tier, Words.Tier);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "at": At = r.Point(); break;
                case "velocity": Velocity = r.Point(); break;
                case "heading": Heading = r.Point(); break;
                case "team": Team = r.Long(); break;
                case "tier": Tier = (Tier)r.Word(Words.Tier); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PlainFog : Message
    {
        public long Width { get; set; }
        public long Height { get; set; }
        /// <summary>Which words, in rising order.</summary>
        public List<long> Word { get; set; } = null!;
        public List<long> Explored { get; set; } = null!;
        public List<long> Visible { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("word").List(Word, (w, item) => w.Long(item));
            w.Key("explored").List(Explored, (w, item) => w.Long(item));
            w.Key("visible").List(Visible, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "word": Word = r.List(r => r.Long()); break;
                case "explored": Explored = r.List(r => r.Long()); break;
                case "visible": Visible = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PlainFrame : StreamFrame
    {
        public List<StreamedAgent> Entered { get; set; } = null!;
        public List<StreamedAgent> Changed { get; set; } = null!;
        public List<long> Left { get; set; } = null!;
        /// <summary>In a stream with <c>fog</c>: the words that have changed if any has, and in a keyframe all that are not 0.</summary>
        public PlainFog? Fog { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("entered").List(Entered, (w, item) => w.Message(item));
            w.Key("changed").List(Changed, (w, item) => w.Message(item));
            w.Key("left").List(Left, (w, item) => w.Long(item));
            if (Fog != null) w.Key("fog").Message(Fog);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "entered": Entered = r.List(r => r.Message(new StreamedAgent())); break;
                case "changed": Changed = r.List(r => r.Message(new StreamedAgent())); break;
                case "left": Left = r.List(r => r.Long()); break;
                case "fog": Fog = r.Message(new PlainFog()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class CompactFrame : StreamFrame
    {
        /// <summary>A record for each agent that entered, left, or is not as the reader would work it out.</summary>
        public byte[] Agents { get; set; } = null!;
        /// <summary>In a stream with <c>fog</c>: the words that have changed if any has, and in a keyframe all that are not 0.</summary>
        public PackedFog? Fog { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("agents").Bin<byte>(Agents);
            if (Fog != null) w.Key("fog").Message(Fog);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agents": Agents = r.Bin<byte>(); break;
                case "fog": Fog = r.Message(new PackedFog()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FramesKeyframeResult : Message
    {
    }

    public sealed class NodeInfo : Message
    {
        /// <summary>Its name, and a suffix that is new each time that it joins.</summary>
        public string Node { get; set; } = null!;
        public string Release { get; set; } = null!;
        /// <summary>Of its simulation. While nodes differ in this or in <c>settingsVersion</c>, worlds go to the newest.</summary>
        public long Revision { get; set; }
        public long SettingsVersion { get; set; }
        /// <summary>It takes no worlds while it is <c>draining</c> or <c>full</c>. A <c>silent</c> one has missed half of its lease.</summary>
        public NodeState State { get; set; }
        public long Worlds { get; set; }
        public long Agents { get; set; }
        /// <summary>How many more agents it is meant to take. New worlds go where this is largest.</summary>
        public long Room { get; set; }
        /// <summary>The share of the time that its main thread is busy, from 0 to 1.</summary>
        public double Busy { get; set; }
        public double MemoryMegabytes { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("node").String(Node);
            w.Key("release").String(Release);
            w.Key("revision").Long(Revision);
            w.Key("settingsVersion").Long(SettingsVersion);
            w.Key("state").Word((int)State, Words.NodeState);
            w.Key("worlds").Long(Worlds);
            w.Key("agents").Long(Agents);
            w.Key("room").Long(Room);
            w.Key("busy").Double(Busy);
            w.Key("memoryMegabytes").Double(MemoryMegabytes);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "node": Node = r.String(); break;
                case "release": Release = r.String(); break;
                case "revision": Revision = r.Long(); break;
                case "settingsVersion": SettingsVersion = r.Long(); break;
                case "state": State = (NodeState)r.Word(Words.NodeState); break;
                case "worlds": Worlds = r.Long(); break;
                case "agents": Agents = r.Long(); break;
                case "room": Room = r.Long(); break;
                case "busy": Busy = r.Double(); break;
                case "memoryMegabytes": MemoryMegabytes = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PlacedWorld : Message
    {
        public string Map { get; set; } = null!;
        public long Tick { get; set; }
        public long Agents { get; set; }
        /// <summary>While it is <c>moving</c> or <c>failed</c>, the figures are those of its latest snapshot.</summary>
        public PlacedWorldState State { get; set; }
        /// <summary>Why it could not be restored.</summary>
        public string? Fault { get; set; }
        public string World { get; set; } = null!;
        public string Node { get; set; } = null!;
        /// <summary>Counts its owners.</summary>
        public long Epoch { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("map").String(Map);
            w.Key("tick").Long(Tick);
            w.Key("agents").Long(Agents);
            w.Key("state").Word((int)State, Words.PlacedWorldState);
            if (Fault != null) w.Key("fault").String(Fault);
            w.Key("world").String(World);
            w.Key("node").String(Node);
            w.Key("epoch").Long(Epoch);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "map": Map = r.String(); break;
                case "tick": Tick = r.Long(); break;
                case "agents": Agents = r.Long(); break;
                case "state": State = (PlacedWorldState)r.Word(Words.PlacedWorldState); break;
                case "fault": Fault = r.String(); break;
                case "world": World = r.String(); break;
                case "node": Node = r.String(); break;
                case "epoch": Epoch = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ClusterStatusResult : Message
    {
        public List<NodeInfo> Nodes { get; set; } = null!;
        public List<PlacedWorld> Worlds { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("nodes").List(Nodes, (w, item) => w.Message(item));
            w.Key("worlds").List(Worlds, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "nodes": Nodes = r.List(r => r.Message(new NodeInfo())); break;
                case "worlds": Worlds = r.List(r => r.Message(new PlacedWorld())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ClusterDrainResult : Message
    {
    }

    public sealed class Placement : Message
    {
        public string World { get; set; } = null!;
        public string Node { get; set; } = null!;
        /// <summary>Counts its owners.</summary>
        public long Epoch { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("node").String(Node);
            w.Key("epoch").Long(Epoch);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "node": Node = r.String(); break;
                case "epoch": Epoch = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }
}
