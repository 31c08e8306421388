// Joins tiles into one surface. No polygon crosses the line between two tiles, so that one can be baked again alone.

import { sharedArray } from '../../core/arrays.js';
import { DisjointSets } from '../../core/disjoint-sets.js';
import { addToList } from '../../core/lists.js';
import { NO_NEIGHBOUR, RELIEF_TRIANGLE_SIZE, type Surface } from '../../nav/mesh/surface.js';
import type { TileCorner } from '../../nav/surface/baking.js';
import { buildSurface } from '../../nav/surface/build-surface.js';
import { heightOnRelief } from '../../nav/surface/relief.js';
import { heightOf } from '../../nav/surface/shape.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import type { BakeSettings } from '../../protocol/bake.js';
import { WELD_CELLS } from './bake-tile.js';
import type { Level } from './level.js';

export interface TileSurface extends TileCorner {
  readonly surface: Surface;
}

/** A wall that lies along a side of its tile. */
interface BorderEdge {
  readonly tile: number;
  readonly surface: Surface;
  readonly polygon: number;
  readonly corner: number;
  /** The axis that it runs along. */
  readonly axis: number;
  /** Its vertices at the lesser and the greater end, and how far along the axis those are. */
  readonly ends: readonly number[];
  readonly span: readonly number[];
}

/** Two edges that a body can cross between, for some of their length. */
type Seam = readonly [BorderEdge, BorderEdge];

/** In map units. Vertices that lie one over the other are one if they are this near. */
const SAME_HEIGHT = 1e-6;

export function stitchTiles(tiles: readonly TileSurface[], { settings, polygons }: Level): Surface {
  const cuts = findCuts(findSeams(tiles, settings), tiles.length);
  const fitted = tiles.map((tile, index) => {
    if (cuts[index].size === 0) return tile;
    const surface = withCuts(tile.surface, cuts[index]);
    return { ...tile, surface: polygons === 'triangles' ? asTriangles(surface, settings) : surface };
  });
  const wholeSeams = findSeams(fitted, settings).filter(([one, other]) =>
    one.span.every((along, end) => along === other.span[end]),
  );
  return joinTiles(
    fitted.map(({ surface }) => surface),
    wholeSeams,
  );
}

function findSeams(tiles: readonly TileSurface[], settings: BakeSettings): Seam[] {
  const seams: Seam[] = [];
  // By the side that they lie along, the edges of the first of its two tiles.
  const waiting = new Map<string, BorderEdge[]>();
  for (const [index, tile] of tiles.entries()) {
    for (const [side, edges] of borderEdgesOf(tile, index, settings)) {
      const facing = waiting.get(side);
      if (!facing) waiting.set(side, edges);
      else waiting.delete(side);
      for (const one of facing ?? [])
        for (const other of edges) if (meet(one, other, settings)) seams.push([one, other]);
    }
  }
  return seams;
}

/** By the side's first cell and its axis. Corners are whole cells times their size, so they can be compared exactly. */
function borderEdgesOf(
  { column, row, surface }: TileSurface,
  tile: number,
  { cellSize, tileCells }: BakeSettings,
): Map<string, BorderEdge[]> {
  const { vertices, firstCorners, corners, neighbours } = surface;
  const sides = new Map<string, BorderEdge[]>();
  for (let polygon = 0; polygon + 1 < firstCorners.length; polygon++) {
    for (let corner = firstCorners[polygon]; corner < firstCorners[polygon + 1]; corner++) {
      if (neighbours[corner] !== NO_NEIGHBOUR) continue;
      const from = corners[corner];
      const to = corners[corner + 1 < firstCorners[polygon + 1] ? corner + 1 : firstCorners[polygon]];
      const axis = vertices[VECTOR_SIZE * from] === vertices[VECTOR_SIZE * to] ? 1 : 0;
      const line = vertices[VECTOR_SIZE * from + 1 - axis];
      const first = axis === 0 ? row : column;
      const cell = line === first * cellSize ? first : first + tileCells;
      if (line !== cell * cellSize || line !== vertices[VECTOR_SIZE * to + 1 - axis]) continue;
      const ends = vertices[VECTOR_SIZE * from + axis] < vertices[VECTOR_SIZE * to + axis] ? [from, to] : [to, from];
      const span = ends.map((vertex) => vertices[VECTOR_SIZE * vertex + axis]);
      const side = axis === 0 ? `${column} ${cell} x` : `${cell} ${row} y`;
      addToList(sides, side, { tile, surface, polygon, corner, axis, ends, span });
    }
  }
  return sides;
}

