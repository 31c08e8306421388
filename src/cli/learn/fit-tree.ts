// Fits a decision tree by CART. Gini impurity is the squared error of one-hot outputs, so one rule splits for both
// classes and numbers.
import { isDeepStrictEqual } from 'node:util';
import type { Example, Examples } from './examples.js';
import { type Fit, inputFor, rounded } from './fit.js';

/** A node with no more rows than this is a leaf, as a split of them would fit their noise. */
const LEAF_ROWS = 5;

interface Split {
  readonly column: number;
  readonly below: number;
  readonly score: number;
}

/** A leaf has the mean outputs of its rows. */
type TreeNode = number[] | (Split & { readonly yes: TreeNode; readonly no: TreeNode });

export function fitTree({ inputs, classes, rows }: Examples, maxDepth: number): Fit {
  const byColumn = inputs.map((_, column) => rows.toSorted((one, other) => one.inputs[column] - other.inputs[column]));
  const root = grow(byColumn, classes?.length, maxDepth);
  const branchOf = (node: TreeNode): string | number | object => {
    if (Array.isArray(node)) {
      const outputs = node.map(rounded);
      return classes ? (classes[outputs.indexOf(1)] ?? outputs) : outputs[0];
    }
    const [yes, no] = [node.yes, node.no].map(branchOf);
    return isDeepStrictEqual(yes, no) ? yes : { input: inputs[node.column], below: node.below, yes, no };
  };
  return {
    model: { type: 'tree', inputs: inputs.map(inputFor), classes, root: branchOf(root) },
    predict(row) {
      let node = root;
      while (!Array.isArray(node)) node = row[node.column] < node.below ? node.yes : node.no;
      return node;
    },
  };
}

/** It is given the same rows in the order of each input. A split that gains nothing is made too, as it may pay a level down. */
function grow(byColumn: readonly Example[][], classCount: number | undefined, depth: number): TreeNode {
  const [rows] = byColumn;
  const sums = new Array<number>(classCount ?? 1).fill(0);
  for (const { target } of rows) sums[classCount ? target : 0] += classCount ? 1 : target;
  const means = sums.map((sum) => sum / rows.length);
  if (depth === 0 || rows.length <= LEAF_ROWS || rows.every(({ target }) => target === rows[0].target)) return means;
  // A number is measured from its mean, or a large one would drown the differences between splits in rounding.
  const split = byColumn
    .map((sorted, column) => (classCount ? bestSplit(sorted, column, sums) : bestSplit(sorted, column, [0], means[0])))
    .reduce((best, each) => (each.score > best.score ? each : best));
  if (split.score === -Infinity) return means;
  const [yes, no] = [true, false].map((side) => {
    const isOnSide = ({ inputs }: Example): boolean => inputs[split.column] < split.below === side;
    return grow(
      byColumn.map((sorted) => sorted.filter(isOnSide)),
      classCount,
      depth - 1,
    );
  });
  return { ...split, yes, no };
}

/** The least squared error is where the squared sums of the two sides, each over its count, are greatest. */
function bestSplit(sorted: readonly Example[], column: number, sums: readonly number[], mean?: number): Split {
  const [left, right] = [sums.map(() => 0), [...sums]];
  let [leftSquares, rightSquares] = [0, sums.reduce((all, sum) => all + sum * sum, 0)];
  let best = { column, below: 0, score: -Infinity };
  for (let count = 1; count < sorted.length; count++) {
    const { inputs, target } = sorted[count - 1];
    const [output, value] = mean === undefined ? [target, 1] : [0, target - mean];
    leftSquares += value * (2 * left[output] + value);
    rightSquares -= value * (2 * right[output] - value);
    left[output] += value;
    right[output] -= value;
    const [last, next] = [inputs[column], sorted[count].inputs[column]];
    const score = leftSquares / count + rightSquares / (sorted.length - count);
    if (last < next && score > best.score) best = { column, below: thresholdBetween(last, next), score };
  }
  return best;
}

function thresholdBetween(last: number, next: number): number {
  const middle = rounded((last + next) / 2);
  return middle > last && middle <= next ? middle : next;
}
