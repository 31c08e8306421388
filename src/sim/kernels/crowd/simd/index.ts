// The crowd's inner loops, in AssemblyScript. A tick sorts, and then runs `arrange`, `steer` and each pass of
// `separate` over all ranks, in ranges that any thread may take, or take again.
import { HAS_NEIGHBOURS, IS_ASLEEP, IS_BESIDE_SETTLED, WALL_COUNT_SHIFT } from '../layout';
import {
  Avoidance,
  arena,
  avoidanceAt,
  BATCH,
  Body,
  bodyAt,
  contactBodyAt,
  layOut,
  resultAt,
  rowAt,
  trialsOf,
} from './arena';
import { avoid } from './avoidance';
import { listContacts, touchesSettled } from './contacts';
import { decide } from './decision';
import { aheadEnd, aheadListOf, closeEnd, closeListOf, listNeighbours, preparePackings } from './neighbours';

export { arrange, sortIntoCells } from './cells';
export { pushApart } from './push-apart';
export { separate } from './separation';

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

export function wakeRequestsAt(): f64 {
  return <f64>arena().wakeRequests;
}

export function alertsAt(): f64 {
  return <f64>arena().alerts;
}

/** Gives each body its move as it would be with no contact, and lists its contacts. `worker` is the thread's index. */
export function steer(worker: i32, begin: i32, end: i32): void {
  for (let first = begin; first < end; first += BATCH) {
    let count = 0;
    for (let rank = first; rank < min(first + BATCH, end); rank++) {
      const body = bodyAt(rank);
      if (body.state & IS_ASLEEP) leaveAsleep(body, rank);
      else senseNeighbours(body, rank, worker, avoidanceAt(worker, count++));
    }
    // Deciding twice for the last does no harm.
    for (; count & 3; count++)
      memory.copy(
        changetype<usize>(avoidanceAt(worker, count)),
        changetype<usize>(avoidanceAt(worker, count - 1)),
        offsetof<Avoidance>(),
      );
    for (let index = 0; index < count; index += 4) decide(worker, index);
  }
}

function leaveAsleep(body: Body, rank: i32): void {
  contactBodyAt(rank).blockCount = 0;
  v128.store(trialsOf(0) + (rank << 4), f32x4(body.x, body.y, 0, 0));
  v128.store(trialsOf(1) + (rank << 4), f32x4(body.x, body.y, 0, 0));
}

function senseNeighbours(body: Body, rank: i32, worker: i32, found: Avoidance): void {
  const contactBody = contactBodyAt(rank);
  const result = resultAt(rowAt(rank));
  contactBody.x = body.x;
  contactBody.y = body.y;
  contactBody.step = body.step;
  contactBody.row = rowAt(rank);
  contactBody.wallCount = body.state >> WALL_COUNT_SHIFT;
  listNeighbours(body, rank, worker);
  avoid(body, aheadListOf(worker), aheadEnd, found);
  found.rank = rank;
  result.waited = found.waited;
  contactBody.blockCount = listContacts(body, rank, closeListOf(worker), closeEnd, aheadListOf(worker));
  result.flags =
    found.flags |
    select<i32>(HAS_NEIGHBOURS, 0, contactBody.blockCount > 0) |
    select<i32>(IS_BESIDE_SETTLED, 0, touchesSettled);
}
