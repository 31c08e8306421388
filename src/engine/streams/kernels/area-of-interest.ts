import { grown } from '../../../core/arrays.js';
import { lineOf, linesBetween, strideOf } from './grid.js';
import type { RoundInput } from './input.js';

/** How well an agent is seen: well enough to come into view, or only to stay there. Each has the bits of the one before. */
export const SIGHT = { none: 0, stays: 1, enters: 3 } as const;

const { none: NONE, stays: STAYS, enters: ENTERS } = SIGHT;

/** The agents that one view sees at this moment. */
export class AreaOfInterest {
  /** By slot. Its reader may set any to `none`. */
  sight = new Uint8Array(0);
  /** The slots that have been seen, as far as `count`. */
  seen = new Int32Array(0);
  count = 0;
  /** Pairs of a first and an end entry of the bins. */
  ranges = new Int32Array(0);

  clear(slotCount: number): void {
    const { sight, seen } = this;
    for (let index = 0; index < this.count; index++) sight[seen[index]] = NONE;
    this.count = 0;
    if (sight.length >= slotCount) return;
    this.sight = grown(sight, slotCount);
    this.seen = new Int32Array(this.sight.length + 1);
  }

  addAll({ world }: RoundInput): void {
    const { columns, slotCount } = world.agents;
    const { alive } = columns;
    for (let slot = 0; slot < slotCount; slot++) if (alive[slot] === 1) this.see(slot, ENTERS);
  }

  addCircle(input: RoundInput, x: number, y: number, enter: number, leave: number): void {
    const rangesEnd = this.findRanges(input, x - leave, y - leave, x + leave, y + leave);
    const { ranges, sight, seen } = this;
    const { binSlots: slots, binPoints: points } = input.workspace;
    let { count } = this;
    for (let range = 0; range < rangesEnd; range += 2) {
      for (let entry = ranges[range], end = ranges[range + 1]; entry < end; entry++) {
        const towardX = x - points[2 * entry];
        const towardY = y - points[2 * entry + 1];
        const squared = towardX * towardX + towardY * towardY;
        // Without a branch, which would often be mispredicted.
        const level = +(squared <= leave * leave) | (+(squared <= enter * enter) << 1);
        const slot = slots[entry];
        const earlier = sight[slot];
        sight[slot] = earlier | level;
        seen[count] = slot;
        count += level & ~earlier & STAYS;
      }
    }
    this.count = count;
  }

  see(slot: number, level: number): void {
    const { sight } = this;
    if (sight[slot] === NONE) this.seen[this.count++] = slot;
    sight[slot] |= level;
  }

  /** Lists the entries of the cells that a box touches, and returns the end of the list. */
  findRanges(input: RoundInput, west: number, north: number, east: number, south: number): number {
    const { bins } = input.plan;
    const { binStarts: starts } = input.workspace;
    const { sideBits, partCount } = bins;
    const side = 1 << sideBits;
    const stride = strideOf(bins);
    const firstRow = lineOf(bins, north);
    const rows = linesBetween(bins, north, south);
    const firstColumn = lineOf(bins, west);
    const endColumn = firstColumn + linesBetween(bins, west, east);
    // A row has a second range if it runs past the grid's edge.
    if (this.ranges.length < 4 * partCount * rows) this.ranges = new Int32Array(4 * partCount * side);
    const { ranges } = this;
    let length = 0;
    for (let base = 0; base < partCount * stride; base += stride) {
      for (let row = 0; row < rows; row++) {
        const start = base + (((firstRow + row) & (side - 1)) << sideBits);
        ranges[length++] = starts[start + firstColumn];
        ranges[length++] = starts[start + Math.min(endColumn, side)];
        if (endColumn <= side) continue;
        ranges[length++] = starts[start];
        ranges[length++] = starts[start + endColumn - side];
      }
    }
    return length;
  }
}
