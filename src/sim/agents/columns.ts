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

/** Each agent has a slot, which indexes every column. One literal gives all worlds' columns the same fast shape. */
export function layOutColumns(capacity: number) {
  return {
    alive: new Uint8Array(capacity),
    id: new Uint32Array(capacity),
    team: new Uint32Array(capacity),
    position: new Float64Array(capacity * SPOT_SIZE),
    velocity: new Float64Array(capacity * SPOT_SIZE),
    /** A unit vector. */
    heading: new Float64Array(capacity * 2),

    radius: new Float64Array(capacity),
    speed: new Float64Array(capacity),
    /** 0 for the default, which follows the speed. */
    acceleration: new Float64Array(capacity),
    /** In radians a second; 0 for no limit. */
    turnRate: new Float64Array(capacity),
    slowedByCost: new Uint8Array(capacity),
    layer: new Uint16Array(capacity),

    /** The id of the move order in hand, or 0. */
    order: new Float64Array(capacity),
    holding: new Uint8Array(capacity),
    priority: new Uint8Array(capacity),
    goal: new Float64Array(capacity * SPOT_SIZE),
    place: new Float64Array(capacity * SPOT_SIZE),
    placeState: new Uint8Array(capacity),
    /** How far from the goal its group's places are centred. */
    shortfall: new Float64Array(capacity),
    /** One more than the map's version when that was found. 0 if it was found from where a queued order was to start. */
    placedAt: new Float64Array(capacity),

    routeState: new Uint8Array(capacity),
    /** One more than the priority at which it waits for a route, or 0. */
    waitingAs: new Uint8Array(capacity),
    /** Routes from earlier batches than this were planned for where it was, or what it was, before. */
    oldestUsefulBatch: new Float64Array(capacity),
    /** The length of its route beyond the next waypoint. */
    lengthBeyond: new Float64Array(capacity),
    /** One more than the passage of the link at which its route ends, or 0. The rest is planned from the far side. */
    nextPassage: new Float64Array(capacity),
    isCrossing: new Uint8Array(capacity),
    missedBend: new Uint8Array(capacity),
    leastRemaining: new Float64Array(capacity),
    stalledTicks: new Uint32Array(capacity),
    /** Under an obstacle, with no ground left to move it to. */
    isBuried: new Uint8Array(capacity),
    isAwake: new Uint8Array(capacity),
  };
}

export type Columns = Readonly<ReturnType<typeof layOutColumns>>;
export type ColumnName = keyof Columns;

/** Its columns have the type of every world's, and the length that each slot takes. */
export const ONE_AGENT: Columns = layOutColumns(1);
export const COLUMN_NAMES = Object.keys(ONE_AGENT) as ColumnName[];

export function copyColumns(from: Readonly<Record<string, ArrayLike<number>>>, capacity: number): Columns {
  const columns = layOutColumns(capacity);
  for (const name of COLUMN_NAMES) columns[name].set(from[name]);
  return columns;
}
