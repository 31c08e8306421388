// `npm run reference` writes this file from the table of calls. Do not edit it.
#nullable enable
using System;
using System.Collections.Generic;

namespace Marchfield
{
    /// <summary>It is one of <c>SeekBehaviour</c>, <c>FleeBehaviour</c>, <c>ArriveBehaviour</c>, <c>PursueBehaviour</c>, <c>EvadeBehaviour</c>, <c>WanderBehaviour</c>, <c>PathBehaviour</c>, <c>SeparationOrCohesionOrAlignmentBehaviour</c>, <c>AvoidObstaclesBehaviour</c>, <c>AvoidWallsBehaviour</c>.</summary>
    public partial class Behaviour : Message
    {
        internal Behaviour() => Type = BehaviourType.Unknown;

        /// <summary>Required.</summary>
        public BehaviourType Type { get; set; }
        public double? Weight { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("type").Word((int)Type, Words.BehaviourType);
            if (Weight != null) w.Key("weight").Double(Weight.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = (BehaviourType)r.Word(Words.BehaviourType); break;
                case "weight": Weight = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }

        internal static Behaviour ReadOne(Reader r) => r.Message<Behaviour>(r.Tag("type") switch
        {
            "seek" => new SeekBehaviour(),
            "flee" => new FleeBehaviour(),
            "arrive" => new ArriveBehaviour(),
            "pursue" => new PursueBehaviour(),
            "evade" => new EvadeBehaviour(),
            "wander" => new WanderBehaviour(),
            "path" => new PathBehaviour(),
            "separation" or "cohesion" or "alignment" => new SeparationOrCohesionOrAlignmentBehaviour(),
            "avoidObstacles" => new AvoidObstaclesBehaviour(),
            "avoidWalls" => new AvoidWallsBehaviour(),
            _ => new Behaviour(),
        });
    }

    /// <summary>It is one of <c>MoveOrder</c>, <c>ChaseOrder</c>, <c>FollowOrder</c>, <c>AttackMoveOrder</c>, <c>PatrolOrder</c>, <c>GuardOrder</c>, <c>FleeOrder</c>, <c>WanderOrder</c>, <c>PathOrder</c>, <c>SteerOrder</c>, <c>StopOrder</c>, <c>HoldOrder</c>.</summary>
    public partial class Order : Message
    {
        internal Order() => Type = OrderType.Unknown;

        /// <summary>Required.</summary>
        public OrderType Type { get; set; }
        /// <summary>Required.</summary>
        public List<long> Agents { get; set; } = new();
        public bool? Queue { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("type").Word((int)Type, Words.OrderType);
            w.Key("agents").List(Agents, (w, item) => w.Long(item));
            if (Queue != null) w.Key("queue").Bool(Queue.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = (OrderType)r.Word(Words.OrderType); break;
                case "agents": Agents = r.List(r => r.Long()); break;
                case "queue": Queue = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }

        internal static Order ReadOne(Reader r) => r.Message<Order>(r.Tag("type") switch
        {
            "move" => new MoveOrder(),
            "chase" => new ChaseOrder(),
            "follow" => new FollowOrder(),
            "attackMove" => new AttackMoveOrder(),
            "patrol" => new PatrolOrder(),
            "guard" => new GuardOrder(),
            "flee" => new FleeOrder(),
            "wander" => new WanderOrder(),
            "path" => new PathOrder(),
            "steer" => new SteerOrder(),
            "stop" => new StopOrder(),
            "hold" => new HoldOrder(),
            _ => new Order(),
        });
    }

    /// <summary>It is one of <c>TeleportForce</c>, <c>KnockBackForce</c>, <c>RootForce</c>, <c>SlowForce</c>, <c>FightForce</c>.</summary>
    public partial class Force : Message
    {
        internal Force() => Type = ForceType.Unknown;

        /// <summary>Required.</summary>
        public ForceType Type { get; set; }
        /// <summary>Required.</summary>
        public long Agent { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("type").Word((int)Type, Words.ForceType);
            w.Key("agent").Long(Agent);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = (ForceType)r.Word(Words.ForceType); break;
                case "agent": Agent = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }

        internal static Force ReadOne(Reader r) => r.Message<Force>(r.Tag("type") switch
        {
            "teleport" => new TeleportForce(),
            "knockBack" => new KnockBackForce(),
            "root" => new RootForce(),
            "slow" => new SlowForce(),
            "fight" => new FightForce(),
            _ => new Force(),
        });
    }

    /// <summary>It is one of <c>PointsFindQueryPointsRing</c>, <c>PointsFindQueryPointsLattice</c>, <c>PointsFindQueryPointsSpots</c>.</summary>
    public partial class PointsFindQueryPoints : Message
    {
        internal PointsFindQueryPoints() => Type = PointsFindQueryPointsType.Unknown;

        /// <summary>Required.</summary>
        public PointsFindQueryPointsType Type { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("type").Word((int)Type, Words.PointsFindQueryPointsType);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = (PointsFindQueryPointsType)r.Word(Words.PointsFindQueryPointsType); break;
                default: base.Read(r, key); break;
            }
        }

        internal static PointsFindQueryPoints ReadOne(Reader r) => r.Message<PointsFindQueryPoints>(r.Tag("type") switch
        {
            "ring" => new PointsFindQueryPointsRing(),
            "lattice" => new PointsFindQueryPointsLattice(),
            "spots" => new PointsFindQueryPointsSpots(),
            _ => new PointsFindQueryPoints(),
        });
    }

    /// <summary>It is one of <c>PointsFindQueryTestDistance</c>, <c>PointsFindQueryTestDirection</c>, <c>PointsFindQueryTestInfluence</c>, <c>PointsFindQueryTestSight</c>, <c>PointsFindQueryTestRoom</c>, <c>PointsFindQueryTestPathCost</c>.</summary>
    public partial class PointsFindQueryTest : Message
    {
        internal PointsFindQueryTest() => Type = PointsFindQueryTestType.Unknown;

        /// <summary>Required.</summary>
        public PointsFindQueryTestType Type { get; set; }
        /// <summary>The default is 0.</summary>
        public double? Weight { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("type").Word((int)Type, Words.PointsFindQueryTestType);
            if (Weight != null) w.Key("weight").Double(Weight.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = (PointsFindQueryTestType)r.Word(Words.PointsFindQueryTestType); break;
                case "weight": Weight = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }

        internal static PointsFindQueryTest ReadOne(Reader r) => r.Message<PointsFindQueryTest>(r.Tag("type") switch
        {
            "distance" => new PointsFindQueryTestDistance(),
            "direction" => new PointsFindQueryTestDirection(),
            "influence" => new PointsFindQueryTestInfluence(),
            "sight" => new PointsFindQueryTestSight(),
            "room" => new PointsFindQueryTestRoom(),
            "pathCost" => new PointsFindQueryTestPathCost(),
            _ => new PointsFindQueryTest(),
        });
    }

    /// <summary>Say what this server is and what its limits are.</summary>
    public sealed class HelloParams : Request<HelloResult>
    {
        internal override string Method => "hello";
        internal override object ReadResult(Reader r) => r.Message(new HelloResult());

        public string? Token { get; set; }

