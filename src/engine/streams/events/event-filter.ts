// Which events a view may have. An event belongs to an agent or to a group, and a group is seen through its members.
// A team sees a group only through members of its own.

import type { WorldEvent } from '../../../protocol/worlds.js';
import type { WorldView } from '../../../sim/world/index.js';
import { MEMBER } from '../kernels/layout.js';
import type { Members, View } from '../view.js';
import { type EventIndex, type Owner, ownerOf } from './event-index.js';
import { TeamEvents } from './team-events.js';

export class EventFilter {
  private readonly world: WorldView;
  private readonly view: View;
  private readonly team: number | undefined;
  private readonly teamEvents: TeamEvents | undefined;

  constructor(world: WorldView, view: View, team: number | undefined) {
    this.team = team;
    this.teamEvents = team === undefined ? undefined : new TeamEvents(world, view, team);
    this.world = world;
    this.view = view;
  }

  /** Just after the update of the view that had this index. Adds to `out` those that it sees, from `first` on. */
  pick(index: EventIndex, first: number, out: WorldEvent[]): void {
    const {
      memory: { words },
      notedOffset,
      notedCount,
    } = this.view;
    const picked: number[] = [];
    for (let at = notedOffset; at < notedOffset + notedCount; at++) index.findOfAgent(words[at], first, picked);
    if ((index.ofGroups.at(-1) ?? -1) >= first) {
      const isSeen = this.makeGroupTest();
      for (const each of index.ofGroups) if (each >= first && isSeen(index.owners[each])) picked.push(each);
    }
    if (picked.length > 1) picked.sort((one, other) => one - other);
    for (const each of picked) this.add(index.events[each], out);
  }

  /** After the view's first update: those that it would see if they were raised now. */
  keepSeen(events: WorldEvent[]): WorldEvent[] {
    const isGroupSeen = this.makeGroupTest();
    const kept: WorldEvent[] = [];
    for (const event of events) {
      const owner = ownerOf(event);
      if (owner >= 0 ? this.view.has(owner) : isGroupSeen(owner)) this.add(event, kept);
    }
    return kept;
  }

  private add(event: WorldEvent, out: WorldEvent[]): void {
    const shown = this.teamEvents === undefined ? event : this.teamEvents.censor(event);
    if (shown !== undefined) out.push(shown);
  }

  private makeGroupTest(): (owner: Owner) => boolean {
    const { now, before } = this.view;
    const groupsNow = this.recordedGroupsOf(now);
    let groupsThen: ReadonlySet<number> | undefined;
    let groupsOfBefore: ReadonlySet<number> | undefined;
    return (owner) => {
      const group = -1 - owner;
      if (groupsNow.has(group)) return true;
      // Its last members decide only while it has none, since its id may have passed to agents who are hidden.
      if (!this.world.groups.byId.get(group)?.members.length) {
        groupsThen ??= this.recordedGroupsOf(before);
        return groupsThen.has(group);
      }
      groupsOfBefore ??= this.presentGroupsOf(before);
      return groupsOfBefore.has(group);
    };
  }

  private isHeeded(team: number): boolean {
    return this.team === undefined || this.team === team;
  }

  /** The groups that these agents were in at their update. */
  private recordedGroupsOf({ groups: offset, teams, count }: Members): ReadonlySet<number> {
    const { doubles, words } = this.view.memory;
    const groups = new Set<number>();
    if (offset === undefined) return groups;
    for (let place = 0; place < count; place++) {
      const group = doubles[offset / 2 + place];
      if (group !== 0 && this.isHeeded(words[teams + place])) groups.add(group - 1);
    }
    return groups;
  }

  private presentGroupsOf({ offset, count }: Members): ReadonlySet<number> {
    const { words } = this.view.memory;
    const { id, group, team } = this.world.agents.columns;
    const groups = new Set<number>();
    for (let at = offset; at < offset + count * MEMBER.size; at += MEMBER.size) {
      const slot = words[at + MEMBER.slot];
      if (group[slot] !== 0 && id[slot] === words[at + MEMBER.id] && this.isHeeded(team[slot]))
        groups.add(group[slot] - 1);
    }
    return groups;
  }
}
