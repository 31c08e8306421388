// Keeps fields fit for their followers. After an edit a job repairs them. Where one is pushed off the tiles another is
// built here and now, since a tile takes less time than sending a job for it would.

import type { Priority } from '../../../core/jobs.js';
import { addToList } from '../../../core/lists.js';
import { dropRepair } from '../../../nav/flow/repair-order.js';
import { NO_PATCH } from '../../../nav/grid/cells.js';
import type { GridTerrain } from '../../../nav/grid/grid-terrain.js';
import { isForLayer } from '../../../nav/obstacles/filters.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { setBestRemaining } from '../../body/motion.js';
import { ROUTE, UNKNOWN_REMAINING } from '../../state/columns.js';
import { type Edit, groupEdits } from '../replanning/edit-log.js';
import { mayHaveShortcut, needsNewRoute } from '../replanning/edits.js';
import { requestField } from '../requests/planner.js';
import type { NavigationContext } from '../system.js';
import { cutRoute, dropRoute, leaveField, replan, requestRoute } from '../transitions.js';
import type { Flow } from './flows.js';
import { estimateRepairMicros, type FlowRepair, submitRepairs } from './repair-jobs.js';

/** The estimated time of one tick's repairs, which the next waits for. Further fields are planned again, under the budget. */
const MAX_REPAIR_MICROS = 16_000;
/** In one tick. Further strays wait for the next. */
const MAX_EXTENSIONS = 32;
/** Fewer than this cost less with a route each than with a field of their own. */
const MIN_SPLINTER = 8;

const position = new Vector3();

/** Sends off the repairs for this tick's edits. They start from the fields as the tick before's repairs leave them. */
export function repairFlows(world: NavigationContext, edits: readonly Edit[]): void {
  applyDueRepairs(world);
  orderRepairs(
    world,
    world.flows.ids().map((id) => ({ id, edits })),
  );
}

/** For flows, each with the edits that its field knows nothing of. Those that no repair will do for are planned again. */
export function orderRepairs(
  world: NavigationContext,
  edited: readonly { id: number; edits: readonly Edit[] }[],
  areNew = false,
): void {
  const { flows, dynamicMap } = world;
  const repairs: FlowRepair[] = [];
  const spoilt: Flow[] = [];
  let micros = 0;
  for (const { id, edits } of edited) {
    const flow = flows.get(id);
    const own = edits.filter((edit) => isForLayer(edit, flow.layer));
    // The tiles of a new field are of the ground after these edits, so a repair would not notice a way that they have shut.
    const isMisled = own.length > 0 && cutLanes(world, id, own) && areNew;
    if (flow.isStale || own.length === 0) continue;
    const terrain = dynamicMap.terrain(flow.layer, flow.team) as GridTerrain;
    if (!flow.field.suits(terrain)) {
      spoilt.push(flow);
      continue;
    }
    const wanted = flow.field.repairFor(
      terrain,
      own.map(({ box }) => box),
    );
    const isTooMuch = wanted !== undefined && micros >= MAX_REPAIR_MICROS;
    if (wanted && !isTooMuch) {
      repairs.push({ id, wanted });
      micros += estimateRepairMicros(wanted);
    }
    if (isTooMuch || isMisled || haveTeamsParted(world, flow) || mayDoBetter(world, id, own)) spoilt.push(flow);
  }
  submitRepairs(world, repairs);
  renewFlows(world, spoilt);
}

export function applyDueRepairs(world: NavigationContext): void {
  const { flows, planner, agents } = world;
  const due = planner.takeDue('repairs', world.tick);
  if (due.length === 0) return;
  const broken: Flow[] = [];
  for (const pending of due) {
    if (pending.ticket.hasFailed) planner.failedJobs++;
    for (const [index, repair] of pending.repairs().entries()) {
      const { id, flow } = pending.flows[index];
      if (flows.get(id) !== flow) {
        dropRepair(flows.store, repair);
        continue;
      }
      flow.field.takeRepair(repair, flows.counts);
      flows.publish(id);
      if (repair.isBroken && !flow.isStale) broken.push(flow);
      // Costs have changed under them, so their best so far means nothing.
      if (repair.isBroken || repair.rebuilt.size > 0)
        for (const slot of followersOf(world, id)) setBestRemaining(world, slot, UNKNOWN_REMAINING);
    }
  }
  renewFlows(world, broken);
  extendFlows(
    world,
    due.flatMap(({ header }) => header.slots).filter((slot) => agents.columns.flow[slot] !== 0),
  );
}

/** A lane that has been built on is kept, and its members go round that stretch by the field. Returns whether there were any. */
function cutLanes(world: NavigationContext, id: number, edits: readonly Edit[]): boolean {
  const { flow, isOnLane, isRouteCut } = world.agents.columns;
  const closing = groupEdits(edits.filter(({ closes }) => closes));
  const isWhole = (slot: number): boolean => flow[slot] === id && isOnLane[slot] === 1 && isRouteCut[slot] === 0;
  const cut = world.flows.get(id).slots.filter((slot) => isWhole(slot) && needsNewRoute(world, slot, closing));
  for (const slot of cut) cutRoute(world, slot);
  return cut.length > 0;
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
function renewFlows(world: NavigationContext, spoilt: readonly Flow[]): void {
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
  const repairing = world.planner.jobsOf('repairs');
  let extensions = 0;
  for (const slot of strays) {
    const id = columns.flow[slot];
    const { field, layer, team, isStale } = flows.get(id);
    // Most strays are in a sector that the one before them has just got a tile for.
    if (flows.reader.sample(field.address, agents.storedPosition(slot, position)) || isStale) continue;
    const pending = repairing.find((each) => each.flows.some(({ flow }) => flow.field === field));
    pending?.header.slots.push(slot);
    if (pending) continue;
    const { x, y } = position;
    const terrain = dynamicMap.terrain(layer, team) as GridTerrain;
    const patch = terrain.patchAt(x, y);
    const key = `${id} ${patch}`;
    if (!hopelessPatches.has(key) && field.suits(terrain)) {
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
