// Agents that ride on or inside others.

import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, id, inWorld, length, type Point, point } from './fields.js';

/** Every `mounted` is paired with a `dismounted`, also when either agent is removed. */
export interface RideEvent {
  type: 'mounted' | 'dismounted';
  seq: Integer;
  tick: Integer;
  agent: Integer;
  carrier: Integer;
}

export interface RideInfo {
  carrier: Integer;
  offset: Point;
  inside: boolean;
}

export const ridingCalls = {
  'agents.mount': {
    summary: 'Put agents on or inside others, which then carry them.',
    params: z.strictObject({
      ...inWorld,
      riders: batch(
        z.strictObject({ agent: id, carrier: id, offset: point.optional(), inside: z.boolean().default(false) }),
      ),
    }),
    changes: true,
    result: returns<BatchResult>(),
  },
  'agents.dismount': {
    summary: 'Put riders down on free ground, and say where.',
    params: z.strictObject({
      ...inWorld,
      riders: batch(z.strictObject({ agent: id, at: point.optional(), reach: length.optional() })),
    }),
    changes: true,
    result: returns<{ points: (Point | null)[] } & BatchResult>(),
  },
} satisfies Record<string, Call>;
