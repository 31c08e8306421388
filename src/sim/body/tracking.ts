// Tells the triggers and the spatial hash of the moves of bodies.

import { grown } from '../../core/arrays.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { SimState } from '../state/sim-state.js';

const from = new Vector3();
const to = new Vector3();
let starts = new Float64Array(0);

export function passTriggers(world: SimState, slot: number, start: Vector3, end: Vector3): void {
  if (world.triggers.size > 0) world.triggers.pass(world, slot, start, end);
}

/** To be called when the agent's position, speed or update mode has been written. */
export function refile({ spatialHash }: SimState, slot: number): void {
  if (spatialHash.isKept) spatialHash.file(slot);
}

/** Runs kernels that move these agents. */
export function trackMoves<Result>(world: SimState, slots: Int32Array, move: () => Result): Result {
  const { agents, triggers, spatialHash } = world;
  if (triggers.size > 0) {
    if (starts.length < slots.length * VECTOR_SIZE) starts = grown(starts, slots.length * VECTOR_SIZE);
    for (let row = 0; row < slots.length; row++)
      agents.storedPosition(slots[row], from).write(starts, row * VECTOR_SIZE);
  }
  const result = move();
  for (let row = 0; row < slots.length && triggers.size > 0; row++)
    triggers.pass(world, slots[row], from.read(starts, row * VECTOR_SIZE), agents.storedPosition(slots[row], to));
  for (let row = 0; row < slots.length && spatialHash.isKept; row++) spatialHash.file(slots[row]);
  return result;
}
