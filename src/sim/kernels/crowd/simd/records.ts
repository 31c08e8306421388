// The records in the kernel's memory. layout.ts explains the fields that TypeScript writes or reads.
import { MAX_LOOKAHEAD, MIN_LOOKAHEAD } from '../layout';
import { larger, smaller } from './vector-math';

/** An agent as others see it. It fills one cache line. */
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
}

@unmanaged
export class Input extends Body {
  driveX: f32;
  driveY: f32;
  maxVelocityChange: f32;
  remaining: f32;
  steering: i32;
}

/** Four inputs, field by field, with one in each lane. */
@unmanaged
export class Lanes {
  x: v128;
  y: v128;
  radius: v128;
  step: v128;
  preferredX: v128;
  preferredY: v128;
  velocityX: v128;
  velocityY: v128;
  state: v128;
  team: v128;
  goalKey: v128;
  waited: v128;
  floor: v128;
  top: v128;
  inverseMass: v128;
  queuePlace: v128;
  driveX: v128;
  driveY: v128;
  maxVelocityChange: v128;
  remaining: v128;
  ranks: v128;
  /** The bits of a state that keep another body from meeting it. */
  filter: v128;
  /** For neighbours: how they lie from the own lanes' bodies, and the distance at which the two touch. */
  apartX: v128;
  apartY: v128;
  distance: v128;
  touching: v128;

  @inline rankIn(lane: i32): i32 {
    return load<i32>(changetype<usize>(this) + (lane << 2), offsetof<Lanes>('ranks'));
  }

  @inline teamIn(lane: i32): u32 {
    return load<u32>(changetype<usize>(this) + (lane << 2), offsetof<Lanes>('team'));
  }
}

/** The cells that four searches cover. Past the end of a row, a box goes on at its start. */
@unmanaged
export class CellBoxes {
  firstColumn: v128;
  endColumn: v128;
  firstRow: v128;
  lastRow: v128;
}

@unmanaged
export class Result {
  moveX: f32;
  moveY: f32;
  flags: i32;
  waited: f32;
}

/** All that a contact pass needs of four bodies. */
@unmanaged
export class Quad {
  ranks: v128;
  x: v128;
  y: v128;
  step: v128;
  /** Their moves so far, twice over, for a pass to read one pair and write the other. */
  evenMoveX: v128;
  evenMoveY: v128;
  oddMoveX: v128;
  oddMoveY: v128;
  /** Its contacts, which its walls follow. */
  contacts: usize;
  walls: usize;
  end: usize;
  padding: i32;

  @inline rankIn(lane: i32): i32 {
    return load<i32>(changetype<usize>(this) + (lane << 2), offsetof<Quad>('ranks'));
  }
}

/** One contact of each body of a quad. */
@unmanaged
export class Contact {
  ranks: v128;
  touching: v128;
  /** The part of an overlap that this body undoes. 0 in an unused lane. */
  share: v128;
  /** The overlap that is let be. */
  slack: v128;
}

/** One wall of each body of a quad. An unused lane is all zero. */
@unmanaged
export class Wall {
  normalX: v128;
  normalY: v128;
  gap: v128;
}

/** Two bodies heed each other within their radii and twice the lesser of their lookaheads. */
export function lookaheadOf(radius: f32, step: f32): f32 {
  return larger(<f32>MIN_LOOKAHEAD * radius, smaller(step, <f32>MAX_LOOKAHEAD * radius));
}

export function lookaheadsOf(radii: v128, steps: v128): v128 {
  const most = f32x4.mul(f32x4.splat(<f32>MAX_LOOKAHEAD), radii);
  return f32x4.pmax(f32x4.mul(f32x4.splat(<f32>MIN_LOOKAHEAD), radii), f32x4.pmin(steps, most));
}
