// Which events a view may have. An event belongs to an agent or to a group, and a group is seen through its members.
import type { WorldEvent } from '../../protocol/worlds.js';
import type { World } from '../../sim/world/world.js';
import type { Members, View } from './view.js';

/** An agent's id, or `-1 - id` for a group. */
export type Owner = number;

/** By the low bits of an id, whether it may be in the view at hand. It spares most events the searches. */
const mayBeSeen = new Uint8Array(4096);
const ID_MASK = mayBeSeen.length - 1;
const NO_GROUPS: ReadonlySet<number> = new Set();

/** An event that names neither gets an owner that no view has. */
export function ownerOf(event: WorldEvent): Owner {
  const { agent, group = Infinity } = event as { agent?: number; group?: number };
  return agent ?? -1 - group;
}

export class EventFilter {
  private readonly world: World;
  private readonly view: View;
  private groupsNow = NO_GROUPS;
  private groupsBefore = NO_GROUPS;

  constructor(world: World, view: View) {
    this.world = world;
    this.view = view;
  }

  /** Must follow every update of the view. */
  update(): void {
    this.groupsBefore = this.groupsNow;
    this.groupsNow = this.groupsOf(this.view.now);
  }

  /** The test holds until the next is made, by any filter. */
  makeTest(): (owner: Owner) => boolean {
    const { before, now } = this.view;
    mayBeSeen.fill(0);
    markIds(before);
    markIds(now);
    let groupsOfBefore: ReadonlySet<number> | undefined;
    return (owner) => {
      if (owner >= 0) return mayBeSeen[owner & ID_MASK] === 1 && (now.has(owner) || before.has(owner));
      const group = -1 - owner;
      if (this.groupsNow.has(group)) return true;
      // Its last members decide only while it has none, since its id may have passed to agents who are hidden.
      if (!this.world.groups.byId.get(group)?.members.length) return this.groupsBefore.has(group);
      groupsOfBefore ??= this.groupsOf(before);
      return groupsOfBefore.has(group);
    };
  }

  /** The groups that these agents are in at present. */
  private groupsOf({ ids, slots, count }: Members): ReadonlySet<number> {
    if (this.world.groups.byId.size === 0) return NO_GROUPS;
    const { id, group } = this.world.agents.columns;
    const groups = new Set<number>();
    for (let index = 0; index < count; index++) {
      const slot = slots[index];
      if (group[slot] !== 0 && id[slot] === ids[index]) groups.add(group[slot] - 1);
    }
    return groups;
  }
}

function markIds({ ids, count }: Members): void {
  for (let index = 0; index < count; index++) mayBeSeen[ids[index] & ID_MASK] = 1;
}
