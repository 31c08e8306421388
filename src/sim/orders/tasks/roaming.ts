// The tasks that choose their own goals: wandering and fleeing. Both go by straight legs where they can, which need no search.

import { lengthOf } from '../../../core/geometry.js';
import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import type { Task } from '../../state/task-table.js';
import { chanceFor, lengthOr, mapPointOf, ticksIn } from '../../state/units.js';
import { MAX_SHORTCUT } from '../moves.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, distanceToGoal, isWalking, stopWalking, type TaskResult, walkTo } from './legs.js';

const DEFAULT_WANDER_RADIUS = 8;
const DEFAULT_PAUSE = [1, 4] as const;
/** A leg that meets a wall ends this share of the way there. */
const SHORT_OF_WALL = 0.8;
const DEFAULT_FLIGHT = 15;
const SECONDS_BETWEEN_LOOKS_BACK = 0.5;
/** A straight flight must gain this share of its length. Otherwise the agent is cornered, and looks for a way round. */
const MIN_GAIN = 0.4;
/** One that covers this share of what it could in the time allowed is not stuck. */
const MIN_PACE = 0.25;
const REFUGES_TRIED = 12;
/** The cosines and sines of the turns that it tries from straight away, the least first. */
const TURNS = [1, Math.sqrt(3) / 2, 0.5, 0].flatMap((cosine) => {
  const sine = Math.sqrt(1 - cosine * cosine);
  return sine === 0
    ? [[cosine, 0]]
    : [
        [cosine, sine],
        [cosine, -sine],
      ];
});
const PURPOSE = { wander: 1, flee: 2 } as const;

const position = new Vector3();
const centre = new Vector3();
const goal = new Vector3();
const best = new Vector3();
const hit = new RayHit();

/** `index` counts its legs. */
export function wander(world: OrdersContext, slot: number, task: Task<TaskOf<'wander'>>): TaskResult {
  const { home, radius: given, pause: [least, most] = DEFAULT_PAUSE } = task.spec;
  const { id, radius: radii } = world.agents.columns;
  if (isWalking(world, slot)) return AT_END_OF_LEG;
  const random = chanceFor(world, id[slot], PURPOSE.wander);
  if (task.legOutcome) {
    task.legOutcome = undefined;
    return world.tick + ticksIn(world, least + (most - least) * random());
  }
  const radius = lengthOr(world, given, DEFAULT_WANDER_RADIUS);
  if (home) mapPointOf(world, home, centre);
  else centre.readTuple(task.anchor);
  currentPosition(world, slot, position);
  const isOutside = lengthOf(position.x - centre.x, position.y - centre.y) > radius + radii[slot];
  // At first, a home that is near may still be behind a wall or on another storey.
  const isApart = task.index++ === 0 && !world.terrainOf(slot).raycast(position, centre, 0, hit);
  if (isOutside || isApart) {
    walkTo(world, slot, task, centre);
    return AT_END_OF_LEG;
  }
  let [x, y] = [1, 1];
  while (x * x + y * y > 1) [x, y] = [2 * random() - 1, 2 * random() - 1];
  goal.set(centre.x + x * radius, centre.y + y * radius, position.height);
  walkTo(world, slot, task, stopShort(world, slot, goal));
  return AT_END_OF_LEG;
}

