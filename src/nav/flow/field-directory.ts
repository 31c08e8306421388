// A directory is a field as other threads see it: a header, then a hash table from a sector's key to its tile.
import { powerOfTwoFrom } from '../../core/bits.js';
import type { FlowTarget } from './flow-target.js';
import { VALUE_PARTS } from './tile-layout.js';
import { NO_ADDRESS, slabOf, wordOf } from './tile-memory.js';
import type { Placement } from './tile-recipe.js';
import type { TileStore } from './tile-store.js';

// The header, in words. The last three are doubles.
export const SLOT_MASK = 0;
export const COST_IN_SIGHT = 1;
export const SHIFT = 2;
export const TARGET_X = 4;
export const TARGET_Y = 6;
export const HEADER_WORDS = 8;

// A slot, in words. The offset is a double, in whole costs.
export const SLOT_KEY = 0;
export const SLOT_TILE = 1;
export const SLOT_OFFSET = 2;
export const SLOT_WORDS = 4;

const MIN_SLOTS = 16;

/** What defines a field, apart from its tiles. */
export interface FieldSpec {
  readonly target: FlowTarget;
  /** Of the layer. */
  readonly shift: number;
  readonly cheapestCost: number;
}

/** Where the probing for a sector key starts, before the mask. */
export function slotOfKey(sectorKey: number): number {
  return Math.imul(sectorKey, 0x2c1b_3c6d) >>> 16;
}

export class Directory {
  readonly address: number;
  /** It stays at most half full, so that most probes are the only one. */
  readonly capacity: number;
  private readonly store: TileStore;
  private readonly words: Int32Array;
  private readonly doubles: Float64Array;

  constructor(store: TileStore, { target, shift, cheapestCost }: FieldSpec, tileCount: number) {
    const slots = powerOfTwoFrom(Math.max(MIN_SLOTS, 2 * tileCount));
    const length = HEADER_WORDS + slots * SLOT_WORDS;
    this.store = store;
    this.capacity = slots / 2;
    this.address = store.allocate(length);
    const start = wordOf(this.address);
    this.words = slabOf(store.view, this.address).subarray(start, start + length);
    this.doubles = new Float64Array(this.words.buffer, this.words.byteOffset, length / 2);
    this.words.fill(0);
    this.words[SLOT_MASK] = slots - 1;
    this.words[COST_IN_SIGHT] = cheapestCost;
    this.doubles[SHIFT / 2] = shift;
    this.doubles[TARGET_X / 2] = target.x;
    this.doubles[TARGET_Y / 2] = target.y;
  }

  set(sectorKey: number, { tile, offset }: Placement): void {
    const { words } = this;
    for (let slot = slotOfKey(sectorKey); ; slot++) {
      const at = HEADER_WORDS + (slot & words[SLOT_MASK]) * SLOT_WORDS;
      if (words[at + SLOT_TILE] !== NO_ADDRESS && words[at + SLOT_KEY] !== sectorKey) continue;
      words[at + SLOT_KEY] = sectorKey;
      words[at + SLOT_TILE] = tile;
      this.doubles[(at + SLOT_OFFSET) / 2] = offset / VALUE_PARTS;
      return;
    }
  }

  release(): void {
    this.store.free(this.address, this.words.length);
  }
}
