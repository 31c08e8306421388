import { lengthOf } from '../../core/geometry.js';
import {
  EDGE_INDEX,
  EDGE_POLYGON,
  EDGE_WORDS,
  EDGES_BEGIN,
  EDGES_END,
  EXIT_EDGE,
  EXIT_ENTERS_DEAD_END,
  EXIT_INDEX,
  EXIT_OWNER,
  EXIT_POLYGON,
  EXIT_WORDS,
  EXITS_BEGIN,
  EXITS_END,
  FIRST_PIECE,
  PIECE_COST,
  PIECE_COUNT,
  PIECE_INDEX,
  PIECE_POLYGON,
  PIECE_WORDS,
  type Pieces,
} from './block.js';
import { heightAt } from './heights.js';
import { type JoinedEdge, joinPieces, type Partition } from './joining.js';
import type { MeshBase } from './layer.js';
import { NO_NEIGHBOUR, type Surface } from './surface.js';

/**
 * Where along a portal its exits lie, by how many times the layer's spacing it is long. Shortest paths hug corners,
 * so a long portal has exits near its ends. With only its middle, a search picks the wrong side of too many walls.
 */
const EXIT_SHARES = [
  { longerThan: 4, shares: [0.06, 0.35, 0.65, 0.94] },
  { longerThan: 2, shares: [0.1, 0.5, 0.9] },
  { longerThan: 1, shares: [0.2, 0.8] },
  { longerThan: 0, shares: [0.5] },
];

/** Cutting leaves thin pieces, across which exits that lie far apart would make a way look much longer than it is. */
const SPACING_WHERE_CUT = 0.3;

/** A polygon's block, worked out and not yet given a place. */
export class BlockDraft {
  readonly wordCount: number;
  private readonly meshBase: MeshBase;
  private readonly polygon: number;
  private readonly costs: number[];
  private readonly edgesByPiece: JoinedEdge[][];

  constructor(surface: Surface, meshBase: MeshBase, polygon: number, partitionOf: (polygon: number) => Partition) {
    this.meshBase = meshBase;
    this.polygon = polygon;
    this.costs = partitionOf(polygon).pieces.map(({ cost }) => cost);
    this.edgesByPiece = joinPieces(surface, polygon, partitionOf);
    this.wordCount = FIRST_PIECE;
    for (const edges of this.edgesByPiece) {
      const exitCount = edges.reduce((sum, _, edge) => sum + this.sharesOf(edges, edge).length, 0);
      this.wordCount += PIECE_WORDS + edges.length * EDGE_WORDS + exitCount * EXIT_WORDS;
    }
  }

  /** Writes all but the exits' distances to the landmarks. */
  write(pieces: Pieces, block: number): void {
    const { words, doubles } = pieces;
    words[block + PIECE_COUNT] = this.costs.length;
    let at = block + FIRST_PIECE + this.costs.length * PIECE_WORDS;
    for (const [index, edges] of this.edgesByPiece.entries()) {
      const piece = block + FIRST_PIECE + index * PIECE_WORDS;
      words[piece + PIECE_POLYGON] = this.polygon;
      words[piece + PIECE_INDEX] = index;
      words[piece + PIECE_COST] = this.costs[index];
      words[piece + EDGES_BEGIN] = at;
      for (const edge of edges) {
        doubles[at >> 1] = edge.x;
        doubles[(at >> 1) + 1] = edge.y;
        words[at + EDGE_POLYGON] = edge.polygon;
        words[at + EDGE_INDEX] = edge.index;
        at += EDGE_WORDS;
      }
      words[piece + EDGES_END] = at;
      words[piece + EXITS_BEGIN] = at;
      at = this.writeExits(pieces, piece, edges, at);
      words[piece + EXITS_END] = at;
    }
  }

  private writeExits({ words, floats }: Pieces, piece: number, edges: readonly JoinedEdge[], first: number): number {
    let exit = first;
    for (const [index, from] of edges.entries()) {
      const to = edges[(index + 1) % edges.length];
      for (const share of this.sharesOf(edges, index)) {
        const [x, y] = [from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share];
        floats.set([x, y, heightAt(this.meshBase.heights, this.polygon, x, y)], exit);
        words[exit + EXIT_POLYGON] = from.polygon;
        words[exit + EXIT_INDEX] = from.index;
        words[exit + EXIT_EDGE] = words[piece + EDGES_BEGIN] + index * EDGE_WORDS;
        words[exit + EXIT_OWNER] = piece;
        words[exit + EXIT_ENTERS_DEAD_END] = Number(this.isDeadEnd(from.polygon));
        exit += EXIT_WORDS;
      }
    }
    return exit;
  }

  private sharesOf(edges: readonly JoinedEdge[], index: number): readonly number[] {
    const [from, to] = [edges[index], edges[(index + 1) % edges.length]];
    const spacings =
      lengthOf(to.x - from.x, to.y - from.y) /
      (this.meshBase.exitSpacing * (this.costs.length > 1 ? SPACING_WHERE_CUT : 1));
    return from.polygon === NO_NEIGHBOUR
      ? []
      : (EXIT_SHARES.find(({ longerThan }) => spacings >= longerThan)?.shares ?? []);
  }

  /** Even a dead end may be the way round an obstacle in this polygon, or a cheaper path along it. */
  private isDeadEnd(neighbour: number): boolean {
    const { towardMouth, costs } = this.meshBase;
    return towardMouth[neighbour] === this.polygon && this.costs.length === 1 && costs[neighbour] >= this.costs[0];
  }
}
