// What the demo's two ways of marching share.
import type { Method, Params, Result } from '../../protocol/calls.js';
import type { DemoSettings, ServerConfig } from '../config/config.js';
import { requireEveryItem } from '../config/startup.js';

export type DemoCall = <Name extends Method>(method: Name, params: Params<Name>) => Promise<Result<Name>>;

export interface Marchers {
  start(): Promise<void>;
  /** Gives new orders to those who have finished theirs. */
  marchOn(): Promise<void>;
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
