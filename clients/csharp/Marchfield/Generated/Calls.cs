// `npm run reference` writes this file from the table of calls. Do not edit it.
#nullable enable
using System.Threading;
using System.Threading.Tasks;

namespace Marchfield
{
    public sealed partial class Client
    {
        public MapCalls Map => new(this);
        public WorldCalls World => new(this);
        public EventsCalls Events => new(this);
        public AgentsCalls Agents => new(this);
        public OrdersCalls Orders => new(this);
        public AvatarsCalls Avatars => new(this);
        public TeamsCalls Teams => new(this);
        public NoisesCalls Noises => new(this);
        public MindsCalls Minds => new(this);
        public BlackboardCalls Blackboard => new(this);
        public GroupsCalls Groups => new(this);
        public OffersCalls Offers => new(this);
        public ObstaclesCalls Obstacles => new(this);
        public DoorsCalls Doors => new(this);
        public CellsCalls Cells => new(this);
        public GeometryCalls Geometry => new(this);
        public LinksCalls Links => new(this);
        public ObserversCalls Observers => new(this);
        public TriggersCalls Triggers => new(this);
        public PathsCalls Paths => new(this);
        public RaysCalls Rays => new(this);
        public PointsCalls Points => new(this);
        public GraphsCalls Graphs => new(this);
        public FieldsCalls Fields => new(this);
        public FogCalls Fog => new(this);
        public InfluenceCalls Influence => new(this);
        public FramesCalls Frames => new(this);
        public ClusterCalls Cluster => new(this);

        /// <summary>Say what this server is and what its limits are.</summary>
        public Task<HelloResult> HelloAsync(HelloParams? request = null, CancellationToken cancellation = default) =>
            CallAsync(request ?? new HelloParams(), cancellation);

        /// <summary>Open a stream of frames: of a world, what an observer or a team sees, or a world's events alone.</summary>
        public Task<SubscriptionInfo> SubscribeAsync(SubscribeParams request, CancellationToken cancellation = default) =>
            CallAsync(request, cancellation);

        /// <summary>End a stream.</summary>
        public Task<UnsubscribeResult> UnsubscribeAsync(UnsubscribeParams request, CancellationToken cancellation = default) =>
            CallAsync(request, cancellation);
    }

