import { Buckets } from './buckets.js';
import { type Box, POSITION3_SIZE, type Position } from './plane.js';
import type { Storey } from './storeys.js';

/** Convex polygons on the plane. */
export class Mesh {
  readonly count: number;
  /** The first corner of each polygon, and the end of the last. */
  readonly starts: Uint32Array;
  readonly corners: Float32Array;
  /** For each corner: 1 if the edge to the next one is a wall. */
  readonly walls: Uint8Array;
  readonly lowest: Float32Array;
  readonly highest: Float32Array;
  #buckets: Buckets | undefined;

  constructor(sizes: Uint32Array, corners: Float32Array, walls: Uint8Array) {
    this.count = sizes.length;
    this.corners = corners;
    this.walls = walls;
    this.starts = new Uint32Array(this.count + 1);
    this.lowest = new Float32Array(this.count).fill(Infinity);
    this.highest = new Float32Array(this.count).fill(-Infinity);
    for (let polygon = 0; polygon < this.count; polygon++) {
      this.starts[polygon + 1] = this.starts[polygon] + sizes[polygon];
      for (let corner = this.starts[polygon]; corner < this.starts[polygon + 1]; corner++) {
        this.lowest[polygon] = Math.min(this.lowest[polygon], this.#height(corner));
        this.highest[polygon] = Math.max(this.highest[polygon], this.#height(corner));
      }
    }
  }

  x(corner: number): number {
    return this.corners[corner * POSITION3_SIZE];
  }

  y(corner: number): number {
    return this.corners[corner * POSITION3_SIZE + 1];
  }

  isOn(polygon: number, { from, to }: Storey): boolean {
    return this.highest[polygon] >= from && this.lowest[polygon] < to;
  }

  areaOf(polygon: number): number {
    const first = this.starts[polygon];
    let twice = 0;
    for (let corner = first + 2; corner < this.starts[polygon + 1]; corner++)
      twice += this.#cross(corner - 1, corner, this.x(first), this.y(first));
    return Math.abs(twice) / 2;
  }

  /** The topmost ground that is shown at a position: that of the storey, or else what lies below it. */
  floorAt({ x, y }: Position, storey: Storey): { polygon: number; height: number } | undefined {
    let floor: { polygon: number; height: number } | undefined;
    this.#buckets ??= new Buckets(Array.from({ length: this.count }, (_, polygon) => this.#boxOf(polygon)));
    for (const polygon of this.#buckets.near({ x, y })) {
      const height = this.lowest[polygon] < storey.to ? this.#heightWithin(polygon, x, y) : undefined;
      if (height !== undefined && height > (floor?.height ?? -Infinity)) floor = { polygon, height };
    }
    return floor;
  }

  #boxOf(polygon: number): Box {
    const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    for (let corner = this.starts[polygon]; corner < this.starts[polygon + 1]; corner++) {
      [box.left, box.right] = [Math.min(box.left, this.x(corner)), Math.max(box.right, this.x(corner))];
      [box.top, box.bottom] = [Math.min(box.top, this.y(corner)), Math.max(box.bottom, this.y(corner))];
    }
    return box;
  }

  #heightWithin(polygon: number, x: number, y: number): number | undefined {
    const first = this.starts[polygon];
    for (let third = first + 2; third < this.starts[polygon + 1]; third++) {
      const second = third - 1;
      const whole = this.#cross(second, third, this.x(first), this.y(first));
      const ofFirst = this.#cross(second, third, x, y) / whole;
      const ofSecond = this.#cross(third, first, x, y) / whole;
      const ofThird = this.#cross(first, second, x, y) / whole;
      if (whole !== 0 && ofFirst >= 0 && ofSecond >= 0 && ofThird >= 0)
        return ofFirst * this.#height(first) + ofSecond * this.#height(second) + ofThird * this.#height(third);
    }
    return undefined;
  }

  #height(corner: number): number {
    return this.corners[corner * POSITION3_SIZE + 2];
  }

  #cross(from: number, to: number, x: number, y: number): number {
    return (this.x(from) - x) * (this.y(to) - y) - (this.y(from) - y) * (this.x(to) - x);
  }
}
