import type { Vector3 } from '../../../nav/vector.js';
import { Walls } from '../../../nav/walls.js';
import type { Columns } from '../../state/columns.js';
import { accelerationOf } from '../../state/traits.js';
import { writeBody } from '../crowd/bodies.js';
import type { Rows } from '../crowd/crowd-kernel.js';
import * as layout from '../crowd/layout.js';
import { NOTE as NOTE_FIELDS } from './notes.js';
import type { Intent } from './steering.js';
import type { StepContext } from './step-context.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BODY_RADIUS, BODY_STEP, BODY_PREFERRED_X, BODY_PREFERRED_Y, BODY_VELOCITY_X, BODY_VELOCITY_Y } = layout;
const { BODY_WAITED, BODY_DRIVE_X, BODY_DRIVE_Y, BODY_MAX_VELOCITY_CHANGE, BODY_REMAINING, BODY_QUEUE_PLACE } = layout;
const { BODY_STEERING, BODY_WORDS, NOTE_DOUBLES, WALL_COUNT_SHIFT, WALL_WORDS, WALLS_WORDS } = layout;
const { IS_MOVER, IS_PUSHING, IS_SETTING_OFF, KEEPS_STEERING, WAS_PUSHED, SLEEP_TIMED_OUT, TURNS_SLOWLY } = layout;
const NOTE = NOTE_FIELDS;

/** With pushes, a tick's move may be this many times the agent's speed. */
const MAX_STEP_FACTOR = 1.4;
/** After this long without progress, an agent leaves it to idle friends to make way, and no longer steers round them. */
const SECONDS_TO_PUSH = 0.5;
/** Idle agents that have been jostled for this long, with none of them getting anywhere, stay as they are. */
export const SLEEP_TIMEOUT_SECONDS = 3;

/** About what the default agent needs to reach its speed. */
const SECONDS_TO_SET_OFF = 0.3;
/** Agents take turns at avoidance, each at least this often. It is well below the time in which they take up a new velocity. */
const SECONDS_BETWEEN_AVOIDANCES = 0.1;

const walls = new Walls();

export function writeRow(
  step: StepContext,
  rows: Rows,
  row: number,
  slot: number,
  position: Vector3,
  intent: Intent,
): void {
  const { columns, tick, tickSeconds, stepSeconds } = step;
  const { bodies, notes } = rows;
  const isMover = intent.remaining >= 0;
  const hasMomentum = isMover || columns.isCoasting[slot] === 1;
  const velocityX = hasMomentum ? columns.velocity[3 * slot] : 0;
  const velocityY = hasMomentum ? columns.velocity[3 * slot + 1] : 0;
  const maxVelocityChange = accelerationOf(columns, slot) * stepSeconds;
  const changeX = intent.driveX - velocityX;
  const changeY = intent.driveY - velocityY;
  const squaredChange = changeX * changeX + changeY * changeY;
  const lacking =
    squaredChange > maxVelocityChange * maxVelocityChange ? 1 - maxVelocityChange / Math.sqrt(squaredChange) : 0;
  const note = row * NOTE_DOUBLES;
  position.write(notes, note + NOTE.position);
  notes[note + NOTE.velocityX] = intent.driveX - changeX * lacking;
  notes[note + NOTE.velocityY] = intent.driveY - changeY * lacking;
  notes[note + NOTE.headingX] = intent.headingX;
  notes[note + NOTE.headingY] = intent.headingY;
  notes[note + NOTE.remaining] = intent.remaining;
  notes[note + NOTE.topSpeed] = intent.topSpeed;

  const maxStep = MAX_STEP_FACTOR * columns.speed[slot] * stepSeconds;
  if (!step.isReduced) notes[note + NOTE.clearance] = columns.clearance[slot];
  const wallCount =
    step.isReduced || columns.clearance[slot] > maxStep ? 0 : findWalls(step, rows, row, slot, position);
  const at = row * BODY_WORDS;
  if (columns.hasBody[slot] === 0) {
    bodies[at + BODY_RADIUS] = 0;
    return;
  }
  const waited = (tick - columns.queueTick[slot]) * tickSeconds;
  let state = wallCount << WALL_COUNT_SHIFT;
  if (isMover) {
    state |= IS_MOVER;
    if ((tick - columns.progressTick[slot]) * tickSeconds > SECONDS_TO_PUSH) state |= IS_PUSHING;
    if (columns.turnRate[slot] > 0) state |= TURNS_SLOWLY;
    // Its velocity is against its way by more than a jostle would make it.
    const turnsAbout =
      -2 * (velocityX * intent.preferredX + velocityY * intent.preferredY) > intent.topSpeed * intent.topSpeed;
    if (turnsAbout || columns.isCoasting[slot] === 0)
      columns.setsOffUntil[slot] = tick + SECONDS_TO_SET_OFF / tickSeconds;
    if (tick < columns.setsOffUntil[slot]) state |= IS_SETTING_OFF;
    if (keepsSteering(step, slot, maxStep)) state |= KEEPS_STEERING;
  } else {
    if (columns.velocity[3 * slot] !== 0 || columns.velocity[3 * slot + 1] !== 0) state |= WAS_PUSHED;
    if (waited > SLEEP_TIMEOUT_SECONDS) state |= SLEEP_TIMED_OUT;
  }
  writeBody(rows, row, columns, slot, state);
  bodies[at + BODY_STEP] = maxStep;
  bodies[at + BODY_PREFERRED_X] = intent.preferredX;
  bodies[at + BODY_PREFERRED_Y] = intent.preferredY;
  bodies[at + BODY_VELOCITY_X] = velocityX;
  bodies[at + BODY_VELOCITY_Y] = velocityY;
  bodies[at + BODY_WAITED] = waited;
  bodies[at + BODY_DRIVE_X] = intent.driveX;
  bodies[at + BODY_DRIVE_Y] = intent.driveY;
  bodies[at + BODY_MAX_VELOCITY_CHANGE] = maxVelocityChange;
  bodies[at + BODY_REMAINING] = intent.remaining;
  bodies[at + BODY_QUEUE_PLACE] = isMover ? intent.queuePlace : 0;
  rows.bodyWords[at + BODY_STEERING] = isMover ? columns.steering[slot] : 0;
  if (columns.holding[slot] === 1) showInput(columns, bodies, at, slot);
}

/** One that covers more than its own radius in a step looks ahead in every step. */
function keepsSteering({ columns, tick, stepSeconds }: StepContext, slot: number, maxStep: number): boolean {
  const turns =
    4 * stepSeconds <= SECONDS_BETWEEN_AVOIDANCES ? 4 : 2 * stepSeconds <= SECONDS_BETWEEN_AVOIDANCES ? 2 : 1;
  return ((tick + slot) & (turns - 1)) !== 0 && maxStep < columns.radius[slot];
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
