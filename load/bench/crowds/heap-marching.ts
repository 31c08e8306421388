// Fast marching as Sethian gave it, on typed arrays: a binary heap in which a cell moves up when its value falls.
import { HEADING_LENGTH, headingAlong } from '../../../src/nav/flow/eikonal-heading.js';
import type { WholeField } from '../../../src/nav/flow/whole-field.js';
import type { GridSource } from '../../../src/nav/grid/grid-source.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';

const ABSENT = 0;

/** Its first slot is 1. Keys lie beside each other, so that sifting does not reach into the grid. */
class CellHeap {
  size = 0;
  readonly keys: Float32Array;
  private readonly cells: Int32Array;
  private readonly slots: Int32Array;

  constructor(cellCount: number) {
    this.keys = new Float32Array(cellCount + 1);
    this.cells = new Int32Array(cellCount + 1);
    this.slots = new Int32Array(cellCount);
  }

  lower(cell: number, key: number): void {
    const { keys, cells, slots } = this;
    let hole = slots[cell];
    if (hole === ABSENT) hole = ++this.size;
    else if (keys[hole] <= key) return;
    for (; hole > 1 && keys[hole >> 1] > key; hole >>= 1) this.put(hole, cells[hole >> 1], keys[hole >> 1]);
    this.put(hole, cell, key);
  }

  pop(): number {
    const { keys, cells } = this;
    const least = cells[1];
    const last = this.size--;
    const key = keys[last];
    let hole = 1;
    for (let child = 2; child < last; child = 2 * hole) {
      child += Number(keys[child + 1] < keys[child]);
      if (keys[child] >= key) break;
      this.put(hole, cells[child], keys[child]);
      hole = child;
    }
    this.put(hole, cells[last], key);
    return least;
  }

  private put(slot: number, cell: number, key: number): void {
    this.keys[slot] = key;
    this.cells[slot] = cell;
    this.slots[cell] = slot;
  }
}

/** Gives what `wholeFieldSteps` does, with the same directions, for a goal at the centre of one cell. */
export function marchWithHeap(source: GridSource, goalX: number, goalY: number): WholeField {
  const { width, height } = source;
  const stride = width + 2;
  const costs = new Uint8Array(stride * (height + 2)).fill(WALL);
  for (let y = 0; y < height; y++) costs.set(source.costs.subarray(y * width, (y + 1) * width), (y + 1) * stride + 1);
  const values = march(costs, stride, (goalY + 1) * stride + goalX + 1);
  const integration = new Float32Array(width * height);
  const flow = new Uint16Array(width * height);
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0, cell = (y + 1) * stride + 1; x < width; x++, cell++, at++) {
      integration[at] = values[cell];
      if (values[cell] < Infinity) flow[at] = headingDownhill(values, cell, stride);
    }
  }
  return { integration, flow };
}

/** A settled cell is walled up, so that one test skips both. */
function march(costs: Uint8Array, stride: number, goal: number): Float32Array {
  const closed = WALL;
  const values = new Float32Array(costs.length).fill(Infinity);
  const heap = new CellHeap(costs.length);
  const sides = Int32Array.of(-1, 1, -stride, stride);
  heap.lower(goal, 0);
  while (heap.size > 0) {
    const value = heap.keys[1];
    const cell = heap.pop();
    values[cell] = value;
    costs[cell] = closed;
    for (let side = 0; side < sides.length; side++) {
      const next = cell + sides[side];
      const cost = costs[next];
      if (cost === closed) continue;
      const across = Math.min(values[next - 1], values[next + 1]);
      const down = Math.min(values[next - stride], values[next + stride]);
      const gap = across - down;
      if (Math.abs(gap) >= cost) heap.lower(next, Math.min(across, down) + cost);
      else heap.lower(next, (across + down + Math.sqrt(2 * cost * cost - gap * gap)) / 2);
    }
  }
  return values;
}

/** The rule of src/nav/flow/simd/headings.ts, for one cell. */
function headingDownhill(values: Float32Array, cell: number, stride: number): number {
  const value = values[cell];
  const sideX = values[cell - 1] < values[cell + 1] ? -1 : 1;
  const sideY = values[cell - stride] < values[cell + stride] ? -1 : 1;
  const dropX = value - values[cell + sideX];
  const dropY = value - values[cell + sideY * stride];
  if (dropX > 0 && dropY > 0 && values[cell + sideX + sideY * stride] < value)
    return headingAlong(sideX * dropX, sideY * dropY);
  if (dropX >= dropY) return dropX > 0 ? (sideX * HEADING_LENGTH) & 255 : 0;
  return dropY > 0 ? ((sideY * HEADING_LENGTH) & 255) << 8 : 0;
}
