// What stands on the ground and seldom changes: portals, obstacles and links.
import type { ObstacleInfo } from '../../protocol/survey.js';
import { type Portals, WALL } from '../model/ground.js';
import { isUnderFloor, obstaclesInSight } from '../model/picking.js';
import { type Plane, POSITION3_SIZE, type Position } from '../model/plane.js';
import type { Scene } from '../model/scene.js';
import { holds } from '../model/storeys.js';
import { latticeOf } from './grid.js';
import { OBSTACLE, PORTAL } from './palette.js';
import { addCircle, addLine, addPolyline, type Pen } from './pen.js';

export function drawPortals(pen: Pen, { ground, storey }: Scene, { sectorSize, ends }: Portals): void {
  if (ground.kind === 'grid' && sectorSize) pen.stroke(latticeOf(pen, ground, sectorSize), PORTAL, 0.55, 1);
  const portals = new Path2D();
  for (let at = 0; at < ends.length; at += 2 * POSITION3_SIZE) {
    const to = at + POSITION3_SIZE;
    if (holds(storey, ends[at + 2]) || holds(storey, ends[to + 2]))
      addLine(portals, ends[at], ends[at + 1], ends[to], ends[to + 1]);
  }
  pen.context.lineCap = 'round';
  pen.stroke(portals, PORTAL, 0.9, ground.kind === 'grid' ? Math.max(2, 0.6 * pen.zoom) : 1.25);
  pen.context.lineCap = 'butt';
}

/** An open door is an outline, and so is what lies under the shown ground. What only raises the cost is faint. */
export function drawObstacles(pen: Pen, scene: Scene): void {
  for (const obstacle of obstaclesInSight(scene)) {
    const outline = outlineOf(obstacle, scene.ground.plane);
    if (isUnderFloor(scene, obstacle, centreOf(obstacle, scene.ground.plane))) {
      pen.stroke(outline, OBSTACLE, 0.5, 1, 2);
      continue;
    }
    const isShut = obstacle.open === false;
    if (obstacle.open !== true) pen.fill(outline, OBSTACLE, isShut && obstacle.cost === WALL ? 0.7 : 0.25);
    pen.stroke(outline, OBSTACLE, 1, 1.5, isShut ? 0 : 4);
  }
}

export function drawLinks(pen: Pen, { links, ground, storey }: Scene): void {
  const [lines, entrances] = [new Path2D(), new Path2D()];
  for (const link of links) {
    const ends = [link.from, link.to].map((point) => ground.plane.project(point));
    if (!ends.some(({ height }) => holds(storey, height))) continue;
    addPolyline(lines, ends);
    for (const end of link.twoWay ? ends : [ends[0]]) addCircle(entrances, end, 4 / pen.zoom);
  }
  pen.stroke(lines, OBSTACLE, 1, 2, 5);
  pen.fill(entrances, OBSTACLE);
}

function centreOf({ circle, polygon = [] }: ObstacleInfo, plane: Plane): Position {
  const mean = (_: number, axis: number): number => polygon.reduce((sum, at) => sum + at[axis], 0) / polygon.length;
  return plane.project(circle?.at ?? polygon[0].map(mean));
}

function outlineOf({ circle, polygon = [] }: ObstacleInfo, plane: Plane): Path2D {
  if (circle) return addCircle(new Path2D(), plane.project(circle.at), circle.radius / plane.unit);
  const corners = polygon.map((point) => plane.project(point));
  return addPolyline(new Path2D(), [...corners, corners[0]]);
}
