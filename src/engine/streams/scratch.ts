/** How well an agent is seen: well enough to come into view, or only to stay there. */
export const SIGHT = { none: 0, stays: 1, enters: 2 } as const;

export const ID_FILTER_SIZE = 4096;

/** Working memory that the streams of one world share, since they run one at a time. */
export class Scratch {
  /** By the low bits of an id, whether it may be in the view at hand. It spares most events the searches. */
  readonly mayBeSeen = new Uint8Array(ID_FILTER_SIZE);
  /** By slot. All are `none` between two updates. */
  sight = new Uint8Array(0);
  /** The slots whose sight is not `none`. */
  sighted = new Int32Array(0);
  sightedCount = 0;
  newcomers = new Uint32Array(0);
  /** The rows of the frame being made, and the places in them of those who entered and changed. */
  rows = new Float64Array(0);
  entered = new Uint32Array(0);
  changed = new Uint32Array(0);
  left = new Uint32Array(0);

  beginUpdate(slotCount: number): void {
    this.sight = withCapacity(this.sight, slotCount);
    this.sighted = withCapacity(this.sighted, slotCount);
    this.sightedCount = 0;
  }

  /** Sight must not be lowered. */
  see(slot: number, sight: number): void {
    if (this.sight[slot] === SIGHT.none) this.sighted[this.sightedCount++] = slot;
    this.sight[slot] = sight;
  }
}

/** The array if it is long enough, and otherwise a zeroed one with some to spare. */
export function withCapacity<Array extends { readonly length: number }>(array: Array, length: number): Array {
  if (array.length >= length) return array;
  return new (array.constructor as new (length: number) => Array)(length + (length >> 2) + 16);
}
