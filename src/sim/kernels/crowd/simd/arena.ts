// The kernel's memory. Every thread's instance shares it, so all state is here and none in globals.
import { MAX_THREADS, NOTE_DOUBLES, WALL_WORDS, WALLS_WORDS } from '../layout';
import { Body, CellBoxes, Contact, Input, Lanes, Quad, Result } from './records';

export const MAX_CONTACTS = 12;
/** Bodies of one level of the grid have a reach within a factor of 2, until levels are merged. */
export const LEVELS = 32;
export const LEVEL_BYTES = 64;
export const MAX_CELLS_PER_BODY = 8;
export const MIN_CELLS_PER_LEVEL = 64;
/** A search tries at most so many spans of four ranks. */
export const MAX_SPANS = 640;
export const SPAN_BYTES = 8;
/** The odd cache lines hold padding, and keep the four lanes' lists out of the same sets of the cache. */
export const LIST_BYTES = 16 * MAX_SPANS + 192;
const SPAN_LIST_BYTES = SPAN_BYTES * MAX_SPANS + 64;
/** A thread takes so many successive ranks at a time. They stay in the nearest cache while several loops go over them. */
export const BATCH = 128;

/** A body's rank is its place in the order of the cells. The arrays from `bodies` on go by rank. */
@unmanaged
class Arena {
  stepSeconds: f32;
  /** A bit for each level that has a body. */
  levelsInUse: u32;
  /** Without it, only bodies that overlap are neighbours. */
  hasLookahead: bool;
  /** Whether any two bodies differ in their storeys or collision layers so that they could miss each other. */
  hasFilters: bool;
  rankCount: i32;
  capacity: usize;
  levels: usize;
  /** For each level, the one that it is merged into. */
  mergers: usize;
  packings: usize;
  scratches: usize;
  inputs: usize;
  walls: usize;
  results: usize;
  notes: usize;
  /** A byte for each row: whether to wake it, because another body may push it or wants to pass. */
  wakeRequests: usize;
  alerts: usize;
  slots: usize;
  /** By row: its level, and then its cell. */
  cellsByRow: usize;
  cellStarts: usize;
  rowsByRank: usize;
  bodies: usize;
  xs: usize;
  ys: usize;
  radii: usize;
  lookaheads: usize;
  /** Its radius and its step. */
  reaches: usize;
  states: usize;
  steerings: usize;
  waits: usize;
  quads: usize;
  /** For each batch, where its quads end. */
  quadEnds: usize;
  constraints: usize;
  /** Twice over, for a pass to read one and write the other: the x and y at which it would end the tick. */
  trials: usize;
  /** It comes last, because its size is not the capacity's. */
  stances: usize;
}

const ARENA_AT: usize = 1024;
/** Four ranks are read at once, also at the end. */
const SPARE_ROWS: usize = 8;

// A thread's scratch.
const OWN_AT: usize = 0;
const OTHER_AT: usize = offsetof<Lanes>();
const ENDS_AT: usize = 2 * offsetof<Lanes>();
const BOXES_AT: usize = ENDS_AT + 32;
const CHOSEN_AT: usize = BOXES_AT + offsetof<CellBoxes>();
const SPANS_AT: usize = CHOSEN_AT + 4 * BATCH + 32;
const LISTS_AT: usize = SPANS_AT + 4 * SPAN_LIST_BYTES;
const SCRATCH_BYTES: usize = (LISTS_AT + 5 * LIST_BYTES + 63) & ~63;

/** The most that the walls and the contacts of a quad take. */
export const CONSTRAINT_BYTES: usize = 16 * WALLS_WORDS + MAX_CONTACTS * offsetof<Contact>();

export function arena(): Arena {
  return changetype<Arena>(ARENA_AT);
}

let laidOut: usize = 0;

/** The odd cache line between arrays keeps them from competing for the same sets of the cache. */
function take(bytes: usize): usize {
  const at = laidOut;
  laidOut = ((at + bytes + 63) & ~63) + 192;
  return at;
}

