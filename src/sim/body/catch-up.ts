import { type Box, distanceToBox } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { UPDATE_MODE } from '../state/columns.js';
import { WAYPOINT_SIZE } from '../state/routes.js';
import type { World } from '../world/world.js';
import { noteUpdate, noteWalk } from './move.js';
import { driftOf, Pose, poseOf } from './pose.js';

const pose = new Pose();
const from = new Vector3();
const bend = new Vector3();

/** Writes an agent's present place into its columns. It must come before a change to whatever that place follows from. */
export function catchUp(world: World, slot: number): void {
  const { agents, movedTick } = world;
  const { columns, routes } = agents;
  if (columns.updateMode[slot] === UPDATE_MODE.full || columns.movedAt[slot] === movedTick) return;
  poseOf(world, slot, pose);
  columns.movedAt[slot] = movedTick;
  if (columns.isAwake[slot] === 0) return;
  agents.storedPosition(slot, from);
  if (columns.clearance[slot] > 0)
    columns.clearance[slot] = Math.max(0, columns.clearance[slot] - from.distanceTo(pose.at));
  if (columns.updateMode[slot] === UPDATE_MODE.onRails && routes.has(slot)) {
    for (; routes.next[slot] < pose.next; routes.next[slot] += WAYPOINT_SIZE) {
      noteWalk(world, slot, from, bend.read(routes.points, routes.next[slot]));
      from.copy(bend);
    }
    columns.heading[2 * slot] = pose.headingX;
    columns.heading[2 * slot + 1] = pose.headingY;
  }
  pose.at.write(columns.position, slot * VECTOR_SIZE);
  noteWalk(world, slot, from, pose.at);
  noteUpdate(world, slot);
}

/** Catches up all who may have come within `margin` of a box since their latest update. Returns their slots, ascending. */
export function catchUpAround(world: World, box: Box, margin = 0): Int32Array {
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

/** A stride is read over the present ground, so a door that shuts behind an agent would take it back. */
export function catchUpBeforeEdit(world: World, box: Box): void {
  const { agents } = world;
  if (agents.awakeCount > agents.awakeIn(UPDATE_MODE.full).size) catchUpAround(world, box, LIMITS.bodyCells);
}
