// Agents coming, changing and going, between two ticks.

import { baseLayerOf, withWeightingOf } from '../../nav/obstacles/weightings.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import type { Tier } from '../../protocol/observers.js';
import { setHome, setMind } from '../ai/assignment.js';
import { catchUp } from '../body/catch-up.js';
import { isOnGround } from '../body/covered.js';
import { addBody, type BodyChange, changeBody, retrack } from '../body/lifecycle.js';
import { coast, restartProgress } from '../body/motion.js';
import { endOffGround } from '../body/move.js';
import { leaveMesh, offMeshAt } from '../body/off-mesh.js';
import { currentPosition } from '../body/pose.js';
import { faultOfSeat, type Seat, takeSeat } from '../body/seats.js';
import { leaveRails } from '../body/update-mode.js';
import { recordSpawn } from '../history/record.js';
import { assignTier, setPin } from '../lod/tiers.js';
import { teleportAndReplan } from '../navigation/crossings.js';
import { dropPlans } from '../navigation/transitions.js';
import { resumeAvatar } from '../orders/avatars/avatars.js';
import { updateSensingSet } from '../perception/sight.js';
import { type OffMesh, standingAt } from '../state/off-mesh.js';
import { SYSTEMS, type World } from './world.js';

export interface AgentChange extends BodyChange {
  readonly at?: Vector3;
  readonly pin?: Tier | 'none';
  /** One more than its index, or 0 for none. */
  readonly mind?: number;
  readonly home?: Vector3;
}

const EASTWARD = [1, 0] as const;
const standing = new Vector3();
const wanted = new Vector3();

/** How an agent is moving as it leaves one world for another. */
export interface Momentum {
  readonly velocity: Vector3;
  readonly isAvatar: boolean;
  /** Set if it is off the navmesh. Its heights are above the agent's own. */
  readonly offMesh?: OffMesh | null;
}

/** Returns false, and changes nothing, if there is no ground for the body near `at`. */
export function spawnAgent(world: World, id: number, at: Vector3, change: AgentChange, momentum?: Momentum): boolean {
  const { traits, team = 0, pin, heading = EASTWARD } = change;
  const layer = world.dynamicMap.staticMap.layerOf(traits.classIndex, traits.radius);
  const isOnMesh = world.dynamicMap.terrain(layer, team).nearest(at, traits.radius, DEFAULT_SNAP, undefined, standing);
  const carried = momentum?.offMesh;
  const offMesh = isOnMesh && !carried ? undefined : offMeshAt(world, { ...traits, team }, at, isOnMesh, carried);
  if (!isOnMesh && !offMesh) return false;
  const slot = addBody(world, id);
  writeAgent(world, slot, layer, { traits, team, pin, heading });
  teleportAndReplan(world, slot, offMesh ? at : standing);
  if (offMesh) leaveMesh(world, slot, offMesh);
  assignTier(world, slot, true);
  writeMind(world, slot, change);
  if (momentum?.isAvatar) resumeAvatar(world, slot, momentum.velocity);
  else if (momentum) coast(world, slot, momentum.velocity);
  recordSpawn(world, slot);
  return true;
}

/** A rider needs no ground. Returns false, and changes nothing, if it cannot have the seat. */
export function spawnRider(world: World, id: number, seat: Seat, { traits, team, pin }: AgentChange): boolean {
  if (faultOfSeat(world, undefined, seat.carrier)) return false;
  const slot = addBody(world, id);
  const layer = world.dynamicMap.staticMap.layerOf(traits.classIndex, traits.radius);
  writeAgent(world, slot, layer, { traits, team, pin, heading: EASTWARD });
  takeSeat(world, slot, seat);
  assignTier(world, slot, true);
  recordSpawn(world, slot);
  return true;
}

/** Returns false, and changes nothing, if there is no ground for the changed body where it is to stand. */
export function changeAgent(world: World, slot: number, change: AgentChange): boolean {
  const { agents, dynamicMap } = world;
  const { traits, at } = change;
  const layer = dynamicMap.staticMap.layerOf(traits.classIndex, traits.radius);
  const { columns } = agents;
  const team = change.team ?? columns.team[slot];
  const isSameBody = layer === baseLayerOf(columns.layer[slot]) && traits.radius === columns.radius[slot];
  const hasSameWays = isSameBody && dynamicMap.filterTeamOf(team) === dynamicMap.filterTeamOf(columns.team[slot]);
  // One that is on a link or rides finds its footing when it comes off.
  const takesWing = world.offMesh.has(slot) && dynamicMap.staticMap.isVolume(layer);
  const keepsFooting = at === undefined && !takesWing && (hasSameWays || !isOnGround(world, slot));
  const point = at ?? currentPosition(world, slot, wanted);
  const isPlaced =
    keepsFooting || dynamicMap.terrain(layer, team).nearest(point, traits.radius, DEFAULT_SNAP, undefined, standing);
  // A flyer that is made a walker falls.
  const fall =
    at === undefined && columns.inVolume[slot] === 1 ? { ...standingAt(0), mode: 'falling' as const } : undefined;
  const offMesh = isPlaced ? undefined : offMeshAt(world, { ...traits, team }, point, false, fall);
  if (!isPlaced && !offMesh) return false;
  catchUp(world, slot);
  writeAgent(world, slot, withWeightingOf(columns.layer[slot], layer), change);
  if (!keepsFooting) teleportAndReplan(world, slot, offMesh ? point : standing);
  // One that has turned solid may stand in others, and must not have timed out of parting from them.
  else if (columns.order[slot] === 0) restartProgress(world, slot);
  if (offMesh) leaveMesh(world, slot, offMesh);
  if (offMesh) dropPlans(world, slot);
  if (offMesh && fall) world.events.raise('fell', world.tick, 0, columns.id[slot]);
  if (traits.speed === 0) leaveRails(world, slot);
  if (keepsFooting) retrack(world, slot);
  if (at !== undefined || change.pin !== undefined) assignTier(world, slot, false);
  writeMind(world, slot, change);
  return true;
}

export function removeAgent(world: World, slot: number): void {
  catchUp(world, slot);
  endOffGround(world, slot);
  for (let index = SYSTEMS.length - 1; index >= 0; index--) SYSTEMS[index].removeAgent?.(world, slot);
}

function writeMind(world: World, slot: number, { mind, home }: AgentChange): void {
  if (mind !== undefined) setMind(world, slot, mind);
  if (home) setHome(world, slot, home);
}

function writeAgent(world: World, slot: number, layer: number, change: AgentChange): void {
  changeBody(world, slot, layer, change);
  updateSensingSet(world, slot);
  if (change.pin !== undefined) setPin(world, slot, change.pin);
}
