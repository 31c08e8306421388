// The decorator nodes of a behaviour tree, which change how one child runs.
import { ticksIn } from '../../state/units.js';
import type { Test } from '../compiler/expressions.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, type ThinkContext } from './node.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;

/** Checks the test at every think, and interrupts the child when the test stops holding. */
export function guardNode(layout: RowLayout, test: Test, child: Node): Node {
  const step = (context: ThinkContext): Status => {
    if (test(context)) return child.run(context);
    child.interrupt(context);
    return FAILURE;
  };
  return new Node(layout.allocate(), step, [child]);
}

export function invertNode(layout: RowLayout, child: Node): Node {
  const step = (context: ThinkContext): Status => {
    const status = child.run(context);
    return status === RUNNING ? RUNNING : status === SUCCESS ? FAILURE : SUCCESS;
  };
  return new Node(layout.allocate(), step, [child]);
}

/** Runs the child at most once a think, so that no mind can spin. Fails if `times` runs out before `until` comes. */
export function repeatNode(layout: RowLayout, child: Node, times: number, until: Status | undefined): Node {
  const offset = layout.allocate(1);
  const step = (context: ThinkContext): Status => {
    const { memory } = context;
    const at = context.base + offset;
    if (memory[at] === 0) memory[at + 1] = 0;
    const status = child.run(context);
    if (status === until) return SUCCESS;
    if (status === RUNNING || ++memory[at + 1] < times) return RUNNING;
    return until === undefined ? SUCCESS : FAILURE;
  };
  return new Node(offset, step, [child]);
}

/** Fails for `seconds` after its child has succeeded or been interrupted. */
export function cooldownNode(layout: RowLayout, child: Node, seconds: number): Node {
  const offset = layout.allocate(1);
  const startCooldown = ({ memory, base, world }: ThinkContext): void => {
    memory[base + offset + 1] = world.tick + ticksIn(world, seconds);
  };
  const step = (context: ThinkContext): Status => {
    if (context.world.tick < context.memory[context.base + offset + 1]) return FAILURE;
    const status = child.run(context);
    if (status === SUCCESS) startCooldown(context);
    return status;
  };
  return new Node(offset, step, [child], startCooldown);
}

export function timeoutNode(layout: RowLayout, child: Node, seconds: number, fallback: Node | undefined): Node {
  const offset = layout.allocate(1);
  const step = (context: ThinkContext): Status => {
    const { memory, world } = context;
    const at = context.base + offset;
    if (memory[at] === 0) memory[at + 1] = world.tick + ticksIn(world, seconds);
    if (world.tick < memory[at + 1]) return child.run(context);
    child.interrupt(context);
    return fallback ? fallback.run(context) : FAILURE;
  };
  return new Node(offset, step, fallback ? [child, fallback] : [child]);
}

export interface Goal {
  readonly offset: number;
  /** Per second. */
  readonly growth: number;
  readonly most: number;
}

/** Grows each goal's insistence by the time since the last think, and clamps it between 0 and `most`. */
export function goalGrowthNode(layout: RowLayout, goals: readonly Goal[], child: Node): Node {
  const offset = layout.allocate(1);
  const step = (context: ThinkContext): Status => {
    const { memory, base, world } = context;
    const ranAt = memory[base + offset + 1];
    const seconds = ranAt === 0 ? 0 : (world.tick - ranAt) / world.settings.tickRate;
    memory[base + offset + 1] = world.tick;
    for (const { offset: keyOffset, growth, most } of goals)
      memory[base + keyOffset] = Math.min(Math.max(memory[base + keyOffset] + growth * seconds, 0), most);
    return child.run(context);
  };
  return new Node(offset, step, [child]);
}
