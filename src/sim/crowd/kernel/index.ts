// The crowd's inner loops, in AssemblyScript. A tick sorts, and then runs `arrange`, `steer` and each pass of
// `separate` over all ranks, in ranges that any thread may take, or take again.
import { HAS_NEIGHBOURS, IS_ASLEEP, TURNS_SLOWLY, WALL_COUNT_SHIFT } from '../layout';
import { arena, Body, bodyAt, footingAt, layOut, Result, resultAt, trialsOf } from './arena';
import { avoid } from './avoidance';
import { listContacts } from './contacts';
import { larger, shrinking } from './lanes';
import { aheadEnd, aheadListOf, closeEnd, closeListOf, listNeighbours, preparePackings } from './neighbours';
import { tryMove } from './separation';

export { arrange, sortIntoCells } from './cells';
export { separate } from './separation';

/** Among others a mover takes up a new velocity over about this long, or it would tremble. */
const BLEND_SECONDS: f32 = 0.2;

/** Returns how many bytes the memory must have for so many bodies. */
export function reserve(capacity: i32): f64 {
  const bytes = layOut(capacity);
  preparePackings();
  return <f64>bytes;
}

export function inputsAt(): f64 {
  return <f64>arena().inputs;
}

export function wallsAt(): f64 {
  return <f64>arena().walls;
}

export function resultsAt(): f64 {
  return <f64>arena().results;
}

export function notesAt(): f64 {
  return <f64>arena().notes;
}

export function stirredAt(): f64 {
  return <f64>arena().stirred;
}

export function alertsAt(): f64 {
  return <f64>arena().alerts;
}

/** Gives each body its move as it would be with no contact, and lists its contacts. `seat` is the thread's own. */
export function steer(seat: i32, begin: i32, end: i32): void {
  for (let rank = begin; rank < end; rank++) {
    const body = bodyAt(rank);
    const footing = footingAt(rank);
    const trial = trialsOf(0) + (rank << 4);
    footing.blockCount = 0;
    if (body.state & IS_ASLEEP) {
      v128.store(trial, f32x4(body.x, body.y, 0, 0));
    } else {
      const result = resultAt(body.row);
      footing.x = body.x;
      footing.y = body.y;
      footing.step = body.step;
      footing.row = body.row;
      footing.wallCount = body.state >> WALL_COUNT_SHIFT;
      listNeighbours(body, rank, seat);
      avoid(body, aheadListOf(seat), aheadEnd, result);
      accelerate(body, result);
      tryMove(footing, result.moveX, result.moveY, trial);
      footing.blockCount = listContacts(body, rank, closeListOf(seat), closeEnd, aheadListOf(seat));
      if (footing.blockCount > 0) result.findings |= HAS_NEIGHBOURS;
    }
    v128.store(trialsOf(1) + (rank << 4), v128.load(trial));
  }
}

function accelerate(body: Body, result: Result): void {
  const stepSeconds = arena().stepSeconds;
  const drive = sqrt<f32>(body.driveX * body.driveX + body.driveY * body.driveY);
  let targetX = body.wantX + result.swerveX;
  let targetY = body.wantY + result.swerveY;
  if (body.state & TURNS_SLOWLY) {
    // It can only slow down now. It turns toward the swerve in the ticks to come.
    const scale = shrinking(body.driveX, body.driveY, sqrt<f32>(targetX * targetX + targetY * targetY));
    targetX = body.driveX * scale;
    targetY = body.driveY * scale;
  }
  const blend = select<f32>(stepSeconds / (stepSeconds + BLEND_SECONDS), 1, result.findings !== 0);
  const changeX = (targetX - body.velocityX) * blend;
  const changeY = (targetY - body.velocityY) * blend;
  const allowed = shrinking(changeX, changeY, body.agility);
  const velocityX = body.velocityX + changeX * allowed;
  const velocityY = body.velocityY + changeY * allowed;
  // Braking for a bend or the goal is not blended, or it would overshoot.
  const braked = sqrt<f32>(body.velocityX * body.velocityX + body.velocityY * body.velocityY) - body.agility;
  const seconds = stepSeconds * shrinking(velocityX, velocityY, larger(drive, braked));
  result.moveX = velocityX * seconds;
  result.moveY = velocityY * seconds;
}
