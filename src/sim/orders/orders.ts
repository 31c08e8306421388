// The life of an order: given, perhaps queued, begun, and ended with exactly one event for each agent.
// `stop` and `hold` raise none.
import { PRIORITY, type Priority } from '../../core/jobs.js';
import { Vector3 } from '../../nav/vector.js';
import type { TaskSpec } from '../../protocol/tasks.js';
import type { Outcome } from '../../protocol/worlds.js';
import { currentPosition } from '../body/pose.js';
import { goesByField } from '../navigation/flows/order-flows.js';
import { takePlace } from '../navigation/formations/apply-destinations.js';
import { beginMove, forgetMove, halt } from '../navigation/moves.js';
import { requestFlow, requestPlaces, requestRoute } from '../navigation/transitions.js';
import { DESTINATION, goalKeyOf } from '../state/columns.js';
import type { Style } from '../state/order-book.js';
import { FIRST_INTERNAL_ID, type QueuedOrder } from '../state/order-book.js';
import { orderOfTask, SOURCE, type Task } from '../state/task-table.js';
import { ticksIn } from '../state/units.js';
import type { World } from '../world/world.js';

export interface Command {
  readonly type: 'move' | 'stop' | 'hold';
  readonly queue: boolean;
  /** These three mean something only to a move. */
  readonly priority: Priority;
  readonly goal: Vector3;
  readonly style: Style;
}

const UNPLACED = { placeState: DESTINATION.goal, shortfall: 0, reach: 0, gathering: 0 } as const;
const vector = new Vector3();

/** The id of the game's order that the agent is carrying out, or 0. */
export function orderInHand({ agents, tasks }: World, slot: number): number {
  const id = tasks.serialOf(slot) || agents.columns.order[slot];
  return id < FIRST_INTERNAL_ID ? id : 0;
}

/** Whether the agent is doing something for a higher source than this one. */
export function outranks({ agents: { columns }, tasks }: World, slot: number, source: number): boolean {
  return tasks.serialOf(slot) !== 0
    ? tasks.sourceOf(slot) < source
    : columns.order[slot] !== 0 || columns.holding[slot] === 1;
}

/** Gives one order to distinct agents, and returns its id. */
export function giveOrder(world: World, { type, queue, priority, goal, style }: Command, slots: number[]): number {
  const { agents, orders } = world;
  const id = ++orders.lastId;
  const needsPlaces = type === 'move' && (slots.length > 1 || style.area !== undefined);
  // Those with the order in their queue will set off one by one, and gain nothing from a field.
  const beginsNow = !queue || slots.every((slot) => orderInHand(world, slot) === 0);
  const byField = type === 'move' && beginsNow && goesByField(world, style, slots);
  const placeState = needsPlaces ? (byField ? DESTINATION.deferred : DESTINATION.awaited) : DESTINATION.goal;
  const goalKey = goalKeyOf(goal);
  orders.styles.keep(id, style, slots.length);
  for (const slot of slots) {
    if (queue && orderInHand(world, slot) !== 0) {
      orders.append(slot, { ...UNPLACED, id, type, priority, goal: goal.toTuple(), place: goal.toTuple(), placeState });
      continue;
    }
    cancelOrders(world, slot);
    if (type !== 'move') {
      halt(world, slot, type);
      continue;
    }
    beginMove(world, slot, id, priority, goal, goalKey);
    limitTime(world, slot, style.timeout);
    agents.columns.destinationState[slot] = placeState;
    if (!needsPlaces && !byField) requestRoute(world, slot);
  }
  if (byField) requestFlow(world, id, priority, goal, slots);
  else if (needsPlaces) requestPlaces(world, id, priority, goal, slots);
  return id;
}

export function giveTaskOrder(world: World, task: TaskSpec, queue: boolean, slots: readonly number[]): number {
  const id = ++world.orders.lastId;
  for (const slot of slots) {
    if (queue && orderInHand(world, slot) !== 0)
      world.orders.append(slot, {
        ...UNPLACED,
        id,
        type: 'task',
        task,
        priority: PRIORITY.normal,
        goal: [0, 0, 0],
        place: [0, 0, 0],
      });
    else giveTask(world, slot, task, id, SOURCE.game);
  }
  return id;
}

export function giveTask(world: World, slot: number, spec: TaskSpec, serial: number, source: number): void {
  cancelOrders(world, slot);
  beginTask(world, slot, spec, serial, source);
}

/** For a task that a mind no longer wants. */
export function dropTask(world: World, slot: number): void {
  endTask(world, slot, 'cancelled');
  halt(world, slot, 'stop');
}

/** Makes the agent one that only its player's inputs move. */
export function takeControl(world: World, slot: number): void {
  cancelOrders(world, slot);
  halt(world, slot, 'hold');
  world.agents.columns.isCoasting[slot] = 0;
}

