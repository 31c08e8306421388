// Going after one target, whether the order names it or the fighter has chosen it.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { RangeEvent, TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { markInCombat } from '../../lod/tiers.js';
import { memoryTicksOf } from '../../perception/sensing.js';
import { RIDING } from '../../state/columns.js';
import { FIRST_OBSTACLE_TARGET, MANOEUVRE, NO_OUTCOME, NOBODY } from '../../state/task-table.js';
import { lengthOr } from '../../state/units.js';
import { setFooting } from '../columns.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch, TaskResult } from '../tasks/batch.js';
import { headFor } from '../tasks/moving-goal.js';
import { nextUpdate } from '../tasks/update-times.js';
import { rangeOf, targetSlotOf } from './aim.js';
import { face } from './facing.js';
import { chooseOtherSide, obstacleTargetOf, sightObstacle } from './obstacle-targets.js';
import { SIGHTING, sight } from './sightings.js';

const position = new Vector3();
const targetAt = new Vector3();

export function chase(world: OrdersContext, slot: number, spec: TaskOf<'chase'>, batch: MoveBatch): TaskResult {
  const { giveUpAt, bySight = false, until } = spec;
  const target = spec.target ?? FIRST_OBSTACLE_TARGET + (spec.obstacle as number);
  if (world.tasks.columns.target[slot] === NOBODY) setTarget(world, slot, target);
  const sighting = track(world, slot, batch, bySight);
  if (sighting === undefined) return 'targetLost';
  if (until && sighting === SIGHTING.inRange) {
    face(world, slot, lastSeenOf(world, slot));
    return 'arrived';
  }
  if (
    giveUpAt !== undefined &&
    currentPosition(world, slot, position).distanceTo(lastSeenOf(world, slot)) > lengthOr(world, giveUpAt, Infinity)
  )
    return 'targetLost';
  return pursue(world, slot, batch, sighting);
}

/** Valid until the next call. */
export function lastSeenOf({ tasks }: OrdersContext, slot: number): Vector3 {
  return targetAt.read(tasks.columns.lastSeenAt, slot * VECTOR_SIZE);
}

/** A new target counts as seen where it is now. `until` is the tick at which it was last seen. */
export function setTarget(world: OrdersContext, slot: number, id: number): void {
  const { target, until, legOutcome, lastSeenAt, isTargetUnreachable, manoeuvre } = world.tasks.columns;
  setInRange(world, slot, false);
  target[slot] = id;
  legOutcome[slot] = NO_OUTCOME;
  isTargetUnreachable[slot] = 0;
  if (manoeuvre[slot] === MANOEUVRE.waits) manoeuvre[slot] = MANOEUVRE.none;
  world.tasks.clearProgress(slot);
  if (id === NOBODY) return;
  until[slot] = world.tick;
  const other = targetSlotOf(world, slot);
  if (other !== undefined) currentPosition(world, other, targetAt).write(lastSeenAt, slot * VECTOR_SIZE);
}

/** Takes in the sighting of the target, and returns it. Returns nothing if the target is gone, or has been out of sight for too long. */
export function track(world: OrdersContext, slot: number, batch: MoveBatch, bySight: boolean): number | undefined {
  const obstacle = obstacleTargetOf(world, slot);
  const sighting = obstacle ? sightObstacle(world, slot, obstacle) : sightAgent(world, slot, batch, bySight);
  if (sighting === undefined) return undefined;
  markInCombat(world, slot);
  setInRange(world, slot, sighting === SIGHTING.inRange);
  const { until } = world.tasks.columns;
  if (sighting !== SIGHTING.hidden) until[slot] = world.tick;
  return world.tick - until[slot] > memoryTicksOf(world, slot) ? undefined : sighting;
}

/** For a target that has just been tracked. Returns the tick of the next update. */
export function pursue(world: OrdersContext, slot: number, batch: MoveBatch, sighting: number): number {
  const { tasks } = world;
  const target = tasks.columns.target[slot];
  if (sighting === SIGHTING.hidden) {
    setFooting(world, slot, 'loose');
    tasks.columns.manoeuvre[slot] = MANOEUVRE.none;
    headFor(world, slot, lastSeenOf(world, slot));
  } else {
    const chaser = { slot, serial: tasks.serialOf(slot), range: rangeOf(world, slot), surrounds: true };
    batch.joinPack(targetSlotOf(world, slot) ?? target, chaser);
  }
  return nextUpdate(world, target);
}

/** One that has chosen its own target only lets it go, at its next update. */
export function reportNoWay(world: OrdersContext, slot: number): void {
  const { tasks } = world;
  const obstacle = tasks.choosesTargets(slot) ? undefined : obstacleTargetOf(world, slot);
  if ((obstacle && chooseOtherSide(world, slot, obstacle)) || tasks.columns.isTargetUnreachable[slot] === 1) return;
  tasks.columns.isTargetUnreachable[slot] = 1;
  if (!tasks.choosesTargets(slot)) raise(world, slot, 'targetUnreachable');
}

function sightAgent(world: OrdersContext, slot: number, batch: MoveBatch, bySight: boolean): number | undefined {
  const { riding, radius } = world.agents.columns;
  const { lastSeenAt, targetRadius } = world.tasks.columns;
  const target = targetSlotOf(world, slot);
  if (target === undefined || riding[target] === RIDING.inside) return undefined;
  markInCombat(world, target);
  const sighting = batch.sightedTarget === target ? batch.sighting : sight(world, slot, target, bySight);
  if (sighting !== SIGHTING.hidden) currentPosition(world, target, targetAt).write(lastSeenAt, slot * VECTOR_SIZE);
  targetRadius[slot] = radius[target];
  return sighting;
}

function setInRange(world: OrdersContext, slot: number, isNow: boolean): void {
  const { isInRange, isTargetUnreachable } = world.tasks.columns;
  if (isInRange[slot] === Number(isNow)) return;
  isInRange[slot] = Number(isNow);
  isTargetUnreachable[slot] = 0;
  if (world.agents.columns.isPlanted[slot] === 1) setFooting(world, slot, 'firm');
  raise(world, slot, isNow ? 'inRange' : 'outOfRange');
}

function raise({ agents, tasks, events, tick }: OrdersContext, slot: number, type: RangeEvent['type']): void {
  events.raise(type, tick, tasks.orderOf(slot), agents.columns.id[slot], tasks.columns.target[slot]);
}
