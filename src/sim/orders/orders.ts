// The life of an order: given, perhaps queued, begun, and ended with exactly one event for each agent.
// `stop` and `hold` raise no `done`.

import { PRIORITY } from '../../core/jobs.js';
import { ITEMS_PER_STEP, type Steps } from '../../core/steps.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { TaskOf, TaskSpec } from '../../protocol/tasks.js';
import { OUTCOMES, type Outcome } from '../../protocol/worlds.js';
import { turnToward } from '../body/motion.js';
import { currentPosition } from '../body/pose.js';
import { setSettled } from '../body/sleep.js';
import { setDestination } from '../navigation/destination.js';
import { announceCrowd, watchForCrowd } from '../navigation/taken-goals.js';
import { takeUpWeights } from '../navigation/terrain-weights.js';
import { beginMove, halt, type Move, requestRoute, stopDriving } from '../navigation/transitions.js';
import { DESTINATION, goalKeyOf, RIDING } from '../state/columns.js';
import { currentOrderOf, type QueuedOrder } from '../state/order-book.js';
import { SOURCE } from '../state/task-table.js';
import { ticksIn } from '../state/units.js';
import { orderColumns, setFooting, setInputVelocity } from './columns.js';
import { leaveMove, prepareMove, requestPlan } from './moves.js';
import type { OrdersContext } from './system.js';
import { bookmarkPatrol } from './tasks/itinerary.js';
import { takeFacing, withMarchSpeed } from './tasks/travel.js';
import { nextUpdate } from './tasks/update-times.js';

/** An order as the game gives it, without its agents. */
export type OrderSpec = TaskSpec | { readonly type: 'stop' };

/** Of one order to guard where they stand. The rest first look round in their usual turn, or one tick would have them all. */
const MAX_PROMPT_GUARDS = 500;

const position = new Vector3();

/** Whether the agent is doing something for a higher source than this one. */
export function outranks({ agents: { columns }, tasks }: OrdersContext, slot: number, source: number): boolean {
  return tasks.serialOf(slot) !== 0
    ? tasks.columns.source[slot] < source
    : columns.order[slot] !== 0 || columns.holding[slot] === 1;
}

/** Whether a mind or a group cannot give the agent an order now. */
export function isUnavailable(world: OrdersContext, slot: number, source: number): boolean {
  return outranks(world, slot, source) || world.agents.columns.riding[slot] !== RIDING.no;
}

/** Gives one order of the game to distinct agents, and returns its id. A move, which is one leg, needs no task. */
export function* giveOrder(world: OrdersContext, spec: OrderSpec, slots: number[], queue: boolean): Steps<number> {
  const { orders } = world;
  const id = ++orders.lastId;
  const isQueued = (slot: number): boolean => queue && currentOrderOf(world, slot) !== 0;
  const move = spec.type === 'move' ? prepareMove(world, id, slots, spec, !slots.some(isQueued)) : undefined;
  const task = move || spec.type === 'stop' ? spec : withMarchSpeed(world, spec, slots);
  for (let index = 0; index < slots.length; index++) {
    if (index > 0 && index % ITEMS_PER_STEP === 0) yield;
    const slot = slots[index];
    if (isQueued(slot)) {
      orders.append(slot, queuedOrder(id, task, move));
      continue;
    }
    cancelOrders(world, slot);
    if (move) beginMoveOrder(world, slot, move);
    else if (task.type === 'stop') halt(world, slot);
    else if (task.type === 'hold') beginHold(world, slot, task, id);
    else beginTask(world, slot, task, id, SOURCE.game);
    if (index >= MAX_PROMPT_GUARDS && isGuardInPlace(task)) world.tasks.columns.dueAt[slot] = nextUpdate(world, slot);
  }
  if (move) requestPlan(world, move, slots);
  return id;
}

function isGuardInPlace(spec: OrderSpec): boolean {
  return spec.type === 'guard' && spec.at === undefined && spec.target === undefined;
}

/** For a mind's order, which replaces whatever the agent has. */
export function giveTask(world: OrdersContext, slot: number, spec: TaskSpec, serial: number, source: number): void {
  cancelOrders(world, slot);
  beginTask(world, slot, spec, serial, source);
}

/** Ends a task that its mind has withdrawn. */
export function dropTask(world: OrdersContext, slot: number): void {
  endTask(world, slot, 'cancelled');
  halt(world, slot);
}

/** Also ends what a mind or a player has the agent do. */
export function cancelOrders(world: OrdersContext, slot: number): void {
  const { orders, avatars, agents } = world;
  const avatar = avatars.size > 0 ? avatars.get(slot) : undefined;
  if (avatar && !avatar.isReleased) {
    avatar.isReleased = true;
    orderColumns(world).isAvatar[slot] = 0;
    world.leads.set(slot, avatar.lead);
    setInputVelocity(world, slot, 0, 0);
  }
  if (world.tasks.serialOf(slot) !== 0) endTask(world, slot, 'cancelled');
  else if (agents.columns.order[slot] !== 0) endMoveOrder(world, slot, 'cancelled');
  for (let next = orders.takeNext(slot); next !== undefined; next = orders.takeNext(slot))
    endQueued(world, slot, next, 'cancelled');
}

