import { sharedArray } from '../../core/arrays.js';
import { powerOfTwoFrom } from '../../core/bits.js';
import { clamp } from '../../core/geometry.js';
import { addToList } from '../../core/lists.js';
import { Versions } from '../obstacles/versions.js';
import { buildTile } from './tile-build.js';
import { FLOW_TILE_WORDS, KEY_HIGH, KEY_LOW } from './tile-layout.js';
import {
  findTile,
  firstSlotOf,
  INDEX_WAYS,
  NO_ADDRESS,
  SLAB_SHIFT,
  SLAB_WORDS,
  slabOf,
  type TileView,
  wordOf,
} from './tile-memory.js';
import type { Recipe } from './tile-recipe.js';

export const FLOW_TILE_BYTES = FLOW_TILE_WORDS * Int32Array.BYTES_PER_ELEMENT;

/** Index capacity for 300 MB of tiles in use, beside those cached, before it forgets many. */
const MIN_INDEX_SLOTS = 1 << 16;
const MAX_INDEX_SLOTS = 1 << 22;
/** Runs start on even words, so that they can hold doubles. */
const FIRST_ADDRESS = NO_ADDRESS + 2;

export interface TileCounts {
  built: number;
  reused: number;
  evicted: number;
}

/**
 * The flow tiles of all worlds, by key. Only the main thread has one. A tile in use is pinned, and the others are a
 * cache that drops the least recently used. Slabs are added and reused, but never moved or given up.
 */
export class TileStore {
  /** The same object until a slab is added. */
  view: TileView;
  private readonly cacheTiles: number;
  /** Of every tile that is in use or cached. */
  private readonly pins = new Map<number, number>();
  /** Those with no pin, the least recently used first. */
  private readonly cached = new Set<number>();
  /** A job in flight may have found a tile before it was evicted. */
  private readonly evictions = new Versions<number>((tile) => this.free(tile, FLOW_TILE_WORDS));
  /** Runs that were given back, by their length. */
  private readonly spare = new Map<number, number[]>();
  private unused = FIRST_ADDRESS;
  private takenWords = 0;

  constructor(cacheBytes: number) {
    this.cacheTiles = Math.floor(cacheBytes / FLOW_TILE_BYTES);
    const slots = powerOfTwoFrom(clamp(INDEX_WAYS * this.cacheTiles, MIN_INDEX_SLOTS, MAX_INDEX_SLOTS));
    this.view = { slabs: [], index: sharedArray(Int32Array, slots) };
  }

  /** `takenBytes` is what tiles, directories and jobs hold of the slabs' `bytes`. */
  get usage(): { pinned: number; cached: number; takenBytes: number; bytes: number } {
    return {
      pinned: this.pins.size - this.cached.size,
      cached: this.cached.size,
      takenBytes: this.takenWords * Int32Array.BYTES_PER_ELEMENT,
      bytes: this.view.slabs.length * SLAB_WORDS * Int32Array.BYTES_PER_ELEMENT,
    };
  }

  /** The address of a run of an even number of words, which may hold anything. */
  allocate(words: number): number {
    this.takenWords += words;
    const reused = this.spare.get(words)?.pop();
    if (reused !== undefined) return reused;
    const { slabs, index } = this.view;
    if (this.unused + words > slabs.length * SLAB_WORDS) {
      if (slabs.length << SLAB_SHIFT < 0) throw new Error('flow tiles in use have filled their 8 GiB of addresses');
      this.unused = Math.max(slabs.length * SLAB_WORDS, FIRST_ADDRESS);
      this.view = { slabs: [...slabs, sharedArray(Int32Array, SLAB_WORDS)], index };
    }
    this.unused += words;
    return this.unused - words;
  }

  free(address: number, words: number): void {
    this.takenWords -= words;
    addToList(this.spare, words, address);
  }

  /** Keeps whole every tile that can be found from now on, until the returned function is called. */
  hold(): () => void {
    return this.evictions.hold();
  }

  /** Pins the tile of a sealed recipe, and builds it here if there is none. */
  obtain(recipe: Recipe, counts: TileCounts): number {
    const found = findTile(this.view, recipe.keyLow, recipe.keyHigh);
    if (found !== NO_ADDRESS) {
      counts.reused++;
      return this.pin(found);
    }
    const tile = this.allocate(FLOW_TILE_WORDS);
    buildTile(recipe, this.view, tile);
    counts.built++;
    return this.admit(tile);
  }

  /** Pins the tile that a job found or built, or its twin, and takes back the job's spare. The job's hold must still last. */
  adopt(tile: number, spare: number, counts: TileCounts): number {
    if (tile === spare) counts.built++;
    else counts.reused++;
    const slab = slabOf(this.view, tile);
    const start = wordOf(tile);
    const known = this.pins.has(tile) ? tile : findTile(this.view, slab[start + KEY_LOW], slab[start + KEY_HIGH]);
    if (known !== NO_ADDRESS) {
      this.free(spare, FLOW_TILE_WORDS);
      return this.pin(known);
    }
    // It was evicted after the job found it, and its memory is already promised back.
    if (tile !== spare) slabOf(this.view, spare).set(slab.subarray(start, start + FLOW_TILE_WORDS), wordOf(spare));
    return this.admit(spare);
  }

  unpin(tile: number, counts?: TileCounts): void {
    const pins = this.pins.get(tile);
    if (!pins) throw new Error('a flow tile was unpinned more often than it was pinned');
    this.pins.set(tile, pins - 1);
    if (pins === 1) this.cached.add(tile);
    if (this.cached.size <= this.cacheTiles) return;
    const [oldest] = this.cached;
    this.evict(oldest);
    if (counts) counts.evicted++;
  }

  private pin(tile: number): number {
    const pins = this.pins.get(tile) ?? 0;
    if (pins === 0) this.cached.delete(tile);
    this.pins.set(tile, pins + 1);
    return tile;
  }

  private admit(tile: number): number {
    const keyHigh = slabOf(this.view, tile)[wordOf(tile) + KEY_HIGH];
    const slots = this.slotsOf(tile);
    const free = slots.indexOf(NO_ADDRESS);
    Atomics.store(slots, free >= 0 ? free : keyHigh & (INDEX_WAYS - 1), tile);
    return this.pin(tile);
  }

  private evict(tile: number): void {
    const slots = this.slotsOf(tile);
    if (slots.includes(tile)) Atomics.store(slots, slots.indexOf(tile), NO_ADDRESS);
    this.cached.delete(tile);
    this.pins.delete(tile);
    this.evictions.advance([tile]);
  }

  private slotsOf(tile: number): Int32Array {
    const first = firstSlotOf(this.view, slabOf(this.view, tile)[wordOf(tile) + KEY_LOW]);
    return this.view.index.subarray(first, first + INDEX_WAYS);
  }
}
