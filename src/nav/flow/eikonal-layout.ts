// What `FastMarcher` and its kernel agree on. Both TypeScript and AssemblyScript compile this file.

/** In buckets. More than the costliest step spans, so that the front never laps itself. */
export const RING = 4096;
/** A bucket holds its cells in chunks of this size, of which the first word is a link. */
export const CHUNK_BYTES = 256;

// A cell is one word: a finite float for its value, infinity for a wall, or `WAITING` plus its cost until the front
// comes. As unsigned integers the three come in that order, so the least of some values needs no test for the others.
export const INFINITE = 0x7f80_0000;
/** Only such a word is negative. */
export const WAITING = -0x80_0000;

export const HEADING_LENGTH = 127;
