// A fighter that has no agent to fight chooses an enemy's building: an obstacle that has a team.

import type { Obstacle } from '../../../nav/obstacles/obstacle.js';
import { distanceToShape } from '../../../nav/obstacles/shape-distance.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { rankAmong, SPARED } from '../../perception/enemy-ranks.js';
import { hasLineOfSight } from '../../perception/line-of-sight.js';
import { sightOf } from '../../perception/sensing.js';
import { DOMAIN } from '../../state/collisions.js';
import type { OrdersContext } from '../system.js';
import { roundOf } from '../tasks/update-times.js';
import { Aim, rangeOf } from './aim.js';
import { aimAtOutline } from './obstacle-targets.js';
import { canGetAt } from './target-choice.js';

/** It looks at so many of the best, and at one more of the rest in turn. */
const BEST_TRIED = 2;

const position = new Vector3();
const aim = new Aim();
const found = new Set<number>();

export function rankOfBuilding(
  { agents: { columns }, hostility }: OrdersContext,
  slot: number,
  { team, kind = 0 }: Obstacle,
): number {
  const isHostile = team !== undefined && hostility.isHostile(columns.team[slot], team);
  return isHostile ? rankAmong(columns, slot, DOMAIN.ground, 1 << kind, 0) : SPARED;
}

/** A preferred kind, then the nearest, and then the lowest id. */
export function chooseBuilding(world: OrdersContext, slot: number): Obstacle | undefined {
  const { buildings, obstacles } = world.dynamicMap;
  if (buildings.isEmpty) return undefined;
  const { columns } = world.agents;
  const { x, y } = currentPosition(world, slot, position);
  const reach = Math.max(sightOf(columns, slot), rangeOf(world, slot) + columns.radius[slot]);
  const near: { building: Obstacle; rank: number; distance: number }[] = [];
  buildings.gather(x - reach, y - reach, x + reach, y + reach, found);
  for (const id of found) {
    const building = obstacles.get(id) as Obstacle;
    const rank = rankOfBuilding(world, slot, building);
    const distance = rank === SPARED ? Infinity : distanceToShape(building.shape, position.x, position.y);
    if (distance <= reach) near.push({ building, rank, distance });
  }
  if (found.size > 0) found.clear();
  near.sort(
    (first, second) =>
      second.rank - first.rank || first.distance - second.distance || first.building.id - second.building.id,
  );
  const roundRobinIndex = BEST_TRIED + (roundOf(world) % Math.max(1, near.length - BEST_TRIED));
  return near.find(
    ({ building }, index) => (index < BEST_TRIED || index === roundRobinIndex) && canAttack(world, slot, building),
  )?.building;
}

function canAttack(world: OrdersContext, slot: number, building: Obstacle): boolean {
  aimAtOutline(world, slot, building, position, aim);
  return (
    hasLineOfSight(world, slot, position, undefined, aim.at) &&
    (aim.reachesFrom(position) || canGetAt(world, aim, position))
  );
}
