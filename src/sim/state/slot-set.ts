import { grown, sharedArray, sharedGrown } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';

/** A set of slots, which lists them in ascending order so that a tick reads the columns in order. */
export class SlotSet {
  size = 0;
  /** A bit for each slot. */
  bits = new Int32Array(0);
  private buffer: Int32Array = sharedArray(Int32Array, 0);
  private listed: Int32Array | undefined;

  /** In shared memory. It holds until it is next asked for after a change. */
  get list(): Int32Array {
    if (this.listed !== undefined) return this.listed;
    if (this.size > this.buffer.length) this.buffer = sharedGrown(this.buffer, this.size);
    const { bits, buffer, size } = this;
    for (let word = 0, count = 0; count < size; word++) {
      for (let left = bits[word]; left !== 0; left &= left - 1) buffer[count++] = 32 * word + lowestBit(left);
    }
    this.listed = buffer.subarray(0, size);
    return this.listed;
  }

  has(slot: number): boolean {
    return slot >> 5 < this.bits.length && (this.bits[slot >> 5] & (1 << slot)) !== 0;
  }

  set(slot: number, isMember: boolean): void {
    if (isMember && !this.has(slot)) this.add(slot);
    else if (!isMember && this.has(slot)) this.delete(slot);
  }

  /** It must not be there yet. */
  add(slot: number): void {
    if (slot >> 5 >= this.bits.length) this.bits = grown(this.bits, (slot >> 5) + 1);
    this.flip(slot, 1);
  }

  /** It must be there. */
  delete(slot: number): void {
    this.flip(slot, -1);
  }

  private flip(slot: number, change: number): void {
    this.bits[slot >> 5] ^= 1 << slot;
    this.size += change;
    this.listed = undefined;
  }
}
