// The last kernel of a step: each awake agent makes its move, over the terrain.
import { lengthOf } from '../../../core/geometry.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import { NOTE as NOTE_FIELDS } from './notes.js';
import { trackIdler, trackMover } from './progress.js';
import type { StepContext } from './step-context.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { RESULT_MOVE_X, RESULT_MOVE_Y, RESULT_FLAGS, RESULT_WORDS } = layout;
const { NOTE_DOUBLES } = layout;
const NOTE = NOTE_FIELDS;

/** Speed is measured from above. On a slope of more than 45 degrees the step is shortened, to this many times the speed. */
const STEEPEST_STEP = 1.42;
/** A ledge between two baked polygons has no slope to go slowly on, and must still be climbed. */
const MIN_STEP_SHARE = 0.25;
/** In a crowd an agent faces the way that it moves, if it gets along at this share of its speed. */
const FACING_SHARE = 0.4;

const position = new Vector3();
const velocity = new Vector3();

export function takeSteps(step: StepContext, rows: Rows, begin: number, end: number): void {
  const { columns, awake } = step;
  for (let row = begin; row < end; row++) {
    const slot = awake[row];
    if (columns.isCrossing[slot] === 1) {
      rows.alerts[row] = 0;
      continue;
    }
    if (step.isReduced) beginReducedStep(step, rows, row, slot);
    else takeStep(step, rows, row, slot);
    const isMover = rows.notes[row * NOTE_DOUBLES + NOTE.remaining] >= 0;
    rows.alerts[row] = isMover ? trackMover(step, rows, row, slot) : trackIdler(step, rows, row, slot);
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

function takeStep(step: StepContext, { notes, results, resultWords }: Rows, row: number, slot: number): void {
  const { columns, stepSeconds } = step;
  const note = row * NOTE_DOUBLES;
  const result = row * RESULT_WORDS;
  const isCrowded = resultWords[result + RESULT_FLAGS] !== 0;
  const velocityX = isCrowded ? results[result + RESULT_MOVE_X] / stepSeconds : notes[note + NOTE.velocityX];
  const velocityY = isCrowded ? results[result + RESULT_MOVE_Y] / stepSeconds : notes[note + NOTE.velocityY];
  const pace = Math.sqrt(velocityX * velocityX + velocityY * velocityY);
  const clearance = notes[note + NOTE.clearance] - pace * stepSeconds;
  position.read(notes, note + NOTE.position);
  // Adding 0 turns -0 into 0.
  velocity.set(velocityX + 0, velocityY + 0, 0);
  if (clearance >= 0) {
    position.x += velocityX * stepSeconds;
    position.y += velocityY * stepSeconds;
  } else {
    slide(step, slot);
  }
  position.write(columns.position, 3 * slot);
  velocity.write(columns.velocity, 3 * slot);
  columns.clearance[slot] = Math.max(clearance, 0);
  columns.isCrowded[slot] = isCrowded ? 1 : 0;

  let headingX = notes[note + NOTE.headingX];
  let headingY = notes[note + NOTE.headingY];
  columns.steering[slot] = notes[note + NOTE.remaining] >= 0 ? resultWords[result + RESULT_FLAGS] : 0;
  if (isCrowded && columns.turnRate[slot] === 0 && notes[note + NOTE.topSpeed] > 0) {
    if (velocityX * headingX + velocityY * headingY > FACING_SHARE * notes[note + NOTE.topSpeed]) {
      headingX = velocityX / pace;
      headingY = velocityY / pace;
    }
  }
  columns.heading[2 * slot] = headingX + 0;
  columns.heading[2 * slot + 1] = headingY + 0;
}

/** Moves `position` by `velocity` along the walls and over the heights, and leaves in `velocity` what came of it. */
function slide({ columns, stepSeconds, terrainOf }: StepContext, slot: number): void {
  const terrain = terrainOf(columns.layer[slot], columns.team[slot]);
  const { x, y, height } = position;
  const pace = lengthOf(velocity.x, velocity.y);
  terrain.slide(position, velocity.x * stepSeconds, velocity.y * stepSeconds, columns.radius[slot]);
  const longest = STEEPEST_STEP * columns.speed[slot] * stepSeconds;
  const length = position.height === height ? 0 : lengthOf(pace * stepSeconds, position.height - height);
  if (length > longest) {
    const seconds = stepSeconds * Math.max(longest / length, MIN_STEP_SHARE);
    terrain.slide(position.set(x, y, height), velocity.x * seconds, velocity.y * seconds, columns.radius[slot]);
  }
  // A wall takes away the part of the velocity that ran into it, and never adds any.
  const perSecond = 1 / Math.max(stepSeconds, lengthOf(position.x - x, position.y - y) / pace);
  velocity.set((position.x - x) * perSecond, (position.y - y) * perSecond, (position.height - height) * perSecond);
}
