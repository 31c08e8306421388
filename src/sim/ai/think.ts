// Runs the minds that are due. A paused or overridden mind is interrupted, and later restarts from its root.

import { outranks } from '../orders/orders.js';
import { nextThinkTick, thinkPeriods } from '../perception/sensing.js';
import { perceive } from '../perception/sight.js';
import { SOURCE } from '../state/task-table.js';
import { nextTurn } from '../state/units.js';
import { mindColumns } from './columns.js';
import type { Group } from './groups.js';
import type { Mind } from './mind.js';
import { orderAbsentMembers } from './nodes/actions.js';
import type { ThinkContext } from './nodes/node.js';
import type { AiContext } from './system.js';

export function think(world: AiContext): void {
  const { minds, groups, tick } = world;
  if (minds.list.length === 0) return;
  const periods = thinkPeriods(world);
  // Groups first, so that a member does not start an order that its group is about to override.
  for (const group of groups.byId.values())
    if (group.mind !== 0 && group.thinksAt <= tick) thinkForGroup(world, group, periods);
  const { thinksAt, tier } = mindColumns(world);
  const slots = minds.agentSlots.list;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (thinksAt[slot] > tick) continue;
    thinkForAgent(world, slot);
    thinksAt[slot] = nextThinkTick(world, slot, periods[tier[slot]]);
  }
}

export function thinkForAgent(world: AiContext, slot: number): void {
  const { mind, isMindPaused } = world.agents.columns;
  const { root, needsSight } = world.minds.byNumber(mind[slot]).code;
  if (isMindPaused[slot] === 1 || outranks(world, slot, SOURCE.mind)) {
    root.interrupt(agentContext(world, slot));
    return;
  }
  if (needsSight) perceive(world, slot);
  root.run(agentContext(world, slot));
}

/** The context is reused, so it is valid only until the world's next call of this or `groupContext`. */
export function agentContext(world: AiContext, slot: number): ThinkContext {
  const { mind, mindRow } = world.agents.columns;
  return bindContext(world, world.minds.byNumber(mind[slot]), mindRow[slot], slot, undefined);
}

export function groupContext(world: AiContext, group: Group): ThinkContext {
  return bindContext(world, world.minds.byNumber(group.mind), group.mindRow, sensingMemberOf(world, group), group);
}

function thinkForGroup(world: AiContext, group: Group, periods: readonly number[]): void {
  const { tier } = world.agents.columns;
  const { root, needsSight } = world.minds.byNumber(group.mind).code;
  const period = periods[group.members.reduce((nearest, slot) => Math.min(nearest, tier[slot]), periods.length - 1)];
  group.thinksAt = nextTurn(world, period, group.id);
  if (group.isPaused || group.members.length === 0) {
    root.interrupt(groupContext(world, group));
    return;
  }
  if (needsSight) for (const slot of group.members) perceive(world, slot);
  root.run(groupContext(world, group));
  orderAbsentMembers(world, group);
}

/** The first member that sees an enemy, or else the first that remembers one, or else the last to hear a noise. */
function sensingMemberOf({ agents: { columns } }: AiContext, { members }: Group): number {
  const { seesEnemy, enemy, noiseHeardAt } = columns;
  return (
    members.find((slot) => seesEnemy[slot] === 1) ??
    members.find((slot) => enemy[slot] !== 0) ??
    members.reduce((best, slot) => (noiseHeardAt[slot] > noiseHeardAt[best] ? slot : best), members[0] ?? 0)
  );
}

function bindContext(world: AiContext, mind: Mind, row: number, slot: number, group: Group | undefined): ThinkContext {
  const context = world.minds.context;
  context.world = world;
  context.slot = slot;
  context.group = group;
  context.memory = mind.memory;
  context.pointLists = mind.pointLists;
  context.base = row * mind.code.rowSize;
  context.draws = 0;
  return context;
}