/** Ends the current move. Then its task is told, or the next order in the queue begins. */
export function finishMove(world: OrdersContext, slot: number, outcome: Outcome): void {
  const { agents, orders, tasks } = world;
  const { facing } = orders.styles.of(agents.columns.order[slot]);
  const hasTask = tasks.serialOf(slot) !== 0;
  const isThere = outcome === 'arrived' || outcome === 'partial';
  if (hasTask) leaveMove(world, slot);
  else endMoveOrder(world, slot, outcome);
  halt(world, slot);
  if (isThere) setSettled(world, slot, true);
  if (isThere) announceCrowd(world, slot);
  if (isThere && facing) turnToward(world, slot, facing);
  if (hasTask) {
    const { legOutcome, legEnd, dueAt } = tasks.columns;
    legOutcome[slot] = OUTCOMES.indexOf(outcome);
    currentPosition(world, slot, position).write(legEnd, slot * VECTOR_SIZE);
    dueAt[slot] = Math.min(dueAt[slot], world.tick + 1);
  } else {
    beginNext(world, slot);
  }
}

export function finishTask(world: OrdersContext, slot: number, outcome: Outcome): void {
  if (outcome === 'arrived') {
    orderColumns(world).fulfilledTask[slot] = world.tasks.serialOf(slot);
    takeFacing(world, slot);
  }
  endTask(world, slot, outcome);
  halt(world, slot);
  beginNext(world, slot);
}

/** The order may be the agent's current one, in its queue, or over already. */
export function endOrder(world: OrdersContext, slot: number, order: number, outcome: Outcome): void {
  if (world.agents.columns.order[slot] === order) finishMove(world, slot, outcome);
  else if (world.tasks.serialOf(slot) === order) finishTask(world, slot, outcome);
  const queued = world.orders.withdraw(slot, order);
  if (queued) endQueued(world, slot, queued, outcome);
}

function queuedOrder(id: number, spec: OrderSpec, move: Move | undefined): QueuedOrder {
  const goal = move?.goal.toTuple() ?? [0, 0, 0];
  const destination = { at: goal, state: move?.destinationState ?? DESTINATION.goal, shortfall: 0, radius: 0, pool: 0 };
  const common = { id, goal, destination, priority: move?.priority ?? PRIORITY.normal };
  const { type } = spec;
  if (type === 'hold') return { ...common, type, task: spec };
  return type === 'move' || type === 'stop' ? { ...common, type } : { ...common, type: 'task', task: spec };
}

function beginNext(world: OrdersContext, slot: number): void {
  const { orders } = world;
  let next = orders.takeNext(slot);
  while ((next?.type === 'stop' || next?.type === 'hold') && orders.queueOf(slot).length > 0)
    next = orders.takeNext(slot);
  if (next?.type === 'stop') halt(world, slot);
  else if (next?.type === 'hold') beginHold(world, slot, { ...(next.task as TaskOf<'hold'>), type: 'hold' }, next.id);
  else if (next?.task) beginTask(world, slot, next.task, next.id, SOURCE.game);
  else if (next) beginQueuedMove(world, slot, next);
}

/** Only a hold that fights needs a task. */
function beginHold(world: OrdersContext, slot: number, spec: TaskOf<'hold'>, id: number): void {
  const { range, riding } = world.agents.columns;
  if ((spec.range !== undefined || range[slot] > 0) && riding[slot] === RIDING.no)
    beginTask(world, slot, spec, id, SOURCE.game);
  halt(world, slot, true);
}

function beginQueuedMove(
  world: OrdersContext,
  slot: number,
  { id, priority, goal: at, destination }: QueuedOrder,
): void {
  const goal = new Vector3(...at);
  const style = world.orders.styles.of(id);
  beginMoveOrder(world, slot, {
    id,
    goal,
    goalKey: goalKeyOf(goal),
    priority,
    style,
    destinationState: destination.state,
    byField: false,
  });
  setDestination(world, slot, destination);
  if (destination.state !== DESTINATION.awaited) requestRoute(world, slot);
  watchForCrowd(world, slot);
}

function beginMoveOrder(world: OrdersContext, slot: number, move: Move): void {
  beginMove(world, slot, move);
  takeUpWeights(world, slot);
  limitTime(world, slot, move.style.timeout);
}

/** The task's first leg begins before the agent next moves, so the agent does not slow down. */
function beginTask(world: OrdersContext, slot: number, spec: TaskSpec, serial: number, source: number): void {
  halt(world, slot);
  world.tasks.begin(slot, spec, serial, source, currentPosition(world, slot, position));
  takeUpWeights(world, slot);
  limitTime(world, slot, spec.timeout);
}

function endTask(world: OrdersContext, slot: number, outcome: Outcome): void {
  const { agents, tasks, orders, events, tick } = world;
  const [order, id] = [tasks.orderOf(slot), agents.columns.id[slot]];
  // A chase that arrives has come into range, and has not left it.
  if (tasks.isInRange(slot) && outcome !== 'arrived')
    events.raise('outOfRange', tick, order, id, tasks.columns.target[slot]);
  if (order === 0) bookmarkPatrol(world, slot, outcome);
  else if (tasks.specOf(slot)?.type !== 'hold') events.raise(outcome, tick, order, id);
  tasks.delete(slot);
  setFooting(world, slot, 'loose');
  orders.clearDeadline(slot);
  leaveMove(world, slot);
  stopDriving(world, slot);
}

function endMoveOrder(world: OrdersContext, slot: number, outcome: Outcome): void {
  const { order, id } = world.agents.columns;
  world.events.raise(outcome, world.tick, order[slot], id[slot]);
  world.orders.clearDeadline(slot);
  leaveMove(world, slot);
}

function endQueued(world: OrdersContext, slot: number, { id, type, destination }: QueuedOrder, outcome: Outcome): void {
  if (type === 'stop' || type === 'hold') return;
  world.arrivalPools.leave(destination.pool);
  world.orders.styles.release(id);
  world.events.raise(outcome, world.tick, id, world.agents.columns.id[slot]);
}

function limitTime(world: OrdersContext, slot: number, seconds: number | undefined): void {
  if (seconds !== undefined) world.orders.setDeadline(slot, world.tick + ticksIn(world, seconds));
}
