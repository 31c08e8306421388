import { SPOT_SIZE } from '../../nav/spot.js';

/** What a move order knows of the agent's own place around its goal. */
export const PLACE = {
  /** It was sent alone, so its place is the goal. */
  goal: 0,
  awaited: 1,
  own: 2,
  /** Its own, around the nearest point to a goal that cannot be reached. */
  short: 3,
} as const;

/** Where the route that an agent follows leads. */
export const ROUTE = {
  /** There is none, or it is an earlier order's, kept so that the agent does not falter while the next is planned. */
  interim: 0,
  arrives: 1,
  short: 2,
} as const;

/** Each agent has a slot, which indexes every column. A column is its type and the numbers that each slot takes. */
export const COLUMNS = {
  alive: [Uint8Array, 1],
  id: [Uint32Array, 1],
  team: [Uint32Array, 1],
  position: [Float64Array, SPOT_SIZE],
  velocity: [Float64Array, SPOT_SIZE],
  /** A unit vector. */
  heading: [Float64Array, 2],

  radius: [Float64Array, 1],
  speed: [Float64Array, 1],
  /** 0 for the default, which follows the speed. */
  acceleration: [Float64Array, 1],
  /** In radians a second; 0 for no limit. */
  turnRate: [Float64Array, 1],
  slowedByCost: [Uint8Array, 1],
  layer: [Uint16Array, 1],

  /** The id of the move order in hand, or 0. */
  order: [Float64Array, 1],
  holding: [Uint8Array, 1],
  priority: [Uint8Array, 1],
  goal: [Float64Array, SPOT_SIZE],
  place: [Float64Array, SPOT_SIZE],
  placeState: [Uint8Array, 1],

  routeState: [Uint8Array, 1],
  /** One more than the priority at which it waits for a route, or 0. */
  waitingAs: [Uint8Array, 1],
  /** Routes from earlier batches than this were planned for where it was, or what it was, before. */
  oldestUsefulBatch: [Float64Array, 1],
  /** The length of its route beyond the next waypoint. */
  lengthBeyond: [Float64Array, 1],
  missedBend: [Uint8Array, 1],
  leastRemaining: [Float64Array, 1],
  stalledTicks: [Uint32Array, 1],
  /** Under an obstacle with no way out. */
  isBuried: [Uint8Array, 1],
  isAwake: [Uint8Array, 1],
} as const;

export type ColumnName = keyof typeof COLUMNS;
export const COLUMN_NAMES = Object.keys(COLUMNS) as ColumnName[];

export type Columns = { readonly [Name in ColumnName]: InstanceType<(typeof COLUMNS)[Name][0]> };

/** Columns with room for `capacity` agents, which start as a copy of `from`. */
export function layOutColumns(capacity: number, from: Partial<Columns> = {}): Columns {
  const entries = COLUMN_NAMES.map((name) => {
    const [Type, width] = COLUMNS[name];
    const column = new Type(capacity * width);
    column.set(from[name] ?? []);
    return [name, column];
  });
  return Object.fromEntries(entries) as Columns;
}
