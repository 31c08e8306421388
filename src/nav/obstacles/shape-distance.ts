// The nearest point of a shape, as seen from above.
import { clamp, cross, lengthOf } from '../../core/geometry.js';
import { Vector3 } from '../vector.js';
import type { Shape } from './obstacle.js';

/** A point with a smaller cross product is in line with an edge. */
const IN_LINE = 1e-9;
const [LEFT, RIGHT] = [1, 2];

const unused = new Vector3();

/** Zero inside it. */
export function distanceToShape(shape: Shape, x: number, y: number): number {
  if (shape.kind === 'circle') return Math.max(0, lengthOf(x - shape.x, y - shape.y) - shape.radius);
  return nearestInShape(shape, x, y, unused);
}

/** Moves `out` level to the shape's nearest point, which is the given one if that lies within. Returns the distance. */
export function nearestInShape(shape: Shape, x: number, y: number, out: Vector3): number {
  if (shape.kind === 'circle') {
    const share = Math.min(1, shape.radius / (lengthOf(x - shape.x, y - shape.y) || 1));
    out.set(shape.x + (x - shape.x) * share, shape.y + (y - shape.y) * share, out.height);
    return lengthOf(out.x - x, out.y - y);
  }
  const { corners } = shape;
  let least = Infinity;
  let sides = 0;
  for (let at = 0, before = corners.length - 2; at < corners.length; before = at, at += 2) {
    const alongX = corners[at] - corners[before];
    const alongY = corners[at + 1] - corners[before + 1];
    const awayX = x - corners[before];
    const awayY = y - corners[before + 1];
    const share = clamp((awayX * alongX + awayY * alongY) / (alongX * alongX + alongY * alongY || 1), 0, 1);
    const distance = lengthOf(awayX - alongX * share, awayY - alongY * share);
    // A wall's slice is a line, and a point in line with it must not pass for one inside.
    const side = cross(alongX, alongY, awayX, awayY);
    if (alongX !== 0 || alongY !== 0) sides |= side > IN_LINE ? LEFT : side < -IN_LINE ? RIGHT : LEFT | RIGHT;
    if (distance >= least) continue;
    least = distance;
    out.set(corners[before] + alongX * share, corners[before + 1] + alongY * share, out.height);
  }
  if (sides !== LEFT && sides !== RIGHT) return least;
  out.set(x, y, out.height);
  return 0;
}
