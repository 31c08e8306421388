import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { limit } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { avoid, batch, binary, id, inWorld, length, name, type Point, point, terrainWeights } from './fields.js';
import { alongGraph } from './graphs.js';

export interface PathInfo {
  status: 'complete' | 'partial' | 'unreachable' | 'offMap' | 'capped';
  points: Point[];
  length: number;
  cost: number;
  /** The nodes that its searches expanded. */
  expanded: Integer;
  /** Only for hex steps: the column and the row of each point. */
  cells?: [Integer, Integer][];
  /** Only where it takes any: each link, and the index of the point at which it is entered. */
  links?: { link: Integer; point: Integer }[];
}

export interface RayInfo {
  status: 'clear' | 'hit' | 'otherStorey' | 'offMap';
  /** Where the body stops. Nil when off the map. */
  at: Point | null;
  /** The share of the way that was covered. */
  fraction: number;
  /** Points away from the wall that was hit. */
  normal: Point | null;
}

export interface TraceInfo {
  status: 'clear' | 'hit';
  /** Where the line ends, or first meets something. */
  at: Point;
  /** The share of the way that was covered. */
  fraction: number;
  /** Points away from the surface that was hit. It is zero if the line starts within what it hit. */
  normal: Point | null;
  /** What was hit is one of these two: an obstacle, or else the map itself, by its terrain type there. */
  obstacle: Integer | null;
  type: string | null;
}

export interface PathColumns {
  /** uint8: from 0, complete, partial, unreachable, offMap and capped. */
  status: Uint8Array;
  /** float64 */
  length: Uint8Array;
  /** float64 */
  cost: Uint8Array;
  /** uint32 */
  expanded: Uint8Array;
  /** uint32: how many of `points` each path has. */
  pointCount: Uint8Array;
  /** float64 */
  points: Uint8Array;
  /** uint32: empty but for hex steps. */
  cells: Uint8Array;
  /** uint32: how many of `link` and `linkPoint` each path has. */
  linkCount: Uint8Array;
  /** float64 */
  link: Uint8Array;
  /** uint32 */
  linkPoint: Uint8Array;
}

export interface ReachableColumns {
  /** uint8 */
  reachable: Uint8Array;
}

export interface RayColumns {
  /** uint8: from 0, clear, hit, otherStorey and offMap. */
  status: Uint8Array;
  /** float64 */
  at: Uint8Array;
  /** float64 */
  fraction: Uint8Array;
  /** float64 */
  normal: Uint8Array;
}

export interface TraceColumns extends RayColumns {
  /** float64 */
  obstacle: Uint8Array;
  /** float64: an index in `typeNames`. */
  type: Uint8Array;
  typeNames: string[];
}

export interface PointColumns {
  /** float64 */
  at: Uint8Array;
}

/** Whose ground a query is about. */
export const forBody = {
  ...inWorld,
  radius: length.default(0),
  class: name.optional(),
  team: id.optional(),
  terrainWeights,
};
const lines = {
  queries: batch(z.strictObject({ from: point, to: point })).optional(),
  columns: z.strictObject({ from: binary, to: binary }).optional(),
};
const journeys = { ...lines, snap: length.optional() };
const spots = {
  points: batch(point).optional(),
  columns: z.strictObject({ at: binary }).optional(),
  within: length.optional(),
};

export const queryCalls = {
  'paths.find': {
    summary: 'Find the cheapest paths.',
    params: z.strictObject({
      ...forBody,
      ...journeys,
      avoid,
      smooth: z.enum(['funnel', 'spline', 'none']).default('funnel'),
      algorithm: z.enum(['exact', 'hierarchical']).default('exact'),
      partial: z.boolean().default(true),
      neighbours: z.literal([4, 8]).optional(),
      heuristic: z.enum(['euclidean', 'manhattan', 'octile', 'none']).optional(),
      weight: z.number().positive().max(1000).optional(),
      maxExpanded: z.int().min(1).max(1e9).optional(),
      ...alongGraph,
    }),
    changes: false,
    result: returns<{ mapVersion: Integer; paths: PathInfo[]; columns?: PathColumns }>(),
  },
  'paths.reachable': {
    summary: 'Say whether a complete path exists, without searching.',
    params: z.strictObject({ ...forBody, ...journeys }),
    changes: false,
    result: returns<{ mapVersion: Integer; reachable: boolean[]; columns?: ReachableColumns }>(),
  },
  'rays.cast': {
    summary: 'Move a point or a body in a straight line until it meets a wall.',
    params: z.strictObject({ ...forBody, ...journeys }),
    changes: false,
    result: returns<{ mapVersion: Integer; rays: RayInfo[]; columns?: RayColumns }>(),
  },
  'rays.trace': {
    summary: 'Follow straight lines through the air until they meet something that blocks sight.',
    params: z.strictObject({
      ...inWorld,
      ...lines,
      class: forBody.class,
      team: forBody.team,
      aboveGround: z.tuple([length, length]).optional(),
    }),
    changes: false,
    result: returns<{ mapVersion: Integer; rays: TraceInfo[]; columns?: TraceColumns }>(),
  },
  'points.nearest': {
    summary: 'Find the nearest points where a body fits.',
    params: z.strictObject({ ...forBody, ...spots }),
    changes: false,
    result: returns<{ mapVersion: Integer; points: (Point | null)[]; columns?: PointColumns }>(),
  },
  'points.below': {
    summary: 'Find the ground straight below points.',
    params: z.strictObject({ ...forBody, ...spots }),
    changes: false,
    result: returns<{ mapVersion: Integer; points: (Point | null)[]; columns?: PointColumns }>(),
  },
  'points.slide': {
    summary: 'Move a point or a body toward another point, sliding along the walls that it meets.',
    params: z.strictObject({ ...forBody, ...journeys }),
    changes: false,
    result: returns<{ mapVersion: Integer; points: (Point | null)[]; columns?: PointColumns }>(),
  },
  'points.random': {
    summary: 'Pick seeded random points: anywhere, or reachable from a point and within a distance of it.',
    params: z.strictObject({
      ...forBody,
      queries: batch(z.strictObject({ around: point.optional(), within: length.optional() })).optional(),
      columns: z
        .strictObject({
          count: z
            .int()
            .min(0)
            .max(...limit('batchItems')),
          around: binary.optional(),
          within: binary.optional(),
        })
        .optional(),
      seed: z.int().default(0),
      snap: length.optional(),
    }),
    changes: false,
    result: returns<{ mapVersion: Integer; points: (Point | null)[]; columns?: PointColumns }>(),
  },
} satisfies Record<string, Call>;
