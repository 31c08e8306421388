// What part of a map a picture shows, and where that lies in pixels.
import { type Box, boxesTouch } from '../../core/geometry.js';
import type { MapTransform } from '../../nav/map-transform.js';

/** A range of heights, in the map's own space. */
export interface Slab {
  readonly low: number;
  readonly high: number;
}

export const ALL_HEIGHTS: Slab = { low: -Infinity, high: Infinity };

/** Its coordinates are in the map's own space, and packed as positions are unless a stride is given. */
export class View {
  readonly box: Box;
  readonly slab: Slab;
  /** Pixels to a unit. */
  readonly scale: number;
  readonly width: number;
  readonly height: number;
  /** Seen from above with z up, y runs up the page. On any other map the second axis runs down it, as rows do. */
  private readonly isFlipped: boolean;

  constructor(box: Box, slab: Slab, size: number, { up }: MapTransform) {
    const [across, down] = [box.maxX - box.minX, box.maxY - box.minY];
    this.box = box;
    this.slab = slab;
    this.scale = size / Math.max(across, down);
    this.width = Math.max(1, Math.round(across * this.scale));
    this.height = Math.max(1, Math.round(down * this.scale));
    this.isFlipped = up === 'z';
  }

  x(x: number): number {
    return tenths((x - this.box.minX) * this.scale);
  }

  y(y: number): number {
    return tenths((this.isFlipped ? this.box.maxY - y : y - this.box.minY) * this.scale);
  }

  /** As path data. */
  line(coordinates: readonly number[], stride = 3): string {
    const points: string[] = [];
    for (let at = 0; at < coordinates.length; at += stride)
      points.push(`${this.x(coordinates[at])} ${this.y(coordinates[at + 1])}`);
    return points.length > 0 ? `M${points.join(' ')}` : '';
  }

  shows(box: Box, low: number, high = low): boolean {
    return boxesTouch(this.box, box, 0) && high >= this.slab.low && low <= this.slab.high;
  }
}

export function tenths(pixels: number): number {
  return Math.round(10 * pixels) / 10;
}

export function boxAround(vectors: ArrayLike<number>): Box {
  const box = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  for (let at = 0; at < vectors.length; at += 3) {
    box.minX = Math.min(box.minX, vectors[at]);
    box.minY = Math.min(box.minY, vectors[at + 1]);
    box.maxX = Math.max(box.maxX, vectors[at]);
    box.maxY = Math.max(box.maxY, vectors[at + 1]);
  }
  return box;
}

/** The part of a convex outline, or of one segment, that is within a slab. */
export function withinSlab(vectors: number[], { low, high }: Slab): number[] {
  return cutAt(cutAt(vectors, low, 1), high, -1);
}

function cutAt(vectors: number[], level: number, side: 1 | -1): number[] {
  if (!Number.isFinite(level)) return side * level < 0 ? vectors : [];
  const kept: number[] = [];
  for (let at = 0; at < vectors.length; at += 3) {
    const next = (at + 3) % vectors.length;
    const [here, there] = [side * (vectors[at + 2] - level), side * (vectors[next + 2] - level)];
    const crossing = (axis: number): number =>
      vectors[at + axis] + ((vectors[next + axis] - vectors[at + axis]) * here) / (here - there);
    if (here >= 0) kept.push(vectors[at], vectors[at + 1], vectors[at + 2]);
    if (here >= 0 !== there >= 0) kept.push(crossing(0), crossing(1), level);
  }
  return kept;
}
