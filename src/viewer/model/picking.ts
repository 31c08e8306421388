// What lies under the pointer.
import type { ObstacleInfo } from '../../protocol/survey.js';
import { floorAt } from './floors.js';
import type { Plane, Position } from './plane.js';
import type { Scene } from './scene.js';

export function observerAt({ observers, ground }: Scene, position: Position, reach: number): number | undefined {
  return observers.findLast(({ at }) => distance(ground.plane.project(at), position) <= reach)?.id;
}

export function obstacleAt(scene: Scene, position: Position, reach: number): number | undefined {
  const { plane } = scene.ground;
  return obstaclesInSight(scene).findLast(
    (obstacle) => gapTo(obstacle, plane, position) <= reach && !isUnderFloor(scene, obstacle, position),
  )?.id;
}

/** All but those above the chosen storey. */
export function obstaclesInSight({ obstacles, storey, ground: { plane } }: Scene): ObstacleInfo[] {
  return obstacles.filter(({ heights }) => !heights || heights[0] / plane.unit < storey.to);
}

/** Whether the ground that is shown at a position passes over an obstacle. */
export function isUnderFloor(scene: Scene, { heights }: ObstacleInfo, position: Position): boolean {
  return heights !== undefined && (floorAt(scene, position) ?? -Infinity) > heights[1] / scene.ground.plane.unit;
}

/** No more than 0 within it. */
function gapTo({ circle, polygon = [] }: ObstacleInfo, plane: Plane, position: Position): number {
  if (circle) return distance(plane.project(circle.at), position) - circle.radius / plane.unit;
  const corners = polygon.map((point) => plane.project(point));
  const edges = corners.map((from, index) => {
    const to = corners[(index + 1) % corners.length];
    const [alongX, alongY, offX, offY] = [to.x - from.x, to.y - from.y, position.x - from.x, position.y - from.y];
    const share = Math.max(0, Math.min(1, (offX * alongX + offY * alongY) / (alongX ** 2 + alongY ** 2) || 0));
    return { side: alongX * offY - alongY * offX, gap: Math.hypot(offX - share * alongX, offY - share * alongY) };
  });
  const isWithin = edges.every(({ side }) => side >= 0) || edges.every(({ side }) => side <= 0);
  return isWithin ? 0 : Math.min(...edges.map(({ gap }) => gap));
}

export function distance(first: Position, second: Position): number {
  return Math.hypot(first.x - second.x, first.y - second.y);
}
