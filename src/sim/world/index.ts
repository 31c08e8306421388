// The face of the simulation: all that code outside src/sim may use. That code holds a `WorldView`, reads it directly
// or through `queries`, and changes it only through `commands`.

export { pointsIn } from '../ai/blackboards.js';
export { TESTS, UNREACHABLE_DISTANCE, VALUES } from '../ai/compiler/built-ins.js';
export { compileMind } from '../ai/compiler/compiler.js';
export { MindError, type Path } from '../ai/compiler/mind-error.js';
export type { Mind } from '../ai/mind.js';
export { compileModel } from '../ai/models/compile-model.js';
export { likeliest } from '../ai/models/model.js';
export { scaleInput } from '../ai/models/network.js';
export { estimateMicros, type PositionJob } from '../ai/positions/evaluate.js';
export { checkPositionQuery, layersIn, placesIn } from '../ai/positions/prepare.js';
export { type Asker, BODY_ROW, type Place, type Position, type PositionQuery } from '../ai/positions/query.js';
export { obstacleReachFor } from '../body/covered.js';
export { Pose } from '../body/pose.js';
export { spawnOrder } from '../body/spawn-order.js';
export { Alliance } from '../fog/alliance.js';
export type { Past } from '../history/past.js';
export { keptTicksOf } from '../history/record.js';
export { minCellSize } from '../influence/layers.js';
export { copyOfInfluence, flatten, type InfluenceView, latticeOf, sampleInfluence } from '../influence/raster.js';
export { capsOf } from '../lod/caps.js';
export { farRangeOf, nearRangeOf } from '../lod/observer-grid.js';
export type { JobSystem } from '../navigation/job-system.js';
export { NO_INPUT } from '../orders/avatars/avatars.js';
export type { Input } from '../orders/avatars/input.js';
export { checkOrder } from '../orders/moves.js';
export type { OrderSpec } from '../orders/orders.js';
export type { AgentSearch } from '../perception/find-agents.js';
export { DEFAULT_MEMORY_SECONDS, DEFAULT_SIGHT, sightOf } from '../perception/sensing.js';
export { collidesWith } from '../state/collisions.js';
export { RIDING, ROUTE, UPDATE_MODE } from '../state/columns.js';
export { raised, savedOffMesh, scaleOffMesh } from '../state/off-mesh.js';
export { Remapping } from '../state/remapping.js';
export { defaultLod, type LodSettings, scalePhysics } from '../state/settings.js';
export { FIRST_OBSTACLE_TARGET, NOBODY, SOURCE } from '../state/task-table.js';
export { accelerationOf, DEFAULT_TRAITS, massOf, readTraits, scaleTraits, type Traits } from '../state/traits.js';
export { commands, createWorld } from './commands.js';
export type { AgentChange } from './lifecycle.js';
export { queries } from './queries.js';
export { eventsIn, type Reconciler, savedResults } from './reconciler.js';
export { FIRST_REVISION, SIMULATION_REVISION } from './revision.js';
export { restoreWorld, savedWorld } from './saved-world.js';
export { TICK_PHASES } from './tick.js';
export type {
  AgentsView,
  DynamicMapView,
  EventsView,
  MindView,
  ObserverView,
  TeamCellsView,
  WorldView,
} from './view.js';
