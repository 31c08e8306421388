// The viewer's own space: seen from above, in cells from the map's least corner. A canvas has only 32-bit floats,
// which a game's own coordinates could exhaust.
import type { Point } from '../../protocol/fields.js';
import type { ShapePage } from '../../protocol/survey.js';

/** Numbers for each position in a packed list: x, y and height. */
export const POSITION3_SIZE = 3;

export interface Position {
  x: number;
  y: number;
}

export interface Position3 extends Position {
  height: number;
}

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function boxBetween(first: Position, second: Position): Box {
  const [left, right] = [Math.min(first.x, second.x), Math.max(first.x, second.x)];
  return { left, right, top: Math.min(first.y, second.y), bottom: Math.max(first.y, second.y) };
}

export function isWithin({ left, top, right, bottom }: Box, { x, y }: Position): boolean {
  return x >= left && x <= right && y >= top && y <= bottom;
}

export class Plane {
  /** The game's units in one of the plane's. */
  readonly unit: number;
  /** How many numbers a game's point has, and which of them lies down the screen. */
  readonly axes: number;
  readonly downAxis: number;
  /** The game's coordinates of the plane's zero. */
  readonly left: number;
  readonly top: number;
  readonly #upAxis: number | undefined;

  constructor({ bounds: [least], up, cellSize }: ShapePage) {
    this.unit = cellSize;
    this.axes = up === null ? 2 : 3;
    this.downAxis = up === 'y' ? 2 : 1;
    this.#upAxis = up === null ? undefined : 3 - this.downAxis;
    this.left = least[0];
    this.top = least[this.downAxis];
  }

  project(point: Point): Position3 {
    const [x, y, height] = this.projectAll(point);
    return { x, y, height };
  }

  projectAll(points: ArrayLike<number>): Float32Array {
    const { unit, axes, downAxis, left, top } = this;
    const upAxis = this.#upAxis;
    const positions = new Float32Array((points.length / axes) * POSITION3_SIZE);
    for (let from = 0, to = 0; from < points.length; from += axes, to += POSITION3_SIZE) {
      positions[to] = (points[from] - left) / unit;
      positions[to + 1] = (points[from + downAxis] - top) / unit;
      if (upAxis !== undefined) positions[to + 2] = points[from + upAxis] / unit;
    }
    return positions;
  }

  pointOf({ x, y, height }: Position3): Point {
    const point = [x * this.unit + this.left];
    point[this.downAxis] = y * this.unit + this.top;
    if (this.#upAxis !== undefined) point[this.#upAxis] = height * this.unit;
    return point;
  }
}
