// Defines, assigns, pauses and removes minds, between two ticks. A mind's number is its index plus one.
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { BoardValue } from '../../protocol/mind-nodes.js';
import { currentPosition } from '../body/pose.js';
import { dropTask } from '../orders/orders.js';
import { SOURCE } from '../state/task-table.js';
import { matchesKeyType, readLocal, writeLocal } from './blackboards.js';
import { mindColumns, NOT_STARTED } from './columns.js';
import type { Group } from './groups.js';
import type { Mind } from './mind.js';
import type { AiContext } from './system.js';
import { agentContext, groupContext } from './think.js';

const position = new Vector3();

/** Agents and groups that had a mind of the same name restart with the new one, and keep the values they had changed. */
export function defineMind(world: AiContext, mind: Mind): void {
  const { minds, groups } = world;
  const number = minds.numberOf(mind.name);
  if (number === 0) {
    minds.list.push(mind);
    return;
  }
  const old = minds.byNumber(number);
  const { mind: mindOf, mindRow } = mindColumns(world);
  const moveRow = (oldRow: number): number => {
    const row = mind.addRow();
    const changed = Object.entries(valuesOf(old, oldRow)).filter(
      ([key, value]) => String(value) !== String(old.code.keys[key].initial),
    );
    writeValues(mind, row, Object.fromEntries(changed));
    return row;
  };
  for (const slot of minds.agentSlots.list.filter((each) => mindOf[each] === number)) {
    old.code.root.interrupt(agentContext(world, slot));
    mindRow[slot] = moveRow(mindRow[slot]);
  }
  for (const group of groups.byId.values()) {
    if (group.mind !== number) continue;
    old.code.root.interrupt(groupContext(world, group));
    group.mindRow = moveRow(group.mindRow);
  }
  minds.list[number - 1] = mind;
}

/** Number 0 removes the agent's mind. With a new mind, the agent's current position becomes its home. */
export function setMind(world: AiContext, slot: number, number: number): void {
  const { minds } = world;
  const { mind, mindRow, thinksAt, isMindPaused, home } = mindColumns(world);
  if (mind[slot] === number) return;
  if (mind[slot] !== 0) {
    setPaused(world, slot, true);
    minds.byNumber(mind[slot]).freeRow(mindRow[slot]);
    minds.agentSlots.delete(slot);
  }
  mind[slot] = number;
  mindRow[slot] = number === 0 ? 0 : minds.byNumber(number).addRow();
  thinksAt[slot] = number === 0 ? 0 : NOT_STARTED;
  isMindPaused[slot] = 0;
  if (number === 0) return;
  minds.agentSlots.add(slot);
  currentPosition(world, slot, position).write(home, slot * VECTOR_SIZE);
}

export function setGroupMind(world: AiContext, group: Group, number: number): void {
  const { minds } = world;
  if (group.mind === number) return;
  if (group.mind !== 0) {
    setGroupPaused(world, group, true);
    minds.byNumber(group.mind).freeRow(group.mindRow);
  }
  Object.assign(group, {
    mind: number,
    mindRow: number === 0 ? 0 : minds.byNumber(number).addRow(),
    thinksAt: 0,
    isPaused: false,
  });
  if (group.members.length > 0) group.home = currentPosition(world, group.members[0], position).toTuple();
}

export function setPaused(world: AiContext, slot: number, isPaused: boolean): void {
  const { mind, isMindPaused } = mindColumns(world);
  if (mind[slot] === 0) return;
  isMindPaused[slot] = Number(isPaused);
  if (isPaused) world.minds.byNumber(mind[slot]).code.root.interrupt(agentContext(world, slot));
}

export function setGroupPaused(world: AiContext, group: Group, isPaused: boolean): void {
  group.isPaused = isPaused;
  if (isPaused && group.mind !== 0) world.minds.byNumber(group.mind).code.root.interrupt(groupContext(world, group));
}

/** New members leave their previous groups. */
export function setMembers(world: AiContext, group: Group, slots: readonly number[]): void {
  const { group: groupOf } = mindColumns(world);
  const kept = new Set(slots);
  const wasEmpty = group.members.length === 0;
  for (const slot of group.members) if (!kept.has(slot)) release(world, slot);
  group.members = [...kept];
  group.absent = group.absent.filter((slot) => kept.has(slot));
  for (const slot of kept) {
    if (groupOf[slot] === group.id + 1) continue;
    leaveGroup(world, slot);
    groupOf[slot] = group.id + 1;
    group.absent.push(slot);
  }
  if (wasEmpty && kept.size > 0) group.home = currentPosition(world, group.members[0], position).toTuple();
}

export function leaveGroup(world: AiContext, slot: number): void {
  const group = world.groups.of(world, slot);
  if (group === undefined) return;
  group.remove(slot);
  release(world, slot);
}

export function valuesOf(mind: Mind, row: number): Record<string, BoardValue> {
  return Object.fromEntries(
    Object.entries(mind.code.keys).map(([name, key]) => [name, readLocal(mind.rowAt(row), key)]),
  );
}

/** Skips a value if the mind has no such key, or the key has another type. */
export function writeValues(mind: Mind, row: number, values: Readonly<Record<string, BoardValue>>): void {
  for (const [name, key] of Object.entries(mind.code.keys))
    if (Object.hasOwn(values, name) && matchesKeyType(values[name], key))
      writeLocal(mind.rowAt(row), key, values[name]);
}

function release(world: AiContext, slot: number): void {
  mindColumns(world).group[slot] = 0;
  if (world.tasks.sourceOf(slot) === SOURCE.group) dropTask(world, slot);
}

export function setHome(world: AiContext, slot: number, home: Vector3): void {
  home.write(mindColumns(world).home, slot * VECTOR_SIZE);
}

/** Makes the mind that waits for this answer think in the next tick. Returns false if no mind waits for it. */
export function answerRequest(world: AiContext, request: number, success: boolean): boolean {
  const asker = world.minds.requests.answer(request, success);
  const group = asker?.group === undefined ? undefined : world.groups.byId.get(asker.group);
  if (group) group.thinksAt = 0;
  else if (asker) mindColumns(world).thinksAt[world.agents.slotOf(asker.agent as number) as number] = 0;
  return asker !== undefined;
}
