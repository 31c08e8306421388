// What an obstacle would do if it were added. Nothing is changed.

import { lengthOf } from '../../core/geometry.js';
import { HEIGHT_ERROR } from '../../core/rounding.js';
import type { DynamicMap } from '../obstacles/dynamic-map.js';
import { isForLayer } from '../obstacles/filters.js';
import { boundsOf, cellInset, type Extent, type Obstacle, type Shape, spanBetween } from '../obstacles/obstacle.js';
import { nextSerial } from '../obstacles/versions.js';
import { DEFAULT_SNAP, MIN_SHIFT, RayHit, type Terrain } from '../terrain.js';
import { Vector3 } from '../vector.js';
import { attachLinkedTerrain, type LinkedTerrain } from './linked-terrain.js';
import { PathFinder } from './paths.js';

type ReadableMap = Pick<DynamicMap, 'terrain' | 'view' | 'leaseWith'>;

/** A navmesh is tried along lines this far apart, or along so many if that is fewer. */
const LINE_SPACING = 0.2;
const MAX_LINES = 512;
/** An outline that only touches a wall still fits. */
const INSET = 1e-4;

const finder = new PathFinder();
const from = new Vector3();
const to = new Vector3();
const found = new Vector3();
const hit = new RayHit();

/** Whether all the ground under it is walkable. `terrain` must be that of the smallest bodies. */
export function fitsOn(terrain: Terrain, isGrid: boolean, extent: Extent): boolean {
  return isGrid
    ? fitsOnCells(terrain, extent)
    : fitsOnMesh(terrain, extent, false) && fitsOnMesh(terrain, extent, true);
}

function fitsOnCells(terrain: Terrain, { shape }: Extent): boolean {
  const bounds = boundsOf(shape);
  const { minY, maxY } = bounds;
  const inset = cellInset(bounds);
  for (let row = Math.floor(minY + inset); row < maxY - inset; row++) {
    const [west, east] = spanBetween(shape, row + inset, row + 1 - inset);
    for (let column = Math.floor(west + inset); column < east - inset; column++)
      if (!terrain.nearest(from.set(column + 0.5, row + 0.5, 0), 0, 0, undefined, found)) return false;
  }
  return true;
}

/** By lines that run east or, `isTurned`, north. A thin wall may lie between two lines, but only of one kind. */
function fitsOnMesh(terrain: Terrain, { shape: given, heights }: Extent, isTurned: boolean): boolean {
  const shape = isTurned ? withAxesSwapped(given) : given;
  const place = (out: Vector3, along: number, across: number, height: number): Vector3 =>
    isTurned ? out.set(across, along, height) : out.set(along, across, height);
  const { minY, maxY } = boundsOf(shape);
  const [bottom, top] = heights ?? [0, 0];
  const lines = Math.min(Math.ceil((maxY - minY) / LINE_SPACING), MAX_LINES) || 1;
  for (let line = 0; line <= lines; line++) {
    const y = minY + INSET + ((maxY - minY - 2 * INSET) * line) / lines;
    const [west, east] = spanBetween(shape, y, y);
    if (east - west < 2 * INSET) continue;
    const hasGroundBelow = (height: number): boolean =>
      terrain.groundBelow(place(from, west + INSET, y, height), 0, height - bottom + HEIGHT_ERROR, found);
    // The middle comes first, because the storey above may be within rounding of the top.
    if (!hasGroundBelow((bottom + top) / 2) && !hasGroundBelow(top)) return false;
    terrain.raycast(found, place(to, east - INSET, y, found.height), 0, hit);
    if (hit.fraction < 1 || lengthOf(found.x - from.x, found.y - from.y) > INSET) return false;
  }
  return true;
}

function withAxesSwapped(shape: Shape): Shape {
  if (shape.kind === 'circle') return { ...shape, x: shape.y, y: shape.x };
  return { ...shape, corners: shape.corners.map((_, index) => shape.corners[index ^ 1]) };
}

export interface Walker {
  readonly layer: number;
  readonly team: number;
  readonly radius: number;
}

export interface Body {
  readonly at: Vector3;
  readonly radius: number;
}

/** Those who would have to be moved out from under it. All must be of one layer, and find the same doors open. */
export function bodiesUnder<Each extends Body>(
  dynamicMap: ReadableMap,
  obstacle: Obstacle,
  { layer, team }: Omit<Walker, 'radius'>,
  bodies: readonly Each[],
): Each[] {
  // One that leans on a wall is a little off the ground already.
  const shiftsOn = (terrain: Terrain): number[] =>
    bodies.map(({ at, radius }) =>
      terrain.nearest(at, radius, 0, undefined, found) ? found.distanceTo(at) : Infinity,
    );
  const before = shiftsOn(dynamicMap.terrain(layer, team));
  const after = withObstacle(dynamicMap, obstacle, layer, team, ({ terrain }) => shiftsOn(terrain));
  return bodies.filter((_, index) => after[index] > before[index] + MIN_SHIFT);
}

/** The pairs of points between which there is a way now, in either direction, that there would not be. */
export function pairsCutBy(
  dynamicMap: ReadableMap,
  obstacle: Obstacle,
  { layer, team, radius }: Walker,
  points: readonly Vector3[],
): [number, number][] {
  if (points.length < 2) return [];
  const options = { radius, snap: DEFAULT_SNAP, smoothing: 'none', partial: false } as const;
  const reachabilityOn = (linked: LinkedTerrain): boolean[][] =>
    points.map((start) => points.map((end) => finder.snapEnds(linked, start, end, options) === 'complete'));
  const before = reachabilityOn(attachLinkedTerrain(dynamicMap.view(layer, team)));
  const after = withObstacle(dynamicMap, obstacle, layer, team, reachabilityOn);
  const isLost = (start: number, end: number): boolean => before[start][end] && !after[start][end];
  return points.flatMap((_, first) =>
    points.flatMap((_, second): [number, number][] =>
      first < second && (isLost(first, second) || isLost(second, first)) ? [[first, second]] : [],
    ),
  );
}

/** Asks something of the linked terrain as it would be with the obstacle. */
function withObstacle<Answer>(
  dynamicMap: ReadableMap,
  obstacle: Obstacle,
  layer: number,
  team: number,
  ask: (linked: LinkedTerrain) => Answer,
): Answer {
  const { links } = dynamicMap.view(layer, team);
  const lease = dynamicMap.leaseWith(isForLayer(obstacle, layer) ? [obstacle] : [], layer, team);
  try {
    return ask(attachLinkedTerrain({ ...lease.view, links: links && { ...links, serial: nextSerial() } }));
  } finally {
    lease.release();
  }
}
