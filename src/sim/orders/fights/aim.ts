// A fighter's target as a circle, which serves for an agent and for an obstacle, and its ranges to that.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { hasLineOfSight } from '../../perception/line-of-sight.js';
import { FIRST_OBSTACLE_TARGET, NOBODY } from '../../state/task-table.js';
import type { FrozenTasks } from '../tasks/task-view.js';

const DEFAULT_RANGE = 0.5;
/** A fighter is in range from this many of its radii beyond it, so that a range of 0 can be met. */
const ENTERING_RADII = 0.125;
/** It stays in range until the gap is this many times the range, and so many radii more, or this share of the least range. */
const RANGE_STRETCH = 1.2;
const LEAVING_RADII = 0.25;
const MIN_RANGE_SHRINK = 0.9;
/** A range of up to so many radii is melee. */
const MELEE_RADII = 4;

/** One of a task's summaries, in the map's own space. */
export function givenOr({ dynamicMap }: FrozenTasks, given: number, otherwise: number): number {
  return Number.isNaN(given) ? otherwise : given / dynamicMap.staticMap.transform.scale;
}

/** The order's, or else the agent's own. */
export function rangeOf(world: FrozenTasks, slot: number): number {
  return givenOr(world, world.tasks.summaries.range[slot], world.agents.columns.range[slot] || DEFAULT_RANGE);
}

export function hasRange({ tasks, agents }: FrozenTasks, slot: number): boolean {
  return !Number.isNaN(tasks.summaries.range[slot]) || agents.columns.range[slot] > 0;
}

/** One may be the order's and the other the agent's. If they leave no gap to stand at, there is no least range. */
export function minRangeOf(world: FrozenTasks, slot: number, range: number): number {
  const least = givenOr(world, world.tasks.summaries.minRange[slot], world.agents.columns.minRange[slot]);
  return least < range ? least : 0;
}

export function isMelee(world: FrozenTasks, slot: number, range: number): boolean {
  const limit = Math.max(MELEE_RADII * world.agents.columns.radius[slot], DEFAULT_RANGE);
  return range <= limit && minRangeOf(world, slot, range) === 0;
}

/** Whether it goes to a slot in a ring round its target, as melee does round an agent. */
export function takesSlot(world: FrozenTasks, slot: number, range: number): boolean {
  return world.tasks.columns.target[slot] < FIRST_OBSTACLE_TARGET && isMelee(world, slot, range);
}

/** The slot of the task's target, if that is an agent that exists. */
export function targetSlotOf({ tasks, agents }: FrozenTasks, slot: number): number | undefined {
  const target = tasks.columns.target[slot];
  return target === NOBODY || target >= FIRST_OBSTACLE_TARGET ? undefined : agents.slotOf(target);
}

export class Aim {
  readonly at = new Vector3();
  slot = 0;
  /** Its slot, unless it is an obstacle. */
  target: number | undefined = undefined;
  // Fractions, so that V8 stores the fields as doubles from the start.
  radius = 0.5;
  /** The distance between the centres at which the two touch. */
  contact = 0.5;
  range = 0.5;
  minRange = 0.5;

  set(world: FrozenTasks, slot: number, target: number | undefined, at: Vector3, targetRadius: number): this {
    this.slot = slot;
    this.target = target;
    this.at.copy(at);
    this.radius = world.agents.columns.radius[slot];
    this.contact = this.radius + targetRadius;
    this.range = rangeOf(world, slot);
    this.minRange = minRangeOf(world, slot, this.range);
    return this;
  }

  /** At the task's target, where it was last seen. */
  recall(world: FrozenTasks, slot: number): this {
    const { lastSeenAt, targetRadius } = world.tasks.columns;
    return this.set(
      world,
      slot,
      targetSlotOf(world, slot),
      this.at.read(lastSeenAt, slot * VECTOR_SIZE),
      targetRadius[slot],
    );
  }

  gapFrom(place: Vector3): number {
    return place.distanceTo(this.at) - this.contact;
  }

  /** By distance alone. The limits are wider for one that `isAlready` in range. */
  reachesFrom(place: Vector3, isAlready = false): boolean {
    const { range, minRange, radius } = this;
    const gap = this.gapFrom(place);
    if (minRange > 0 && gap < (isAlready ? MIN_RANGE_SHRINK : 1) * minRange) return false;
    return gap <= (isAlready ? RANGE_STRETCH * range + LEAVING_RADII * radius : range + ENTERING_RADII * radius);
  }

  /** Nobody is in range through a wall. */
  isInRangeFrom(world: FrozenTasks, place: Vector3, isAlready = false): boolean {
    return this.reachesFrom(place, isAlready) && hasLineOfSight(world, this.slot, place, this.target, this.at);
  }
}
