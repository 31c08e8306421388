/** Square cells that repeat in both directions, so that any number of them covers a map of any size. */
export interface Grid {
  /** It has `1 << sideBits` cells a side. */
  readonly sideBits: number;
  readonly cellsPerUnit: number;
}

export function cellCountOf({ sideBits }: Grid): number {
  return 1 << (2 * sideBits);
}

/** The row or column that a coordinate lies in. */
export function lineOf({ sideBits, cellsPerUnit }: Grid, coordinate: number): number {
  return Math.floor(coordinate * cellsPerUnit) & ((1 << sideBits) - 1);
}

/** How many rows or columns an interval touches, none of them twice. */
export function linesBetween({ sideBits, cellsPerUnit }: Grid, low: number, high: number): number {
  const lines = Math.floor(high * cellsPerUnit) - Math.floor(low * cellsPerUnit) + 1;
  return lines < 1 << sideBits ? lines | 0 : 1 << sideBits;
}

/** How many starts a part of the bins has: one for each cell, one for those inside a carrier, and the end. */
export function strideOf(bins: Grid): number {
  return cellCountOf(bins) + 2;
}
