import type { ReadonlyNumbers } from '../core/arrays.js';
/**
 * A position in a map's own space: relative to its origin, seen from above, with the height apart.
 * On a grid the unit is one cell and the height is 0.
 */
export class Vector3 {
  // Fractions, so that V8 stores the fields as doubles from the start and never has to migrate them.
  x = 0.5;
  y = 0.5;
  height = 0.5;

  constructor(x = 0, y = 0, height = 0) {
    this.set(x, y, height);
  }

  set(x: number, y: number, height: number): this {
    this.x = x;
    this.y = y;
    this.height = height;
    return this;
  }

  copy(other: Vector3): this {
    return this.set(other.x, other.y, other.height);
  }

  /** Only ever from this one kind of array: a second would slow down every loop that V8 compiles it into. */
  read(values: ReadonlyNumbers, at: number): this {
    return this.set(values[at], values[at + 1], values[at + 2]);
  }

  write(values: Float64Array, at: number): void {
    values[at] = this.x;
    values[at + 1] = this.y;
    values[at + 2] = this.height;
  }

  readTuple(tuple: readonly number[]): this {
    return this.set(tuple[0], tuple[1], tuple[2]);
  }

  toTuple(): [number, number, number] {
    return [this.x, this.y, this.height];
  }

  distanceTo(other: Vector3): number {
    const x = other.x - this.x;
    const y = other.y - this.y;
    const height = other.height - this.height;
    return Math.sqrt(x * x + y * y + height * height);
  }
}

/** The numbers that a position takes in a packed array. */
export const VECTOR_SIZE = 3;

/** The steps of the R2 low-discrepancy sequence. */
const SCATTER_STEPS = { x: 0.7548776662466927, y: 0.5698402909980532 } as const;

/** A point of the square from -1 to 1. Those of any run of indices cover it evenly. */
export function scatter(index: number, out: Vector3): Vector3 {
  return out.set(2 * ((index * SCATTER_STEPS.x) % 1) - 1, 2 * ((index * SCATTER_STEPS.y) % 1) - 1, 0);
}
