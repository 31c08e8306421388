import { notingSteps } from '../body/move.js';
import { reducedModeOf } from '../body/update-mode.js';
import { addSleepers } from '../kernels/crowd/bodies.js';
import { CONTACT_PASSES } from '../kernels/crowd/layout.js';
import { PHASE } from '../kernels/movement/phases.js';
import { type Stage, stageOf, viewOfStage } from '../kernels/movement/step-context.js';
import { endOrders } from '../orders/end-orders.js';
import { UPDATE_MODE } from '../state/columns.js';
import type { World } from './world.js';

export function moveNearAgents(world: World): void {
  moveThoseWith(world, UPDATE_MODE.full);
}

/** Moves the share of them whose turn it is. One that has strode into another square takes that square's turn. */
export function moveMidAgents(world: World): void {
  const { agents } = world;
  for (const slot of moveThoseWith(world, UPDATE_MODE.reduced + (world.tick % world.settings.lod.midPeriod))) {
    const updateMode = reducedModeOf(world, slot);
    if (updateMode !== agents.columns.updateMode[slot]) agents.setUpdateMode(slot, updateMode);
  }
}

/** Returns their slots. */
function moveThoseWith(world: World, updateMode: number): Int32Array {
  const slots = world.agents.awakeIn(updateMode).list;
  if (slots.length === 0) return slots;
  const stage = stageOf(world, slots, updateMode !== UPDATE_MODE.full);
  notingSteps(world, slots, () => runPhases(world, stage));
  endOrders(world, stage);
  return slots;
}

/** Leaves in the kernel's rows who needs the main thread's attention, and which sleepers were stirred. */
function runPhases(world: World, stage: Stage): void {
  const { agents, crew } = world;
  const { kernel } = crew;
  const awakeCount = stage.awake.length;
  kernel.reserve(awakeCount + agents.sleepers.count);
  const shift = crew.beginShift(stage, () => viewOfStage(world, stage));
  try {
    shift.run(PHASE.intend, awakeCount);
    addSleepers(agents, kernel.rows, stage);
    const bodyCount = kernel.code.sortIntoCells(
      awakeCount + agents.sleepers.foundCount,
      stage.stepSeconds,
      !stage.strides,
    );
    shift.run(PHASE.arrange, bodyCount);
    shift.run(stage.strides ? PHASE.part : PHASE.steer, bodyCount);
    for (let pass = 0; pass < CONTACT_PASSES && !stage.strides; pass++) shift.run(PHASE.separate + pass, bodyCount);
    shift.run(PHASE.takeSteps, awakeCount);
  } finally {
    shift.end();
  }
}
