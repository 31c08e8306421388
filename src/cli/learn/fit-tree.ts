// Fits a decision tree with ml-cart: by Gini impurity for classes, and by squared error for a number.
// The library is no longer maintained, and `patchLibrary` reaches into it, so its version is pinned.
import { isDeepStrictEqual } from 'node:util';
import { DecisionTreeClassifier, DecisionTreeRegression, type TreeNode } from 'ml-cart';
import type { Examples } from './examples.js';
import { type Fit, inputFor, rounded } from './fit.js';

/** For each input at each split. Deeper splits refine what a shallow one misses. */
const MAX_THRESHOLDS = 32;
/** A node with no more rows than this is a leaf, as a split of them would fit their noise. */
const LEAF_ROWS = 5;

patchLibrary();

export function fitTree({ inputs, classes, rows }: Examples, maxDepth: number): Fit {
  // The library's least gain would stop at a split that leaves no error, and at one that pays only a level down.
  const options = { maxDepth, minNumSamples: LEAF_ROWS, gainThreshold: -1 };
  const tree = classes ? new DecisionTreeClassifier(options) : new DecisionTreeRegression(options);
  tree.train(
    rows.map((row) => row.inputs),
    rows.map((row) => row.target),
  );
  const outputsOf = (leaf: TreeNode['distribution']): number[] =>
    typeof leaf === 'number' ? [leaf] : (classes ?? []).map((_, index) => leaf.getRow(0)[index] ?? 0);
  const branchOf = ({ left, right, splitColumn, splitValue, distribution }: TreeNode): string | number | object => {
    if (left === undefined || right === undefined) {
      const outputs = outputsOf(distribution).map(rounded);
      return classes ? (classes[outputs.indexOf(1)] ?? outputs) : outputs[0];
    }
    const [yes, no] = [left, right].map(branchOf);
    return isDeepStrictEqual(yes, no) ? yes : { input: inputs[splitColumn], below: splitValue, yes, no };
  };
  return {
    model: { type: 'tree', inputs: inputs.map(inputFor), classes, root: branchOf(tree.root) },
    predict: (row) => outputsOf(tree.root.classify(row)),
  };
}

/**
 * The library tries a threshold for nearly every row, which takes quadratic time, and yet can miss the one between
 * two runs of equal values. It also refuses a split that scores as its parent did, or as 0 at the root.
 * It does not export its class of nodes, so that is taken from a tree.
 */
function patchLibrary(): void {
  const sample = new DecisionTreeRegression({});
  sample.train([[0]], [0]);
  const node: TreeNode = Object.getPrototypeOf(sample.root);
  const { train } = node;
  node.featureSplit = thresholdsFor;
  node.train = function (rows, targets, depth) {
    train.call(this, rows, targets, depth, Number.NaN);
  };
}

function thresholdsFor(values: number[], targets: number[]): number[] {
  if (targets.every((target) => target === targets[0])) return [];
  const sorted = Float64Array.from(new Set(values)).sort();
  const gaps = sorted.length - 1;
  const count = Math.min(gaps, MAX_THRESHOLDS);
  // The last gap is always tried, since it may part the distances to somebody from those to nobody.
  return Array.from({ length: count }, (_, index) => {
    const above = Math.ceil(((index + 1) * gaps) / count);
    const middle = (sorted[above - 1] + sorted[above]) / 2;
    return [rounded(middle), sorted[above]].find((each) => each > sorted[above - 1] && each <= sorted[above]) as number;
  });
}
