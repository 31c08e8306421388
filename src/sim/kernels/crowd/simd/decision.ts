// From what four bodies have seen to the move of each. A body has a lane here: one at a time, each root and quotient
// would wait for the one before.
import { HAS_ONCOMING, TURNS_SLOWLY } from '../layout';
import { Avoidance, arena, avoidanceAt, Body, bodyAt, contactBodyAt, resultAt, trialsOf } from './arena';
import { tryMove } from './separation';
import { add, all, choose, divide, gather, hasBit, lengths, less, multiply, shrinkings, subtract } from './vector-math';

const DODGE_GAIN: f32 = 0.65;
/** A queue keeps pressing on with this share of its speed. With none, an arch across a door would stand for ever. */
const MIN_PACE: f32 = 0.22;
/** It eases off as it sinks into the one ahead, and stops at this share, or a deep crowd would crush its front. */
const CRUSH: f32 = 0.15;
/**
 * A deep crowd can also hold an arch up by its weight. So where nobody gets on, it presses and draws back by turns of
 * this length, with this share of its speed.
 */
const SECONDS_OF_A_TURN: f32 = 2;
const DRAWING_BACK: f32 = 0.2;
/** The share of its speed with which a mover keeps right of oncoming ones. This alone clears a narrow corridor. */
const VEER: f32 = 0.4;
/** One that is held up steps toward the emptier side, so that a crowd takes a corner abreast and not in single file. */
const SPREAD: f32 = 0.6;
/** Each mover ahead counts by how far to the side it is, 1 at most, and all together for no more than this. */
const MAX_CROWDING: f32 = 2;
/** Among others a mover takes up a new velocity over about this long, or it would tremble. */
const BLEND_SECONDS: f32 = 0.2;
const TINY: f32 = 1e-12;

/** Writes the result's move and swerve, and the first trial, for each of the first four avoidance results from `index` on. */
export function decide(worker: i32, index: i32): void {
  const preferredX = ofBodies(worker, index, offsetof<Body>('preferredX'));
  const preferredY = ofBodies(worker, index, offsetof<Body>('preferredY'));
  const speed = add(lengths(preferredX, preferredY), all(TINY));
  const sunk = multiply(subtract(all(1), ofAvoidances(worker, index, offsetof<Avoidance>('tightest'))), all(1 / CRUSH));
  const pressing = multiply(all(MIN_PACE), f32x4.pmax(all(0), subtract(all(1), sunk)));
  const rounds = multiply(ofAvoidances(worker, index, offsetof<Avoidance>('waited')), all(0.5 / SECONDS_OF_A_TURN));
  const leastOnward = choose(less(subtract(rounds, f32x4.floor(rounds)), all(0.5)), pressing, all(-DRAWING_BACK));
  const onward = f32x4.pmax(divide(ofAvoidances(worker, index, offsetof<Avoidance>('pace')), speed), leastOnward);
  const crowdedLeft = ofAvoidances(worker, index, offsetof<Avoidance>('crowdedLeft'));
  const crowding = f32x4.pmax(all(-MAX_CROWDING), f32x4.pmin(crowdedLeft, all(MAX_CROWDING)));
  const flags = ofAvoidances(worker, index, offsetof<Avoidance>('flags'));
  const spread = multiply(multiply(all(SPREAD), subtract(all(1), onward)), crowding);
  const veer = choose(hasBit(flags, HAS_ONCOMING), all(VEER), spread);
  const dodgeX = multiply(all(DODGE_GAIN), ofAvoidances(worker, index, offsetof<Avoidance>('dodgeX')));
  const dodgeY = multiply(all(DODGE_GAIN), ofAvoidances(worker, index, offsetof<Avoidance>('dodgeY')));
  const steeredX = add(add(multiply(preferredX, onward), multiply(preferredY, veer)), dodgeX);
  const steeredY = add(subtract(multiply(preferredY, onward), multiply(preferredX, veer)), dodgeY);
  const toSpeed = shrinkings(lengths(steeredX, steeredY), speed);
  accelerate(worker, index, multiply(steeredX, toSpeed), multiply(steeredY, toSpeed));
}

