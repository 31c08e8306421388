// The cells behind one convex obstacle: between its two tangents from the viewer, past the chord that joins those, and
// not under the obstacle itself. In each row that is a span with a gap.
import { cross, lengthOf } from '../../core/geometry.js';
import { type Shape, spanBetween } from '../../nav/obstacles/obstacle.js';
import type { BoundedPrism } from '../../nav/sight/blockers.js';
import { setSpan } from './bit-rows.js';
import type { Footprint } from './footprint.js';

/** In cells. A centre that is nearer than this to a shadow's edge is left in doubt, so that rounding decides nothing. */
const MARGIN = 0.01;
/** In cells. An outline that runs along a row of centres covers them. */
const HAIR = 1e-9;

const EDGES = 3;
/** Each edge of the shadow: its x at the viewer's row, what a row adds to that, and `MARGIN` along a row, toward the inside. */
const [startOf, driftOf, marginOf] = [0, 1, 2].map(() => new Float64Array(EDGES));

/** For an obstacle that reaches above and below every line. Sets in two patches the cells that it hides, and that it may hide. */
export function markShadow(
  disc: Footprint,
  { shape, bounds }: BoundedPrism,
  hidden: Int32Array,
  doubtful: Int32Array,
): void {
  const eyeX = disc.column + 0.5;
  const eyeY = disc.row + 0.5;
  const { minX, minY, maxX, maxY } = bounds;
  const isAbove = maxY < eyeY - MARGIN;
  const isBelow = minY > eyeY + MARGIN;
  if (!isAbove && !isBelow && minX - MARGIN <= eyeX && eyeX <= maxX + MARGIN) {
    const [least, most] = spanBetween(shape, eyeY - MARGIN, eyeY + MARGIN);
    if (least - MARGIN <= eyeX && eyeX <= most + MARGIN) {
      doubtful.fill(-1, 0, disc.words);
      return;
    }
  }
  findEdges(disc, shape);
  const first = (isBelow ? Math.max(disc.top, minY) : disc.top) | 0;
  const last = Math.floor(Math.min(disc.top + disc.height - 1, isAbove ? maxY : Infinity)) | 0;
  for (let y = first; y <= last; y++)
    markRow(disc, y + 0.5 >= minY - HAIR && y + 0.5 <= maxY + HAIR ? shape : undefined, y, hidden, doubtful);
}

/** For any other: sets in a patch the cells under it and behind it. */
export function markOutlineAndShadow(disc: Footprint, prism: BoundedPrism, doubtful: Int32Array): void {
  markShadow(disc, prism, doubtful, doubtful);
  const { minY, maxY } = prism.bounds;
  for (let y = Math.max(disc.top, Math.floor(minY)); y <= Math.min(disc.top + disc.height - 1, maxY); y++) {
    const [least, most] = spanBetween(prism.shape, y + 0.5 - MARGIN, y + 0.5 + MARGIN);
    const [from, to] = [least - disc.left - 0.5 - MARGIN, most - disc.left - 0.5 + MARGIN];
    setSpan(doubtful, (y - disc.top) * disc.rowWords, firstCentre(disc, from), lastCentre(disc, to));
  }
}

function findEdges({ column, row }: Footprint, shape: Shape): void {
  const [firstX, firstY, lastX, lastY] = tangentsOf(shape, column + 0.5, row + 0.5);
  setEdge(0, -firstY, firstX, 0, 0);
  setEdge(1, lastY, -lastX, 0, 0);
  setEdge(2, lastY - firstY, firstX - lastX, firstX, firstY);
}

/** The points that they touch, from the eye, which is outside. The shape turns from the first to the last as x does to y. */
function tangentsOf(shape: Shape, eyeX: number, eyeY: number): [number, number, number, number] {
  if (shape.kind === 'circle') {
    const [x, y] = [shape.x - eyeX, shape.y - eyeY];
    const along = 1 - (shape.radius * shape.radius) / (x * x + y * y);
    const aside = Math.sqrt(along * (1 - along));
    return [along * x + aside * y, along * y - aside * x, along * x - aside * y, along * y + aside * x];
  }
  const { corners } = shape;
  let [first, last] = [0, 0];
  for (let at = 2; at < corners.length; at += 2) {
    const [x, y] = [corners[at] - eyeX, corners[at + 1] - eyeY];
    if (cross(corners[first] - eyeX, corners[first + 1] - eyeY, x, y) < 0) first = at;
    if (cross(corners[last] - eyeX, corners[last + 1] - eyeY, x, y) > 0) last = at;
  }
  return [corners[first] - eyeX, corners[first + 1] - eyeY, corners[last] - eyeX, corners[last + 1] - eyeY];
}

/** By its normal toward the inside, and a point on it. One that runs along the rows is tilted by a hair. */
function setEdge(edge: number, normalX: number, normalY: number, x: number, y: number): void {
  const length = lengthOf(normalX, normalY);
  const across = Math.abs(normalX) < HAIR * length ? HAIR * length : normalX;
  driftOf[edge] = -normalY / across;
  startOf[edge] = x - driftOf[edge] * y;
  marginOf[edge] = (MARGIN * length) / across;
}

/** `cover` is the obstacle, if it reaches into this row. */
function markRow(disc: Footprint, cover: Shape | undefined, y: number, hidden: Int32Array, doubtful: Int32Array): void {
  let outerFirst = 0;
  let outerLast = disc.width - 1;
  let innerFirst = outerFirst;
  let innerLast = outerLast;
  for (let edge = 0; edge < EDGES; edge++) {
    const x = disc.column - disc.left + startOf[edge] + driftOf[edge] * (y - disc.row);
    const margin = marginOf[edge];
    if (margin > 0) {
      outerFirst = Math.max(outerFirst, firstCentre(disc, x - margin));
      innerFirst = Math.max(innerFirst, firstCentre(disc, x + margin));
    } else {
      outerLast = Math.min(outerLast, lastCentre(disc, x - margin));
      innerLast = Math.min(innerLast, lastCentre(disc, x + margin));
    }
  }
  if (outerFirst > outerLast) return;
  const row = (y - disc.top) * disc.rowWords;
  if (cover === undefined) {
    setSpan(doubtful, row, outerFirst, outerLast);
    setSpan(hidden, row, innerFirst, innerLast);
    return;
  }
  const span = spanBetween(cover, y + 0.5 - HAIR, y + 0.5 + HAIR);
  const gapFirst = span[0] - disc.left - 0.5;
  const gapLast = span[1] - disc.left - 0.5;
  setSpan(doubtful, row, outerFirst, Math.min(outerLast, lastCentre(disc, gapFirst + MARGIN)));
  setSpan(doubtful, row, Math.max(outerFirst, firstCentre(disc, gapLast - MARGIN)), outerLast);
  setSpan(hidden, row, innerFirst, Math.min(innerLast, lastCentre(disc, gapFirst - MARGIN)));
  setSpan(hidden, row, Math.max(innerFirst, firstCentre(disc, gapLast + MARGIN)), innerLast);
}

/** The first column of a patch that is at least `x`, or its width. */
function firstCentre({ width }: Footprint, x: number): number {
  return x <= 0 ? 0 : x >= width ? width : Math.ceil(x) | 0;
}

/** The last that is at most `x`, or -1. */
function lastCentre({ width }: Footprint, x: number): number {
  return x < 0 ? -1 : x >= width ? width - 1 : x | 0;
}
