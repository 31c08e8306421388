// A heading is a unit direction as two int8: x in the low byte, then y.
import { HEADING_LENGTH } from './eikonal-layout.js';

export { HEADING_LENGTH };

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
