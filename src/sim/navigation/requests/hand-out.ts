// Spends a tick's budget on the requests that wait.

import { PRIORITY, type Priority } from '../../../core/jobs.js';
import type { World } from '../../world/world.js';
import { orderCorridor } from '../flows/order-flows.js';
import { JobPacker } from './job-packer.js';
import type { Request } from './route-queue.js';

const PRIORITIES: readonly Priority[] = [PRIORITY.high, PRIORITY.normal, PRIORITY.low];
/** Each priority may spend this much of the budget whatever the others want, so that none is starved. */
const ASSURED_SHARE = 1 / 8;

export function handOutRouteJobs(world: World): void {
  const { planner, settings } = world;
  planner.debt = Math.max(0, planner.debt - settings.routeBudget);
  if (planner.queue.length === 0) return;
  const packer = new JobPacker(world);
  for (const priority of PRIORITIES) admit(world, packer, priority, settings.routeBudget * ASSURED_SHARE);
  for (const priority of PRIORITIES) admit(world, packer, priority, settings.routeBudget - planner.debt);
  packer.finish();
}

function admit(world: World, packer: JobPacker, priority: Priority, allowance: number): void {
  const { planner } = world;
  const { requestPriority } = world.agents.columns;
  for (let spent = 0; spent < allowance && planner.queue.lengthAt(priority) > 0; ) {
    const request = planner.queue.shift(priority);
    if (typeof request === 'number' && requestPriority[request] !== priority + 1) continue;
    const micros = start(world, packer, request);
    spent += micros;
    planner.debt += micros;
  }
}

/** Returns its estimated time. */
function start(world: World, packer: JobPacker, request: Request): number {
  if (typeof request === 'number') return packer.addAgent(request);
  return request.byField ? orderCorridor(world, request) : packer.addGroup(request);
}
