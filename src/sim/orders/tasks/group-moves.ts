// Begins the moves that a tick's task updates have asked for, group by group.

import type { TaskOf } from '../../../protocol/tasks.js';
import { NO_OUTCOME } from '../../state/task-table.js';
import { movePacks } from '../fights/pursuit.js';
import type { OrdersContext } from '../system.js';
import type { MoveBatch } from './batch.js';
import { fleeAsSquad } from './fleeing.js';
import { marchFormedPacks, moveEscorts } from './following.js';
import { isWorthRetrying, walkTo } from './legs.js';
import { moveSquadAlong } from './patrols.js';
import { keepFormed } from './squads.js';
import { moveWanderers, wanderAsSquad } from './wandering.js';

export function beginGroupMoves(world: OrdersContext, batch: MoveBatch): void {
  for (const members of batch.squads.values()) moveSquad(world, members);
  moveWanderers(world, batch);
  moveEscorts(world, batch);
  marchFormedPacks(world, batch);
  movePacks(world, batch);
  for (const { slots, goal } of batch.groupMoves.values()) walkTo(world, slots, goal);
}

function moveSquad(world: OrdersContext, members: number[]): void {
  const { tasks } = world;
  const spec = tasks.specOf(members[0]) as TaskOf<'attackMove' | 'guard' | 'flee' | 'wander' | 'patrol' | 'path'>;
  if (spec.type === 'attackMove') {
    keepFormed(world, members, spec);
  } else if (spec.type === 'guard') {
    for (const slot of members)
      if (tasks.legOutcomeOf(slot) && isWorthRetrying(world, slot)) tasks.columns.legOutcome[slot] = NO_OUTCOME;
    keepFormed(world, members, { ...spec, to: spec.at });
  } else if (spec.type === 'flee') {
    fleeAsSquad(world, members, spec);
  } else if (spec.type === 'wander') {
    wanderAsSquad(world, members, spec);
  } else {
    moveSquadAlong(world, members, spec);
  }
}
