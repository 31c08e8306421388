// Agents coming, changing and going, between two ticks.

import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { leaveLink } from '../movement/crossings.js';
import { cancelOrders } from '../orders/orders.js';
import { dropRoute, planAfresh, restartClocks } from '../routing/requests.js';
import type { World } from '../world/world.js';
import { markBody, type Traits, writeTraits } from './traits.js';

export interface AgentChange {
  readonly traits: Traits;
  readonly at?: Spot;
  readonly team?: number;
  /** A unit vector. */
  readonly heading?: readonly [number, number];
}

const EASTWARD = [1, 0] as const;
const standing = new Spot();
const wanted = new Spot();

/** Returns false, and changes nothing, if there is no ground for the body near `at`. */
export function spawnAgent(
  world: World,
  id: number,
  at: Spot,
  { traits, team, heading = EASTWARD }: AgentChange,
): boolean {
  const layer = world.ground.map.layerOf(traits.classIndex, traits.radius);
  if (!world.ground.terrain(layer, team ?? 0).nearest(at, traits.radius, DEFAULT_SNAP, undefined, standing))
    return false;
  const slot = world.agents.add(id);
  writeAgent(world, slot, layer, { traits, team, heading });
  relocate(world, slot, standing);
  return true;
}

/** Returns false, and changes nothing, if there is no ground for the changed body where it is to stand. */
export function changeAgent(world: World, slot: number, change: AgentChange): boolean {
  const { agents, ground } = world;
  const { traits, at } = change;
  const layer = ground.map.layerOf(traits.classIndex, traits.radius);
  const { columns } = agents;
  const team = change.team ?? columns.team[slot];
  const isSameBody = layer === columns.layer[slot] && traits.radius === columns.radius[slot];
  const hasSameWays = isSameBody && ground.accessOf(team) === ground.accessOf(columns.team[slot]);
  // One that is on a link finds its footing when it comes off.
  const keepsFooting = at === undefined && (hasSameWays || columns.isCrossing[slot] === 1);
  const point = at ?? agents.positionOf(slot, wanted);
  if (!keepsFooting && !ground.terrain(layer, team).nearest(point, traits.radius, DEFAULT_SNAP, undefined, standing))
    return false;
  writeAgent(world, slot, layer, change);
  if (!keepsFooting) relocate(world, slot, standing);
  // One that has turned solid may stand in others, and must not be too weary to part from them.
  else if (columns.order[slot] === 0) restartClocks(world, slot);
  return true;
}

export function removeAgent(world: World, slot: number): void {
  leaveLink(world, slot);
  cancelOrders(world, slot);
  dropRoute(world, slot);
  world.agents.remove(slot);
}

/** Puts an agent down somewhere else, at rest. Its order goes on from there. */
export function relocate(world: World, slot: number, to: Spot): void {
  const { agents } = world;
  const { position, velocity, room, restingSpot } = agents.columns;
  agents.wake(slot);
  agents.setSettled(slot, false);
  leaveLink(world, slot);
  to.write(position, slot * SPOT_SIZE);
  restingSpot.set([to.x, to.y], 2 * slot);
  velocity.fill(0, slot * SPOT_SIZE, (slot + 1) * SPOT_SIZE);
  room[slot] = 0;
  restartClocks(world, slot);
  planAfresh(world, slot);
}

function writeAgent(
  { agents, ground }: World,
  slot: number,
  layer: number,
  { traits, team, heading }: AgentChange,
): void {
  const { columns } = agents;
  agents.wake(slot);
  writeTraits(columns, slot, traits, layer);
  markBody(columns, slot, ground.map);
  if (team !== undefined) columns.team[slot] = team;
  if (heading === undefined) return;
  columns.heading.set(heading, 2 * slot);
  columns.isFacing[slot] = 0;
}
