// The kernel in which fighters choose their own targets: the highest rank, then the nearest, of those that they can get at.

import { Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { EnemyQuery } from '../../perception/enemy-query.js';
import { rankOf, SPARED } from '../../perception/enemy-ranks.js';
import { findVisible, gatherEnemies } from '../../perception/find-visible.js';
import { canSee, enemySlotOf, RIVAL_SHARE, ROUNDS_BETWEEN_REVIEWS, sightOf } from '../../perception/sensing.js';
import { RIDING } from '../../state/columns.js';
import { NOBODY, RESTRAINT } from '../../state/task-table.js';
import { isWalking } from '../tasks/legs.js';
import type { FrozenTasks } from '../tasks/task-view.js';
import { isEveryNthUpdate, roundOf } from '../tasks/update-times.js';
import { Aim, minRangeOf, rangeOf, targetSlotOf } from './aim.js';
import { isPressing } from './chase-progress.js';
import { type FrozenFight, fightKernelSet } from './fight-view.js';
import { findFiringPlace, findPlaceAhead } from './firing-places.js';
import { findLeashCentre, leashOf, restraintOf } from './leash.js';
import { SIGHTING } from './sightings.js';

/** Beyond its sight, a fighter finds enemies in range whose radius is up to this. */
const LARGE_RADIUS = 4;
/** One that sees this much further than its range, and has noticed nobody, need not look. */
const SIGHT_TO_SPARE = 1;
/** It takes on an enemy up to this share of its range beyond the leash, so that it is not let go again at once. */
const RANGE_SHARE_BEYOND_LEASH = 0.8;

const position = new Vector3();
const centre = new Vector3();
const other = new Vector3();
const place = new Vector3();
const aim = new Aim();

/** A row's number is the sighting of its present target, or 0. Its outcome is the slot of a better one, or NOBODY. */
export const TARGET_CHOICE = fightKernelSet('target choice', ({ world, rows }, begin, end) => {
  const query = new TargetQuery(world);
  for (let row = begin; row < end; row++)
    rows.outcomes[row] = chooseTarget(world, query, rows.slots[row], rows.numbers[row]) ?? NOBODY;
});

export function mayTarget(world: FrozenFight, slot: number, enemy: number): boolean {
  const { columns } = world.agents;
  const isHostile = world.hostility.isHostile(columns.team[slot], columns.team[enemy]);
  return isHostile && columns.riding[enemy] !== RIDING.inside && rankOf(columns, slot, enemy) !== SPARED;
}

/** For a target in sight that is out of range: whether the leash and the ground let the fighter get at it. */
export function canGetAt(world: FrozenTasks, at: Aim, from: Vector3): boolean {
  const restraint = restraintOf(world, at.slot);
  if (restraint === RESTRAINT.inRange || !isWithinLeash(world, at, RANGE_SHARE_BEYOND_LEASH)) return false;
  if (at.gapFrom(from) < at.range || findPlaceAhead(world, at, from, place)) return true;
  return restraint === RESTRAINT.none && findFiringPlace(world, at, from, place);
}

export function isWithinLeash(world: FrozenTasks, { slot, at, range }: Aim, rangeShare: number): boolean {
  return findLeashCentre(world, slot, centre).distanceTo(at) <= leashOf(world, slot) + rangeShare * range;
}

class TargetQuery extends EnemyQuery {
  private isInRangeOnly = false;
  declare protected readonly world: FrozenFight;

  /** The best within `reach` that has a higher rank, or has that rank and is within `distance`. */
  find(slot: number, reach: number, rank: number, distance: number, isInRangeOnly: boolean): number | undefined {
    const { world } = this;
    this.isInRangeOnly = isInRangeOnly || restraintOf(world, slot) === RESTRAINT.inRange;
    this.begin(slot, reach);
    this.mustBeat(rank, distance);
    const found = gatherEnemies(world, slot, reach) ? findVisible(world, slot, this, reach, roundOf(world)) : undefined;
    return found === targetSlotOf(world, slot) ? undefined : found;
  }

  override distanceTo(enemy: number, at: Vector3): number {
    const distance = super.distanceTo(enemy, at);
    if (distance === Infinity) return Infinity;
    const { world, slot, pose } = this;
    if (aim.set(world, slot, enemy, at, world.agents.columns.radius[enemy]).reachesFrom(pose.at)) return distance;
    const isNoticed = !this.isInRangeOnly && at.distanceTo(pose.at) <= sightOf(world.agents.columns, slot);
    return isNoticed && isWithinLeash(world, aim, RANGE_SHARE_BEYOND_LEASH) ? distance : Infinity;
  }

  override confirms(enemy: number, at: Vector3): boolean {
    const { world, slot, pose } = this;
    aim.set(world, slot, enemy, at, world.agents.columns.radius[enemy]);
    return aim.reachesFrom(pose.at) || (!this.isInRangeOnly && canGetAt(world, aim, pose.at));
  }
}

function chooseTarget(world: FrozenFight, query: TargetQuery, slot: number, sighting: number): number | undefined {
  const { columns } = world.agents;
  const range = rangeOf(world, slot);
  const sight = sightOf(columns, slot);
  const outrangesSight = range + 2 * columns.radius[slot] + SIGHT_TO_SPARE > sight;
  if (columns.seesEnemy[slot] === 0 && !outrangesSight) return undefined;
  const reach = outrangesSight ? Math.max(sight, range + columns.radius[slot] + LARGE_RADIUS) : sight;
  const hasMinRange = minRangeOf(world, slot, range) > 0;
  const current = targetSlotOf(world, slot);
  if (current === undefined || sighting === SIGHTING.hidden || !mayTarget(world, slot, current)) {
    const inRange = hasMinRange ? query.find(slot, reach, 0, Infinity, true) : undefined;
    return inRange ?? query.find(slot, reach, 0, Infinity, false) ?? trackedEnemyOf(world, query, slot);
  }
  const rank = rankOf(columns, slot, current);
  if (sighting === SIGHTING.inRange) return query.find(slot, reach, rank, -1, false);
  // One that is walled off from its target by others makes do with whomever it has in range.
  const minRank = isPressing(world, slot) ? rank : 0;
  const inRange = hasMinRange || minRank < rank ? query.find(slot, reach, minRank, Infinity, true) : undefined;
  if (inRange !== undefined) return inRange;
  const distance = currentPosition(world, slot, position).distanceTo(currentPosition(world, current, other));
  const ownReach = range + columns.radius[slot] + columns.radius[current];
  const nearer = Math.max(RIVAL_SHARE * distance, distance > ownReach ? ownReach : 0);
  const isReview = isEveryNthUpdate(world, slot, ROUNDS_BETWEEN_REVIEWS) || !isWalking(world, slot);
  return query.find(slot, isReview ? reach : Math.min(reach, nearer), rank, nearer, false);
}

/** The enemy that it tracks is seen all round and somewhat further, which no search allows for. */
function trackedEnemyOf(world: FrozenFight, query: TargetQuery, slot: number): number | undefined {
  const tracked = world.agents.columns.seesEnemy[slot] === 1 ? enemySlotOf(world, slot) : undefined;
  if (tracked === undefined || tracked === targetSlotOf(world, slot) || !mayTarget(world, slot, tracked))
    return undefined;
  currentPosition(world, tracked, other);
  return canSee(world, slot, query.pose.at, tracked, other) && query.confirms(tracked, other) ? tracked : undefined;
}