/** Also ends what a mind or a player has it do. */
export function cancelOrders(world: World, slot: number): void {
  const { orders, gatherings, avatars, agents } = world;
  const avatar = avatars.size > 0 ? avatars.get(slot) : undefined;
  if (avatar && !avatar.isReleased) {
    avatar.isReleased = true;
    world.leads.set(slot, avatar.lead);
    agents.columns.inputVelocity.fill(0, 2 * slot, 2 * slot + 2);
  }
  if (world.tasks.of(slot)) endTask(world, slot, 'cancelled');
  else if (agents.columns.order[slot] !== 0) endMove(world, slot, 'cancelled');
  for (let next = orders.takeNext(slot); next !== undefined; next = orders.takeNext(slot)) {
    if (next.type === 'stop' || next.type === 'hold') continue;
    gatherings.leave(next.gathering);
    raiseEnd(world, slot, next.id, 'cancelled');
  }
}

/** Ends the move in hand. Then its task is told, or the next order in the queue begins. */
export function finishOrder(world: World, slot: number, outcome: Outcome): void {
  const { agents, orders, tasks } = world;
  const { facing } = orders.styles.of(agents.columns.order[slot]);
  const task = tasks.of(slot);
  const isThere = outcome === 'arrived' || outcome === 'partial';
  if (task) forgetMove(world, slot);
  else endMove(world, slot, outcome);
  halt(world, slot, 'stop');
  if (isThere) agents.setSettled(slot, true);
  if (isThere && facing) {
    agents.columns.facing.set(facing, 2 * slot);
    agents.columns.isFacing[slot] = 1;
  }
  if (task === undefined) {
    beginNext(world, slot);
  } else {
    task.legOutcome = outcome;
    task.legEnd = currentPosition(world, slot, vector).toTuple();
    tasks.dueAt[slot] = Math.min(tasks.dueAt[slot], world.tick + 1);
  }
}

export function finishTask(world: World, slot: number, outcome: Outcome): void {
  if (outcome === 'arrived') world.agents.columns.fulfilledTask[slot] = (world.tasks.of(slot) as Task).serial;
  endTask(world, slot, outcome);
  halt(world, slot, 'stop');
  beginNext(world, slot);
}

function beginNext(world: World, slot: number): void {
  const { orders } = world;
  for (let next = orders.takeNext(slot); next !== undefined; next = orders.takeNext(slot)) {
    if (next.type === 'stop' || next.type === 'hold') {
      halt(world, slot, next.type);
      continue;
    }
    if (next.task) beginTask(world, slot, next.task, next.id, SOURCE.game);
    else beginQueuedMove(world, slot, next);
    return;
  }
}

function beginQueuedMove(world: World, slot: number, next: QueuedOrder): void {
  beginMove(world, slot, next.id, next.priority, vector.readTuple(next.goal), goalKeyOf(vector));
  limitTime(world, slot, world.orders.styles.of(next.id).timeout);
  takePlace(world, slot, next);
  if (next.placeState !== DESTINATION.awaited) requestRoute(world, slot);
}

/** Its first leg follows before it next moves, so it does not falter. */
function beginTask(world: World, slot: number, spec: TaskSpec, serial: number, source: number): void {
  halt(world, slot, 'stop');
  world.tasks.begin(slot, spec, serial, source, currentPosition(world, slot, vector).toTuple());
  limitTime(world, slot, spec.timeout);
}

function endTask(world: World, slot: number, outcome: Outcome): void {
  const { agents, tasks, orders, events, tick } = world;
  const task = tasks.of(slot) as Task;
  const { serial, source, isInRange, target } = task;
  // One that was told to come into range has done so, and has not left it.
  if (isInRange && outcome !== 'arrived')
    events.raise('outOfRange', tick, orderOfTask(task), agents.columns.id[slot], target);
  if (source === SOURCE.game) raiseEnd(world, slot, serial, outcome);
  tasks.delete(slot);
  orders.clearDeadline(slot);
  forgetMove(world, slot);
  agents.columns.isDriven[slot] = 0;
}

function endMove(world: World, slot: number, outcome: Outcome): void {
  raiseEnd(world, slot, world.agents.columns.order[slot], outcome);
  world.orders.clearDeadline(slot);
  forgetMove(world, slot);
}

function limitTime(world: World, slot: number, seconds: number | undefined): void {
  if (seconds !== undefined) world.orders.setDeadline(slot, world.tick + ticksIn(world, seconds));
}

export function raiseEnd({ agents, events, orders, tick }: World, slot: number, order: number, outcome: Outcome): void {
  events.raise(outcome, tick, order, agents.columns.id[slot]);
  orders.styles.release(order);
}
