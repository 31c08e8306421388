// From what four movers have seen to the steering of each, as layout.ts describes it.
import { HAS_ONCOMING, HOLD_MASK, HOLD_SHIFT, RIGHT_SHIFT, WHOLE_SHARE } from '../layout';
import { bitWhere, both, choose, hasBit, less } from './masks';
import { add, all, divide, lengths, multiply, shrinkings, subtract } from './vector-math';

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
/**
 * Behind its fellows a mover hardly brakes: it adds the least pace to what it has, which is what fills a choke. It keeps no
 * more than this share of its speed over the pace that would be safe, and eases off sooner as it sinks in.
 */
const MAX_EXCESS: f32 = 0.15;
const CRUSH_OF_FELLOWS: f32 = 0.06;
/** Each mover ahead counts by how far to the side it is, 1 at most, and all together for no more than this. */
const MAX_CROWDING: f32 = 2;
/** In radii a step. At a low tick rate a wider sidestep would carry a body past all that it has seen, and burst a group. */
const MAX_SIDESTEP: f32 = 1;
/** Adding 1.5 * 2^23 to a small number leaves it rounded in the low bits, in two's complement. */
const ROUNDER: f32 = 12_582_912;

/**
 * `pace`, the dodges and `going`, its present advance, are shares of its speed. `tightest` is the least distance to one in its line, over that at
 * which they touch, and `crowdedLeft` is how much more the movers ahead lie to its left than to its right.
 */
export function chooseSteering(
  pace: v128,
  tightest: v128,
  waited: v128,
  crowdedLeft: v128,
  dodgeAhead: v128,
  dodgeRight: v128,
  flags: v128,
  radiiPerStep: v128,
  isAmongFellows: v128,
  going: v128,
): v128 {
  const sunk = multiply(subtract(all(1), tightest), choose(isAmongFellows, all(1 / CRUSH_OF_FELLOWS), all(1 / CRUSH)));
  const momentum = f32x4.pmax(all(0), f32x4.pmin(going, add(pace, all(MAX_EXCESS))));
  const keptPace = f32x4.pmin(all(1), add(all(MIN_PACE), both(isAmongFellows, momentum)));
  const pressing = multiply(keptPace, f32x4.pmax(all(0), subtract(all(1), sunk)));
  const rounds = multiply(waited, all(0.5 / SECONDS_OF_A_TURN));
  const leastOnward = choose(less(subtract(rounds, f32x4.floor(rounds)), all(0.5)), pressing, all(-DRAWING_BACK));
  const onward = f32x4.pmax(pace, leastOnward);
  const crowding = f32x4.pmax(all(-MAX_CROWDING), f32x4.pmin(crowdedLeft, all(MAX_CROWDING)));
  const spread = multiply(multiply(all(SPREAD), subtract(all(1), onward)), crowding);
  const ahead = add(onward, multiply(all(DODGE_GAIN), dodgeAhead));
  const right = add(choose(hasBit(flags, HAS_ONCOMING), all(VEER), spread), multiply(all(DODGE_GAIN), dodgeRight));
  const widest = divide(all(MAX_SIDESTEP), radiiPerStep);
  return v128.or(flags, packSteering(ahead, f32x4.pmax(f32x4.neg(widest), f32x4.pmin(right, widest))));
}

/** The two shares are first held to a length of 1. */
export function packSteering(ahead: v128, right: v128): v128 {
  const scale = multiply(shrinkings(lengths(ahead, right), all(1)), all(<f32>WHOLE_SHARE));
  const hold = add(subtract(all(<f32>WHOLE_SHARE), multiply(ahead, scale)), all(ROUNDER));
  const aside = add(multiply(right, scale), all(ROUNDER));
  return v128.or(i32x4.shl(bitWhere(hold, HOLD_MASK), HOLD_SHIFT), i32x4.shl(aside, RIGHT_SHIFT));
}

export function aheadOf(steering: v128): v128 {
  const hold = f32x4.convert_i32x4_s(bitWhere(i32x4.shr_u(steering, HOLD_SHIFT), HOLD_MASK));
  return subtract(all(1), multiply(hold, all(1 / <f32>WHOLE_SHARE)));
}

export function rightOf(steering: v128): v128 {
  return multiply(f32x4.convert_i32x4_s(i32x4.shr_s(steering, RIGHT_SHIFT)), all(1 / <f32>WHOLE_SHARE));
}
