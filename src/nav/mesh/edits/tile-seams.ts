// Joins the polygons of a tile to those across its sides, where either tile has been baked again.
import { type Box, lengthOf } from '../../../core/geometry.js';
import { EDGE_PART, EDGE_WORDS, EDGES_BEGIN, EDGES_END, type Pieces } from '../block.js';
import { type Heights, heightAt } from '../heights.js';
import { tileKey } from '../new-ground.js';
import { type PolygonIndex, polygonsNear } from '../polygon-index.js';
import { NO_NEIGHBOUR, outlineOf, type Surface } from '../surface.js';
import { type JoinedEdge, NARROWEST_PORTAL, type Side, splitEdge } from './joining.js';

/** A polygon with the edges that its bake gave it. */
export interface TilePolygon {
  readonly polygon: number;
  readonly cost: number;
  readonly edges: readonly JoinedEdge[];
  /** By edge: the side of the tile that it lies on, or `NO_SIDE`. */
  readonly sides: readonly number[];
}

const NO_SIDE = -1;
/** By side: what the key of the tile beyond it differs by. Sides that face each other differ in their lowest bit. */
export const KEY_STEPS = [tileKey(-1, 0), tileKey(1, 0), tileKey(0, -1), tileKey(0, 1)];

/** As a share of a tile's side. Corners lie on the grid of cells, of which a tile has at most 1,024 across. */
const ON_SIDE = 1e-5;

/** The map's own polygons in a tile, apart from walls. */
export function mapPolygonsIn(index: PolygonIndex, bare: Pieces, tile: Box): TilePolygon[] {
  const { minX, minY, maxX, maxY } = tile;
  const square = { kind: 'polygon', corners: [minX, minY, maxX, minY, maxX, maxY, minX, maxY] } as const;
  const found: TilePolygon[] = [];
  for (const polygon of polygonsNear(index, square, 0)) {
    if (bare.countIn(polygon) === 0) continue;
    const [{ words }, piece] = [bare, bare.pieceOf(polygon, 0)];
    const edges: JoinedEdge[] = [];
    for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS)
      edges.push({ x: bare.x(edge), y: bare.y(edge), line: edges.length, part: words[edge + EDGE_PART], index: 0 });
    const x = edges.reduce((sum, edge) => sum + edge.x, 0) / edges.length;
    const y = edges.reduce((sum, edge) => sum + edge.y, 0) / edges.length;
    if (x > minX && x < maxX && y > minY && y < maxY)
      found.push({ polygon, cost: bare.costOf(piece), edges, sides: sidesOf(edges, tile) });
  }
  return found;
}

/** `numbers` and `costs` are by polygon of the surface. One whose number is `NO_NEIGHBOUR` is left out. */
export function bakedPolygonsIn(surface: Surface, numbers: Int32Array, costs: Uint8Array, tile: Box): TilePolygon[] {
  const found: TilePolygon[] = [];
  for (const [own, polygon] of numbers.entries()) {
    if (polygon === NO_NEIGHBOUR) continue;
    const { corners } = outlineOf(surface, own);
    const edges = Array.from({ length: corners.length / 2 }, (_, line): JoinedEdge => {
      const [x, y, next] = [corners[2 * line], corners[2 * line + 1], (2 * line + 2) % corners.length];
      const neighbour = surface.neighbours[surface.firstCorners[own] + line];
      const isPortal =
        neighbour !== NO_NEIGHBOUR && lengthOf(corners[next] - x, corners[next + 1] - y) > NARROWEST_PORTAL;
      return { x, y, line, part: isPortal ? numbers[neighbour] : NO_NEIGHBOUR, index: 0 };
    });
    found.push({ polygon, cost: costs[own], edges, sides: sidesOf(edges, tile) });
  }
  return found;
}

function sidesOf(edges: readonly JoinedEdge[], { minX, minY, maxX, maxY }: Box): number[] {
  const tolerance = ON_SIDE * (maxX - minX);
  return edges.map((from, edge) => {
    const to = edges[(edge + 1) % edges.length];
    return [minX, maxX, minY, maxY].findIndex((line, side) => {
      const axis = side < 2 ? 'x' : 'y';
      return Math.abs(from[axis] - line) < tolerance && Math.abs(to[axis] - line) < tolerance;
    });
  });
}

/** The edges that lie on one side of their tile. */
export function edgesOnSide(polygons: readonly TilePolygon[], side: number): Side[] {
  return polygons.flatMap(({ polygon, edges, sides }) =>
    edges.flatMap((from, edge) =>
      sides[edge] === side ? [{ from, to: edges[(edge + 1) % edges.length], part: polygon, index: 0 }] : [],
    ),
  );
}

/**
 * `facing` is by side: the edges across it, or undefined where the polygon keeps the neighbours that it has. Edges join
 * where their heights differ by at most `step` at both ends of what they share.
 */
export function joinAcrossSides(
  { polygon, edges, sides }: TilePolygon,
  facing: readonly (readonly Side[] | undefined)[],
  heights: Heights,
  step: number,
): JoinedEdge[] {
  const joined: JoinedEdge[] = [];
  for (const [edge, from] of edges.entries()) {
    const others = sides[edge] === NO_SIDE ? undefined : facing[sides[edge]];
    if (others === undefined) {
      joined.push(from);
      continue;
    }
    const to = edges[(edge + 1) % edges.length];
    const axis = sides[edge] < 2 ? 'y' : 'x';
    const meets = (other: Side): boolean => {
      const [own, theirs] = [
        [from, to],
        [other.from, other.to],
      ].map((ends) => ends.sort((first, second) => first[axis] - second[axis]));
      const low = own[0][axis] > theirs[0][axis] ? own[0] : theirs[0];
      const high = own[1][axis] < theirs[1][axis] ? own[1] : theirs[1];
      return (
        low[axis] < high[axis] &&
        [low, high].every(
          ({ x, y }) => Math.abs(heightAt(heights, polygon, x, y) - heightAt(heights, other.part, x, y)) <= step,
        )
      );
    };
    splitEdge(from, to, others.filter(meets), joined);
  }
  return joined;
}
