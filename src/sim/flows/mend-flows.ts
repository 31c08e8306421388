// Keeps fields fit for their followers: after an edit, and where one is pushed off the tiles. Both are done here and
// now, on the main thread, since a tile takes less time than sending a job for it would.
import type { Priority } from '../../core/jobs.js';
import type { GridTerrain } from '../../nav/grid/grid-terrain.js';
import { isForLayer } from '../../nav/ground.js';
import { Spot } from '../../nav/spot.js';
import { ROUTE } from '../agents/columns.js';
import { UNKNOWN_REMAINING } from '../movement/notes.js';
import { type Edit, mayHaveShortcut } from '../routing/edits.js';
import { dropRoute, leaveField, requestFlow, requestRoute } from '../routing/requests.js';
import type { World } from '../world/world.js';

/** In one tick. Further fields are planned again on the pool, and further strays wait for the next. */
const MOST_REPAIRS = 32;
const MOST_EXTENSIONS = 32;

const position = new Spot();

export function repairFlows(world: World, edits: readonly Edit[]): void {
  let repairs = 0;
  for (const id of world.flows.ids()) repairs += repairFlow(world, id, edits, MOST_REPAIRS - repairs);
}

/** Returns how many of the edits it was repaired for. */
export function repairFlow(world: World, id: number, edits: readonly Edit[], allowance = MOST_REPAIRS): number {
  const { flows, ground } = world;
  const flow = flows.get(id);
  const own = edits.filter((edit) => isForLayer(edit, flow.layer));
  if (flow.isStale || own.length === 0) return 0;
  const terrain = ground.terrain(flow.layer, flow.team) as GridTerrain;
  let [repairs, isSpoilt] = [0, false];
  for (const { box } of own) {
    const isTooMany = repairs >= allowance && flow.field.mayBeTouched(terrain, box);
    const outcome = isTooMany ? 'broken' : flow.field.repair(terrain, box, flows.counts);
    if (outcome !== 'untouched') repairs++;
    isSpoilt = outcome === 'broken';
    if (isSpoilt) break;
  }
  flows.publish(id);
  const anyOpened = own.some(({ closes }) => !closes);
  if (repairs === 0 && !anyOpened) return 0;

  const { flow: flowOf, order, priority, leastRemaining } = world.agents.columns;
  const followers = flow.slots.filter((slot) => flowOf[slot] === id && order[slot] === flow.order);
  // Costs have changed under them, so their best so far means nothing.
  if (repairs > 0) for (const slot of followers) leastRemaining[slot] = UNKNOWN_REMAINING;
  const mayDoBetter =
    anyOpened && (!flow.reachesGoal || (repairs === 0 && followers.some((slot) => mayHaveShortcut(world, slot, own))));
  if (followers.length > 0 && (isSpoilt || mayDoBetter)) {
    flow.isStale = true;
    requestFlow(world, flow.order, priority[followers[0]] as Priority, position.read(flow.goal, 0), followers);
  }
  return repairs;
}

/** One that no tile can be brought to finds a route of its own. */
export function extendFlows(world: World, strays: readonly number[]): void {
  const { agents, flows, ground } = world;
  const { columns } = agents;
  let extensions = 0;
  for (const slot of strays) {
    const id = columns.flow[slot];
    const { field, layer, team, isStale } = flows.get(id);
    // Most strays are in a sector that the one before them has just got a tile for.
    if (flows.reader.sample(field.address, agents.positionOf(slot, position)) || isStale) continue;
    if (extensions++ === MOST_EXTENSIONS) return;
    const { x, y } = position;
    const isReached = field.extend(ground.terrain(layer, team) as GridTerrain, x, y, flows.counts);
    flows.publish(id);
    if (isReached) continue;
    // One that waits for the plan of a newer order only stops.
    const isWaiting = columns.routeState[slot] === ROUTE.interim;
    if (isWaiting) leaveField(world, slot);
    else {
      dropRoute(world, slot);
      requestRoute(world, slot);
    }
  }
}
