// The nodes that change how one child runs.
import { ticksIn } from '../../state/units.js';
import type { Test } from '../compiler/expressions.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, type ThinkContext } from './node.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;

/** The test is made at every thought, and interrupts the child when it stops holding. */
export function guarded(layout: RowLayout, test: Test, child: Node): Node {
  const step = (thinker: ThinkContext): Status => {
    if (test(thinker)) return child.run(thinker);
    child.interrupt(thinker);
    return FAILURE;
  };
  return new Node(layout.take(), step, [child]);
}

export function inverted(layout: RowLayout, child: Node): Node {
  const step = (thinker: ThinkContext): Status => {
    const status = child.run(thinker);
    return status === RUNNING ? RUNNING : status === SUCCESS ? FAILURE : SUCCESS;
  };
  return new Node(layout.take(), step, [child]);
}

/** One round at most to a thought, so that no mind can spin. It fails if its times run out before `until` comes. */
export function repeated(layout: RowLayout, child: Node, times: number, until: Status | undefined): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const { memory } = thinker;
    const at = thinker.base + cell;
    if (memory[at] === 0) memory[at + 1] = 0;
    const status = child.run(thinker);
    if (status === until) return SUCCESS;
    if (status === RUNNING || ++memory[at + 1] < times) return RUNNING;
    return until === undefined ? SUCCESS : FAILURE;
  };
  return new Node(cell, step, [child]);
}

/** It fails for so long after its child has succeeded or been interrupted. */
export function cooled(layout: RowLayout, child: Node, seconds: number): Node {
  const cell = layout.take(1);
  const beginRest = ({ memory, base, world }: ThinkContext): void => {
    memory[base + cell + 1] = world.tick + ticksIn(world, seconds);
  };
  const step = (thinker: ThinkContext): Status => {
    if (thinker.world.tick < thinker.memory[thinker.base + cell + 1]) return FAILURE;
    const status = child.run(thinker);
    if (status === SUCCESS) beginRest(thinker);
    return status;
  };
  return new Node(cell, step, [child], beginRest);
}

export function timed(layout: RowLayout, child: Node, seconds: number, fallback: Node | undefined): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const { memory, world } = thinker;
    const at = thinker.base + cell;
    if (memory[at] === 0) memory[at + 1] = world.tick + ticksIn(world, seconds);
    if (world.tick < memory[at + 1]) return child.run(thinker);
    child.interrupt(thinker);
    return fallback ? fallback.run(thinker) : FAILURE;
  };
  return new Node(cell, step, fallback ? [child, fallback] : [child]);
}

export interface Goal {
  readonly cell: number;
  /** For each second. */
  readonly growth: number;
  readonly most: number;
}

/** Has goals grow by the time since it last ran, and keeps them between 0 and their most. */
export function growing(layout: RowLayout, goals: readonly Goal[], child: Node): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const { memory, base, world } = thinker;
    const ranAt = memory[base + cell + 1];
    const seconds = ranAt === 0 ? 0 : (world.tick - ranAt) / world.settings.tickRate;
    memory[base + cell + 1] = world.tick;
    for (const { cell: own, growth, most } of goals)
      memory[base + own] = Math.min(Math.max(memory[base + own] + growth * seconds, 0), most);
    return child.run(thinker);
  };
  return new Node(cell, step, [child]);
}
