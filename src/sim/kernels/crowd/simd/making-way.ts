// An idle body steps out of the path of a friend who comes toward it.
import { BREAKS_OUT, IS_MOVER, IS_SETTLED, MAKES_WAY } from '../layout';
import { areAllies } from './allies';
import { arena, bodyAt, inputAt, rowAt, Scratch } from './arena';
import { meets } from './lanes';
import { AROUND, listNeighbours } from './neighbours';
import { Body } from './records';
import { packSteering } from './steering';
import { all, larger } from './vector-math';

/** It leaves the mover's path by this many times the distance at which they touch. */
export const PASSING_DISTANCE: f32 = 1.05;
/** The share of its longest step that it makes by itself, which is about its speed. The rest is for pushes. */
export const SIDESTEP_SHARE: f32 = 0.7;
/** One that has settled ends a mover's way only if it has this share of the mover's radius. Smaller ones make way. */
export const BARRING_SIZE: f32 = 0.75;
/** Where pushing has done no good for this long, the smallest bar the way too. */
export const SECONDS_TO_BE_BARRED: f32 = 2;
/** It means to be out of the path when this share of the time to their meeting has gone. */
const HASTE: f32 = 0.5;
const TINY: f32 = 1e-12;

/** Writes the steering of each of the scratch's own bodies, which here is a share of its sidestep along x and along y. */
export function makeWay(scratch: Scratch): void {
  listNeighbours(scratch, AROUND);
  for (let lane = 0; lane < 4; lane++) stepAside(scratch.own.rankIn(lane), scratch.listOf(lane), scratch.endOf(lane));
}

function stepAside(rank: i32, list: usize, end: usize): void {
  const body = bodyAt(rank);
  if (body.inverseMass === 0) return;
  const stepSeconds = arena().stepSeconds;
  let moveX: f32 = 0;
  let moveY: f32 = 0;
  for (let at = list; at < end; at += 4) {
    const mover = bodyAt(load<i32>(at));
    if ((mover.state & IS_MOVER) === 0) continue;
    const speed = sqrt<f32>(mover.preferredX * mover.preferredX + mover.preferredY * mover.preferredY) + TINY;
    const forwardX = mover.preferredX / speed;
    const forwardY = mover.preferredY / speed;
    const ahead = (body.x - mover.x) * forwardX + (body.y - mover.y) * forwardY;
    const toLeft = (body.y - mover.y) * forwardX - (body.x - mover.x) * forwardY;
    const touching = body.radius + mover.radius;
    const lacking = PASSING_DISTANCE * touching - abs(toLeft);
    if (ahead <= 0 || lacking <= 0 || !yieldsTo(body, mover)) continue;
    if (ahead >= touching + inputAt(rowAt(load<i32>(at))).remaining) continue;
    const steps = larger(1, (HASTE * (ahead - touching)) / (speed * stepSeconds));
    const leftward = (toLeft < 0 ? -lacking : lacking) / steps;
    moveX -= leftward * forwardY;
    moveY += leftward * forwardX;
  }
  if (moveX === 0 && moveY === 0) return;
  const sidestep = SIDESTEP_SHARE * body.step + TINY;
  const steering = i32x4.extract_lane(packSteering(all(moveX / sidestep), all(moveY / sidestep)), 0);
  store<i32>(arena().steerings + (rank << 2), steering | MAKES_WAY);
}

function yieldsTo(body: Body, mover: Body): bool {
  const isLarge = mover.waited >= SECONDS_TO_BE_BARRED || body.radius > BARRING_SIZE * mover.radius;
  if (body.state & IS_SETTLED && body.goalKey === mover.goalKey && isLarge) return false;
  return (
    meets(body, mover) &&
    (body.team === mover.team || (mover.state & BREAKS_OUT) !== 0 || areAllies(body.team, mover.team))
  );
}
