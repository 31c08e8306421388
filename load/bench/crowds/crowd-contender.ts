// What a scene needs of a crowd simulation, and ours in that form.
import type { BatchResult } from '../../../src/protocol/fields.js';
import type { Rig } from '../engine-rig.js';
import { type Scene, TICK_RATE } from './crowd-scenes.js';

export interface Body {
  readonly id: number;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  /** `gaveUp` is any end of an order but arrival. */
  readonly state: 'moving' | 'idle' | 'gaveUp';
}

/** A scene under way. */
export interface Crowd {
  step(ticks: number): Promise<void>;
  bodies(): Promise<Body[]>;
  /** How many routes are still to be planned. */
  unplanned(): Promise<number>;
  remove(ids: number[]): Promise<void>;
  close(): Promise<void>;
}

/** Sets a scene up and gives its orders. */
export type Contender = (scene: Scene) => Promise<Crowd>;

export const ROUTINGS = ['auto', 'path', 'flow'] as const;

export interface OurOptions {
  readonly as?: 'mesh';
  readonly routing?: (typeof ROUTINGS)[number];
  readonly routeBudget?: number;
}

let worldCount = 0;

export function ours(rig: Rig, { as, routing, routeBudget }: OurOptions = {}): Contender {
  return async ({ name, rows, agents, orders }) => {
    const world = `${name}-${++worldCount}`;
    await rig.call('map.load', { name: world, rows, as });
    await rig.call('world.create', { world, map: world, tickRate: TICK_RATE, routeBudget });
    checkAccepted(await rig.call('agents.spawn', { world, agents }));
    const moves = orders.map(({ agents, to }) => ({ type: 'move' as const, agents, to, routing }));
    checkAccepted(await rig.call('orders.submit', { world, orders: moves }));
    const radii = new Map(agents.map(({ id, radius }) => [id, radius]));
    const states = new Map<number, Body['state']>(orders.flatMap(({ agents }) => agents.map((id) => [id, 'moving'])));
    return {
      async step(ticks) {
        for (const event of (await rig.call('world.step', { world, ticks })).events) {
          if (event.type === 'done') states.set(event.agent, event.outcome === 'arrived' ? 'idle' : 'gaveUp');
        }
      },
      async bodies() {
        const { agents } = await rig.call('agents.get', { world });
        return agents.map(({ id, at: [x, y] }) => ({
          id,
          x,
          y,
          radius: radii.get(id) ?? 0,
          state: states.get(id) ?? 'idle',
        }));
      },
      unplanned: () => unplannedIn(rig, world),
      remove: async (ids) => checkAccepted(await rig.call('agents.remove', { world, ids })),
      async close() {
        await rig.call('world.destroy', { world });
        await rig.call('map.unload', { name: world });
      },
    };
  };
}

export async function unplannedIn(rig: Rig, world: string): Promise<number> {
  const { routes } = await rig.call('world.stats', { world });
  return routes.waiting + routes.inFlight;
}

export function checkAccepted({ errors }: BatchResult): void {
  if (errors.length > 0) throw new Error(`${errors.length} items were refused, the first with ${errors[0].error}`);
}
