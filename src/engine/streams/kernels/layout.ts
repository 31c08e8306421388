// The records that the streams' kernels read and write. Each lists where its fields lie, in numbers of its array.

/**
 * An agent's row holds its numbers just as a frame carries them, so that two rows differ only if a reader could tell.
 * These are offsets in 32-bit words. A position's numbers are float64 and the others float32, and a row ends before
 * the third axis on a flat map. No two words make a NaN, so that a row can be copied and compared as float64.
 */
export const ROW = {
  id: 0,
  team: 2,
  tier: 3,
  position: 4,
  velocity: 8,
  heading: 10,
  thirdPosition: 12,
  thirdVelocity: 14,
  thirdHeading: 15,
} as const;

export function rowWords(axes: number): number {
  return 4 + 4 * axes;
}

/** One buffer, as each kind of number. */
export interface Memory {
  readonly words: Uint32Array;
  readonly singles: Float32Array;
  readonly doubles: Float64Array;
}

const memories = new WeakMap<Uint32Array, Memory>();

export function memoryOver(words: Uint32Array): Memory {
  const { buffer } = words;
  const memory = memories.get(words) ?? { words, singles: new Float32Array(buffer), doubles: new Float64Array(buffer) };
  memories.set(words, memory);
  return memory;
}

/** An agent in a view. */
export const MEMBER = { id: 0, slot: 1, size: 2 } as const;

export const CIRCLE = { x: 0, y: 1, enter: 2, leave: 3, size: 4 } as const;

/** What `VIEW.team` holds for a view that is no team's. */
export const NO_TEAM = -1;
export const EVERY_TEAM = -2;
/** What `VIEW.enter` and `VIEW.leave` hold if each of a team's agents goes by its own sight. */
export const OWN_SIGHT = -1;

/** One update of a view. `before`, `now`, `groups`, `teams` and `noted` are offsets in the arena. The kernel writes the two last fields. */
export const VIEW = {
  team: 0,
  enter: 1,
  leave: 2,
  firstCircle: 3,
  endCircle: 4,
  before: 5,
  beforeCount: 6,
  now: 7,
  capacity: 8,
  noted: 9,
  groups: 10,
  teams: 11,
  count: 12,
  notedCount: 13,
  size: 16,
} as const;

/**
 * The members of a view from `begin` to `end`, so that threads can share a large one. The fields from `members` to
 * `left` are offsets in the arena. How the view is packed, and where, is in its `first` piece alone. The fields after
 * `isCompact` are a compact stream's: the three of `records` are offsets in the workspace's, and the last four are float64.
 */
export const PIECE = {
  first: 0,
  begin: 1,
  end: 2,
  memberCount: 3,
  baselineCount: 4,
  members: 5,
  baseline: 6,
  nextBaseline: 7,
  entered: 8,
  changed: 9,
  left: 10,
  enteredCount: 11,
  changedCount: 12,
  leftCount: 13,
  leftBegin: 14,
  form: 15,
  bodyAt: 16,
  firstOfNext: 17,
  isCompact: 18,
  hasRoutes: 19,
  records: 20,
  recordsBegin: 21,
  recordsEnd: 22,
  firstId: 23,
  lastId: 24,
  tolerance: 26,
  step: 28,
  routesOf: 30,
  ticksPassed: 32,
  size: 48,
} as const;

/** How a view is packed. */
export const FORM = { none: 0, bare: 1, message: 2 } as const;

/** The index of the first of `count` records whose id is at least `id`. A record begins with its id. */
export function firstFrom(id: number, words: Uint32Array, offset: number, size: number, count: number): number {
  let low = 0;
  for (let high = count; low < high; ) {
    const middle = (low + high) >>> 1;
    if (words[offset + middle * size] < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Its index among the members, or -1. */
export function indexOfMember(id: number, arena: Uint32Array, members: number, count: number): number {
  const index = firstFrom(id, arena, members, MEMBER.size, count);
  return index < count && arena[members + index * MEMBER.size] === id ? index : -1;
}

export function hasMember(id: number, arena: Uint32Array, members: number, count: number): boolean {
  return indexOfMember(id, arena, members, count) >= 0;
}
