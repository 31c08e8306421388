// Ways round the agents who will not make way: those on hold or planted in a fight, and idle ones of other teams.

import { lengthOf } from '../../../core/geometry.js';
import { sizeClassOfLayer } from '../../../nav/nav-map.js';
import { type Obstacle, WALL } from '../../../nav/obstacles/obstacle.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { collidesWith } from '../../state/collisions.js';
import { DETOUR } from '../../state/columns.js';
import type { NavigationContext } from '../system.js';
import { requestRoute, setDetourState, setDetourTries } from '../transitions.js';
import { type Barrier, findBarriers } from './barriers.js';

/** Stalled agents within one square of this side share their view of the blockers. */
const SQUARE_SIDE = 16;
/** Blockers count within this of the square, and twice as far at each further try, so that no two gates are tried in turn for ever. */
const FIRST_REACH = 24;
export const MAX_TRIES = 5;
/** Getting this much nearer than where it was last held up, an agent has its tries again. */
const FRESH_START = 16;
/** The nearest so many. Each is a wall for the detour's job. */
const MAX_BLOCKERS = 400;
/** Above every id that a caller can give. */
const FIRST_BLOCKER_ID = 0x1_0000_0000;
export const MICROS_PER_BLOCKER = 20;
/** A waypoint nearer than this may lie among the blockers. */
const MIN_DETOUR = 4;
/** Melee stands within so many of its target's radii of that one's centre. */
const SURROUNDING_RADII = 4;
const OPPOSITE_COSINE = -0.5;

const here = new Vector3();
const waypoint = new Vector3();

/** Asks for a way round whatever stands near a stalled agent. Returns false if it has tried enough. */
export function requestDetour(world: NavigationContext, slot: number): boolean {
  const { detours, detouredAt, bestRemaining } = world.agents.columns;
  if (isSurrounded(world, slot)) return true;
  if (detours[slot] === 0 || bestRemaining[slot] < detouredAt[slot] - FRESH_START) setDetourTries(world, slot, 0);
  if (detours[slot] === MAX_TRIES) return false;
  setDetourTries(world, slot, detours[slot] + 1);
  setDetourState(world, slot, 'wanted');
  requestRoute(world, slot);
  return true;
}

/** Whether enemies who fight stand close on opposite sides of the agent. No way leads round those, and they would move with it. */
function isSurrounded({ agents, hostility }: NavigationContext, slot: number): boolean {
  const { isPlanted, team, radius } = agents.columns;
  const { x, y } = agents.storedPosition(slot, here);
  const sides: [number, number][] = [];
  for (const other of agents.sleepers.listAround(x, y, SURROUNDING_RADII * radius[slot])) {
    if (isPlanted[other] === 0 || !hostility.isHostile(team[other], team[slot])) continue;
    const distance = agents.storedPosition(other, waypoint).distanceTo(here);
    if (distance - radius[other] <= SURROUNDING_RADII * radius[slot])
      sides.push([(waypoint.x - x) / distance, (waypoint.y - y) / distance]);
  }
  return sides.some(([firstX, firstY]) =>
    sides.some(([secondX, secondY]) => firstX * secondX + firstY * secondY < OPPOSITE_COSINE),
  );
}

/** A detour leads to the end of the agent's route. One along a graph is joined again at its next waypoint. */
export function findDetourGoal(world: NavigationContext, slot: number, out: Vector3): void {
  const vectors = graphRouteOf(world, slot);
  world.agents.storedPosition(slot, here);
  for (let at = 0; at < vectors.length; at += VECTOR_SIZE)
    if (out.read(vectors, at).distanceTo(here) >= MIN_DETOUR) return;
  world.agents.routes.lastOf(slot, out);
}

/** The packed positions of the route that follow a detour's goal. Undefined if the route no longer leads there. */
export function routeBeyond(world: NavigationContext, slot: number, goal: Vector3): Float64Array | undefined {
  const vectors = graphRouteOf(world, slot);
  for (let at = 0; at < vectors.length; at += VECTOR_SIZE)
    if (waypoint.read(vectors, at).distanceTo(goal) === 0) return vectors.subarray(at + VECTOR_SIZE);
  return vectors.length === 0 ? vectors : undefined;
}

/** Empty for an order that keeps to no graph. */
function graphRouteOf({ agents: { columns, routes }, orders }: NavigationContext, slot: number): Float64Array {
  if (orders.styles.of(columns.order[slot]).graph === undefined) return new Float64Array(0);
  return routes.waypointsAhead(slot);
}

