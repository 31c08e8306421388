// The rows of a kernel that runs over some of the agents. They are scratch, which one tick at a time owns.
import { sharedArray, sharedGrown } from '../../core/arrays.js';

const INITIAL_ROWS = 256;

export interface RowArrays {
  readonly slots: Int32Array;
  /** What the kernel has decided for each. It is 0 until then. */
  readonly outcomes: Int32Array;
  /** So many for each row: what else the kernel takes and gives. */
  readonly numbers: Float64Array;
}

export class SlotRows {
  count = 0;
  /** Replaced when it grows. */
  arrays: RowArrays;
  private readonly width: number;

  constructor(width: number) {
    this.width = width;
    this.arrays = {
      slots: sharedArray(Int32Array, INITIAL_ROWS),
      outcomes: sharedArray(Int32Array, INITIAL_ROWS),
      numbers: sharedArray(Float64Array, INITIAL_ROWS * width),
    };
  }

  clear(): void {
    this.count = 0;
  }

  /** Returns its row. */
  add(slot: number): number {
    if (this.count === this.arrays.slots.length) this.grow();
    this.arrays.slots[this.count] = slot;
    this.arrays.outcomes[this.count] = 0;
    return this.count++;
  }

  private grow(): void {
    const { slots, outcomes, numbers } = this.arrays;
    const rows = 2 * slots.length;
    this.arrays = {
      slots: sharedGrown(slots, rows),
      outcomes: sharedGrown(outcomes, rows),
      numbers: sharedGrown(numbers, rows * this.width),
    };
  }
}
