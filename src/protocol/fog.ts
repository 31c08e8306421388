import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { limit } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { id, inWorld, type Point } from './fields.js';

/** In each bitmap, cell `x, y` is bit `x % 8` of byte `y * rowBytes + floor(x / 8)`. */
export interface FogBitmaps {
  /** Of the team's latest update. */
  tick: Integer;
  width: Integer;
  height: Integer;
  /** The corner of cell 0, 0. */
  origin: Point;
  cellSize: number;
  /** A multiple of 4. */
  rowBytes: Integer;
  /** The cells that the team sees or has seen. */
  explored: Uint8Array;
  visible: Uint8Array;
}

/** Updates a second. At the default speed that is about one for each cell walked. */
const DEFAULT_RATE = 3;

export const fogCalls = {
  'fog.set': {
    summary: 'Say which teams keep track of the cells of a grid that they see and have seen.',
    params: z.strictObject({
      ...inWorld,
      teams: z.array(id).max(...limit('fogTeams')),
      rate: z
        .number()
        .min(0.01)
        .max(...limit('tickRate'))
        .default(DEFAULT_RATE),
    }),
    changes: true,
    result: returns<{
      /** The ticks from one update of a team to its next. */
      period: Integer;
      /** The updates a second that this comes to. */
      rate: number;
    }>(),
  },
  'fog.get': {
    summary: "Read a team's explored and visible cells as bitmaps.",
    params: z.strictObject({ ...inWorld, team: id }),
    changes: false,
    result: returns<FogBitmaps>(),
  },
} satisfies Record<string, Call>;
