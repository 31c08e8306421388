// Which events a view may have. An event belongs to an agent or to a group, and a group is seen through its members.

import type { WorldEvent } from '../../protocol/worlds.js';
import type { WorldView } from '../../sim/world/index.js';
import { ID_FILTER_SIZE, type Scratch } from './scratch.js';
import type { Members, View } from './view.js';

/** An agent's id, or `-1 - id` for a group. */
export type Owner = number;

const ID_MASK = ID_FILTER_SIZE - 1;
const NO_GROUPS: ReadonlySet<number> = new Set();

/** An event that names neither gets an owner that no view has. */
export function ownerOf(event: WorldEvent): Owner {
  const { agent, group = Infinity } = event as { agent?: number; group?: number };
  return agent ?? -1 - group;
}

export class EventFilter {
  private readonly world: WorldView;
  private readonly view: View;
  private readonly mayBeSeen: Uint8Array;
  private groupsNow = NO_GROUPS;
  private groupsBefore = NO_GROUPS;

  constructor(world: WorldView, view: View, { mayBeSeen }: Scratch) {
    this.mayBeSeen = mayBeSeen;
    this.world = world;
    this.view = view;
  }

  /** Must follow every update of the view. */
  update(): void {
    this.groupsBefore = this.groupsNow;
    this.groupsNow = this.groupsOf(this.view.now);
  }

  /** The test holds until the next is made, by any filter of this world. */
  makeTest(): (owner: Owner) => boolean {
    const { before, now } = this.view;
    const mayBeSeen = this.mayBeSeen.fill(0);
    markIds(before, mayBeSeen);
    markIds(now, mayBeSeen);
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

function markIds({ ids, count }: Members, mayBeSeen: Uint8Array): void {
  for (let index = 0; index < count; index++) mayBeSeen[ids[index] & ID_MASK] = 1;
}
