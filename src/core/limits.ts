export const MEBIBYTE = 1024 * 1024;

/** Every fixed limit of the server. `hello` reports them and docs/reference/protocol.md explains them. */
export const LIMITS = {
  messageBytes: 256 * MEBIBYTE,
  messageDepth: 32,
  /** A decoded value takes many times the byte that it may have on the wire. */
  messageValues: 8_000_000,
  callsInFlight: 1024,
  /** The default of the setting of that name. */
  connections: 4096 as number,
  /** Connections that have yet to show a token, how long each has, its largest message, and its wrong tokens. */
  waitingConnections: 1024,
  waitingSeconds: 10,
  waitingBytes: 16 * 1024,
  tokenTries: 5,
  /** Of all HTTP clients together: calls in flight, and replies unread. */
  httpCalls: 2048,
  httpOutputBytes: 512 * MEBIBYTE,
  /** Of messages that have begun to arrive, on all connections together. */
  unfinishedBytes: 1024 * MEBIBYTE,
  /** For one message to arrive. The largest then needs under a mebibyte a second. */
  messageSeconds: 300,
  /** For HTTP headers to arrive, and for a request or a reply to stand still. */
  stallSeconds: 30,
  /** Of the snapshots that have come in parts and wait to be restored. One of the most agents takes under half. */
  uploadBytes: 4000 * MEBIBYTE,
  batchItems: 200_000,
  /** Of all unanswered calls together, at 48 bytes each. */
  waitingQueries: 4_000_000,
  /** What one caller may have waiting however many the others have: 64 in each of its calls in flight. */
  assuredQueries: 65_536,
  /** Of one reply that comes in pages. Each is a few milliseconds of the main thread. */
  pageCells: 1_048_576,
  pageCorners: 16_384,
  pageObstacles: 2048,
  nameLength: 200,
  stepTicks: 100_000,
  tickRate: 1000,
  /** That `historySeconds` may span. Each takes 128 bytes for every agent that moves in it. */
  historyTicks: 256,
  /** In map units. Keeps every product of two coordinates far from overflow. */
  coordinate: 1e12,
  maps: 256,
  mapFileBytes: 256 * MEBIBYTE,
  /** Of a .mfnav file, in place of that. A zone of 8 km takes a fifth of it with one size class. */
  bakedBytes: 1024 * MEBIBYTE,
  mapFileLines: 16_000_000,
  /** The parts of an XML or JSON file, each counted by the heap that it takes: about 300 bytes for one. */
  mapFileNodes: 4_000_000,
  mapFileDepth: 128,
  /** Cells unpacked and painted, over all layers and shapes. A small file can ask for any number. */
  mapFileCells: 500_000_000,
  /** Of a level to bake, with each placed model counted. Each takes about 150 bytes while it is baked. */
  levelTriangles: 20_000_000,
  /** Of each size class of a map: those that its file brings or its bake makes. */
  mapLinks: 1_000_000,
  gridSide: 4096,
  /** The widest body on a grid, in cells. */
  bodyCells: 32,
  /** Building a navmesh takes a few hundred bytes of heap for each, and this many stay within Node's default. */
  meshCorners: 4_000_000,
  /** Of a navmesh that the server makes. Each is a mesh of its own. */
  sizeClasses: 8,
  movementClasses: 16,
  terrainTypes: 256,
  /** Pairs of a movement class and a body size in use on one map. Each has its own search index. */
  layers: 32,
  landmarks: 32,
  /** Different `terrainWeights` that the orders of one world have at once. Each has its own view of the ground. */
  weightings: 32,
  /** Of all the patches of one call together. It is four times the largest grid. */
  patchCells: 67_108_864,
  worlds: 4096,
  profiles: 1024,
  agents: 2_000_000,
  queuedOrders: 256,
  /** That one carrier has itself, and the carriers under one rider. */
  riders: 256,
  rideDepth: 8,
  obstacles: 100_000,
  polygonVertices: 64,
  /** Of geometry in one world: its pieces, their triangles, the tiles that they bear on, and the ticks on which edits are due. */
  pieces: 4096,
  geometryTriangles: 1_000_000,
  geometryTiles: 8192,
  pendingGeometry: 1024,
  /** Of one piece. */
  pieceTriangles: 65_536,
  pieceTiles: 256,
  /** In tiles: the sum of its triangles' bounds. It is the work of the bake, which a tick may have to wait for. */
  pieceCover: 4096,
  links: 2048,
  /** Waypoint graphs in one world, and the nodes and edges of each. */
  graphs: 64,
  graphNodes: 200_000,
  graphEdges: 2_000_000,
  observers: 65_536,
  triggers: 65_536,
  /** Of a patrol or a path. */
  orderPoints: 1024,
  /** Of one steering order. */
  behaviours: 16,
  minds: 256,
  mindBytes: MEBIBYTE,
  /** Nodes and the parts of expressions, once subtrees are filled in. */
  mindNodes: 4096,
  mindDepth: 64,
  mindModels: 16,
  /** A model's inputs, classes and variables, a variable's states, and a layer's units. */
  modelWidth: 64,
  modelLayers: 8,
  /** Comparisons and multiplications, of all the places in a mind that read a model. */
  modelSteps: 65_536,
  blackboardKeys: 256,
  /** Of one `plan` node, and the most that its search may be allowed to expand. */
  planActions: 64,
  planStates: 4096,
  /** Of one `points.find`: its queries, and the agents that its tests of room have near, summed over them. */
  positionQueries: 1024,
  queryAgents: 131_072,
  /** Of one position query. */
  queryPoints: 1024,
  queryTests: 16,
  groups: 65_536,
  offers: 65_536,
  /** Teams that have said whom they are hostile to, and teams in one such list. */
  teamsListed: 4096,
  /** In the `teams` of a query, a trigger or an offer. */
  filterTeams: 256,
  /** Teams with fog of war in one world. */
  fogTeams: 32,
  /** Layers of influence in one world. */
  influenceLayers: 32,
  /** Cells along a side of a layer of influence. */
  influenceSide: 1024,
  /** Cells in the radius of a source of influence. */
  influenceRadiusCells: 32,
  /** Entries in the `agents` of a layer of influence. */
  influenceRules: 32,
  /** Entries in the `points` of a layer of influence. */
  influencePoints: 4096,
  /** Of one `obstacles.check`, which runs on the main thread, and the points of each. */
  sites: 256,
  sitePoints: 32,
  /** Teams that the doors and links of one world name. Each has its own view of the ground. */
  namedTeams: 64,
  /** In the reply of one step. Each is an object on the heap until the reply is encoded. */
  stepEvents: 500_000,
  /** Events that a manual world may hold undelivered before it refuses orders and ticks. */
  undeliveredEvents: 4_000_000,
  /** Events that a realtime world keeps for `events.read`. */
  eventHistory: 262_144,
  /** The latest that a world remembers, and the bytes of their results. */
  requestKeys: 16_384,
  requestKeyBytes: 16 * MEBIBYTE,
  /** The same for the calls that make and end maps and worlds. */
  serverRequestKeys: 1024,
  subscriptions: 16_384,
  /** How far a stream may be behind its world's latest event before it misses any. */
  streamEvents: 262_144,
  /** Unsent on one connection, past which its frames are merged. One tick's frames for 500 players fit. */
  streamBacklogBytes: 2 * MEBIBYTE,
  /** The longest expiry of a pulled stream. */
  streamIdleSeconds: 3600,
} as const;

/** In the map's own space. A search for the bodies that touch a region reaches this far beyond it. */
export const MAX_BODY_RADIUS = LIMITS.bodyCells / 2;

export type Limits = typeof LIMITS;

/** The arguments of a schema's `max`, so that its refusal names the limit. */
export function limit(name: keyof Limits): [number, string] {
  return [LIMITS[name], `it is over the limit ${name} of ${LIMITS[name]}`];
}
