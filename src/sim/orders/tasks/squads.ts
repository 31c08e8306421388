// A squad is the agents of one task that walk each leg as one group move, so that they keep their formation and pace.
// Its members update in the same tick. One that is in a fight is away, and the rest go on without it.

import { addToList } from '../../../core/lists.js';
import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { nextTickOfPeriod, ticksIn } from '../../state/units.js';
import type { MoveSpec } from '../moves.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch } from './batch.js';
import { isWalking, walkTo } from './legs.js';
import { SECONDS_BETWEEN_UPDATES } from './update-times.js';

/** In a battle members come back one by one, and each forming costs a plan for all. */
const UPDATES_BETWEEN_FORMINGS = 5;

/** Returns the tick of the member's next update. A task's first update does not wait for the squad's turn. */
export function joinSquad(world: OrdersContext, slot: number, batch: MoveBatch): number {
  const { tasks } = world;
  const serial = tasks.serialOf(slot);
  if (tasks.columns.dueAt[slot] === 0 || isTurn(world, serial, 1)) addToList(batch.squads, serial, slot);
  return nextTickOfPeriod(world, ticksIn(world, SECONDS_BETWEEN_UPDATES), serial);
}

/** Gives all the members a new leg, if any has come back without one or they have set off at different times. */
export function keepFormed(world: OrdersContext, members: number[], leg: MoveSpec): void {
  const { order } = world.agents.columns;
  const needsLeg = (slot: number): boolean => !isWalking(world, slot) && !world.tasks.legOutcomeOf(slot);
  if (!members.every(needsLeg)) {
    if (!isTurn(world, world.tasks.serialOf(members[0]), UPDATES_BETWEEN_FORMINGS)) return;
    const walkers = members.filter((slot) => isWalking(world, slot));
    if (!members.some(needsLeg) && walkers.every((slot) => order[slot] === order[walkers[0]])) return;
  }
  walkTo(world, members, leg);
}

/** The member that is nearest to the middle of the squad, and so chooses its goal. */
export function middleMemberOf(world: OrdersContext, members: readonly number[]): number {
  const points = members.map((slot) => currentPosition(world, slot, new Vector3()));
  const middle = new Vector3(0, 0, 0);
  for (const { x, y, height } of points)
    middle.set(middle.x + x / points.length, middle.y + y / points.length, middle.height + height / points.length);
  const distances = points.map((point) => point.distanceTo(middle));
  return members[distances.reduce((best, distance, index) => (distance < distances[best] ? index : best), 0)];
}

function isTurn(world: OrdersContext, serial: number, updates: number): boolean {
  return (world.tick + serial) % (updates * ticksIn(world, SECONDS_BETWEEN_UPDATES)) === 0;
}
