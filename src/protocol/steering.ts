import { z } from 'zod';
import { limit } from '../core/limits.js';
import { id, length, point, positive, seconds } from './fields.js';

const weighted = { weight: z.number().min(0).max(1000).optional() };
/** One of these is given. */
const aim = { to: point.optional(), target: id.optional() };

export const behaviour = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('seek'), ...weighted, ...aim }),
  z.strictObject({ type: z.literal('flee'), ...weighted, ...aim, within: positive.optional() }),
  z.strictObject({ type: z.literal('arrive'), ...weighted, ...aim, slowing: positive.optional() }),
  z.strictObject({ type: z.literal('pursue'), ...weighted, target: id, lookAhead: seconds.optional() }),
  z.strictObject({
    type: z.literal('evade'),
    ...weighted,
    target: id,
    lookAhead: seconds.optional(),
    within: positive.optional(),
  }),
  z.strictObject({ type: z.literal('wander'), ...weighted, jitter: z.number().min(0).max(100).optional() }),
  z.strictObject({
    type: z.literal('path'),
    ...weighted,
    points: z
      .array(point)
      .min(1)
      .max(...limit('orderPoints')),
    loop: z.boolean().optional(),
    /** Given, it makes for the point of the path that is so far ahead of it. Otherwise it goes from point to point. */
    lookAhead: positive.optional(),
    tolerance: length.optional(),
  }),
  z.strictObject({
    type: z.literal(['separation', 'cohesion', 'alignment']),
    ...weighted,
    radius: positive.optional(),
  }),
  z.strictObject({
    type: z.literal('avoidObstacles'),
    ...weighted,
    distance: positive.optional(),
    angle: z.number().positive().max(Math.PI).optional(),
  }),
  z.strictObject({
    type: z.literal('avoidWalls'),
    ...weighted,
    distance: positive.optional(),
    probe: z.enum(['ray', 'parallel', 'whiskers', 'shape']).optional(),
  }),
]);

export type Behaviour = z.output<typeof behaviour>;
export type BehaviourOf<Type extends Behaviour['type']> = Behaviour & { type: Type };