        internal override void Write(Writer w)
        {
            if (Token != null) w.Key("token").String(Token);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "token": Token = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadGrid : Message
    {
        /// <summary>Required.</summary>
        public long Width { get; set; }
        /// <summary>Required.</summary>
        public long Height { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<byte> Costs { get; set; }
        public ReadOnlyMemory<byte>? Types { get; set; }
        public List<string>? TypeNames { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("width").Long(Width);
            w.Key("height").Long(Height);
            w.Key("costs").Bin<byte>(Costs);
            if (Types != null) w.Key("types").Bin<byte>(Types.Value);
            if (TypeNames != null) w.Key("typeNames").List(TypeNames, (w, item) => w.String(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "width": Width = r.Long(); break;
                case "height": Height = r.Long(); break;
                case "costs": Costs = new ReadOnlyMemory<byte>(r.Bin<byte>()); break;
                case "types": Types = new ReadOnlyMemory<byte>(r.Bin<byte>()); break;
                case "typeNames": TypeNames = r.List(r => r.String()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadMesh : Message
    {
        /// <summary>Required.</summary>
        public List<Point> Vertices { get; set; } = new();
        /// <summary>Required.</summary>
        public List<List<long>> Polygons { get; set; } = new();
        public List<string>? Types { get; set; }
        public List<long>? Costs { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("vertices").List(Vertices, (w, item) => w.Point(item));
            w.Key("polygons").List(Polygons, (w, item) => w.List(item, (w, item) => w.Long(item)));
            if (Types != null) w.Key("types").List(Types, (w, item) => w.String(item));
            if (Costs != null) w.Key("costs").List(Costs, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "vertices": Vertices = r.List(r => r.Point()); break;
                case "polygons": Polygons = r.List(r => r.List(r => r.Long())); break;
                case "types": Types = r.List(r => r.String()); break;
                case "costs": Costs = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadOutline : Message
    {
        /// <summary>Required.</summary>
        public List<List<double>> Boundary { get; set; } = new();
        public List<List<List<double>>>? Holes { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("boundary").List(Boundary, (w, item) => w.List(item, (w, item) => w.Double(item)));
            if (Holes != null) w.Key("holes").List(Holes, (w, item) => w.List(item, (w, item) => w.List(item, (w, item) => w.Double(item))));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "boundary": Boundary = r.List(r => r.List(r => r.Double())); break;
                case "holes": Holes = r.List(r => r.List(r => r.List(r => r.Double()))); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadOutline2 : Message
    {
        /// <summary>Required.</summary>
        public List<List<double>> Boundary { get; set; } = new();
        public List<List<List<double>>>? Holes { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("boundary").List(Boundary, (w, item) => w.List(item, (w, item) => w.Double(item)));
            if (Holes != null) w.Key("holes").List(Holes, (w, item) => w.List(item, (w, item) => w.List(item, (w, item) => w.Double(item))));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "boundary": Boundary = r.List(r => r.List(r => r.Double())); break;
                case "holes": Holes = r.List(r => r.List(r => r.List(r => r.Double()))); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadLegendEntry : Message
    {
        public string? Type { get; set; }
        /// <summary>The default is 1.</summary>
        public long? Cost { get; set; }

        internal override void Write(Writer w)
        {
            if (Type != null) w.Key("type").String(Type);
            if (Cost != null) w.Key("cost").Long(Cost.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = r.String(); break;
                case "cost": Cost = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadHeights : Message
    {
        /// <summary>Required.</summary>
        public double Range { get; set; }
        /// <summary>The default is 45.</summary>
        public double? MaxSlope { get; set; }
        /// <summary>The default is 4.</summary>
        public double? SlopeCost { get; set; }
        public double? WaterLevel { get; set; }
        public long? Width { get; set; }
        public MapLoadHeightsByteOrder? ByteOrder { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("range").Double(Range);
            if (MaxSlope != null) w.Key("maxSlope").Double(MaxSlope.Value);
            if (SlopeCost != null) w.Key("slopeCost").Double(SlopeCost.Value);
            if (WaterLevel != null) w.Key("waterLevel").Double(WaterLevel.Value);
            if (Width != null) w.Key("width").Long(Width.Value);
            if (ByteOrder != null) w.Key("byteOrder").Word((int)ByteOrder.Value, Words.MapLoadHeightsByteOrder);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "range": Range = r.Double(); break;
                case "maxSlope": MaxSlope = r.Double(); break;
                case "slopeCost": SlopeCost = r.Double(); break;
                case "waterLevel": WaterLevel = r.Double(); break;
                case "width": Width = r.Long(); break;
                case "byteOrder": ByteOrder = (MapLoadHeightsByteOrder)r.Word(Words.MapLoadHeightsByteOrder); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadClassesEntry : Message
    {
        /// <summary>The default is {}.</summary>
        public Dictionary<string, long>? Costs { get; set; }
        public long? Otherwise { get; set; }
        /// <summary>The default is false.</summary>
        public bool? Flies { get; set; }

        internal override void Write(Writer w)
        {
            if (Costs != null) w.Key("costs").Map(Costs, (w, item) => w.Long(item));
            if (Otherwise != null) w.Key("otherwise").Long(Otherwise.Value);
            if (Flies != null) w.Key("flies").Bool(Flies.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "costs": Costs = r.Map(r => r.Long()); break;
                case "otherwise": Otherwise = r.Long(); break;
                case "flies": Flies = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MapLoadHex : Message
    {
        /// <summary>The default is "pointy".</summary>
        public Orientation? Orientation { get; set; }
        /// <summary>The default is "odd".</summary>
        public Shifted? Shifted { get; set; }

        internal override void Write(Writer w)
        {
            if (Orientation != null) w.Key("orientation").Word((int)Orientation.Value, Words.Orientation);
            if (Shifted != null) w.Key("shifted").Word((int)Shifted.Value, Words.Shifted);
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

    public sealed class MapLoadAreasEntry : Message
    {
        /// <summary>The default is "ground".</summary>
        public string? Type { get; set; }
        /// <summary>The default is 1.</summary>
        public long? Cost { get; set; }

        internal override void Write(Writer w)
        {
            if (Type != null) w.Key("type").String(Type);
            if (Cost != null) w.Key("cost").Long(Cost.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "type": Type = r.String(); break;
                case "cost": Cost = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class BakeSettings : Message
    {
        /// <summary>the width of a voxel; smaller follows walls more closely, and is slower. The default is 0.2.</summary>
        public double? CellSize { get; set; }
        /// <summary>the height of a voxel. The default is 0.2.</summary>
        public double? CellHeight { get; set; }
        /// <summary>the least headroom that a body needs. The default is 2.</summary>
        public double? BodyHeight { get; set; }
        /// <summary>the highest step that a body takes. The default is 0.9.</summary>
        public double? Climb { get; set; }
        /// <summary>the steepest walkable slope, in degrees. The default is 45.</summary>
        public double? Slope { get; set; }
        /// <summary>smaller islands are dropped. The default is 2.5.</summary>
        public double? MinIslandArea { get; set; }
        /// <summary>smaller regions are merged into a neighbour. The default is 16.</summary>
        public double? MergeRegionArea { get; set; }
        /// <summary>longer edges along walls are split; 0 splits none. The default is 0.</summary>
        public double? MaxEdgeLength { get; set; }
        /// <summary>how far an edge may stray from its wall (default: 1.3 cells).</summary>
        public double? MaxEdgeError { get; set; }
        /// <summary>the gap between height samples; 0 takes none (default: 6 cells).</summary>
        public double? DetailSpacing { get; set; }
        /// <summary>how far heights may stray from the floors (default: half a cell height).</summary>
        public double? DetailError { get; set; }
        /// <summary>the side of a tile that is baked at once, in cells. The default is 128.</summary>
        public long? TileCells { get; set; }
        /// <summary>makes links down ledges up to this high (default: the jump height).</summary>
        public double? MaxDrop { get; set; }
        /// <summary>makes links over gaps up to this wide.</summary>
        public double? JumpDistance { get; set; }
        /// <summary>makes links up ledges and over fences up to this high.</summary>
        public double? JumpHeight { get; set; }
        /// <summary>the least distance between links along a ledge (default: 2 body heights).</summary>
        public double? LinkSpacing { get; set; }

        internal override void Write(Writer w)
        {
            if (CellSize != null) w.Key("cellSize").Double(CellSize.Value);
            if (CellHeight != null) w.Key("cellHeight").Double(CellHeight.Value);
            if (BodyHeight != null) w.Key("bodyHeight").Double(BodyHeight.Value);
            if (Climb != null) w.Key("climb").Double(Climb.Value);
            if (Slope != null) w.Key("slope").Double(Slope.Value);
            if (MinIslandArea != null) w.Key("minIslandArea").Double(MinIslandArea.Value);
            if (MergeRegionArea != null) w.Key("mergeRegionArea").Double(MergeRegionArea.Value);
            if (MaxEdgeLength != null) w.Key("maxEdgeLength").Double(MaxEdgeLength.Value);
            if (MaxEdgeError != null) w.Key("maxEdgeError").Double(MaxEdgeError.Value);
            if (DetailSpacing != null) w.Key("detailSpacing").Double(DetailSpacing.Value);
            if (DetailError != null) w.Key("detailError").Double(DetailError.Value);
            if (TileCells != null) w.Key("tileCells").Long(TileCells.Value);
            if (MaxDrop != null) w.Key("maxDrop").Double(MaxDrop.Value);
            if (JumpDistance != null) w.Key("jumpDistance").Double(JumpDistance.Value);
            if (JumpHeight != null) w.Key("jumpHeight").Double(JumpHeight.Value);
            if (LinkSpacing != null) w.Key("linkSpacing").Double(LinkSpacing.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "cellSize": CellSize = r.Double(); break;
                case "cellHeight": CellHeight = r.Double(); break;
                case "bodyHeight": BodyHeight = r.Double(); break;
                case "climb": Climb = r.Double(); break;
                case "slope": Slope = r.Double(); break;
                case "minIslandArea": MinIslandArea = r.Double(); break;
                case "mergeRegionArea": MergeRegionArea = r.Double(); break;
                case "maxEdgeLength": MaxEdgeLength = r.Double(); break;
                case "maxEdgeError": MaxEdgeError = r.Double(); break;
                case "detailSpacing": DetailSpacing = r.Double(); break;
                case "detailError": DetailError = r.Double(); break;
                case "tileCells": TileCells = r.Long(); break;
                case "maxDrop": MaxDrop = r.Double(); break;
                case "jumpDistance": JumpDistance = r.Double(); break;
                case "jumpHeight": JumpHeight = r.Double(); break;
                case "linkSpacing": LinkSpacing = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Load a map that any number of worlds can share.</summary>
    public sealed class MapLoadParams : Request<MapInfo>
    {
        internal override string Method => "map.load";
        internal override bool LacksKey => RequestKey == null;
        internal override object ReadResult(Reader r) => r.Message(new MapInfo());

        /// <summary>Required.</summary>
        public string Name { get; set; } = null!;
        public string? File { get; set; }
        public ReadOnlyMemory<byte>? Data { get; set; }
        public string? FileName { get; set; }
        public Dictionary<string, ReadOnlyMemory<byte>>? Files { get; set; }
        public MapLoadFormat? Format { get; set; }
        public List<string>? Rows { get; set; }
        public MapLoadGrid? Grid { get; set; }
        public MapLoadMesh? Mesh { get; set; }
        /// <summary>It is MapLoadOutline, or List&lt;MapLoadOutline2&gt;.</summary>
        public object? Outline { get; set; }
        public Dictionary<string, MapLoadLegendEntry>? Legend { get; set; }
        public List<string>? Blocked { get; set; }
        public List<string>? BlockedBy { get; set; }
        public List<long>? BlockedTiles { get; set; }
        public List<string>? Floor { get; set; }
        public bool? TileShapes { get; set; }
        /// <summary>It is string, or false.</summary>
        public object? CostProperty { get; set; }
        public long? Subdivide { get; set; }
        /// <summary>It is string, or List&lt;string&gt;.</summary>
        public object? Level { get; set; }
        public MapLoadWalls? Walls { get; set; }
        public MapLoadHeights? Heights { get; set; }
        public Dictionary<string, bool>? Opaque { get; set; }
        public Dictionary<string, MapLoadClassesEntry>? Classes { get; set; }
        public double? CellSize { get; set; }
        public List<double>? Origin { get; set; }
        public long? Landmarks { get; set; }
        public MapLoadHex? Hex { get; set; }
        public MapLoadAs? As { get; set; }
        public MapLoadPolygons? Polygons { get; set; }
        public List<double>? Radii { get; set; }
        public Up? Up { get; set; }
        public double? Scale { get; set; }
        public double? Weld { get; set; }
        public Dictionary<string, MapLoadAreasEntry>? Areas { get; set; }
        public bool? Links { get; set; }
        public List<List<long>>? Tiles { get; set; }
        public long? NavigationLayers { get; set; }
        /// <summary>It is BakeSettings, or bool.</summary>
        public object? Bake { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            if (File != null) w.Key("file").String(File);
            if (Data != null) w.Key("data").Bin<byte>(Data.Value);
            if (FileName != null) w.Key("fileName").String(FileName);
            if (Files != null) w.Key("files").Map(Files, (w, item) => w.Bin<byte>(item));
            if (Format != null) w.Key("format").Word((int)Format.Value, Words.MapLoadFormat);
            if (Rows != null) w.Key("rows").List(Rows, (w, item) => w.String(item));
            if (Grid != null) w.Key("grid").Message(Grid);
            if (Mesh != null) w.Key("mesh").Message(Mesh);
            if (Outline != null) w.Key("outline").Any(Outline);
            if (Legend != null) w.Key("legend").Map(Legend, (w, item) => w.Message(item));
            if (Blocked != null) w.Key("blocked").List(Blocked, (w, item) => w.String(item));
            if (BlockedBy != null) w.Key("blockedBy").List(BlockedBy, (w, item) => w.String(item));
            if (BlockedTiles != null) w.Key("blockedTiles").List(BlockedTiles, (w, item) => w.Long(item));
            if (Floor != null) w.Key("floor").List(Floor, (w, item) => w.String(item));
            if (TileShapes != null) w.Key("tileShapes").Bool(TileShapes.Value);
            if (CostProperty != null) w.Key("costProperty").Any(CostProperty);
            if (Subdivide != null) w.Key("subdivide").Long(Subdivide.Value);
            if (Level != null) w.Key("level").Any(Level);
            if (Walls != null) w.Key("walls").Word((int)Walls.Value, Words.MapLoadWalls);
            if (Heights != null) w.Key("heights").Message(Heights);
            if (Opaque != null) w.Key("opaque").Map(Opaque, (w, item) => w.Bool(item));
            if (Classes != null) w.Key("classes").Map(Classes, (w, item) => w.Message(item));
            if (CellSize != null) w.Key("cellSize").Double(CellSize.Value);
            if (Origin != null) w.Key("origin").List(Origin, (w, item) => w.Double(item));
            if (Landmarks != null) w.Key("landmarks").Long(Landmarks.Value);
            if (Hex != null) w.Key("hex").Message(Hex);
            if (As != null) w.Key("as").Word((int)As.Value, Words.MapLoadAs);
            if (Polygons != null) w.Key("polygons").Word((int)Polygons.Value, Words.MapLoadPolygons);
            if (Radii != null) w.Key("radii").List(Radii, (w, item) => w.Double(item));
            if (Up != null) w.Key("up").Word((int)Up.Value, Words.Up);
            if (Scale != null) w.Key("scale").Double(Scale.Value);
            if (Weld != null) w.Key("weld").Double(Weld.Value);
            if (Areas != null) w.Key("areas").Map(Areas, (w, item) => w.Message(item));
            if (Links != null) w.Key("links").Bool(Links.Value);
            if (Tiles != null) w.Key("tiles").List(Tiles, (w, item) => w.List(item, (w, item) => w.Long(item)));
            if (NavigationLayers != null) w.Key("navigationLayers").Long(NavigationLayers.Value);
            if (Bake != null) w.Key("bake").Any(Bake);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "file": File = r.String(); break;
                case "data": Data = new ReadOnlyMemory<byte>(r.Bin<byte>()); break;
                case "fileName": FileName = r.String(); break;
                case "files": Files = r.Map(r => new ReadOnlyMemory<byte>(r.Bin<byte>())); break;
                case "format": Format = (MapLoadFormat)r.Word(Words.MapLoadFormat); break;
                case "rows": Rows = r.List(r => r.String()); break;
                case "grid": Grid = r.Message(new MapLoadGrid()); break;
                case "mesh": Mesh = r.Message(new MapLoadMesh()); break;
                case "outline": Outline = r.Any(); break;
                case "legend": Legend = r.Map(r => r.Message(new MapLoadLegendEntry())); break;
                case "blocked": Blocked = r.List(r => r.String()); break;
                case "blockedBy": BlockedBy = r.List(r => r.String()); break;
                case "blockedTiles": BlockedTiles = r.List(r => r.Long()); break;
                case "floor": Floor = r.List(r => r.String()); break;
                case "tileShapes": TileShapes = r.Bool(); break;
                case "costProperty": CostProperty = r.Any(); break;
                case "subdivide": Subdivide = r.Long(); break;
                case "level": Level = r.Any(); break;
                case "walls": Walls = (MapLoadWalls)r.Word(Words.MapLoadWalls); break;
                case "heights": Heights = r.Message(new MapLoadHeights()); break;
                case "opaque": Opaque = r.Map(r => r.Bool()); break;
                case "classes": Classes = r.Map(r => r.Message(new MapLoadClassesEntry())); break;
                case "cellSize": CellSize = r.Double(); break;
                case "origin": Origin = r.List(r => r.Double()); break;
                case "landmarks": Landmarks = r.Long(); break;
                case "hex": Hex = r.Message(new MapLoadHex()); break;
                case "as": As = (MapLoadAs)r.Word(Words.MapLoadAs); break;
                case "polygons": Polygons = (MapLoadPolygons)r.Word(Words.MapLoadPolygons); break;
                case "radii": Radii = r.List(r => r.Double()); break;
                case "up": Up = (Up)r.Word(Words.Up); break;
                case "scale": Scale = r.Double(); break;
                case "weld": Weld = r.Double(); break;
                case "areas": Areas = r.Map(r => r.Message(new MapLoadAreasEntry())); break;
                case "links": Links = r.Bool(); break;
                case "tiles": Tiles = r.List(r => r.List(r => r.Long())); break;
                case "navigationLayers": NavigationLayers = r.Long(); break;
                case "bake": Bake = r.Any(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>List the loaded maps and the worlds on each.</summary>
    public sealed class MapListParams : Request<MapListResult>
    {
        internal override string Method => "map.list";
        internal override object ReadResult(Reader r) => r.Message(new MapListResult());
    }

    /// <summary>Free a map that no world uses.</summary>
    public sealed class MapUnloadParams : Request<MapUnloadResult>
    {
        internal override string Method => "map.unload";
        internal override bool LacksKey => RequestKey == null;
        internal override object ReadResult(Reader r) => r.Message(new MapUnloadResult());

        /// <summary>Required.</summary>
        public string Name { get; set; } = null!;
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("name").String(Name);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "name": Name = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class Profile : Message
    {
        public double? Radius { get; set; }
        public double? Speed { get; set; }
        public double? Acceleration { get; set; }
        public double? TurnRate { get; set; }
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
        public double? VisibleWithin { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public long? Kind { get; set; }
        public long? TargetPriority { get; set; }
        public Targets? Targets { get; set; }
        public List<long>? TargetKinds { get; set; }
        public List<long>? PreferredKinds { get; set; }
        /// <summary>It is string, or false.</summary>
        public object? Mind { get; set; }

        internal override void Write(Writer w)
        {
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
            if (Mind != null) w.Key("mind").Any(Mind);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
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
                case "mind": Mind = r.Any(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class LevelOfDetail : Message
    {
        public double? Near { get; set; }
        public double? Far { get; set; }
        public double? Hysteresis { get; set; }
        public Tier? Unobserved { get; set; }
        public long? MidPeriod { get; set; }
        public long? FarPeriod { get; set; }
        public long? NearCap { get; set; }
        public long? MidCap { get; set; }

        internal override void Write(Writer w)
        {
            if (Near != null) w.Key("near").Double(Near.Value);
            if (Far != null) w.Key("far").Double(Far.Value);
            if (Hysteresis != null) w.Key("hysteresis").Double(Hysteresis.Value);
            if (Unobserved != null) w.Key("unobserved").Word((int)Unobserved.Value, Words.Tier);
            if (MidPeriod != null) w.Key("midPeriod").Long(MidPeriod.Value);
            if (FarPeriod != null) w.Key("farPeriod").Long(FarPeriod.Value);
            if (NearCap != null) w.Key("nearCap").Long(NearCap.Value);
            if (MidCap != null) w.Key("midCap").Long(MidCap.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "near": Near = r.Double(); break;
                case "far": Far = r.Double(); break;
                case "hysteresis": Hysteresis = r.Double(); break;
                case "unobserved": Unobserved = (Tier)r.Word(Words.Tier); break;
                case "midPeriod": MidPeriod = r.Long(); break;
                case "farPeriod": FarPeriod = r.Long(); break;
                case "nearCap": NearCap = r.Long(); break;
                case "midCap": MidCap = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WorldCreateInputTolerance : Message
    {
        public double? Seconds { get; set; }
        public double? Distance { get; set; }
        public double? Height { get; set; }

        internal override void Write(Writer w)
        {
            if (Seconds != null) w.Key("seconds").Double(Seconds.Value);
            if (Distance != null) w.Key("distance").Double(Distance.Value);
            if (Height != null) w.Key("height").Double(Height.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "seconds": Seconds = r.Double(); break;
                case "distance": Distance = r.Double(); break;
                case "height": Height = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Make an empty world on a loaded map.</summary>
    public sealed class WorldCreateParams : Request<WorldCreateResult>
    {
        internal override string Method => "world.create";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldCreateResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Map { get; set; } = null!;
        /// <summary>The default is "manual".</summary>
        public Clock? Clock { get; set; }
        /// <summary>The default is 20.</summary>
        public double? TickRate { get; set; }
        /// <summary>The default is 0.</summary>
        public long? Seed { get; set; }
        public Dictionary<string, Profile>? Profiles { get; set; }
        public long? RouteBudget { get; set; }
        /// <summary>The default is 10.</summary>
        public double? StuckSeconds { get; set; }
        public LevelOfDetail? Lod { get; set; }
        public double? Gravity { get; set; }
        public WorldCreateInputTolerance? InputTolerance { get; set; }
        public double? HistorySeconds { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("map").String(Map);
            if (Clock != null) w.Key("clock").Word((int)Clock.Value, Words.Clock);
            if (TickRate != null) w.Key("tickRate").Double(TickRate.Value);
            if (Seed != null) w.Key("seed").Long(Seed.Value);
            if (Profiles != null) w.Key("profiles").Map(Profiles, (w, item) => w.Message(item));
            if (RouteBudget != null) w.Key("routeBudget").Long(RouteBudget.Value);
            if (StuckSeconds != null) w.Key("stuckSeconds").Double(StuckSeconds.Value);
            if (Lod != null) w.Key("lod").Message(Lod);
            if (Gravity != null) w.Key("gravity").Double(Gravity.Value);
            if (InputTolerance != null) w.Key("inputTolerance").Message(InputTolerance);
            if (HistorySeconds != null) w.Key("historySeconds").Double(HistorySeconds.Value);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "map": Map = r.String(); break;
                case "clock": Clock = (Clock)r.Word(Words.Clock); break;
                case "tickRate": TickRate = r.Double(); break;
                case "seed": Seed = r.Long(); break;
                case "profiles": Profiles = r.Map(r => r.Message(new Profile())); break;
                case "routeBudget": RouteBudget = r.Long(); break;
                case "stuckSeconds": StuckSeconds = r.Double(); break;
                case "lod": Lod = r.Message(new LevelOfDetail()); break;
                case "gravity": Gravity = r.Double(); break;
                case "inputTolerance": InputTolerance = r.Message(new WorldCreateInputTolerance()); break;
                case "historySeconds": HistorySeconds = r.Double(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Run ticks, and collect the events since the previous step.</summary>
    public sealed class WorldStepParams : Request<WorldStepResult>
    {
        internal override string Method => "world.step";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldStepResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 1.</summary>
        public long? Ticks { get; set; }
        public bool? Collect { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Ticks != null) w.Key("ticks").Long(Ticks.Value);
            if (Collect != null) w.Key("collect").Bool(Collect.Value);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ticks": Ticks = r.Long(); break;
                case "collect": Collect = r.Bool(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Stop a realtime world's clock. It still takes calls, and may be stepped.</summary>
    public sealed class WorldPauseParams : Request<WorldPauseResult>
    {
        internal override string Method => "world.pause";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldPauseResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Start a paused world's clock again.</summary>
    public sealed class WorldResumeParams : Request<WorldResumeResult>
    {
        internal override string Method => "world.resume";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldResumeResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Hash all simulated state.</summary>
    public sealed class WorldHashParams : Request<WorldHashResult>
    {
        internal override string Method => "world.hash";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldHashResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Save a world, with its pending orders and undelivered events.</summary>
    public sealed class WorldSnapshotParams : Request<WorldSnapshotResult>
    {
        internal override string Method => "world.snapshot";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldSnapshotResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Make a world from a snapshot, which is <c>data</c> or else what was uploaded for it.</summary>
    public sealed class WorldRestoreParams : Request<WorldRestoreResult>
    {
        internal override string Method => "world.restore";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldRestoreResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public ReadOnlyMemory<byte>? Data { get; set; }
        /// <summary>The default is false.</summary>
        public bool? Remap { get; set; }
        public Clock? Clock { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Data != null) w.Key("data").Bin<byte>(Data.Value);
            if (Remap != null) w.Key("remap").Bool(Remap.Value);
            if (Clock != null) w.Key("clock").Word((int)Clock.Value, Words.Clock);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "data": Data = new ReadOnlyMemory<byte>(r.Bin<byte>()); break;
                case "remap": Remap = r.Bool(); break;
                case "clock": Clock = (Clock)r.Word(Words.Clock); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Send a part of a snapshot that is too large for one message, ahead of <c>world.restore</c>.</summary>
    public sealed class WorldUploadParams : Request<WorldUploadResult>
    {
        internal override string Method => "world.upload";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldUploadResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public long Offset { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<byte> Data { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("offset").Long(Offset);
            w.Key("data").Bin<byte>(Data);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "offset": Offset = r.Long(); break;
                case "data": Data = new ReadOnlyMemory<byte>(r.Bin<byte>()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>End a world and free what it holds.</summary>
    public sealed class WorldDestroyParams : Request<WorldDestroyResult>
    {
        internal override string Method => "world.destroy";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldDestroyResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>List the worlds.</summary>
    public sealed class WorldListParams : Request<WorldListResult>
    {
        internal override string Method => "world.list";
        internal override object ReadResult(Reader r) => r.Message(new WorldListResult());
    }

    /// <summary>Report counts, tick times and lateness.</summary>
    public sealed class WorldStatsParams : Request<WorldStats>
    {
        internal override string Method => "world.stats";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new WorldStats());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public long? TicksAfter { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (TicksAfter != null) w.Key("ticksAfter").Long(TicksAfter.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ticksAfter": TicksAfter = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read the events after a cursor, without using them up.</summary>
    public sealed class EventsReadParams : Request<EventsReadResult>
    {
        internal override string Method => "events.read";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new EventsReadResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public long? After { get; set; }
        /// <summary>The default is 10000.</summary>
        public long? Limit { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (After != null) w.Key("after").Long(After.Value);
            if (Limit != null) w.Key("limit").Long(Limit.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "after": After = r.Long(); break;
                case "limit": Limit = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsSpawnAgent : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        public string? Profile { get; set; }
        public double? Radius { get; set; }
        public double? Speed { get; set; }
        public double? Acceleration { get; set; }
        public double? TurnRate { get; set; }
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
        public double? VisibleWithin { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public long? Kind { get; set; }
        public long? TargetPriority { get; set; }
        public Targets? Targets { get; set; }
        public List<long>? TargetKinds { get; set; }
        public List<long>? PreferredKinds { get; set; }
        /// <summary>It is string, or false.</summary>
        public object? Mind { get; set; }
        public long? Team { get; set; }
        public Point? Heading { get; set; }
        public Point? Home { get; set; }
        public Pin? Pin { get; set; }
        /// <summary>Required.</summary>
        public Point At { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (Profile != null) w.Key("profile").String(Profile);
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
            if (Mind != null) w.Key("mind").Any(Mind);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (Heading != null) w.Key("heading").Point(Heading.Value);
            if (Home != null) w.Key("home").Point(Home.Value);
            if (Pin != null) w.Key("pin").Word((int)Pin.Value, Words.Pin);
            w.Key("at").Point(At);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "profile": Profile = r.String(); break;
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
                case "mind": Mind = r.Any(); break;
                case "team": Team = r.Long(); break;
                case "heading": Heading = r.Point(); break;
                case "home": Home = r.Point(); break;
                case "pin": Pin = (Pin)r.Word(Words.Pin); break;
                case "at": At = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Add agents.</summary>
    public sealed class AgentsSpawnParams : Request<BatchResult>
    {
        internal override string Method => "agents.spawn";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<AgentsSpawnAgent> Agents { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("agents").List(Agents, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "agents": Agents = r.List(r => r.Message(new AgentsSpawnAgent())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsSetAgent : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        public string? Profile { get; set; }
        public double? Radius { get; set; }
        public double? Speed { get; set; }
        public double? Acceleration { get; set; }
        public double? TurnRate { get; set; }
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
        public double? VisibleWithin { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public long? Kind { get; set; }
        public long? TargetPriority { get; set; }
        public Targets? Targets { get; set; }
        public List<long>? TargetKinds { get; set; }
        public List<long>? PreferredKinds { get; set; }
        /// <summary>It is string, or false.</summary>
        public object? Mind { get; set; }
        public long? Team { get; set; }
        public Point? Heading { get; set; }
        public Point? Home { get; set; }
        public Pin? Pin { get; set; }
        public Point? At { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (Profile != null) w.Key("profile").String(Profile);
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
            if (Mind != null) w.Key("mind").Any(Mind);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (Heading != null) w.Key("heading").Point(Heading.Value);
            if (Home != null) w.Key("home").Point(Home.Value);
            if (Pin != null) w.Key("pin").Word((int)Pin.Value, Words.Pin);
            if (At != null) w.Key("at").Point(At.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "profile": Profile = r.String(); break;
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
                case "mind": Mind = r.Any(); break;
                case "team": Team = r.Long(); break;
                case "heading": Heading = r.Point(); break;
                case "home": Home = r.Point(); break;
                case "pin": Pin = (Pin)r.Word(Words.Pin); break;
                case "at": At = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Change the given fields of agents. Their orders go on.</summary>
    public sealed class AgentsSetParams : Request<BatchResult>
    {
        internal override string Method => "agents.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<AgentsSetAgent> Agents { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("agents").List(Agents, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "agents": Agents = r.List(r => r.Message(new AgentsSetAgent())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Remove agents, and cancel their orders.</summary>
    public sealed class AgentsRemoveParams : Request<BatchResult>
    {
        internal override string Method => "agents.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsGetColumns : Message
    {
        public ReadOnlyMemory<uint>? Ids { get; set; }

        internal override void Write(Writer w)
        {
            if (Ids != null) w.Key("ids").Bin<uint>(Ids.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "ids": Ids = new ReadOnlyMemory<uint>(r.Bin<uint>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read agents: those named, or all in order of id.</summary>
    public sealed class AgentsGetParams : Request<AgentsGetResult>
    {
        internal override string Method => "agents.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new AgentsGetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public List<long>? Ids { get; set; }
        public AgentsGetColumns? Columns { get; set; }
        /// <summary>The default is false.</summary>
        public bool? Detail { get; set; }
        public long? AtTick { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Ids != null) w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Detail != null) w.Key("detail").Bool(Detail.Value);
            if (AtTick != null) w.Key("atTick").Long(AtTick.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "columns": Columns = r.Message(new AgentsGetColumns()); break;
                case "detail": Detail = r.Bool(); break;
                case "atTick": AtTick = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsFindQuery : Message
    {
        public Point? At { get; set; }
        public long? Agent { get; set; }
        public List<Point>? Box { get; set; }
        public double? Radius { get; set; }
        public long? Nearest { get; set; }
        public List<long>? Teams { get; set; }
        public List<long>? ExceptTeams { get; set; }
        public (double, double)? Heights { get; set; }
        public bool? SameStorey { get; set; }

        internal override void Write(Writer w)
        {
            if (At != null) w.Key("at").Point(At.Value);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Box != null) w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Nearest != null) w.Key("nearest").Long(Nearest.Value);
            if (Teams != null) w.Key("teams").List(Teams, (w, item) => w.Long(item));
            if (ExceptTeams != null) w.Key("exceptTeams").List(ExceptTeams, (w, item) => w.Long(item));
            if (Heights != null) w.Key("heights").Pair(Heights.Value, (w, item) => w.Double(item));
            if (SameStorey != null) w.Key("sameStorey").Bool(SameStorey.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Point(); break;
                case "agent": Agent = r.Long(); break;
                case "box": Box = r.List(r => r.Point()); break;
                case "radius": Radius = r.Double(); break;
                case "nearest": Nearest = r.Long(); break;
                case "teams": Teams = r.List(r => r.Long()); break;
                case "exceptTeams": ExceptTeams = r.List(r => r.Long()); break;
                case "heights": Heights = r.Pair(r => r.Double()); break;
                case "sameStorey": SameStorey = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsFindColumns : Message
    {
        public ReadOnlyMemory<double>? At { get; set; }
        public ReadOnlyMemory<uint>? Agent { get; set; }
        public ReadOnlyMemory<double>? Box { get; set; }
        public ReadOnlyMemory<double>? Radius { get; set; }
        public ReadOnlyMemory<uint>? Nearest { get; set; }
        public List<long>? Teams { get; set; }
        public List<long>? ExceptTeams { get; set; }
        public (double, double)? Heights { get; set; }
        public bool? SameStorey { get; set; }

        internal override void Write(Writer w)
        {
            if (At != null) w.Key("at").Bin<double>(At.Value);
            if (Agent != null) w.Key("agent").Bin<uint>(Agent.Value);
            if (Box != null) w.Key("box").Bin<double>(Box.Value);
            if (Radius != null) w.Key("radius").Bin<double>(Radius.Value);
            if (Nearest != null) w.Key("nearest").Bin<uint>(Nearest.Value);
            if (Teams != null) w.Key("teams").List(Teams, (w, item) => w.Long(item));
            if (ExceptTeams != null) w.Key("exceptTeams").List(ExceptTeams, (w, item) => w.Long(item));
            if (Heights != null) w.Key("heights").Pair(Heights.Value, (w, item) => w.Double(item));
            if (SameStorey != null) w.Key("sameStorey").Bool(SameStorey.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "agent": Agent = new ReadOnlyMemory<uint>(r.Bin<uint>()); break;
                case "box": Box = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "radius": Radius = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "nearest": Nearest = new ReadOnlyMemory<uint>(r.Bin<uint>()); break;
                case "teams": Teams = r.List(r => r.Long()); break;
                case "exceptTeams": ExceptTeams = r.List(r => r.Long()); break;
                case "heights": Heights = r.Pair(r => r.Double()); break;
                case "sameStorey": SameStorey = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Find the agents within a radius or a box, or the nearest few.</summary>
    public sealed class AgentsFindParams : Request<AgentsFindResult>
    {
        internal override string Method => "agents.find";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new AgentsFindResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public List<AgentsFindQuery>? Queries { get; set; }
        public AgentsFindColumns? Columns { get; set; }
        /// <summary>The default is 1000.</summary>
        public long? Limit { get; set; }
        public long? AtTick { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Limit != null) w.Key("limit").Long(Limit.Value);
            if (AtTick != null) w.Key("atTick").Long(AtTick.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "queries": Queries = r.List(r => r.Message(new AgentsFindQuery())); break;
                case "columns": Columns = r.Message(new AgentsFindColumns()); break;
                case "limit": Limit = r.Long(); break;
                case "atTick": AtTick = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MoveOrderAreaCircle : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>Required.</summary>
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

    public sealed class MoveOrderArea : Message
    {
        public List<Point>? Box { get; set; }
        public MoveOrderAreaCircle? Circle { get; set; }
        public List<Point>? Polygon { get; set; }

        internal override void Write(Writer w)
        {
            if (Box != null) w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Circle != null) w.Key("circle").Message(Circle);
            if (Polygon != null) w.Key("polygon").List(Polygon, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "box": Box = r.List(r => r.Point()); break;
                case "circle": Circle = r.Message(new MoveOrderAreaCircle()); break;
                case "polygon": Polygon = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MoveOrder : Order
    {
        public MoveOrder() => Type = OrderType.Move;

        public Point? To { get; set; }
        public MoveOrderArea? Area { get; set; }
        public long? Obstacle { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (To != null) w.Key("to").Point(To.Value);
            if (Area != null) w.Key("area").Message(Area);
            if (Obstacle != null) w.Key("obstacle").Long(Obstacle.Value);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                case "area": Area = r.Message(new MoveOrderArea()); break;
                case "obstacle": Obstacle = r.Long(); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ChaseOrder : Order
    {
        public ChaseOrder() => Type = OrderType.Chase;

        public long? Target { get; set; }
        public long? Obstacle { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public double? GiveUpAt { get; set; }
        public bool? BySight { get; set; }
        public ChaseOrderUntil? Until { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (Obstacle != null) w.Key("obstacle").Long(Obstacle.Value);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (MinRange != null) w.Key("minRange").Double(MinRange.Value);
            if (GiveUpAt != null) w.Key("giveUpAt").Double(GiveUpAt.Value);
            if (BySight != null) w.Key("bySight").Bool(BySight.Value);
            if (Until != null) w.Key("until").Word((int)Until.Value, Words.ChaseOrderUntil);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "target": Target = r.Long(); break;
                case "obstacle": Obstacle = r.Long(); break;
                case "range": Range = r.Double(); break;
                case "minRange": MinRange = r.Double(); break;
                case "giveUpAt": GiveUpAt = r.Double(); break;
                case "bySight": BySight = r.Bool(); break;
                case "until": Until = (ChaseOrderUntil)r.Word(Words.ChaseOrderUntil); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FollowOrder : Order
    {
        public FollowOrder() => Type = OrderType.Follow;

        /// <summary>Required.</summary>
        public long Target { get; set; }
        public double? Range { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("target").Long(Target);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "target": Target = r.Long(); break;
                case "range": Range = r.Double(); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AttackMoveOrderAreaCircle : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>Required.</summary>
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

    public sealed class AttackMoveOrderArea : Message
    {
        public List<Point>? Box { get; set; }
        public AttackMoveOrderAreaCircle? Circle { get; set; }
        public List<Point>? Polygon { get; set; }

        internal override void Write(Writer w)
        {
            if (Box != null) w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Circle != null) w.Key("circle").Message(Circle);
            if (Polygon != null) w.Key("polygon").List(Polygon, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "box": Box = r.List(r => r.Point()); break;
                case "circle": Circle = r.Message(new AttackMoveOrderAreaCircle()); break;
                case "polygon": Polygon = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AttackMoveOrder : Order
    {
        public AttackMoveOrder() => Type = OrderType.AttackMove;

        public Point? To { get; set; }
        public AttackMoveOrderArea? Area { get; set; }
        public long? Obstacle { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public double? Leash { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (To != null) w.Key("to").Point(To.Value);
            if (Area != null) w.Key("area").Message(Area);
            if (Obstacle != null) w.Key("obstacle").Long(Obstacle.Value);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (MinRange != null) w.Key("minRange").Double(MinRange.Value);
            if (Leash != null) w.Key("leash").Double(Leash.Value);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                case "area": Area = r.Message(new AttackMoveOrderArea()); break;
                case "obstacle": Obstacle = r.Long(); break;
                case "range": Range = r.Double(); break;
                case "minRange": MinRange = r.Double(); break;
                case "leash": Leash = r.Double(); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PatrolOrder : Order
    {
        public PatrolOrder() => Type = OrderType.Patrol;

        /// <summary>Required.</summary>
        public List<Point> Points { get; set; } = new();
        public PatrolOrderMode? Mode { get; set; }
        public long? Laps { get; set; }
        public long? Start { get; set; }
        public double? Pause { get; set; }
        public bool? Fight { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public double? Leash { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("points").List(Points, (w, item) => w.Point(item));
            if (Mode != null) w.Key("mode").Word((int)Mode.Value, Words.PatrolOrderMode);
            if (Laps != null) w.Key("laps").Long(Laps.Value);
            if (Start != null) w.Key("start").Long(Start.Value);
            if (Pause != null) w.Key("pause").Double(Pause.Value);
            if (Fight != null) w.Key("fight").Bool(Fight.Value);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (MinRange != null) w.Key("minRange").Double(MinRange.Value);
            if (Leash != null) w.Key("leash").Double(Leash.Value);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "points": Points = r.List(r => r.Point()); break;
                case "mode": Mode = (PatrolOrderMode)r.Word(Words.PatrolOrderMode); break;
                case "laps": Laps = r.Long(); break;
                case "start": Start = r.Long(); break;
                case "pause": Pause = r.Double(); break;
                case "fight": Fight = r.Bool(); break;
                case "range": Range = r.Double(); break;
                case "minRange": MinRange = r.Double(); break;
                case "leash": Leash = r.Double(); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GuardOrder : Order
    {
        public GuardOrder() => Type = OrderType.Guard;

        public Point? At { get; set; }
        public long? Target { get; set; }
        public double? Leash { get; set; }
        public double? Range { get; set; }
        public double? MinRange { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (At != null) w.Key("at").Point(At.Value);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (Leash != null) w.Key("leash").Double(Leash.Value);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (MinRange != null) w.Key("minRange").Double(MinRange.Value);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Point(); break;
                case "target": Target = r.Long(); break;
                case "leash": Leash = r.Double(); break;
                case "range": Range = r.Double(); break;
                case "minRange": MinRange = r.Double(); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FleeOrder : Order
    {
        public FleeOrder() => Type = OrderType.Flee;

        public Point? From { get; set; }
        public long? Target { get; set; }
        public double? Distance { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (From != null) w.Key("from").Point(From.Value);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (Distance != null) w.Key("distance").Double(Distance.Value);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "target": Target = r.Long(); break;
                case "distance": Distance = r.Double(); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WanderOrder : Order
    {
        public WanderOrder() => Type = OrderType.Wander;

        public Point? Home { get; set; }
        public double? Radius { get; set; }
        public (double, double)? Pause { get; set; }
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Home != null) w.Key("home").Point(Home.Value);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Pause != null) w.Key("pause").Pair(Pause.Value, (w, item) => w.Double(item));
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "home": Home = r.Point(); break;
                case "radius": Radius = r.Double(); break;
                case "pause": Pause = r.Pair(r => r.Double()); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathOrder : Order
    {
        public PathOrder() => Type = OrderType.Path;

        /// <summary>Required.</summary>
        public List<Point> Points { get; set; } = new();
        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        public Routing? Routing { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        public bool? KeepTogether { get; set; }
        public Formation? Formation { get; set; }
        public double? Spacing { get; set; }
        public Point? Facing { get; set; }
        public bool? March { get; set; }
        public Priority? Priority { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("points").List(Points, (w, item) => w.Point(item));
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            if (Routing != null) w.Key("routing").Word((int)Routing.Value, Words.Routing);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (KeepTogether != null) w.Key("keepTogether").Bool(KeepTogether.Value);
            if (Formation != null) w.Key("formation").Word((int)Formation.Value, Words.Formation);
            if (Spacing != null) w.Key("spacing").Double(Spacing.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
            if (March != null) w.Key("march").Bool(March.Value);
            if (Priority != null) w.Key("priority").Word((int)Priority.Value, Words.Priority);
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "points": Points = r.List(r => r.Point()); break;
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "routing": Routing = (Routing)r.Word(Words.Routing); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "keepTogether": KeepTogether = r.Bool(); break;
                case "formation": Formation = (Formation)r.Word(Words.Formation); break;
                case "spacing": Spacing = r.Double(); break;
                case "facing": Facing = r.Point(); break;
                case "march": March = r.Bool(); break;
                case "priority": Priority = (Priority)r.Word(Words.Priority); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SeekBehaviour : Behaviour
    {
        public SeekBehaviour() => Type = BehaviourType.Seek;

        public Point? To { get; set; }
        public long? Target { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (To != null) w.Key("to").Point(To.Value);
            if (Target != null) w.Key("target").Long(Target.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                case "target": Target = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FleeBehaviour : Behaviour
    {
        public FleeBehaviour() => Type = BehaviourType.Flee;

        public Point? To { get; set; }
        public long? Target { get; set; }
        public double? Within { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (To != null) w.Key("to").Point(To.Value);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (Within != null) w.Key("within").Double(Within.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                case "target": Target = r.Long(); break;
                case "within": Within = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ArriveBehaviour : Behaviour
    {
        public ArriveBehaviour() => Type = BehaviourType.Arrive;

        public Point? To { get; set; }
        public long? Target { get; set; }
        public double? Slowing { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (To != null) w.Key("to").Point(To.Value);
            if (Target != null) w.Key("target").Long(Target.Value);
            if (Slowing != null) w.Key("slowing").Double(Slowing.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                case "target": Target = r.Long(); break;
                case "slowing": Slowing = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PursueBehaviour : Behaviour
    {
        public PursueBehaviour() => Type = BehaviourType.Pursue;

        /// <summary>Required.</summary>
        public long Target { get; set; }
        public double? LookAhead { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("target").Long(Target);
            if (LookAhead != null) w.Key("lookAhead").Double(LookAhead.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "target": Target = r.Long(); break;
                case "lookAhead": LookAhead = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class EvadeBehaviour : Behaviour
    {
        public EvadeBehaviour() => Type = BehaviourType.Evade;

        /// <summary>Required.</summary>
        public long Target { get; set; }
        public double? LookAhead { get; set; }
        public double? Within { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("target").Long(Target);
            if (LookAhead != null) w.Key("lookAhead").Double(LookAhead.Value);
            if (Within != null) w.Key("within").Double(Within.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "target": Target = r.Long(); break;
                case "lookAhead": LookAhead = r.Double(); break;
                case "within": Within = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class WanderBehaviour : Behaviour
    {
        public WanderBehaviour() => Type = BehaviourType.Wander;

        public double? Jitter { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Jitter != null) w.Key("jitter").Double(Jitter.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "jitter": Jitter = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathBehaviour : Behaviour
    {
        public PathBehaviour() => Type = BehaviourType.Path;

        /// <summary>Required.</summary>
        public List<Point> Points { get; set; } = new();
        public bool? Loop { get; set; }
        public double? LookAhead { get; set; }
        public double? Tolerance { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("points").List(Points, (w, item) => w.Point(item));
            if (Loop != null) w.Key("loop").Bool(Loop.Value);
            if (LookAhead != null) w.Key("lookAhead").Double(LookAhead.Value);
            if (Tolerance != null) w.Key("tolerance").Double(Tolerance.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "points": Points = r.List(r => r.Point()); break;
                case "loop": Loop = r.Bool(); break;
                case "lookAhead": LookAhead = r.Double(); break;
                case "tolerance": Tolerance = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SeparationOrCohesionOrAlignmentBehaviour : Behaviour
    {
        public SeparationOrCohesionOrAlignmentBehaviour(BehaviourType type = BehaviourType.Unknown) => Type = type;

        public double? Radius { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "radius": Radius = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AvoidObstaclesBehaviour : Behaviour
    {
        public AvoidObstaclesBehaviour() => Type = BehaviourType.AvoidObstacles;

        public double? Distance { get; set; }
        public double? Angle { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Distance != null) w.Key("distance").Double(Distance.Value);
            if (Angle != null) w.Key("angle").Double(Angle.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "distance": Distance = r.Double(); break;
                case "angle": Angle = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AvoidWallsBehaviour : Behaviour
    {
        public AvoidWallsBehaviour() => Type = BehaviourType.AvoidWalls;

        public double? Distance { get; set; }
        public AvoidWallsBehaviourProbe? Probe { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Distance != null) w.Key("distance").Double(Distance.Value);
            if (Probe != null) w.Key("probe").Word((int)Probe.Value, Words.AvoidWallsBehaviourProbe);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "distance": Distance = r.Double(); break;
                case "probe": Probe = (AvoidWallsBehaviourProbe)r.Word(Words.AvoidWallsBehaviourProbe); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SteerOrder : Order
    {
        public SteerOrder() => Type = OrderType.Steer;

        public double? Timeout { get; set; }
        public double? Speed { get; set; }
        /// <summary>Required.</summary>
        public List<Behaviour> Behaviours { get; set; } = new();
        public double? MaxForce { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public bool? OverridesInputs { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Timeout != null) w.Key("timeout").Double(Timeout.Value);
            if (Speed != null) w.Key("speed").Double(Speed.Value);
            w.Key("behaviours").List(Behaviours, (w, item) => w.Message(item));
            if (MaxForce != null) w.Key("maxForce").Double(MaxForce.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (OverridesInputs != null) w.Key("overridesInputs").Bool(OverridesInputs.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "timeout": Timeout = r.Double(); break;
                case "speed": Speed = r.Double(); break;
                case "behaviours": Behaviours = r.List(r => Behaviour.ReadOne(r)); break;
                case "maxForce": MaxForce = r.Double(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "overridesInputs": OverridesInputs = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class StopOrder : Order
    {
        public StopOrder() => Type = OrderType.Stop;
    }

    public sealed class HoldOrder : Order
    {
        public HoldOrder() => Type = OrderType.Hold;

        public double? Range { get; set; }
        public double? MinRange { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Range != null) w.Key("range").Double(Range.Value);
            if (MinRange != null) w.Key("minRange").Double(MinRange.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "range": Range = r.Double(); break;
                case "minRange": MinRange = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Give orders to agents.</summary>
    public sealed class OrdersSubmitParams : Request<OrdersSubmitResult>
    {
        internal override string Method => "orders.submit";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new OrdersSubmitResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<Order> Orders { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("orders").List(Orders, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "orders": Orders = r.List(r => Order.ReadOne(r)); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TeleportForce : Force
    {
        public TeleportForce() => Type = ForceType.Teleport;

        /// <summary>Required.</summary>
        public Point To { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("to").Point(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class KnockBackForce : Force
    {
        public KnockBackForce() => Type = ForceType.KnockBack;

        /// <summary>Required.</summary>
        public Point By { get; set; }
        /// <summary>The default is 0.25.</summary>
        public double? Seconds { get; set; }
        public bool? Falls { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("by").Point(By);
            if (Seconds != null) w.Key("seconds").Double(Seconds.Value);
            if (Falls != null) w.Key("falls").Bool(Falls.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "by": By = r.Point(); break;
                case "seconds": Seconds = r.Double(); break;
                case "falls": Falls = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RootForce : Force
    {
        public RootForce() => Type = ForceType.Root;

        /// <summary>Required.</summary>
        public double Seconds { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("seconds").Double(Seconds);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "seconds": Seconds = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class SlowForce : Force
    {
        public SlowForce() => Type = ForceType.Slow;

        /// <summary>Required.</summary>
        public double Factor { get; set; }
        /// <summary>Required.</summary>
        public double Seconds { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("factor").Double(Factor);
            w.Key("seconds").Double(Seconds);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "factor": Factor = r.Double(); break;
                case "seconds": Seconds = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class FightForce : Force
    {
        public FightForce() => Type = ForceType.Fight;

        /// <summary>Required.</summary>
        public double Seconds { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("seconds").Double(Seconds);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "seconds": Seconds = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Teleport, knock back, root or slow agents, or mark them as in a fight. Their orders go on afterward.</summary>
    public sealed class AgentsForceParams : Request<BatchResult>
    {
        internal override string Method => "agents.force";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<Force> Forces { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("forces").List(Forces, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "forces": Forces = r.List(r => Force.ReadOne(r)); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AvatarsInputInput : Message
    {
        /// <summary>Required.</summary>
        public long Agent { get; set; }
        /// <summary>Required.</summary>
        public long Number { get; set; }
        public long? Session { get; set; }
        public Point? Direction { get; set; }
        public double? Seconds { get; set; }
        public bool? Jump { get; set; }
        public Point? At { get; set; }
        public Point? Facing { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("agent").Long(Agent);
            w.Key("number").Long(Number);
            if (Session != null) w.Key("session").Long(Session.Value);
            if (Direction != null) w.Key("direction").Point(Direction.Value);
            if (Seconds != null) w.Key("seconds").Double(Seconds.Value);
            if (Jump != null) w.Key("jump").Bool(Jump.Value);
            if (At != null) w.Key("at").Point(At.Value);
            if (Facing != null) w.Key("facing").Point(Facing.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "number": Number = r.Long(); break;
                case "session": Session = r.Long(); break;
                case "direction": Direction = r.Point(); break;
                case "seconds": Seconds = r.Double(); break;
                case "jump": Jump = r.Bool(); break;
                case "at": At = r.Point(); break;
                case "facing": Facing = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Carry out players' numbered inputs, and say where each has left its agent.</summary>
    public sealed class AvatarsInputParams : Request<AvatarsInputResult>
    {
        internal override string Method => "avatars.input";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new AvatarsInputResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<AvatarsInputInput> Inputs { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("inputs").List(Inputs, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "inputs": Inputs = r.List(r => r.Message(new AvatarsInputInput())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TeamsSetTeam : Message
    {
        /// <summary>Required.</summary>
        public long Team { get; set; }
        public List<long>? Hostile { get; set; }
        public List<long>? Friendly { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("team").Long(Team);
            if (Hostile != null) w.Key("hostile").List(Hostile, (w, item) => w.Long(item));
            if (Friendly != null) w.Key("friendly").List(Friendly, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "team": Team = r.Long(); break;
                case "hostile": Hostile = r.List(r => r.Long()); break;
                case "friendly": Friendly = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Say whom teams take for enemies: those listed as hostile, or all but those listed as friendly.</summary>
    public sealed class TeamsSetParams : Request<BatchResult>
    {
        internal override string Method => "teams.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<TeamsSetTeam> Teams { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("teams").List(Teams, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "teams": Teams = r.List(r => r.Message(new TeamsSetTeam())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class NoisesReportNoise : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>Required.</summary>
        public double Radius { get; set; }
        public long? Team { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("at").Point(At);
            w.Key("radius").Double(Radius);
            if (Team != null) w.Key("team").Long(Team.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Point(); break;
                case "radius": Radius = r.Double(); break;
                case "team": Team = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Let agents hear noises.</summary>
    public sealed class NoisesReportParams : Request<NoisesReportResult>
    {
        internal override string Method => "noises.report";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new NoisesReportResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<NoisesReportNoise> Noises { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("noises").List(Noises, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "noises": Noises = r.List(r => r.Message(new NoisesReportNoise())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Say why agents are doing what they do.</summary>
    public sealed class AgentsExplainParams : Request<AgentsExplainResult>
    {
        internal override string Method => "agents.explain";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new AgentsExplainResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsTransferAgent : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        /// <summary>Required.</summary>
        public Point At { get; set; }
        public long? NewId { get; set; }
        public bool? KeepOrders { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("at").Point(At);
            if (NewId != null) w.Key("newId").Long(NewId.Value);
            if (KeepOrders != null) w.Key("keepOrders").Bool(KeepOrders.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "at": At = r.Point(); break;
                case "newId": NewId = r.Long(); break;
                case "keepOrders": KeepOrders = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Hand agents, with their traits, minds and velocities, to another world.</summary>
    public sealed class AgentsTransferParams : Request<TransferResult>
    {
        internal override string Method => "agents.transfer";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, ToWorld);
        internal override object ReadResult(Reader r) => r.Message(new TransferResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string ToWorld { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<AgentsTransferAgent> Agents { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("toWorld").String(ToWorld);
            w.Key("agents").List(Agents, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "toWorld": ToWorld = r.String(); break;
                case "agents": Agents = r.List(r => r.Message(new AgentsTransferAgent())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsMountRider : Message
    {
        /// <summary>Required.</summary>
        public long Agent { get; set; }
        /// <summary>Required.</summary>
        public long Carrier { get; set; }
        public Point? Offset { get; set; }
        /// <summary>The default is false.</summary>
        public bool? Inside { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("agent").Long(Agent);
            w.Key("carrier").Long(Carrier);
            if (Offset != null) w.Key("offset").Point(Offset.Value);
            if (Inside != null) w.Key("inside").Bool(Inside.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "carrier": Carrier = r.Long(); break;
                case "offset": Offset = r.Point(); break;
                case "inside": Inside = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Put agents on or inside others, which then carry them.</summary>
    public sealed class AgentsMountParams : Request<BatchResult>
    {
        internal override string Method => "agents.mount";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<AgentsMountRider> Riders { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("riders").List(Riders, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "riders": Riders = r.List(r => r.Message(new AgentsMountRider())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class AgentsDismountRider : Message
    {
        /// <summary>Required.</summary>
        public long Agent { get; set; }
        public Point? At { get; set; }
        public double? Reach { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("agent").Long(Agent);
            if (At != null) w.Key("at").Point(At.Value);
            if (Reach != null) w.Key("reach").Double(Reach.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "at": At = r.Point(); break;
                case "reach": Reach = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Put riders down on free ground, and say where.</summary>
    public sealed class AgentsDismountParams : Request<AgentsDismountResult>
    {
        internal override string Method => "agents.dismount";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new AgentsDismountResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<AgentsDismountRider> Riders { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("riders").List(Riders, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "riders": Riders = r.List(r => r.Message(new AgentsDismountRider())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Check and compile minds, given as data, as JSON or YAML text, or as files. All are taken or none.</summary>
    public sealed class MindsDefineParams : Request<MindsDefineResult>
    {
        internal override string Method => "minds.define";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new MindsDefineResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is [].</summary>
        public List<object?>? Minds { get; set; }
        /// <summary>The default is [].</summary>
        public List<string>? Texts { get; set; }
        /// <summary>The default is [].</summary>
        public List<string>? Files { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Minds != null) w.Key("minds").List(Minds, (w, item) => w.Any(item));
            if (Texts != null) w.Key("texts").List(Texts, (w, item) => w.String(item));
            if (Files != null) w.Key("files").List(Files, (w, item) => w.String(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "minds": Minds = r.List(r => r.Any()); break;
                case "texts": Texts = r.List(r => r.String()); break;
                case "files": Files = r.List(r => r.String()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>List a world's minds.</summary>
    public sealed class MindsListParams : Request<MindsListResult>
    {
        internal override string Method => "minds.list";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new MindsListResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Stop the minds of the given agents and groups, and of all who have the given minds now.</summary>
    public sealed class MindsPauseParams : Request<BatchResult>
    {
        internal override string Method => "minds.pause";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public List<long>? Agents { get; set; }
        public List<long>? Groups { get; set; }
        public List<string>? Minds { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Agents != null) w.Key("agents").List(Agents, (w, item) => w.Long(item));
            if (Groups != null) w.Key("groups").List(Groups, (w, item) => w.Long(item));
            if (Minds != null) w.Key("minds").List(Minds, (w, item) => w.String(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "agents": Agents = r.List(r => r.Long()); break;
                case "groups": Groups = r.List(r => r.Long()); break;
                case "minds": Minds = r.List(r => r.String()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Start paused minds again, from their roots.</summary>
    public sealed class MindsResumeParams : Request<BatchResult>
    {
        internal override string Method => "minds.resume";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public List<long>? Agents { get; set; }
        public List<long>? Groups { get; set; }
        public List<string>? Minds { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Agents != null) w.Key("agents").List(Agents, (w, item) => w.Long(item));
            if (Groups != null) w.Key("groups").List(Groups, (w, item) => w.Long(item));
            if (Minds != null) w.Key("minds").List(Minds, (w, item) => w.String(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "agents": Agents = r.List(r => r.Long()); break;
                case "groups": Groups = r.List(r => r.Long()); break;
                case "minds": Minds = r.List(r => r.String()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class MindsAnswerAnswer : Message
    {
        /// <summary>Required.</summary>
        public long Request { get; set; }
        /// <summary>The default is true.</summary>
        public bool? Success { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("request").Long(Request);
            if (Success != null) w.Key("success").Bool(Success.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "request": Request = r.Long(); break;
                case "success": Success = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Tell minds how the actions went that they handed to the game.</summary>
    public sealed class MindsAnswerParams : Request<BatchResult>
    {
        internal override string Method => "minds.answer";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<MindsAnswerAnswer> Answers { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("answers").List(Answers, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "answers": Answers = r.List(r => r.Message(new MindsAnswerAnswer())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class BlackboardSetBoard : Message
    {
        public long? Agent { get; set; }
        public long? Group { get; set; }
        /// <summary>Each is double, or bool, or Point, or List&lt;Point&gt;. Required.</summary>
        public Dictionary<string, object?> Values { get; set; } = new();

        internal override void Write(Writer w)
        {
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Group != null) w.Key("group").Long(Group.Value);
            w.Key("values").Map(Values, (w, item) => w.Any(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "group": Group = r.Long(); break;
                case "values": Values = r.Map(r => r.Any()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Write values on agents' and groups' blackboards, or on the world's.</summary>
    public sealed class BlackboardSetParams : Request<BatchResult>
    {
        internal override string Method => "blackboard.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<BlackboardSetBoard> Boards { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("boards").List(Boards, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "boards": Boards = r.List(r => r.Message(new BlackboardSetBoard())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class BlackboardGetBoard : Message
    {
        public long? Agent { get; set; }
        public long? Group { get; set; }

        internal override void Write(Writer w)
        {
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Group != null) w.Key("group").Long(Group.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "agent": Agent = r.Long(); break;
                case "group": Group = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read agents' and groups' blackboards, or the world's.</summary>
    public sealed class BlackboardGetParams : Request<BlackboardGetResult>
    {
        internal override string Method => "blackboard.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BlackboardGetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<BlackboardGetBoard> Boards { get; set; } = new();

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("boards").List(Boards, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "boards": Boards = r.List(r => r.Message(new BlackboardGetBoard())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GroupsSetGroup : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        public List<long>? Agents { get; set; }
        /// <summary>It is string, or false.</summary>
        public object? Mind { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (Agents != null) w.Key("agents").List(Agents, (w, item) => w.Long(item));
            if (Mind != null) w.Key("mind").Any(Mind);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "agents": Agents = r.List(r => r.Long()); break;
                case "mind": Mind = r.Any(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Make groups, or change their members or their minds.</summary>
    public sealed class GroupsSetParams : Request<BatchResult>
    {
        internal override string Method => "groups.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<GroupsSetGroup> Groups { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("groups").List(Groups, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "groups": Groups = r.List(r => r.Message(new GroupsSetGroup())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Break groups up. Their agents stay.</summary>
    public sealed class GroupsRemoveParams : Request<BatchResult>
    {
        internal override string Method => "groups.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class OffersAddOffer : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        /// <summary>Required.</summary>
        public string Action { get; set; } = null!;
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>The default is 1.</summary>
        public long? Capacity { get; set; }
        public double? Reach { get; set; }
        public double? Seconds { get; set; }
        public List<long>? Teams { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("action").String(Action);
            w.Key("at").Point(At);
            if (Capacity != null) w.Key("capacity").Long(Capacity.Value);
            if (Reach != null) w.Key("reach").Double(Reach.Value);
            if (Seconds != null) w.Key("seconds").Double(Seconds.Value);
            if (Teams != null) w.Key("teams").List(Teams, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "action": Action = r.String(); break;
                case "at": At = r.Point(); break;
                case "capacity": Capacity = r.Long(); break;
                case "reach": Reach = r.Double(); break;
                case "seconds": Seconds = r.Double(); break;
                case "teams": Teams = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Have points in the world offer actions, which minds find, reserve and use.</summary>
    public sealed class OffersAddParams : Request<BatchResult>
    {
        internal override string Method => "offers.add";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<OffersAddOffer> Offers { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("offers").List(Offers, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "offers": Offers = r.List(r => r.Message(new OffersAddOffer())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take offers away. Those who have reserved one fail to use it.</summary>
    public sealed class OffersRemoveParams : Request<BatchResult>
    {
        internal override string Method => "offers.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstaclesAddObstacleCircle : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>Required.</summary>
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

    public sealed class ObstaclesAddObstacle : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        public List<Point>? Box { get; set; }
        public ObstaclesAddObstacleCircle? Circle { get; set; }
        public List<Point>? Polygon { get; set; }
        /// <summary>The default is 255.</summary>
        public long? Cost { get; set; }
        public (double, double)? Heights { get; set; }
        public bool? Opaque { get; set; }
        public double? Height { get; set; }
        public long? Team { get; set; }
        public long? Kind { get; set; }
        public List<string>? Classes { get; set; }
        /// <summary>It is bool, or List&lt;long&gt;. The default is false.</summary>
        public object? Open { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (Box != null) w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Circle != null) w.Key("circle").Message(Circle);
            if (Polygon != null) w.Key("polygon").List(Polygon, (w, item) => w.Point(item));
            if (Cost != null) w.Key("cost").Long(Cost.Value);
            if (Heights != null) w.Key("heights").Pair(Heights.Value, (w, item) => w.Double(item));
            if (Opaque != null) w.Key("opaque").Bool(Opaque.Value);
            if (Height != null) w.Key("height").Double(Height.Value);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (Kind != null) w.Key("kind").Long(Kind.Value);
            if (Classes != null) w.Key("classes").List(Classes, (w, item) => w.String(item));
            if (Open != null) w.Key("open").Any(Open);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "box": Box = r.List(r => r.Point()); break;
                case "circle": Circle = r.Message(new ObstaclesAddObstacleCircle()); break;
                case "polygon": Polygon = r.List(r => r.Point()); break;
                case "cost": Cost = r.Long(); break;
                case "heights": Heights = r.Pair(r => r.Double()); break;
                case "opaque": Opaque = r.Bool(); break;
                case "height": Height = r.Double(); break;
                case "team": Team = r.Long(); break;
                case "kind": Kind = r.Long(); break;
                case "classes": Classes = r.List(r => r.String()); break;
                case "open": Open = r.Any(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Block ground in one world or, with a cost below 255, make it costlier.</summary>
    public sealed class ObstaclesAddParams : Request<ObstaclesAddResult>
    {
        internal override string Method => "obstacles.add";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new ObstaclesAddResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<ObstaclesAddObstacle> Obstacles { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("obstacles").List(Obstacles, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "obstacles": Obstacles = r.List(r => r.Message(new ObstaclesAddObstacle())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObstaclesCheckSiteCircle : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>Required.</summary>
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

    public sealed class ObstaclesCheckSite : Message
    {
        public List<Point>? Box { get; set; }
        public ObstaclesCheckSiteCircle? Circle { get; set; }
        public List<Point>? Polygon { get; set; }
        public (double, double)? Heights { get; set; }
        /// <summary>The default is [].</summary>
        public List<Point>? Points { get; set; }

        internal override void Write(Writer w)
        {
            if (Box != null) w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Circle != null) w.Key("circle").Message(Circle);
            if (Polygon != null) w.Key("polygon").List(Polygon, (w, item) => w.Point(item));
            if (Heights != null) w.Key("heights").Pair(Heights.Value, (w, item) => w.Double(item));
            if (Points != null) w.Key("points").List(Points, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "box": Box = r.List(r => r.Point()); break;
                case "circle": Circle = r.Message(new ObstaclesCheckSiteCircle()); break;
                case "polygon": Polygon = r.List(r => r.Point()); break;
                case "heights": Heights = r.Pair(r => r.Double()); break;
                case "points": Points = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Ask whether obstacles would fit, whom they would cover, and which points they would cut off from each other.</summary>
    public sealed class ObstaclesCheckParams : Request<ObstaclesCheckResult>
    {
        internal override string Method => "obstacles.check";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new ObstaclesCheckResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<ObstaclesCheckSite> Sites { get; set; } = new();
        public double? Radius { get; set; }
        public string? Class { get; set; }
        /// <summary>The default is 0.</summary>
        public long? Team { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("sites").List(Sites, (w, item) => w.Message(item));
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "sites": Sites = r.List(r => r.Message(new ObstaclesCheckSite())); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take obstacles away.</summary>
    public sealed class ObstaclesRemoveParams : Request<ObstaclesRemoveResult>
    {
        internal override string Method => "obstacles.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new ObstaclesRemoveResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class DoorsSetDoor : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        /// <summary>It is bool, or List&lt;long&gt;. Required.</summary>
        public object? Open { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("open").Any(Open);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "open": Open = r.Any(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Open or shut obstacles, for all or for some teams.</summary>
    public sealed class DoorsSetParams : Request<DoorsSetResult>
    {
        internal override string Method => "doors.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new DoorsSetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<DoorsSetDoor> Doors { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("doors").List(Doors, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "doors": Doors = r.List(r => r.Message(new DoorsSetDoor())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class CellsSetPatch : Message
    {
        /// <summary>Required.</summary>
        public List<Point> Box { get; set; } = new();
        public long? Cost { get; set; }
        public string? Type { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Cost != null) w.Key("cost").Long(Cost.Value);
            if (Type != null) w.Key("type").String(Type);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "box": Box = r.List(r => r.Point()); break;
                case "cost": Cost = r.Long(); break;
                case "type": Type = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Replace cells of a grid in one world. It may open walls and lower costs.</summary>
    public sealed class CellsSetParams : Request<CellsSetResult>
    {
        internal override string Method => "cells.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new CellsSetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<CellsSetPatch> Patches { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("patches").List(Patches, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "patches": Patches = r.List(r => r.Message(new CellsSetPatch())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GeometryAddPiece : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        /// <summary>Required.</summary>
        public List<Point> Vertices { get; set; } = new();
        /// <summary>Required.</summary>
        public List<List<long>> Triangles { get; set; } = new();
        /// <summary>The default is "ground".</summary>
        public string? Type { get; set; }
        /// <summary>The default is 1.</summary>
        public long? Cost { get; set; }
        public bool? Opaque { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("vertices").List(Vertices, (w, item) => w.Point(item));
            w.Key("triangles").List(Triangles, (w, item) => w.List(item, (w, item) => w.Long(item)));
            if (Type != null) w.Key("type").String(Type);
            if (Cost != null) w.Key("cost").Long(Cost.Value);
            if (Opaque != null) w.Key("opaque").Bool(Opaque.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "vertices": Vertices = r.List(r => r.Point()); break;
                case "triangles": Triangles = r.List(r => r.List(r => r.Long())); break;
                case "type": Type = r.String(); break;
                case "cost": Cost = r.Long(); break;
                case "opaque": Opaque = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Add level geometry to a baked map in one world. It can be walked, and blocks sight, from <c>dueTick</c> on.</summary>
    public sealed class GeometryAddParams : Request<GeometryAddResult>
    {
        internal override string Method => "geometry.add";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new GeometryAddResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<GeometryAddPiece> Pieces { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("pieces").List(Pieces, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "pieces": Pieces = r.List(r => r.Message(new GeometryAddPiece())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take pieces of geometry away, from <c>dueTick</c> on.</summary>
    public sealed class GeometryRemoveParams : Request<GeometryRemoveResult>
    {
        internal override string Method => "geometry.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new GeometryRemoveResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class LinksAddLink : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        /// <summary>Required.</summary>
        public Point From { get; set; }
        /// <summary>Required.</summary>
        public Point To { get; set; }
        /// <summary>The default is "jump".</summary>
        public LinksAddLinkKind? Kind { get; set; }
        /// <summary>The default is false.</summary>
        public bool? TwoWay { get; set; }
        public double? Cost { get; set; }
        public double? Duration { get; set; }
        public List<string>? Classes { get; set; }
        public List<long>? Teams { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            w.Key("from").Point(From);
            w.Key("to").Point(To);
            if (Kind != null) w.Key("kind").Word((int)Kind.Value, Words.LinksAddLinkKind);
            if (TwoWay != null) w.Key("twoWay").Bool(TwoWay.Value);
            if (Cost != null) w.Key("cost").Double(Cost.Value);
            if (Duration != null) w.Key("duration").Double(Duration.Value);
            if (Classes != null) w.Key("classes").List(Classes, (w, item) => w.String(item));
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

    /// <summary>Join two points by a jump, a ladder or a teleporter.</summary>
    public sealed class LinksAddParams : Request<LinksAddResult>
    {
        internal override string Method => "links.add";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new LinksAddResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<LinksAddLink> Links { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("links").List(Links, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "links": Links = r.List(r => r.Message(new LinksAddLink())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take links away. Agents that are on them get across.</summary>
    public sealed class LinksRemoveParams : Request<LinksRemoveResult>
    {
        internal override string Method => "links.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new LinksRemoveResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class ObserversSetObserver : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        public Point? At { get; set; }
        public long? Agent { get; set; }
        public double? Near { get; set; }
        public double? Far { get; set; }
        public long? Team { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (At != null) w.Key("at").Point(At.Value);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            if (Near != null) w.Key("near").Double(Near.Value);
            if (Far != null) w.Key("far").Double(Far.Value);
            if (Team != null) w.Key("team").Long(Team.Value);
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

    /// <summary>Add observers, or change the given fields of those that are there.</summary>
    public sealed class ObserversSetParams : Request<BatchResult>
    {
        internal override string Method => "observers.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<ObserversSetObserver> Observers { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("observers").List(Observers, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "observers": Observers = r.List(r => r.Message(new ObserversSetObserver())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take observers away.</summary>
    public sealed class ObserversRemoveParams : Request<BatchResult>
    {
        internal override string Method => "observers.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read all observers, in order of id.</summary>
    public sealed class ObserversGetParams : Request<ObserversGetResult>
    {
        internal override string Method => "observers.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new ObserversGetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class TriggersAddTriggerCircle : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>Required.</summary>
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

    public sealed class TriggersAddTrigger : Message
    {
        /// <summary>Required.</summary>
        public long Id { get; set; }
        public List<Point>? Box { get; set; }
        public TriggersAddTriggerCircle? Circle { get; set; }
        public List<Point>? Polygon { get; set; }
        public (double, double)? Heights { get; set; }
        public List<long>? Teams { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("id").Long(Id);
            if (Box != null) w.Key("box").List(Box, (w, item) => w.Point(item));
            if (Circle != null) w.Key("circle").Message(Circle);
            if (Polygon != null) w.Key("polygon").List(Polygon, (w, item) => w.Point(item));
            if (Heights != null) w.Key("heights").Pair(Heights.Value, (w, item) => w.Double(item));
            if (Teams != null) w.Key("teams").List(Teams, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "id": Id = r.Long(); break;
                case "box": Box = r.List(r => r.Point()); break;
                case "circle": Circle = r.Message(new TriggersAddTriggerCircle()); break;
                case "polygon": Polygon = r.List(r => r.Point()); break;
                case "heights": Heights = r.Pair(r => r.Double()); break;
                case "teams": Teams = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Add areas that raise an event when an agent enters or leaves.</summary>
    public sealed class TriggersAddParams : Request<BatchResult>
    {
        internal override string Method => "triggers.add";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<TriggersAddTrigger> Triggers { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("triggers").List(Triggers, (w, item) => w.Message(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "triggers": Triggers = r.List(r => r.Message(new TriggersAddTrigger())); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take triggers away. Those who are in one leave it.</summary>
    public sealed class TriggersRemoveParams : Request<BatchResult>
    {
        internal override string Method => "triggers.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new BatchResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Ids { get; set; } = new();
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("ids").List(Ids, (w, item) => w.Long(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathsFindQuery : Message
    {
        /// <summary>Required.</summary>
        public Point From { get; set; }
        /// <summary>Required.</summary>
        public Point To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Point(From);
            w.Key("to").Point(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "to": To = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathsFindColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> From { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Bin<double>(From);
            w.Key("to").Bin<double>(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "to": To = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Find the cheapest paths.</summary>
    public sealed class PathsFindParams : Request<PathsFindResult>
    {
        internal override string Method => "paths.find";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PathsFindResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<PathsFindQuery>? Queries { get; set; }
        public PathsFindColumns? Columns { get; set; }
        public double? Snap { get; set; }
        public Dictionary<string, double>? Avoid { get; set; }
        /// <summary>The default is "funnel".</summary>
        public PathsFindSmooth? Smooth { get; set; }
        /// <summary>The default is "exact".</summary>
        public PathsFindAlgorithm? Algorithm { get; set; }
        /// <summary>The default is true.</summary>
        public bool? Partial { get; set; }
        /// <summary>It is 4 or 8.</summary>
        public double? Neighbours { get; set; }
        public PathsFindHeuristic? Heuristic { get; set; }
        public double? Weight { get; set; }
        public long? MaxExpanded { get; set; }
        public string? Graph { get; set; }
        public bool? Shortcuts { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Snap != null) w.Key("snap").Double(Snap.Value);
            if (Avoid != null) w.Key("avoid").Map(Avoid, (w, item) => w.Double(item));
            if (Smooth != null) w.Key("smooth").Word((int)Smooth.Value, Words.PathsFindSmooth);
            if (Algorithm != null) w.Key("algorithm").Word((int)Algorithm.Value, Words.PathsFindAlgorithm);
            if (Partial != null) w.Key("partial").Bool(Partial.Value);
            if (Neighbours != null) w.Key("neighbours").Double(Neighbours.Value);
            if (Heuristic != null) w.Key("heuristic").Word((int)Heuristic.Value, Words.PathsFindHeuristic);
            if (Weight != null) w.Key("weight").Double(Weight.Value);
            if (MaxExpanded != null) w.Key("maxExpanded").Long(MaxExpanded.Value);
            if (Graph != null) w.Key("graph").String(Graph);
            if (Shortcuts != null) w.Key("shortcuts").Bool(Shortcuts.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "queries": Queries = r.List(r => r.Message(new PathsFindQuery())); break;
                case "columns": Columns = r.Message(new PathsFindColumns()); break;
                case "snap": Snap = r.Double(); break;
                case "avoid": Avoid = r.Map(r => r.Double()); break;
                case "smooth": Smooth = (PathsFindSmooth)r.Word(Words.PathsFindSmooth); break;
                case "algorithm": Algorithm = (PathsFindAlgorithm)r.Word(Words.PathsFindAlgorithm); break;
                case "partial": Partial = r.Bool(); break;
                case "neighbours": Neighbours = r.Double(); break;
                case "heuristic": Heuristic = (PathsFindHeuristic)r.Word(Words.PathsFindHeuristic); break;
                case "weight": Weight = r.Double(); break;
                case "maxExpanded": MaxExpanded = r.Long(); break;
                case "graph": Graph = r.String(); break;
                case "shortcuts": Shortcuts = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathsReachableQuery : Message
    {
        /// <summary>Required.</summary>
        public Point From { get; set; }
        /// <summary>Required.</summary>
        public Point To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Point(From);
            w.Key("to").Point(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "to": To = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PathsReachableColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> From { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Bin<double>(From);
            w.Key("to").Bin<double>(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "to": To = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Say whether a complete path exists, without searching.</summary>
    public sealed class PathsReachableParams : Request<PathsReachableResult>
    {
        internal override string Method => "paths.reachable";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PathsReachableResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<PathsReachableQuery>? Queries { get; set; }
        public PathsReachableColumns? Columns { get; set; }
        public double? Snap { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Snap != null) w.Key("snap").Double(Snap.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "queries": Queries = r.List(r => r.Message(new PathsReachableQuery())); break;
                case "columns": Columns = r.Message(new PathsReachableColumns()); break;
                case "snap": Snap = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RaysCastQuery : Message
    {
        /// <summary>Required.</summary>
        public Point From { get; set; }
        /// <summary>Required.</summary>
        public Point To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Point(From);
            w.Key("to").Point(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "to": To = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RaysCastColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> From { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Bin<double>(From);
            w.Key("to").Bin<double>(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "to": To = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Move a point or a body in a straight line until it meets a wall.</summary>
    public sealed class RaysCastParams : Request<RaysCastResult>
    {
        internal override string Method => "rays.cast";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new RaysCastResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<RaysCastQuery>? Queries { get; set; }
        public RaysCastColumns? Columns { get; set; }
        public double? Snap { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Snap != null) w.Key("snap").Double(Snap.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "queries": Queries = r.List(r => r.Message(new RaysCastQuery())); break;
                case "columns": Columns = r.Message(new RaysCastColumns()); break;
                case "snap": Snap = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RaysTraceQuery : Message
    {
        /// <summary>Required.</summary>
        public Point From { get; set; }
        /// <summary>Required.</summary>
        public Point To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Point(From);
            w.Key("to").Point(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "to": To = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class RaysTraceColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> From { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Bin<double>(From);
            w.Key("to").Bin<double>(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "to": To = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Follow straight lines through the air until they meet something that blocks sight.</summary>
    public sealed class RaysTraceParams : Request<RaysTraceResult>
    {
        internal override string Method => "rays.trace";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new RaysTraceResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public List<RaysTraceQuery>? Queries { get; set; }
        public RaysTraceColumns? Columns { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public (double, double)? AboveGround { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (AboveGround != null) w.Key("aboveGround").Pair(AboveGround.Value, (w, item) => w.Double(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "queries": Queries = r.List(r => r.Message(new RaysTraceQuery())); break;
                case "columns": Columns = r.Message(new RaysTraceColumns()); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "aboveGround": AboveGround = r.Pair(r => r.Double()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsNearestColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> At { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("at").Bin<double>(At);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Find the nearest points where a body fits.</summary>
    public sealed class PointsNearestParams : Request<PointsNearestResult>
    {
        internal override string Method => "points.nearest";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PointsNearestResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<Point>? Points { get; set; }
        public PointsNearestColumns? Columns { get; set; }
        public double? Within { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Points != null) w.Key("points").List(Points, (w, item) => w.Point(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Within != null) w.Key("within").Double(Within.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "points": Points = r.List(r => r.Point()); break;
                case "columns": Columns = r.Message(new PointsNearestColumns()); break;
                case "within": Within = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsBelowColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> At { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("at").Bin<double>(At);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Find the ground straight below points.</summary>
    public sealed class PointsBelowParams : Request<PointsBelowResult>
    {
        internal override string Method => "points.below";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PointsBelowResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<Point>? Points { get; set; }
        public PointsBelowColumns? Columns { get; set; }
        public double? Within { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Points != null) w.Key("points").List(Points, (w, item) => w.Point(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Within != null) w.Key("within").Double(Within.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "points": Points = r.List(r => r.Point()); break;
                case "columns": Columns = r.Message(new PointsBelowColumns()); break;
                case "within": Within = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsSlideQuery : Message
    {
        /// <summary>Required.</summary>
        public Point From { get; set; }
        /// <summary>Required.</summary>
        public Point To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Point(From);
            w.Key("to").Point(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "to": To = r.Point(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsSlideColumns : Message
    {
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> From { get; set; }
        /// <summary>Required.</summary>
        public ReadOnlyMemory<double> To { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Bin<double>(From);
            w.Key("to").Bin<double>(To);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "to": To = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Move a point or a body toward another point, sliding along the walls that it meets.</summary>
    public sealed class PointsSlideParams : Request<PointsSlideResult>
    {
        internal override string Method => "points.slide";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PointsSlideResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<PointsSlideQuery>? Queries { get; set; }
        public PointsSlideColumns? Columns { get; set; }
        public double? Snap { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Snap != null) w.Key("snap").Double(Snap.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "queries": Queries = r.List(r => r.Message(new PointsSlideQuery())); break;
                case "columns": Columns = r.Message(new PointsSlideColumns()); break;
                case "snap": Snap = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsRandomQuery : Message
    {
        public Point? Around { get; set; }
        public double? Within { get; set; }

        internal override void Write(Writer w)
        {
            if (Around != null) w.Key("around").Point(Around.Value);
            if (Within != null) w.Key("within").Double(Within.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "around": Around = r.Point(); break;
                case "within": Within = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsRandomColumns : Message
    {
        /// <summary>Required.</summary>
        public long Count { get; set; }
        public ReadOnlyMemory<double>? Around { get; set; }
        public ReadOnlyMemory<double>? Within { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("count").Long(Count);
            if (Around != null) w.Key("around").Bin<double>(Around.Value);
            if (Within != null) w.Key("within").Bin<double>(Within.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "count": Count = r.Long(); break;
                case "around": Around = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                case "within": Within = new ReadOnlyMemory<double>(r.Bin<double>()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Pick seeded random points: anywhere, or reachable from a point and within a distance of it.</summary>
    public sealed class PointsRandomParams : Request<PointsRandomResult>
    {
        internal override string Method => "points.random";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PointsRandomResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public List<PointsRandomQuery>? Queries { get; set; }
        public PointsRandomColumns? Columns { get; set; }
        /// <summary>The default is 0.</summary>
        public long? Seed { get; set; }
        public double? Snap { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Queries != null) w.Key("queries").List(Queries, (w, item) => w.Message(item));
            if (Columns != null) w.Key("columns").Message(Columns);
            if (Seed != null) w.Key("seed").Long(Seed.Value);
            if (Snap != null) w.Key("snap").Double(Snap.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "queries": Queries = r.List(r => r.Message(new PointsRandomQuery())); break;
                case "columns": Columns = r.Message(new PointsRandomColumns()); break;
                case "seed": Seed = r.Long(); break;
                case "snap": Snap = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryPointsRing : PointsFindQueryPoints
    {
        public PointsFindQueryPointsRing() => Type = PointsFindQueryPointsType.Ring;

        /// <summary>It is Point, or ("agent", long).</summary>
        public object? Around { get; set; }
        /// <summary>Required.</summary>
        public double Radius { get; set; }
        /// <summary>The default is 16.</summary>
        public long? Count { get; set; }
        /// <summary>The default is 1.</summary>
        public long? Rings { get; set; }
        public double? InnerRadius { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Around != null) w.Key("around").Any(Around);
            w.Key("radius").Double(Radius);
            if (Count != null) w.Key("count").Long(Count.Value);
            if (Rings != null) w.Key("rings").Long(Rings.Value);
            if (InnerRadius != null) w.Key("innerRadius").Double(InnerRadius.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "around": Around = r.Any(); break;
                case "radius": Radius = r.Double(); break;
                case "count": Count = r.Long(); break;
                case "rings": Rings = r.Long(); break;
                case "innerRadius": InnerRadius = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryPointsLattice : PointsFindQueryPoints
    {
        public PointsFindQueryPointsLattice() => Type = PointsFindQueryPointsType.Lattice;

        /// <summary>It is Point, or ("agent", long).</summary>
        public object? Around { get; set; }
        /// <summary>Required.</summary>
        public double HalfSize { get; set; }
        /// <summary>Required.</summary>
        public double Spacing { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Around != null) w.Key("around").Any(Around);
            w.Key("halfSize").Double(HalfSize);
            w.Key("spacing").Double(Spacing);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "around": Around = r.Any(); break;
                case "halfSize": HalfSize = r.Double(); break;
                case "spacing": Spacing = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryPointsSpots : PointsFindQueryPoints
    {
        public PointsFindQueryPointsSpots() => Type = PointsFindQueryPointsType.Spots;

        /// <summary>Required.</summary>
        public List<Point> At { get; set; } = new();

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("at").List(At, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryTestDistance : PointsFindQueryTest
    {
        public PointsFindQueryTestDistance() => Type = PointsFindQueryTestType.Distance;

        /// <summary>It is Point, or ("agent", long).</summary>
        public object? To { get; set; }
        public double? Min { get; set; }
        public double? Max { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (To != null) w.Key("to").Any(To);
            if (Min != null) w.Key("min").Double(Min.Value);
            if (Max != null) w.Key("max").Double(Max.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "to": To = r.Any(); break;
                case "min": Min = r.Double(); break;
                case "max": Max = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryTestDirection : PointsFindQueryTest
    {
        public PointsFindQueryTestDirection() => Type = PointsFindQueryTestType.Direction;

        /// <summary>It is Point, or ("agent", long).</summary>
        public object? From { get; set; }
        /// <summary>It is Point, or ("agent", long).</summary>
        public object? To { get; set; }
        public double? Min { get; set; }
        public double? Max { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (From != null) w.Key("from").Any(From);
            if (To != null) w.Key("to").Any(To);
            if (Min != null) w.Key("min").Double(Min.Value);
            if (Max != null) w.Key("max").Double(Max.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Any(); break;
                case "to": To = r.Any(); break;
                case "min": Min = r.Double(); break;
                case "max": Max = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryTestInfluence : PointsFindQueryTest
    {
        public PointsFindQueryTestInfluence() => Type = PointsFindQueryTestType.Influence;

        /// <summary>Required.</summary>
        public string Layer { get; set; } = null!;
        public double? Min { get; set; }
        public double? Max { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            w.Key("layer").String(Layer);
            if (Min != null) w.Key("min").Double(Min.Value);
            if (Max != null) w.Key("max").Double(Max.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "layer": Layer = r.String(); break;
                case "min": Min = r.Double(); break;
                case "max": Max = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryTestSight : PointsFindQueryTest
    {
        public PointsFindQueryTestSight() => Type = PointsFindQueryTestType.Sight;

        /// <summary>It is Point, or ("agent", long).</summary>
        public object? From { get; set; }
        /// <summary>It is Point, or ("agent", long).</summary>
        public object? To { get; set; }
        public bool? Is { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (From != null) w.Key("from").Any(From);
            if (To != null) w.Key("to").Any(To);
            if (Is != null) w.Key("is").Bool(Is.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Any(); break;
                case "to": To = r.Any(); break;
                case "is": Is = r.Bool(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryTestRoom : PointsFindQueryTest
    {
        public PointsFindQueryTestRoom() => Type = PointsFindQueryTestType.Room;

        /// <summary>The default is "both".</summary>
        public PointsFindQueryTestRoomOf? Of { get; set; }
        public double? Within { get; set; }
        public double? Min { get; set; }
        public double? Max { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (Of != null) w.Key("of").Word((int)Of.Value, Words.PointsFindQueryTestRoomOf);
            if (Within != null) w.Key("within").Double(Within.Value);
            if (Min != null) w.Key("min").Double(Min.Value);
            if (Max != null) w.Key("max").Double(Max.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "of": Of = (PointsFindQueryTestRoomOf)r.Word(Words.PointsFindQueryTestRoomOf); break;
                case "within": Within = r.Double(); break;
                case "min": Min = r.Double(); break;
                case "max": Max = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQueryTestPathCost : PointsFindQueryTest
    {
        public PointsFindQueryTestPathCost() => Type = PointsFindQueryTestType.PathCost;

        /// <summary>It is Point, or ("agent", long).</summary>
        public object? From { get; set; }
        /// <summary>It is Point, or ("agent", long).</summary>
        public object? To { get; set; }
        public double? Min { get; set; }
        public double? Max { get; set; }

        internal override void Write(Writer w)
        {
            base.Write(w);
            if (From != null) w.Key("from").Any(From);
            if (To != null) w.Key("to").Any(To);
            if (Min != null) w.Key("min").Double(Min.Value);
            if (Max != null) w.Key("max").Double(Max.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Any(); break;
                case "to": To = r.Any(); break;
                case "min": Min = r.Double(); break;
                case "max": Max = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class PointsFindQuery : Message
    {
        public Point? From { get; set; }
        public long? Agent { get; set; }
        /// <summary>Required.</summary>
        public PointsFindQueryPoints Points { get; set; } = null!;
        /// <summary>The default is [].</summary>
        public List<PointsFindQueryTest>? Tests { get; set; }
        public double? Snap { get; set; }
        /// <summary>The default is 1.</summary>
        public long? Best { get; set; }

        internal override void Write(Writer w)
        {
            if (From != null) w.Key("from").Point(From.Value);
            if (Agent != null) w.Key("agent").Long(Agent.Value);
            w.Key("points").Message(Points);
            if (Tests != null) w.Key("tests").List(Tests, (w, item) => w.Message(item));
            if (Snap != null) w.Key("snap").Double(Snap.Value);
            if (Best != null) w.Key("best").Long(Best.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "from": From = r.Point(); break;
                case "agent": Agent = r.Long(); break;
                case "points": Points = PointsFindQueryPoints.ReadOne(r); break;
                case "tests": Tests = r.List(r => PointsFindQueryTest.ReadOne(r)); break;
                case "snap": Snap = r.Double(); break;
                case "best": Best = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Generate points, filter and score them by tests, and give the best.</summary>
    public sealed class PointsFindParams : Request<PointsFindResult>
    {
        internal override string Method => "points.find";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PointsFindResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public double? Height { get; set; }
        /// <summary>Required.</summary>
        public List<PointsFindQuery> Queries { get; set; } = new();

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Height != null) w.Key("height").Double(Height.Value);
            w.Key("queries").List(Queries, (w, item) => w.Message(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "height": Height = r.Double(); break;
                case "queries": Queries = r.List(r => r.Message(new PointsFindQuery())); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read a world's ground as one class and size of body finds it: cells and their costs, or polygons.</summary>
    public sealed class MapShapeParams : Request<MapShape>
    {
        internal override string Method => "map.shape";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => MapShape.ReadOne(r);

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        /// <summary>The default is 0.</summary>
        public long? First { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (First != null) w.Key("first").Long(First.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "first": First = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read where searches cross between a grid's sectors, or between a navmesh's polygons.</summary>
    public sealed class MapPortalsParams : Request<PortalsInfo>
    {
        internal override string Method => "map.portals";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new PortalsInfo());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        /// <summary>The default is 0.</summary>
        public long? First { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (First != null) w.Key("first").Long(First.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "first": First = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read the obstacles and doors, in order of id.</summary>
    public sealed class ObstaclesGetParams : Request<ObstaclesGetResult>
    {
        internal override string Method => "obstacles.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new ObstaclesGetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public long? First { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (First != null) w.Key("first").Long(First.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "first": First = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read all of a world's links, in order of id, or those with these <c>ids</c>, which may be the map's own.</summary>
    public sealed class LinksGetParams : Request<LinksGetResult>
    {
        internal override string Method => "links.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new LinksGetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public List<long>? Ids { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Ids != null) w.Key("ids").List(Ids, (w, item) => w.Long(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "ids": Ids = r.List(r => r.Long()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read the radius and the state of every agent, which frames leave out, as packed columns.</summary>
    public sealed class AgentsSurveyParams : Request<AgentSurvey>
    {
        internal override string Method => "agents.survey";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new AgentSurvey());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class GraphsDefineEdge : Message
    {
        /// <summary>Required.</summary>
        public long From { get; set; }
        /// <summary>Required.</summary>
        public long To { get; set; }
        /// <summary>The default is 1.</summary>
        public double? Weight { get; set; }
        public double? Width { get; set; }
        /// <summary>The default is false.</summary>
        public bool? OneWay { get; set; }
        /// <summary>The default is false.</summary>
        public bool? Blocked { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("from").Long(From);
            w.Key("to").Long(To);
            if (Weight != null) w.Key("weight").Double(Weight.Value);
            if (Width != null) w.Key("width").Double(Width.Value);
            if (OneWay != null) w.Key("oneWay").Bool(OneWay.Value);
            if (Blocked != null) w.Key("blocked").Bool(Blocked.Value);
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

    /// <summary>Make or replace a waypoint graph: from nodes and edges, or from the map's corners.</summary>
    public sealed class GraphsDefineParams : Request<GraphsDefineResult>
    {
        internal override string Method => "graphs.define";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new GraphsDefineResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Graph { get; set; } = null!;
        public List<Point>? Nodes { get; set; }
        public List<GraphsDefineEdge>? Edges { get; set; }
        /// <summary>The default is false.</summary>
        public bool? Generate { get; set; }
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("graph").String(Graph);
            if (Nodes != null) w.Key("nodes").List(Nodes, (w, item) => w.Point(item));
            if (Edges != null) w.Key("edges").List(Edges, (w, item) => w.Message(item));
            if (Generate != null) w.Key("generate").Bool(Generate.Value);
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "graph": Graph = r.String(); break;
                case "nodes": Nodes = r.List(r => r.Point()); break;
                case "edges": Edges = r.List(r => r.Message(new GraphsDefineEdge())); break;
                case "generate": Generate = r.Bool(); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read a waypoint graph's nodes and edges.</summary>
    public sealed class GraphsGetParams : Request<GraphsGetResult>
    {
        internal override string Method => "graphs.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new GraphsGetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Graph { get; set; } = null!;
        /// <summary>The default is 0.</summary>
        public long? FirstEdge { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("graph").String(Graph);
            if (FirstEdge != null) w.Key("firstEdge").Long(FirstEdge.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "graph": Graph = r.String(); break;
                case "firstEdge": FirstEdge = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Block edges of a waypoint graph, or open them again.</summary>
    public sealed class GraphsBlockParams : Request<GraphsBlockResult>
    {
        internal override string Method => "graphs.block";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new GraphsBlockResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Graph { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Edges { get; set; } = new();
        /// <summary>The default is true.</summary>
        public bool? Blocked { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("graph").String(Graph);
            w.Key("edges").List(Edges, (w, item) => w.Long(item));
            if (Blocked != null) w.Key("blocked").Bool(Blocked.Value);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "graph": Graph = r.String(); break;
                case "edges": Edges = r.List(r => r.Long()); break;
                case "blocked": Blocked = r.Bool(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Take a waypoint graph away. Orders that keep to it go on over the ground.</summary>
    public sealed class GraphsRemoveParams : Request<GraphsRemoveResult>
    {
        internal override string Method => "graphs.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new GraphsRemoveResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Graph { get; set; } = null!;
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("graph").String(Graph);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "graph": Graph = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Find the cost and the direction to the nearest goal, from every cell of a grid or of a window on it.</summary>
    public sealed class FieldsGetParams : Request<FieldInfo>
    {
        internal override string Method => "fields.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new FieldInfo());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public Point? To { get; set; }
        public List<Point>? Goals { get; set; }
        public (Point, Point)? Window { get; set; }
        /// <summary>The default is 0.</summary>
        public double? Radius { get; set; }
        public string? Class { get; set; }
        public long? Team { get; set; }
        public Dictionary<string, long>? TerrainWeights { get; set; }
        public double? Snap { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (To != null) w.Key("to").Point(To.Value);
            if (Goals != null) w.Key("goals").List(Goals, (w, item) => w.Point(item));
            if (Window != null) w.Key("window").Pair(Window.Value, (w, item) => w.Point(item));
            if (Radius != null) w.Key("radius").Double(Radius.Value);
            if (Class != null) w.Key("class").String(Class);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (TerrainWeights != null) w.Key("terrainWeights").Map(TerrainWeights, (w, item) => w.Long(item));
            if (Snap != null) w.Key("snap").Double(Snap.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "to": To = r.Point(); break;
                case "goals": Goals = r.List(r => r.Point()); break;
                case "window": Window = r.Pair(r => r.Point()); break;
                case "radius": Radius = r.Double(); break;
                case "class": Class = r.String(); break;
                case "team": Team = r.Long(); break;
                case "terrainWeights": TerrainWeights = r.Map(r => r.Long()); break;
                case "snap": Snap = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Say which teams keep track of the cells of a grid that they see and have seen.</summary>
    public sealed class FogSetParams : Request<FogSetResult>
    {
        internal override string Method => "fog.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new FogSetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<long> Teams { get; set; } = new();
        /// <summary>The default is 3.</summary>
        public double? Rate { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("teams").List(Teams, (w, item) => w.Long(item));
            if (Rate != null) w.Key("rate").Double(Rate.Value);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "teams": Teams = r.List(r => r.Long()); break;
                case "rate": Rate = r.Double(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read a team's explored and visible cells as bitmaps.</summary>
    public sealed class FogGetParams : Request<FogBitmaps>
    {
        internal override string Method => "fog.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new FogBitmaps());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public long Team { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("team").Long(Team);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "team": Team = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class InfluenceSetAgent : Message
    {
        public List<long>? Teams { get; set; }
        public List<long>? Kinds { get; set; }
        /// <summary>The default is 1.</summary>
        public double? Weight { get; set; }
        /// <summary>Required.</summary>
        public double Radius { get; set; }

        internal override void Write(Writer w)
        {
            if (Teams != null) w.Key("teams").List(Teams, (w, item) => w.Long(item));
            if (Kinds != null) w.Key("kinds").List(Kinds, (w, item) => w.Long(item));
            if (Weight != null) w.Key("weight").Double(Weight.Value);
            w.Key("radius").Double(Radius);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "teams": Teams = r.List(r => r.Long()); break;
                case "kinds": Kinds = r.List(r => r.Long()); break;
                case "weight": Weight = r.Double(); break;
                case "radius": Radius = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    public sealed class InfluenceSetPoint : Message
    {
        /// <summary>Required.</summary>
        public Point At { get; set; }
        /// <summary>The default is 1.</summary>
        public double? Weight { get; set; }
        /// <summary>Required.</summary>
        public double Radius { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("at").Point(At);
            if (Weight != null) w.Key("weight").Double(Weight.Value);
            w.Key("radius").Double(Radius);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "at": At = r.Point(); break;
                case "weight": Weight = r.Double(); break;
                case "radius": Radius = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Add or replace a layer of influence: one that agents and points feed, or a weighted sum of such layers.</summary>
    public sealed class InfluenceSetParams : Request<InfluenceSetResult>
    {
        internal override string Method => "influence.set";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new InfluenceSetResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Layer { get; set; } = null!;
        public List<InfluenceSetAgent>? Agents { get; set; }
        public List<InfluenceSetPoint>? Points { get; set; }
        public InfluenceSetFalloff? Falloff { get; set; }
        public InfluenceSetSpread? Spread { get; set; }
        public double? DecaySeconds { get; set; }
        public double? CellSize { get; set; }
        public double? Rate { get; set; }
        public Dictionary<string, double>? Sum { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("layer").String(Layer);
            if (Agents != null) w.Key("agents").List(Agents, (w, item) => w.Message(item));
            if (Points != null) w.Key("points").List(Points, (w, item) => w.Message(item));
            if (Falloff != null) w.Key("falloff").Word((int)Falloff.Value, Words.InfluenceSetFalloff);
            if (Spread != null) w.Key("spread").Word((int)Spread.Value, Words.InfluenceSetSpread);
            if (DecaySeconds != null) w.Key("decaySeconds").Double(DecaySeconds.Value);
            if (CellSize != null) w.Key("cellSize").Double(CellSize.Value);
            if (Rate != null) w.Key("rate").Double(Rate.Value);
            if (Sum != null) w.Key("sum").Map(Sum, (w, item) => w.Double(item));
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "layer": Layer = r.String(); break;
                case "agents": Agents = r.List(r => r.Message(new InfluenceSetAgent())); break;
                case "points": Points = r.List(r => r.Message(new InfluenceSetPoint())); break;
                case "falloff": Falloff = (InfluenceSetFalloff)r.Word(Words.InfluenceSetFalloff); break;
                case "spread": Spread = (InfluenceSetSpread)r.Word(Words.InfluenceSetSpread); break;
                case "decaySeconds": DecaySeconds = r.Double(); break;
                case "cellSize": CellSize = r.Double(); break;
                case "rate": Rate = r.Double(); break;
                case "sum": Sum = r.Map(r => r.Double()); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Remove a layer of influence.</summary>
    public sealed class InfluenceRemoveParams : Request<InfluenceRemoveResult>
    {
        internal override string Method => "influence.remove";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new InfluenceRemoveResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Layer { get; set; } = null!;
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("layer").String(Layer);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "layer": Layer = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read a layer of influence at points.</summary>
    public sealed class InfluenceReadParams : Request<InfluenceReadResult>
    {
        internal override string Method => "influence.read";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new InfluenceReadResult());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Layer { get; set; } = null!;
        /// <summary>Required.</summary>
        public List<Point> Points { get; set; } = new();

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("layer").String(Layer);
            w.Key("points").List(Points, (w, item) => w.Point(item));
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "layer": Layer = r.String(); break;
                case "points": Points = r.List(r => r.Point()); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read a whole layer of influence as a raster.</summary>
    public sealed class InfluenceGetParams : Request<InfluenceRaster>
    {
        internal override string Method => "influence.get";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new InfluenceRaster());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        /// <summary>Required.</summary>
        public string Layer { get; set; } = null!;

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            w.Key("layer").String(Layer);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "layer": Layer = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Open a stream of frames: of a world, what an observer or a team sees, or a world's events alone.</summary>
    public sealed class SubscribeParams : Request<SubscriptionInfo>
    {
        internal override string Method => "subscribe";
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new SubscriptionInfo());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public long? Observer { get; set; }
        public long? Team { get; set; }
        /// <summary>The default is true.</summary>
        public bool? Agents { get; set; }
        public bool? Fog { get; set; }
        public SubscribeEvents? Events { get; set; }
        public long? After { get; set; }
        public double? Enter { get; set; }
        public double? Leave { get; set; }
        public double? Rate { get; set; }
        /// <summary>The default is "packed".</summary>
        public SubscribeFormat? Format { get; set; }
        public double? Tolerance { get; set; }
        public SubscribeRoutes? Routes { get; set; }
        public bool? Push { get; set; }
        public string? Subject { get; set; }
        public double? ExpireSeconds { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Observer != null) w.Key("observer").Long(Observer.Value);
            if (Team != null) w.Key("team").Long(Team.Value);
            if (Agents != null) w.Key("agents").Bool(Agents.Value);
            if (Fog != null) w.Key("fog").Bool(Fog.Value);
            if (Events != null) w.Key("events").Word((int)Events.Value, Words.SubscribeEvents);
            if (After != null) w.Key("after").Long(After.Value);
            if (Enter != null) w.Key("enter").Double(Enter.Value);
            if (Leave != null) w.Key("leave").Double(Leave.Value);
            if (Rate != null) w.Key("rate").Double(Rate.Value);
            if (Format != null) w.Key("format").Word((int)Format.Value, Words.SubscribeFormat);
            if (Tolerance != null) w.Key("tolerance").Double(Tolerance.Value);
            if (Routes != null) w.Key("routes").Word((int)Routes.Value, Words.SubscribeRoutes);
            if (Push != null) w.Key("push").Bool(Push.Value);
            if (Subject != null) w.Key("subject").String(Subject);
            if (ExpireSeconds != null) w.Key("expireSeconds").Double(ExpireSeconds.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "observer": Observer = r.Long(); break;
                case "team": Team = r.Long(); break;
                case "agents": Agents = r.Bool(); break;
                case "fog": Fog = r.Bool(); break;
                case "events": Events = (SubscribeEvents)r.Word(Words.SubscribeEvents); break;
                case "after": After = r.Long(); break;
                case "enter": Enter = r.Double(); break;
                case "leave": Leave = r.Double(); break;
                case "rate": Rate = r.Double(); break;
                case "format": Format = (SubscribeFormat)r.Word(Words.SubscribeFormat); break;
                case "tolerance": Tolerance = r.Double(); break;
                case "routes": Routes = (SubscribeRoutes)r.Word(Words.SubscribeRoutes); break;
                case "push": Push = r.Bool(); break;
                case "subject": Subject = r.String(); break;
                case "expireSeconds": ExpireSeconds = r.Double(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>End a stream.</summary>
    public sealed class UnsubscribeParams : Request<UnsubscribeResult>, IOnSubscription
    {
        internal override string Method => "unsubscribe";
        internal override object ReadResult(Reader r) => r.Message(new UnsubscribeResult());

        /// <summary>Required.</summary>
        public long Subscription { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("subscription").Long(Subscription);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "subscription": Subscription = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Read the next frame of a stream that is not pushed.</summary>
    public sealed class FramesPullParams : Request<StreamFrame>, IOnSubscription
    {
        internal override string Method => "frames.pull";
        internal override object ReadResult(Reader r) => StreamFrame.ReadOne(r);

        /// <summary>Required.</summary>
        public long Subscription { get; set; }
        public long? After { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("subscription").Long(Subscription);
            if (After != null) w.Key("after").Long(After.Value);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "subscription": Subscription = r.Long(); break;
                case "after": After = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Make the next frame of a stream a keyframe. A pushed stream sends it at once.</summary>
    public sealed class FramesKeyframeParams : Request<FramesKeyframeResult>, IOnSubscription
    {
        internal override string Method => "frames.keyframe";
        internal override object ReadResult(Reader r) => r.Message(new FramesKeyframeResult());

        /// <summary>Required.</summary>
        public long Subscription { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("subscription").Long(Subscription);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "subscription": Subscription = r.Long(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>List a cluster's nodes, its worlds and their load.</summary>
    public sealed class ClusterStatusParams : Request<ClusterStatusResult>
    {
        internal override string Method => "cluster.status";
        internal override object ReadResult(Reader r) => r.Message(new ClusterStatusResult());
    }

    /// <summary>Move every world off a node and give it no more, or with <c>draining: false</c> let it take worlds again.</summary>
    public sealed class ClusterDrainParams : Request<ClusterDrainResult>
    {
        internal override string Method => "cluster.drain";
        internal override bool LacksKey => RequestKey == null;
        internal override object ReadResult(Reader r) => r.Message(new ClusterDrainResult());

        /// <summary>Required.</summary>
        public string Node { get; set; } = null!;
        /// <summary>The default is true.</summary>
        public bool? Draining { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("node").String(Node);
            if (Draining != null) w.Key("draining").Bool(Draining.Value);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "node": Node = r.String(); break;
                case "draining": Draining = r.Bool(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }

    /// <summary>Move a live world to another node: by default, the one with the most room.</summary>
    public sealed class WorldMigrateParams : Request<Placement>
    {
        internal override string Method => "world.migrate";
        internal override bool LacksKey => RequestKey == null;
        internal override (string? World, string? ToWorld) WorldNames => (World, null);
        internal override object ReadResult(Reader r) => r.Message(new Placement());

        /// <summary>Required.</summary>
        public string World { get; set; } = null!;
        public string? Node { get; set; }
        public string? RequestKey { get; set; }

        internal override void Write(Writer w)
        {
            w.Key("world").String(World);
            if (Node != null) w.Key("node").String(Node);
            if (RequestKey != null) w.Key("requestKey").String(RequestKey);
        }

        internal override void Read(Reader r, string key)
        {
            switch (key)
            {
                case "world": World = r.String(); break;
                case "node": Node = r.String(); break;
                case "requestKey": RequestKey = r.String(); break;
                default: base.Read(r, key); break;
            }
        }
    }
}
