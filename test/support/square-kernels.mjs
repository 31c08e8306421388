// Kernels that have nothing to do with agents, for the tests of the parallel runner.
const sharedNumbers = (count) => new Float64Array(new SharedArrayBuffer(8 * count));

export function square({ squares, ranBy }, begin, end, workerIndex) {
  for (let row = begin; row < end; row++) squares[row] = row * row;
  ranBy.fill(workerIndex, begin, end);
}

/** Reads a row that another range of `square` wrote. */
export function subtractNext({ squares, differences }, begin, end) {
  for (let row = begin; row < end; row++) differences[row] = squares[row + 1] - squares[row];
}

export const SQUARES = { name: 'squares', kernels: [square, subtractNext], attach: (shared) => shared };

export function squaresView(count) {
  const input = { squares: sharedNumbers(count), differences: sharedNumbers(count - 1), ranBy: sharedNumbers(count) };
  return { set: SQUARES, input, share: () => input };
}
