// Runs the minds that are due. A paused or overridden mind is interrupted, and later restarts from its root.

import { outranks } from '../orders/orders.js';
import { nextThinkTick, thinkPeriods } from '../perception/sensing.js';
import { perceive, perceiveAll } from '../perception/sight.js';
import { SOURCE } from '../state/task-table.js';
import { nextTickOfPeriod } from '../state/units.js';
import { mindColumns, NOT_STARTED } from './columns.js';
import type { Group } from './groups.js';
import type { Mind } from './mind.js';
import { orderAbsentMembers } from './nodes/actions.js';
import type { ThinkContext } from './nodes/node.js';
import type { AiContext } from './system.js';

/** New minds start at the greater of these rates. A whole zone's first thoughts, and the orders that they give, would be one very long tick. */
const STARTS = { perTick: 1000, perSecond: 20_000 };

export function think(world: AiContext): void {
  const { minds, groups, tick } = world;
  if (minds.list.length === 0) return;
  const periods = thinkPeriods(world);
  // Groups first, so that a member does not start an order that its group is about to override.
  const dueGroups = [...groups.byId.values()].filter((group) => group.mind !== 0 && group.thinksAt <= tick);
  const members = dueGroups.flatMap((group) => (!group.isPaused && needsSight(world, group.mind) ? group.members : []));
  perceiveAll(world, members);
  for (const group of dueGroups) thinkForGroup(world, group, periods);
  const { thinksAt, tier } = mindColumns(world);
  const due = listDue(world);
  const sensing = due.filter((slot) => needsSight(world, world.agents.columns.mind[slot]) && !isHeldBack(world, slot));
  perceiveAll(world, sensing);
  for (const slot of due) {
    thinkForAgent(world, slot);
    thinksAt[slot] = nextThinkTick(world, slot, periods[tier[slot]]);
  }
}

function listDue({ minds, agents, tick, settings }: AiContext): number[] {
  const { thinksAt } = agents.columns;
  const slots = minds.agentSlots.list;
  const due: number[] = [];
  let starts = Math.max(STARTS.perTick, STARTS.perSecond / settings.tickRate);
  for (let index = 0; index < slots.length; index++) {
    const at = thinksAt[slots[index]];
    if (at <= tick && (at !== NOT_STARTED || starts-- > 0)) due.push(slots[index]);
  }
  return due;
}

function needsSight({ minds }: AiContext, mind: number): boolean {
  return minds.byNumber(mind).code.needsSight;
}

function isHeldBack(world: AiContext, slot: number): boolean {
  return world.agents.columns.isMindPaused[slot] === 1 || outranks(world, slot, SOURCE.mind);
}

export function thinkForAgent(world: AiContext, slot: number): void {
  const { root, needsSight } = world.minds.byNumber(world.agents.columns.mind[slot]).code;
  if (isHeldBack(world, slot)) {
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
  const { root } = world.minds.byNumber(group.mind).code;
  const period = periods[group.members.reduce((nearest, slot) => Math.min(nearest, tier[slot]), periods.length - 1)];
  group.thinksAt = nextTickOfPeriod(world, period, group.id);
  if (group.isPaused || group.members.length === 0) {
    root.interrupt(groupContext(world, group));
    return;
  }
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
