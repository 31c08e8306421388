// Where a position lies with regard to a straight leg between two others.
import { clamp } from '../../core/geometry.js';
import { Vector3 } from '../vector.js';

const nearest = new Vector3();

/** How far along a leg a position lies: 0 beside its start, and 1 beside its end. */
export function shareAlong(position: Vector3, from: Vector3, to: Vector3): number {
  const [alongX, alongY] = [to.x - from.x, to.y - from.y];
  return ((position.x - from.x) * alongX + (position.y - from.y) * alongY) / (alongX * alongX + alongY * alongY || 1);
}

export function distanceToLeg(position: Vector3, from: Vector3, to: Vector3): number {
  const share = clamp(shareAlong(position, from, to), 0, 1);
  const climb = to.height - from.height;
  nearest.set(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.height + climb * share);
  return position.distanceTo(nearest);
}
