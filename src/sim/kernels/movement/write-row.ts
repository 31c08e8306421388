import type { Vector3 } from '../../../nav/vector.js';
import { Walls } from '../../../nav/walls.js';
import type { Columns } from '../../state/columns.js';
import { accelerationOf } from '../../state/traits.js';
import { markBodies, writeBodies } from '../crowd/bodies.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import type { Intent } from './intent.js';
import { NOTE as NOTE_FIELDS } from './notes.js';
import type { StepContext } from './step-context.js';
import { avoidancePeriodOf, longestPeriodOf, ticksSinceStep } from './taking-turns.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BODY_RADIUS, BODY_STEP, BODY_PREFERRED_X, BODY_PREFERRED_Y, BODY_VELOCITY_X, BODY_VELOCITY_Y } = layout;
const { BODY_WAITED, BODY_DRIVE_X, BODY_DRIVE_Y, BODY_MAX_VELOCITY_CHANGE, BODY_REMAINING, BODY_QUEUE_PLACE } = layout;
const { BODY_STATE, BODY_STEERING, BODY_WORDS, NOTE_DOUBLES, WALL_COUNT_SHIFT, WALL_WORDS, WALLS_WORDS } = layout;
const { IS_MOVER, IS_PUSHING, IS_SETTING_OFF, KEEPS_STEERING, WAS_PUSHED, SLEEP_TIMED_OUT, TURNS_SLOWLY } = layout;
const { BREAKS_OUT } = layout;
const NOTE = NOTE_FIELDS;
const IGNORES_ALL_LAYERS = -1 << layout.IGNORED_LAYERS_SHIFT;

/** With pushes, a tick's move may be this many times the agent's speed. */
const MAX_STEP_FACTOR = 1.4;
/** After this long without progress, an agent leaves it to idle friends to make way, and no longer steers round them. */
const SECONDS_TO_PUSH = 0.5;
/** Idle agents that have been jostled for this long, with none of them getting anywhere, stay as they are. */
export const SLEEP_TIMEOUT_SECONDS = 3;

/** About what the default agent needs to reach its speed. */
const SECONDS_TO_SET_OFF = 0.3;
/** A velocity this far against its way is a turnabout. In squares of its longest step, which makes it about half its speed. */
const TURNABOUT = 0.25;

const walls = new Walls();

/** The part of a row that comes from the intent and the terrain. `completeRows` must follow. */
export function writeRow(
  step: StepContext,
  rows: Rows,
  row: number,
  slot: number,
  position: Vector3,
  intent: Intent,
): void {
  const { columns, isReduced, tickSeconds } = step;
  const { bodies, notes } = rows;
  const note = row * NOTE_DOUBLES;
  const at = row * BODY_WORDS;
  position.write(notes, note + NOTE.position);
  notes[note + NOTE.velocityX] = intent.driveX;
  notes[note + NOTE.velocityY] = intent.driveY;
  notes[note + NOTE.headingX] = intent.headingX;
  notes[note + NOTE.headingY] = intent.headingY;
  notes[note + NOTE.remaining] = intent.remaining;
  notes[note + NOTE.topSpeed] = intent.topSpeed;
  notes[note + NOTE.distance] = intent.distance;
  bodies[at + BODY_PREFERRED_X] = intent.preferredX;
  bodies[at + BODY_PREFERRED_Y] = intent.preferredY;
  bodies[at + BODY_QUEUE_PLACE] = intent.remaining >= 0 ? intent.queuePlace : 0;
  if (columns.turnRadius[slot] > 0) notes.set(columns.heading.subarray(2 * slot, 2 * slot + 2), note + NOTE.oldHeading);
  const clearance = columns.clearance[slot];
  if (!isReduced) notes[note + NOTE.clearance] = clearance;
  // One that has cruised looks for walls in time to do so again.
  const steps = MAX_STEP_FACTOR + ticksSinceStep(step, slot) - 1;
  const isClear = isReduced || clearance > steps * columns.speed[slot] * tickSeconds;
  rows.bodyWords[at + BODY_STATE] = isClear ? 0 : findWalls(step, rows, row, slot, position) << WALL_COUNT_SHIFT;
}

/** The rest of the rows. V8 looks an array up once for a whole loop only if the loop is short and makes no call. */
export function completeRows(step: StepContext, rows: Rows, begin: number, end: number): void {
  writeBodies(rows, step.columns, begin, end);
  markBodies(rows, step.columns, begin, end);
  writeMotions(step, rows, begin, end);
  writeStates(step, rows, begin, end);
}

/** Also turns the drive in the notes into the velocity that the agent reaches. */
function writeMotions({ columns, stepSeconds }: StepContext, rows: Rows, begin: number, end: number): void {
  const { bodies, notes, slots } = rows;
  const { velocity, isCoasting, speed } = columns;
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    const note = row * NOTE_DOUBLES;
    const at = row * BODY_WORDS;
    const remaining = notes[note + NOTE.remaining];
    const hasMomentum = remaining >= 0 || isCoasting[slot] === 1;
    const velocityX = hasMomentum ? velocity[3 * slot] : 0;
    const velocityY = hasMomentum ? velocity[3 * slot + 1] : 0;
    const driveX = notes[note + NOTE.velocityX];
    const driveY = notes[note + NOTE.velocityY];
    const maxVelocityChange = accelerationOf(columns, slot) * stepSeconds;
    const changeX = driveX - velocityX;
    const changeY = driveY - velocityY;
    const squaredChange = changeX * changeX + changeY * changeY;
    const lacking =
      squaredChange > maxVelocityChange * maxVelocityChange ? 1 - maxVelocityChange / Math.sqrt(squaredChange) : 0;
    notes[note + NOTE.velocityX] = driveX - changeX * lacking;
    notes[note + NOTE.velocityY] = driveY - changeY * lacking;
    bodies[at + BODY_STEP] = MAX_STEP_FACTOR * speed[slot] * stepSeconds;
    bodies[at + BODY_VELOCITY_X] = velocityX;
    bodies[at + BODY_VELOCITY_Y] = velocityY;
    bodies[at + BODY_DRIVE_X] = driveX;
    bodies[at + BODY_DRIVE_Y] = driveY;
    bodies[at + BODY_MAX_VELOCITY_CHANGE] = maxVelocityChange;
    bodies[at + BODY_REMAINING] = remaining;
  }
}

