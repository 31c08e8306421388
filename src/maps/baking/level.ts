import { sharedArray } from '../../core/arrays.js';
import { cosine } from '../../core/geometry.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { Soup } from '../../nav/mesh/soup.js';
import type { BakeSettings } from '../../protocol/bake.js';
import { dot, normalOf, type Triple, triangulate, tripleAt } from './face-geometry.js';

/** Geometry to bake, once for each size class. It is plain data, and its arrays are shared between threads. */
export interface Level {
  /** Packed positions: x, y and height. */
  readonly vertices: Float64Array;
  /** Three vertices each, in the winding that they have in the game. */
  readonly triangles: Int32Array;
  /** By triangle. */
  readonly costs: Uint8Array;
  /** By triangle. */
  readonly types: Uint8Array;
  readonly settings: BakeSettings;
  readonly polygons: 'convex' | 'triangles';
  readonly transform: MapTransform;
}

/** So that a ramp built at exactly the steepest slope is walkable however its corners were rounded. */
const COSINE_TOLERANCE = 1e-5;

/** The soup's vertices are packed positions. */
export function levelFromSoup(
  soup: Soup,
  costsByFace: ArrayLike<number>,
  typesByFace: ArrayLike<number>,
  settings: BakeSettings,
  polygons: Level['polygons'],
  transform: MapTransform,
): Level {
  const { firstCorners, corners } = soup;
  const faceCount = firstCorners.length - 1;
  let count = 0;
  for (let face = 0; face < faceCount; face++) count += Math.max(firstCorners[face + 1] - firstCorners[face] - 2, 0);
  const vertices = sharedArray(Float64Array, soup.vertices.length);
  vertices.set(soup.vertices);
  const triangles = sharedArray(Int32Array, 3 * count);
  const costs = sharedArray(Uint8Array, count);
  const types = sharedArray(Uint8Array, count);
  let triangle = 0;
  for (let face = 0; face < faceCount; face++) {
    const ring = Array.from(corners.subarray(firstCorners[face], firstCorners[face + 1]));
    if (ring.length < 3) continue;
    for (const piece of triangulate(ring.map((vertex) => tripleAt(vertices, vertex)))) {
      for (let corner = 0; corner < 3; corner++) triangles[3 * triangle + corner] = ring[piece[corner]];
      costs[triangle] = costsByFace[face];
      types[triangle++] = typesByFace[face];
    }
  }
  return { vertices, triangles, costs, types, settings, polygons, transform };
}

export function cornersOf({ vertices, triangles }: Level, triangle: number): Triple[] {
  return tripleAt(triangles, triangle).map((vertex) => tripleAt(vertices, vertex));
}

/** By triangle, 1 where it faces up and is gentle enough to walk on. */
export function findFloors(level: Level): Uint8Array {
  const isGentle = facing(level, [0, 0, 1]);
  return new Uint8Array(level.costs.length).map((_, triangle) => Number(isGentle(frontOf(level, triangle))));
}

/** The area of the triangles that would be floors if `up`, a unit vector in the map's space, pointed up. */
export function areaFacing(level: Level, up: Triple): number {
  const isGentle = facing(level, up);
  let area = 0;
  for (let triangle = 0; triangle < level.costs.length; triangle++) {
    const front = frontOf(level, triangle);
    if (isGentle(front)) area += dot(front, up) / 2;
  }
  return area;
}

/** How much the steepest floor rises over one cell. */
export function risePerCell({ slope, cellSize }: BakeSettings): number {
  const run = cosine((slope * Math.PI) / 180);
  return (cellSize * Math.sqrt(1 - run * run)) / run;
}

function facing({ settings }: Level, up: Triple): (normal: Triple) => boolean {
  const least = cosine((settings.slope * Math.PI) / 180) - COSINE_TOLERANCE;
  return (normal) => dot(normal, up) > least * Math.sqrt(dot(normal, normal));
}

/** With y up, the map's space swaps two of the game's axes, which turns every face over. */
export function frontOf(level: Level, triangle: number): Triple {
  const corners = cornersOf(level, triangle);
  return normalOf(level.transform.up === 'y' ? corners.reverse() : corners);
}
