// How far an avatar may go. Inputs that the network has held up arrive together, so it may get ahead of the clock.
import { toleranceOf } from '../../state/settings.js';
import type { Avatar } from '../forces/effects.js';
import type { OrdersContext } from '../system.js';
import type { Reason } from './input.js';

export function slowedSpeedOf({ agents: { columns } }: OrdersContext, slot: number): number {
  return columns.speed[slot] * (1 - columns.slowing[slot]);
}

export function maxLeadOf(world: OrdersContext, slot: number): number {
  const { speed, slowing } = world.agents.columns;
  return slowing[slot] === 1 ? 0 : speed[slot] * (toleranceOf(world).seconds + 1 / world.settings.tickRate);
}

/** The effort that it has left. */
export function budgetOf(world: OrdersContext, slot: number): number {
  return Math.max(0, maxLeadOf(world, slot) - (world.avatars.get(slot) as Avatar).lead);
}

/** For an input that wanted more than the budget. */
export function shortOfBudget(world: OrdersContext, slot: number): Reason {
  return world.agents.columns.slowing[slot] === 1 ? 'force' : 'speed';
}

/** The effort of swimming one unit. */
export function swimmingCostOf({ agents: { columns } }: OrdersContext, slot: number): number {
  return columns.swimSpeed[slot] > 0 && columns.speed[slot] > 0 ? columns.speed[slot] / columns.swimSpeed[slot] : 1;
}

/** One that is rooted cannot jump. */
export function jumpHeightOf({ agents: { columns } }: OrdersContext, slot: number): number {
  return columns.slowing[slot] === 1 ? 0 : columns.jumpHeight[slot];
}
