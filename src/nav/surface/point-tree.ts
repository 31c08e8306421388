import { type Box, segmentTouchesBox } from '../../core/geometry.js';
import { VECTOR_SIZE } from '../vector.js';

const LEAF_POINTS = 8;

interface Branch extends Box {
  readonly begin: number;
  readonly end: number;
  halves?: [Branch, Branch];
}

/** A k-d tree over packed positions as seen from above. Unlike a grid of cells, it needs no guess at their spacing. */
export class PointTree {
  /** The positions' indexes, with those that are near each other mostly near in the list. */
  readonly order: Int32Array;
  private readonly positions: Float64Array;
  private readonly root: Branch;

  constructor(positions: Float64Array) {
    this.positions = positions;
    this.order = new Int32Array(positions.length / VECTOR_SIZE).map((_, index) => index);
    this.root = this.grow(0, this.order.length);
  }

  /** Visits every position within `margin` of the segment from a to b, and some a little further off. */
  visitNear(ax: number, ay: number, bx: number, by: number, margin: number, visit: (position: number) => void): void {
    const waiting = [this.root];
    for (let branch = waiting.pop(); branch; branch = waiting.pop()) {
      if (!segmentTouchesBox(ax, ay, bx, by, branch, margin)) continue;
      if (branch.halves) waiting.push(branch.halves[0], branch.halves[1]);
      else for (let slot = branch.begin; slot < branch.end; slot++) visit(this.order[slot]);
    }
  }

  private grow(begin: number, end: number): Branch {
    const { positions, order } = this;
    const [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
    const branch: Branch = { begin, end, minX, minY, maxX, maxY, halves: undefined };
    for (let slot = begin; slot < end; slot++) {
      const at = VECTOR_SIZE * order[slot];
      branch.minX = Math.min(branch.minX, positions[at]);
      branch.maxX = Math.max(branch.maxX, positions[at]);
      branch.minY = Math.min(branch.minY, positions[at + 1]);
      branch.maxY = Math.max(branch.maxY, positions[at + 1]);
    }
    if (end - begin <= LEAF_POINTS) return branch;
    const middle = (begin + end) >> 1;
    this.select(begin, end - 1, middle, branch.maxX - branch.minX >= branch.maxY - branch.minY ? 0 : 1);
    branch.halves = [this.grow(begin, middle), this.grow(middle, end)];
    return branch;
  }

  /** Hoare's quickselect: puts the lesser positions on the axis before `rank`, and the greater after it. */
  private select(first: number, last: number, rank: number, axis: number): void {
    const { positions, order } = this;
    let [low, high] = [first, last];
    while (low < high) {
      const pivot = positions[VECTOR_SIZE * order[rank] + axis];
      let [left, right] = [low, high];
      while (left <= right) {
        while (positions[VECTOR_SIZE * order[left] + axis] < pivot) left++;
        while (positions[VECTOR_SIZE * order[right] + axis] > pivot) right--;
        if (left > right) break;
        const swapped = order[left];
        order[left++] = order[right];
        order[right--] = swapped;
      }
      if (right < rank) low = left;
      if (rank < left) high = right;
    }
  }
}
