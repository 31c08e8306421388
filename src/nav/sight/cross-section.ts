// A level's solids between two heights, seen from above. An upright cylinder touches just what comes within its radius here.
import { type Box, cross, lengthInSpace } from '../../core/geometry.js';
import type { Shape } from '../obstacles/obstacle.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { someItemNear } from './bvh.js';
import { TYPE_MASK } from './scenery.js';
import type { Sight } from './sight.js';

/** The part of one triangle or obstacle that lies between the heights. It is convex. */
export interface Slice {
  readonly shape: Shape;
  /** Whether it has a face there that is no steeper than a floor. */
  readonly isLevel: boolean;
}

export interface Band extends Box {
  readonly bottom: number;
  readonly top: number;
}

/** At least those that touch the band. `minUp` is the upward part of the steepest floor's normal. */
export function crossSectionOf(sight: Sight, band: Band, team: number, classes: number, minUp: number): Slice[] {
  const { meshes, prisms } = sight.solidsNear(band, team, classes);
  const slices = prisms
    .filter(({ bottom, top }) => top >= band.bottom && bottom <= band.top)
    .map(({ shape, top }): Slice => ({ shape, isLevel: top <= band.top }));
  for (const { tree, vertices, corners, tags } of meshes)
    someItemNear(tree, band, (triangle) => {
      const a = corners[3 * triangle] * VECTOR_SIZE;
      const b = corners[3 * triangle + 1] * VECTOR_SIZE;
      const c = corners[3 * triangle + 2] * VECTOR_SIZE;
      if (
        isOutside(vertices[a + 2], vertices[b + 2], vertices[c + 2], band.bottom, band.top) ||
        isOutside(vertices[a], vertices[b], vertices[c], band.minX, band.maxX) ||
        isOutside(vertices[a + 1], vertices[b + 1], vertices[c + 1], band.minY, band.maxY)
      )
        return false;
      if ((tags[triangle] & TYPE_MASK) === sight.scenery.waterType) return false;
      const ring = [new Vector3().read(vertices, a), new Vector3().read(vertices, b), new Vector3().read(vertices, c)];
      const outline: number[] = [];
      for (const { x, y } of clip(clip(ring, band.bottom, 1), band.top, -1)) outline.push(x, y);
      slices.push({ shape: { kind: 'polygon', corners: outline }, isLevel: upwardOf(ring) >= minUp });
      return false;
    });
  return slices;
}

/** Keeps the part above a height, or with a `sign` of -1 the part below. */
function clip(ring: readonly Vector3[], height: number, sign: number): Vector3[] {
  const kept: Vector3[] = [];
  for (let index = 0; index < ring.length; index++) {
    const from = ring[index];
    const to = ring[(index + 1) % ring.length];
    const isIn = sign * (from.height - height) >= 0;
    if (isIn) kept.push(from);
    if (isIn === sign * (to.height - height) >= 0) continue;
    const share = (height - from.height) / (to.height - from.height);
    kept.push(new Vector3(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, height));
  }
  return kept;
}

function isOutside(first: number, second: number, third: number, least: number, most: number): boolean {
  return Math.max(first, second, third) < least || Math.min(first, second, third) > most;
}

/** The upward part of a triangle's unit normal, whichever way it is wound. */
function upwardOf([a, b, c]: readonly Vector3[]): number {
  const up = cross(b.x - a.x, b.y - a.y, c.x - a.x, c.y - a.y);
  const x = cross(b.y - a.y, b.height - a.height, c.y - a.y, c.height - a.height);
  const y = cross(b.height - a.height, b.x - a.x, c.height - a.height, c.x - a.x);
  return Math.abs(up) / lengthInSpace(x, y, up);
}
