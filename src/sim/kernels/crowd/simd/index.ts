// The crowd's inner loops, in AssemblyScript. A tick sorts, and then runs `arrange`, `steer` and each pass of
// `separate` over all batches of ranks, in ranges that any thread may take, or take again. Four bodies of a batch, a quad,
// are worked on at once, one in each lane.
import { IS_MOVER, IS_PASSIVE, KEEPS_STEERING, STANDS_FIRM } from '../layout';
import { arena, BATCH, CONSTRAINT_BYTES, firstQuadOf, layOut, resultAt, rowAt, Scratch, scratchOf } from './arena';
import { avoid } from './avoidance';
import { listContacts } from './contacts';
import { decide } from './decision';
import { loadOwn } from './lanes';
import { makeWay } from './making-way';
import { chooseRanks, preparePackings } from './neighbours';
import { Quad } from './records';
import { beginSeparation } from './separation';
import { gather } from './vector-math';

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

export function slotsAt(): f64 {
  return <f64>arena().slots;
}

/** Gives each body its move as it would be with no contact, and lists its contacts. `worker` is the thread's index. */
export function steer(worker: i32, begin: i32, end: i32): void {
  const scratch = scratchOf(worker);
  // A range packs its contacts and walls tightly, from where those of its first quad would lie if all were full.
  let constraints = arena().constraints + <usize>begin * (BATCH / 4) * CONSTRAINT_BYTES;
  for (let batch = begin; batch < end; batch++) {
    lookAhead(scratch, batch);
    const chosenEnd = chooseRanks(scratch, batch, IS_PASSIVE, 0);
    let quadAt = firstQuadOf(batch);
    for (let at = scratch.chosen; at < chosenEnd; at += 16, quadAt += offsetof<Quad>()) {
      const quad = changetype<Quad>(quadAt);
      quad.contacts = constraints;
      loadOwn(scratch.own, at);
      prepareQuad(scratch, quad);
      constraints = quad.end;
    }
    store<usize>(arena().quadEnds + (batch << 2), quadAt);
  }
}

/** Writes the steerings of the idle bodies that are awake, and of the movers whose turn it is. */
function lookAhead(scratch: Scratch, batch: i32): void {
  const idlersEnd = chooseRanks(scratch, batch, IS_MOVER | IS_PASSIVE | STANDS_FIRM, 0);
  for (let at = scratch.chosen; at < idlersEnd; at += 16) {
    loadOwn(scratch.own, at);
    makeWay(scratch);
  }
  const moversEnd = chooseRanks(scratch, batch, IS_MOVER | IS_PASSIVE | KEEPS_STEERING, IS_MOVER);
  for (let at = scratch.chosen; at < moversEnd; at += 16) {
    loadOwn(scratch.own, at);
    avoid(scratch);
  }
}

function prepareQuad(scratch: Scratch, quad: Quad): void {
  const own = scratch.own;
  quad.ranks = own.ranks;
  quad.x = own.x;
  quad.y = own.y;
  quad.step = own.step;
  const steering = decide(own, gather(arena().steerings, own.ranks), quad);
  const flags = listContacts(scratch, steering, quad);
  beginSeparation(scratch, quad);
  writeResults(quad, flags, f32x4.pmin(own.waited, gather(arena().waits, own.ranks)));
}

function writeResults(quad: Quad, flags: v128, waited: v128): void {
  const moveX = quad.evenMoveX;
  const moveY = quad.evenMoveY;
  const frontMoves = v128.shuffle<f32>(moveX, moveY, 0, 4, 1, 5);
  const backMoves = v128.shuffle<f32>(moveX, moveY, 2, 6, 3, 7);
  const frontRest = v128.shuffle<f32>(flags, waited, 0, 4, 1, 5);
  const backRest = v128.shuffle<f32>(flags, waited, 2, 6, 3, 7);
  v128.store(changetype<usize>(resultAt(rowAt(quad.rankIn(0)))), v128.shuffle<f64>(frontMoves, frontRest, 0, 2));
  v128.store(changetype<usize>(resultAt(rowAt(quad.rankIn(1)))), v128.shuffle<f64>(frontMoves, frontRest, 1, 3));
  v128.store(changetype<usize>(resultAt(rowAt(quad.rankIn(2)))), v128.shuffle<f64>(backMoves, backRest, 0, 2));
  v128.store(changetype<usize>(resultAt(rowAt(quad.rankIn(3)))), v128.shuffle<f64>(backMoves, backRest, 1, 3));
}
