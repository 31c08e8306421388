// What every kind of mind is compiled to. A node holds no state: that is in the row of whoever is thinking.

import type { Group } from '../groups.js';
import type { AiContext } from '../system.js';

export const FAILURE = 0;
export const SUCCESS = 1;
export const RUNNING = 2;
export type Status = typeof FAILURE | typeof SUCCESS | typeof RUNNING;

/** An agent or a group, in the middle of a thought. */
export class ThinkContext {
  world!: AiContext;
  /** The agent, or the member through whose eyes a group looks. */
  slot = 0;
  /** Set if it is the group's own mind that thinks. */
  group: Group | undefined = undefined;
  memory: Float64Array = new Float64Array(0);
  /** Where its row begins. */
  base = 0;
  /** How often it has drawn lots in this thought. */
  draws = 0;
}

export type Step = (thinker: ThinkContext) => Status;

export class Node {
  /** Its first cell in a row, which says whether it is running. */
  readonly cell: number;
  readonly step: Step;
  readonly children: readonly Node[];
  /** Lets go of what it holds, when it is interrupted. */
  readonly stop: ((thinker: ThinkContext) => void) | undefined;
  /** Absent for one that the compiler added. */
  label: { readonly path: string; readonly type: string; readonly name: string | undefined } | undefined = undefined;

  constructor(cell: number, step: Step, children: readonly Node[] = [], stop?: (thinker: ThinkContext) => void) {
    this.cell = cell;
    this.step = step;
    this.children = children;
    this.stop = stop;
  }

  run(thinker: ThinkContext): Status {
    const status = this.step(thinker);
    // 1 for `RUNNING` and 0 for either end, without a branch.
    thinker.memory[thinker.base + this.cell] = status >> 1;
    return status;
  }

  isRunning({ memory, base }: ThinkContext): boolean {
    return memory[base + this.cell] === 1;
  }

  interrupt(thinker: ThinkContext): void {
    if (!this.isRunning(thinker)) return;
    for (const child of this.children) child.interrupt(thinker);
    this.stop?.(thinker);
    thinker.memory[thinker.base + this.cell] = 0;
  }
}

/** Hands out the cells of a row. A node's first is for `Node`, and it uses those after it as it likes. */
export class RowLayout {
  size = 0;

  take(ownCells = 0): number {
    this.size += 1 + ownCells;
    return this.size - 1 - ownCells;
  }
}

export function statusOf(succeeded: boolean): Status {
  return succeeded ? SUCCESS : FAILURE;
}
