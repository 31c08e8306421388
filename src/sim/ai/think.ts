// Runs the minds that are due. One that is paused or overridden is interrupted, and later begins again from its root.

import { outranks } from '../orders/orders.js';
import { nextThought, perceive, thoughtPeriods } from '../perception/sight.js';
import { SOURCE } from '../state/task-table.js';
import { nextTurn } from '../state/units.js';
import { mindColumns } from './columns.js';
import type { Group } from './groups.js';
import type { Mind } from './mind.js';
import { callInAbsent } from './nodes/actions.js';
import { ThinkContext } from './nodes/node.js';
import type { AiContext } from './system.js';

const thinker = new ThinkContext();

export function think(world: AiContext): void {
  const { minds, groups, tick } = world;
  if (minds.list.length === 0) return;
  const periods = thoughtPeriods(world);
  // Groups first, so that a member does not begin what its group is about to override.
  for (const group of groups.byId.values())
    if (group.mind !== 0 && group.thinksAt <= tick) thinkForGroup(world, group, periods);
  const { thinksAt, tier } = mindColumns(world);
  const slots = minds.agentSlots.list;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index];
    if (thinksAt[slot] > tick) continue;
    thinkForAgent(world, slot);
    thinksAt[slot] = nextThought(world, slot, periods[tier[slot]]);
  }
}

export function thinkForAgent(world: AiContext, slot: number): void {
  const { mind, isMindPaused } = world.agents.columns;
  const { root, needsSight } = world.minds.list[mind[slot] - 1].code;
  if (isMindPaused[slot] === 1 || outranks(world, slot, SOURCE.mind)) {
    root.interrupt(agentContext(world, slot));
    return;
  }
  if (needsSight) perceive(world, slot);
  root.run(agentContext(world, slot));
}

/** Valid until the next is asked for. */
export function agentContext(world: AiContext, slot: number): ThinkContext {
  const { mind, mindRow } = world.agents.columns;
  return seat(world, world.minds.list[mind[slot] - 1], mindRow[slot], slot, undefined);
}

export function groupContext(world: AiContext, group: Group): ThinkContext {
  return seat(world, world.minds.list[group.mind - 1], group.mindRow, spokesmanOf(world, group), group);
}

function thinkForGroup(world: AiContext, group: Group, periods: readonly number[]): void {
  const { tier } = world.agents.columns;
  const { root, needsSight } = world.minds.list[group.mind - 1].code;
  const period = periods[group.members.reduce((nearest, slot) => Math.min(nearest, tier[slot]), periods.length - 1)];
  group.thinksAt = nextTurn(world, period, group.id);
  if (group.isPaused || group.members.length === 0) {
    root.interrupt(groupContext(world, group));
    return;
  }
  if (needsSight) for (const slot of group.members) perceive(world, slot);
  root.run(groupContext(world, group));
  callInAbsent(world, group);
}

/** The first member that sees an enemy, or else remembers one, or else has heard the latest noise. */
function spokesmanOf({ agents: { columns } }: AiContext, { members }: Group): number {
  const { seesEnemy, enemy, noiseHeardAt } = columns;
  return (
    members.find((slot) => seesEnemy[slot] === 1) ??
    members.find((slot) => enemy[slot] !== 0) ??
    members.reduce((best, slot) => (noiseHeardAt[slot] > noiseHeardAt[best] ? slot : best), members[0] ?? 0)
  );
}

function seat(world: AiContext, mind: Mind, row: number, slot: number, group: Group | undefined): ThinkContext {
  thinker.world = world;
  thinker.slot = slot;
  thinker.group = group;
  thinker.memory = mind.memory;
  thinker.base = row * mind.code.rowSize;
  thinker.draws = 0;
  return thinker;
}
