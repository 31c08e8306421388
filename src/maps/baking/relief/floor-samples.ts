// The level's own floor under one baked polygon, on a lattice. It is followed from the polygon's corners, sample by
// sample, so that it keeps to the polygon's storey however far the polygon strays from it.
import { cross, lengthOf } from '../../../core/geometry.js';
import type { Triple } from '../face-geometry.js';
import { NO_FLOOR, type TrueHeights } from '../true-heights.js';

/** In samples. The ground may stray by a step's height this near to the step, so that stairs stay a ramp. */
export const STEP_REACH = 2;

export class FloorSamples {
  readonly spacing: number;
  /** The position of the first sample. */
  readonly left: number;
  readonly top: number;
  readonly columns: number;
  readonly rows: number;
  /** These are by sample, row by row. A height is NaN where the floor was not found. */
  readonly heights: Float64Array;
  /** The height of the greatest step nearby. */
  readonly steps: Float64Array;
  /** How far inside the polygon it is. */
  readonly depths: Float64Array;
  private readonly triangles: Int32Array;
  private readonly floors: TrueHeights;

  /** `corners` are counter-clockwise, and each of `seeds` is a position on the floor. */
  constructor(floors: TrueHeights, spacing: number, corners: readonly Triple[], seeds: readonly Triple[]) {
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    this.spacing = spacing;
    // Off the corners, since those often lie right on the level's own edges.
    this.left = Math.min(...xs) - spacing / 4;
    this.top = Math.min(...ys) - spacing / 4;
    this.columns = Math.ceil((Math.max(...xs) - this.left) / this.spacing) + 1;
    this.rows = Math.ceil((Math.max(...ys) - this.top) / this.spacing) + 1;
    this.heights = new Float64Array(this.columns * this.rows).fill(Number.NaN);
    this.steps = new Float64Array(this.heights.length);
    this.depths = new Float64Array(this.heights.length).fill(Infinity);
    this.triangles = new Int32Array(this.heights.length).fill(NO_FLOOR);
    this.floors = floors;
    this.measureDepths(corners);
    this.flood(seeds);
  }

  xOf(sample: number): number {
    return this.left + (sample % this.columns) * this.spacing;
  }

  yOf(sample: number): number {
    return this.top + Math.floor(sample / this.columns) * this.spacing;
  }

  nearestTo(x: number, y: number): number {
    return Math.round((y - this.top) / this.spacing) * this.columns + Math.round((x - this.left) / this.spacing);
  }

  private measureDepths(corners: readonly Triple[]): void {
    const { depths } = this;
    for (const [index, [fromX, fromY]] of corners.entries()) {
      const [toX, toY] = corners[(index + 1) % corners.length];
      const length = lengthOf(toX - fromX, toY - fromY);
      for (let sample = 0; length > 0 && sample < depths.length; sample++) {
        const depth = cross(toX - fromX, toY - fromY, this.xOf(sample) - fromX, this.yOf(sample) - fromY) / length;
        if (depth < depths[sample]) depths[sample] = depth;
      }
    }
  }

  /**
   * It goes one sample beyond the polygon, to find the steps along its edges. An edge may overhang a lower floor, which
   * would lead in under the polygon's own, so the rim waits for as long as there is anything to do further in.
   */
  private flood(seeds: readonly Triple[]): void {
    const { columns, triangles, depths, floors } = this;
    const [rim, inner]: number[][] = [[], []];
    const reach = (sample: number, expected: number): void => {
      if (triangles[sample] === NO_FLOOR && this.settle(sample, expected))
        (depths[sample] > this.spacing ? inner : rim).push(sample);
    };
    const spread = (from: number, to: number): void => {
      if (!(depths[to] > -this.spacing)) return;
      if (triangles[to] === NO_FLOOR) reach(to, floors.heightOfPlane(triangles[from], this.xOf(to), this.yOf(to)));
      if (from < to && triangles[to] !== NO_FLOOR && triangles[to] !== triangles[from]) this.noteStep(from, to);
    };
    for (const [x, y, height] of seeds) reach(this.nearestTo(x, y), height);
    for (let nextInner = 0, nextRim = 0; nextInner < inner.length || nextRim < rim.length; ) {
      const sample = nextInner < inner.length ? inner[nextInner++] : rim[nextRim++];
      if (sample % columns > 0) spread(sample, sample - 1);
      if (sample % columns < columns - 1) spread(sample, sample + 1);
      spread(sample, sample - columns);
      spread(sample, sample + columns);
    }
  }

  private settle(sample: number, expected: number): boolean {
    const [x, y] = [this.xOf(sample), this.yOf(sample)];
    const triangle = this.floors.floorNear(x, y, expected);
    if (triangle === NO_FLOOR) return false;
    this.triangles[sample] = triangle;
    this.heights[sample] = this.floors.heightOfPlane(triangle, x, y);
    return true;
  }

  private noteStep(first: number, second: number): void {
    const { floors, triangles, steps, columns } = this;
    const step = floors.stepBetween(
      triangles[first],
      this.xOf(first),
      this.yOf(first),
      triangles[second],
      this.xOf(second),
      this.yOf(second),
    );
    if (step === 0) return;
    const [left, top] = [(second % columns) - STEP_REACH, Math.floor(second / columns) - STEP_REACH];
    for (let row = Math.max(top, 0); row < Math.min(top + 2 * STEP_REACH, this.rows); row++) {
      for (let column = Math.max(left, 0); column < Math.min(left + 2 * STEP_REACH, columns); column++)
        steps[row * columns + column] = Math.max(steps[row * columns + column], step);
    }
  }
}
