// Faces in three dimensions, whichever axis is up.
import { cross, lengthInSpace } from '../../core/geometry.js';

export type Triple = readonly [number, number, number];

/** Ear clipping takes cubic time at worst, so a face with more corners than this is cut as a fan. */
const MAX_CLIPPED_CORNERS = 512;

export function tripleAt(values: ArrayLike<number>, index: number): Triple {
  return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
}

/** Twice as long as the face's area, and on the side from which a right-handed viewer sees it counter-clockwise. */
export function normalOf(points: readonly Triple[]): Triple {
  const [x, y, z] = points[0];
  const normal: [number, number, number] = [0, 0, 0];
  for (let corner = 2; corner < points.length; corner++) {
    const [from, to] = [points[corner - 1], points[corner]];
    normal[0] += cross(from[1] - y, from[2] - z, to[1] - y, to[2] - z);
    normal[1] += cross(from[2] - z, from[0] - x, to[2] - z, to[0] - x);
    normal[2] += cross(from[0] - x, from[1] - y, to[0] - x, to[1] - y);
  }
  return normal;
}

export function dot(first: Triple, second: Triple): number {
  return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

export function distanceBetween(from: Triple, to: Triple): number {
  return lengthInSpace(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
}

export function pointBetween(from: Triple, to: Triple, share: number): Triple {
  return [
    from[0] + (to[0] - from[0]) * share,
    from[1] + (to[1] - from[1]) * share,
    from[2] + (to[2] - from[2]) * share,
  ];
}

/** Cuts a face, which may be concave, into triangles of its own winding. Each is three indexes into `points`. */
export function triangulate(points: readonly Triple[]): Triple[] {
  const ring = points.map((_, index) => index);
  const normal = normalOf(points);
  const turn = (...corners: Triple): number => dot(normal, normalOf(corners.map((corner) => points[corner])));
  const earAt = (at: number): Triple => [ring[at], ring[(at + 1) % ring.length], ring[(at + 2) % ring.length]];
  const isEar = ([first, tip, last]: Triple): boolean =>
    turn(first, tip, last) > 0 &&
    !ring.some((other) => turn(first, tip, other) > 0 && turn(tip, last, other) > 0 && turn(last, first, other) >= 0);

  const triangles: Triple[] = [];
  while (ring.length > 3 && ring.length <= MAX_CLIPPED_CORNERS) {
    const at = ring.findIndex((_, candidate) => isEar(earAt(candidate)));
    if (at < 0) break;
    triangles.push(earAt(at));
    ring.splice((at + 1) % ring.length, 1);
  }
  for (let at = 2; at < ring.length; at++) triangles.push([ring[0], ring[at - 1], ring[at]]);
  return triangles;
}
