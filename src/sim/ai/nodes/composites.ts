// The composite nodes of a behaviour tree, which have several children.

import { drawRandom } from '../compiler/built-ins.js';
import type { Test } from '../compiler/expressions.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, type ThinkContext } from './node.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;

/** Runs its children in order until one fails. */
export function sequenceNode(layout: RowLayout, children: readonly Node[]): Node {
  return runInOrder(layout, children, SUCCESS);
}

/** Runs its children in order until one succeeds. */
export function selectorNode(layout: RowLayout, children: readonly Node[]): Node {
  return runInOrder(layout, children, FAILURE);
}

/** Resumes at the running child, and moves to the next for as long as each ends in `continueOn`. */
function runInOrder(layout: RowLayout, children: readonly Node[], continueOn: Status): Node {
  const offset = layout.allocate(1);
  const step = (context: ThinkContext): Status => {
    const at = context.base + offset;
    const { memory } = context;
    for (let index = memory[at] === 1 ? memory[at + 1] | 0 : 0; index < children.length; index++) {
      const status = children[index].run(context);
      if (status === continueOn) continue;
      memory[at + 1] = index;
      return status;
    }
    return continueOn;
  };
  return new Node(offset, step, children);
}

/** A reactive selector: every think starts at the first child, and an earlier child interrupts a later one. */
export function priorityNode(layout: RowLayout, children: readonly Node[]): Node {
  const offset = layout.allocate(1);
  const step = (context: ThinkContext): Status => {
    const at = context.base + offset;
    const { memory } = context;
    for (let index = 0; index < children.length; index++) {
      const status = children[index].run(context);
      if (status === FAILURE) continue;
      if (memory[at + 1] > index) children[memory[at + 1] | 0].interrupt(context);
      memory[at + 1] = index;
      return status;
    }
    return FAILURE;
  };
  return new Node(offset, step, children);
}

/** Runs every unfinished child, until one ends in `decisive` or none is left. */
export function parallelNode(layout: RowLayout, children: readonly Node[], decisive: Status): Node {
  const offset = layout.allocate();
  const step = (context: ThinkContext): Status => {
    const isFresh = context.memory[context.base + offset] === 0;
    let anyRunning = false;
    for (const child of children) {
      if (!isFresh && !child.isRunning(context)) continue;
      const status = child.run(context);
      anyRunning ||= status === RUNNING;
      if (status !== decisive) continue;
      for (const other of children) other.interrupt(context);
      return decisive;
    }
    return anyRunning ? RUNNING : decisive === FAILURE ? SUCCESS : FAILURE;
  };
  return new Node(offset, step, children);
}

export function randomSelectorNode(layout: RowLayout, children: readonly Node[], weights: readonly number[]): Node {
  const offset = layout.allocate(1);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const step = (context: ThinkContext): Status => {
    const at = context.base + offset;
    if (context.memory[at] === 0) {
      let index = 0;
      for (let left = drawRandom(context) * total; index < weights.length - 1 && left >= weights[index]; )
        left -= weights[index++];
      context.memory[at + 1] = index;
    }
    return children[context.memory[at + 1] | 0].run(context);
  };
  return new Node(offset, step, children);
}

/** Runs the branch that the test picks, and interrupts the other. */
export function decisionNode(layout: RowLayout, test: Test, yes: Node, no: Node): Node {
  const step = (context: ThinkContext): Status => {
    const holds = test(context);
    (holds ? no : yes).interrupt(context);
    return (holds ? yes : no).run(context);
  };
  return new Node(layout.allocate(), step, [yes, no]);
}

export interface UtilityOption {
  readonly score: (context: ThinkContext) => number;
  readonly node: Node;
}

/** Runs the highest-scoring option above 0, or the next if that fails. `inertia` favours the running option. */
export function utilitySelectorNode(layout: RowLayout, options: readonly UtilityOption[], inertia: number): Node {
  const children = options.map(({ node }) => node);
  // Safe to share: one agent thinks at a time, and no node is its own descendant.
  const scores = new Float64Array(options.length);
  const step = (context: ThinkContext): Status => {
    for (let index = 0; index < options.length; index++)
      scores[index] = options[index].score(context) * (children[index].isRunning(context) ? 1 + inertia : 1);
    let status: Status = FAILURE;
    let best = indexOfBest(scores);
    while (best >= 0) {
      status = children[best].run(context);
      if (status !== FAILURE) break;
      scores[best] = 0;
      best = indexOfBest(scores);
    }
    for (let index = 0; index < children.length; index++) if (index !== best) children[index].interrupt(context);
    return status;
  };
  return new Node(layout.allocate(), step, children);
}

/** The first score wins a tie. Returns -1 if none is above 0. */
function indexOfBest(scores: Float64Array): number {
  let best = -1;
  for (let index = 0; index < scores.length; index++) if (scores[index] > (best < 0 ? 0 : scores[best])) best = index;
  return best;
}
