// The nodes that have several children.

import { drawLot } from '../compiler/built-ins.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, type ThinkContext } from './node.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;

/** Goes on to the next child for as long as each ends in `onward`: a sequence for success, and a selector for failure. */
export function inTurn(layout: RowLayout, children: readonly Node[], onward: Status): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const at = thinker.base + cell;
    const { memory } = thinker;
    for (let index = memory[at] === 1 ? memory[at + 1] | 0 : 0; index < children.length; index++) {
      const status = children[index].run(thinker);
      if (status === onward) continue;
      memory[at + 1] = index;
      return status;
    }
    return onward;
  };
  return new Node(cell, step, children);
}

/** Tries its children from the first each time, and interrupts a later one when an earlier does not fail. */
export function byPriority(layout: RowLayout, children: readonly Node[]): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const at = thinker.base + cell;
    const { memory } = thinker;
    for (let index = 0; index < children.length; index++) {
      const status = children[index].run(thinker);
      if (status === FAILURE) continue;
      if (memory[at + 1] > index) children[memory[at + 1] | 0].interrupt(thinker);
      memory[at + 1] = index;
      return status;
    }
    return FAILURE;
  };
  return new Node(cell, step, children);
}

/** Runs all that have not ended, until one ends in `decisive` or none is left. */
export function atOnce(layout: RowLayout, children: readonly Node[], decisive: Status): Node {
  const cell = layout.take();
  const step = (thinker: ThinkContext): Status => {
    const isFresh = thinker.memory[thinker.base + cell] === 0;
    let anyRunning = false;
    for (const child of children) {
      if (!isFresh && !child.isRunning(thinker)) continue;
      const status = child.run(thinker);
      anyRunning ||= status === RUNNING;
      if (status !== decisive) continue;
      for (const other of children) other.interrupt(thinker);
      return decisive;
    }
    return anyRunning ? RUNNING : decisive === FAILURE ? SUCCESS : FAILURE;
  };
  return new Node(cell, step, children);
}

export function byLot(layout: RowLayout, children: readonly Node[], weights: readonly number[]): Node {
  const cell = layout.take(1);
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const step = (thinker: ThinkContext): Status => {
    const at = thinker.base + cell;
    if (thinker.memory[at] === 0) {
      let index = 0;
      for (let left = drawLot(thinker) * total; index < weights.length - 1 && left >= weights[index]; )
        left -= weights[index++];
      thinker.memory[at + 1] = index;
    }
    return children[thinker.memory[at + 1] | 0].run(thinker);
  };
  return new Node(cell, step, children);
}

export interface Option {
  readonly score: (thinker: ThinkContext) => number;
  readonly node: Node;
}

/** Runs the option with the highest score above 0, or the next if that fails. One that is running counts for more. */
export function byScore(layout: RowLayout, options: readonly Option[], inertia: number): Node {
  const children = options.map(({ node }) => node);
  // Only one mind thinks at a time, and no node is its own descendant.
  const scores = new Float64Array(options.length);
  const step = (thinker: ThinkContext): Status => {
    for (let index = 0; index < options.length; index++)
      scores[index] = options[index].score(thinker) * (children[index].isRunning(thinker) ? 1 + inertia : 1);
    let status: Status = FAILURE;
    let best = indexOfBest(scores);
    while (best >= 0) {
      status = children[best].run(thinker);
      if (status !== FAILURE) break;
      scores[best] = 0;
      best = indexOfBest(scores);
    }
    for (let index = 0; index < children.length; index++) if (index !== best) children[index].interrupt(thinker);
    return status;
  };
  return new Node(layout.take(), step, children);
}

/** The first wins a tie. Negative if none is above 0. */
function indexOfBest(scores: Float64Array): number {
  let best = -1;
  for (let index = 0; index < scores.length; index++) if (scores[index] > (best < 0 ? 0 : scores[best])) best = index;
  return best;
}
