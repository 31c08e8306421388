// Reads a move order: where it leads, and how it is to be carried out.
import { CallError } from '../../../core/errors.js';
import { type MapTransform, toMapSpace } from '../../../nav/map-transform.js';
import { boundsOf, type Extent } from '../../../nav/obstacles/obstacle.js';
import type { Vector3 } from '../../../nav/vector.js';
import type { Checked } from '../../../protocol/calls.js';
import { PLAIN_STYLE, type Style } from '../../../sim/state/order-book.js';
import { checkPoint, directionOf } from '../../dispatch/wire.js';
import type { HostedWorld } from '../../hosting/hosted-world.js';
import { extentOf } from './obstacle-shapes.js';

type Move = Extract<Checked<'orders.submit'>['orders'][number], { type: 'move' }>;

/** Throws for what the schema cannot tell, so that a faulty call changes nothing. */
export function checkMove(transform: MapTransform, order: Move, index: number): void {
  const { to, area, obstacle, facing, formation, graph, shortcuts, routing } = order;
  if (Number(to !== undefined) + Number(area !== undefined) + Number(obstacle !== undefined) !== 1)
    throw new CallError('badParams', `orders[${index}].to: give one of to, area and obstacle`);
  if (formation && !to)
    throw new CallError('badParams', `orders[${index}].formation: a formation stands at a point, so give to`);
  if (shortcuts && graph === undefined)
    throw new CallError(
      'badParams',
      `orders[${index}].shortcuts: they are taken between a graph's nodes, so give graph`,
    );
  if (graph !== undefined && routing === 'flow')
    throw new CallError('badParams', `orders[${index}].routing: a flow field does not keep to a graph`);
  if (to) checkPoint(transform, to, () => `orders[${index}].to`);
  if (area) extentOf(transform, area, `orders[${index}].area`);
  if (facing) directionOf(transform, facing, () => `orders[${index}].facing`);
}

/** For a checked order. Leaves its goal in `goal`: for an area, the middle. */
export function readMove(
  { world, map: { transform } }: HostedWorld,
  order: Move,
  slots: readonly number[],
  goal: Vector3,
): Style {
  const {
    to,
    area,
    obstacle,
    routing = 'auto',
    keepTogether = true,
    formation,
    spacing,
    facing,
    march,
    timeout,
    graph,
    shortcuts,
  } = order;
  const extent = to
    ? undefined
    : area
      ? extentOf(transform, area, 'area')
      : world.dynamicMap.obstacles.get(obstacle as number);
  if (extent) middleOf(extent, goal);
  else toMapSpace(transform, to as number[], goal);
  if (
    routing === 'auto' &&
    keepTogether &&
    !(extent || formation || spacing || facing || march || graph) &&
    timeout === undefined
  )
    return PLAIN_STYLE;
  const { speed } = world.agents.columns;
  // One that cannot move at all would hold the rest back for ever.
  const slowest = march ? slots.reduce((least, slot) => Math.min(least, speed[slot] || Infinity), Infinity) : Infinity;
  return {
    routing,
    keepTogether,
    formation,
    spacing: spacing && spacing / transform.scale,
    facing: facing && directionOf(transform, facing, () => 'facing'),
    marchSpeed: slowest < Infinity ? slowest : 0,
    area: extent?.shape,
    timeout,
    graph,
    shortcuts,
  };
}

/** On a map with heights, what stands on the ground has that near its foot. */
const GROUND_ABOVE_FOOT = 1;

function middleOf({ shape, heights }: Extent, out: Vector3): void {
  const { minX, minY, maxX, maxY } = boundsOf(shape);
  const height = heights ? Math.min(heights[0] + GROUND_ABOVE_FOOT, (heights[0] + heights[1]) / 2) : 0;
  out.set((minX + maxX) / 2 + 0, (minY + maxY) / 2 + 0, height + 0);
}
