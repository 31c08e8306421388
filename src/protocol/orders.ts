import { z } from 'zod';
import type { Integer } from '../core/integer.js';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, id, ids, inWorld, point, positive, seconds } from './fields.js';
import { alongGraph } from './graphs.js';
import { outline } from './obstacles.js';
import { taskSchemas } from './tasks.js';

export const FORMATIONS = ['line', 'column', 'box', 'wedge', 'keep'] as const;

// The handler supplies the defaults: zod's own cost a call each, and this is the hottest schema.
const common = { agents: ids, queue: z.boolean().optional() };

const order = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('move'),
    ...common,
    to: point.optional(),
    area: z.strictObject(outline).optional(),
    obstacle: id.optional(),
    routing: z.enum(['auto', 'path', 'flow']).optional(),
    ...alongGraph,
    keepTogether: z.boolean().optional(),
    formation: z.enum(FORMATIONS).optional(),
    spacing: positive.optional(),
    facing: point.optional(),
    march: z.boolean().optional(),
    priority: z.enum(['high', 'normal', 'low']).optional(),
    timeout: seconds.optional(),
  }),
  z.strictObject({ type: z.literal('stop'), ...common }),
  z.strictObject({ type: z.literal('hold'), ...common }),
  ...taskSchemas(common),
]);

export type Order = z.input<typeof order>;

export const orderCalls = {
  'orders.submit': {
    summary: 'Give orders to agents.',
    params: z.strictObject({ ...inWorld, orders: batch(order) }),
    changes: true,
    result: returns<{ ids: (Integer | null)[] } & BatchResult>(),
  },
} satisfies Record<string, Call>;
