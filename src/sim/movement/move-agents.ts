import { addSleepers } from '../crowd/bodies.js';
import { CONTACT_PASSES } from '../crowd/layout.js';
import type { World } from '../world/world.js';
import { PHASE } from './phases.js';
import { type Stage, viewOfStage } from './stage.js';

/** Leaves in the kernel's rows who needs the main thread's attention, and which sleepers were stirred. */
export function moveAgents(world: World, stage: Stage): void {
  const { agents, crew } = world;
  const { kernel } = crew;
  const awakeCount = stage.awake.length;
  kernel.reserve(awakeCount + agents.sleepers.count);
  const shift = crew.beginShift(stage, () => viewOfStage(world, stage));
  try {
    shift.run(PHASE.intend, awakeCount);
    addSleepers(agents, kernel.rows, awakeCount);
    const bodyCount = kernel.code.sortIntoCells(awakeCount + agents.sleepers.foundCount, stage.stepSeconds);
    shift.run(PHASE.arrange, bodyCount);
    shift.run(PHASE.steer, bodyCount);
    for (let pass = 0; pass < CONTACT_PASSES; pass++) shift.run(PHASE.separate + pass, bodyCount);
    shift.run(PHASE.takeSteps, awakeCount);
  } finally {
    shift.end();
  }
}
