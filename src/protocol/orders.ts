import { z } from 'zod';
import { type Call, returns } from './call.js';
import { type BatchResult, batch, ids, inWorld, point } from './fields.js';

const common = { agents: ids, queue: z.boolean().default(false) };

const order = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('move'),
    ...common,
    to: point,
    routing: z.enum(['auto', 'path', 'flow']).default('auto'),
    priority: z.enum(['high', 'normal', 'low']).default('normal'),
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
