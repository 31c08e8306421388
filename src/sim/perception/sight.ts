// Sight. An agent tracks one enemy: the best that it saw, until it forgets that one or sees a better.

import { SlotRows } from '../kernels/rows.js';
import { markInCombat } from '../lod/tiers.js';
import { perceptionColumns } from './columns.js';
import { SENSED, SENSING, sense, senseRows } from './sensing.js';
import { shareSurroundings } from './surroundings.js';
import type { PerceptionContext } from './system.js';

const due = new SlotRows(0);

/** Updates the agents that were given sight or that track an enemy. Minds and tasks ask for the others. */
export function updatePerception(world: PerceptionContext): void {
  perceiveAll(world, world.sensingAgents.list);
}

/** Updates what each sees, if that is due. They all look before any is told what it saw. */
export function perceiveAll(world: PerceptionContext, slots: ArrayLike<number>): void {
  const { sensesAt } = world.agents.columns;
  const { tick } = world;
  due.clear();
  for (let index = 0; index < slots.length; index++) if (sensesAt[slots[index]] <= tick) due.add(slots[index]);
  if (due.count === 0) return;
  // A world's sight is shared only once it has been asked for, and until then workers could not help.
  world.dynamicMap.sight();
  const rows = due.arrays;
  const view = { set: SENSING, input: { world, rows }, share: () => ({ ...shareSurroundings(world), rows }) };
  world.parallel.parallelFor(senseRows, view, due.count);
  for (let row = 0; row < due.count; row++)
    if (rows.outcomes[row] !== SENSED.nothingNew) takeIn(world, rows.slots[row], rows.outcomes[row]);
}

/** The same for one agent. */
export function perceive(world: PerceptionContext, slot: number): void {
  if (world.agents.columns.sensesAt[slot] <= world.tick) takeIn(world, slot, sense(world, slot));
}

export function forgetEnemy(world: PerceptionContext, slot: number): void {
  const { events, tick } = world;
  const { id, enemy, seesEnemy } = perceptionColumns(world);
  if (enemy[slot] === 0) return;
  events.raise('forgot', tick, 0, id[slot], enemy[slot] - 1);
  enemy[slot] = 0;
  seesEnemy[slot] = 0;
  updateSensingSet(world, slot);
}

function takeIn(world: PerceptionContext, slot: number, sensed: number): void {
  const { id, enemy, seesEnemy } = perceptionColumns(world);
  if (sensed === SENSED.lostEnemy) forgetEnemy(world, slot);
  if (sensed < 0) return;
  if (enemy[slot] !== id[sensed] + 1) {
    forgetEnemy(world, slot);
    enemy[slot] = id[sensed] + 1;
    seesEnemy[slot] = 1;
    updateSensingSet(world, slot);
    world.events.raise('noticed', world.tick, 0, id[slot], id[sensed]);
  }
  markInCombat(world, slot);
}

/** Must be called after the agent's sight or its enemy has changed. */
export function updateSensingSet({ agents: { columns }, sensingAgents }: PerceptionContext, slot: number): void {
  sensingAgents.set(slot, columns.sight[slot] > 0 || columns.enemy[slot] !== 0);
}
