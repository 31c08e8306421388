// A vehicle has a turning radius. It moves along its heading, which turns by how far it has moved.

import { cosine, cross, lengthOf } from '../../../core/geometry.js';
import type { Vector3 } from '../../../nav/vector.js';
import { type Columns, TURNS } from '../../state/columns.js';
import type { Intent } from './intent.js';

// Lengths are in turning radii.
/** A waypoint of an arc lies on the edge of its circle, and is steered for though it is this far inside. */
const MISS_OF_CIRCLE = 0.5;
const ALIGNED_COSINE = 0.99;
/** It cannot shuffle onto a point, so it has arrived this near to it, or within a quarter of its own radius. */
const ARRIVAL_REACH = 0.05;

/** Fills in the drive, and turns the intent's heading from the way that it wants to go into the one that it steers for. */
export function steerVehicle(columns: Columns, slot: number, intent: Intent, isBackingOff: boolean): void {
  const [x, y] = [columns.heading[2 * slot], columns.heading[2 * slot + 1]];
  const [turnRadius, reverseSpeed] = [columns.turnRadius[slot], columns.reverseSpeed[slot]];
  const ahead = x * intent.directionX + y * intent.directionY;
  const aside = Math.abs(cross(x, y, intent.directionX, intent.directionY));
  const isFitted = columns.turns[slot] === TURNS.fitted;
  // It would circle for ever round a target that lies inside its circle, so it first drives clear.
  const isInside = intent.distance < 2 * turnRadius * aside - MISS_OF_CIRCLE * turnRadius * Number(isFitted);
  const reverses = reverseSpeed > 0 && (isBackingOff || (ahead < 0 && (isFitted || intent.distance < turnRadius)));
  const gear = reverses ? -1 : 1;
  const goesStraight = isBackingOff || (isInside && intent.distance > arrivalReachOf(columns, slot));
  intent.headingX = goesStraight ? x : gear * intent.headingX;
  intent.headingY = goesStraight ? y : gear * intent.headingY;
  const speed = reverses ? -Math.min(intent.speed, reverseSpeed) : isBackingOff ? 0 : intent.speed;
  const fastest = (columns.turnRate[slot] || Infinity) * turnRadius;
  const isAligned = x * intent.headingX + y * intent.headingY > ALIGNED_COSINE;
  const pace = isAligned ? speed : Math.sign(speed) * Math.min(Math.abs(speed), fastest);
  intent.driveX = x * pace;
  intent.driveY = y * pace;
  // Others steer by where it goes, and not by where it would like to.
  intent.preferredX = intent.driveX;
  intent.preferredY = intent.driveY;
}

export function arrivalReachOf({ turnRadius, radius }: Columns, slot: number): number {
  return Math.max(ARRIVAL_REACH * turnRadius[slot], radius[slot] / 4);
}

/** The series for a cosine is slow, and agents of one kind mostly come in a row. */
const latestTurn = { radians: 0.5, cosine: cosine(0.5) };

/** Turns a heading toward the wanted one, by at most so many radians. */
export function turnHeading(heading: Vector3, wanted: Vector3, radians: number): Vector3 {
  const { x, y } = heading;
  if (radians >= Math.PI) return heading.copy(wanted);
  if (radians !== latestTurn.radians) {
    latestTurn.radians = radians;
    latestTurn.cosine = cosine(radians);
  }
  const keep = latestTurn.cosine;
  if (x * wanted.x + y * wanted.y >= keep) return heading.copy(wanted);
  const aside = Math.sqrt(Math.max(0, 1 - keep * keep)) * (cross(x, y, wanted.x, wanted.y) < 0 ? -1 : 1);
  const scale = 1 / lengthOf(x, y);
  return heading.set((x * keep - y * aside) * scale, (y * keep + x * aside) * scale, 0);
}
