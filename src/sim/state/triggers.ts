// Areas that raise an event when an agent's centre enters or leaves them.
import { z } from 'zod';
import { BoxGrid } from '../../core/box-grid.js';
import { addToSet, ascending, deleteFromSet } from '../../core/lists.js';
import { savedCount } from '../../core/saved.js';
import { boundsOf, savedShape } from '../../nav/obstacles/obstacle.js';
import type { Vector3 } from '../../nav/vector.js';
import { clipToVolume, Span } from './clip.js';
import type { SimState } from './sim-state.js';

const trigger = z.object({
  id: savedCount,
  shape: savedShape,
  heights: z.tuple([z.number(), z.number()]).readonly().optional(),
  /** Absent if it is for all. */
  teams: z.array(savedCount).optional(),
});

export type Trigger = z.output<typeof trigger>;

export const savedTriggers = z.object({
  version: z.literal(1),
  list: z.array(trigger),
  /** Slots, and the ids of the triggers that each is in. */
  inside: z.array(z.tuple([savedCount, z.array(savedCount)])),
});

/** An entry into a trigger or an exit from it, at a share of a move. */
interface Transit {
  readonly share: number;
  readonly id: number;
  readonly enters: boolean;
}

const span = new Span();
const candidates = new Set<number>();

export class Triggers {
  size = 0;
  private readonly byId = new Map<number, Trigger>();
  private readonly grid = new BoxGrid();
  /** The triggers that each slot is in, and the slots that are in each trigger. Their order is no part of the state. */
  private readonly inside = new Map<number, Set<number>>();
  private readonly occupants = new Map<number, Set<number>>();

  get(id: number): Trigger | undefined {
    return this.byId.get(id);
  }

  all(): Trigger[] {
    return [...this.byId.values()].sort((first, second) => first.id - second.id);
  }

  /** Nobody is in it until they have been admitted or have passed through it. */
  add(added: Trigger): void {
    this.size = this.byId.set(added.id, added).size;
    this.grid.add(added.id, boundsOf(added.shape));
  }

  /** An agent enters a new trigger if it stands in it. */
  admit(world: SimState, added: Trigger, slot: number, at: Vector3): void {
    if (touches(added, world.agents.columns.team[slot], at, at)) this.enter(world, slot, added.id);
  }

  /** Those who are in it stay so until they are evicted or next passed. */
  delete(id: number): void {
    this.grid.delete(id, boundsOf((this.byId.get(id) as Trigger).shape));
    this.byId.delete(id);
    this.size = this.byId.size;
  }

  evict(world: SimState, id: number): void {
    for (const slot of ascending(this.occupants.get(id))) this.leave(world, slot, id);
  }

  /** Raises the events of a straight move, in the order in which they happen along it. */
  pass(world: SimState, slot: number, from: Vector3, to: Vector3): void {
    const before = this.inside.get(slot);
    if (candidates.size > 0) candidates.clear();
    if (before !== undefined) for (const id of before) candidates.add(id);
    this.grid.gather(
      Math.min(from.x, to.x),
      Math.min(from.y, to.y),
      Math.max(from.x, to.x),
      Math.max(from.y, to.y),
      candidates,
    );
    if (candidates.size === 0) return;
    const team = world.agents.columns.team[slot];
    const transits: Transit[] = [];
    for (const id of candidates) {
      const area = this.byId.get(id);
      const isTouched = area !== undefined && touches(area, team, from, to);
      const wasIn = before?.has(id) ?? false;
      if (isTouched && !wasIn) transits.push({ share: span.first, id, enters: true });
      if (isTouched ? span.last < 1 : wasIn) transits.push({ share: isTouched ? span.last : 0, id, enters: false });
    }
    if (transits.length > 1) transits.sort((first, second) => first.share - second.share || first.id - second.id);
    for (const { id, enters } of transits) {
      if (enters) this.enter(world, slot, id);
      else this.leave(world, slot, id);
    }
  }

  /** For an agent that is about to go. */
  leaveAll(world: SimState, slot: number): void {
    if (this.inside.has(slot)) for (const id of ascending(this.inside.get(slot))) this.leave(world, slot, id);
  }

  save(): z.input<typeof savedTriggers> {
    const inside = ascending(this.inside.keys()).map((slot): [number, number[]] => [
      slot,
      ascending(this.inside.get(slot)),
    ]);
    return { version: 1, list: this.all(), inside };
  }

  restore({ list, inside }: z.output<typeof savedTriggers>): void {
    for (const each of list) this.add(each);
    for (const [slot, ids] of inside) for (const id of ids) this.putInside(slot, id);
  }

  private enter({ agents, events, tick }: SimState, slot: number, id: number): void {
    events.raise('triggerEntered', tick, 0, agents.columns.id[slot], id);
    this.putInside(slot, id);
  }

  private putInside(slot: number, id: number): void {
    addToSet(this.inside, slot, id);
    addToSet(this.occupants, id, slot);
  }

  private leave({ agents, events, tick }: SimState, slot: number, id: number): void {
    events.raise('triggerLeft', tick, 0, agents.columns.id[slot], id);
    deleteFromSet(this.inside, slot, id);
    deleteFromSet(this.occupants, id, slot);
  }
}

/** Leaves in `span` the part of the move that is within it. */
function touches(area: Trigger, team: number, from: Vector3, to: Vector3): boolean {
  return (area.teams?.includes(team) ?? true) && clipToVolume(area, from, to, span);
}
