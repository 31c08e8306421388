import { addToList } from '../../../core/lists.js';
import type { Vector3 } from '../../../nav/vector.js';

/** More squares across than any group can fill. */
const KEY_STRIDE = 1 << 22;
/** Of the distance at which two touch. Rounding must not make neighbours of a tight formation overlap. */
const OVERLAP_SHARE = 0.999;

interface Taken {
  readonly at: Vector3;
  readonly radius: number;
}

/** The destinations that the agents of one order have taken. */
export class Occupancy {
  private readonly side: number;
  /** Each destination is listed in every square that it covers. */
  private readonly squares = new Map<number, Taken[]>();

  /** `side` should be no less than the widest body. */
  constructor(side: number) {
    this.side = side;
  }

  /** Takes a destination, unless a body there would overlap one that is taken. */
  reserve(at: Vector3, radius: number): boolean {
    const keys = this.squaresUnder(at, radius);
    const overlaps = (destination: Taken): boolean =>
      destination.at.distanceTo(at) < OVERLAP_SHARE * (destination.radius + radius);
    if (keys.some((key) => this.squares.get(key)?.some(overlaps))) return false;
    for (const key of keys) addToList(this.squares, key, { at, radius });
    return true;
  }

  private squaresUnder({ x, y }: Vector3, radius: number): number[] {
    const { side } = this;
    const keys: number[] = [];
    for (let row = Math.floor((y - radius) / side); row * side <= y + radius; row++) {
      for (let column = Math.floor((x - radius) / side); column * side <= x + radius; column++)
        keys.push(row * KEY_STRIDE + column);
    }
    return keys;
  }
}
