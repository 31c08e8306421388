// The tasks that go from point to point.

import { RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { TaskOf } from '../../../protocol/tasks.js';
import { currentPosition } from '../../body/pose.js';
import { mapPointOf, ticksIn } from '../../state/units.js';
import type { OrdersContext } from '../system.js';
import { AT_END_OF_LEG, type MoveBatch, type TaskResult } from './batch.js';
import { walkTo } from './legs.js';

/** A point on the way is passed from this many radii off, or from as far as the agent goes in this time if that is more. */
const PASSING_RADII = 1.5;
const PASSING_SECONDS = 0.2;
/** A patrol none of whose points can be reached tries again this often. */
const SECONDS_AFTER_FAILURE = 1;
/** The agent may be sped up or teleported between two updates. */
const MAX_SECONDS_BETWEEN_UPDATES = 1;
const PHASE = { fresh: 0, walking: 1, pausing: 2 } as const;

const position = new Vector3();
const goal = new Vector3();
const hit = new RayHit();

export function followPath(
  world: OrdersContext,
  slot: number,
  { points }: TaskOf<'path'>,
  batch: MoveBatch,
): TaskResult {
  const { phase, index } = world.tasks.columns;
  const outcome = world.tasks.legOutcomeOf(slot);
  const last = points.length - 1;
  if (outcome && (outcome === 'stuck' || index[slot] === last)) return outcome;
  const before = index[slot];
  if (outcome) index[slot]++;
  while (index[slot] < last && ticksUntilPassing(world, slot, points[index[slot]]) === 0) index[slot]++;
  if (phase[slot] === PHASE.fresh || index[slot] > before) {
    mapPointOf(world, points[index[slot]], goal);
    // Agents that share a path of one point get arrival slots round it.
    if (last === 0) batch.joinGroupMove(world.tasks.serialOf(slot), slot, goal);
    else walkTo(world, [slot], goal);
    phase[slot] = PHASE.walking;
  }
  return index[slot] < last ? world.tick + ticksUntilPassing(world, slot, points[index[slot]]) : AT_END_OF_LEG;
}

/** `index` counts the points that the agent has been to, over all laps. */
export function patrol(world: OrdersContext, slot: number, spec: TaskOf<'patrol'>): TaskResult {
  const { points, mode, laps = Infinity, pause = 0 } = spec;
  const { phase, index, until } = world.tasks.columns;
  const lap = mode === 'backAndForth' ? Math.max(1, 2 * points.length - 2) : points.length;
  const pointAt = (count: number): number[] => points[count % lap < points.length ? count % lap : lap - (count % lap)];
  // The last lap ends where the first began.
  const isLast = index[slot] >= laps * lap;
  if (phase[slot] === PHASE.walking) {
    const outcome = world.tasks.legOutcomeOf(slot);
    const stops = isLast || pause > 0 || points.length === 1;
    const ticksLeft = stops ? Infinity : ticksUntilPassing(world, slot, pointAt(index[slot]));
    if (!outcome && ticksLeft > 0) return Math.min(world.tick + ticksLeft, AT_END_OF_LEG);
    if (isLast || outcome === 'stuck') return outcome ?? 'arrived';
    const seconds = outcome === 'partial' || points.length === 1 ? Math.max(pause, SECONDS_AFTER_FAILURE) : pause;
    index[slot]++;
    phase[slot] = PHASE.pausing;
    until[slot] = world.tick + (seconds > 0 ? ticksIn(world, seconds) : 0);
  }
  if (world.tick < until[slot]) return until[slot];
  walkTo(world, [slot], mapPointOf(world, pointAt(index[slot]), goal));
  phase[slot] = PHASE.walking;
  return world.tick + 1;
}

/** A lower bound, which is 0 if the agent is passing the point now. */
function ticksUntilPassing(world: OrdersContext, slot: number, point: readonly number[]): number {
  const { radius, speed, isCrowded } = world.agents.columns;
  // Agents in a crowd cannot all get as near.
  const reach = Math.max(PASSING_RADII * radius[slot] * (1 + 2 * isCrowded[slot]), PASSING_SECONDS * speed[slot]);
  const gap = currentPosition(world, slot, position).distanceTo(mapPointOf(world, point, goal)) - reach;
  if (gap > 0) return ticksIn(world, Math.min(gap / (2 * speed[slot]), MAX_SECONDS_BETWEEN_UPDATES));
  // A point behind a wall is not passed, however near.
  return world.terrainOf(slot).raycast(position, goal, 0, hit) ? 0 : 1;
}
