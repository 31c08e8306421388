// How a chaser that takes no slot in a ring comes into range, and how any chaser finds that it cannot.

import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { ROUTE } from '../../state/columns.js';
import { MANOEUVRE } from '../../state/task-table.js';
import { ticksIn } from '../../state/units.js';
import { MAX_SHORTCUT } from '../moves.js';
import { costsFarMore } from '../tasks/costly-ground.js';
import { isWalking } from '../tasks/legs.js';
import { COURSE, chooseCourse } from '../tasks/moving-goal.js';
import type { FrozenTasks } from '../tasks/task-view.js';
import { isEveryNthUpdate } from '../tasks/update-times.js';
import { type Aim, isMelee } from './aim.js';
import { alongBearing, HALF_TURN } from './bearings.js';
import { isPressing } from './chase-progress.js';
import { findFiringPlace, findPlaceAhead, findPlaceAside } from './firing-places.js';

/** What is newly known of a chaser's way into range. */
export const WAY = { unknown: 0, found: 1, none: 2 } as const;

/** A step that has got nowhere for this long is given up. */
const SECONDS_TO_STEP = 0.4;
/** It backs off to so many radii beyond its least range, or it would brake short of that. */
const BACKING_RADII = 3;
/** So near, only a body or two can be in a melee chaser's way. */
const AT_HAND_RADII = 4;
/** A chaser that has no way into range looks for one once in so many updates. */
const UPDATES_BETWEEN_SEARCHES = 5;

const position = new Vector3();
const place = new Vector3();

/** What a kernel has decided for one chaser, apart from its course. */
export class Decision {
  readonly goal = new Vector3();
  manoeuvre = 0;
  way = 0;
  /** Whether the goal is the target itself, so that one search serves the pack. */
  isAtTarget = false;
  /** Whether the way to the goal is still to be checked for those who stand in it. */
  mayFlank = false;

  clear(): void {
    this.manoeuvre = MANOEUVRE.none;
    this.way = WAY.unknown;
    this.isAtTarget = false;
    this.mayFlank = false;
  }
}

/** Returns the course. */
export function closeIn(world: FrozenTasks, aim: Aim, decision: Decision): number {
  const { slot } = aim;
  const { goal } = decision;
  const manoeuvre = world.tasks.columns.manoeuvre[slot];
  const isUnderWay = isWalking(world, slot);
  currentPosition(world, slot, position);
  goal.read(world.agents.columns.goal, slot * VECTOR_SIZE);
  if (world.tasks.isInRange(slot)) {
    if (!isUnderWay || !walksOnInRange(world, aim, goal)) return COURSE.stop;
    decision.manoeuvre = manoeuvre;
    return COURSE.keep;
  }
  const gap = aim.gapFrom(position);
  if (aim.minRange > 0 && gap < aim.minRange) {
    alongBearing(position, aim.at, HALF_TURN, aim.minRange - gap + BACKING_RADII * aim.radius, goal);
    decision.mayFlank = true;
    return COURSE.stop;
  }
  const isCrowded = world.agents.columns.isCrowded[slot] === 1;
  const isNear = gap <= aim.range + MAX_SHORTCUT;
  if (isNear && findPlaceAhead(world, aim, position, place)) {
    decision.way = WAY.found;
    decision.mayFlank = !isUnderWay || manoeuvre !== MANOEUVRE.none || isCrowded;
    return chooseCourse(world, slot, goal.copy(place));
  }
  if (isUnderWay && manoeuvre === MANOEUVRE.takesPlace && aim.isInRangeFrom(world, goal)) {
    decision.manoeuvre = manoeuvre;
    decision.mayFlank = isCrowded;
    return COURSE.keep;
  }
  const course = headForTarget(world, aim, decision);
  // Round a corner it has no place ahead, and would shove at those who stand there for ever.
  const isAtHand = isMelee(world, slot, aim.range) && gap <= aim.range + AT_HAND_RADII * aim.radius;
  decision.mayFlank = isAtHand && (isCrowded || !isUnderWay) && !isPressing(world, slot);
  if (decision.mayFlank) return course;
  if (course !== COURSE.search || !decision.isAtTarget || !isNear || !findPlaceAside(world, aim, position, place))
    return course;
  decision.mayFlank = true;
  return takePlace(world, slot, decision);
}

/** Returns the course of a chaser that has no straight way into range. */
export function headForTarget(world: FrozenTasks, aim: Aim, decision: Decision): number {
  const { tasks } = world;
  const { slot } = aim;
  const { routeState, nextPassage } = world.agents.columns;
  const course = chooseCourse(world, slot, decision.goal.copy(aim.at));
  const isUnreachable = tasks.columns.isTargetUnreachable[slot] === 1;
  const isUnderWay = isWalking(world, slot);
  const arrives = isUnderWay && routeState[slot] === ROUTE.arrives;
  decision.isAtTarget = true;
  if (course !== COURSE.keep || tasks.isInRange(slot)) return course;
  if (isUnderWay && nextPassage[slot] !== 0) {
    if (arrives) decision.way = WAY.found;
    return course;
  }
  const fallsShort = isUnderWay ? routeState[slot] === ROUTE.short : tasks.legOutcomeOf(slot) !== undefined;
  if (isUnreachable ? !isEveryNthUpdate(world, slot, UPDATES_BETWEEN_SEARCHES) : !fallsShort) return course;
  if (!findFiringPlace(world, aim, currentPosition(world, slot, position), place) || hasFailedHere(world, aim)) {
    decision.way = WAY.none;
    return course;
  }
  if (arrives) decision.way = WAY.found;
  return fallsShort && !isMelee(world, slot, aim.range) ? takePlace(world, slot, decision) : course;
}

/** A step for a friend is made to its end, and so is a walk off costly ground. */
function walksOnInRange(world: FrozenTasks, aim: Aim, goal: Vector3): boolean {
  const { slot } = aim;
  if (world.tasks.columns.manoeuvre[slot] === MANOEUVRE.stepsUp)
    return world.tick - world.agents.columns.progressTick[slot] <= ticksIn(world, SECONDS_TO_STEP);
  return costsFarMore(world.terrainOf(slot), position, goal) && aim.gapFrom(goal) > 0 && aim.isInRangeFrom(world, goal);
}

/** A navmesh that has no size classes joins ground that a wide body cannot get between, and only a search finds that out. */
function hasFailedHere(world: FrozenTasks, { slot, range }: Aim): boolean {
  const { legVersion, manoeuvre, isTargetUnreachable } = world.tasks.columns;
  if (world.tasks.legOutcomeOf(slot) !== 'partial' || legVersion[slot] !== world.dynamicMap.version) return false;
  return isMelee(world, slot, range) || (manoeuvre[slot] === MANOEUVRE.takesPlace && isTargetUnreachable[slot] === 0);
}

function takePlace(world: FrozenTasks, slot: number, decision: Decision): number {
  decision.isAtTarget = false;
  decision.manoeuvre = MANOEUVRE.takesPlace;
  return chooseCourse(world, slot, decision.goal.copy(place));
}
