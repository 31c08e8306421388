// Recast gives a polygon at most 127 heights, and takes them from voxels, so on hills it strays far from the level.
// Where it does, this makes the polygon's relief anew from the level's own triangles, by greedy insertion.

import Delaunator from 'delaunator';
import { cross, lengthOf } from '../../../core/geometry.js';
import type { BakeSettings } from '../../../protocol/bake.js';
import type { Triple } from '../face-geometry.js';
import type { TrueHeights } from '../true-heights.js';
import { type Fit, fitEdge, keepOwnStorey, ON_EDGE } from './fit-edge.js';
import { FloorSamples } from './floor-samples.js';
import { isPlane } from './relief-builder.js';

/** In cell heights. */
const DEFAULT_ERROR = 0.5;
/** Recast knows nothing finer than a cell, and closer samples would cost more than the rest of the bake. */
const SPACING_CELLS = 2;
/** In squared samples. Points along an edge make triangles that have no area but for rounding. */
const MIN_AREA = 1e-6;
/** A point on the side of a triangle must not fall between it and the next. */
const SIDE_TOLERANCE = -1e-9;

/** A round adds only the points that are off by this share of the worst, since those mend many of the others. */
const ROUND_SHARE = 0.5;

interface Stray {
  readonly sample: number;
  readonly gap: number;
}

/** `detail` is Recast's, with three points a triangle. Returns that, or better. */
export function fitRelief(
  floors: TrueHeights,
  settings: BakeSettings,
  corners: readonly Triple[],
  detail: Triple[],
): Triple[] {
  if (settings.detailSpacing === 0) return detail;
  const { detailError: error = DEFAULT_ERROR * settings.cellHeight } = settings;
  const fit: Fit = { floors, spacing: SPACING_CELLS * settings.cellSize, error };
  const { edges, inner } = sortPoints(corners, detail, fit.spacing);
  const outline = corners.flatMap((from, index) => [
    from,
    ...keepOwnStorey(fit, from, corners[(index + 1) % corners.length], edges[index]),
  ]);
  const added = outline.flatMap((from, index) => fitEdge(fit, from, outline[(index + 1) % outline.length]));
  const areEdgesRight = added.length === 0 && outline.length === corners.length + edges.flat().length;
  if (areEdgesRight && isPlane(corners, detail)) return detail;
  const samples = new FloorSamples(floors, fit.spacing, corners, [...outline, ...inner]);
  if (areEdgesRight && findStrays(samples, detail, error).length === 0) return detail;
  return fitInside(samples, [...outline, ...added, ...inner], error);
}

/** Recast's points: those between the ends of each edge in order, put right on it, and those inside. */
function sortPoints(
  corners: readonly Triple[],
  detail: readonly Triple[],
  spacing: number,
): { edges: Triple[][]; inner: Triple[] } {
  const inner = new Map(detail.map((point) => [`${point[0]} ${point[1]}`, point]));
  const edges = corners.map((from, index) => {
    const to = corners[(index + 1) % corners.length];
    const length = lengthOf(to[0] - from[0], to[1] - from[1]);
    const [unitX, unitY] = [(to[0] - from[0]) / length, (to[1] - from[1]) / length];
    const onEdge: [along: number, height: number][] = [];
    for (const [key, point] of inner) {
      const along = (point[0] - from[0]) * unitX + (point[1] - from[1]) * unitY;
      const isOnLine = doubleAreaOf(from, to, point) / length < ON_EDGE * spacing;
      if (!isOnLine || along < -ON_EDGE * spacing || along > length + ON_EDGE * spacing) continue;
      inner.delete(key);
      if (Math.min(along, length - along) > ON_EDGE * spacing) onEdge.push([along, point[2]]);
    }
    onEdge.sort(([first], [second]) => first - second);
    return onEdge.map(([along, height]): Triple => [from[0] + unitX * along, from[1] + unitY * along, height]);
  });
  return { edges, inner: [...inner.values()] };
}

/** Adds to `points` until their triangles are near the floor. */
function fitInside(samples: FloorSamples, points: Triple[], error: number): Triple[] {
  const used = new Set<number>();
  for (;;) {
    const relief = triangulate(points, MIN_AREA * samples.spacing * samples.spacing);
    const strays = findStrays(samples, relief, error).filter(({ sample }) => !used.has(sample));
    if (strays.length === 0) return relief;
    const worst = strays.reduce((most, { gap }) => Math.max(most, gap), 0);
    for (const { sample, gap } of strays) {
      if (gap < ROUND_SHARE * worst || used.has(sample)) continue;
      used.add(sample);
      points.push([samples.xOf(sample), samples.yOf(sample), samples.heights[sample]]);
    }
  }
}

/** Three points a triangle, counter-clockwise. */
function triangulate(points: readonly Triple[], minArea: number): Triple[] {
  const { triangles } = Delaunator.from(points as unknown as number[][]);
  const relief: Triple[] = [];
  for (let at = 0; at < triangles.length; at += 3) {
    const [first, second, third] = [points[triangles[at]], points[triangles[at + 2]], points[triangles[at + 1]]];
    if (doubleAreaOf(first, second, third) > minArea) relief.push(first, second, third);
  }
  return relief;
}

/** For each triangle that is off by more than `error`, the sample where it is furthest off. */
function findStrays(samples: FloorSamples, relief: readonly Triple[], error: number): Stray[] {
  const { spacing, heights, steps, depths, columns } = samples;
  const strays: Stray[] = [];
  for (let at = 0; at < relief.length; at += 3) {
    const [[x0, y0, height0], [x1, y1, height1], [x2, y2, height2]] = [relief[at], relief[at + 1], relief[at + 2]];
    const whole = doubleAreaOf(relief[at], relief[at + 1], relief[at + 2]);
    const first = samples.nearestTo(Math.min(x0, x1, x2), Math.min(y0, y1, y2));
    const last = samples.nearestTo(Math.max(x0, x1, x2), Math.max(y0, y1, y2));
    const across = (last % columns) - (first % columns);
    let [worst, greatest] = [-1, error];
    for (let start = first; start <= last; start += columns) {
      const y = samples.yOf(start) - y0;
      for (let sample = start, x = samples.xOf(start) - x0; sample <= start + across; sample++, x += spacing) {
        const share1 = cross(x, y, x2 - x0, y2 - y0) / whole;
        const share2 = cross(x1 - x0, y1 - y0, x, y) / whole;
        if (!(Math.min(share1, share2, 1 - share1 - share2) >= SIDE_TOLERANCE)) continue;
        const height = height0 + share1 * (height1 - height0) + share2 * (height2 - height0);
        const gap = Math.abs(heights[sample] - height) - steps[sample];
        // A point that is further off than it is from the outline would make a cliff there.
        if (gap > greatest && gap < depths[sample]) [worst, greatest] = [sample, gap];
      }
    }
    if (worst >= 0) strays.push({ sample: worst, gap: greatest });
  }
  return strays;
}

function doubleAreaOf(first: Triple, second: Triple, third: Triple): number {
  return cross(second[0] - first[0], second[1] - first[1], third[0] - first[0], third[1] - first[1]);
}
