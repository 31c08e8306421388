// The part of a straight move that lies within a shape and between two heights.

import { cross, signedAreaOf } from '../../core/geometry.js';
import { HEIGHT_ERROR } from '../../core/rounding.js';
import type { Extent, Shape } from '../../nav/obstacles/obstacle.js';
import type { Vector3 } from '../../nav/vector.js';

/** Shares of a move, from 0 to 1. */
export class Span {
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  first = 0.5;
  last = 0.5;

  /** Keeps the part where a value that changes evenly from `atStart` to `atEnd` is not negative. */
  keep(atStart: number, atEnd: number): void {
    if (atStart >= 0 && atEnd >= 0) return;
    const share = atStart / (atStart - atEnd);
    if (atStart >= 0) this.last = Math.min(this.last, share);
    else this.first = atEnd >= 0 ? Math.max(this.first, share) : Infinity;
  }
}

/** Returns whether there is any. A move of no length is within it all the way, or not at all. */
export function clipToVolume({ shape, heights }: Extent, from: Vector3, to: Vector3, span: Span): boolean {
  span.first = 0;
  span.last = 1;
  if (heights) {
    const [bottom, top] = [heights[0] - HEIGHT_ERROR, heights[1] + HEIGHT_ERROR];
    span.keep(from.height - bottom, to.height - bottom);
    span.keep(top - from.height, top - to.height);
  }
  if (shape.kind === 'circle') clipToCircle(shape, from, to, span);
  else clipToPolygon(shape.corners, from, to, span);
  return span.first <= span.last;
}

function clipToCircle(
  { x, y, radius }: Extract<Shape, { kind: 'circle' }>,
  from: Vector3,
  to: Vector3,
  span: Span,
): void {
  const [alongX, alongY, apartX, apartY] = [to.x - from.x, to.y - from.y, from.x - x, from.y - y];
  // Each end is judged by itself, so that the next move starts on the side on which this one ended.
  const outsideAtStart = apartX * apartX + apartY * apartY - radius * radius;
  const endsWithin = (to.x - x) * (to.x - x) + (to.y - y) * (to.y - y) <= radius * radius;
  if (outsideAtStart <= 0 && endsWithin) return;
  const squared = alongX * alongX + alongY * alongY;
  const middle = -(apartX * alongX + apartY * alongY) / squared;
  const half = Math.sqrt(Math.max(0, middle * middle - outsideAtStart / squared));
  if (outsideAtStart > 0 && !endsWithin && !(half > 0 && middle > 0 && middle < 1)) {
    span.first = Infinity;
    return;
  }
  if (outsideAtStart > 0) span.first = Math.max(span.first, Math.min(middle - half, 1));
  if (!endsWithin) span.last = Math.min(span.last, Math.max(middle + half, 0), 1 - Number.EPSILON);
}

function clipToPolygon(corners: readonly number[], from: Vector3, to: Vector3, span: Span): void {
  const winding = Math.sign(signedAreaOf(corners));
  // With no area it has no inside.
  if (winding === 0) span.first = Infinity;
  for (let edge = 0; edge < corners.length; edge += 2) {
    const [x, y] = [corners[edge], corners[edge + 1]];
    const alongX = (corners[(edge + 2) % corners.length] - x) * winding;
    const alongY = (corners[(edge + 3) % corners.length] - y) * winding;
    span.keep(cross(alongX, alongY, from.x - x, from.y - y), cross(alongX, alongY, to.x - x, to.y - y));
  }
}
