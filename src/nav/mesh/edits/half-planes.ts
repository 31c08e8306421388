// A convex shape as the half-planes around it, and what those leave of a convex outline.
import { lengthOf } from '../../../core/geometry.js';
import { isConvex, type Shape } from '../../obstacles/obstacle.js';

export interface Corner {
  readonly x: number;
  readonly y: number;
  /** The line that the edge to the next corner lies on: one of the polygon's edges from 0 up, or else as in `outlines.ts`. */
  readonly line: number;
}

/** The points where `x * normalX + y * normalY` is at most `limit`. */
export interface HalfPlane {
  readonly normalX: number;
  readonly normalY: number;
  readonly limit: number;
}

/** A corner this close to a cut counts as on it, so that no sliver is cut off. */
const ON_LINE = 1e-6;
/** An obstacle with no area is grown by this, so that it still parts the ground. */
const MIN_THICKNESS = 1e-3;

const HALF_ROOT_3 = Math.sqrt(3) / 2;
const quarterTurns = ([x, y]: number[]): number[][] => [
  [x, y],
  [-y, x],
  [-x, -y],
  [y, -x],
];
const EIGHT_DIRECTIONS = [
  [1, 0],
  [Math.SQRT1_2, Math.SQRT1_2],
].flatMap(quarterTurns);
const TWELVE_DIRECTIONS = [
  [1, 0],
  [HALF_ROOT_3, 0.5],
  [0.5, HALF_ROOT_3],
].flatMap(quarterTurns);

/** The planes around a shape grown by a body's radius. Its rounded corners are cut straight, a little further out. */
export function sidesOf(shape: Shape, radius: number): HalfPlane[] {
  if (shape.kind === 'circle') {
    return TWELVE_DIRECTIONS.map(([normalX, normalY]) => ({
      normalX,
      normalY,
      limit: shape.x * normalX + shape.y * normalY + shape.radius + radius,
    }));
  }
  const { corners } = shape;
  const growth = isConvex(corners) ? radius : Math.max(radius, MIN_THICKNESS);
  const reachToward = (normalX: number, normalY: number): number => {
    let reach = -Infinity;
    for (let at = 0; at < corners.length; at += 2)
      reach = Math.max(reach, corners[at] * normalX + corners[at + 1] * normalY);
    return reach;
  };
  const normals: number[][] = [];
  for (let at = 0; at < corners.length; at += 2) {
    const [alongX, alongY] = [
      corners[(at + 2) % corners.length] - corners[at],
      corners[(at + 3) % corners.length] - corners[at + 1],
    ];
    const length = lengthOf(alongX, alongY);
    if (length === 0) continue;
    const [normalX, normalY] = [alongY / length, -alongX / length];
    const facesOut = reachToward(normalX, normalY) <= corners[at] * normalX + corners[at + 1] * normalY + ON_LINE;
    normals.push(facesOut ? [normalX, normalY] : [-normalX, -normalY]);
  }
  if (growth > 0) normals.push(...EIGHT_DIRECTIONS);
  return normals.map(([normalX, normalY]) => ({ normalX, normalY, limit: reachToward(normalX, normalY) + growth }));
}

export function clip(corners: readonly Corner[], planes: readonly HalfPlane[]): readonly Corner[] | undefined {
  // Most pieces lie wholly beyond some plane, which this finds without building anything.
  for (const plane of planes) if (!reaches(corners, plane, -1)) return undefined;
  let rest: readonly Corner[] | undefined = corners;
  for (const plane of planes) rest &&= keepSide(rest, plane, -1, 0);
  return rest;
}

/** The part outside a plane for a `sign` of 1, or inside for -1. Its new edge lies on `line`. */
export function keepSide(
  corners: readonly Corner[],
  plane: HalfPlane,
  sign: number,
  line: number,
): readonly Corner[] | undefined {
  if (!reaches(corners, plane, sign)) return undefined;
  if (!reaches(corners, plane, -sign)) return corners;
  const kept: Corner[] = [];
  for (let index = 0; index < corners.length; index++) {
    const from = corners[index];
    const to = corners[(index + 1) % corners.length];
    const here = sign * beyond(plane, from);
    const there = sign * beyond(plane, to);
    if (here >= 0) kept.push(here === 0 && there < 0 ? { x: from.x, y: from.y, line } : from);
    if (here * there >= 0) continue;
    const share = here / (here - there);
    kept.push({
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      line: here > 0 ? line : from.line,
    });
  }
  return kept;
}

function reaches(corners: readonly Corner[], plane: HalfPlane, sign: number): boolean {
  for (let index = 0; index < corners.length; index++) if (sign * beyond(plane, corners[index]) > 0) return true;
  return false;
}

function beyond({ normalX, normalY, limit }: HalfPlane, { x, y }: Corner): number {
  const distance = x * normalX + y * normalY - limit;
  return Math.abs(distance) <= ON_LINE ? 0 : distance;
}
