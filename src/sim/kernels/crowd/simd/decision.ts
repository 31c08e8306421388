// From the steerings of a quad's bodies to the move of each, as it would be with no contact and no wall.
import { FLAGS_MASK, IS_SETTING_OFF, IS_STEADY, MAKES_WAY, TURNS_SLOWLY } from '../layout';
import { arena } from './arena';
import { SECONDS_BETWEEN_AVOIDANCES } from './lanes';
import { SIDESTEP_SHARE } from './making-way';
import { bitWhere, both, choose, hasBit, less, unless } from './masks';
import { Lanes, Quad } from './records';
import { aheadOf, rightOf } from './steering';
import { add, all, dot, larger, lengths, multiply, shrinkings, subtract } from './vector-math';

/** Among others a mover takes up a new velocity over about this long, or it would tremble. */
const BLEND_SECONDS: f32 = 0.2;
/** Shares of its speed. A steady mover goes at least so fast along its way, and changes its velocity by less than this. */
const STEADY_PACE: f32 = 0.5;
const STEADY_CHANGE: f32 = 0.1;

/** Writes the quad's even moves. Returns the steerings, of which fewer are then steady. */
export function decide(own: Lanes, steering: v128, quad: Quad): v128 {
  const stepSeconds = arena().stepSeconds;
  const ahead = aheadOf(steering);
  const right = rightOf(steering);
  // One that turns slowly can only slow down or reverse now. It turns toward its swerve in the ticks to come.
  const turnsSlowly = hasBit(own.state, TURNS_SLOWLY);
  const drive = lengths(own.driveX, own.driveY);
  const steeredX = add(multiply(own.preferredX, ahead), multiply(own.preferredY, right));
  const steeredY = subtract(multiply(own.preferredY, ahead), multiply(own.preferredX, right));
  const slowing = choose(less(ahead, all(0)), ahead, shrinkings(drive, lengths(steeredX, steeredY)));
  const targetX = choose(turnsSlowly, multiply(own.driveX, slowing), steeredX);
  const targetY = choose(turnsSlowly, multiply(own.driveY, slowing), steeredY);

  const seesNobody = i32x4.eq(bitWhere(steering, FLAGS_MASK), i32x4.splat(0));
  const isPrompt = v128.or(seesNobody, hasBit(own.state, IS_SETTING_OFF));
  const changeX = subtract(targetX, own.velocityX);
  const changeY = subtract(targetY, own.velocityY);
  // A steady one makes at once the change of all the ticks in which it will cruise.
  const steadyBlend = blendOver(larger(stepSeconds, SECONDS_BETWEEN_AVOIDANCES), isPrompt);
  const lacking = lengths(subtract(steeredX, own.velocityX), subtract(steeredY, own.velocityY));
  const isSlight = less(
    multiply(lacking, steadyBlend),
    f32x4.pmin(multiply(drive, all(STEADY_CHANGE)), own.maxVelocityChange),
  );
  const advance = dot(own.velocityX, own.velocityY, own.driveX, own.driveY);
  const getsAlong = less(multiply(multiply(drive, drive), all(STEADY_PACE)), advance);
  const isSteady = both(hasBit(steering, IS_STEADY), both(isSlight, getsAlong));
  const blend = choose(isSteady, steadyBlend, blendOver(stepSeconds, isPrompt));
  const made = f32x4.pmin(blend, shrinkings(lengths(changeX, changeY), own.maxVelocityChange));
  const velocityX = add(own.velocityX, multiply(changeX, made));
  const velocityY = add(own.velocityY, multiply(changeY, made));
  // Braking for a bend or the goal is not blended, or it would overshoot.
  const fastest = f32x4.pmax(drive, subtract(lengths(own.velocityX, own.velocityY), own.maxVelocityChange));
  const seconds = multiply(all(stepSeconds), shrinkings(lengths(velocityX, velocityY), fastest));

  const makesWay = hasBit(steering, MAKES_WAY);
  const sidestep = multiply(own.step, all(SIDESTEP_SHARE));
  quad.evenMoveX = choose(makesWay, multiply(ahead, sidestep), multiply(velocityX, seconds));
  quad.evenMoveY = choose(makesWay, multiply(right, sidestep), multiply(velocityY, seconds));
  return unless(steering, unless(i32x4.splat(IS_STEADY), isSteady));
}

/** The share of a change of velocity that is made in so long. */
function blendOver(seconds: f32, isPrompt: v128): v128 {
  return choose(isPrompt, all(1), all(seconds / (seconds + BLEND_SECONDS)));
}
