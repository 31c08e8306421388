// Where a spot lies with regard to a straight leg between two others.
import { clamp } from '../../core/geometry.js';
import { Spot } from '../vector.js';

const nearest = new Spot();

/** How far along a leg a spot lies: 0 beside its start, and 1 beside its end. */
export function shareAlong(spot: Spot, from: Spot, to: Spot): number {
  const [alongX, alongY] = [to.x - from.x, to.y - from.y];
  return ((spot.x - from.x) * alongX + (spot.y - from.y) * alongY) / (alongX * alongX + alongY * alongY || 1);
}

export function distanceToLeg(spot: Spot, from: Spot, to: Spot): number {
  const share = clamp(shareAlong(spot, from, to), 0, 1);
  const climb = to.height - from.height;
  nearest.set(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.height + climb * share);
  return spot.distanceTo(nearest);
}
