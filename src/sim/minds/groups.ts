import { z } from 'zod';
import { savedCount, savedSpot } from '../../core/saved.js';
import { boardValue } from '../../protocol/mind-nodes.js';
import type { World } from '../world/world.js';
import { type Board, savedEntriesOf } from './blackboards.js';

export const savedBoard = z.array(z.tuple([z.string(), boardValue]));

const groupState = z.object({
  id: savedCount,
  /** Slots. */
  members: z.array(savedCount),
  /** Members that are new, or were under the game's orders at its latest thought, and so lack its order. */
  absent: z.array(savedCount),
  /** Where its first member stood when it got its mind. */
  home: savedSpot,
  /** As in an agent's columns. */
  mind: savedCount,
  mindRow: savedCount,
  isPaused: z.boolean(),
  thinksAt: savedCount,
});

export type Group = z.output<typeof groupState> & { readonly board: Board };

export const savedGroups = z.object({ version: z.literal(1), list: z.array(groupState.extend({ board: savedBoard })) });

/** A world's groups. An agent is in one at most. */
export class Groups {
  readonly byId = new Map<number, Group>();

  of({ agents }: World, slot: number): Group | undefined {
    const stored = agents.columns.group[slot];
    return stored === 0 ? undefined : this.byId.get(stored - 1);
  }

  add(id: number): Group {
    const group: Group = {
      id,
      members: [],
      absent: [],
      home: [0, 0, 0],
      mind: 0,
      mindRow: 0,
      isPaused: false,
      thinksAt: 0,
      board: new Map(),
    };
    this.byId.set(id, group);
    return group;
  }

  save(): z.input<typeof savedGroups> {
    return {
      version: 1,
      list: Array.from(this.byId.values(), (group) => ({ ...group, board: savedEntriesOf(group.board) })),
    };
  }

  restore({ list }: z.output<typeof savedGroups>): void {
    for (const group of list) this.byId.set(group.id, { ...group, board: new Map(group.board) });
  }
}
