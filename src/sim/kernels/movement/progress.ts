// Tracks each agent's progress, and says whether it needs the main thread. Both are idempotent.

import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { type Columns, currentSpeedOf, DESTINATION, UNKNOWN_REMAINING } from '../../state/columns.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import { ON_WAYPOINT, sees } from './follow-route.js';
import { ALERT as ALERT_BITS, NOTE as NOTE_FIELDS } from './notes.js';
import type { StepContext } from './step-context.js';
import { isTurn } from './taking-turns.js';
import { SLEEP_TIMEOUT_SECONDS } from './write-row.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { RESULT_FLAGS, RESULT_WAITED, RESULT_WORDS, NOTE_DOUBLES, IS_BEHIND_SETTLED } = layout;
const { MUST_GIVE_WAY, HAS_RIGHT_OF_WAY, IS_BESIDE_SETTLED } = layout;
const NOTE = NOTE_FIELDS;
const ALERT = ALERT_BITS;

/** For an agent on its own. Less than this is rounding, or creeping along a wall. */
const MIN_PROGRESS = 1e-4;
/** In a crowd, progress is beating one's best by a radius or, for a slow agent, by what it walks in this time. */
const SECONDS_OF_PROGRESS = 0.14;
/** After this long without progress of its own, an agent may have come as near to its goal as it can. */
export const SECONDS_TO_SETTLE = 0.5;
/** In a cramped goal, those who hold it up may stand beside it and not ahead. That counts after this long. */
const SECONDS_WEDGED = 4;
const SECONDS_TO_BACK_OFF = 1.5;
const STANDOFF_PERIOD_SECONDS = 6;
/** After this long without progress of its own an agent counts as stalled too, since a crowd that churns passes for a queue that moves. */
const SECONDS_TO_DOUBT_QUEUE = 15;
/** A stalled agent raises its alert this often. */
const SECONDS_BETWEEN_RETRIES = 1;
/** One that is held up on a route of its own checks this often what holds it: a wall, or somebody to squeeze past. */
const SECONDS_BETWEEN_CHECKS = 0.2;
/** In reduced updates an idler may swing this far between its neighbours, and get nowhere. */
const SWING_RADII = 3;
/** Wide enough that a jam seldom lies in two. */
const DISTRICT_SIDE = 64;

const position = new Vector3();

export function trackMover(step: StepContext, rows: Rows, row: number, slot: number): number {
  const { columns, tick, tickSeconds, stepSeconds } = step;
  const remaining = rows.notes[row * NOTE_DOUBLES + NOTE.remaining];
  const radius = columns.radius[slot];
  const paced = rows.notes[row * NOTE_DOUBLES + NOTE.topSpeed] * SECONDS_OF_PROGRESS;
  const gain = columns.isCrowded[slot] === 0 ? MIN_PROGRESS : paced < radius ? paced + MIN_PROGRESS : radius;
  const isNearEnd =
    remaining <= columns.claimsWithin[slot] + 2 * (radius + columns.speed[slot] * stepSeconds + ON_WAYPOINT);
  const alerts = isNearEnd ? alertNearEnd(columns, slot) : remaining === UNKNOWN_REMAINING ? ALERT.lost : 0;
  columns.isCoasting[slot] = 1;
  if (alerts === ALERT.lost && columns.isDriven[slot] === 1) return keepDriving(step, slot);
  if (remaining < columns.bestRemaining[slot] - gain) {
    columns.progressTick[slot] = tick;
    columns.queueTick[slot] = tick;
    columns.bestRemaining[slot] = remaining;
  }
  if ((step.isReduced || columns.clearance[slot] === 0) && scrapesAlongWall(step, rows, row, slot))
    return alerts | ALERT.lost;
  if ((tick - columns.progressTick[slot]) * tickSeconds < SECONDS_TO_SETTLE) return alerts;
  return alerts | trackWaiter(step, rows, row, slot);
}

/** One that walks freely to an end of its own needs nothing until it has stopped there. In a zone most are such. */
function alertNearEnd(columns: Columns, slot: number): number {
  const { claimsWithin, flow, arrivalPool, destinationState, isCrowded } = columns;
  const hasOwnEnd = claimsWithin[slot] === 0 && flow[slot] === 0 && arrivalPool[slot] === 0;
  if (!hasOwnEnd || destinationState[slot] === DESTINATION.deferred || isCrowded[slot] === 1) return ALERT.nearEnd;
  if (columns.turnRadius[slot] > 0) return ALERT.nearEnd;
  return currentSpeedOf(columns, slot) > 0 ? 0 : ALERT.nearEnd;
}

/** Behaviours have no goal to be stuck short of. */
function keepDriving({ columns, tick }: StepContext, slot: number): number {
  columns.progressTick[slot] = tick;
  columns.queueTick[slot] = tick;
  return 0;
}

/** An agent that was pushed behind a wall may creep along it toward its waypoint, which passes for progress. */
function scrapesAlongWall(step: StepContext, { notes }: Rows, row: number, slot: number): boolean {
  const { columns, routes, tick, tickSeconds } = step;
  if (columns.isOffLane[slot] === 1 && columns.flow[slot] === 0)
    return isTurn(step, Math.ceil(SECONDS_TO_SETTLE / tickSeconds), slot);
  if (columns.flow[slot] !== 0) return false;
  // One that is jostled off the mouth of a gap would stand beside it and bar it, so it finds out soon.
  const checksOften = columns.isOnLane[slot] === 0 && !step.isReduced;
  if (!checksOften && (columns.isCrowded[slot] === 1 || columns.progressTick[slot] !== tick)) return false;
  const seconds = checksOften ? SECONDS_BETWEEN_CHECKS : SECONDS_BETWEEN_RETRIES;
  if (!isTurn(step, Math.ceil(seconds / tickSeconds), slot)) return false;
  if (currentSpeedOf(columns, slot) > notes[row * NOTE_DOUBLES + NOTE.topSpeed] / 2) return false;
  return !sees(step, slot, position.read(columns.position, 3 * slot), routes.next[slot]);
}

