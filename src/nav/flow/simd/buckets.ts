// The front: a ring of buckets, each a stack of chunks. A chunk is the address of the one below it, then cells' addresses.
import { CHUNK_BYTES, RING } from '../eikonal-layout';

/** For each bucket, where its top chunk's cells end, or 0. */
const TOPS = memory.data(4 * RING, 16);

/** Chunks that have been used and are free, linked as in a bucket, and then those never used. */
let freed: usize = 0;
let unused: usize = 0;
let chunksInUse = 0;

export function clearBuckets(chunks: usize): void {
  if (chunksInUse !== 0) memory.fill(TOPS, 0, 4 * RING);
  chunksInUse = 0;
  freed = 0;
  unused = chunks;
}

export function isEmpty(): bool {
  return chunksInUse === 0;
}

export function push(slot: i32, cell: usize): void {
  let top = load<usize>(TOPS + 4 * slot);
  // A full chunk ends where the next would begin.
  if ((top & (CHUNK_BYTES - 1)) === 0) {
    let chunk = freed;
    if (chunk !== 0) {
      freed = load<usize>(chunk);
    } else {
      chunk = unused;
      unused += CHUNK_BYTES;
    }
    chunksInUse++;
    store<usize>(chunk, top);
    top = chunk + 4;
  }
  store<usize>(top, cell);
  store<usize>(TOPS + 4 * slot, top + 4);
}

export function topOf(slot: i32): usize {
  return load<usize>(TOPS + 4 * slot);
}

/** Takes off a bucket's top chunk, and returns where its cells start. They can be read until the next `push`. */
export function popChunk(slot: i32): usize {
  const chunk = (topOf(slot) - 4) & ~(CHUNK_BYTES - 1);
  store<usize>(TOPS + 4 * slot, load<usize>(chunk));
  store<usize>(chunk, freed);
  freed = chunk;
  chunksInUse--;
  return chunk + 4;
}