/** The agent keeps a try, so that having none left and no detour means that the last one failed. */
export function dropDetour(world: NavigationContext, slot: number): void {
  setDetourState(world, slot, 'none');
  if (world.agents.columns.detours[slot] === MAX_TRIES) setDetourTries(world, slot, MAX_TRIES - 1);
}

/** Whether somebody blocks near the agent, and all its tries at a way round have failed. */
export function isShutOut(world: NavigationContext, slot: number): boolean {
  const { columns, sleepers } = world.agents;
  if (columns.detours[slot] < MAX_TRIES || columns.detourState[slot] !== DETOUR.none) return false;
  const { x, y } = world.agents.storedPosition(slot, here);
  return sleepers.listAround(x, y, FIRST_REACH).some((other) => blocks(world, other, slot));
}

export function blocks(world: NavigationContext, sleeper: number, slot: number): boolean {
  const { columns } = world.agents;
  const { holding, isPlanted, speed, team } = columns;
  // A fighter finds its own way round friends who are planted, with no search.
  const isInWay =
    holding[sleeper] === 1 || speed[sleeper] === 0 || (isPlanted[sleeper] === 1 && !isFighting(world, slot));
  return (isInWay || !world.hostility.areFriends(team[sleeper], team[slot])) && collidesWith(columns, slot, sleeper);
}

function isFighting({ tasks }: NavigationContext, slot: number): boolean {
  return tasks.serialOf(slot) !== 0 && tasks.targetOf(slot) !== undefined;
}

/** Agents with the same key are given the same blockers. */
export function surroundingsOf(world: NavigationContext, slot: number): string {
  const { position, layer, team, radius, detours, collisionBits } = world.agents.columns;
  const [x, y] = [0, 1].map((axis) => Math.floor(position[slot * VECTOR_SIZE + axis] / SQUARE_SIDE));
  return [
    x,
    y,
    isFighting(world, slot),
    layer[slot],
    team[slot],
    radius[slot],
    detours[slot],
    collisionBits[slot],
  ].join();
}

/** A mesh that was given as such has none, so nothing grows its walls and obstacles by the agent's radius. */
export function hasSizeClasses({ agents: { columns }, dynamicMap }: NavigationContext, slot: number): boolean {
  return columns.inVolume[slot] === 1 || dynamicMap.staticMap.radii[sizeClassOfLayer(columns.layer[slot])] < Infinity;
}

export function findBlockers(world: NavigationContext, slot: number): Obstacle[] {
  const { agents } = world;
  const { position, radius, height, detours, inVolume } = agents.columns;
  const { sleepers } = agents;
  const [x, y] = [0, 1].map(
    (axis) => (Math.floor(position[slot * VECTOR_SIZE + axis] / SQUARE_SIDE) + 0.5) * SQUARE_SIDE,
  );
  const distanceOf = (other: number): number =>
    lengthOf(position[other * VECTOR_SIZE] - x, position[other * VECTOR_SIZE + 1] - y);
  const barringWithin = (reach: number): Barrier[] => {
    const blockers = sleepers.listAround(x, y, SQUARE_SIDE / 2 + reach).filter((other) => blocks(world, other, slot));
    const distances = Float64Array.from(blockers, distanceOf);
    const nearest = [...blockers.keys()].sort((first, second) => distances[first] - distances[second]);
    return findBarriers(
      world,
      slot,
      nearest.slice(0, MAX_BLOCKERS).map((nth) => blockers[nth]),
    );
  };
  const near = barringWithin(FIRST_REACH);
  const barring = new Set(near.flatMap(({ members }) => members));
  if (detours[slot] > 1 && near.some(({ reachesFar }) => reachesFar)) {
    for (const { members, shutsWay } of barringWithin(FIRST_REACH << (detours[slot] - 1)))
      if (shutsWay || members.some((other) => barring.has(other))) for (const other of members) barring.add(other);
  }
  const growth = hasSizeClasses(world, slot) ? 0 : radius[slot];
  return [...barring].map((other): Obstacle => {
    const [centreX, centreY, floor] = position.subarray(other * VECTOR_SIZE, (other + 1) * VECTOR_SIZE);
    const half = radius[other] + growth;
    const [west, north, east, south] = [centreX - half, centreY - half, centreX + half, centreY + half];
    return {
      id: FIRST_BLOCKER_ID + other,
      shape: { kind: 'polygon', corners: [west, north, east, north, east, south, west, south] },
      cost: WALL,
      classes: -1,
      // A volume keeps a ball off it, while the crowd keeps off the whole height of both.
      heights:
        inVolume[slot] === 1
          ? [floor - Math.max(0, height[slot] - 2 * radius[slot]), floor + height[other]]
          : [floor - height[slot] / 2, floor + height[other] / 2],
    };
  });
}
