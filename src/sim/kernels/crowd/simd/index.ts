// The crowd's inner loops, in AssemblyScript. A tick sorts, and then runs `arrange`, `steer` and each pass of
// `separate` over all ranks, in ranges that any thread may take, or take again. Four bodies are worked on at once, one
// in each lane. A quad is four of successive ranks, and belongs to the range that has its first.
import { IS_ASLEEP, IS_MOVER, KEEPS_STEERING } from '../layout';
import { arena, BATCH, bodyAt, CONSTRAINT_BYTES, layOut, quadAt, resultAt, rowAt, Scratch, scratchOf } from './arena';
import { avoid } from './avoidance';
import { listContacts } from './contacts';
import { decide } from './decision';
import { loadOwn } from './lanes';
import { makeWay } from './making-way';
import { preparePackings } from './neighbours';
import { Quad } from './records';
import { beginSeparation } from './separation';

export { arrange, sortIntoCells } from './cells';
export { pushApart } from './push-apart';
export { separate } from './separation';

/** Lays the memory out for so many bodies. Returns where the table of stances, which ends it, begins. */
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

export function wakeRequestsAt(): f64 {
  return <f64>arena().wakeRequests;
}

export function alertsAt(): f64 {
  return <f64>arena().alerts;
}

export function sleeperSlotsAt(): f64 {
  return <f64>arena().sleeperSlots;
}

/** Gives each body its move as it would be with no contact, and lists its contacts. `worker` is the thread's index. */
export function steer(worker: i32, begin: i32, end: i32): void {
  const scratch = scratchOf(worker);
  const first = (begin + 3) & ~3;
  const last = (end + 3) & ~3;
  // A range packs its contacts and walls tightly, from where those of its first quad would lie if all were full.
  let constraints = arena().constraints + <usize>(first >> 2) * CONSTRAINT_BYTES;
  for (let batch = first; batch < last; batch += BATCH) {
    const batchEnd = min(batch + BATCH, last);
    lookAhead(scratch, batch, batchEnd);
    for (let rank = batch; rank < batchEnd; rank += 4) {
      const quad = quadAt(rank);
      quad.contacts = constraints;
      prepareQuad(scratch, rank, quad);
      constraints = quad.end;
    }
  }
}

/** Writes the steerings of the movers whose turn it is, and of the idle bodies that are awake. */
function lookAhead(scratch: Scratch, begin: i32, end: i32): void {
  let turnsEnd = scratch.turns;
  for (let rank = begin; rank < end; rank++) {
    const state = bodyAt(rank).state;
    if ((state & (IS_MOVER | IS_ASLEEP)) === 0) makeWay(scratch, rank);
    store<i32>(turnsEnd, rank);
    turnsEnd += (<usize>((state & (IS_MOVER | KEEPS_STEERING)) === IS_MOVER)) << 2;
  }
  // Avoiding twice for the last does no harm.
  v128.store(turnsEnd, v128.load32_splat(turnsEnd - 4));
  for (let at = scratch.turns; at < turnsEnd; at += 16) {
    loadOwn(scratch.own, load<i32>(at), load<i32>(at, 4), load<i32>(at, 8), load<i32>(at, 12));
    avoid(scratch);
  }
}

function prepareQuad(scratch: Scratch, rank: i32, quad: Quad): void {
  const own = scratch.own;
  const steering = v128.load(arena().steerings + (rank << 2));
  loadOwn(own, rank, rank + 1, rank + 2, rank + 3);
  quad.x = own.x;
  quad.y = own.y;
  quad.step = own.step;
  decide(own, steering, quad);
  const flags = v128.or(steering, listContacts(scratch, quad));
  beginSeparation(scratch, rank, quad);
  writeResults(
    rank,
    quad.evenMoveX,
    quad.evenMoveY,
    flags,
    f32x4.pmin(own.waited, v128.load(arena().waits + (rank << 2))),
  );
}

function writeResults(rank: i32, moveX: v128, moveY: v128, flags: v128, waited: v128): void {
  const frontMoves = v128.shuffle<f32>(moveX, moveY, 0, 4, 1, 5);
  const backMoves = v128.shuffle<f32>(moveX, moveY, 2, 6, 3, 7);
  const frontRest = v128.shuffle<f32>(flags, waited, 0, 4, 1, 5);
  const backRest = v128.shuffle<f32>(flags, waited, 2, 6, 3, 7);
  v128.store(changetype<usize>(resultAt(rowAt(rank))), v128.shuffle<f64>(frontMoves, frontRest, 0, 2));
  v128.store(changetype<usize>(resultAt(rowAt(rank + 1))), v128.shuffle<f64>(frontMoves, frontRest, 1, 3));
  v128.store(changetype<usize>(resultAt(rowAt(rank + 2))), v128.shuffle<f64>(backMoves, backRest, 0, 2));
  v128.store(changetype<usize>(resultAt(rowAt(rank + 3))), v128.shuffle<f64>(backMoves, backRest, 1, 3));
}
