// From the steerings of a quad's bodies to the move of each, as it would be with no contact and no wall.
import { FLAGS_MASK, IS_SETTING_OFF, MAKES_WAY, TURNS_SLOWLY } from '../layout';
import { arena } from './arena';
import { SIDESTEP_SHARE } from './making-way';
import { Lanes, Quad } from './records';
import { aheadOf, rightOf } from './steering';
import { add, all, bitWhere, choose, hasBit, lengths, less, multiply, shrinkings, subtract } from './vector-math';

/** Among others a mover takes up a new velocity over about this long, or it would tremble. */
const BLEND_SECONDS: f32 = 0.2;

/** Writes the quad's even moves. */
export function decide(own: Lanes, steering: v128, quad: Quad): void {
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
  const blend = choose(isPrompt, all(1), all(stepSeconds / (stepSeconds + BLEND_SECONDS)));
  const changeX = multiply(subtract(targetX, own.velocityX), blend);
  const changeY = multiply(subtract(targetY, own.velocityY), blend);
  const allowed = shrinkings(lengths(changeX, changeY), own.maxVelocityChange);
  const velocityX = add(own.velocityX, multiply(changeX, allowed));
  const velocityY = add(own.velocityY, multiply(changeY, allowed));
  // Braking for a bend or the goal is not blended, or it would overshoot.
  const fastest = f32x4.pmax(drive, subtract(lengths(own.velocityX, own.velocityY), own.maxVelocityChange));
  const seconds = multiply(all(stepSeconds), shrinkings(lengths(velocityX, velocityY), fastest));

  const makesWay = hasBit(steering, MAKES_WAY);
  const sidestep = multiply(own.step, all(SIDESTEP_SHARE));
  quad.evenMoveX = choose(makesWay, multiply(ahead, sidestep), multiply(velocityX, seconds));
  quad.evenMoveY = choose(makesWay, multiply(right, sidestep), multiply(velocityY, seconds));
}
