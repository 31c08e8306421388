// Wandering. It goes by straight legs where it can, which need no search.

import { lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { NO_OUTCOME } from '../../state/task-table.js';
import { chanceFor, lengthOr, mapPointOf, ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, type TaskResult } from './batch.js';
import { isWalking, walkTo } from './legs.js';
import { PURPOSE, stopShort } from './straight-legs.js';

const DEFAULT_WANDER_RADIUS = 8;
const DEFAULT_PAUSE = [1, 4] as const;

const position = new Vector3();
const centre = new Vector3();
const goal = new Vector3();
const hit = new RayHit();

/** `index` counts its legs. */
export function wander(world: OrdersContext, slot: number, spec: TaskOf<'wander'>): TaskResult {
  const { home, radius: given, pause: [least, most] = DEFAULT_PAUSE } = spec;
  const { id, radius: radii } = world.agents.columns;
  const { anchor, index, legOutcome } = world.tasks.columns;
  if (isWalking(world, slot)) return AT_END_OF_LEG;
  const random = chanceFor(world, id[slot], PURPOSE.wander);
  if (legOutcome[slot] !== NO_OUTCOME) {
    legOutcome[slot] = NO_OUTCOME;
    return world.tick + ticksIn(world, least + (most - least) * random());
  }
  const radius = lengthOr(world, given, DEFAULT_WANDER_RADIUS);
  if (home) mapPointOf(world, home, centre);
  else centre.read(anchor, slot * VECTOR_SIZE);
  currentPosition(world, slot, position);
  const isOutside = lengthOf(position.x - centre.x, position.y - centre.y) > radius + radii[slot];
  // At first, a home that is near may still be behind a wall or on another storey.
  const isApart = index[slot]++ === 0 && !world.terrainOf(slot).raycast(position, centre, 0, hit);
  if (isOutside || isApart) {
    walkTo(world, [slot], centre);
    return AT_END_OF_LEG;
  }
  let [x, y] = [1, 1];
  while (x * x + y * y > 1) [x, y] = [2 * random() - 1, 2 * random() - 1];
  goal.set(centre.x + x * radius, centre.y + y * radius, position.height);
  stopShort(world, slot, position, goal);
  walkTo(world, [slot], goal);
  return AT_END_OF_LEG;
}
