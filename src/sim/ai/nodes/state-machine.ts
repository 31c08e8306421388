// A hierarchical state machine. Its states are nodes, so a state may be a behaviour tree or another machine.
import { ticksIn } from '../../state/units.js';
import type { Test } from '../compiler/expressions.js';
import { Node, type RowLayout, RUNNING, type Status, type ThinkContext } from './node.js';

export interface Transition {
  /** The next state. If undefined, the whole machine ends with `end`. */
  readonly to: number | undefined;
  readonly end: Status;
  /** The results of the state that trigger this transition. With none, it is tried before the state runs. */
  readonly on: readonly Status[];
  readonly test: Test | undefined;
  readonly afterSeconds: number | undefined;
}

const STATE = 1;
const SINCE = 2;

/** `transitions` lists each state's transitions by priority. A state that ends with none to take restarts. */
export function stateMachineNode(
  layout: RowLayout,
  states: readonly Node[],
  initial: number,
  transitions: readonly Transition[][],
): Node {
  const offset = layout.allocate(2);
  const enter = ({ memory, base, world }: ThinkContext, state: number): void => {
    memory[base + offset + STATE] = state;
    memory[base + offset + SINCE] = world.tick;
  };
  const findTransition = (context: ThinkContext, ended: Status): Transition | undefined => {
    const { memory, base, world } = context;
    for (const each of transitions[memory[base + offset + STATE] | 0]) {
      const { on, test, afterSeconds } = each;
      if (ended === RUNNING ? on.length > 0 : !on.includes(ended)) continue;
      if (afterSeconds !== undefined && world.tick - memory[base + offset + SINCE] < ticksIn(world, afterSeconds))
        continue;
      if (test === undefined || test(context)) return each;
    }
    return undefined;
  };
  const step = (context: ThinkContext): Status => {
    const at = context.base + offset;
    if (context.memory[at] === 0) enter(context, initial);
    const before = findTransition(context, RUNNING);
    if (before) {
      states[context.memory[at + STATE] | 0].interrupt(context);
      if (before.to === undefined) return before.end;
      enter(context, before.to);
    }
    const status = states[context.memory[at + STATE] | 0].run(context);
    const after = status === RUNNING ? undefined : findTransition(context, status);
    if (after?.to !== undefined) enter(context, after.to);
    return after && after.to === undefined ? after.end : RUNNING;
  };
  return new Node(offset, step, states);
}
