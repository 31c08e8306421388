import { servePositionQueries } from '../ai/positions/serve.js';
import { think } from '../ai/think.js';
import { carryAllRiders } from '../body/carry.js';
import { updateFog } from '../fog/update-fog.js';
import { recordHistory } from '../history/record.js';
import { updateInfluence } from '../influence/update-influence.js';
import { assignTiers } from '../lod/tiers.js';
import { changeLanes } from '../navigation/corridors/change-lanes.js';
import { advanceCrossings } from '../navigation/crossings.js';
import { applyDueFlows } from '../navigation/flows/apply-flows.js';
import { repairFlows } from '../navigation/flows/mend-flows.js';
import { tendFormations } from '../navigation/formations/tend-formations.js';
import { reactToEdits } from '../navigation/replanning/edits.js';
import { applyDueGeometry } from '../navigation/replanning/geometry-changes.js';
import { applyDueRoutes } from '../navigation/requests/apply-routes.js';
import { handOutRouteJobs } from '../navigation/requests/hand-out.js';
import { renewStamps, updateWeights } from '../navigation/terrain-weights.js';
import { restAvatars } from '../orders/avatars/avatars.js';
import { endUnplannedOrders } from '../orders/end-orders.js';
import { advanceOffMesh } from '../orders/forces/falls.js';
import { applyKnocks, updateStatusEffects } from '../orders/forces/forces.js';
import { runTasks } from '../orders/tasks/run-tasks.js';
import { updatePerception } from '../perception/sight.js';
import { moveMidAgents, moveNearAgents } from './move-agents.js';
import { moveFarAgents } from './move-far-agents.js';
import type { World } from './world.js';

/** What the next tick must wait for, if anything. A slow worker makes a tick late, and never different. */
export function prepareTick(world: World): Promise<unknown> | undefined {
  return (
    world.planner.finishBy(world.tick + 1) ??
    world.landmarks.finishDue(world) ??
    world.geometryQueue.finishBy(world.tick + 1)
  );
}

export const TICK_PHASES = ['routes', 'minds', 'tasks', 'movement', 'fog'] as const;

export function runTick(world: World, ended: (phase: (typeof TICK_PHASES)[number]) => void): void {
  beginTick(world);
  ended('routes');
  decide(world);
  ended('minds');
  runTasks(world); // After the minds, so that what they decide is begun in this tick.
  ended('tasks');
  finishTick(world);
  ended('movement');
  updateFog(world);
  ended('fog');
}

/** Takes in what has happened since the tick before. */
function beginTick(world: World): void {
  world.tick++;
  applyDueGeometry(world);
  updateWeights(world); // Before the edits, so that one who finds barred cells under it walks out and is not put out.
  const edits = reactToEdits(world); // Early, so that nobody plans or walks from inside a new building.
  if (edits.length > 0) repairFlows(world, edits);
  endUnplannedOrders(world);
  applyDueRoutes(world);
  applyDueFlows(world);
  assignTiers(world);
  updateStatusEffects(world);
  restAvatars(world);
}

/** Agents sense, and then their minds think. */
function decide(world: World): void {
  updateInfluence(world);
  updatePerception(world);
  think(world);
  servePositionQueries(world);
}

/** Sends off the searches that are wanted, and moves everybody. */
function finishTick(world: World): void {
  tendFormations(world);
  changeLanes(world);
  handOutRouteJobs(world); // Before the agents move, so that free workers can search meanwhile.
  moveNearAgents(world);
  moveMidAgents(world);
  advanceCrossings(world); // After the walkers, so that nobody both lands and walks in one tick.
  world.movedTick = world.tick;
  applyKnocks(world);
  advanceOffMesh(world);
  moveFarAgents(world);
  carryAllRiders(world);
  recordHistory(world);
  renewStamps(world);
  world.spatialHash.dropIfUnused();
}
