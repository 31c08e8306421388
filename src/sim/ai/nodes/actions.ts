// The nodes that do something, and end by themselves.

import type { TaskSpec } from '../../../protocol/tasks.js';
import { dropTask, giveTask, outranks } from '../../orders/orders.js';
import { forgetNoise } from '../../perception/hearing.js';
import { forgetEnemy } from '../../perception/sight.js';
import { SOURCE } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import type { Test, Value } from '../compiler/expressions.js';
import type { Group } from '../groups.js';
import type { Subject } from '../requests.js';
import type { AiContext } from '../system.js';
import * as statuses from './node.js';
import { Node, type RowLayout, type Status, statusOf, type ThinkContext } from './node.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FAILURE, SUCCESS, RUNNING } = statuses;
/** Longer than any world runs, and short enough to be counted in ticks. */
const LONGEST_WAIT_SECONDS = 1e11;

/** Each is undefined if something that it names is not there now. */
export type SpecMaker = (thinker: ThinkContext) => TaskSpec | undefined;
export type SubjectMaker = (thinker: ThinkContext) => Subject | undefined;

export function testing(layout: RowLayout, test: Test): Node {
  return new Node(layout.take(), (thinker) => (test(thinker) ? SUCCESS : FAILURE));
}

export function waiting(layout: RowLayout, seconds: Value | undefined): Node {
  const cell = layout.take(1);
  return new Node(cell, (thinker) => {
    if (seconds === undefined) return RUNNING;
    const { memory, world } = thinker;
    const at = thinker.base + cell;
    if (memory[at] === 0)
      memory[at + 1] = world.tick + ticksIn(world, Math.min(seconds(thinker) || 0, LONGEST_WAIT_SECONDS));
    return world.tick < memory[at + 1] ? RUNNING : SUCCESS;
  });
}

/** It succeeds if its order arrives: for a group, that of any member, once all have ended. */
export function ordering(layout: RowLayout, makeSpec: SpecMaker): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const at = thinker.base + cell;
    if (thinker.memory[at] === 1) return progressOf(thinker, thinker.memory[at + 1]);
    const spec = makeSpec(thinker);
    if (spec === undefined) return FAILURE;
    thinker.memory[at + 1] = issueTask(thinker, spec);
    return progressOf(thinker, thinker.memory[at + 1]);
  };
  return new Node(cell, step, [], (thinker) => withdrawTask(thinker, thinker.memory[thinker.base + cell + 1]));
}

export function forgetting(layout: RowLayout, what: 'enemy' | 'noise'): Node {
  return new Node(layout.take(), (thinker) => {
    for (const slot of doersOf(thinker)) {
      if (what === 'enemy') forgetEnemy(thinker.world, slot);
      else forgetNoise(thinker.world, slot);
    }
    return SUCCESS;
  });
}

export function signalling(layout: RowLayout, signal: string, makeSubject: SubjectMaker): Node {
  return new Node(layout.take(), (thinker) => {
    const subject = makeSubject(thinker);
    if (subject) thinker.world.events.raiseWith('signal', thinker.world.tick, { ...subject, signal });
    return statusOf(subject !== undefined);
  });
}

/** Hands an action to the game, and waits for its answer. */
export function asking(layout: RowLayout, action: string, makeSubject: SubjectMaker): Node {
  const cell = layout.take(1);
  const step = (thinker: ThinkContext): Status => {
    const { world, memory } = thinker;
    const at = thinker.base + cell;
    if (memory[at] === 1) return world.minds.requests.collect(memory[at + 1]);
    const subject = makeSubject(thinker);
    if (subject === undefined) return FAILURE;
    memory[at + 1] = world.minds.requests.open(world, subject, { action });
    return RUNNING;
  };
  return new Node(cell, step, [], ({ world, memory, base }) =>
    world.minds.requests.cancel(world, memory[base + cell + 1]),
  );
}

export function ownerOf({ world, slot, group }: ThinkContext): Subject {
  return group ? { group: group.id } : { agent: world.agents.columns.id[slot] };
}

/** Returns its serial. A member that has an order from the game keeps that. */
export function issueTask(thinker: ThinkContext, spec: TaskSpec): number {
  const { world, group } = thinker;
  const source = group ? SOURCE.group : SOURCE.mind;
  const serial = world.orders.nextInternalId();
  for (const slot of doersOf(thinker)) if (!outranks(world, slot, source)) giveTask(world, slot, spec, serial, source);
  return serial;
}

/** Gives the order that a group is carrying out to those who have joined it, or are free again. */
export function callInAbsent(world: AiContext, group: Group): void {
  const { tasks } = world;
  const isBusy = (slot: number): boolean => outranks(world, slot, SOURCE.group);
  const isObeying = (slot: number): boolean => tasks.sourceOf(slot) === SOURCE.group;
  const free = group.absent.filter((slot) => !isBusy(slot) && !isObeying(slot));
  group.absent = group.members.filter(isBusy);
  const fellow = free.length > 0 ? group.members.find(isObeying) : undefined;
  if (fellow === undefined) return;
  const [spec, serial] = [tasks.specOf(fellow) as TaskSpec, tasks.serialOf(fellow)];
  for (const slot of free) giveTask(world, slot, spec, serial, SOURCE.group);
}

export function progressOf({ world, slot, group }: ThinkContext, serial: number): Status {
  const { tasks } = world;
  const { fulfilledTask } = world.agents.columns;
  if (group === undefined) return tasks.serialOf(slot) === serial ? RUNNING : statusOf(fulfilledTask[slot] === serial);
  if (group.members.some((member) => tasks.serialOf(member) === serial)) return RUNNING;
  return statusOf(group.members.some((member) => fulfilledTask[member] === serial));
}

export function withdrawTask(thinker: ThinkContext, serial: number): void {
  for (const slot of doersOf(thinker)) if (thinker.world.tasks.serialOf(slot) === serial) dropTask(thinker.world, slot);
}

function doersOf({ slot, group }: ThinkContext): readonly number[] {
  return group?.members ?? [slot];
}
