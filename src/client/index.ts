/// <reference types="node" preserve="true" />
// What the package exports. Only types come from the call table, so that a client does not load the schemas.

export type { Explanation, InputResult, NoiseEvent, SenseEvent } from '../protocol/actions.js';
export type { FoundAgents } from '../protocol/agent-queries.js';
export type { AgentDetail, AgentInfo } from '../protocol/agents.js';
export type { Method, Params, Result } from '../protocol/calls.js';
export type { ErrorCode, ItemError, Limits } from '../protocol/codec.js';
export { PATH_STATUS_NAMES, RAY_STATUS_NAMES, type Unpacked } from '../protocol/columns.js';
export type { BatchResult, Point } from '../protocol/fields.js';
export type { FogBitmaps } from '../protocol/fog.js';
export {
  type AgentColumns,
  type CompactFrame,
  isCompact,
  isPlain,
  type PackedFog,
  type PackedFrame,
  type PlainFog,
  type PlainFrame,
  plainFrame,
  type StreamEnd,
  type StreamedAgent,
  type StreamFrame,
} from '../protocol/frames.js';
export type { LocalAddresses } from '../protocol/local-server.js';
export type { MapInfo } from '../protocol/maps.js';
export type { ActiveNode, MindEvent, MindInfo } from '../protocol/minds.js';
export type { ModelReading } from '../protocol/models.js';
export type { ObserverInfo, Tier } from '../protocol/observers.js';
export type { SiteInfo } from '../protocol/obstacles.js';
export type { Order } from '../protocol/orders.js';
export type { PositionColumns } from '../protocol/position-buffer.js';
export type { PathInfo, RayInfo } from '../protocol/queries.js';
export type { RideEvent, RideInfo } from '../protocol/riding.js';
export type { Behaviour } from '../protocol/steering.js';
export type { SubscriptionInfo } from '../protocol/streams.js';
export type { PatrolEvent, RangeEvent } from '../protocol/tasks.js';
export type { TriggerEvent } from '../protocol/triggers.js';
export type {
  DoneEvent,
  LinkEvent,
  Outcome,
  TimedTick,
  WorldEvent,
  WorldInfo,
  WorldStats,
} from '../protocol/worlds.js';
export type { CallGroup, ParamsArgument } from './call-groups.js';
export { Client } from './client.js';
export { packColumns, unpackColumns } from './columns.js';
export { type Address, type ConnectOptions, connect } from './connect.js';
export { type EmbeddedServer, type EmbedOptions, embed } from './embed.js';
export { type ClientErrorCode, MarchfieldError } from './errors.js';
export { type CellState, FogCells } from './fog-cells.js';
export type { EventsParams, FrameIterator, FramesParams, MissedEvents, StreamIterator } from './iterators.js';
export { BUNDLED_MAPS, type ServerOptions } from './local.js';
export { Mirror } from './mirror.js';
export type { GivenOrder } from './order-watch.js';
export type { Positions } from './positions.js';
export { type SpawnedServer, spawnServer } from './spawn-server.js';
export type { FrameListener, Subscription } from './subscription.js';
