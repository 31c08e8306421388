// A heading is a unit direction as two int8: x in the low byte, then y.

export const HEADING_LENGTH = 127;

// V8 folds a module's own constants into its code, and not imported ones.
const LENGTH = HEADING_LENGTH;

export function headingX(heading: number): number {
  return (heading << 24) >> 24;
}

export function headingY(heading: number): number {
  return (heading << 16) >> 24;
}

export function headingAlong(x: number, y: number): number {
  const squared = x * x + y * y;
  if (squared === 0) return 0;
  const scale = LENGTH / Math.sqrt(squared);
  // Truncation rounds to the nearest once the number is positive.
  return (((x * scale + 256.5) | 0) & 255) | ((((y * scale + 256.5) | 0) & 255) << 8);
}

/**
 * The way down from a cell that has a value. Every cell that it leans toward is lower, so it never leads into a wall
 * or round in a loop. On a ridge it takes east before west, south before north, and x before y.
 */
export function headingDownhill(values: Float32Array, cell: number, stride: number): number {
  const value = values[cell];
  const sideX = values[cell - 1] < values[cell + 1] ? -1 : 1;
  const sideY = values[cell - stride] < values[cell + stride] ? -1 : 1;
  const dropX = value - values[cell + sideX];
  const dropY = value - values[cell + sideY * stride];
  if (dropX > 0 && dropY > 0 && values[cell + sideX + sideY * stride] < value)
    return headingAlong(sideX * dropX, sideY * dropY);
  if (dropX >= dropY) return dropX > 0 ? (sideX * LENGTH) & 255 : 0;
  return dropY > 0 ? ((sideY * LENGTH) & 255) << 8 : 0;
}
