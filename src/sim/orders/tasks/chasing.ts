// The tasks that go after other agents.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { markInCombat } from '../../lod/tiers.js';
import { memoryTicksOf } from '../../perception/sensing.js';
import { perceive, seenEnemyOf } from '../../perception/sight.js';
import { RIDING } from '../../state/columns.js';
import { NO_OUTCOME, NOBODY } from '../../state/task-table.js';
import { lengthOr, mapPointOf } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch, TaskResult } from './batch.js';
import { GUARD } from './due-tasks.js';
import { joinEscort } from './following.js';
import { distanceToGoal, isWalking, isWorthRetrying, stopWalking, walkTo } from './legs.js';
import { headFor, nextUpdate } from './moving-goal.js';
import { DEFAULT_RANGE, SIGHTING, sight } from './sightings.js';
import { joinSquad } from './squads.js';
import { isSquad, takeFacing } from './travel.js';

const DEFAULT_LEASH = 12;
/** A guard counts as at its post within this many radii. */
const POST_RADII = 3;

const position = new Vector3();
const targetAt = new Vector3();
const post = new Vector3();

export function chase(world: OrdersContext, slot: number, spec: TaskOf<'chase'>, batch: MoveBatch): TaskResult {
  const { target, range, giveUpAt, bySight = false, until } = spec;
  const { target: chased, lastSeenAt } = world.tasks.columns;
  if (chased[slot] === NOBODY) aimAt(world, slot, target);
  if (!pursue(world, slot, batch, lengthOr(world, range, DEFAULT_RANGE), bySight)) return 'targetLost';
  if (until && world.tasks.isInRange(slot)) return 'arrived';
  if (giveUpAt === undefined) return nextUpdate(world, target);
  const distance = currentPosition(world, slot, position).distanceTo(targetAt.read(lastSeenAt, slot * VECTOR_SIZE));
  return distance > lengthOr(world, giveUpAt, Infinity) ? 'targetLost' : nextUpdate(world, target);
}

/** For a task that fights whomever it meets. Returns the tick of its next update, or nothing if it has no enemy. */
export function fightOnTheWay(
  world: OrdersContext,
  slot: number,
  givenRange: number | undefined,
  batch: MoveBatch,
): number | undefined {
  const { target } = world.tasks.columns;
  const range = lengthOr(world, givenRange, DEFAULT_RANGE);
  if (target[slot] !== NOBODY && !fight(world, slot, batch, range)) disengage(world, slot);
  if (target[slot] === NOBODY && engage(world, slot)) fight(world, slot, batch, range);
  return target[slot] === NOBODY ? undefined : nextUpdate(world, target[slot]);
}

export function guard(world: OrdersContext, slot: number, spec: TaskOf<'guard'>, batch: MoveBatch): TaskResult {
  const { agents, tasks } = world;
  const { anchor, phase, target } = tasks.columns;
  const ward = spec.target === undefined ? undefined : agents.slotOf(spec.target);
  if (spec.target !== undefined && ward === undefined) return 'targetLost';
  if (ward !== undefined) currentPosition(world, ward, post);
  else if (spec.at) mapPointOf(world, spec.at, post);
  else post.read(anchor, slot * VECTOR_SIZE);
  const leash = lengthOr(world, spec.leash, DEFAULT_LEASH);
  const away = currentPosition(world, slot, position).distanceTo(post);
  if (phase[slot] === GUARD.returning && (away < leash / 2 || tasks.legOutcomeOf(slot))) phase[slot] = GUARD.watching;
  if (target[slot] === NOBODY && phase[slot] === GUARD.watching) engage(world, slot, post, leash);
  if (target[slot] !== NOBODY) {
    const range = lengthOr(world, spec.range, DEFAULT_RANGE);
    if (away <= leash && isWithin(world, target[slot], post, leash + range) && fight(world, slot, batch, range))
      return nextUpdate(world, target[slot]);
    disengage(world, slot);
    phase[slot] = GUARD.returning;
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

/** Targets the enemy that the agent sees, if there is one. Given a `centre`, the enemy must be within `reach` of it. */
function engage(world: OrdersContext, slot: number, centre?: Vector3, reach = 0): boolean {
  perceive(world, slot);
  const enemy = seenEnemyOf(world, slot);
  if (enemy === undefined || !isWithin(world, enemy, centre, reach)) return false;
  stopWalking(world, slot);
  aimAt(world, slot, enemy);
  return true;
}

/** Pursues a target that the agent chose itself, for as long as that is hostile. */
function fight(world: OrdersContext, slot: number, batch: MoveBatch, range: number): boolean {
  const { team } = world.agents.columns;
  const enemy = world.agents.slotOf(world.tasks.columns.target[slot]);
  return (
    enemy !== undefined && world.hostility.isHostile(team[slot], team[enemy]) && pursue(world, slot, batch, range, true)
  );
}

function isWithin(world: OrdersContext, id: number, centre: Vector3 | undefined, reach: number): boolean {
  const slot = world.agents.slotOf(id);
  return slot !== undefined && (!centre || currentPosition(world, slot, targetAt).distanceTo(centre) <= reach);
}

/** A new target counts as seen where it is now. `until` is the tick at which it was last seen. */
function aimAt(world: OrdersContext, slot: number, id: number): void {
  const { target, until, legOutcome, lastSeenAt } = world.tasks.columns;
  const other = world.agents.slotOf(id);
  target[slot] = id;
  until[slot] = world.tick;
  legOutcome[slot] = NO_OUTCOME;
  world.tasks.clearProgress(slot);
  if (other !== undefined) currentPosition(world, other, targetAt).write(lastSeenAt, slot * VECTOR_SIZE);
}

function disengage(world: OrdersContext, slot: number): void {
  setInRange(world, slot, false);
  stopWalking(world, slot);
  world.tasks.columns.target[slot] = NOBODY;
  world.tasks.columns.legOutcome[slot] = NO_OUTCOME;
}

/** Returns false if the target is gone, or has been out of sight for too long. */
function pursue(world: OrdersContext, slot: number, batch: MoveBatch, range: number, bySight: boolean): boolean {
  const { agents, tasks, tick } = world;
  const { until, lastSeenAt } = tasks.columns;
  const target = agents.slotOf(tasks.columns.target[slot]);
  if (target === undefined || agents.columns.riding[target] === RIDING.inside) return false;
  markInCombat(world, slot);
  markInCombat(world, target);
  const sighting = batch.sightedTarget === target ? batch.sighting : sight(world, slot, target, range, bySight);
  setInRange(world, slot, sighting === SIGHTING.inRange);
  if (sighting !== SIGHTING.hidden) {
    until[slot] = tick;
    currentPosition(world, target, targetAt).write(lastSeenAt, slot * VECTOR_SIZE);
    batch.joinPack(target, { slot, serial: tasks.serialOf(slot), range, surrounds: true });
    return true;
  }
  if (tick - until[slot] > memoryTicksOf(world, slot)) return false;
  headFor(world, slot, targetAt.read(lastSeenAt, slot * VECTOR_SIZE));
  return true;
}

function setInRange({ agents, tasks, events, tick }: OrdersContext, slot: number, isNow: boolean): void {
  const { isInRange, target } = tasks.columns;
  if (isInRange[slot] === Number(isNow)) return;
  isInRange[slot] = Number(isNow);
  events.raise(isNow ? 'inRange' : 'outOfRange', tick, tasks.orderOf(slot), agents.columns.id[slot], target[slot]);
}
