// Whatever changes an agent's position says so here, for the sake of the census and the triggers.
import { grown } from '../../core/arrays.js';
import { SPOT_SIZE, Spot } from '../../nav/vector.js';
import type { World } from '../world/world.js';

const from = new Spot();
const to = new Spot();
let starts = new Float64Array(0);

/** It has gone straight from one spot to another. */
export function noteWalk(world: World, slot: number, start: Spot, end: Spot): void {
  if (world.triggers.size > 0) world.triggers.pass(world, slot, start, end);
}

/** Its position, speed or gait has been written. */
export function noteUpdate({ census }: World, slot: number): void {
  if (census.isKept) census.file(slot);
}

/** It has been put where it is, past whatever lay between. */
export function notePlacing(world: World, slot: number): void {
  noteWalk(world, slot, world.agents.positionOf(slot, to), to);
  noteUpdate(world, slot);
}

/** Notes the steps that `move` has these agents take. */
export function notingSteps(world: World, slots: Int32Array, move: () => void): void {
  const { agents, triggers, census } = world;
  if (triggers.size > 0) {
    if (starts.length < slots.length * SPOT_SIZE) starts = grown(starts, slots.length * SPOT_SIZE);
    for (let row = 0; row < slots.length; row++) agents.positionOf(slots[row], from).write(starts, row * SPOT_SIZE);
  }
  move();
  for (let row = 0; row < slots.length && triggers.size > 0; row++)
    triggers.pass(world, slots[row], from.read(starts, row * SPOT_SIZE), agents.positionOf(slots[row], to));
  for (let row = 0; row < slots.length && census.isKept; row++) census.file(slots[row]);
}