/** Divides the memory for so many bodies, and returns where the stances begin. */
export function layOut(bodies: usize): usize {
  const plan = arena();
  const capacity = (bodies + SPARE_ROWS) & ~3;
  laidOut = ARENA_AT + 256;
  plan.capacity = capacity;
  plan.levels = take(LEVELS * LEVEL_BYTES);
  plan.mergers = take(LEVELS);
  plan.packings = take(16 * 16);
  plan.scratches = take(SCRATCH_BYTES * <usize>MAX_THREADS);
  plan.inputs = take(capacity * offsetof<Input>());
  plan.walls = take(capacity * WALLS_WORDS * 4);
  plan.results = take(capacity * offsetof<Result>());
  plan.notes = take(capacity * NOTE_DOUBLES * 8);
  plan.wakeRequests = take(capacity);
  plan.alerts = take(capacity);
  plan.slots = take(capacity * 4);
  plan.cellsByRow = take(capacity * 4);
  plan.cellStarts = take((capacity * MAX_CELLS_PER_BODY + LEVELS * MIN_CELLS_PER_LEVEL) * 4);
  plan.rowsByRank = take(capacity * 4);
  plan.bodies = take(capacity * offsetof<Body>());
  plan.xs = take(capacity * 4);
  plan.ys = take(capacity * 4);
  plan.radii = take(capacity * 4);
  plan.lookaheads = take(capacity * 4);
  plan.reaches = take(capacity * 4);
  plan.states = take(capacity * 4);
  plan.steerings = take(capacity * 4);
  plan.waits = take(capacity * 4);
  plan.quads = take((capacity >> 2) * offsetof<Quad>());
  plan.quadEnds = take((capacity / BATCH + 1) * 4);
  plan.constraints = take((capacity >> 2) * CONSTRAINT_BYTES);
  plan.trials = take(capacity * 2 * 8);
  plan.stances = laidOut;
  return laidOut;
}

export function inputAt(row: i32): Input {
  return changetype<Input>(arena().inputs + <usize>row * offsetof<Input>());
}

export function bodyAt(rank: i32): Body {
  return changetype<Body>(arena().bodies + <usize>rank * offsetof<Body>());
}

/** A body's row among the inputs. */
export function rowAt(rank: i32): i32 {
  return load<i32>(arena().rowsByRank + (rank << 2));
}

export function resultAt(row: i32): Result {
  return changetype<Result>(arena().results + <usize>row * offsetof<Result>());
}

export function wallAt(row: i32, index: i32): usize {
  return arena().walls + <usize>(row * WALLS_WORDS + index * WALL_WORDS) * 4;
}

export function firstQuadOf(batch: i32): usize {
  return arena().quads + <usize>batch * (BATCH / 4) * offsetof<Quad>();
}

export function trialsOf(pass: i32): usize {
  return arena().trials + <usize>(pass & 1) * arena().capacity * 8;
}

/** Asks to wake the bodies of those lanes that are set in `mask`. */
export function requestWakes(lanes: Lanes, mask: v128): void {
  for (let left = i32x4.bitmask(mask); left !== 0; left &= left - 1)
    store<u8>(arena().wakeRequests + rowAt(lanes.rankIn(ctz(left))), 1);
}

/** One thread's own memory. */
@unmanaged
export class Scratch {
  /** The four bodies that it works on. */
  @inline get own(): Lanes {
    return changetype<Lanes>(changetype<usize>(this) + OWN_AT);
  }

  /** One neighbour of each. */
  @inline get other(): Lanes {
    return changetype<Lanes>(changetype<usize>(this) + OTHER_AT);
  }

  /** The cells that the own lanes search in one level. */
  @inline get boxes(): CellBoxes {
    return changetype<CellBoxes>(changetype<usize>(this) + BOXES_AT);
  }

  /** The ranks of a batch that `chooseRanks` has listed. */
  @inline get chosen(): usize {
    return changetype<usize>(this) + CHOSEN_AT;
  }

  @inline spansOf(lane: i32): usize {
    return changetype<usize>(this) + SPANS_AT + lane * SPAN_LIST_BYTES;
  }

  /** The ranks of a lane's neighbours. A fifth list is spare. */
  @inline listOf(lane: i32): usize {
    return changetype<usize>(this) + LISTS_AT + lane * LIST_BYTES;
  }

  /** Where a lane's spans end and, once they are searched, its list. */
  @inline endOf(lane: i32): usize {
    return load<usize>(changetype<usize>(this) + (lane << 2), ENDS_AT);
  }

  /** The same for all four. */
  @inline get ends(): v128 {
    return v128.load(changetype<usize>(this), ENDS_AT);
  }

  @inline set ends(ends: v128) {
    v128.store(changetype<usize>(this), ends, ENDS_AT);
  }

  @inline setEnd(lane: i32, end: usize): void {
    store<usize>(changetype<usize>(this) + (lane << 2), end, ENDS_AT);
  }
}

export function scratchOf(worker: i32): Scratch {
  return changetype<Scratch>(arena().scratches + <usize>worker * SCRATCH_BYTES);
}
