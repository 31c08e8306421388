import { z } from 'zod';
import { savedCount, savedVector } from '../../core/saved.js';
import type { LodSettings } from '../state/settings.js';
import { ObserverGrid } from './observer-grid.js';

const observer = z.object({
  id: savedCount,
  at: savedVector,
  /** The id of the agent that it follows. */
  agent: savedCount.optional(),
  /** Absent where the world's own holds. */
  near: z.number().optional(),
  far: z.number().optional(),
  team: savedCount.optional(),
});

/** In the map's own space. */
export type Observer = z.output<typeof observer>;

export const savedObservers = z.object({ version: z.literal(1), list: z.array(observer) });

/** The points around which a world is simulated in full. */
export class Observers {
  private readonly byId = new Map<number, Observer>();
  /** By the id of the agent that they follow. */
  private readonly followers = new Map<number, Set<Observer>>();
  private watchGrid: ObserverGrid | undefined;
  private isGridStale = true;

  get size(): number {
    return this.byId.size;
  }

  get(id: number): Observer | undefined {
    return this.byId.get(id);
  }

  all(): Iterable<Observer> {
    return this.byId.values();
  }

  get followedAgents(): Iterable<number> {
    return this.followers.keys();
  }

  set(observer: Observer): void {
    const { id, agent } = observer;
    this.delete(id);
    this.byId.set(id, observer);
    if (agent !== undefined) this.followers.set(agent, (this.followers.get(agent) ?? new Set()).add(observer));
  }

  delete(id: number): boolean {
    const old = this.byId.get(id);
    const fellows = old?.agent === undefined ? undefined : this.followers.get(old.agent);
    if (old && fellows?.delete(old) && fellows.size === 0) this.followers.delete(old.agent as number);
    this.isGridStale = true;
    return this.byId.delete(id);
  }

  /** Takes those who follow an agent to where it is. */
  follow(agent: number, x: number, y: number, height: number): void {
    for (const { at } of this.followers.get(agent) ?? []) {
      this.isGridStale ||= at[0] !== x || at[1] !== y || at[2] !== height;
      at[0] = x;
      at[1] = y;
      at[2] = height;
    }
  }

  /** Those who followed an agent stay where they are. */
  stopFollowing(agent: number): void {
    for (const each of this.followers.get(agent) ?? []) each.agent = undefined;
    this.followers.delete(agent);
  }

  gridFor(settings: LodSettings): ObserverGrid {
    this.watchGrid ??= new ObserverGrid();
    if (this.isGridStale) this.watchGrid.fill(this.byId, settings);
    this.isGridStale = false;
    return this.watchGrid;
  }

  save(): z.input<typeof savedObservers> {
    return { version: 1, list: [...this.byId.values()].sort((first, second) => first.id - second.id) };
  }
}
