import { wake } from '../body/sleep.js';
import { trackMoves } from '../body/tracking.js';
import { changeUpdateMode, followSquare } from '../body/update-mode.js';
import { stanceTableOf } from '../kernels/crowd/stances.js';
import { assignRows } from '../kernels/movement/cruising.js';
import {
  ARRANGE,
  CRUISE,
  INTEND,
  MOVEMENT,
  PUSH_APART,
  SEPARATION_PASSES,
  STEER,
  TAKE_STEPS,
  WRITE_CRUISERS,
  WRITE_SLEEPERS,
} from '../kernels/movement/kernels.js';
import { kernelColumnsOf, type StepContext, shareStep } from '../kernels/movement/step-context.js';
import { reviewAlerts } from '../orders/end-orders.js';
import { UPDATE_MODE } from '../state/columns.js';
import type { World } from './world.js';

export function moveNearAgents(world: World): void {
  moveThoseWith(world, UPDATE_MODE.full);
}

/** Moves the share of them whose turn it is. */
export function moveMidAgents(world: World): void {
  const updateMode = UPDATE_MODE.reduced + (world.tick % world.settings.lod.midPeriod);
  for (const slot of moveThoseWith(world, updateMode)) followSquare(world, slot);
}

/** Returns their slots. */
function moveThoseWith(world: World, updateMode: number): Int32Array {
  const slots = world.agents.awakeIn(updateMode).list;
  if (slots.length === 0) return slots;
  const { agents, parallel, hostility } = world;
  const { crowd } = parallel.resources;
  crowd.reserve(slots.length + agents.sleepers.count, stanceTableOf(hostility));
  const step = stepContextOf(world, slots, updateMode !== UPDATE_MODE.full);
  const sleepers = trackMoves(world, slots, () => runKernels(world, step));
  wakePushedSleepers(world, step, sleepers);
  reviewAlerts(world, crowd.rows.slots.subarray(0, step.steppingCount), crowd.rows.alerts);
  return slots;
}

/** One that a near agent pushes gets full updates too, whatever its tier, or it would never feel the push. */
function wakePushedSleepers(world: World, { awakeCount, isReduced }: StepContext, sleepers: Int32Array): void {
  const { wakeRequests } = world.parallel.resources.crowd.rows;
  for (let index = 0; index < sleepers.length; index++) {
    if (wakeRequests[awakeCount + index] === 0) continue;
    wake(world, sleepers[index]);
    if (!isReduced) changeUpdateMode(world, sleepers[index], UPDATE_MODE.full);
  }
}

function stepContextOf(world: World, awake: Int32Array, isReduced: boolean): StepContext {
  const { tick, settings, agents, dynamicMap, flows, parallel } = world;
  const stepTicks = isReduced ? settings.lod.midPeriod : 1;
  const steppingCount = assignRows(parallel.resources.crowd.rows, agents.columns, awake, tick);
  // A sleeper's row costs about what a search around an awake agent does.
  const takesAllSleepers = agents.sleepers.count <= (isReduced ? 0 : steppingCount);
  return {
    tick,
    tickSeconds: 1 / settings.tickRate,
    isReduced,
    stepTicks,
    stepSeconds: stepTicks / settings.tickRate,
    columns: kernelColumnsOf(agents),
    routes: agents.routes,
    steppingCount,
    awakeCount: awake.length,
    sleepers: takesAllSleepers ? undefined : agents.sleepers,
    fields: flows.reader,
    fieldAddresses: flows.view.addresses,
    terrainOf: (layer, team) => dynamicMap.terrain(layer, team),
  };
}

/** Leaves in the crowd's rows which agents need the main thread's attention, and which sleepers are to wake. Returns the sleepers that had rows. */
function runKernels(world: World, step: StepContext): Int32Array {
  const { agents, parallel, flows } = world;
  const { crowd } = parallel.resources;
  const { isReduced, steppingCount, awakeCount } = step;
  const { capacity } = crowd.rows;
  const view = {
    set: MOVEMENT,
    input: { step, crowd, capacity },
    share: () => ({ ...shareStep(world, step, flows.view), capacity }),
  };
  parallel.parallelFor(INTEND, view, steppingCount);
  parallel.parallelFor(WRITE_CRUISERS, view, awakeCount - steppingCount);
  const sleepers = step.sleepers ? agents.sleepers.takeMarked() : agents.sleepers.listAll();
  crowd.rows.slots.set(sleepers, awakeCount);
  parallel.parallelFor(WRITE_SLEEPERS, view, sleepers.length);
  const batches = crowd.code.sortIntoCells(awakeCount + sleepers.length, step.stepSeconds, !isReduced);
  parallel.parallelFor(ARRANGE, view, batches);
  for (const kernel of isReduced ? [PUSH_APART] : [STEER, ...SEPARATION_PASSES])
    parallel.parallelFor(kernel, view, batches);
  parallel.parallelFor(TAKE_STEPS, view, steppingCount);
  parallel.parallelFor(CRUISE, view, awakeCount - steppingCount);
  return sleepers;
}