/** `until` is when it gives up, unless it has got well away from its `anchor` by then. */
export function flee(world: OrdersContext, slot: number, task: Task<TaskOf<'flee'>>): TaskResult {
  const { agents, tick } = world;
  const { from, target, distance: given } = task.spec;
  const threat = target === undefined ? undefined : agents.slotOf(target);
  if (target !== undefined && threat === undefined) return 'targetLost';
  if (threat === undefined) mapPointOf(world, from as number[], centre);
  else currentPosition(world, threat, centre);
  const wanted = lengthOr(world, given, DEFAULT_FLIGHT);
  const distance = currentPosition(world, slot, position).distanceTo(centre);
  if (distance >= wanted) return 'arrived';
  if (isGettingNowhere(world, slot, task, wanted)) return 'stuck';
  const { radius, speed } = agents.columns;
  // Short of safety, a leg stands while it has a second's run to gain.
  const isLegGood =
    isWalking(world, slot) && distanceToGoal(world, slot, centre) >= Math.min(wanted, distance + speed[slot]);
  if (!isLegGood) {
    const length = Math.min(wanted - distance + 2 * radius[slot] + 1, MAX_SHORTCUT);
    if (findFlight(world, slot, length) || findRefuge(world, slot, wanted)) walkTo(world, slot, task, best);
    else stopWalking(world, slot);
  }
  return tick + ticksIn(world, SECONDS_BETWEEN_LOOKS_BACK);
}

/** One that is being chased gains nothing, and is not stuck for as long as it runs. Nor is one that a force holds back. */
function isGettingNowhere(world: OrdersContext, slot: number, task: Task, wanted: number): boolean {
  const { speed, slowing } = world.agents.columns;
  const { stuckSeconds } = world.settings;
  const pace = Math.min(speed[slot], lengthOr(world, task.spec.speed, Infinity));
  const run = position.distanceTo(goal.readTuple(task.anchor));
  if (task.until === 0 || slowing[slot] > 0 || run > Math.min(wanted / 2, MIN_PACE * pace * stuckSeconds)) {
    task.until = world.tick + ticksIn(world, stuckSeconds);
    task.anchor = position.toTuple();
  }
  return world.tick >= task.until;
}

/** Leaves in `best` the end of the straight run from `position` that gets furthest from `centre`. */
function findFlight(world: OrdersContext, slot: number, length: number): boolean {
  const { heading } = world.agents.columns;
  const apart = lengthOf(position.x - centre.x, position.y - centre.y);
  const awayX = apart > 0 ? (position.x - centre.x) / apart : heading[2 * slot];
  const awayY = apart > 0 ? (position.y - centre.y) / apart : heading[2 * slot + 1];
  const least = position.distanceTo(centre) + MIN_GAIN * length;
  let furthest = least;
  for (const [cosine, sine] of TURNS) {
    const [x, y] = [awayX * cosine - awayY * sine, awayY * cosine + awayX * sine];
    stopShort(world, slot, goal.set(position.x + x * length, position.y + y * length, position.height));
    if (goal.distanceTo(centre) <= furthest) continue;
    furthest = best.copy(goal).distanceTo(centre);
    if (hit.fraction === 1) break;
  }
  return furthest > least;
}

/** Leaves in `best` the nearest of a few safe positions that can be walked to or, with none, the safest. */
function findRefuge(world: OrdersContext, slot: number, wanted: number): boolean {
  const { id, radius } = world.agents.columns;
  const random = chanceFor(world, id[slot], PURPOSE.flee);
  const worthOf = (vector: Vector3): number =>
    Math.min(vector.distanceTo(centre), wanted + 1) - vector.distanceTo(position) / (4 * wanted);
  const least = worthOf(position) + 1;
  let most = least;
  for (let tries = 0; tries < REFUGES_TRIED; tries++) {
    if (world.terrainOf(slot).randomPoint(random, radius[slot], position, 2 * wanted, goal) && worthOf(goal) > most)
      most = worthOf(best.copy(goal));
  }
  return most > least;
}

/** Moves a goal back to where the agent can walk straight from `position`. */
function stopShort(world: OrdersContext, slot: number, to: Vector3): Vector3 {
  const terrain = world.terrainOf(slot);
  const radius = world.agents.columns.radius[slot];
  terrain.raycast(position, to, radius, hit);
  if (hit.fraction === 1) return to.copy(hit.at);
  const share = SHORT_OF_WALL * hit.fraction;
  const [offsetX, offsetY] = [(to.x - position.x) * share, (to.y - position.y) * share];
  terrain.slide(to.copy(position), offsetX, offsetY, radius);
  return to;
}
