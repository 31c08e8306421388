// A vertical slice of the level along a line, cut into columns that each list the heights that its triangles take up.

import { clamp } from '../../../core/geometry.js';
import { someItemNear } from '../../../nav/sight/bvh.js';
import type { TriangleBvh } from '../../../nav/sight/triangle-bvh.js';
import { pointBetween, type Triple } from '../face-geometry.js';
import type { Course } from './surface-probe.js';

export class Section {
  /** By column: pairs of a bottom and a top. */
  private readonly columns: number[][];
  /** Columns before the course's start, and after its end. */
  private readonly margin: number;

  /** Column 0 is round the course's start. It holds all that is within `halfWidth` of the course, to the side or beyond an end. */
  constructor(level: TriangleBvh, course: Course, halfWidth: number, columnWidth: number) {
    const { x, y, alongX, alongY, length } = course;
    this.margin = Math.ceil(halfWidth / columnWidth);
    this.columns = Array.from({ length: Math.ceil(length / columnWidth) + 1 + 2 * this.margin }, () => []);
    const [endX, endY, pad] = [x + alongX * length, y + alongY * length, 2 * (halfWidth + columnWidth)];
    const [minX, maxX] = [Math.min(x, endX) - pad, Math.max(x, endX) + pad];
    const [minY, maxY] = [Math.min(y, endY) - pad, Math.max(y, endY) + pad];
    const { vertices, corners } = level;
    /** In columns along the course, to its side, and in height. */
    const place = (corner: number): Triple => {
      const at = 3 * corners[corner];
      const [offsetX, offsetY] = [vertices[at] - x, vertices[at + 1] - y];
      const along = (offsetX * alongX + offsetY * alongY) / columnWidth + this.margin + 1 / 2;
      return [along, offsetY * alongX - offsetX * alongY, vertices[at + 2]];
    };
    someItemNear(level.tree, { minX, minY, maxX, maxY }, (triangle) => {
      const points = [place(3 * triangle), place(3 * triangle + 1), place(3 * triangle + 2)];
      this.add(clip(clip(points, 1, halfWidth), -1, halfWidth));
      return false;
    });
  }

  /** Whether nothing lies between two heights, in the columns from `first` to `last`. */
  isClear(first: number, last: number, bottom: number, top: number): boolean {
    for (let column = first; column <= last; column++) {
      const spans = this.columns[column + this.margin];
      for (let at = 0; at < spans.length; at += 2) if (spans[at] < top && spans[at + 1] > bottom) return false;
    }
    return true;
  }

  /** Whether anything in a column has its top within `step` of a height. */
  hasFloor(column: number, height: number, step: number): boolean {
    const spans = this.columns[column + this.margin];
    for (let at = 1; at < spans.length; at += 2) if (Math.abs(spans[at] - height) <= step) return true;
    return false;
  }

  /** A convex polygon's extremes within a column lie on its edges. */
  private add(points: readonly Triple[]): void {
    let [least, most] = [Infinity, -Infinity];
    for (const [along] of points) [least, most] = [Math.min(least, along), Math.max(most, along)];
    const last = Math.min(this.columns.length - 1, Math.floor(most));
    for (let column = Math.max(0, Math.floor(least)); column <= last; column++) {
      let bottom = Infinity;
      let top = -Infinity;
      for (let corner = 0; corner < points.length; corner++) {
        const from = points[corner];
        const to = points[(corner + 1) % points.length];
        if (Math.max(from[0], to[0]) < column || Math.min(from[0], to[0]) > column + 1) continue;
        const first = heightWithin(from, to, column);
        const second = heightWithin(to, from, column);
        bottom = Math.min(bottom, first, second);
        top = Math.max(top, first, second);
      }
      this.columns[column].push(bottom, top);
    }
  }
}

/** That of an edge where, going from its first end, it is first in a column. */
function heightWithin(from: Triple, to: Triple, column: number): number {
  const along = clamp(from[0], column, column + 1);
  return along === from[0] ? from[2] : from[2] + ((to[2] - from[2]) * (along - from[0])) / (to[0] - from[0]);
}

/** The part of a polygon that is at most `halfWidth` to one side. */
function clip(points: readonly Triple[], side: 1 | -1, halfWidth: number): Triple[] {
  const kept: Triple[] = [];
  for (let corner = 0; corner < points.length; corner++) {
    const from = points[corner];
    const to = points[(corner + 1) % points.length];
    const fromDepth = halfWidth - side * from[1];
    const toDepth = halfWidth - side * to[1];
    if (fromDepth >= 0) kept.push(from);
    if (fromDepth >= 0 !== toDepth >= 0) kept.push(pointBetween(from, to, fromDepth / (fromDepth - toDepth)));
  }
  return kept;
}
