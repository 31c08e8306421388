import { z } from 'zod';
import { type Box, clamp, cross, lengthOf } from '../../core/geometry.js';
import { CELL_EDGE_ERROR, FLOAT32_ERROR } from '../../core/rounding.js';

export const WALL = 255;
/** A corner this near to an edge's line, as a share of the edge's length, is on it. */
const CONVEX_TOLERANCE = 1e-9;
const MIN_INSET = 1e-6;

export type Shape =
  | { readonly kind: 'circle'; readonly x: number; readonly y: number; readonly radius: number }
  /** Convex, in either winding, as x and y in turn. */
  | { readonly kind: 'polygon'; readonly corners: readonly number[] };

export interface Obstacle {
  readonly id: number;
  readonly shape: Shape;
  /** The least that the ground under it costs. `WALL` blocks it. */
  readonly cost: number;
  /** A bit for each movement class that it affects. */
  readonly classes: number;
  /** Its bottom and its top. Without them it reaches every storey. */
  readonly heights?: readonly [number, number];
  /** Whether it blocks sight. By default it does if it blocks the ground. */
  readonly opaque?: boolean;
  /** On a flat map: how far above the ground it blocks sight. Without it, nobody sees over it. */
  readonly height?: number;
  /** With a team it is a building, which that team's enemies attack if their filters allow its kind. */
  readonly team?: number;
  readonly kind?: number;
  /** A door is an obstacle that stands open: for all, or for the teams listed. */
  readonly open?: boolean | readonly number[];
  /** A weighting on a navmesh is an obstacle that covers whole polygons by their terrain types, whatever its shape. */
  readonly weights?: Uint8Array;
}

/** The space that something fills. */
export type Extent = Pick<Obstacle, 'shape' | 'heights'>;

export function boundsOf(shape: Shape): Box {
  if (shape.kind === 'circle') {
    const { x, y, radius } = shape;
    return { minX: x - radius, minY: y - radius, maxX: x + radius, maxY: y + radius };
  }
  const { corners } = shape;
  const box = { minX: corners[0], minY: corners[1], maxX: corners[0], maxY: corners[1] };
  for (let at = 2; at < corners.length; at += 2) {
    box.minX = Math.min(box.minX, corners[at]);
    box.minY = Math.min(box.minY, corners[at + 1]);
    box.maxX = Math.max(box.maxX, corners[at]);
    box.maxY = Math.max(box.maxY, corners[at + 1]);
  }
  return box;
}

/** How far a shape may reach into a cell by rounding alone, and not take it. A thin shape still takes its cells. */
export function cellInset({ minX, minY, maxX, maxY }: Box): number {
  return clamp(Math.min(maxX - minX, maxY - minY) / 4, MIN_INSET, CELL_EDGE_ERROR);
}

/** Whether the outline has an area, and all its corners lie on one side of each of its edges. */
export function isConvex(corners: readonly number[]): boolean {
  // As 32-bit floats, corners in the middle of a straight side lie a little off it.
  const error = Math.max(CELL_EDGE_ERROR / 10, FLOAT32_ERROR * Math.max(...corners.map(Math.abs)));
  return turnsOneWay(corners, 0) || turnsOneWay(corners, error);
}

function turnsOneWay(corners: readonly number[], error: number): boolean {
  let [anyLeft, anyRight] = [false, false];
  for (let edge = 0; edge < corners.length; edge += 2) {
    const [fromX, fromY] = [corners[edge], corners[edge + 1]];
    const alongX = corners[(edge + 2) % corners.length] - fromX;
    const alongY = corners[(edge + 3) % corners.length] - fromY;
    const length = lengthOf(alongX, alongY);
    for (let corner = 0; corner < corners.length; corner += 2) {
      const [awayX, awayY] = [corners[corner] - fromX, corners[corner + 1] - fromY];
      const tolerance = CONVEX_TOLERANCE * length * length + error * (length + lengthOf(awayX, awayY));
      const side = cross(alongX, alongY, awayX, awayY);
      anyLeft ||= side > tolerance;
      anyRight ||= side < -tolerance;
    }
  }
  return anyLeft !== anyRight;
}

/** The least and greatest x of the part of a shape between two values of y. The least is Infinity where there is none. */
export function spanBetween(shape: Shape, lowY: number, highY: number): [number, number] {
  if (shape.kind === 'circle') {
    const away = Math.max(lowY - shape.y, shape.y - highY, 0);
    if (away > shape.radius) return [Infinity, -Infinity];
    const half = Math.sqrt(shape.radius * shape.radius - away * away);
    return [shape.x - half, shape.x + half];
  }
  const { corners } = shape;
  let least = Infinity;
  let most = -Infinity;
  for (let edge = 0; edge < corners.length; edge += 2) {
    const next = edge + 2 === corners.length ? 0 : edge + 2;
    const fromX = corners[edge];
    const fromY = corners[edge + 1];
    const toY = corners[next + 1];
    if (fromY >= lowY && fromY <= highY) {
      least = Math.min(least, fromX);
      most = Math.max(most, fromX);
    }
    for (let side = 0; side < 2; side++) {
      const y = side === 0 ? lowY : highY;
      if (fromY < y === toY < y) continue;
      const x = fromX + ((y - fromY) * (corners[next] - fromX)) / (toY - fromY);
      least = Math.min(least, x);
      most = Math.max(most, x);
    }
  }
  return [least, most];
}

export const savedShape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('circle'), x: z.number(), y: z.number(), radius: z.number() }),
  z.object({ kind: z.literal('polygon'), corners: z.array(z.number()).readonly() }),
]);
