import { applyDueFlows } from '../flows/apply-flows.js';
import { repairFlows } from '../flows/mend-flows.js';
import { advanceCrossings } from '../movement/crossings.js';
import { moveAgents } from '../movement/move-agents.js';
import { stageOf } from '../movement/stage.js';
import { endOrders } from '../orders/end-orders.js';
import { applyDueRoutes } from '../routing/apply-routes.js';
import { reactToEdits } from '../routing/edits.js';
import { handOutRouteJobs } from '../routing/hand-out.js';
import type { World } from './world.js';

/** What the next tick must wait for, if anything. A slow worker makes a tick late, and never different. */
export function prepareTick(world: World): Promise<unknown> | undefined {
  return world.finishJobsBy(world.tick + 1);
}

export function runTick(world: World): void {
  world.tick++;
  const edits = reactToEdits(world); // First, so that nobody plans or walks from inside a new building.
  if (edits.length > 0) repairFlows(world, edits);
  applyDueRoutes(world);
  applyDueFlows(world);
  handOutRouteJobs(world); // Before the agents move, so that the workers search meanwhile.
  if (world.agents.awakeCount === 0) return;
  const stage = stageOf(world);
  moveAgents(world, stage);
  advanceCrossings(world); // After the walkers, so that nobody both lands and walks in one tick.
  endOrders(world, stage);
}
