export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

export function bitCount(bits: number): number {
  const pairs = (bits - ((bits >>> 1) & 0x5555_5555)) | 0;
  const nibbles = (pairs & 0x3333_3333) + ((pairs >>> 2) & 0x3333_3333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f_0f0f, 0x0101_0101) >>> 24;
}

/** The least power of two that is `count` or more. */
export function powerOfTwoFrom(count: number): number {
  return 1 << (32 - Math.clz32(count - 1));
}

/** A word with the bits at these indexes set. */
export function bitsOf(indexes: readonly number[]): number {
  return indexes.reduce((bits, index) => bits | (1 << index), 0);
}

/** The reverse of `bitsOf`, ascending. */
export function indexesOf(bits: number): number[] {
  const indexes: number[] = [];
  for (let left = bits; left !== 0; left &= left - 1) indexes.push(lowestBit(left));
  return indexes;
}

/** Keeps the lowest bit of each run of set bits. */
export function runStarts(bits: number): number {
  return bits & ~(bits << 1);
}
