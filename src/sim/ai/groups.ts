import { z } from 'zod';
import { savedCount, savedVector } from '../../core/saved.js';
import { boardValue } from '../../protocol/mind-nodes.js';
import { type Blackboard, sortedEntriesOf } from './blackboards.js';
import type { AiContext } from './system.js';

export const savedBoard = z.array(z.tuple([z.string(), boardValue]));

const groupState = z.object({
  id: savedCount,
  /** Slots. */
  members: z.array(savedCount),
  /** Members that are new, or were under the game's orders at its latest thought, and so lack its order. */
  absent: z.array(savedCount),
  /** Where its first member stood when it got its mind. */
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
  /** They are taken out of the lists when those are next used, so that many can leave for the cost of one pass. */
  private leavers: Set<number> | undefined;

  constructor(id: number, board: Blackboard = new Map()) {
    this.id = id;
    this.blackboard = board;
  }

  get members(): number[] {
    this.dropLeavers();
    return this.memberList;
  }

  set members(slots: number[]) {
    this.dropLeavers();
    this.memberList = slots;
  }

  get absent(): number[] {
    this.dropLeavers();
    return this.absentList;
  }

  set absent(slots: number[]) {
    this.dropLeavers();
    this.absentList = slots;
  }

  remove(slot: number): void {
    this.leavers ??= new Set();
    this.leavers.add(slot);
  }

  save(): z.input<typeof savedGroups>['list'][number] {
    const { id, members, absent, home, mind, mindRow, isPaused, thinksAt, blackboard } = this;
    return { id, members, absent, home, mind, mindRow, isPaused, thinksAt, board: sortedEntriesOf(blackboard) };
  }

  private dropLeavers(): void {
    const { leavers } = this;
    if (leavers === undefined) return;
    this.memberList = this.memberList.filter((slot) => !leavers.has(slot));
    this.absentList = this.absentList.filter((slot) => !leavers.has(slot));
    this.leavers = undefined;
  }
}

export const savedGroups = z.object({ version: z.literal(1), list: z.array(groupState.extend({ board: savedBoard })) });

/** A world's groups. An agent is in one at most. */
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
