import { boundsOf, type Shape } from '../../../nav/obstacles/obstacle.js';
import { distanceToShape, nearestInShape } from '../../../nav/obstacles/shape-distance.js';
import type { Polyline } from '../../../nav/polyline.js';
import { DEFAULT_SNAP, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';

/** Where the way to the nearest point is shut, so many more are tried round the shape. */
const SAMPLES_PER_SIDE = 12;

/** A building blocks whole cells, or is grown with square corners, so a body at its edge may stand this far from it. */
export function reachOfEdge(radius: number): number {
  return Math.SQRT2 * radius + DEFAULT_SNAP;
}

/** The position at the area that is nearest to `from` and can be walked to. With none, the area's own nearest point. */
export function entryOf(terrain: Terrain, area: Shape, height: number, from: Vector3, radius: number): Vector3 {
  const { minX, minY, maxX, maxY } = boundsOf(area);
  const samples = [new Vector3(from.x, from.y, height)];
  for (let column = 0; column <= SAMPLES_PER_SIDE; column++) {
    for (let row = 0; row <= SAMPLES_PER_SIDE; row++) {
      const [across, down] = [column / SAMPLES_PER_SIDE, row / SAMPLES_PER_SIDE];
      samples.push(new Vector3(minX + (maxX - minX) * across, minY + (maxY - minY) * down, height));
    }
  }
  for (const sample of samples) nearestInShape(area, sample.x, sample.y, sample);
  samples.sort((first, second) => first.distanceTo(from) - second.distanceTo(from));
  const entry = new Vector3();
  return samples.some((sample) => terrain.nearest(sample, radius, reachOfEdge(radius), from, entry))
    ? entry
    : samples[0];
}

/** Ends a route at its first bend that is at the area already. */
export function cutAtArea(route: Polyline, area: Shape): void {
  const gapAt = (index: number): number => {
    const { x, y } = route.read(index, new Vector3());
    return distanceToShape(area, x, y);
  };
  const lastGap = gapAt(route.count - 1);
  for (let index = (route.links.at(-1)?.point ?? 0) + 1; index < route.count; index++) {
    if (gapAt(index) <= lastGap) route.count = index + 1;
  }
}
