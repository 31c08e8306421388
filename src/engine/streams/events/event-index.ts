import { IdTable } from '../../../core/id-table.js';
import type { WorldEvent } from '../../../protocol/worlds.js';
import { reserve } from '../workspace.js';

/** An agent's id, or `-1 - id` for a group. */
export type Owner = number;

/** An event that names neither gets an owner that no view has. */
export function ownerOf(event: WorldEvent): Owner {
  const { agent, group = Infinity } = event as { agent?: number; group?: number };
  return agent ?? -1 - group;
}

/** So few ids are then wrongly marked that the main thread hardly looks up any in vain. */
const MARKS_PER_EVENT = 64;
const MAX_MARK_BITS = 20;
const NONE = -1;

/** The latest events by their owners, so that a view costs time for its own events and not for the whole world's. */
export class EventIndex {
  readonly events: readonly WorldEvent[];
  readonly owners: readonly Owner[];
  /** How much of the workspace's `mayHaveEvent` it has filled. */
  readonly markCount: number;
  /** The indexes of the groups' events. */
  readonly ofGroups: number[] = [];
  private readonly latestByAgent = new IdTable();
  /** For each event of an agent, the index of that agent's event before it. */
  private readonly earlier: number[] = [];

  constructor(events: readonly WorldEvent[], owners: readonly Owner[]) {
    const { latestByAgent, earlier } = this;
    const length = 1 << Math.min(32 - Math.clz32(MARKS_PER_EVENT * owners.length), MAX_MARK_BITS);
    this.events = events;
    this.owners = owners;
    this.markCount = length;
    const mayHaveEvent = reserve('mayHaveEvent', length).fill(0, 0, length);
    for (let index = 0; index < owners.length; index++) {
      const owner = owners[index];
      earlier.push((owner < 0 ? undefined : latestByAgent.get(owner)) ?? NONE);
      if (owner < 0) this.ofGroups.push(index);
      else if (earlier[index] === NONE) latestByAgent.add(owner, index);
      else latestByAgent.replace(owner, index);
      if (owner >= 0) mayHaveEvent[owner & (length - 1)] = 1;
    }
  }

  /** Adds to `out` the indexes of an agent's events from `first` on. */
  findOfAgent(id: number, first: number, out: number[]): void {
    for (let index = this.latestByAgent.get(id) ?? NONE; index >= first; index = this.earlier[index]) out.push(index);
  }
}
