import { addToList } from '../../../core/lists.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { NOBODY } from '../../state/task-table.js';
import type { MoveSpec } from '../moves.js';

/** How a task has ended, or else the tick of its next update. The end of a leg brings that update forward. */
export type TaskResult = Outcome | number;

export const AT_END_OF_LEG = Number.MAX_SAFE_INTEGER;

export interface Chaser {
  readonly slot: number;
  /** Of the task that it had when it joined the pack. */
  readonly serial: number;
  readonly range: number;
  /** One that does not surround its target only keeps up with it. */
  readonly surrounds: boolean;
}

/** The moves that one tick's task updates ask for. They begin once every update has run, so that groups plan together. */
export class MoveBatch {
  /** For the task that is being updated: the slot of the target that a kernel has looked for, if any, and what it found. */
  sightedTarget = NOBODY;
  sighting = 0;
  /** The slot of a better target that a kernel has chosen for it, if any. */
  chosenTarget = NOBODY;
  /** Those who are to set off on a new leg of wandering. */
  readonly wanderers: number[] = [];
  /** A pack is all the chasers of one target. By the target's slot or, for an obstacle, by the task's `target`. */
  readonly packs = new Map<number, Chaser[]>();
  /** The followers of one leader, by its slot, and the members of one squad, by its task's serial. */
  readonly escorts = new Map<number, Chaser[]>();
  readonly squads = new Map<number, number[]>();
  readonly groupMoves = new Map<number, { readonly goal: MoveSpec | Vector3; readonly slots: number[] }>();

  /** Agents with one `key` must have one goal. */
  joinGroupMove(key: number, slot: number, goal: MoveSpec | Vector3): void {
    const move = this.groupMoves.get(key);
    if (move) move.slots.push(slot);
    else this.groupMoves.set(key, { goal: goal instanceof Vector3 ? new Vector3().copy(goal) : goal, slots: [slot] });
  }

  joinPack(target: number, chaser: Chaser): void {
    addToList(this.packs, target, chaser);
  }
}
