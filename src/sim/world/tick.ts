import { GAIT } from '../agents/columns.js';
import { applyDueFlows } from '../flows/apply-flows.js';
import { repairFlows } from '../flows/mend-flows.js';
import { restAvatars } from '../forces/avatars.js';
import { applyKnocks, reviewAfflictions } from '../forces/forces.js';
import { moveFarAgents } from '../lod/jumps.js';
import { assignTiers } from '../lod/tiers.js';
import { think } from '../minds/think.js';
import { advanceCrossings } from '../movement/crossings.js';
import { moveMidAgents, moveNearAgents } from '../movement/move-agents.js';
import { endUnplannedOrders } from '../orders/failed-plans.js';
import { applyDueRoutes } from '../routing/apply-routes.js';
import { reactToEdits } from '../routing/edits.js';
import { handOutRouteJobs } from '../routing/hand-out.js';
import { tradePlaces } from '../routing/trade-places.js';
import { watch } from '../senses/sight.js';
import { runTasks } from '../tasks/run-tasks.js';
import type { World } from './world.js';

/** What the next tick must wait for, if anything. A slow worker makes a tick late, and never different. */
export function prepareTick(world: World): Promise<unknown> | undefined {
  return world.finishJobsBy(world.tick + 1);
}

export const TICK_PHASES = ['routes', 'minds', 'tasks', 'movement'] as const;

export function runTick(world: World, ended: (phase: (typeof TICK_PHASES)[number]) => void): void {
  world.crew.keepWorkersFor(world.agents.movingAs(GAIT.steering).size, () => {
    beginTick(world);
    ended('routes');
    decide(world);
    ended('minds');
    runTasks(world); // After the minds, so that what they decide is begun in this tick.
    ended('tasks');
    finishTick(world);
  });
  ended('movement');
}

/** Takes in what has happened since the tick before. */
export function beginTick(world: World): void {
  world.tick++;
  const edits = reactToEdits(world); // First, so that nobody plans or walks from inside a new building.
  if (edits.length > 0) repairFlows(world, edits);
  endUnplannedOrders(world);
  applyDueRoutes(world);
  applyDueFlows(world);
  assignTiers(world);
  reviewAfflictions(world);
  restAvatars(world);
}

/** Agents look round, and then their minds think. */
export function decide(world: World): void {
  watch(world);
  think(world);
}

/** Sends off the searches that are wanted, and moves everybody. */
export function finishTick(world: World): void {
  tradePlaces(world);
  handOutRouteJobs(world); // Before the agents move, so that free workers can search meanwhile.
  moveNearAgents(world);
  moveMidAgents(world);
  advanceCrossings(world); // After the walkers, so that nobody both lands and walks in one tick.
  world.movedTick = world.tick;
  applyKnocks(world);
  moveFarAgents(world);
  world.census.dropIfUnused();
}
