// The last kernel of a step: each agent makes its move, over the terrain.

import { cross, lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import { TURNS } from '../../state/columns.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import { stepInSpace } from './climbing.js';
import { beginCruise } from './cruising.js';
import { ALERT, NOTE as NOTE_FIELDS } from './notes.js';
import { trackIdler, trackMover } from './progress.js';
import type { StepContext } from './step-context.js';
import { turnHeading } from './vehicles.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { RESULT_MOVE_X, RESULT_MOVE_Y, RESULT_FLAGS, RESULT_WORDS } = layout;
const { HAS_CONTACTS, IS_IN_STREAM, IS_STEADY, NOTE_DOUBLES } = layout;
const NOTE = NOTE_FIELDS;

/** Speed is measured from above. On a slope of more than 45 degrees the step is shortened, to this many times the speed. */
const MAX_SLOPE_STRETCH = 1.42;
/** A ledge between two baked polygons has no slope to go slowly on, and must still be climbed. */
const MIN_STEP_SHARE = 0.25;
/** In a crowd an agent faces the way that it moves, if it gets along at this share of its speed. */
const FACING_SHARE = 0.4;

/** A vehicle that gets so much of its way along a wall keeps its speed, or the loss would add up from tick to tick. */
const GRAZING_SHARE = 0.8;
/** It stands in a row's alerts between the two loops of `takeSteps`. */
const NEEDS_TERRAIN = 1;

const position = new Vector3();
const velocity = new Vector3();
const turned = new Vector3();
const wanted = new Vector3();

export function takeSteps(step: StepContext, rows: Rows, begin: number, end: number): void {
  const { columns, isReduced } = step;
  const { slots } = rows;
  if (!isReduced) takeFreeSteps(step, rows, begin, end);
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    if (columns.isOffGround[slot] === 1) {
      rows.alerts[row] = 0;
      continue;
    }
    if (isReduced) beginReducedStep(step, rows, row, slot);
    const isVehicle = columns.turnRadius[slot] > 0;
    const inVolume = columns.inVolume[slot] === 1;
    if (isVehicle) driveVehicle(step, rows, row, slot);
    else if (!isReduced && (inVolume || rows.alerts[row] === NEEDS_TERRAIN)) slide(step, rows, row, slot);
    if (inVolume && isReduced) columns.velocity[3 * slot + 2] = rows.notes[row * NOTE_DOUBLES + NOTE.climb] + 0;
    const isMover = rows.notes[row * NOTE_DOUBLES + NOTE.remaining] >= 0;
    rows.alerts[row] = isMover ? trackMover(step, rows, row, slot) : trackIdler(step, rows, row, slot);
    if (isVehicle && columns.turns[slot] === TURNS.unfitted && step.routes.next[slot] < step.routes.end[slot])
      rows.alerts[row] |= ALERT.needsTurns;
    if (!isVehicle && rows.resultWords[row * RESULT_WORDS + RESULT_FLAGS] & IS_STEADY)
      beginCruise(step, rows, row, slot);
  }
}

/** A reduced step is written when it is over. Until then the position is extrapolated from the velocity. */
function beginReducedStep(
  { columns, tick, stepSeconds }: StepContext,
  { notes, results, resultWords }: Rows,
  row: number,
  slot: number,
): void {
  const note = row * NOTE_DOUBLES;
  const result = row * RESULT_WORDS;
  const isPushed = resultWords[result + RESULT_FLAGS] !== 0;
  const pushX = isPushed ? results[result + RESULT_MOVE_X] / stepSeconds : 0;
  const pushY = isPushed ? results[result + RESULT_MOVE_Y] / stepSeconds : 0;
  position.read(notes, note + NOTE.position).write(columns.position, 3 * slot);
  velocity
    .set(notes[note + NOTE.velocityX] + pushX + 0, notes[note + NOTE.velocityY] + pushY + 0, 0)
    .write(columns.velocity, 3 * slot);
  columns.clearance[slot] = notes[note + NOTE.clearance];
  columns.movedAt[slot] = tick - 1;
  columns.isCrowded[slot] = isPushed ? 1 : 0;
  columns.steering[slot] = 0;
  columns.heading[2 * slot] = notes[note + NOTE.headingX] + 0;
  columns.heading[2 * slot + 1] = notes[note + NOTE.headingY] + 0;
}

