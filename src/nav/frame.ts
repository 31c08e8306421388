import type { Spot } from './spot.js';

/** How a game's coordinates lie over a map's own space. */
export interface Frame {
  /** The game's point at the map's zero. It has as many numbers as each of the game's points. */
  readonly origin: readonly number[];
  /** The game's units in one of the map's. */
  readonly scale: number;
}

/** Adding 0 turns -0 into 0, which a snapshot would not keep apart. */
export function spotFromPoint({ origin, scale }: Frame, point: readonly number[], out: Spot): Spot {
  return out.set((point[0] - origin[0]) / scale + 0, (point[1] - origin[1]) / scale + 0, 0);
}

/** The game's point for the packed spot at `at`. */
export function pointFromSpot({ origin, scale }: Frame, values: ArrayLike<number>, at: number): number[] {
  return [values[at] * scale + origin[0], values[at + 1] * scale + origin[1]];
}

/** The game's vector for a direction or a velocity. */
export function vectorFromOffset(_frame: Frame, x: number, y: number, _height: number): number[] {
  return [x, y];
}

/** A game's vector as seen from above. */
export function offsetFromVector(_frame: Frame, vector: readonly number[]): [number, number] {
  return [vector[0], vector[1]];
}
