// The kernel's memory. Every thread's instance shares it, so all state is here and none in globals.
import { MAX_LOOKAHEAD, MAX_THREADS, MIN_LOOKAHEAD, NOTE_DOUBLES, RESULT_WORDS, WALLS_WORDS } from '../layout';
import { larger, smaller } from './vector-math';

/** An agent as the crowd sees it. layout.ts explains the fields. */
@unmanaged
export class Body {
  x: f32;
  y: f32;
  radius: f32;
  step: f32;
  preferredX: f32;
  preferredY: f32;
  velocityX: f32;
  velocityY: f32;
  state: i32;
  team: i32;
  goalKey: i32;
  waited: f32;
  floor: f32;
  top: f32;
  inverseMass: f32;
  queuePlace: f32;
  driveX: f32;
  driveY: f32;
  maxVelocityChange: f32;
  remaining: f32;
}

@unmanaged
export class Result {
  moveX: f32;
  moveY: f32;
  swerveX: f32;
  swerveY: f32;
  flags: i32;
  waited: f32;
}

/** The result of a body's local avoidance: what it makes of the bodies ahead. */
@unmanaged
export class Avoidance {
  dodgeX: f32;
  dodgeY: f32;
  /** How much more the movers ahead lie to its left than to its right. */
  crowdedLeft: f32;
  /** The speed at which it can follow those in its line. */
  pace: f32;
  /** The least distance to one of them, over that at which they touch. 1 at most. */
  tightest: f32;
  waited: f32;
  flags: i32;
  rank: i32;
}

@unmanaged
export class Wall {
  normalX: f32;
  normalY: f32;
  gap: f32;
}

/** All that a contact pass needs of its own body, so that it reads a sixth as much. */
@unmanaged
export class ContactBody {
  x: f32;
  y: f32;
  step: f32;
  row: i32;
  blockCount: i32;
  wallCount: i32;
}

/** A body's contacts, four to a block. */
@unmanaged
export class ContactBlock {
  ranks: v128;
  touching: v128;
  /** The part of an overlap that this body undoes. 0 in an unused lane. */
  share: v128;
  /** The overlap that is let be. */
  slack: v128;
}

export const MAX_BLOCKS = 3;
/** Bodies share a level of the grid if their reach is within a factor of 2. */
export const LEVELS = 32;
export const LEVEL_BYTES = 64;
export const MAX_CELLS_PER_BODY = 8;
export const MIN_CELLS_PER_LEVEL = 64;
/** For a thread's lists of neighbours. */
export const LISTS_PER_THREAD = 3;
export const LIST_BYTES = 8192;
/** A thread works out avoidance for this many bodies, and then decides for them all. */
export const BATCH = 32;

/** A body's rank is its place in the order of the cells. The arrays from `bodies` on go by rank. */
@unmanaged
class Arena {
  stepSeconds: f32;
  /** A bit for each level that has a body. */
  levelsInUse: u32;
  capacity: usize;
  levels: usize;
  packings: usize;
  lists: usize;
  avoidances: usize;
  inputs: usize;
  walls: usize;
  results: usize;
  notes: usize;
  /** A byte for each row: whether to wake it, because another body may push it. */
  wakeRequests: usize;
  alerts: usize;
  /** By row: its level, and then its cell. */
  cellsByRow: usize;
  cellStarts: usize;
  rowsByRank: usize;
  bodies: usize;
  xs: usize;
  ys: usize;
  contactBodies: usize;
  blocks: usize;
  /** Twice over, for a pass to read one and write the other: where it would end the tick, and its move. */
  trials: usize;
}

const ARENA_AT: usize = 1024;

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

/** Divides the memory for so many bodies, and returns how many bytes that takes. */
export function layOut(capacity: usize): usize {
  const plan = arena();
  laidOut = ARENA_AT + 256;
  plan.capacity = capacity;
  plan.levels = take(LEVELS * LEVEL_BYTES);
  plan.packings = take(16 * 16);
  plan.lists = take(MAX_THREADS * LISTS_PER_THREAD * LIST_BYTES);
  plan.avoidances = take(MAX_THREADS * BATCH * offsetof<Avoidance>());
  plan.inputs = take(capacity * offsetof<Body>());
  plan.walls = take(capacity * WALLS_WORDS * 4);
  plan.results = take(capacity * RESULT_WORDS * 4);
  plan.notes = take(capacity * NOTE_DOUBLES * 8);
  plan.wakeRequests = take(capacity);
  plan.alerts = take(capacity);
  plan.cellsByRow = take(capacity * 4);
  plan.cellStarts = take((capacity * MAX_CELLS_PER_BODY + LEVELS * MIN_CELLS_PER_LEVEL) * 4);
  plan.rowsByRank = take(capacity * 4);
  plan.bodies = take(capacity * offsetof<Body>());
  plan.xs = take(capacity * 4);
  plan.ys = take(capacity * 4);
  plan.contactBodies = take(capacity * offsetof<ContactBody>());
  plan.blocks = take(capacity * MAX_BLOCKS * offsetof<ContactBlock>());
  plan.trials = take(capacity * 2 * 16);
  return laidOut;
}

export function inputAt(row: i32): Body {
  return changetype<Body>(arena().inputs + <usize>row * offsetof<Body>());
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

export function avoidanceAt(worker: i32, index: i32): Avoidance {
  return changetype<Avoidance>(arena().avoidances + <usize>(worker * BATCH + index) * offsetof<Avoidance>());
}

export function wallAt(row: i32, index: i32): Wall {
  return changetype<Wall>(arena().walls + <usize>row * WALLS_WORDS * 4 + <usize>index * offsetof<Wall>());
}

export function contactBodyAt(rank: i32): ContactBody {
  return changetype<ContactBody>(arena().contactBodies + <usize>rank * offsetof<ContactBody>());
}

/** Most bodies have one block, so the first blocks of all lie together. */
export function blockAt(rank: i32, block: i32): ContactBlock {
  const index = <usize>block * arena().capacity + <usize>rank;
  return changetype<ContactBlock>(arena().blocks + index * offsetof<ContactBlock>());
}

export function trialsOf(pass: i32): usize {
  return arena().trials + <usize>(pass & 1) * arena().capacity * 16;
}

/** Two bodies heed each other within their radii and twice the lesser of their lookaheads. */
export function lookaheadOf(radius: f32, step: f32): f32 {
  return larger(<f32>MIN_LOOKAHEAD * radius, smaller(step, <f32>MAX_LOOKAHEAD * radius));
}

export function lookaheadsOf(radii: v128, steps: v128): v128 {
  const most = f32x4.mul(f32x4.splat(<f32>MAX_LOOKAHEAD), radii);
  return f32x4.pmax(f32x4.mul(f32x4.splat(<f32>MIN_LOOKAHEAD), radii), f32x4.pmin(steps, most));
}
