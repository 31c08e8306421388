// Finds the parts of a polygon that lie somewhere, without going through the rest.
import type { Box } from '../../core/geometry.js';
import type { Pieces } from './block.js';
import * as block from './block.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { FIRST_HALF, HALVES_AXIS, HALVES_MIDDLE } = block;

/** Rounding may leave a corner of one half this far within the other. */
export const HALVES_OVERLAP = 1e-5;

interface Point {
  readonly x: number;
  readonly y: number;
}

/** What `findPartsAt` found. At most four meet at a point. */
export const partsFound = new Int32Array(4);

/** Returns how many parts of the polygon may hold the point. */
export function findPartsAt(pieces: Pieces, polygon: number, point: Point): number {
  const { words, doubles, table } = pieces;
  let count = 1;
  partsFound[0] = polygon;
  for (let at = 0; at < count; at++) {
    while (pieces.isHalved(partsFound[at])) {
      const halves = table[partsFound[at]];
      const beyond = (words[halves + HALVES_AXIS] === 0 ? point.x : point.y) - doubles[(halves + HALVES_MIDDLE) >> 1];
      const half = Number(beyond > 0);
      partsFound[at] = words[halves + FIRST_HALF] + half;
      if (Math.abs(beyond) < HALVES_OVERLAP) partsFound[count++] = words[halves + FIRST_HALF] + 1 - half;
    }
  }
  return count;
}

/** Which parts are wanted. It may want fewer as it goes. */
export interface PartVisitor {
  /** Of two halves, the one on this side is visited first. */
  readonly from: Point;
  wants(box: Box): boolean;
  visit(part: number): void;
}

/** Visits the parts within `box` that the visitor wants. A part that is not halved is visited without asking. */
export function visitParts(pieces: Pieces, part: number, box: Box, visitor: PartVisitor): void {
  if (!pieces.isHalved(part)) {
    visitor.visit(part);
    return;
  }
  const { words, doubles, table } = pieces;
  const isAlongX = words[table[part] + HALVES_AXIS] === 0;
  const middle = doubles[(table[part] + HALVES_MIDDLE) >> 1];
  const nearer = Number((isAlongX ? visitor.from.x : visitor.from.y) > middle);
  for (let turn = 0; turn < 2; turn++) {
    const half = nearer ^ turn;
    let { minX, minY, maxX, maxY } = box;
    if (isAlongX && half === 0) maxX = Math.min(maxX, middle + HALVES_OVERLAP);
    else if (isAlongX) minX = Math.max(minX, middle - HALVES_OVERLAP);
    else if (half === 0) maxY = Math.min(maxY, middle + HALVES_OVERLAP);
    else minY = Math.max(minY, middle - HALVES_OVERLAP);
    const narrower = { minX, minY, maxX, maxY };
    if (minX <= maxX && minY <= maxY && visitor.wants(narrower))
      visitParts(pieces, words[table[part] + FIRST_HALF] + half, narrower, visitor);
  }
}

/** The parts of a polygon that may reach into a box, and of those only the ones that `wants` takes. */
export function partsIn(
  pieces: Pieces,
  polygon: number,
  box: Box,
  wants: (box: Box) => boolean = () => true,
): number[] {
  const parts: number[] = [];
  visitParts(pieces, polygon, box, { from: { x: box.minX, y: box.minY }, wants, visit: (part) => parts.push(part) });
  return parts;
}

export function boundsOfCorners(corners: readonly Point[]): Box {
  let [minX, minY, maxX, maxY] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of corners) {
    minX = Math.min(minX, x);
    minY = Math.min(minY, y);
    maxX = Math.max(maxX, x);
    maxY = Math.max(maxY, y);
  }
  return { minX, minY, maxX, maxY };
}
