// Fleeing. It goes by straight legs where it can, which need no search.

import { lengthOf } from '../../../core/geometry.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { chanceFor, lengthOr, mapPointOf, ticksIn } from '../../state/units.js';
import { MAX_SHORTCUT } from '../moves.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch, TaskResult } from './batch.js';
import { distanceToGoal, isWalking, stopWalking, walkTo } from './legs.js';
import { joinSquad, middleMemberOf } from './squads.js';
import { PURPOSE, stopShort } from './straight-legs.js';
import { isSquad } from './travel.js';

const DEFAULT_FLIGHT = 15;
const SECONDS_BETWEEN_FLEE_UPDATES = 0.5;
/** A straight flight must gain this share of its length. Otherwise the agent is cornered, and searches for a way round. */
const MIN_GAIN = 0.4;
/** An agent that covers this share of what it could in the time allowed is not stuck. */
const MIN_PACE = 0.25;
const REFUGES_TRIED = 12;
/** The cosines and sines of the turns that are tried from straight away, the smallest first. */
const TURNS = [1, Math.sqrt(3) / 2, 0.5, 0].flatMap((cosine) => {
  const sine = Math.sqrt(1 - cosine * cosine);
  return sine === 0
    ? [[cosine, 0]]
    : [
        [cosine, sine],
        [cosine, -sine],
      ];
});

const position = new Vector3();
const centre = new Vector3();
const goal = new Vector3();
const best = new Vector3();

/** `until` is when it gives up, unless it has got well away from its `anchor` by then. */
export function flee(world: OrdersContext, slot: number, spec: TaskOf<'flee'>, batch: MoveBatch): TaskResult {
  if (!findThreat(world, spec)) return 'targetLost';
  const wanted = lengthOr(world, spec.distance, DEFAULT_FLIGHT);
  const isInSquad = isSquad(spec);
  const isSafe = currentPosition(world, slot, position).distanceTo(centre) >= wanted;
  // A member of a squad goes on to its place.
  if (isSafe && !(isInSquad && isWalking(world, slot))) return 'arrived';
  if (!isSafe && isGettingNowhere(world, slot, spec, position, wanted)) return 'stuck';
  if (isInSquad) return joinSquad(world, slot, batch);
  if (!isLegGood(world, slot, wanted)) {
    if (findSafety(world, slot, wanted)) walkTo(world, [slot], best);
    else stopWalking(world, slot);
  }
  return world.tick + ticksIn(world, SECONDS_BETWEEN_FLEE_UPDATES);
}

/** The squad's middle goes so much further that its rear is safe too. */
export function fleeAsSquad(world: OrdersContext, members: number[], spec: TaskOf<'flee'>): void {
  findThreat(world, spec);
  const middle = middleMemberOf(world, members);
  const wanted = lengthOr(world, spec.distance, DEFAULT_FLIGHT);
  const distanceOf = (slot: number): number => currentPosition(world, slot, position).distanceTo(centre);
  const nearest = members.reduce((least, slot) => Math.min(least, distanceOf(slot)), Infinity);
  const depth = distanceOf(middle) - nearest;
  if (nearest >= wanted || members.some((slot) => isLegGood(world, slot, wanted))) return;
  if (findSafety(world, middle, wanted + depth)) walkTo(world, members, { ...spec, goal: best });
  else for (const slot of members) stopWalking(world, slot);
}

/** Leaves its position in `centre`, unless it is gone. */
function findThreat(world: OrdersContext, { from, target }: TaskOf<'flee'>): boolean {
  const threat = target === undefined ? undefined : world.agents.slotOf(target);
  if (threat !== undefined) currentPosition(world, threat, centre);
  else if (from) mapPointOf(world, from, centre);
  return threat !== undefined || from !== undefined;
}

