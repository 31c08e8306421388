// Fleeing. It goes by straight legs where it can, which need no search.

import { lengthOf } from '../../../core/geometry.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { chanceFor, lengthOr, mapPointOf, ticksIn } from '../../state/units.js';
import { MAX_SHORTCUT } from '../moves.js';
import type { OrdersContext } from '../system.js';
import type { TaskResult } from './batch.js';
import { distanceToGoal, isWalking, stopWalking, walkTo } from './legs.js';
import { PURPOSE, stopShort } from './straight-legs.js';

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
export function flee(world: OrdersContext, slot: number, spec: TaskOf<'flee'>): TaskResult {
  const { agents, tick } = world;
  const { from, target, distance: given } = spec;
  const threat = target === undefined ? undefined : agents.slotOf(target);
  if (target !== undefined && threat === undefined) return 'targetLost';
  if (threat === undefined) mapPointOf(world, from as number[], centre);
  else currentPosition(world, threat, centre);
  const wanted = lengthOr(world, given, DEFAULT_FLIGHT);
  const distance = currentPosition(world, slot, position).distanceTo(centre);
  if (distance >= wanted) return 'arrived';
  if (isGettingNowhere(world, slot, spec, position, wanted)) return 'stuck';
  const { radius, speed } = agents.columns;
  // Short of safety, a leg stands while it has a second's run to gain.
  const isLegGood =
    isWalking(world, slot) && distanceToGoal(world, slot, centre) >= Math.min(wanted, distance + speed[slot]);
  if (!isLegGood) {
    const length = Math.min(wanted - distance + 2 * radius[slot] + 1, MAX_SHORTCUT);
    const isFound =
      findFlight(world, slot, position, centre, length, best) ||
      findRefuge(world, slot, position, centre, wanted, best);
    if (isFound) walkTo(world, [slot], best);
    else stopWalking(world, slot);
  }
  return tick + ticksIn(world, SECONDS_BETWEEN_FLEE_UPDATES);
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
