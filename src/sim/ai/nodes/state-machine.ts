// A hierarchical state machine. Its states are nodes, so a state may be a behaviour tree or another machine.
import { ticksIn } from '../../state/units.js';
import type { Test } from '../compiler/expressions.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, type ThinkContext } from './node.js';

export interface Transition {
  /** The next state. If undefined, the whole machine ends with `end`. */
  readonly to: number | undefined;
  readonly end: Status;
  /** The results of the state that trigger this transition. With none, it is tried before the state runs. */
  readonly on: readonly Status[];
  readonly test: Test | undefined;
  readonly afterSeconds: number | undefined;
}

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;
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
  // By status, and then by state: the transitions that are tried.
  const tried = ([FAILURE, SUCCESS, RUNNING] as const).map((status) =>
    transitions.map((list) => list.filter(({ on }) => (status === RUNNING ? on.length === 0 : on.includes(status)))),
  );
  const findTransition = (context: ThinkContext, ended: Status): Transition | undefined => {
    const { memory, base, world } = context;
    const list = tried[ended][memory[base + offset + STATE] | 0];
    for (let index = 0; index < list.length; index++) {
      const { test, afterSeconds } = list[index];
      if (afterSeconds !== undefined && world.tick - memory[base + offset + SINCE] < ticksIn(world, afterSeconds))
        continue;
      if (test === undefined || test(context)) return list[index];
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
