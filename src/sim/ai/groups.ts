import { z } from 'zod';
import { savedCount, savedVector } from '../../core/saved.js';
import { type Blackboard, blackboardEntriesOf, savedBlackboard } from './blackboards.js';
import type { AiContext } from './system.js';

const groupState = z.object({
  id: savedCount,
  /** Slots. */
  members: z.array(savedCount),
  /** Members that lack the group's order, because they are new or were under the game's orders at the last think. */
  absent: z.array(savedCount),
  /** Where the first member stood when the group got its mind. */
  home: savedVector,
  /** As in an agent's columns. */
  mind: savedCount,
  mindRow: savedCount,
  isPaused: z.boolean(),
  thinksAt: savedCount,
});

export class Group {
  readonly id: number;
  readonly blackboard: Blackboard;
  home: z.output<typeof savedVector> = [0, 0, 0];
  mind = 0;
  mindRow = 0;
  isPaused = false;
  thinksAt = 0;
  private memberList: number[] = [];
  private absentList: number[] = [];
  /** Removed from the lists lazily, so that many members can leave for the cost of one pass. */
  private removed: Set<number> | undefined;

  constructor(id: number, blackboard: Blackboard = new Map()) {
    this.id = id;
    this.blackboard = blackboard;
  }

  get members(): number[] {
    this.flushRemoved();
    return this.memberList;
  }

  set members(slots: number[]) {
    this.flushRemoved();
    this.memberList = slots;
  }

  get absent(): number[] {
    this.flushRemoved();
    return this.absentList;
  }

  set absent(slots: number[]) {
    this.flushRemoved();
    this.absentList = slots;
  }

  remove(slot: number): void {
    this.removed ??= new Set();
    this.removed.add(slot);
  }

  save(): z.input<typeof savedGroups>['list'][number] {
    const { id, members, absent, home, mind, mindRow, isPaused, thinksAt, blackboard } = this;
    return { id, members, absent, home, mind, mindRow, isPaused, thinksAt, board: blackboardEntriesOf(blackboard) };
  }

  private flushRemoved(): void {
    const { removed } = this;
    if (removed === undefined) return;
    this.memberList = this.memberList.filter((slot) => !removed.has(slot));
    this.absentList = this.absentList.filter((slot) => !removed.has(slot));
    this.removed = undefined;
  }
}

export const savedGroups = z.object({
  version: z.literal(1),
  list: z.array(groupState.extend({ board: savedBlackboard })),
});

/** A world's groups. An agent is in at most one. */
export class Groups {
  readonly byId = new Map<number, Group>();

  of({ agents }: AiContext, slot: number): Group | undefined {
    const stored = agents.columns.group[slot];
    return stored === 0 ? undefined : this.byId.get(stored - 1);
  }

  add(id: number): Group {
    const group = new Group(id);
    this.byId.set(id, group);
    return group;
  }

  save(): z.input<typeof savedGroups> {
    return {
      version: 1,
      list: Array.from(this.byId.values(), (group) => group.save()),
    };
  }

  restore({ list }: z.output<typeof savedGroups>): void {
    for (const { id, board, ...state } of list) this.byId.set(id, Object.assign(new Group(id, new Map(board)), state));
  }
}
