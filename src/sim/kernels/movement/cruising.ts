// A mover that goes steadily, with no wall, bend or body in its way, cruises: it keeps its velocity until its next
// avoidance. Meanwhile it takes no step, and is only a body for others to meet.
import { lengthOf } from '../../../core/geometry.js';
import { type Columns, UNKNOWN_REMAINING } from '../../state/columns.js';
import { writeBodies } from '../crowd/bodies.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import { isNearBend } from './follow-route.js';
import { NOTE as NOTE_FIELDS } from './notes.js';
import { SECONDS_TO_SETTLE } from './progress.js';
import type { StepContext } from './step-context.js';
import { avoidancePeriodOf, longestPeriodOf } from './taking-turns.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BODY_RADIUS, BODY_STEP, BODY_PREFERRED_X, BODY_PREFERRED_Y, BODY_VELOCITY_X, BODY_VELOCITY_Y } = layout;
const { BODY_STATE, BODY_WAITED, BODY_QUEUE_PLACE, BODY_DRIVE_X, BODY_DRIVE_Y, BODY_REMAINING, BODY_WORDS } = layout;
const { IS_MOVER, IS_PASSIVE, NOTE_DOUBLES } = layout;
const NOTE = NOTE_FIELDS;

/** One that drives at less than this share of its top speed is braking, turning or backing off. */
const FULL_DRIVE = 0.9999;

/** Gives each awake agent a row, those who take a step before those who cruise. Returns how many take a step. */
export function assignRows({ slots }: Rows, { cruisesUntil }: Columns, awake: Int32Array, tick: number): number {
  let front = 0;
  // Who cruises cannot be predicted, so each is written to both ends and there is no branch.
  for (let index = 0; index < awake.length; index++) {
    const slot = awake[index];
    slots[front] = slot;
    slots[awake.length - 1 - index + front] = slot;
    front += Number(cruisesUntil[slot] < tick);
  }
  slots.subarray(front, awake.length).reverse();
  return front;
}

/** For a mover that has made its step, and that the crowd has found steady. */
export function beginCruise(step: StepContext, { bodies, notes, alerts }: Rows, row: number, slot: number): void {
  const { columns, tick, tickSeconds } = step;
  const at = row * BODY_WORDS;
  const note = row * NOTE_DOUBLES;
  if (alerts[row] !== 0 || notes[note + NOTE.remaining] === UNKNOWN_REMAINING || columns.slowedByCost[slot] === 1) return;
  if ((tick - columns.progressTick[slot]) * tickSeconds >= SECONDS_TO_SETTLE) return;
  if (lengthOf(bodies[at + BODY_DRIVE_X], bodies[at + BODY_DRIVE_Y]) < FULL_DRIVE * notes[note + NOTE.topSpeed]) return;
  const radius = bodies[at + BODY_RADIUS];
  const ticks = avoidancePeriodOf(radius, bodies[at + BODY_STEP], longestPeriodOf(step)) - 1;
  const travel = lengthOf(columns.velocity[3 * slot], columns.velocity[3 * slot + 1]) * tickSeconds * ticks;
  if (ticks === 0 || travel >= columns.clearance[slot]) return;
  if (isNearBend(step, slot, notes[note + NOTE.distance] - travel - radius)) return;
  columns.cruisesUntil[slot] = tick + ticks;
  columns.preferred[2 * slot] = bodies[at + BODY_PREFERRED_X] + 0;
  columns.preferred[2 * slot + 1] = bodies[at + BODY_PREFERRED_Y] + 0;
}

/** Writes their rows, and notes where they get to. */
export function writeCruisers({ columns, tickSeconds }: StepContext, rows: Rows, begin: number, end: number): void {
  const { bodies, bodyWords, notes, slots } = rows;
  const { position, velocity, preferred, clearance, bestRemaining } = columns;
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    const at = row * BODY_WORDS;
    const note = row * NOTE_DOUBLES;
    const velocityX = velocity[3 * slot];
    const velocityY = velocity[3 * slot + 1];
    const travel = Math.sqrt(velocityX * velocityX + velocityY * velocityY) * tickSeconds;
    bodies[at + BODY_STEP] = travel;
    bodies[at + BODY_PREFERRED_X] = preferred[2 * slot];
    bodies[at + BODY_PREFERRED_Y] = preferred[2 * slot + 1];
    bodies[at + BODY_VELOCITY_X] = velocityX;
    bodies[at + BODY_VELOCITY_Y] = velocityY;
    bodyWords[at + BODY_STATE] = IS_MOVER | IS_PASSIVE;
    bodies[at + BODY_WAITED] = 0;
    bodies[at + BODY_QUEUE_PLACE] = 0;
    bodies[at + BODY_REMAINING] = bestRemaining[slot];
    notes[note + NOTE.position] = position[3 * slot] + velocityX * tickSeconds;
    notes[note + NOTE.position + 1] = position[3 * slot + 1] + velocityY * tickSeconds;
    notes[note + NOTE.clearance] = Math.max(clearance[slot] - travel, 0);
  }
  writeBodies(rows, columns, begin, end);
}

/** Moves them. One that another closes in on takes a step in the next tick. */
export function cruise({ columns, tick }: StepContext, rows: Rows, begin: number, end: number): void {
  const { notes, slots, wakeRequests } = rows;
  const { position, clearance, cruisesUntil } = columns;
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    const note = row * NOTE_DOUBLES;
    position[3 * slot] = notes[note + NOTE.position];
    position[3 * slot + 1] = notes[note + NOTE.position + 1];
    clearance[slot] = notes[note + NOTE.clearance];
    if (wakeRequests[row] === 1) cruisesUntil[slot] = tick;
  }
}
