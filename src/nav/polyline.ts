import { grown } from '../core/arrays.js';
import { VECTOR_SIZE, type Vector3 } from './vector.js';

/** A growing list of packed positions. Searches append to one, so that a batch of paths allocates once. */
export class Polyline {
  count = 0;
  values = new Float64Array(64 * VECTOR_SIZE);
  /** The points from which a link, and not a walk, leads to the next. */
  readonly links: { point: number; passage: number }[] = [];

  clear(): void {
    this.count = 0;
    if (this.links.length > 0) this.links.length = 0;
  }

  /** Drops the points from `count` on, and the links that leave them. */
  cutTo(count: number): void {
    this.count = count;
    while (this.links.length > 0 && this.links[this.links.length - 1].point >= count) this.links.pop();
  }

  /** Closes up the points from `first` to before `end`. No link may follow them. */
  remove(first: number, end: number): void {
    this.values.copyWithin(first * VECTOR_SIZE, end * VECTOR_SIZE, this.count * VECTOR_SIZE);
    this.count -= end - first;
  }

  /** Turns round the points from `first` on. No link may be among them. */
  reverseFrom(first: number): void {
    const { values } = this;
    for (
      let low = first * VECTOR_SIZE, high = (this.count - 1) * VECTOR_SIZE;
      low < high;
      low += VECTOR_SIZE, high -= VECTOR_SIZE
    ) {
      for (let axis = 0; axis < VECTOR_SIZE; axis++) {
        const value = values[low + axis];
        values[low + axis] = values[high + axis];
        values[high + axis] = value;
      }
    }
  }

  push(x: number, y: number, height: number): void {
    const at = this.count++ * VECTOR_SIZE;
    if (at === this.values.length) this.values = grown(this.values);
    this.values[at] = x;
    this.values[at + 1] = y;
    this.values[at + 2] = height;
  }

  pushVector(vector: Vector3): void {
    this.push(vector.x, vector.y, vector.height);
  }

  x(index: number): number {
    return this.values[index * VECTOR_SIZE];
  }

  y(index: number): number {
    return this.values[index * VECTOR_SIZE + 1];
  }

  read(index: number, out: Vector3): Vector3 {
    return out.read(this.values, index * VECTOR_SIZE);
  }

  /** The length from the position at `first` to the last. */
  lengthFrom(first: number): number {
    const { values } = this;
    let total = 0;
    for (let at = (first + 1) * VECTOR_SIZE; at < this.count * VECTOR_SIZE; at += VECTOR_SIZE) {
      const x = values[at] - values[at - VECTOR_SIZE];
      const y = values[at + 1] - values[at + 1 - VECTOR_SIZE];
      const height = values[at + 2] - values[at + 2 - VECTOR_SIZE];
      total += Math.sqrt(x * x + y * y + height * height);
    }
    return total;
  }

  toArray(): Float64Array {
    return this.values.slice(0, this.count * VECTOR_SIZE);
  }
}
