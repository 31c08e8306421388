// One player's client. It runs along a path, jumps and drops off ledges by physics of its own, and reports where it is.
import type { Drop } from '../../maps/realm.js';
import type { Point } from '../../src/client/index.js';

export const SPEED = 5;
export const GRAVITY = 19.3;
export const JUMP_HEIGHT = 1.2;
const TAKE_OFF_SPEED = Math.sqrt(2 * GRAVITY * JUMP_HEIGHT);

export class Avatar {
  readonly id: number;
  /** The point of its path that it is on or over. */
  ground: Point;
  /** A unit vector. */
  facing: Point = [1, 0, 0];
  private ahead: Point[] = [];
  /** Its height and upward speed while it is in the air. */
  private flight: { height: number; rising: number } | undefined;

  constructor(id: number, at: Point) {
    this.id = id;
    this.ground = at;
  }

  get at(): Point {
    return [this.ground[0], this.flight?.height ?? this.ground[1], this.ground[2] as number];
  }

  get isRunning(): boolean {
    return this.ahead.length > 0 && this.flight === undefined;
  }

  /** With a drop, the path ends at its top. */
  follow(path: readonly Point[], drop?: Drop): void {
    const beyond = drop ? [drop.edge, drop.edge.with(1, drop.bottom[1]), drop.bottom] : [];
    this.ahead = [...path, ...(beyond as Point[])];
  }

  jump(): void {
    this.flight = { height: this.ground[1], rising: TAKE_OFF_SPEED };
  }

  /** It takes the server's word for where it is, and from the air it drops. */
  correct(at: Point, isFalling: boolean): void {
    this.ground = isFalling ? (at.with(1, Math.min(at[1], this.ground[1])) as Point) : at;
    this.flight = isFalling ? { height: at[1], rising: 0 } : undefined;
    this.ahead = [];
  }

  advance(seconds: number, isShut: (at: Point) => boolean): void {
    const height = this.ground[1];
    const hasDropped = this.run(SPEED * seconds, isShut);
    if (hasDropped) this.flight ??= { height, rising: 0 };
    const { flight } = this;
    if (flight === undefined) return;
    flight.height += flight.rising * seconds - (GRAVITY * seconds * seconds) / 2;
    flight.rising -= GRAVITY * seconds;
    if (flight.height <= this.ground[1] && !hasDropped) this.flight = undefined;
  }

  /** Returns whether it has run over an edge. */
  private run(distance: number, isShut: (at: Point) => boolean): boolean {
    let hasDropped = false;
    for (let left = distance; left > 0 && this.ahead.length > 0; ) {
      const offset = this.ahead[0].map((value, axis) => value - this.ground[axis]);
      const length = Math.hypot(offset[0], offset[2]);
      const share = Math.min(1, left / length);
      const next = this.ground.map((value, axis) => value + offset[axis] * share) as Point;
      if (isShut(next)) this.ahead = [];
      else this.ground = next;
      if (length > 0) this.facing = [offset[0] / length, 0, offset[2] / length];
      if (share === 1) this.ahead.shift();
      hasDropped ||= length < 1e-6 && offset[1] < -1;
      left -= length;
    }
    return hasDropped;
  }
}
