// A state machine, whose states are nodes: so a state may be a tree, or a machine of its own.
import { ticksIn } from '../../state/units.js';
import type { Test } from '../compiler/expressions.js';
import { Node, type RowLayout, RUNNING, type Status, type ThinkContext } from './node.js';

export interface Transition {
  /** A state, or else how the whole machine ends. */
  readonly to: number | undefined;
  readonly end: Status;
  /** The ends of the state that it waits for. With none, it is tried before the state runs. */
  readonly on: readonly Status[];
  readonly test: Test | undefined;
  readonly afterSeconds: number | undefined;
}

const STATE = 1;
const SINCE = 2;

/** `transitions` has a list for each state, in the order in which they are tried. A state that ends with none to take begins again. */
export function machine(
  layout: RowLayout,
  states: readonly Node[],
  initial: number,
  transitions: readonly Transition[][],
): Node {
  const cell = layout.take(2);
  const enter = ({ memory, base, world }: ThinkContext, state: number): void => {
    memory[base + cell + STATE] = state;
    memory[base + cell + SINCE] = world.tick;
  };
  const find = (thinker: ThinkContext, ended: Status): Transition | undefined => {
    const { memory, base, world } = thinker;
    for (const each of transitions[memory[base + cell + STATE] | 0]) {
      const { on, test, afterSeconds } = each;
      if (ended === RUNNING ? on.length > 0 : !on.includes(ended)) continue;
      if (afterSeconds !== undefined && world.tick - memory[base + cell + SINCE] < ticksIn(world, afterSeconds))
        continue;
      if (test === undefined || test(thinker)) return each;
    }
    return undefined;
  };
  const step = (thinker: ThinkContext): Status => {
    const at = thinker.base + cell;
    if (thinker.memory[at] === 0) enter(thinker, initial);
    const before = find(thinker, RUNNING);
    if (before) {
      states[thinker.memory[at + STATE] | 0].interrupt(thinker);
      if (before.to === undefined) return before.end;
      enter(thinker, before.to);
    }
    const status = states[thinker.memory[at + STATE] | 0].run(thinker);
    const after = status === RUNNING ? undefined : find(thinker, status);
    if (after?.to !== undefined) enter(thinker, after.to);
    return after && after.to === undefined ? after.end : RUNNING;
  };
  return new Node(cell, step, states);
}