/** Moves the agents as if there were no terrain, and marks those for which that will not do. It is a short loop with no call, for speed. */
function takeFreeSteps({ columns, stepSeconds }: StepContext, rows: Rows, begin: number, end: number): void {
  const { notes, results, resultWords, alerts, slots } = rows;
  const { position, velocity, heading, clearance, isOffGround, isCrowded, steering, turnRate } = columns;
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    if (isOffGround[slot] === 1) continue;
    const note = row * NOTE_DOUBLES;
    const result = row * RESULT_WORDS;
    const flags = resultWords[result + RESULT_FLAGS] & ~(IS_STEADY | IS_IN_STREAM);
    const velocityX = flags !== 0 ? results[result + RESULT_MOVE_X] / stepSeconds : notes[note + NOTE.velocityX];
    const velocityY = flags !== 0 ? results[result + RESULT_MOVE_Y] / stepSeconds : notes[note + NOTE.velocityY];
    const pace = Math.sqrt(velocityX * velocityX + velocityY * velocityY);
    const left = notes[note + NOTE.clearance] - pace * stepSeconds;
    position[3 * slot] = notes[note + NOTE.position] + velocityX * stepSeconds;
    position[3 * slot + 1] = notes[note + NOTE.position + 1] + velocityY * stepSeconds;
    // Adding 0 turns -0 into 0.
    velocity[3 * slot] = velocityX + 0;
    velocity[3 * slot + 1] = velocityY + 0;
    velocity[3 * slot + 2] = 0;
    clearance[slot] = Math.max(left, 0);
    alerts[row] = left >= 0 ? 0 : NEEDS_TERRAIN;
    isCrowded[slot] = flags !== 0 ? 1 : 0;
    steering[slot] = notes[note + NOTE.remaining] >= 0 ? flags : 0;

    const headingX = notes[note + NOTE.headingX];
    const headingY = notes[note + NOTE.headingY];
    const topSpeed = notes[note + NOTE.topSpeed];
    // Who gets along cannot be predicted, so there is no branch for it.
    const getsAlong = Number(velocityX * headingX + velocityY * headingY > FACING_SHARE * topSpeed);
    const facesMove = flags !== 0 && topSpeed > 0 && turnRate[slot] === 0 ? getsAlong : 0;
    const perPace = facesMove / (pace + (1 - facesMove));
    heading[2 * slot] = velocityX * perPace + headingX * (1 - facesMove) + 0;
    heading[2 * slot + 1] = velocityY * perPace + headingY * (1 - facesMove) + 0;
  }
}

/** Makes a vehicle's step again, along the heading to which that much travel lets it turn. */
function driveVehicle(step: StepContext, rows: Rows, row: number, slot: number): void {
  const { columns, stepSeconds, isReduced } = step;
  const { notes, resultWords } = rows;
  const note = row * NOTE_DOUBLES;
  const [x, y] = [notes[note + NOTE.oldHeading], notes[note + NOTE.oldHeading + 1]];
  velocity.read(columns.velocity, 3 * slot);
  const speed = velocity.x * x + velocity.y * y;
  // Only a push moves it sideways, or two could never part.
  const shoved =
    resultWords[row * RESULT_WORDS + RESULT_FLAGS] & HAS_CONTACTS ? cross(x, y, velocity.x, velocity.y) : 0;
  const turnBy = (pace: number): void => {
    const radians = Math.min(pace / columns.turnRadius[slot], columns.turnRate[slot] || Infinity) * stepSeconds;
    turnHeading(turned.set(x, y, 0), wanted.set(notes[note + NOTE.headingX], notes[note + NOTE.headingY], 0), radians);
  };
  turnBy(Math.abs(speed));
  velocity.set(turned.x * speed - turned.y * shoved + 0, turned.y * speed + turned.x * shoved + 0, 0);
  velocity.write(columns.velocity, 3 * slot);
  if (!isReduced) {
    slide(step, rows, row, slot);
    const pace = Math.min(lengthOf(velocity.x, velocity.y), Math.abs(speed));
    turnBy(pace);
    const along = pace > GRAZING_SHARE * Math.abs(speed) ? speed : Math.sign(speed) * pace;
    velocity.set(turned.x * along + 0, turned.y * along + 0, velocity.height).write(columns.velocity, 3 * slot);
  }
  columns.heading[2 * slot] = turned.x + 0;
  columns.heading[2 * slot + 1] = turned.y + 0;
}

/** Makes the agent's step again, along the walls and over the heights, and leaves as its velocity what came of it. */
function slide(step: StepContext, rows: Rows, row: number, slot: number): void {
  const { columns, stepSeconds, terrainOf } = step;
  if (columns.inVolume[slot] === 1) {
    stepInSpace(step, rows, row, slot);
    velocity.read(columns.velocity, 3 * slot);
    return;
  }
  position.read(rows.notes, row * NOTE_DOUBLES + NOTE.position);
  velocity.read(columns.velocity, 3 * slot);
  const terrain = terrainOf(columns.layer[slot], columns.team[slot]);
  const { x, y, height } = position;
  const pace = lengthOf(velocity.x, velocity.y);
  terrain.slide(position, velocity.x * stepSeconds, velocity.y * stepSeconds, columns.radius[slot]);
  const longest = MAX_SLOPE_STRETCH * columns.speed[slot] * stepSeconds;
  const length = position.height === height ? 0 : lengthOf(pace * stepSeconds, position.height - height);
  if (length > longest) {
    const seconds = stepSeconds * Math.max(longest / length, MIN_STEP_SHARE);
    terrain.slide(position.set(x, y, height), velocity.x * seconds, velocity.y * seconds, columns.radius[slot]);
  }
  // A wall takes away the part of the velocity that ran into it, and never adds any.
  const perSecond = 1 / Math.max(stepSeconds, lengthOf(position.x - x, position.y - y) / (pace || 1));
  velocity.set((position.x - x) * perSecond, (position.y - y) * perSecond, (position.height - height) * perSecond);
  position.write(columns.position, 3 * slot);
  velocity.write(columns.velocity, 3 * slot);
}
