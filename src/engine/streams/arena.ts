import { sharedArray } from '../../core/arrays.js';
import { memoryOver } from './kernels/layout.js';

export interface Region {
  /** In words. It changes when another region is allocated. */
  offset: number;
  readonly length: number;
}

const NO_MEMORY = memoryOver(sharedArray(Uint32Array, 0));
/** Enough for a few small views. Pages that are never written take no memory. */
const MIN_WORDS = 1 << 14;

/** What a world's views keep from frame to frame, in one buffer, so that a worker is handed them all at once. */
export class Arena {
  /** Replaced when a region is allocated, so do not keep it across that. */
  memory = NO_MEMORY;
  /** Of all the buffers that it has had. Workers hold on to those until they collect their garbage. */
  allocatedBytes = 0;
  /** In order of offset. */
  private readonly regions = new Set<Region>();
  private usedWords = 0;
  private top = 0;

  /** Its words are not cleared. The length must be even, so that every region can hold float64. */
  allocate(length: number): Region {
    if (this.top + length > this.memory.words.length) this.compact(this.usedWords + length);
    const region = { offset: this.top, length };
    this.regions.add(region);
    this.top += length;
    this.usedWords += length;
    return region;
  }

  free(region: Region): void {
    if (this.regions.delete(region)) this.usedWords -= region.length;
    if (this.usedWords === 0) this.top = 0;
  }

  /** It leaves at least a third free, so that the copying is spread over many allocations. */
  private compact(neededWords: number): void {
    const old = this.memory.words;
    if (3 * neededWords > 2 * old.length) {
      this.memory = memoryOver(sharedArray(Uint32Array, Math.max(2 * neededWords, MIN_WORDS)));
      this.allocatedBytes += this.memory.words.byteLength;
    }
    this.top = 0;
    for (const region of this.regions) {
      this.memory.words.set(old.subarray(region.offset, region.offset + region.length), this.top);
      region.offset = this.top;
      this.top += region.length;
    }
  }
}
