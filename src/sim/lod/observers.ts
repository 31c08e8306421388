import { z } from 'zod';
import { addToSet, deleteFromSet } from '../../core/lists.js';
import { savedCount, savedVector } from '../../core/saved.js';
import type { LodSettings } from '../state/settings.js';
import { nearRangeOf, ObserverGrid } from './observer-grid.js';

const observer = z.object({
  id: savedCount,
  at: savedVector,
  /** The id of the agent that it follows. */
  agent: savedCount.optional(),
  /** Absent if the world's default applies. */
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
  /** The observers that follow an agent, by that agent's id. */
  private readonly followers = new Map<number, Set<Observer>>();
  private grid: ObserverGrid | undefined;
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

  /** How far round an agent all are near, by the observers that follow it. */
  nearRangeRound(agent: number, settings: LodSettings): number {
    let range = 0;
    for (const each of this.followers.get(agent) ?? []) range = Math.max(range, nearRangeOf(each, settings));
    return range;
  }

  set(observer: Observer): void {
    const { id, agent } = observer;
    this.delete(id);
    this.byId.set(id, observer);
    if (agent !== undefined) addToSet(this.followers, agent, observer);
  }

  delete(id: number): boolean {
    const old = this.byId.get(id);
    if (old?.agent !== undefined) deleteFromSet(this.followers, old.agent, old);
    this.isGridStale = true;
    return this.byId.delete(id);
  }

  /** Moves the observers that follow an agent to its position. */
  follow(agent: number, x: number, y: number, height: number): void {
    for (const { at } of this.followers.get(agent) ?? []) {
      this.isGridStale ||= at[0] !== x || at[1] !== y || at[2] !== height;
      at[0] = x;
      at[1] = y;
      at[2] = height;
    }
  }

  /** The observers that followed the agent stay where they are. */
  stopFollowing(agent: number): void {
    for (const each of this.followers.get(agent) ?? []) each.agent = undefined;
    this.followers.delete(agent);
  }

  gridFor(settings: LodSettings): ObserverGrid {
    this.grid ??= new ObserverGrid();
    if (this.isGridStale) this.grid.fill(this.byId, settings);
    this.isGridStale = false;
    return this.grid;
  }

  save(): z.input<typeof savedObservers> {
    return { version: 1, list: [...this.byId.values()].sort((first, second) => first.id - second.id) };
  }
}
