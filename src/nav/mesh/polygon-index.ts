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
}

type Lattice = Omit<PolygonIndex, 'firstEntries' | 'polygons'>;

/** Small polygons crowd together along walls, so it takes a few buckets to each polygon to keep the lists short. */
const BUCKETS_PER_POLYGON = 4;
const MAX_BUCKETS_ACROSS = 2048;
/** A polygon is listed this far beyond its edges, so that a point on one finds it. */
const MARGIN = 1e-5;

export function indexPolygons(surface: Surface): PolygonIndex {
  const count = surface.costs.length;
  const lattice = latticeOver(surface.vertices, count);
  const buckets = Array.from({ length: count }, (_, polygon) =>
    bucketsUnder(lattice, outlineOf(surface, polygon), MARGIN),
  );
  const firstEntries = sharedArray(Int32Array, lattice.columns * lattice.rows + 1);
  for (const list of buckets) for (const bucket of list) firstEntries[bucket]++;
  for (let bucket = 1; bucket < firstEntries.length; bucket++) firstEntries[bucket] += firstEntries[bucket - 1];
  const polygons = sharedArray(Int32Array, firstEntries[firstEntries.length - 1]);
  for (let polygon = count - 1; polygon >= 0; polygon--) {
    for (const bucket of buckets[polygon]) polygons[--firstEntries[bucket]] = polygon;
  }
  return { ...lattice, firstEntries, polygons };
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