/** Short of safety, a leg stands while it has a second's run to gain. */
function isLegGood(world: OrdersContext, slot: number, wanted: number): boolean {
  const reach = currentPosition(world, slot, position).distanceTo(centre) + world.agents.columns.speed[slot];
  return isWalking(world, slot) && distanceToGoal(world, slot, centre) >= Math.min(wanted, reach);
}

/** Leaves the goal of the next leg in `best`, unless the agent is cornered. */
function findSafety(world: OrdersContext, slot: number, wanted: number): boolean {
  const distance = currentPosition(world, slot, position).distanceTo(centre);
  const length = Math.min(wanted - distance + 2 * world.agents.columns.radius[slot] + 1, MAX_SHORTCUT);
  return (
    findFlight(world, slot, position, centre, length, best) || findRefuge(world, slot, position, centre, wanted, best)
  );
}

/** An agent that is being chased gains no distance, and is not stuck while it runs. Nor is one that a force holds back. */
function isGettingNowhere(
  world: OrdersContext,
  slot: number,
  spec: TaskOf<'flee'>,
  at: Vector3,
  wanted: number,
): boolean {
  const { anchor, until } = world.tasks.columns;
  const { speed, slowing } = world.agents.columns;
  const { stuckSeconds } = world.settings;
  const pace = Math.min(speed[slot], lengthOr(world, spec.speed, Infinity));
  const run = at.distanceTo(goal.read(anchor, slot * VECTOR_SIZE));
  if (until[slot] === 0 || slowing[slot] > 0 || run > Math.min(wanted / 2, MIN_PACE * pace * stuckSeconds)) {
    until[slot] = world.tick + ticksIn(world, stuckSeconds);
    at.write(anchor, slot * VECTOR_SIZE);
  }
  return world.tick >= until[slot];
}

/** Leaves in `out` the end of the straight run that gets furthest from `threat`. */
function findFlight(
  world: OrdersContext,
  slot: number,
  from: Vector3,
  threat: Vector3,
  length: number,
  out: Vector3,
): boolean {
  const { heading } = world.agents.columns;
  const apart = lengthOf(from.x - threat.x, from.y - threat.y);
  const awayX = apart > 0 ? (from.x - threat.x) / apart : heading[2 * slot];
  const awayY = apart > 0 ? (from.y - threat.y) / apart : heading[2 * slot + 1];
  const least = from.distanceTo(threat) + MIN_GAIN * length;
  let furthest = least;
  for (const [cosine, sine] of TURNS) {
    const [x, y] = [awayX * cosine - awayY * sine, awayY * cosine + awayX * sine];
    const isClear = stopShort(world, slot, from, goal.set(from.x + x * length, from.y + y * length, from.height));
    if (goal.distanceTo(threat) <= furthest) continue;
    furthest = out.copy(goal).distanceTo(threat);
    if (isClear) break;
  }
  return furthest > least;
}

/** Leaves in `out` the nearest of a few safe positions that can be walked to or, with none, the safest. Costly ground counts as further. */
function findRefuge(
  world: OrdersContext,
  slot: number,
  from: Vector3,
  threat: Vector3,
  wanted: number,
  out: Vector3,
): boolean {
  const { id, radius } = world.agents.columns;
  const random = chanceFor(world, id[slot], PURPOSE.flee);
  const terrain = world.terrainOf(slot);
  const ownCost = terrain.costAt(from);
  const walkOf = (vector: Vector3): number => vector.distanceTo(from) * Math.max(1, terrain.costAt(vector) / ownCost);
  const worthOf = (vector: Vector3): number =>
    Math.min(vector.distanceTo(threat), wanted + 1) - walkOf(vector) / (4 * wanted);
  const least = worthOf(from) + 1;
  let most = least;
  for (let tries = 0; tries < REFUGES_TRIED; tries++) {
    if (terrain.randomPoint(random, radius[slot], from, 2 * wanted, goal) && worthOf(goal) > most)
      most = worthOf(out.copy(goal));
  }
  return most > least;
}
