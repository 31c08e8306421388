import type { Box, Position } from './plane.js';

/** A uniform grid over some boxes, which finds the few that may hold a position. */
export class Buckets {
  readonly #lists: (number[] | undefined)[];
  readonly #extent: Box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  readonly #side: number;

  constructor(boxes: Box[]) {
    const extent = this.#extent;
    for (const { left, top, right, bottom } of boxes) {
      [extent.left, extent.top] = [Math.min(extent.left, left), Math.min(extent.top, top)];
      [extent.right, extent.bottom] = [Math.max(extent.right, right), Math.max(extent.bottom, bottom)];
    }
    // About four boxes to a bucket.
    this.#side = Math.ceil(Math.sqrt(boxes.length) / 2);
    this.#lists = new Array(this.#side ** 2);
    for (const [index, { left, top, right, bottom }] of boxes.entries())
      for (let row = this.#row(top); row <= this.#row(bottom); row++)
        for (let column = this.#column(left); column <= this.#column(right); column++) {
          const bucket = row * this.#side + column;
          this.#lists[bucket] ??= [];
          this.#lists[bucket].push(index);
        }
  }

  near({ x, y }: Position): readonly number[] {
    return this.#lists[this.#row(y) * this.#side + this.#column(x)] ?? [];
  }

  #column(x: number): number {
    return this.#step(x, this.#extent.left, this.#extent.right);
  }

  #row(y: number): number {
    return this.#step(y, this.#extent.top, this.#extent.bottom);
  }

  #step(at: number, least: number, most: number): number {
    return Math.max(0, Math.min(this.#side - 1, Math.floor((this.#side * (at - least)) / (most - least))));
  }
}
