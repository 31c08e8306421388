import { z } from 'zod';
import { savedCount, savedSpot } from '../../core/saved.js';
import { Styles, savedStyles } from './styles.js';

export const savedPriority = z.literal([0, 1, 2]);

const queuedOrder = z.object({
  id: savedCount,
  type: z.enum(['move', 'stop', 'hold']),
  priority: savedPriority,
  goal: savedSpot,
  place: savedSpot,
  placeState: savedCount,
  shortfall: z.number(),
  reach: z.number().default(0),
  gathering: savedCount.default(0),
});

/** An order that waits behind the one that an agent has in hand. */
export type QueuedOrder = z.output<typeof queuedOrder>;

export const savedOrders = z.object({
  version: z.literal(1),
  lastId: savedCount,
  queues: z.array(z.tuple([savedCount, z.array(queuedOrder)])),
  styles: savedStyles.default([]),
});

/** Numbers a world's orders and keeps those that wait. The order in hand is in the agent's columns. */
export class OrderBook {
  lastId = 0;
  readonly styles = new Styles();
  /** By slot, and never empty. */
  queues = new Map<number, QueuedOrder[]>();

  queueOf(slot: number): readonly QueuedOrder[] {
    return this.queues.get(slot) ?? [];
  }

  append(slot: number, order: QueuedOrder): void {
    const queue = this.queues.get(slot);
    if (queue === undefined) this.queues.set(slot, [order]);
    else queue.push(order);
  }

  takeNext(slot: number): QueuedOrder | undefined {
    if (this.queues.size === 0) return undefined;
    const queue = this.queues.get(slot);
    if (queue?.length === 1) this.queues.delete(slot);
    return queue?.shift();
  }

  save(): z.input<typeof savedOrders> {
    return { version: 1, lastId: this.lastId, queues: [...this.queues], styles: [...this.styles.byOrder] };
  }

  restore({ lastId, queues, styles }: z.output<typeof savedOrders>): void {
    this.lastId = lastId;
    this.queues = new Map(queues);
    this.styles.byOrder = new Map(styles);
  }
}