function meet(one: BorderEdge, other: BorderEdge, { climb, cellSize }: BakeSettings): boolean {
  const [start, end] = [Math.max(one.span[0], other.span[0]), Math.min(one.span[1], other.span[1])];
  const isStep = (along: number): boolean =>
    Math.abs(groundAt(one, along) - groundAt(other, along)) <= Math.max(climb, WELD_CELLS * cellSize);
  return start < end && isStep(start) && isStep(end);
}

function groundAt(edge: BorderEdge, along: number): number {
  const { surface, polygon, ends, span } = edge;
  const { vertices, firstRelief, relief } = surface;
  const own = relief.subarray(
    RELIEF_TRIANGLE_SIZE * firstRelief[polygon],
    RELIEF_TRIANGLE_SIZE * firstRelief[polygon + 1],
  );
  const [from, to] = [heightOf(vertices, ends[0]), heightOf(vertices, ends[1])];
  return heightOnRelief(own, ...pointAt(edge, along)) ?? from + ((to - from) * (along - span[0])) / (span[1] - span[0]);
}

function pointAt({ surface, axis, ends }: BorderEdge, along: number): [number, number] {
  const line = surface.vertices[VECTOR_SIZE * ends[0] + 1 - axis];
  return axis === 0 ? [along, line] : [line, along];
}

/** The corners that an edge gains, as their heights by how far along they lie. */
type Cuts = Map<number, { edge: BorderEdge; heights: Map<number, number> }>;

/** By tile and then by corner: where an edge across the line ends in the middle of this one. */
function findCuts(seams: readonly Seam[], tileCount: number): Cuts[] {
  const cuts = Array.from({ length: tileCount }, (): Cuts => new Map());
  const cutAtEnds = (edge: BorderEdge, other: BorderEdge): void => {
    const { tile, corner, polygon, surface, span } = edge;
    const isPlane = surface.firstRelief[polygon] === surface.firstRelief[polygon + 1];
    for (const [end, along] of other.span.entries()) {
      if (along <= span[0] || along >= span[1]) continue;
      // A plane takes its heights from its corners, so it would be bent by one at the other's height.
      const height = isPlane ? groundAt(edge, along) : heightOf(other.surface.vertices, other.ends[end]);
      const heights = cuts[tile].get(corner)?.heights ?? new Map<number, number>();
      cuts[tile].set(corner, { edge, heights: heights.set(along, height) });
    }
  };
  for (const [one, other] of seams) {
    cutAtEnds(one, other);
    cutAtEnds(other, one);
  }
  return cuts;
}

function withCuts(surface: Surface, cuts: Cuts): Surface {
  const [vertices, corners, neighbours]: number[][] = [Array.from(surface.vertices), [], []];
  const firstCorners = surface.firstCorners.slice();
  for (let polygon = 0, corner = 0; polygon + 1 < firstCorners.length; firstCorners[++polygon] = corners.length) {
    for (; corner < surface.firstCorners[polygon + 1]; corner++) {
      corners.push(surface.corners[corner]);
      neighbours.push(surface.neighbours[corner]);
      const cut = cuts.get(corner);
      if (!cut) continue;
      const direction = cut.edge.ends[0] === surface.corners[corner] ? 1 : -1;
      for (const [along, height] of [...cut.heights].sort(([first], [second]) => direction * (first - second))) {
        corners.push(vertices.push(...pointAt(cut.edge, along), height) / VECTOR_SIZE - 1);
        neighbours.push(NO_NEIGHBOUR);
      }
    }
  }
  return {
    ...surface,
    vertices: new Float64Array(vertices),
    firstCorners,
    corners: new Int32Array(corners),
    neighbours: new Int32Array(neighbours),
  };
}

