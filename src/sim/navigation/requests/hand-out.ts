// Spends a tick's budget on the requests that wait.

import { PRIORITY, type Priority } from '../../../core/jobs.js';
import { orderCorridor } from '../flows/order-flows.js';
import type { NavigationContext } from '../system.js';
import { JobPacker } from './job-packer.js';
import type { Request } from './route-queue.js';

const PRIORITIES: readonly Priority[] = [PRIORITY.high, PRIORITY.normal, PRIORITY.low];
/** Each priority may spend this much of the budget whatever the others want, so that none is starved. */
const ASSURED_SHARE = 1 / 8;

export function handOutRouteJobs(world: NavigationContext): void {
  const { planner, settings } = world;
  planner.overrunMicros = Math.max(0, planner.overrunMicros - settings.routeBudget);
  if (planner.queue.length === 0) return;
  const packer = new JobPacker(world);
  for (const priority of PRIORITIES) admit(world, packer, priority, settings.routeBudget * ASSURED_SHARE);
  for (const priority of PRIORITIES) admit(world, packer, priority, settings.routeBudget - planner.overrunMicros);
  packer.finish();
}

function admit(world: NavigationContext, packer: JobPacker, priority: Priority, allowance: number): void {
  const { planner } = world;
  const { requestPriority } = world.agents.columns;
  for (let spent = 0; spent < allowance && planner.queue.lengthAt(priority) > 0; ) {
    const request = planner.queue.shift(priority);
    if (typeof request === 'number' && requestPriority[request] !== priority + 1) continue;
    const micros = start(world, packer, request);
    spent += micros;
    planner.overrunMicros += micros;
  }
}

/** Returns its estimated time. */
function start(world: NavigationContext, packer: JobPacker, request: Request): number {
  if (typeof request === 'number') return packer.addAgent(request);
  return request.byField ? orderCorridor(world, request) : packer.addGroup(request);
}
