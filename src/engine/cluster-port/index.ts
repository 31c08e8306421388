// All that a cluster may import from the engine. The two ports are its only way to the engine's state. The rest are plain
// types, pure helpers, and containers that the cluster makes its own instances of.

export { FIRST_REVISION, SIMULATION_REVISION } from '../../sim/world/index.js';
export { inOrder, worldsOf } from '../dispatch/call-order.js';
export { CallQueues, type HandlerResult, PendingResult } from '../dispatch/call-queues.js';
export { type Caller, type RawMessage, THE_SERVER } from '../dispatch/caller.js';
export { type IdempotencyKey, requireSameCall, splitKey, splitKeyInSteps } from '../dispatch/idempotency.js';
export { nowOrSliced, runSliced } from '../dispatch/time-slicing.js';
export { wideInteger } from '../dispatch/wire.js';
export type { EngineControls } from '../engine.js';
export { requireUnused } from '../handlers/maps.js';
export { DEFAULT_EXPIRE_SECONDS, deliveryOf, notPulled } from '../handlers/streams.js';
export { nameTaken, unknownName } from '../hosting/registry.js';
export { type Arrival, arrival, type DepartureEntry, type Entry, entry, headEntry } from '../persistence/entries.js';
export { messageFor, messageInSteps } from '../persistence/journal.js';
export type { Cut, RecordSink, WorldStorage } from '../persistence/storage.js';
export { needsMigration, type StoredMap, storedMap } from '../persistence/stored-map.js';
export { RELEASE } from '../release.js';
export type { EngineSettings } from '../settings.js';
export { emptyFrame } from '../streams/output.js';
export { frameToRepeat } from '../streams/pulled.js';
export type { Reader } from '../streams/reader.js';
export { Subscriptions } from '../streams/subscriptions.js';
export type { TransferItem } from '../transfer/convert-agents.js';
export type { RemoteTransfer, TransferOutcome } from '../transfer/remote-transfer.js';
export { itemsToStore } from '../transfer/stored-batch.js';
export { requireOtherWorld } from '../transfer/transfer.js';
export { type ClusterStorage, EnginePort, mapNameIn, type RestoredWorld } from './engine-port.js';
export type { ExpectedAgents, MapPort, WorldPort } from './world-port.js';
