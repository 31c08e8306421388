// Keeps fields fit for their followers: after an edit, and where one is pushed off the tiles. Both are done here and
// now, on the main thread, since a tile takes less time than sending a job for it would.

import type { Priority } from '../../../core/jobs.js';
import { addToList } from '../../../core/lists.js';
import { NO_PATCH } from '../../../nav/grid/cells.js';
import type { GridTerrain } from '../../../nav/grid/grid-terrain.js';
import { isForLayer } from '../../../nav/obstacles/dynamic-map.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { setBestRemaining } from '../../body/motion.js';
import { ROUTE, UNKNOWN_REMAINING } from '../../state/columns.js';
import { type Edit, groupEdits } from '../replanning/edit-log.js';
import { mayHaveShortcut } from '../replanning/edits.js';
import { requestField } from '../requests/planner.js';
import type { NavigationContext } from '../system.js';
import { dropRoute, leaveField, replan, requestRoute } from '../transitions.js';
import type { Flow } from './flows.js';

/** In one tick. Further fields are planned again on the pool, and further strays wait for the next. */
const MAX_REPAIRS = 32;
const MAX_EXTENSIONS = 32;
/** Fewer than this cost less with a route each than with a field of their own. */
const MIN_SPLINTER = 8;

const position = new Vector3();

export function repairFlows(world: NavigationContext, edits: readonly Edit[]): void {
  const spoilt: Flow[] = [];
  let allowance = MAX_REPAIRS;
  for (const id of world.flows.ids()) {
    const { repairs, isSpoilt } = repairFlow(world, id, edits, allowance);
    allowance -= repairs;
    if (isSpoilt) spoilt.push(world.flows.get(id));
  }
  renewFlows(world, spoilt);
}

/** Says for how many of the edits it was repaired, and whether it should be planned again. */
export function repairFlow(
  world: NavigationContext,
  id: number,
  edits: readonly Edit[],
  allowance = MAX_REPAIRS,
): { repairs: number; isSpoilt: boolean } {
  const { flows, dynamicMap } = world;
  const flow = flows.get(id);
  const own = edits.filter((edit) => isForLayer(edit, flow.layer));
  if (flow.isStale || own.length === 0) return { repairs: 0, isSpoilt: false };
  const terrain = dynamicMap.terrain(flow.layer, flow.team) as GridTerrain;
  let [repairs, isBroken] = [0, false];
  for (const { box } of own) {
    const isTooMany = repairs >= allowance && flow.field.mayBeTouched(terrain, box);
    const outcome = isTooMany ? 'broken' : flow.field.repair(terrain, box, flows.counts);
    if (outcome !== 'untouched') repairs++;
    isBroken = outcome === 'broken';
    if (isBroken) break;
  }
  flows.publish(id);
  const isSpoilt = isBroken || haveTeamsParted(world, flow) || mayDoBetter(world, id, own);
  // Costs have changed under them, so their best so far means nothing.
  if (repairs > 0) for (const slot of followersOf(world, id)) setBestRemaining(world, slot, UNKNOWN_REMAINING);
  return { repairs, isSpoilt };
}

/** Those who wait for the plan of a newer order are left out. */
function followersOf({ agents: { columns }, flows }: NavigationContext, id: number): number[] {
  const { slots, order } = flows.get(id);
  return slots.filter((slot) => columns.flow[slot] === id && columns.order[slot] === order);
}

/** Teams share a field only until a door or a link names one of them. */
function haveTeamsParted(
  { agents: { columns }, dynamicMap }: NavigationContext,
  { slots, order, team }: Flow,
): boolean {
  const filterTeam = dynamicMap.filterTeamOf(team);
  return slots.some(
    (slot) =>
      columns.team[slot] !== team &&
      columns.order[slot] === order &&
      dynamicMap.filterTeamOf(columns.team[slot]) !== filterTeam,
  );
}

/** A repair finds only those shortcuts that lie within one tile. */
function mayDoBetter(world: NavigationContext, id: number, edits: readonly Edit[]): boolean {
  if (edits.every(({ closes }) => closes)) return false;
  if (!world.flows.get(id).reachesGoal) return true;
  const groups = groupEdits(edits);
  return followersOf(world, id).some((slot) => mayHaveShortcut(world, slot, groups));
}

/** Their followers keep to them meanwhile. A group that keeps together is planned whole, or its sizes could part ways. */
export function renewFlows(world: NavigationContext, spoilt: readonly Flow[]): void {
  const { agents, flows, orders } = world;
  for (const { order, goal } of new Map(spoilt.map((flow) => [flow.order, flow])).values()) {
    const { keepTogether } = orders.styles.of(order);
    const ids = flows.ids().filter((id) => {
      const flow = flows.get(id);
      return flow.order === order && (keepTogether || spoilt.includes(flow));
    });
    const slots = ids.flatMap((id) => followersOf(world, id));
    if (slots.length === 0) continue;
    for (const id of ids) flows.get(id).isStale = true;
    requestField(world, order, agents.columns.priority[slots[0]] as Priority, position.readTuple(goal), slots);
  }
}

/** Finds a new way for agents of one order whom a field no longer serves. */
export function planTogether(world: NavigationContext, slots: number[]): void {
  const { order, priority, goal } = world.agents.columns;
  for (const slot of slots) dropRoute(world, slot);
  if (slots.length < MIN_SPLINTER) for (const slot of slots) requestRoute(world, slot);
  else
    requestField(
      world,
      order[slots[0]],
      priority[slots[0]] as Priority,
      position.read(goal, slots[0] * VECTOR_SIZE),
      slots,
    );
}

/** Those that no tile can be brought to are planned for again. */
export function extendFlows(world: NavigationContext, strays: readonly number[]): void {
  const { agents, flows, dynamicMap } = world;
  const { columns } = agents;
  const cutOffByOrder = new Map<number, number[]>();
  const hopelessPatches = new Set<string>();
  let extensions = 0;
  for (const slot of strays) {
    const id = columns.flow[slot];
    const { field, layer, team, isStale } = flows.get(id);
    // Most strays are in a sector that the one before them has just got a tile for.
    if (flows.reader.sample(field.address, agents.storedPosition(slot, position)) || isStale) continue;
    const { x, y } = position;
    const terrain = dynamicMap.terrain(layer, team) as GridTerrain;
    const patch = terrain.patchAt(x, y);
    const key = `${id} ${patch}`;
    if (!hopelessPatches.has(key)) {
      if (extensions++ >= MAX_EXTENSIONS) continue;
      const isReached = field.extend(terrain, x, y, flows.counts);
      flows.publish(id);
      if (isReached) continue;
      hopelessPatches.add(key);
    }
    // One that waits for the plan of a newer order only stops.
    if (columns.routeState[slot] === ROUTE.interim) leaveField(world, slot);
    // No field would serve one that is buried.
    else if (patch === NO_PATCH) replan(world, slot);
    else addToList(cutOffByOrder, columns.order[slot], slot);
  }
  for (const slots of cutOffByOrder.values()) planTogether(world, slots);
}
