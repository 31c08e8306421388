// Cuts a polygon into convex pieces around obstacles. It always starts from the whole polygon and takes the obstacles
// in order of id, so the pieces depend on which obstacles there are and not on how they came.

import { type Box, lengthOf } from '../../core/geometry.js';
import { HEIGHT_ERROR } from '../../core/rounding.js';
import { boundsOf, type Obstacle, WALL } from '../obstacles/obstacle.js';
import { type Corner, clip, type HalfPlane, keepSide, sidesOf } from './half-planes.js';
import { hasRelief, heightAt, reliefRange } from './heights.js';
import type { MeshBase } from './layer.js';
import { outlineOf, type Surface } from './surface.js';

export interface Outline {
  readonly corners: readonly Corner[];
  readonly cost: number;
}

/** An obstacle as the planes around it. They are the lines from `firstLine` downward. */
interface Cutter {
  readonly planes: readonly HalfPlane[];
  readonly firstLine: number;
  readonly cost: number;
}

/** A piece under more obstacles than this is halved before it is cut. */
const MAX_CUTTERS = 4;
/** Obstacles that lie on top of each other never come apart, however small the halves. */
const MAX_HALVINGS = 10;

/** The polygon as one piece, or none if the layer's class cannot go there. */
export function wholePolygon(surface: Surface, { costs }: MeshBase, polygon: number): Outline[] {
  if (costs[polygon] === WALL) return [];
  const { corners } = outlineOf(surface, polygon);
  const count = corners.length / 2;
  return [
    {
      corners: Array.from({ length: count }, (_, line) => ({ x: corners[2 * line], y: corners[2 * line + 1], line })),
      cost: costs[polygon],
    },
  ];
}

/** Undefined if no obstacle changes the polygon. */
export function cutPolygon(
  surface: Surface,
  meshBase: MeshBase,
  polygon: number,
  obstacles: Iterable<Obstacle>,
): Outline[] | undefined {
  const [whole] = wholePolygon(surface, meshBase, polygon);
  const cutters: Cutter[] = [];
  let lastLine = 0;
  const takeLines = (count: number): number => {
    lastLine -= count;
    return lastLine + count - 1;
  };
  for (const obstacle of [...obstacles].sort((first, second) => first.id - second.id)) {
    const sides = sidesOf(obstacle.shape, meshBase.growth);
    const overlap = whole && whole.cost < obstacle.cost && clip(whole.corners, sides);
    const bounds = overlap && heightBounds(meshBase, polygon, obstacle, overlap);
    if (bounds)
      cutters.push({
        planes: [...sides, ...bounds],
        firstLine: takeLines(sides.length + bounds.length),
        cost: obstacle.cost,
      });
  }
  return cutters.length === 0 ? undefined : cutInHalves(whole, cutters, takeLines, MAX_HALVINGS);
}

/** Each cut runs right across the piece that it is in. Halving a crowded piece first keeps cuts short and pieces fat. */
function cutInHalves(
  whole: Outline,
  cutters: readonly Cutter[],
  takeLines: (count: number) => number,
  halvings: number,
): Outline[] {
  const near = cutters.filter(({ planes }) => clip(whole.corners, planes));
  if (near.length > MAX_CUTTERS && halvings > 0) {
    const { minX, minY, maxX, maxY } = boundsAround(whole.corners);
    const middle =
      maxX - minX > maxY - minY
        ? { normalX: 1, normalY: 0, limit: (minX + maxX) / 2 }
        : { normalX: 0, normalY: 1, limit: (minY + maxY) / 2 };
    const line = takeLines(1);
    const halves = [1, -1]
      .flatMap((sign) => [keepSide(whole.corners, middle, sign, line) ?? []])
      .filter((half) => half.length > 0);
    if (halves.length === 2)
      return halves.flatMap((corners) => cutInHalves({ ...whole, corners }, near, takeLines, halvings - 1));
  }
  return near.reduce(
    (pieces, cutter) =>
      pieces.flatMap((piece) =>
        piece.cost < cutter.cost && clip(piece.corners, cutter.planes) ? carve(piece, cutter) : [piece],
      ),
    [whole],
  );
}

function boundsAround(corners: readonly Corner[]): Box {
  return boundsOf({ kind: 'polygon', corners: corners.flatMap(({ x, y }) => [x, y]) });
}

/** Whether an obstacle overlaps the polygon, seen from above. */
export function liesOver(surface: Surface, meshBase: MeshBase, polygon: number, { shape }: Obstacle): boolean {
  return wholePolygon(surface, meshBase, polygon).some(({ corners }) => clip(corners, sidesOf(shape, meshBase.growth)));
}

/** Takes off what lies outside each plane in turn. What is left is under the obstacle. */
function carve(piece: Outline, { planes, firstLine, cost }: Cutter): Outline[] {
  const pieces: Outline[] = [];
  let rest = piece.corners;
  for (const [index, plane] of planes.entries()) {
    const outside = keepSide(rest, plane, 1, firstLine - index);
    if (outside === undefined) continue;
    pieces.push({ corners: outside, cost: piece.cost });
    rest = keepSide(rest, plane, -1, firstLine - index) as Corner[];
  }
  return cost === WALL ? pieces : [...pieces, { corners: rest, cost }];
}

/** The lines where a slope passes the obstacle's bottom and top. Undefined if the ground there is above or below it. */
function heightBounds(
  meshBase: MeshBase,
  polygon: number,
  obstacle: Obstacle,
  overlap: readonly Corner[],
): HalfPlane[] | undefined {
  if (obstacle.heights === undefined) return [];
  const [bottom, top] = [obstacle.heights[0] - meshBase.heightError, obstacle.heights[1] + meshBase.heightError];
  const grounds = overlap.map(({ x, y }) => heightAt(meshBase.heights, polygon, x, y));
  const isUneven = hasRelief(meshBase.heights, polygon);
  const [low, high] = isUneven ? reliefRange(meshBase.heights, polygon, boundsAround(overlap)) : [Infinity, -Infinity];
  const [lowest, highest] = [Math.min(low, ...grounds), Math.max(high, ...grounds)];
  // Ground at or above its top is the next storey, unless the obstacle is so low that it lies on that ground.
  const nextStorey = Math.max(obstacle.heights[1] - HEIGHT_ERROR, obstacle.heights[0] + meshBase.heightError);
  if (highest < bottom || lowest > nextStorey) return undefined;
  // On stairs and hills no straight line parts the ground within the heights from the rest, so all of it is cut.
  if (isUneven) return [];
  const [riseX, riseY, base] = meshBase.heights.planes.subarray(3 * polygon, 3 * polygon + 3);
  const slope = lengthOf(riseX, riseY);
  const bounds: HalfPlane[] = [];
  if (slope > 0 && highest > top)
    bounds.push({ normalX: riseX / slope, normalY: riseY / slope, limit: (top - base) / slope });
  if (slope > 0 && lowest < bottom)
    bounds.push({ normalX: -riseX / slope, normalY: -riseY / slope, limit: (base - bottom) / slope });
  return bounds;
}
