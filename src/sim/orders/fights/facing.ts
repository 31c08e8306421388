// A fighter that stands turns to its target.

import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { turnToward } from '../../body/motion.js';
import { currentPosition } from '../../body/pose.js';
import { wake } from '../../body/sleep.js';
import type { OrdersContext } from '../system.js';
import type { FrozenTasks } from '../tasks/task-view.js';

/** The cosine of 2 degrees. A smaller turn would wake the agent for nothing that a player could see. */
const AIMED = 0.9994;

const position = new Vector3();

export function mustTurn(world: FrozenTasks, slot: number, to: Vector3): boolean {
  const { heading, facing, isFacing, turnRadius } = world.agents.columns;
  const { x, y } = currentPosition(world, slot, position);
  const now = isFacing[slot] === 1 ? facing : heading;
  const along = (to.x - x) * now[2 * slot] + (to.y - y) * now[2 * slot + 1];
  return turnRadius[slot] === 0 && along < AIMED * lengthOf(to.x - x, to.y - y);
}

export function face(world: OrdersContext, slot: number, to: Vector3): void {
  if (!mustTurn(world, slot, to)) return;
  const { x, y } = currentPosition(world, slot, position);
  const distance = lengthOf(to.x - x, to.y - y);
  wake(world, slot);
  turnToward(world, slot, [(to.x - x) / distance + 0, (to.y - y) / distance + 0]);
}
