import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { limit } from '../core/limits.js';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, id, ids, inWorld, length, type Point, point } from './fields.js';
import { TIERS } from './frames.js';

export const tier = z.enum(TIERS);
export type Tier = z.output<typeof tier>;

/** The tick of a mid agent's next update is held in a byte. */
export const MAX_MID_PERIOD = 250;

const cap = z
  .int()
  .min(0)
  .max(...limit('agents'))
  .optional();

/** The handler supplies the defaults, which follow the map's scale and the tick rate. */
export const lod = z.strictObject({
  near: length.optional(),
  far: length.optional(),
  hysteresis: z.number().min(0).max(10).optional(),
  unobserved: tier.optional(),
  midPeriod: z.int().min(1).max(MAX_MID_PERIOD).optional(),
  farPeriod: z.int().min(1).max(10_000).optional(),
  nearCap: cap,
  midCap: cap,
});

export interface ObserverInfo {
  id: Integer;
  at: Point;
  /** The agent that it follows. */
  agent: Integer | null;
  near: number;
  far: number;
  team: Integer | null;
}

const observer = z.strictObject({
  id,
  at: point.optional(),
  agent: id.optional(),
  near: length.optional(),
  far: length.optional(),
  team: id.optional(),
});

export const observerCalls = {
  'observers.set': {
    summary: 'Add observers, or change the given fields of those that are there.',
    params: z.strictObject({ ...inWorld, observers: batch(observer) }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'observers.remove': {
    summary: 'Take observers away.',
    params: z.strictObject({ ...inWorld, ids }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'observers.get': {
    summary: 'Read all observers, in order of id.',
    params: z.strictObject(inWorld),
    changes: false,
    result: returns<{ observers: ObserverInfo[] }>(),
  },
} satisfies Record<string, Call>;