    public readonly struct MapCalls
    {
        private readonly Client client;

        internal MapCalls(Client client) => this.client = client;

        /// <summary>Load a map that any number of worlds can share.</summary>
        public Task<MapInfo> LoadAsync(MapLoadParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>List the loaded maps and the worlds on each.</summary>
        public Task<MapListResult> ListAsync(MapListParams? request = null, CancellationToken cancellation = default) =>
            client.CallAsync(request ?? new MapListParams(), cancellation);

        /// <summary>Free a map that no world uses.</summary>
        public Task<MapUnloadResult> UnloadAsync(MapUnloadParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read a world's ground as one class and size of body finds it: cells and their costs, or polygons.</summary>
        public Task<MapShape> ShapeAsync(MapShapeParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read where searches cross between a grid's sectors, or between a navmesh's polygons.</summary>
        public Task<PortalsInfo> PortalsAsync(MapPortalsParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct WorldCalls
    {
        private readonly Client client;

        internal WorldCalls(Client client) => this.client = client;

        /// <summary>Make an empty world on a loaded map.</summary>
        public Task<WorldCreateResult> CreateAsync(WorldCreateParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Run ticks, and collect the events since the previous step.</summary>
        public Task<WorldStepResult> StepAsync(WorldStepParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Stop a realtime world's clock. It still takes calls, and may be stepped.</summary>
        public Task<WorldPauseResult> PauseAsync(WorldPauseParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Start a paused world's clock again.</summary>
        public Task<WorldResumeResult> ResumeAsync(WorldResumeParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Hash all simulated state.</summary>
        public Task<WorldHashResult> HashAsync(WorldHashParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Save a world, with its pending orders and undelivered events.</summary>
        public Task<WorldSnapshotResult> SnapshotAsync(WorldSnapshotParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Make a world from a snapshot, which is <c>data</c> or else what was uploaded for it.</summary>
        public Task<WorldRestoreResult> RestoreAsync(WorldRestoreParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Send a part of a snapshot that is too large for one message, ahead of <c>world.restore</c>.</summary>
        public Task<WorldUploadResult> UploadAsync(WorldUploadParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>End a world and free what it holds.</summary>
        public Task<WorldDestroyResult> DestroyAsync(WorldDestroyParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>List the worlds.</summary>
        public Task<WorldListResult> ListAsync(WorldListParams? request = null, CancellationToken cancellation = default) =>
            client.CallAsync(request ?? new WorldListParams(), cancellation);

        /// <summary>Report counts, tick times and lateness.</summary>
        public Task<WorldStats> StatsAsync(WorldStatsParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Move a live world to another node: by default, the one with the most room.</summary>
        public Task<Placement> MigrateAsync(WorldMigrateParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct EventsCalls
    {
        private readonly Client client;

        internal EventsCalls(Client client) => this.client = client;

        /// <summary>Read the events after a cursor, without using them up.</summary>
        public Task<EventsReadResult> ReadAsync(EventsReadParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct AgentsCalls
    {
        private readonly Client client;

        internal AgentsCalls(Client client) => this.client = client;

        /// <summary>Add agents.</summary>
        public Task<BatchResult> SpawnAsync(AgentsSpawnParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Change the given fields of agents. Their orders go on.</summary>
        public Task<BatchResult> SetAsync(AgentsSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Remove agents, and cancel their orders.</summary>
        public Task<BatchResult> RemoveAsync(AgentsRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read agents: those named, or all in order of id.</summary>
        public Task<AgentsGetResult> GetAsync(AgentsGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Find the agents within a radius or a box, or the nearest few.</summary>
        public Task<AgentsFindResult> FindAsync(AgentsFindParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Teleport, knock back, root or slow agents, or mark them as in a fight. Their orders go on afterward.</summary>
        public Task<BatchResult> ForceAsync(AgentsForceParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Say why agents are doing what they do.</summary>
        public Task<AgentsExplainResult> ExplainAsync(AgentsExplainParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Hand agents, with their traits, minds and velocities, to another world.</summary>
        public Task<TransferResult> TransferAsync(AgentsTransferParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Put agents on or inside others, which then carry them.</summary>
        public Task<BatchResult> MountAsync(AgentsMountParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Put riders down on free ground, and say where.</summary>
        public Task<AgentsDismountResult> DismountAsync(AgentsDismountParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read the radius and the state of every agent, which frames leave out, as packed columns.</summary>
        public Task<AgentSurvey> SurveyAsync(AgentsSurveyParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct OrdersCalls
    {
        private readonly Client client;

        internal OrdersCalls(Client client) => this.client = client;

        /// <summary>Give orders to agents.</summary>
        public Task<OrdersSubmitResult> SubmitAsync(OrdersSubmitParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct AvatarsCalls
    {
        private readonly Client client;

        internal AvatarsCalls(Client client) => this.client = client;

        /// <summary>Carry out players' numbered inputs, and say where each has left its agent.</summary>
        public Task<AvatarsInputResult> InputAsync(AvatarsInputParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct TeamsCalls
    {
        private readonly Client client;

        internal TeamsCalls(Client client) => this.client = client;

        /// <summary>Say whom teams take for enemies: those listed as hostile, or all but those listed as friendly.</summary>
        public Task<BatchResult> SetAsync(TeamsSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct NoisesCalls
    {
        private readonly Client client;

        internal NoisesCalls(Client client) => this.client = client;

        /// <summary>Let agents hear noises.</summary>
        public Task<NoisesReportResult> ReportAsync(NoisesReportParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct MindsCalls
    {
        private readonly Client client;

        internal MindsCalls(Client client) => this.client = client;

        /// <summary>Check and compile minds, given as data, as JSON or YAML text, or as files. All are taken or none.</summary>
        public Task<MindsDefineResult> DefineAsync(MindsDefineParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>List a world's minds.</summary>
        public Task<MindsListResult> ListAsync(MindsListParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Stop the minds of the given agents and groups, and of all who have the given minds now.</summary>
        public Task<BatchResult> PauseAsync(MindsPauseParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Start paused minds again, from their roots.</summary>
        public Task<BatchResult> ResumeAsync(MindsResumeParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Tell minds how the actions went that they handed to the game.</summary>
        public Task<BatchResult> AnswerAsync(MindsAnswerParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct BlackboardCalls
    {
        private readonly Client client;

        internal BlackboardCalls(Client client) => this.client = client;

        /// <summary>Write values on agents' and groups' blackboards, or on the world's.</summary>
        public Task<BatchResult> SetAsync(BlackboardSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read agents' and groups' blackboards, or the world's.</summary>
        public Task<BlackboardGetResult> GetAsync(BlackboardGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct GroupsCalls
    {
        private readonly Client client;

        internal GroupsCalls(Client client) => this.client = client;

        /// <summary>Make groups, or change their members or their minds.</summary>
        public Task<BatchResult> SetAsync(GroupsSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Break groups up. Their agents stay.</summary>
        public Task<BatchResult> RemoveAsync(GroupsRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct OffersCalls
    {
        private readonly Client client;

        internal OffersCalls(Client client) => this.client = client;

        /// <summary>Have points in the world offer actions, which minds find, reserve and use.</summary>
        public Task<BatchResult> AddAsync(OffersAddParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take offers away. Those who have reserved one fail to use it.</summary>
        public Task<BatchResult> RemoveAsync(OffersRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct ObstaclesCalls
    {
        private readonly Client client;

        internal ObstaclesCalls(Client client) => this.client = client;

        /// <summary>Block ground in one world or, with a cost below 255, make it costlier.</summary>
        public Task<ObstaclesAddResult> AddAsync(ObstaclesAddParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Ask whether obstacles would fit, whom they would cover, and which points they would cut off from each other.</summary>
        public Task<ObstaclesCheckResult> CheckAsync(ObstaclesCheckParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take obstacles away.</summary>
        public Task<ObstaclesRemoveResult> RemoveAsync(ObstaclesRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read the obstacles and doors, in order of id.</summary>
        public Task<ObstaclesGetResult> GetAsync(ObstaclesGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct DoorsCalls
    {
        private readonly Client client;

        internal DoorsCalls(Client client) => this.client = client;

        /// <summary>Open or shut obstacles, for all or for some teams.</summary>
        public Task<DoorsSetResult> SetAsync(DoorsSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct CellsCalls
    {
        private readonly Client client;

        internal CellsCalls(Client client) => this.client = client;

        /// <summary>Replace cells of a grid in one world. It may open walls and lower costs.</summary>
        public Task<CellsSetResult> SetAsync(CellsSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct GeometryCalls
    {
        private readonly Client client;

        internal GeometryCalls(Client client) => this.client = client;

        /// <summary>Add level geometry to a baked map in one world. It can be walked, and blocks sight, from <c>dueTick</c> on.</summary>
        public Task<GeometryAddResult> AddAsync(GeometryAddParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take pieces of geometry away, from <c>dueTick</c> on.</summary>
        public Task<GeometryRemoveResult> RemoveAsync(GeometryRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct LinksCalls
    {
        private readonly Client client;

        internal LinksCalls(Client client) => this.client = client;

        /// <summary>Join two points by a jump, a ladder or a teleporter.</summary>
        public Task<LinksAddResult> AddAsync(LinksAddParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take links away. Agents that are on them get across.</summary>
        public Task<LinksRemoveResult> RemoveAsync(LinksRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read all of a world's links, in order of id, or those with these <c>ids</c>, which may be the map's own.</summary>
        public Task<LinksGetResult> GetAsync(LinksGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct ObserversCalls
    {
        private readonly Client client;

        internal ObserversCalls(Client client) => this.client = client;

        /// <summary>Add observers, or change the given fields of those that are there.</summary>
        public Task<BatchResult> SetAsync(ObserversSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take observers away.</summary>
        public Task<BatchResult> RemoveAsync(ObserversRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read all observers, in order of id.</summary>
        public Task<ObserversGetResult> GetAsync(ObserversGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct TriggersCalls
    {
        private readonly Client client;

        internal TriggersCalls(Client client) => this.client = client;

        /// <summary>Add areas that raise an event when an agent enters or leaves.</summary>
        public Task<BatchResult> AddAsync(TriggersAddParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take triggers away. Those who are in one leave it.</summary>
        public Task<BatchResult> RemoveAsync(TriggersRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct PathsCalls
    {
        private readonly Client client;

        internal PathsCalls(Client client) => this.client = client;

        /// <summary>Find the cheapest paths.</summary>
        public Task<PathsFindResult> FindAsync(PathsFindParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Say whether a complete path exists, without searching.</summary>
        public Task<PathsReachableResult> ReachableAsync(PathsReachableParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct RaysCalls
    {
        private readonly Client client;

        internal RaysCalls(Client client) => this.client = client;

        /// <summary>Move a point or a body in a straight line until it meets a wall.</summary>
        public Task<RaysCastResult> CastAsync(RaysCastParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Follow straight lines through the air until they meet something that blocks sight.</summary>
        public Task<RaysTraceResult> TraceAsync(RaysTraceParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct PointsCalls
    {
        private readonly Client client;

        internal PointsCalls(Client client) => this.client = client;

        /// <summary>Find the nearest points where a body fits.</summary>
        public Task<PointsNearestResult> NearestAsync(PointsNearestParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Find the ground straight below points.</summary>
        public Task<PointsBelowResult> BelowAsync(PointsBelowParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Move a point or a body toward another point, sliding along the walls that it meets.</summary>
        public Task<PointsSlideResult> SlideAsync(PointsSlideParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Pick seeded random points: anywhere, or reachable from a point and within a distance of it.</summary>
        public Task<PointsRandomResult> RandomAsync(PointsRandomParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Generate points, filter and score them by tests, and give the best.</summary>
        public Task<PointsFindResult> FindAsync(PointsFindParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct GraphsCalls
    {
        private readonly Client client;

        internal GraphsCalls(Client client) => this.client = client;

        /// <summary>Make or replace a waypoint graph: from nodes and edges, or from the map's corners.</summary>
        public Task<GraphsDefineResult> DefineAsync(GraphsDefineParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read a waypoint graph's nodes and edges.</summary>
        public Task<GraphsGetResult> GetAsync(GraphsGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Block edges of a waypoint graph, or open them again.</summary>
        public Task<GraphsBlockResult> BlockAsync(GraphsBlockParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Take a waypoint graph away. Orders that keep to it go on over the ground.</summary>
        public Task<GraphsRemoveResult> RemoveAsync(GraphsRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct FieldsCalls
    {
        private readonly Client client;

        internal FieldsCalls(Client client) => this.client = client;

        /// <summary>Find the cost and the direction to the nearest goal, from every cell of a grid or of a window on it.</summary>
        public Task<FieldInfo> GetAsync(FieldsGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct FogCalls
    {
        private readonly Client client;

        internal FogCalls(Client client) => this.client = client;

        /// <summary>Say which teams keep track of the cells of a grid that they see and have seen.</summary>
        public Task<FogSetResult> SetAsync(FogSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read a team's explored and visible cells as bitmaps.</summary>
        public Task<FogBitmaps> GetAsync(FogGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct InfluenceCalls
    {
        private readonly Client client;

        internal InfluenceCalls(Client client) => this.client = client;

        /// <summary>Add or replace a layer of influence: one that agents and points feed, or a weighted sum of such layers.</summary>
        public Task<InfluenceSetResult> SetAsync(InfluenceSetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Remove a layer of influence.</summary>
        public Task<InfluenceRemoveResult> RemoveAsync(InfluenceRemoveParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read a layer of influence at points.</summary>
        public Task<InfluenceReadResult> ReadAsync(InfluenceReadParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Read a whole layer of influence as a raster.</summary>
        public Task<InfluenceRaster> GetAsync(InfluenceGetParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct FramesCalls
    {
        private readonly Client client;

        internal FramesCalls(Client client) => this.client = client;

        /// <summary>Read the next frame of a stream that is not pushed.</summary>
        public Task<StreamFrame> PullAsync(FramesPullParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);

        /// <summary>Make the next frame of a stream a keyframe. A pushed stream sends it at once.</summary>
        public Task<FramesKeyframeResult> KeyframeAsync(FramesKeyframeParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }

    public readonly struct ClusterCalls
    {
        private readonly Client client;

        internal ClusterCalls(Client client) => this.client = client;

        /// <summary>List a cluster's nodes, its worlds and their load.</summary>
        public Task<ClusterStatusResult> StatusAsync(ClusterStatusParams? request = null, CancellationToken cancellation = default) =>
            client.CallAsync(request ?? new ClusterStatusParams(), cancellation);

        /// <summary>Move every world off a node and give it no more, or with <c>draining: false</c> let it take worlds again.</summary>
        public Task<ClusterDrainResult> DrainAsync(ClusterDrainParams request, CancellationToken cancellation = default) =>
            client.CallAsync(request, cancellation);
    }
}
