// What the demo's two ways of marching share.
import type { Method, Params, Result } from '../../protocol/calls.js';
import type { WorldEvent } from '../../protocol/worlds.js';
import type { DemoSettings, ServerConfig } from '../config/config.js';
import { requireEveryItem } from '../config/startup.js';

export type DemoCall = <Name extends Method>(method: Name, params: Params<Name>) => Promise<Result<Name>>;

/** What has happened in the world since the demo last asked. */
export interface News {
  events: WorldEvent[];
  hasMissed: boolean;
  /** The world's own time. */
  seconds: number;
}

export interface Marchers {
  start(): Promise<void>;
  marchOn(news: News): Promise<void>;
}

/** The agents of one profile. They share a body, and so the ground that it fits on. */
export interface Troop {
  profile: string;
  body: { radius?: number; class?: string };
  ids: number[];
}

export function troopsOf(settings: DemoSettings, profiles: ServerConfig['profiles']): Troop[] {
  let nextId = settings.firstId;
  return Object.entries(settings.agents).map(([profile, count]) => ({
    profile,
    body: { radius: profiles[profile]?.radius, class: profiles[profile]?.class },
    ids: Array.from({ length: count }, () => nextId++),
  }));
}

/** A world from the data folder has them already. */
export async function spawnMissing(call: DemoCall, params: Params<'agents.spawn'>): Promise<void> {
  const { errors } = await call('agents.spawn', params);
  requireEveryItem({ errors: errors.filter(({ error }) => !error.startsWith('duplicateId')) });
}

/**
 * Those who have come to the end of the demo's order, whose id `orders` has for each agent. An agent whose order was
 * cancelled is a user's from then on, or is gone, and is taken out of `orders`.
 */
export function finishersIn(events: WorldEvent[], orders: Map<number, number | null>): Set<number> {
  const finishers = new Set<number>();
  for (const event of events) {
    if (event.type !== 'done' || event.order !== orders.get(event.agent)) continue;
    if (event.outcome === 'cancelled') orders.delete(event.agent);
    else finishers.add(event.agent);
  }
  return finishers;
}
