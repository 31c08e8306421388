// A position query as plain data in the map's own space, which any thread can evaluate.

import type { LinkedTerrainView } from '../../../nav/query/linked-terrain.js';
import type { PositionQuerySpec, PositionTest } from '../../../protocol/position-queries.js';
import type { InfluenceView } from '../../influence/raster.js';

export type Position = readonly [x: number, y: number, height: number];

/** Somebody, or a point at which somebody like the asker is taken to stand. */
export interface Place {
  readonly at: Position;
  readonly height: number;
  readonly team: number;
  readonly layer: number;
}

export interface Asker extends Place {
  readonly radius: number;
}

export interface PlacedTest {
  /** In the game's units. */
  readonly spec: PositionTest;
  readonly from: Place | undefined;
  readonly to: Place | undefined;
}

export interface PositionQuery {
  readonly asker: Asker;
  readonly ground: LinkedTerrainView;
  /** The game's units in one of the map's. */
  readonly scale: number;
  /** In the game's units, as are `snap` and the tests. */
  readonly generator: PositionQuerySpec['points'];
  readonly centre: Position;
  readonly spots: readonly Position[];
  readonly snap: number;
  readonly tests: readonly PlacedTest[];
  /** The layers that its tests name. */
  readonly influence: ReadonlyMap<string, InfluenceView>;
  /** The other agents that a test of room may meet, laid out as `BODY_ROW` says, by ascending x. */
  readonly bodies: Float64Array;
  readonly best: number;
}

export const BODY_ROW = { x: 0, y: 1, floor: 2, top: 3, radius: 4, size: 5 } as const;

/** In map units, how far a test of room looks by default: a few bodies. */
const DEFAULT_ROOM = 4;

/** In the game's units. It looks no further than it must to tell a bound from what lies beyond. */
export function roomReachOf({ within, min = 0, max = 0 }: PositionTest & { type: 'room' }, scale: number): number {
  return within ?? Math.max(DEFAULT_ROOM * scale, min, 2 * max);
}
