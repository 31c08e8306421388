// Parts a mesh into clusters: the polygons of one cell of a k-d tree that are joined within it, by portals or links.

import { sharedCopy } from '../../../core/arrays.js';
import { DisjointSets } from '../../../core/disjoint-sets.js';
import type { Box } from '../../../core/geometry.js';
import { groupBy } from '../../../core/groups.js';
import { EDGE_PART, EDGE_WORDS, EDGES_BEGIN, EDGES_END, type Pieces } from '../block.js';
import type { MapLinks } from '../links/map-links.js';

/** Storeys may stack more polygons at one place than a cell should have. */
const MAX_DEPTH = 48;

/** All its arrays are shared. A polygon that is a wall is a cluster by itself. */
export interface Clusters {
  /** By polygon. */
  readonly clusterOf: Int32Array;
  /** Where each cluster's polygons start in `members` and, after the last, where they end. */
  readonly firstMembers: Int32Array;
  readonly members: Int32Array;
}

/** What only the choice of entrances needs. The arrays are by polygon. */
export interface Cells {
  readonly boxes: readonly Box[];
  readonly cellOf: Int32Array;
  /** The same for polygons between which one can walk without leaving their cell. */
  readonly groundOf: Int32Array;
}

export function findClusters(
  bare: Pieces,
  links: MapLinks | undefined,
  maxPolygons: number,
): { clusters: Clusters; cells: Cells } {
  const { words, table } = bare;
  const { boxes, cellOf } = findCells(bare, maxPolygons);
  const grounds = new DisjointSets(table.length);
  for (let polygon = 0; polygon < table.length; polygon++) {
    if (bare.countIn(polygon) === 0) continue;
    const piece = bare.pieceOf(polygon, 0);
    for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS) {
      const neighbour = words[edge + EDGE_PART];
      if (neighbour > polygon && cellOf[neighbour] === cellOf[polygon]) grounds.join(polygon, neighbour);
    }
  }
  const { labels: groundOf, count: groundCount } = grounds.label();
  const linked = new DisjointSets(groundCount);
  links?.polygons.forEach((polygon, end) => {
    const far = links.polygons[links.farEnds[end]];
    if (cellOf[far] === cellOf[polygon]) linked.join(groundOf[polygon], groundOf[far]);
  });
  const { labels, count } = linked.label();
  const clusterOf = sharedCopy(groundOf.map((ground) => labels[ground]));
  const { starts: firstMembers, members } = groupBy(clusterOf.length, count, (polygon) => clusterOf[polygon]);
  return { clusters: { clusterOf, firstMembers, members }, cells: { boxes, cellOf, groundOf } };
}

/** Halves each cell across its longer side, so that cells are small where polygons are. */
function findCells(bare: Pieces, maxPolygons: number): Omit<Cells, 'groundOf'> {
  const { polygons, xs, ys, bounds } = centresOf(bare);
  const boxes: Box[] = [];
  const cellOf = new Int32Array(bare.table.length).fill(-1);
  const halve = (first: number, end: number, box: Box, depth: number): void => {
    if (end - first <= maxPolygons || depth === MAX_DEPTH) {
      for (let at = first; at < end; at++) cellOf[polygons[at]] = boxes.length;
      boxes.push(box);
      return;
    }
    const isByX = box.maxX - box.minX >= box.maxY - box.minY;
    const [values, middle] = isByX ? [xs, (box.minX + box.maxX) / 2] : [ys, (box.minY + box.maxY) / 2];
    let split = first;
    for (let at = first; at < end; at++) {
      const polygon = polygons[at];
      if (values[polygon] >= middle) continue;
      polygons[at] = polygons[split];
      polygons[split++] = polygon;
    }
    halve(first, split, isByX ? { ...box, maxX: middle } : { ...box, maxY: middle }, depth + 1);
    halve(split, end, isByX ? { ...box, minX: middle } : { ...box, minY: middle }, depth + 1);
  };
  halve(0, polygons.length, bounds, 0);
  return { boxes, cellOf };
}

/** Of the walkable polygons. */
function centresOf(bare: Pieces): { polygons: Int32Array; xs: Float32Array; ys: Float32Array; bounds: Box } {
  const { words, table } = bare;
  const [xs, ys] = [new Float32Array(table.length), new Float32Array(table.length)];
  const polygons = new Int32Array(table.length);
  const bounds = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  let count = 0;
  for (let polygon = 0; polygon < table.length; polygon++) {
    if (bare.countIn(polygon) === 0) continue;
    polygons[count++] = polygon;
    const piece = bare.pieceOf(polygon, 0);
    const corners = (words[piece + EDGES_END] - words[piece + EDGES_BEGIN]) / EDGE_WORDS;
    for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS) {
      xs[polygon] += bare.x(edge) / corners;
      ys[polygon] += bare.y(edge) / corners;
      bounds.minX = Math.min(bounds.minX, bare.x(edge));
      bounds.minY = Math.min(bounds.minY, bare.y(edge));
      bounds.maxX = Math.max(bounds.maxX, bare.x(edge));
      bounds.maxY = Math.max(bounds.maxY, bare.y(edge));
    }
  }
  return { polygons: polygons.subarray(0, count), xs, ys, bounds };
}