function writeStates(step: StepContext, { bodies, bodyWords, slots }: Rows, begin: number, end: number): void {
  const { columns, tick, tickSeconds, stepSeconds } = step;
  const { queueTick, progressTick, turnRate, turnRadius, isCoasting, setsOffUntil, steering, velocity, holding } =
    columns;
  const { cruisesUntil, breaksOutUntil } = columns;
  const longestPeriod = longestPeriodOf(step);
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    const at = row * BODY_WORDS;
    const radius = bodies[at + BODY_RADIUS];
    if (radius === 0) continue;
    const waited = (tick - queueTick[slot]) * tickSeconds;
    bodies[at + BODY_WAITED] = waited;
    let state = bodyWords[at + BODY_STATE];
    if (bodies[at + BODY_REMAINING] >= 0) {
      const preferredX = bodies[at + BODY_PREFERRED_X];
      const preferredY = bodies[at + BODY_PREFERRED_Y];
      const maxStep = bodies[at + BODY_STEP];
      // A new route restarts its progress, which being thrown back by a heavier body does not.
      const against = -(velocity[3 * slot] * preferredX + velocity[3 * slot + 1] * preferredY);
      const turnsAbout =
        against * stepSeconds * stepSeconds > TURNABOUT * maxStep * maxStep && progressTick[slot] >= tick - 1;
      if (turnsAbout || isCoasting[slot] === 0) setsOffUntil[slot] = tick + SECONDS_TO_SET_OFF / tickSeconds;
      state |= IS_MOVER;
      // Who pushes and whose turn it is cannot be predicted, so there is no branch for them.
      const pushes = Number((tick - progressTick[slot]) * tickSeconds > SECONDS_TO_PUSH);
      state |= pushes * IS_PUSHING;
      if (tick < breaksOutUntil[slot])
        state |= columns.isSqueezing[slot] === 1 ? IGNORES_ALL_LAYERS : pushes * BREAKS_OUT;
      if (turnRate[slot] > 0 || turnRadius[slot] > 0) state |= TURNS_SLOWLY;
      if (tick < setsOffUntil[slot]) state |= IS_SETTING_OFF;
      const isOffTurn = Number((tick + slot) % avoidancePeriodOf(radius, maxStep, longestPeriod) !== 0);
      state |= (isOffTurn & Number(cruisesUntil[slot] !== tick - 1)) * KEEPS_STEERING;
      bodyWords[at + BODY_STEERING] = steering[slot];
    } else {
      if (velocity[3 * slot] !== 0 || velocity[3 * slot + 1] !== 0) state |= WAS_PUSHED;
      if (waited > SLEEP_TIMEOUT_SECONDS) state |= SLEEP_TIMED_OUT;
      bodyWords[at + BODY_STEERING] = 0;
      if (holding[slot] === 1) showInput(columns, bodies, at, slot);
    }
    bodyWords[at + BODY_STATE] = state;
  }
}

/** Others see an avatar coming, though no step of the tick moves it. */
function showInput({ inputVelocity }: Columns, bodies: Float32Array, at: number, slot: number): void {
  if (inputVelocity[2 * slot] === 0 && inputVelocity[2 * slot + 1] === 0) return;
  bodies[at + BODY_STEP] = 0;
  // It can stop dead, or the kernel would have it coast on at that velocity.
  bodies[at + BODY_MAX_VELOCITY_CHANGE] =
    2 * (Math.abs(inputVelocity[2 * slot]) + Math.abs(inputVelocity[2 * slot + 1]));
  bodies[at + BODY_PREFERRED_X] = inputVelocity[2 * slot];
  bodies[at + BODY_PREFERRED_Y] = inputVelocity[2 * slot + 1];
  bodies[at + BODY_VELOCITY_X] = inputVelocity[2 * slot];
  bodies[at + BODY_VELOCITY_Y] = inputVelocity[2 * slot + 1];
}

/** Notes the agent's clearance, writes the walls within its step, and returns how many there are. */
function findWalls(
  { columns, stepSeconds, terrainOf }: StepContext,
  rows: Rows,
  row: number,
  slot: number,
  position: Vector3,
): number {
  const maxStep = MAX_STEP_FACTOR * columns.speed[slot] * stepSeconds;
  walls.radius = columns.radius[slot];
  walls.reach = maxStep;
  terrainOf(columns.layer[slot], columns.team[slot]).wallsAround(position, walls);
  rows.notes[row * NOTE_DOUBLES + NOTE.clearance] = walls.clearance;
  let count = 0;
  for (let wall = 0; wall < walls.count; wall++) {
    if (walls.gap[wall] > maxStep) continue;
    const at = row * WALLS_WORDS + count++ * WALL_WORDS;
    rows.walls[at] = walls.normalX[wall];
    rows.walls[at + 1] = walls.normalY[wall];
    rows.walls[at + 2] = walls.gap[wall];
  }
  return count;
}
