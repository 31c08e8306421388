import { sharedArray, sharedCopy } from '../../core/arrays.js';
import { CallError } from '../../core/errors.js';
import { cosine, cross } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { Soup, TriangleSoup } from '../../nav/mesh/soup.js';
import { minFloorUpOf } from '../../nav/surface/baking.js';
import { LABELS_PER_COST } from '../../nav/surface/labelled-ground.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import type { BakeSettings } from '../../protocol/bake.js';
import { dot, type Triple, triangulate, tripleAt } from './face-geometry.js';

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
  /** From `rankKinds` of the whole level, for a bake of its tiles. Without it, the costlier of two level floors is on top. */
  readonly ranking?: readonly number[];
}

/** The same floor, cut into other triangles, must add up to the same area. */
const AREA_DIGITS = 6;

/** The soup's vertices are packed positions. */
export function levelFromSoup(
  soup: Soup,
  costsByFace: ArrayLike<number>,
  typesByFace: ArrayLike<number>,
  settings: BakeSettings,
  polygons: Level['polygons'],
  transform: MapTransform,
): Level {
  const { corners, groups: faces } = toTriangles({ ...soup, groups: soup.groups.map((_, face) => face) });
  checkLevelSize(faces.length, soup.vertices.length / VECTOR_SIZE);
  const [costs, types] = [sharedArray(Uint8Array, faces.length), sharedArray(Uint8Array, faces.length)];
  for (let triangle = 0; triangle < faces.length; triangle++) {
    costs[triangle] = costsByFace[faces[triangle]];
    types[triangle] = typesByFace[faces[triangle]];
  }
  const vertices = sharedCopy(soup.vertices);
  return { vertices, triangles: sharedCopy(corners), costs, types, settings, polygons, transform };
}

export function checkLevelSize(triangles: number, vertices: number): void {
  const most = LIMITS.levelTriangles;
  if (triangles <= most && vertices <= 3 * most) return;
  const count = triangles > most ? `${triangles} triangles, over` : `${vertices} vertices, over three times`;
  throw new CallError('tooLarge', `the level reaches ${count} the limit levelTriangles of ${most}; use simpler models`);
}

/** The triangles of each face follow those of the face before. */
export function toTriangles(soup: Soup): TriangleSoup {
  const { vertices, firstCorners, groupNames, doubleSided } = soup;
  const sizeOf = (face: number): number => firstCorners[face + 1] - firstCorners[face];
  if (soup.groups.every((_, face) => sizeOf(face) === 3)) return soup;
  const count = soup.groups.reduce((sum, _, face) => sum + Math.max(sizeOf(face) - 2, 0), 0);
  const [corners, groups] = [new Int32Array(3 * count), new Int32Array(count)];
  for (let face = 0, triangle = 0; face < soup.groups.length; face++) {
    const ring = Array.from(soup.corners.subarray(firstCorners[face], firstCorners[face + 1]));
    if (ring.length < 3) continue;
    for (const piece of triangulate(ring.map((vertex) => tripleAt(vertices, vertex)))) {
      for (let corner = 0; corner < 3; corner++) corners[3 * triangle + corner] = ring[piece[corner]];
      groups[triangle++] = soup.groups[face];
    }
  }
  return { vertices, corners, groups, groupNames, doubleSided };
}

/** A triangle's cost and terrain type, as one number. */
export function kindOf({ costs, types }: Level, triangle: number): number {
  return costs[triangle] * LABELS_PER_COST + types[triangle];
}

export function cornersOf({ vertices, triangles }: Level, triangle: number): Triple[] {
  return tripleAt(triangles, triangle).map((vertex) => tripleAt(vertices, vertex));
}

/** By triangle, 1 where it faces up and is gentle enough to walk on. */
export function findFloors(level: Level): Uint8Array {
  const isGentle = facing(level, [0, 0, 1]);
  return new Uint8Array(level.costs.length).map((_, triangle) => Number(isGentle(frontOf(level, triangle))));
}

/** The kinds of a level's floors, from the one that covers the most to the one that covers the least. */
export function rankKinds(level: Level): number[] {
  const floors = findFloors(level);
  const covered = new Map<number, number>();
  for (let triangle = 0; triangle < floors.length; triangle++) {
    const kind = kindOf(level, triangle);
    if (floors[triangle]) covered.set(kind, (covered.get(kind) ?? 0) + frontOf(level, triangle)[2]);
  }
  const coverOf = (kind: number): number => Number(covered.get(kind)?.toPrecision(AREA_DIGITS));
  return [...covered.keys()].sort((first, second) => coverOf(second) - coverOf(first) || first - second);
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
  const minUp = minFloorUpOf(settings.slope);
  return (normal) => dot(normal, up) > minUp * Math.sqrt(dot(normal, normal));
}

/** With y up, the map's space swaps two of the game's axes, which turns every face over. */
export function frontOf(level: Level, triangle: number): Triple {
  const { vertices: at, triangles } = level;
  const isTurned = level.transform.up === 'y';
  const base = VECTOR_SIZE * triangles[3 * triangle + (isTurned ? 2 : 0)];
  const from = VECTOR_SIZE * triangles[3 * triangle + 1];
  const to = VECTOR_SIZE * triangles[3 * triangle + (isTurned ? 0 : 2)];
  // It is `normalOf` written out, since a zone has millions of triangles and each is asked several times.
  const fromX = at[from] - at[base];
  const fromY = at[from + 1] - at[base + 1];
  const fromUp = at[from + 2] - at[base + 2];
  const toX = at[to] - at[base];
  const toY = at[to + 1] - at[base + 1];
  const toUp = at[to + 2] - at[base + 2];
  return [cross(fromY, fromUp, toY, toUp), cross(fromUp, fromX, toUp, toX), cross(fromX, fromY, toX, toY)];
}
