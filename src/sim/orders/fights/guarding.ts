// A guard keeps to a post or a ward, and fights those who come within its leash.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { NOBODY } from '../../state/task-table.js';
import { mapPointOf } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch, TaskResult } from '../tasks/batch.js';
import { GUARD } from '../tasks/due-tasks.js';
import { joinEscort } from '../tasks/following.js';
import { distanceToGoal, isWalking, isWorthRetrying, walkTo } from '../tasks/legs.js';
import { joinSquad } from '../tasks/squads.js';
import { isSquad, takeFacing } from '../tasks/travel.js';
import { nextUpdate } from '../tasks/update-times.js';
import { fight } from './engaging.js';
import { leashOf } from './leash.js';

/** A guard counts as at its post within this many radii. */
const POST_RADII = 3;

const position = new Vector3();
const post = new Vector3();

export function guard(world: OrdersContext, slot: number, spec: TaskOf<'guard'>, batch: MoveBatch): TaskResult {
  const { agents, tasks } = world;
  const { anchor, phase, target, leashFrom } = tasks.columns;
  const ward = spec.target === undefined ? undefined : agents.slotOf(spec.target);
  if (spec.target !== undefined && ward === undefined) return 'targetLost';
  if (ward !== undefined) currentPosition(world, ward, post);
  else if (spec.at) mapPointOf(world, spec.at, post);
  else post.read(anchor, slot * VECTOR_SIZE);
  post.write(leashFrom, slot * VECTOR_SIZE);
  const away = currentPosition(world, slot, position).distanceTo(post);
  const isBack = away < leashOf(world, slot) / 2 || tasks.legOutcomeOf(slot) !== undefined;
  if (phase[slot] === GUARD.returning && isBack) phase[slot] = GUARD.watching;
  if (phase[slot] === GUARD.watching) {
    const hadTarget = target[slot] !== NOBODY;
    const next = fight(world, slot, batch);
    if (next !== undefined) return next;
    if (hadTarget) phase[slot] = GUARD.returning;
  }
  if (ward !== undefined) return joinEscort(world, slot, ward, undefined, batch);
  if (isSquad(spec)) return joinSquad(world, slot, batch);
  if (mustReturn(world, slot, post, away)) {
    if (spec.at) batch.joinGroupMove(tasks.serialOf(slot), slot, post);
    else walkTo(world, [slot], post);
  } else if (!isWalking(world, slot)) {
    takeFacing(world, slot);
  }
  return nextUpdate(world, slot);
}

/** Guards of one post stand round it, so a guard that has come as near as it can stays there. */
function mustReturn(world: OrdersContext, slot: number, to: Vector3, away: number): boolean {
  if (isWalking(world, slot) || away <= POST_RADII * world.agents.columns.radius[slot]) return false;
  return !world.tasks.legOutcomeOf(slot) || distanceToGoal(world, slot, to) !== 0 || isWorthRetrying(world, slot);
}
