// Agents coming, changing and going, between two ticks.

import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Tier } from '../../protocol/observers.js';
import { leaveGroup, setMind } from '../ai/assignment.js';
import { catchUp } from '../body/catch-up.js';
import { notePlacing } from '../body/move.js';
import { currentPosition } from '../body/pose.js';
import { leaveRails } from '../body/update-mode.js';
import { UNKNOWN_REMAINING } from '../kernels/movement/notes.js';
import { assignTier } from '../lod/tiers.js';
import { leaveLink } from '../navigation/crossings.js';
import { dropRoute, planAfresh, restartProgress } from '../navigation/transitions.js';
import { cancelOrders } from '../orders/orders.js';
import { TIER } from '../state/settings.js';
import { markBody, type Traits, writeTraits } from '../state/traits.js';
import type { World } from './world.js';

export interface AgentChange {
  readonly traits: Traits;
  readonly at?: Vector3;
  readonly team?: number;
  readonly pin?: Tier | 'none';
  /** One more than its index, or 0 for none. */
  readonly mind?: number;
  readonly home?: Vector3;
  /** A unit vector. */
  readonly heading?: readonly [number, number];
}

const EASTWARD = [1, 0] as const;
const standing = new Vector3();
const wanted = new Vector3();

/** Returns false, and changes nothing, if there is no ground for the body near `at`. */
export function spawnAgent(world: World, id: number, at: Vector3, change: AgentChange): boolean {
  const { traits, team, pin, heading = EASTWARD } = change;
  const layer = world.dynamicMap.staticMap.layerOf(traits.classIndex, traits.radius);
  if (!world.dynamicMap.terrain(layer, team ?? 0).nearest(at, traits.radius, DEFAULT_SNAP, undefined, standing))
    return false;
  const slot = world.agents.add(id);
  writeAgent(world, slot, layer, { traits, team, pin, heading });
  relocate(world, slot, standing);
  assignTier(world, slot, true);
  writeMind(world, slot, change);
  return true;
}

/** Returns false, and changes nothing, if there is no ground for the changed body where it is to stand. */
export function changeAgent(world: World, slot: number, change: AgentChange): boolean {
  const { agents, dynamicMap } = world;
  const { traits, at } = change;
  const layer = dynamicMap.staticMap.layerOf(traits.classIndex, traits.radius);
  const { columns } = agents;
  const team = change.team ?? columns.team[slot];
  const isSameBody = layer === columns.layer[slot] && traits.radius === columns.radius[slot];
  const hasSameWays = isSameBody && dynamicMap.filterTeamOf(team) === dynamicMap.filterTeamOf(columns.team[slot]);
  // One that is on a link finds its footing when it comes off.
  const keepsFooting = at === undefined && (hasSameWays || columns.isCrossing[slot] === 1);
  const point = at ?? currentPosition(world, slot, wanted);
  if (
    !keepsFooting &&
    !dynamicMap.terrain(layer, team).nearest(point, traits.radius, DEFAULT_SNAP, undefined, standing)
  )
    return false;
  catchUp(world, slot);
  writeAgent(world, slot, layer, change);
  if (!keepsFooting) relocate(world, slot, standing);
  // One that has turned solid may stand in others, and must not be too weary to part from them.
  else if (columns.order[slot] === 0) restartProgress(world, slot);
  if (traits.speed === 0) leaveRails(world, slot);
  if (keepsFooting) notePlacing(world, slot);
  if (at !== undefined || change.pin !== undefined) assignTier(world, slot, false);
  writeMind(world, slot, change);
  return true;
}

export function removeAgent(world: World, slot: number): void {
  const { observers, agents } = world;
  catchUp(world, slot);
  leaveLink(world, slot);
  setMind(world, slot, 0);
  leaveGroup(world, slot);
  cancelOrders(world, slot);
  world.afflictions.delete(slot);
  world.avatars.delete(slot);
  world.leads.delete(slot);
  dropRoute(world, slot);
  world.triggers.leaveAll(world, slot);
  world.spatialHash.remove(slot);
  const { x, y, height } = agents.storedPosition(slot, standing);
  observers.follow(agents.columns.id[slot], x, y, height);
  observers.stopFollowing(agents.columns.id[slot]);
  agents.remove(slot);
}

/** Puts an agent down somewhere else, at rest. Its order goes on from there. */
export function relocate(world: World, slot: number, to: Vector3): void {
  putDown(world, slot, to);
  planAfresh(world, slot);
}

/** The same for one that follows a field, which serves wherever it stands. */
export function putDown(world: World, slot: number, to: Vector3): void {
  const { agents } = world;
  const { position, velocity, clearance, restPosition, bestRemaining } = agents.columns;
  catchUp(world, slot);
  agents.wake(slot);
  agents.setSettled(slot, false);
  leaveLink(world, slot);
  to.write(position, slot * VECTOR_SIZE);
  restPosition.set([to.x, to.y], 2 * slot);
  velocity.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  clearance[slot] = 0;
  restartProgress(world, slot);
  bestRemaining[slot] = UNKNOWN_REMAINING;
  notePlacing(world, slot);
}

function writeMind(world: World, slot: number, { mind, home }: AgentChange): void {
  if (mind !== undefined) setMind(world, slot, mind);
  home?.write(world.agents.columns.home, slot * VECTOR_SIZE);
}

function writeAgent(
  { agents, dynamicMap, spatialHash }: World,
  slot: number,
  layer: number,
  { traits, team, pin, heading }: AgentChange,
): void {
  const { columns } = agents;
  agents.wake(slot);
  writeTraits(columns, slot, traits, layer);
  markBody(columns, slot, dynamicMap.staticMap);
  agents.reviewWatcher(slot);
  if (team !== undefined && team !== columns.team[slot]) {
    columns.team[slot] = team;
    spatialHash.remove(slot);
  }
  if (pin !== undefined) columns.pin[slot] = pin === 'none' ? 0 : TIER[pin] + 1;
  if (heading === undefined) return;
  columns.heading.set(heading, 2 * slot);
  columns.isFacing[slot] = 0;
}