function accelerate(worker: i32, index: i32, steeredX: v128, steeredY: v128): void {
  const stepSeconds = arena().stepSeconds;
  const driveX = ofBodies(worker, index, offsetof<Body>('driveX'));
  const driveY = ofBodies(worker, index, offsetof<Body>('driveY'));
  const drive = lengths(driveX, driveY);
  // One that turns slowly can only slow down now. It turns toward its swerve in the ticks to come.
  const turnsSlowly = hasBit(ofBodies(worker, index, offsetof<Body>('state')), TURNS_SLOWLY);
  const slowing = shrinkings(drive, lengths(steeredX, steeredY));
  const targetX = choose(turnsSlowly, multiply(driveX, slowing), steeredX);
  const targetY = choose(turnsSlowly, multiply(driveY, slowing), steeredY);

  const seesNobody = i32x4.eq(ofAvoidances(worker, index, offsetof<Avoidance>('flags')), i32x4.splat(0));
  const blend = choose(seesNobody, all(1), all(stepSeconds / (stepSeconds + BLEND_SECONDS)));
  const oldX = ofBodies(worker, index, offsetof<Body>('velocityX'));
  const oldY = ofBodies(worker, index, offsetof<Body>('velocityY'));
  const maxVelocityChange = ofBodies(worker, index, offsetof<Body>('maxVelocityChange'));
  const changeX = multiply(subtract(targetX, oldX), blend);
  const changeY = multiply(subtract(targetY, oldY), blend);
  const allowed = shrinkings(lengths(changeX, changeY), maxVelocityChange);
  const velocityX = add(oldX, multiply(changeX, allowed));
  const velocityY = add(oldY, multiply(changeY, allowed));
  // Braking for a bend or the goal is not blended, or it would overshoot.
  const fastest = f32x4.pmax(drive, subtract(lengths(oldX, oldY), maxVelocityChange));
  const seconds = multiply(all(stepSeconds), shrinkings(lengths(velocityX, velocityY), fastest));
  const swerveX = subtract(steeredX, ofBodies(worker, index, offsetof<Body>('preferredX')));
  const swerveY = subtract(steeredY, ofBodies(worker, index, offsetof<Body>('preferredY')));
  record(worker, index, multiply(velocityX, seconds), multiply(velocityY, seconds), swerveX, swerveY);
}

function record(worker: i32, index: i32, moveX: v128, moveY: v128, swerveX: v128, swerveY: v128): void {
  const firstMoves = v128.shuffle<f32>(moveX, moveY, 0, 4, 1, 5);
  const lastMoves = v128.shuffle<f32>(moveX, moveY, 2, 6, 3, 7);
  const firstSwerves = v128.shuffle<f32>(swerveX, swerveY, 0, 4, 1, 5);
  const lastSwerves = v128.shuffle<f32>(swerveX, swerveY, 2, 6, 3, 7);
  recordOne(avoidanceAt(worker, index).rank, v128.shuffle<f64>(firstMoves, firstSwerves, 0, 2));
  recordOne(avoidanceAt(worker, index + 1).rank, v128.shuffle<f64>(firstMoves, firstSwerves, 1, 3));
  recordOne(avoidanceAt(worker, index + 2).rank, v128.shuffle<f64>(lastMoves, lastSwerves, 0, 2));
  recordOne(avoidanceAt(worker, index + 3).rank, v128.shuffle<f64>(lastMoves, lastSwerves, 1, 3));
}

function recordOne(rank: i32, moveAndSwerve: v128): void {
  const contactBody = contactBodyAt(rank);
  const trial = tryMove(contactBody, f32x4.extract_lane(moveAndSwerve, 0), f32x4.extract_lane(moveAndSwerve, 1));
  v128.store(changetype<usize>(resultAt(contactBody.row)), moveAndSwerve);
  v128.store(trialsOf(0) + (rank << 4), trial);
  v128.store(trialsOf(1) + (rank << 4), trial);
}

function ofAvoidances(worker: i32, index: i32, offset: usize): v128 {
  const first = changetype<usize>(avoidanceAt(worker, index));
  const size = offsetof<Avoidance>();
  return gather(first, first + size, first + 2 * size, first + 3 * size, offset);
}

function ofBodies(worker: i32, index: i32, offset: usize): v128 {
  const first = changetype<usize>(bodyAt(avoidanceAt(worker, index).rank));
  const second = changetype<usize>(bodyAt(avoidanceAt(worker, index + 1).rank));
  const third = changetype<usize>(bodyAt(avoidanceAt(worker, index + 2).rank));
  return gather(first, second, third, changetype<usize>(bodyAt(avoidanceAt(worker, index + 3).rank)), offset);
}
