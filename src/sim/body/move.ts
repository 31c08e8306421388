// Whatever changes an agent's position says so here, for the sake of the spatial hash and the triggers.
import { grown } from '../../core/arrays.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { World } from '../world/world.js';

const from = new Vector3();
const to = new Vector3();
let starts = new Float64Array(0);

/** It has gone straight from one position to another. */
export function noteWalk(world: World, slot: number, start: Vector3, end: Vector3): void {
  if (world.triggers.size > 0) world.triggers.pass(world, slot, start, end);
}

/** Its position, speed or update mode has been written. */
export function noteUpdate({ spatialHash }: World, slot: number): void {
  if (spatialHash.isKept) spatialHash.file(slot);
}

/** It has been put where it is, past whatever lay between. */
export function notePlacing(world: World, slot: number): void {
  noteWalk(world, slot, world.agents.storedPosition(slot, to), to);
  noteUpdate(world, slot);
}

/** Notes the steps that `move` has these agents take. */
export function notingSteps(world: World, slots: Int32Array, move: () => void): void {
  const { agents, triggers, spatialHash } = world;
  if (triggers.size > 0) {
    if (starts.length < slots.length * VECTOR_SIZE) starts = grown(starts, slots.length * VECTOR_SIZE);
    for (let row = 0; row < slots.length; row++)
      agents.storedPosition(slots[row], from).write(starts, row * VECTOR_SIZE);
  }
  move();
  for (let row = 0; row < slots.length && triggers.size > 0; row++)
    triggers.pass(world, slots[row], from.read(starts, row * VECTOR_SIZE), agents.storedPosition(slots[row], to));
  for (let row = 0; row < slots.length && spatialHash.isKept; row++) spatialHash.file(slots[row]);
}
