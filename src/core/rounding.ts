// Game engines keep lengths in 32-bit floats, so 0.4 arrives as 0.4000000059. No threshold may tell the two apart.

/** As a share of a value: the error of a quotient of two 32-bit floats, with a little to spare. */
export const FLOAT32_ERROR = 3e-7;
/** In cells. A 32-bit coordinate is off by less than this anywhere on the largest grid. */
export const CELL_EDGE_ERROR = 1e-3;
/** In the map's units. A 32-bit height is off by less than this up to several thousand. */
export const HEIGHT_ERROR = 1e-3;

export function isAtMost(value: number, limit: number): boolean {
  return value <= limit * (1 + FLOAT32_ERROR);
}

/** For a value that is not negative. One that is a rounding error over a whole number stays at that number. */
export function roundUp(value: number): number {
  const nearest = Math.round(value);
  return isAtMost(value, nearest) ? nearest : Math.ceil(value);
}

export function roundDown(value: number): number {
  const nearest = Math.round(value);
  return isAtMost(nearest, value) ? nearest : Math.floor(value);
}
