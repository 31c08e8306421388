// The leaf nodes of a behaviour tree: conditions and actions.

import type { TaskSpec } from '../../../protocol/tasks.js';
import { dropTask, giveTask, isUnavailable } from '../../orders/orders.js';
import { bookmarkOf, resumeFrom } from '../../orders/tasks/itinerary.js';
import { canBegin, withMarchSpeed } from '../../orders/tasks/travel.js';
import { forgetNoise } from '../../perception/hearing.js';
import { forgetEnemy } from '../../perception/sight.js';
import { SOURCE } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import type { Test, Value } from '../compiler/expressions.js';
import type { Group } from '../groups.js';
import type { EventSubject } from '../requests.js';
import type { AiContext } from '../system.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, statusOf, type ThinkContext } from './node.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;
/** Longer than any world runs, and short enough to be counted in ticks. */
const MAX_WAIT_SECONDS = 1e11;

/** Both return undefined if a point or an agent that they name does not exist now. */
export type SpecMaker = (context: ThinkContext) => TaskSpec | undefined;
export type SubjectMaker = (context: ThinkContext) => EventSubject | undefined;

export function conditionNode(layout: RowLayout, test: Test): Node {
  return new Node(layout.allocate(), (context) => (test(context) ? SUCCESS : FAILURE));
}

export function waitNode(layout: RowLayout, seconds: Value | undefined): Node {
  const offset = layout.allocate(1);
  return new Node(offset, (context) => {
    if (seconds === undefined) return RUNNING;
    const { memory, world } = context;
    const at = context.base + offset;
    if (memory[at] === 0)
      memory[at + 1] = world.tick + ticksIn(world, Math.min(seconds(context) || 0, MAX_WAIT_SECONDS));
    return world.tick < memory[at + 1] ? RUNNING : SUCCESS;
  });
}

/**
 * Succeeds if the order is fulfilled. A group waits for all its members, and succeeds if any of them did. The node keeps
 * its task's serial while it runs, and afterward, negated, the bookmark of a patrol that was cut short.
 */
export function orderNode(layout: RowLayout, makeSpec: SpecMaker): Node {
  const offset = layout.allocate(1);
  const stop = (context: ThinkContext): void => {
    const at = context.base + offset + 1;
    cancelTask(context, context.memory[at]);
    context.memory[at] = 0 - bookmarkOf(context.world, actorsOf(context), context.memory[at]);
  };
  const step = (context: ThinkContext): Status => {
    const { memory } = context;
    const at = context.base + offset;
    if (memory[at] === 1) {
      const status = taskStatusOf(context, memory[at + 1]);
      if (status === FAILURE) stop(context);
      return status;
    }
    const spec = makeSpec(context);
    if (spec === undefined || !canBegin(context.world, spec)) return FAILURE;
    const serial = issueTask(context, memory[at + 1] < 0 ? resumeFrom(spec, -memory[at + 1]) : spec);
    const status = taskStatusOf(context, serial);
    if (status === RUNNING) memory[at + 1] = serial;
    return status;
  };
  return new Node(offset, step, [], stop);
}

export function forgetNode(layout: RowLayout, what: 'enemy' | 'noise'): Node {
  return new Node(layout.allocate(), (context) => {
    for (const slot of actorsOf(context)) {
      if (what === 'enemy') forgetEnemy(context.world, slot);
      else forgetNoise(context.world, slot);
    }
    return SUCCESS;
  });
}

export function signalNode(layout: RowLayout, signal: string, makeSubject: SubjectMaker): Node {
  return new Node(layout.allocate(), (context) => {
    const subject = makeSubject(context);
    if (subject) context.world.events.raiseWith('signal', context.world.tick, { ...subject, signal });
    return statusOf(subject !== undefined);
  });
}

/** Hands an action to the game, and waits for its answer. */
export function askNode(layout: RowLayout, action: string, makeSubject: SubjectMaker): Node {
  const offset = layout.allocate(1);
  const step = (context: ThinkContext): Status => {
    const { world, memory } = context;
    const at = context.base + offset;
    if (memory[at] === 1) return world.minds.requests.collect(memory[at + 1]);
    const subject = makeSubject(context);
    if (subject === undefined) return FAILURE;
    memory[at + 1] = world.minds.requests.open(world, subject, { action });
    return RUNNING;
  };
  return new Node(offset, step, [], ({ world, memory, base }) =>
    world.minds.requests.cancel(world, memory[base + offset + 1]),
  );
}

export function ownerOf({ world, slot, group }: ThinkContext): EventSubject {
  return group ? { group: group.id } : { agent: world.agents.columns.id[slot] };
}

/** Returns the task's serial. An agent that has a higher-ranking order keeps that one. */
export function issueTask(context: ThinkContext, spec: TaskSpec): number {
  const { world, group } = context;
  const source = group ? SOURCE.group : SOURCE.mind;
  const serial = world.orders.nextInternalId();
  const slots = actorsOf(context).filter((slot) => !isUnavailable(world, slot, source));
  const task = withMarchSpeed(world, spec, slots);
  for (const slot of slots) giveTask(world, slot, task, serial, source);
  return serial;
}

/** Gives a group's current order to the members that have just joined, or that the game has released. */
export function orderAbsentMembers(world: AiContext, group: Group): void {
  const { tasks } = world;
  const isBusy = (slot: number): boolean => isUnavailable(world, slot, SOURCE.group);
  const isObeying = (slot: number): boolean => tasks.sourceOf(slot) === SOURCE.group;
  const free = group.absent.filter((slot) => !isBusy(slot) && !isObeying(slot));
  group.absent = group.members.filter(isBusy);
  const obeying = free.length > 0 ? group.members.find(isObeying) : undefined;
  if (obeying === undefined) return;
  const [spec, serial] = [tasks.specOf(obeying) as TaskSpec, tasks.serialOf(obeying)];
  for (const slot of free) giveTask(world, slot, spec, serial, SOURCE.group);
}

export function taskStatusOf({ world, slot, group }: ThinkContext, serial: number): Status {
  const { tasks } = world;
  const { fulfilledTask } = world.agents.columns;
  if (group === undefined) return tasks.serialOf(slot) === serial ? RUNNING : statusOf(fulfilledTask[slot] === serial);
  if (group.members.some((member) => tasks.serialOf(member) === serial)) return RUNNING;
  return statusOf(group.members.some((member) => fulfilledTask[member] === serial));
}

export function cancelTask(context: ThinkContext, serial: number): void {
  for (const slot of actorsOf(context))
    if (context.world.tasks.serialOf(slot) === serial) dropTask(context.world, slot);
}

function actorsOf({ slot, group }: ThinkContext): readonly number[] {
  return group?.members ?? [slot];
}
