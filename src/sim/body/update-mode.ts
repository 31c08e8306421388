import { VECTOR_SIZE } from '../../nav/vector.js';
import { UNKNOWN_REMAINING, UPDATE_MODE } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';
import { catchUp } from './catch-up.js';
import { bodyColumns } from './columns.js';
import { restartProgress } from './motion.js';
import { Pose, poseOf } from './pose.js';
import { putToSleep, unlist, wake } from './sleep.js';
import { refile } from './tracking.js';

/** Those in one square of this side are updated in the same tick, so that they can part from each other. */
const SQUARE_SIDE = 64;
/** A field has a direction for each cell, and a longer step would miss its turns. */
export const MAX_STEP_ON_FIELD = 1;

const pose = new Pose();

/** For an agent whose route may not be clear any more. It goes back on rails once the sweep of tiers finds that it is. */
export function leaveRails(world: SimState, slot: number): void {
  const { columns, routes } = world.agents;
  if (columns.updateMode[slot] === UPDATE_MODE.onRails && routes.has(slot))
    changeUpdateMode(world, slot, reducedModeOf(world, slot));
}

export function reducedModeOf({ agents: { columns }, settings }: SimState, slot: number): number {
  const column = Math.floor(columns.position[slot * VECTOR_SIZE] / SQUARE_SIDE);
  const row = Math.floor(columns.position[slot * VECTOR_SIZE + 1] / SQUARE_SIDE);
  return UPDATE_MODE.reduced + (((column + 2 * row) & 0xffff) % settings.lod.midPeriod);
}

export function changeUpdateMode(world: SimState, slot: number, updateMode: number): void {
  const columns = bodyColumns(world);
  const old = columns.updateMode[slot];
  if (old === updateMode) return;
  catchUp(world, slot);
  if (old === UPDATE_MODE.onRails) {
    poseOf(world, slot, pose).velocity.write(columns.velocity, slot * VECTOR_SIZE);
    columns.bestRemaining[slot] = UNKNOWN_REMAINING;
    restartProgress(world, slot);
  } else if (updateMode === UPDATE_MODE.onRails && columns.isOffGround[slot] === 0) {
    columns.velocity.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  }
  columns.movedAt[slot] = world.movedTick;
  columns.isCrowded[slot] = 0;
  columns.clearance[slot] = 0;
  relist(world, slot, updateMode);
  refile(world, slot);
}

/** An agent in reduced mode that has walked into another square takes that square's tick. */
export function followSquare(world: SimState, slot: number): void {
  const updateMode = reducedModeOf(world, slot);
  if (updateMode !== world.agents.columns.updateMode[slot]) relist(world, slot, updateMode);
}

function relist(world: SimState, slot: number, updateMode: number): void {
  const columns = bodyColumns(world);
  const wasAwake = columns.isAwake[slot] === 1;
  unlist(world, slot);
  columns.updateMode[slot] = updateMode;
  if (wasAwake) wake(world, slot);
  else putToSleep(world, slot);
}
