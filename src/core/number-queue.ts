const INITIAL_ROWS = 16;
/** The rows slide through all of their array, so its spare part becomes resident too. */
const SLACK = 1.2;

/** Rows of numbers, first in and first out, kept off the heap. A row keeps its index for good. */
export class NumberQueue {
  /** Replaced when a row is added. */
  numbers: Float64Array;
  /** The index of the oldest row, and of the next to be added. */
  first = 0;
  next = 0;
  private readonly width: number;
  /** The index of the row at the start of `numbers`. */
  private base = 0;

  constructor(width: number, rows: Float64Array = new Float64Array(0)) {
    this.width = width;
    this.numbers = rows;
    this.next = rows.length / width;
  }

  /** Where a row starts in `numbers`. */
  offsetOf(index: number): number {
    return (index - this.base) * this.width;
  }

  /** Adds a row for the caller to fill, and returns its offset. */
  push(): number {
    if (this.offsetOf(this.next) === this.numbers.length) this.compact();
    return this.offsetOf(this.next++);
  }

  /** The rows from `index` on. It shares their memory. */
  from(index: number): Float64Array {
    return this.numbers.subarray(this.offsetOf(index), this.offsetOf(this.next));
  }

  private compact(): void {
    const kept = this.from(this.first);
    const needed = Math.ceil(SLACK * (this.next - this.first) + INITIAL_ROWS);
    const capacity = this.numbers.length / this.width;
    if (needed > capacity || 8 * needed < capacity)
      this.numbers = new Float64Array(Math.ceil(SLACK * needed) * this.width);
    this.numbers.set(kept);
    this.base = this.first;
  }
}
