// Goals that are an area, or the edge of a building.
import { clamp, cross, lengthOf } from '../../../core/geometry.js';
import { boundsOf, type Shape } from '../../../nav/obstacles/obstacle.js';
import type { Polyline } from '../../../nav/polyline.js';
import { DEFAULT_SNAP, type Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';

/** Where the way to the nearest point is shut, so many more are tried round the shape. */
const SAMPLES_PER_SIDE = 12;

/** A building blocks whole cells, or is grown with square corners, so a body at its edge may stand this far from it. */
export function reachOfEdge(radius: number): number {
  return Math.SQRT2 * radius + DEFAULT_SNAP;
}

/** Moves a position to the nearest point of a shape, which is itself if it lies within. */
export function moveIntoShape(shape: Shape, vector: Vector3): Vector3 {
  const { x, y, height } = vector;
  if (shape.kind === 'circle') {
    const share = Math.min(1, shape.radius / (lengthOf(x - shape.x, y - shape.y) || 1));
    return vector.set(shape.x + (x - shape.x) * share, shape.y + (y - shape.y) * share, height);
  }
  const { corners } = shape;
  let [least, anyLeft, anyRight] = [Infinity, false, false];
  for (let edge = 0; edge < corners.length; edge += 2) {
    const [fromX, fromY] = [corners[edge], corners[edge + 1]];
    const alongX = corners[(edge + 2) % corners.length] - fromX;
    const alongY = corners[(edge + 3) % corners.length] - fromY;
    const side = cross(alongX, alongY, x - fromX, y - fromY);
    anyLeft ||= side > 0;
    anyRight ||= side < 0;
    const share = clamp(((x - fromX) * alongX + (y - fromY) * alongY) / (alongX * alongX + alongY * alongY || 1), 0, 1);
    const distance = lengthOf(fromX + alongX * share - x, fromY + alongY * share - y);
    if (distance >= least) continue;
    least = distance;
    vector.set(fromX + alongX * share, fromY + alongY * share, height);
  }
  return anyLeft === anyRight ? vector : vector.set(x, y, height);
}

const probe = new Vector3();

export function distanceToShape(shape: Shape, vector: Vector3): number {
  return moveIntoShape(shape, probe.copy(vector)).distanceTo(vector);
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
  for (const sample of samples) moveIntoShape(area, sample);
  samples.sort((first, second) => first.distanceTo(from) - second.distanceTo(from));
  const entry = new Vector3();
  return samples.some((sample) => terrain.nearest(sample, radius, reachOfEdge(radius), from, entry))
    ? entry
    : samples[0];
}

/** Ends a route at its first bend that is at the area already. */
export function cutAtArea(route: Polyline, area: Shape): void {
  const gapAt = (index: number): number => distanceToShape(area, route.read(index, new Vector3()));
  const lastGap = gapAt(route.count - 1);
  for (let index = (route.links.at(-1)?.point ?? 0) + 1; index < route.count; index++) {
    if (gapAt(index) <= lastGap) route.count = index + 1;
  }
}
