import { sharedArray } from '../../core/arrays.js';
import { type Box, clamp } from '../../core/geometry.js';
import { boundsOf, type Shape, spanBetween } from '../obstacles/obstacle.js';
import { VECTOR_SIZE } from '../vector.js';
import { outlineOf, type Surface } from './surface.js';

/** A uniform grid of buckets over the mesh, each listing the polygons that reach into it, on any storey. */
export interface PolygonIndex extends Box {
  readonly side: number;
  readonly columns: number;
  readonly rows: number;
  /** Where each bucket's list starts in `polygons` and, after the last, where it ends. */
  readonly firstEntries: Int32Array;
  readonly polygons: Int32Array;
  /**
   * By entry: a bit for each of the bucket's sixteen squares that the polygon reaches into, and above those a bit for each
   * that it covers. Most look-ups then read no polygon but the right one.
   */
  readonly coverage: Int32Array;
}

type Lattice = Omit<PolygonIndex, 'firstEntries' | 'polygons' | 'coverage'>;

/** Small polygons crowd together along walls, so it takes a few buckets to each polygon to keep the lists short. */
const BUCKETS_PER_POLYGON = 4;
const MAX_BUCKETS_ACROSS = 2048;
/** A polygon is listed this far beyond its edges, so that a point on one finds it. */
const MARGIN = 1e-5;
const SQUARES_ACROSS = 4;
/** From a square's bit for reaching into it to that for covering it. */
export const COVERS_SHIFT = SQUARES_ACROSS * SQUARES_ACROSS;

export function indexPolygons(surface: Surface): PolygonIndex {
  const count = surface.costs.length;
  const lattice = latticeOver(surface.vertices, count);
  const outlines = Array.from({ length: count }, (_, polygon) => outlineOf(surface, polygon));
  const buckets = outlines.map((outline) => bucketsUnder(lattice, outline, MARGIN));
  const firstEntries = sharedArray(Int32Array, lattice.columns * lattice.rows + 1);
  for (const list of buckets) for (const bucket of list) firstEntries[bucket]++;
  for (let bucket = 1; bucket < firstEntries.length; bucket++) firstEntries[bucket] += firstEntries[bucket - 1];
  const polygons = sharedArray(Int32Array, firstEntries[firstEntries.length - 1]);
  const coverage = sharedArray(Int32Array, polygons.length);
  for (let polygon = count - 1; polygon >= 0; polygon--) {
    const coverageOf = coverageBy(lattice, outlines[polygon]);
    for (const bucket of buckets[polygon]) {
      polygons[--firstEntries[bucket]] = polygon;
      coverage[firstEntries[bucket]] = coverageOf(bucket);
    }
  }
  return { ...lattice, firstEntries, polygons, coverage };
}

/** The bit in `coverage` of the square that holds a point, in the bucket that does. */
export function squareAt({ minX, minY, side }: Lattice, column: number, row: number, x: number, y: number): number {
  const across = clamp(((x - minX) / side - column) * SQUARES_ACROSS, 0, SQUARES_ACROSS - 1) | 0;
  const down = clamp(((y - minY) / side - row) * SQUARES_ACROSS, 0, SQUARES_ACROSS - 1) | 0;
  return 1 << (down * SQUARES_ACROSS + across);
}

/** For a convex outline. It is quickest with the buckets row by row. */
function coverageBy({ minX, minY, side, columns }: Lattice, outline: Shape): (bucket: number) => number {
  const step = side / SQUARES_ACROSS;
  let row = -1;
  /** For each row of squares: the span of x that the outline reaches, and the span that it covers. */
  const spans = new Array<readonly number[]>(SQUARES_ACROSS);
  return (bucket) => {
    if (row !== Math.floor(bucket / columns)) {
      row = Math.floor(bucket / columns);
      for (let down = 0; down < SQUARES_ACROSS; down++) {
        const low = minY + row * side + down * step - MARGIN;
        const high = low + step + 2 * MARGIN;
        const [reached, top, bottom] = [
          spanBetween(outline, low, high),
          spanBetween(outline, low, low),
          spanBetween(outline, high, high),
        ];
        spans[down] = [reached[0], reached[1], Math.max(top[0], bottom[0]), Math.min(top[1], bottom[1])];
      }
    }
    let bits = 0;
    for (let square = 0; square < COVERS_SHIFT; square++) {
      const span = spans[Math.floor(square / SQUARES_ACROSS)];
      const left = minX + (bucket % columns) * side + (square % SQUARES_ACROSS) * step - MARGIN;
      const right = left + step + 2 * MARGIN;
      if (span[0] <= right && span[1] >= left) bits |= 1 << square;
      if (span[2] < left && span[3] > right) bits |= 1 << (square + COVERS_SHIFT);
    }
    return bits;
  };
}

/** The nearest column to a point, which may be outside. */
export function columnAt({ minX, side, columns }: Lattice, x: number): number {
  return clamp((x - minX) / side, 0, columns - 1) | 0;
}

export function rowAt({ minY, side, rows }: Lattice, y: number): number {
  return clamp((y - minY) / side, 0, rows - 1) | 0;
}

/** Every polygon that a shape grown by `margin` may touch. */
export function polygonsNear(index: PolygonIndex, shape: Shape, margin: number): Set<number> {
  const { firstEntries, polygons } = index;
  const near = new Set<number>();
  for (const bucket of bucketsUnder(index, shape, margin)) {
    for (let entry = firstEntries[bucket]; entry < firstEntries[bucket + 1]; entry++) near.add(polygons[entry]);
  }
  return near;
}

function latticeOver(vertices: Float64Array, polygonCount: number): Lattice {
  const [x = 0, y = 0] = vertices;
  const box = { minX: x, minY: y, maxX: x, maxY: y };
  for (let at = 0; at < vertices.length; at += VECTOR_SIZE) {
    box.minX = Math.min(box.minX, vertices[at]);
    box.minY = Math.min(box.minY, vertices[at + 1]);
    box.maxX = Math.max(box.maxX, vertices[at]);
    box.maxY = Math.max(box.maxY, vertices[at + 1]);
  }
  const [width, height] = [box.maxX - box.minX, box.maxY - box.minY];
  const even = Math.sqrt((width * height) / (BUCKETS_PER_POLYGON * Math.max(1, polygonCount)));
  const side = Math.max(even, Math.max(width, height) / MAX_BUCKETS_ACROSS, MARGIN);
  return { ...box, side, columns: Math.floor(width / side) + 1, rows: Math.floor(height / side) + 1 };
}

function bucketsUnder(lattice: Lattice, shape: Shape, margin: number): number[] {
  const { minY, maxY } = boundsOf(shape);
  const buckets: number[] = [];
  for (let row = rowAt(lattice, minY - margin); row <= rowAt(lattice, maxY + margin); row++) {
    const low = lattice.minY + row * lattice.side;
    const [least, most] = spanBetween(shape, low - margin, low + lattice.side + margin);
    if (least > most) continue;
    for (let column = columnAt(lattice, least - margin); column <= columnAt(lattice, most + margin); column++) {
      buckets.push(row * lattice.columns + column);
    }
  }
  return buckets;
}