/** Neighbours are helped in the same tick, and so share one plan. The rest of the map has other ticks. */
function districtOf({ position }: Columns, slot: number): number {
  return (
    (Math.floor(position[3 * slot] / DISTRICT_SIDE) + 7 * Math.floor(position[3 * slot + 1] / DISTRICT_SIDE)) & 0xffff
  );
}

function trackWaiter(step: StepContext, rows: Rows, row: number, slot: number): number {
  const { columns, routes, tick, tickSeconds } = step;
  const flags = rows.resultWords[row * RESULT_WORDS + RESULT_FLAGS];
  const waited = inheritWait(step, rows, row, slot);
  const stalledFor = (tick - columns.progressTick[slot]) * tickSeconds;
  const period = Math.ceil(SECONDS_BETWEEN_RETRIES / tickSeconds) | 0;
  // The times are tested first, because the processor predicts them better than the flags.
  const isWedged = stalledFor >= SECONDS_WEDGED && flags & IS_BESIDE_SETTLED;
  let alerts = flags & IS_BEHIND_SETTLED || isWedged ? ALERT.behindSettled : 0;
  if (waited >= SECONDS_TO_BACK_OFF && flags & MUST_GIVE_WAY) alerts |= ALERT.mustGiveWay;
  if (isLongStandoff(stalledFor) && flags & HAS_RIGHT_OF_WAY) alerts |= ALERT.mustGiveWay;
  // The members of a group have their queue.
  const isAlone = columns.isOnLane[slot] === 0 && columns.flow[slot] === 0;
  if (
    isAlone &&
    flags & (MUST_GIVE_WAY | HAS_RIGHT_OF_WAY) &&
    isTurn(step, Math.ceil(SECONDS_BETWEEN_CHECKS / tickSeconds), slot)
  )
    alerts |= ALERT.faceToFace;
  const isStalled = waited >= SECONDS_BETWEEN_RETRIES || stalledFor >= SECONDS_TO_DOUBT_QUEUE;
  if (isStalled && isTurn(step, period, districtOf(columns, slot))) alerts |= ALERT.stalled;
  if (columns.flow[slot] === 0 && columns.isCrowded[slot] === 1 && isTurn(step, period, slot)) {
    if (!sees(step, slot, position.read(columns.position, 3 * slot), routes.next[slot])) alerts |= ALERT.lost;
  }
  return alerts;
}

/** The other may have its back to a wall. So in every second period of a long stand-off, this one gives way too. */
function isLongStandoff(seconds: number): boolean {
  return ((seconds / STANDOFF_PERIOD_SECONDS) & 1) === 1;
}

export function trackIdler(step: StepContext, rows: Rows, row: number, slot: number): number {
  const { columns, tick } = step;
  const { position, velocity, restPosition, heading, facing } = columns;
  const note = row * NOTE_DOUBLES;
  const climbs = columns.inVolume[slot] === 1 && rows.notes[note + NOTE.climb] !== 0;
  if (rows.notes[note + NOTE.velocityX] === 0 && rows.notes[note + NOTE.velocityY] === 0 && !climbs)
    columns.isCoasting[slot] = 0;
  if (heading[2 * slot] === facing[2 * slot] && heading[2 * slot + 1] === facing[2 * slot + 1])
    columns.isFacing[slot] = 0;
  if (columns.order[slot] !== 0 || columns.inputVelocity[2 * slot] !== 0 || columns.inputVelocity[2 * slot + 1] !== 0)
    return 0;

  const drift = lengthOf(
    position[3 * slot] - restPosition[2 * slot],
    position[3 * slot + 1] - restPosition[2 * slot + 1],
  );
  const hasDrifted = drift > (step.isReduced ? SWING_RADII : 1) * columns.radius[slot];
  if (hasDrifted) {
    columns.queueTick[slot] = tick;
    restPosition[2 * slot] = position[3 * slot];
    restPosition[2 * slot + 1] = position[3 * slot + 1];
  }
  const hasTimedOut = !hasDrifted && inheritWait(step, rows, row, slot) > SLEEP_TIMEOUT_SECONDS;
  if (rows.wakeRequests[row] === 1 || columns.isCoasting[slot] === 1 || columns.isFacing[slot] === 1) return 0;
  return hasTimedOut || (velocity[3 * slot] === 0 && velocity[3 * slot + 1] === 0) ? ALERT.maySleep : 0;
}

/** Takes over the latest progress of itself and those that it waits on, as the crowd has found it. Returns the seconds since. */
function inheritWait(
  { columns, tick, tickSeconds }: StepContext,
  { results }: Rows,
  row: number,
  slot: number,
): number {
  if (columns.isCrowded[slot] === 1)
    columns.queueTick[slot] = tick - Math.floor(results[row * RESULT_WORDS + RESULT_WAITED] / tickSeconds + 0.5);
  return (tick - columns.queueTick[slot]) * tickSeconds;
}
