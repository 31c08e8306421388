// Finds what lies across each edge of a polygon's pieces, and splits an edge where that changes.
import { lengthOf } from '../../core/geometry.js';
import { addToList } from '../../core/lists.js';
import type { Outline } from './cutting.js';
import type { Corner } from './half-planes.js';
import { NO_NEIGHBOUR, type Surface } from './surface.js';

export interface JoinedEdge {
  readonly x: number;
  readonly y: number;
  /** The piece across the edge to the next corner. Its polygon is `NO_NEIGHBOUR` for a wall. */
  readonly polygon: number;
  readonly index: number;
}

interface Side {
  readonly from: Corner;
  readonly to: Corner;
  readonly index: number;
}

/** Pieces that share less of an edge than this only touch. */
const NARROWEST_PORTAL = 1e-5;

/** A polygon's pieces, with their edges by the line that they lie on. */
export class Partition {
  readonly pieces: readonly Outline[];
  private readonly sidesByLine = new Map<number, Side[]>();

  constructor(pieces: readonly Outline[]) {
    this.pieces = pieces;
    for (const [index, { corners }] of pieces.entries()) {
      for (const [corner, from] of corners.entries()) {
        addToList(this.sidesByLine, from.line, { from, to: corners[(corner + 1) % corners.length], index });
      }
    }
  }

  sidesOn(line: number): readonly Side[] {
    return this.sidesByLine.get(line) ?? [];
  }
}

/** The edges of each of a polygon's pieces. */
export function joinPieces(
  surface: Surface,
  polygon: number,
  partitionOf: (polygon: number) => Partition,
): JoinedEdge[][] {
  const own = partitionOf(polygon);
  return own.pieces.map(({ corners }) =>
    corners.flatMap((from, corner) => {
      const to = corners[(corner + 1) % corners.length];
      if (from.line < 0) return splitEdge(from, to, polygon, own.sidesOn(from.line));
      const neighbour = surface.neighbours[surface.firstCorners[polygon] + from.line];
      const facing =
        neighbour === NO_NEIGHBOUR
          ? []
          : partitionOf(neighbour).sidesOn(twinEdge(surface, polygon, from.line, neighbour));
      return splitEdge(from, to, neighbour, facing);
    }),
  );
}

/** The neighbour's edge that starts where this one ends. */
function twinEdge({ corners, firstCorners }: Surface, polygon: number, edge: number, neighbour: number): number {
  const first = firstCorners[polygon];
  const end = corners[first + ((edge + 1) % (firstCorners[polygon + 1] - first))];
  return corners.indexOf(end, firstCorners[neighbour]) - firstCorners[neighbour];
}

function splitEdge(from: Corner, to: Corner, polygon: number, sides: readonly Side[]): JoinedEdge[] {
  const length = lengthOf(to.x - from.x, to.y - from.y);
  const along = ({ x, y }: Corner): number =>
    ((x - from.x) * (to.x - from.x) + (y - from.y) * (to.y - from.y)) / length;
  // A side that faces this edge runs against it. One that runs with it comes out with no overlap.
  const portals = sides
    .map((side) => ({ side, begin: Math.max(0, along(side.to)), end: Math.min(length, along(side.from)) }))
    .filter(({ begin, end }) => end - begin > NARROWEST_PORTAL)
    .sort((first, second) => first.begin - second.begin);

  const edges: JoinedEdge[] = [];
  let [corner, reached] = [from, 0];
  for (const { side, begin, end } of portals) {
    if (begin - reached > NARROWEST_PORTAL) {
      edges.push({ x: corner.x, y: corner.y, polygon: NO_NEIGHBOUR, index: 0 });
      corner = side.to;
    }
    edges.push({ x: corner.x, y: corner.y, polygon, index: side.index });
    [corner, reached] = [side.from, end];
  }
  if (edges.length === 0 || length - reached > NARROWEST_PORTAL)
    edges.push({ x: corner.x, y: corner.y, polygon: NO_NEIGHBOUR, index: 0 });
  return edges;
}