function asTriangles(surface: Surface, { cellSize }: BakeSettings): Surface {
  const { costs, types } = surface;
  const soup = { ...surface, groups: new Int32Array(costs.length), groupNames: [''], locationOf: String };
  const weld = WELD_CELLS * cellSize;
  return buildSurface(soup, { weld, polygons: 'triangles', costs, types, relief: surface, describe: String }).surface;
}

/** The seams are of whole edges. The result is in shared memory. */
function joinTiles(tiles: readonly Surface[], seams: readonly Seam[]): Surface {
  const startsOf = (lengthOf: (tile: Surface) => number): number[] => {
    const starts = [0];
    for (const tile of tiles) starts.push(starts[starts.length - 1] + lengthOf(tile));
    return starts;
  };
  const firstVertex = startsOf(({ vertices }) => vertices.length / VECTOR_SIZE);
  const firstPolygon = startsOf(({ costs }) => costs.length);
  const firstCorner = startsOf(({ corners }) => corners.length);
  const firstTriangle = startsOf(({ relief }) => relief.length / RELIEF_TRIANGLE_SIZE);
  const [polygonCount, cornerCount] = [firstPolygon[tiles.length], firstCorner[tiles.length]];

  const across = sharedArray(Int32Array, cornerCount).fill(NO_NEIGHBOUR);
  const welds = new DisjointSets(firstVertex[tiles.length]);
  for (const [one, other] of seams) {
    const [own, facing] = [firstCorner[one.tile] + one.corner, firstCorner[other.tile] + other.corner];
    if (across[own] !== NO_NEIGHBOUR || across[facing] !== NO_NEIGHBOUR) continue;
    across[own] = firstPolygon[other.tile] + other.polygon;
    across[facing] = firstPolygon[one.tile] + one.polygon;
    for (const [end, vertex] of one.ends.entries()) {
      const step = heightOf(one.surface.vertices, vertex) - heightOf(other.surface.vertices, other.ends[end]);
      if (Math.abs(step) <= SAME_HEIGHT)
        welds.join(firstVertex[one.tile] + vertex, firstVertex[other.tile] + other.ends[end]);
    }
  }
  const { labels, count } = welds.label();

  const whole: Surface = {
    vertices: sharedArray(Float64Array, VECTOR_SIZE * count),
    firstCorners: sharedArray(Int32Array, polygonCount + 1),
    corners: sharedArray(Int32Array, cornerCount),
    neighbours: across,
    costs: sharedArray(Uint8Array, polygonCount),
    types: sharedArray(Uint8Array, polygonCount),
    firstRelief: sharedArray(Int32Array, polygonCount + 1),
    relief: sharedArray(Float64Array, RELIEF_TRIANGLE_SIZE * firstTriangle[tiles.length]),
  };
  for (const [
    index,
    { vertices, firstCorners, corners, neighbours, costs, types, firstRelief, relief },
  ] of tiles.entries()) {
    for (let corner = 0; corner < corners.length; corner++) {
      const vertex = labels[firstVertex[index] + corners[corner]];
      whole.corners[firstCorner[index] + corner] = vertex;
      for (let axis = 0; axis < VECTOR_SIZE; axis++)
        whole.vertices[VECTOR_SIZE * vertex + axis] = vertices[VECTOR_SIZE * corners[corner] + axis];
      if (neighbours[corner] !== NO_NEIGHBOUR)
        across[firstCorner[index] + corner] = firstPolygon[index] + neighbours[corner];
    }
    for (let polygon = 1; polygon <= costs.length; polygon++) {
      whole.firstCorners[firstPolygon[index] + polygon] = firstCorner[index] + firstCorners[polygon];
      whole.firstRelief[firstPolygon[index] + polygon] = firstTriangle[index] + firstRelief[polygon];
    }
    whole.costs.set(costs, firstPolygon[index]);
    whole.types.set(types, firstPolygon[index]);
    whole.relief.set(relief, RELIEF_TRIANGLE_SIZE * firstTriangle[index]);
  }
  return whole;
}
