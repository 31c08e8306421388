// The two ways to move an agent outside a kernel. Each keeps its sleep, its clearance, the spatial hash and the triggers right.
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { UNKNOWN_REMAINING } from '../state/columns.js';
import type { Crossing, SimState } from '../state/sim-state.js';
import { carryRiders } from './carry.js';
import { catchUp } from './catch-up.js';
import { bodyColumns } from './columns.js';
import { restartProgress, setBestRemaining, setVelocity } from './motion.js';
import { unsettle, wake } from './sleep.js';
import { passTriggers, refile } from './tracking.js';

const from = new Vector3();

/** The agent goes straight to a position on the ground, through whatever triggers lie between. */
export function moveTo(world: SimState, slot: number, to: Vector3): void {
  catchUp(world, slot);
  wake(world, slot);
  setPosition(world, slot, world.agents.storedPosition(slot, from), to);
}

/** The agent appears at a position on the ground, at rest, and off any link. */
export function teleport(world: SimState, slot: number, to: Vector3): void {
  catchUp(world, slot);
  unsettle(world, slot);
  endOffGround(world, slot);
  bodyColumns(world).restPosition.set([to.x, to.y], 2 * slot);
  setVelocity(world, slot, 0, 0, 0);
  restartProgress(world, slot);
  setBestRemaining(world, slot, UNKNOWN_REMAINING);
  setPosition(world, slot, to, to);
}

/** From now until it is teleported, only `moveTo` moves the agent. */
export function moveOntoLink(world: SimState, slot: number, crossing: Crossing): void {
  bodyColumns(world).isOffGround[slot] = 1;
  world.crossings.set(slot, crossing);
  world.events.raise('linkEntered', world.tick, crossing.order, world.agents.columns.id[slot], crossing.link);
}

/** Ends a crossing or a fall. Every `linkEntered` is paired with a `linkLeft`, also for an agent that is removed or teleported on the way. */
export function endOffGround(world: SimState, slot: number): void {
  const { isOffGround, id } = bodyColumns(world);
  if (isOffGround[slot] === 0) return;
  isOffGround[slot] = 0;
  if (world.offMesh.delete(slot)) return;
  const { link, order } = world.crossings.get(slot) as Crossing;
  world.crossings.delete(slot);
  world.events.raise('linkLeft', world.tick, order, id[slot], link);
}

function setPosition(world: SimState, slot: number, start: Vector3, end: Vector3): void {
  const { position, clearance } = bodyColumns(world);
  end.write(position, slot * VECTOR_SIZE);
  clearance[slot] = 0;
  world.touched?.set(slot, true);
  passTriggers(world, slot, start, end);
  refile(world, slot);
  carryRiders(world, slot, start === end);
}
