import { z } from 'zod';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, ids, inWorld, point } from './fields.js';

// The handler supplies the defaults: zod's own cost a call each, and this is the hottest schema.
const common = { agents: ids, queue: z.boolean().optional() };

const order = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('move'),
    ...common,
    to: point,
    routing: z.enum(['auto', 'path', 'flow']).optional(),
    priority: z.enum(['high', 'normal', 'low']).optional(),
  }),
  z.strictObject({ type: z.literal('stop'), ...common }),
  z.strictObject({ type: z.literal('hold'), ...common }),
]);

export type Order = z.input<typeof order>;

export const orderCalls = {
  'orders.submit': {
    summary: 'Give orders to agents.',
    params: z.strictObject({ ...inWorld, orders: batch(order) }),
    changes: true,
    result: returns<{ ids: (number | null)[] } & BatchResult>(),
  },
} satisfies Record<string, Call>;
