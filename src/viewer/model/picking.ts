// What lies under the pointer.
import type { ObstacleInfo } from '../../protocol/survey.js';
import type { Plane, Position } from './plane.js';
import type { Scene } from './scene.js';

export function observerAt({ observers, ground }: Scene, position: Position, reach: number): number | undefined {
  return observers.findLast(({ at }) => distance(ground.plane.project(at), position) <= reach)?.id;
}

export function obstacleAt(scene: Scene, position: Position): number | undefined {
  return obstaclesInSight(scene).findLast((obstacle) => covers(obstacle, scene.ground.plane, position))?.id;
}

export function obstaclesInSight({ obstacles, storey, ground: { plane } }: Scene): ObstacleInfo[] {
  return obstacles.filter(
    ({ heights }) => !heights || (heights[1] / plane.unit >= storey.from && heights[0] / plane.unit < storey.to),
  );
}

function covers({ circle, polygon = [] }: ObstacleInfo, plane: Plane, position: Position): boolean {
  if (circle) return distance(plane.project(circle.at), position) <= circle.radius / plane.unit;
  const corners = polygon.map((point) => plane.project(point));
  const sides = corners.map((from, index) => {
    const to = corners[(index + 1) % corners.length];
    return (to.x - from.x) * (position.y - from.y) - (to.y - from.y) * (position.x - from.x);
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}

export function distance(first: Position, second: Position): number {
  return Math.hypot(first.x - second.x, first.y - second.y);
}
