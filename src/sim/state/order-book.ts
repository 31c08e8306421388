import { z } from 'zod';
import { addToList } from '../../core/lists.js';
import { savedCount, savedVector } from '../../core/saved.js';
import { savedShape } from '../../nav/obstacles/obstacle.js';
import { FORMATIONS, taskSpec } from '../../protocol/tasks.js';
import type { SimState } from './sim-state.js';
import type { TaskTable } from './task-table.js';

const savedStyle = z.object({
  routing: z.enum(['auto', 'path', 'flow']),
  keepTogether: z.boolean(),
  formation: z.enum(FORMATIONS).optional(),
  /** Between the centres of neighbouring destinations. */
  spacing: z.number().optional(),
  /** A unit vector. */
  facing: z.tuple([z.number(), z.number()]).optional(),
  /** 0 where each goes at its own speed. */
  marchSpeed: z.number(),
  /** The agent may stop anywhere in this shape or, where it is built on, along its edge. */
  area: savedShape.optional(),
  /** In seconds from when an agent begins it. */
  timeout: z.number().optional(),
  /** The waypoint graph that it keeps to. */
  graph: z.string().optional(),
  shortcuts: z.boolean().optional(),
  /** The key of its terrain weights. */
  weighting: z.string().optional(),
});

/** How a move order is to be carried out, in the map's own space. */
export type Style = z.output<typeof savedStyle>;

export const DEFAULT_STYLE: Style = { routing: 'auto', keepTogether: true, marchSpeed: 0 };

const savedStyles = z.array(z.tuple([savedCount, z.object({ style: savedStyle, agents: savedCount })]));

/** The styles of those orders that have one of their own, for as long as any agent has the order. */
class Styles {
  byOrder = new Map<number, { style: Style; agents: number }>();

  of(order: number): Style {
    return (this.byOrder.size > 0 && this.byOrder.get(order)?.style) || DEFAULT_STYLE;
  }

  keep(order: number, style: Style, agents: number): void {
    if (style !== DEFAULT_STYLE && agents > 0) this.byOrder.set(order, { style, agents });
  }

  /** One agent's order has ended. */
  release(order: number): void {
    const entry = this.byOrder.size > 0 && this.byOrder.get(order);
    if (entry && --entry.agents === 0) this.byOrder.delete(order);
  }
}

const savedPriority = z.literal([0, 1, 2]);

/** Where an agent is to stand at the end of a move. The fields are those of its columns. */
export interface Destination {
  readonly at: [number, number, number];
  readonly state: number;
  readonly shortfall: number;
  readonly radius: number;
  readonly pool: number;
}

const queuedOrder = z
  .object({
    id: savedCount,
    type: z.enum(['move', 'stop', 'hold', 'task']),
    task: taskSpec.optional(),
    priority: savedPriority,
    goal: savedVector,
    place: savedVector,
    placeState: savedCount,
    shortfall: z.number(),
    reach: z.number(),
    gathering: savedCount,
  })
  .transform(({ place: at, placeState: state, shortfall, reach: radius, gathering: pool, ...order }) => ({
    ...order,
    destination: { at, state, shortfall, radius, pool } as Destination,
  }));

/** An order that waits behind an agent's current one. */
export type QueuedOrder = z.output<typeof queuedOrder>;

function saveQueued({ destination, ...order }: QueuedOrder): z.input<typeof queuedOrder> {
  const { at: place, state: placeState, shortfall, radius: reach, pool: gathering } = destination;
  return { ...order, place, placeState, shortfall, reach, gathering };
}

export const savedOrders = z.object({
  version: z.literal(1),
  lastId: savedCount,
  queues: z.array(z.tuple([savedCount, z.array(queuedOrder)])),
  styles: savedStyles,
  lastInternalId: savedCount,
  deadlines: z.array(z.tuple([savedCount, savedCount])),
});

/** The moves and tasks that the game did not order are numbered from here, so that its own ids count up by one. */
export const FIRST_INTERNAL_ID = 0x4_0000_0000_0000;
const NO_SLOTS: readonly number[] = [];

/** Numbers a world's orders and keeps those that wait. The current one is in the agent's columns, or in its task. */
export class OrderBook {
  lastId = 0;
  readonly styles = new Styles();
  /** By slot, and never empty. */
  queues = new Map<number, QueuedOrder[]>();

  private lastInternalId = FIRST_INTERNAL_ID;
  /** By slot: the tick at which its current order times out. */
  private deadlines = new Map<number, number>();
  /** A lower bound on the deadlines. */
  private soonestDeadline = 0;

  nextInternalId(): number {
    return ++this.lastInternalId;
  }

  setDeadline(slot: number, tick: number): void {
    this.deadlines.set(slot, tick);
    this.soonestDeadline = Math.min(this.soonestDeadline, tick);
  }

  deadlineOf(slot: number): number | undefined {
    return this.deadlines.get(slot);
  }

  clearDeadline(slot: number): void {
    if (this.deadlines.size > 0) this.deadlines.delete(slot);
  }

  /** The slots whose time is up. */
  overdueAt(tick: number): readonly number[] {
    if (tick < this.soonestDeadline) return NO_SLOTS;
    const overdue: number[] = [];
    this.soonestDeadline = Infinity;
    this.deadlines.forEach((deadline, slot) => {
      if (deadline <= tick) overdue.push(slot);
      else this.soonestDeadline = Math.min(this.soonestDeadline, deadline);
    });
    return overdue;
  }

  queueOf(slot: number): readonly QueuedOrder[] {
    return this.queues.get(slot) ?? [];
  }

  append(slot: number, order: QueuedOrder): void {
    addToList(this.queues, slot, order);
  }

  takeNext(slot: number): QueuedOrder | undefined {
    if (this.queues.size === 0) return undefined;
    const queue = this.queues.get(slot);
    if (queue?.length === 1) this.queues.delete(slot);
    return queue?.shift();
  }

  /** Takes an order out of the middle of a queue, if it is there. */
  withdraw(slot: number, id: number): QueuedOrder | undefined {
    const queue = this.queues.get(slot) ?? [];
    const index = queue.findIndex((order) => order.id === id);
    if (index < 0) return undefined;
    if (queue.length === 1) this.queues.delete(slot);
    return queue.splice(index, 1)[0];
  }

  save(): z.input<typeof savedOrders> {
    return {
      version: 1,
      lastId: this.lastId,
      queues: Array.from(this.queues, ([slot, queue]) => [slot, queue.map(saveQueued)]),
      styles: [...this.styles.byOrder],
      lastInternalId: this.lastInternalId,
      deadlines: [...this.deadlines],
    };
  }

  restore({ lastId, queues, styles, lastInternalId, deadlines }: z.output<typeof savedOrders>): void {
    this.lastInternalId = lastInternalId;
    this.deadlines = new Map(deadlines);
    this.lastId = lastId;
    this.queues = new Map(queues);
    this.styles.byOrder = new Map(styles);
  }
}

/** The id of the game's order that the agent is carrying out, or 0. A hold never ends by itself, so it does not count. */
export function currentOrderOf(
  { agents, tasks }: SimState & { tasks: Pick<TaskTable, 'serialOf' | 'specOf'> },
  slot: number,
): number {
  const id = tasks.serialOf(slot) || agents.columns.order[slot];
  return id < FIRST_INTERNAL_ID && tasks.specOf(slot)?.type !== 'hold' ? id : 0;
}
