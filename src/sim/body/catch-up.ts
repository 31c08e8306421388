import { type Box, distanceToBox } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { UPDATE_MODE } from '../state/columns.js';
import { WAYPOINT_SIZE } from '../state/routes.js';
import type { SimState } from '../state/sim-state.js';
import { bodyColumns } from './columns.js';
import { driftOf, Pose, poseOf } from './pose.js';
import { passTriggers, refile } from './tracking.js';

const scratch = new Pose();
const from = new Vector3();
const bend = new Vector3();

/** Stores an agent's current position. It must come before a change to whatever that position follows from. */
export function catchUp(world: SimState, slot: number): void {
  const { updateMode, movedAt } = world.agents.columns;
  if (updateMode[slot] !== UPDATE_MODE.full && movedAt[slot] !== world.movedTick)
    catchUpTo(world, slot, poseOf(world, slot, scratch));
}

/** For an agent that is behind, and whose present pose is known. */
export function catchUpTo(world: SimState, slot: number, pose: Pose): void {
  const { agents, movedTick } = world;
  const { routes } = agents;
  const columns = bodyColumns(world);
  columns.movedAt[slot] = movedTick;
  if (columns.isAwake[slot] === 0) return;
  agents.storedPosition(slot, from);
  if (columns.clearance[slot] > 0)
    columns.clearance[slot] = Math.max(0, columns.clearance[slot] - from.distanceTo(pose.at));
  if (columns.updateMode[slot] === UPDATE_MODE.onRails && routes.has(slot)) {
    for (; routes.next[slot] < pose.next; routes.next[slot] += WAYPOINT_SIZE) {
      passTriggers(world, slot, from, bend.read(routes.points, routes.next[slot]));
      from.copy(bend);
    }
    columns.heading[2 * slot] = pose.headingX;
    columns.heading[2 * slot + 1] = pose.headingY;
  }
  pose.at.write(columns.position, slot * VECTOR_SIZE);
  passTriggers(world, slot, from, pose.at);
  refile(world, slot);
}

/** Catches up all who may have come within `margin` of a box since their latest update. Returns their slots, ascending. */
export function catchUpAround(world: SimState, box: Box, margin = 0): Int32Array {
  const { spatialHash, agents } = world;
  const count = spatialHash.search(box.minX - margin, box.minY - margin, box.maxX + margin, box.maxY + margin);
  // What the spatial hash finds beyond these depends on its past, and a catch-up changes the state.
  const slots = spatialHash.found.slice(0, count).filter((slot) => {
    const { x, y } = agents.storedPosition(slot, from);
    return distanceToBox(x, y, box) <= margin + driftOf(world, slot);
  });
  for (const slot of slots.sort()) catchUp(world, slot);
  return slots;
}

/** A reduced update's step is read over the present ground, so a door that shuts behind an agent would take it back. */
export function catchUpBeforeEdit(world: SimState, box: Box): void {
  const { agents } = world;
  if (agents.awakeCount > agents.awakeIn(UPDATE_MODE.full).size) catchUpAround(world, box, LIMITS.bodyCells);
}

/** For a change to the agent's route, which only the position of one on rails follows from. */
export function catchUpOnRails(world: SimState, slot: number): void {
  if (world.agents.columns.updateMode[slot] === UPDATE_MODE.onRails) catchUp(world, slot);
}
