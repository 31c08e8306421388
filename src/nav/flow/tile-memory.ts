// The store's shared memory, as any thread finds its way in it.
import { CELLS, KEY_HIGH, KEY_LOW } from './tile-layout.js';

/** An address is a slab's number, then a word within the slab. Slabs of 4 MiB hold the directory of the largest map. */
export const SLAB_SHIFT = 20;
export const SLAB_WORDS = 1 << SLAB_SHIFT;
/** No run starts at the first word of all, so zeroed memory points nowhere. */
export const NO_ADDRESS = 0;

/** A key may be in any of this many slots of the index. */
export const INDEX_WAYS = 4;

export interface TileView {
  readonly slabs: readonly Int32Array[];
  /** The addresses of tiles, by key. It may forget one, which costs only the time to build it again. */
  readonly index: Int32Array;
}

export function slabOf({ slabs }: TileView, address: number): Int32Array {
  return slabs[address >> SLAB_SHIFT];
}

export function wordOf(address: number): number {
  return address & (SLAB_WORDS - 1);
}

export function valueAt(view: TileView, tile: number, cell: number): number {
  return slabOf(view, tile)[wordOf(tile) + CELLS + 2 * cell];
}

export function firstSlotOf({ index }: TileView, keyLow: number): number {
  return keyLow & (index.length - INDEX_WAYS);
}

/**
 * The main thread may be changing the index meanwhile. Whichever address is read, its tile is whole and stays so until
 * the job ends, and the key is checked in the tile itself.
 */
export function findTile(view: TileView, keyLow: number, keyHigh: number): number {
  const first = firstSlotOf(view, keyLow);
  for (let slot = first; slot < first + INDEX_WAYS; slot++) {
    const tile = Atomics.load(view.index, slot);
    if (tile === NO_ADDRESS || tile >> SLAB_SHIFT >= view.slabs.length) continue;
    const slab = slabOf(view, tile);
    if (slab[wordOf(tile) + KEY_LOW] === keyLow && slab[wordOf(tile) + KEY_HIGH] === keyHigh) return tile;
  }
  return NO_ADDRESS;
}
