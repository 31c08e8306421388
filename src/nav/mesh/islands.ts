import { DisjointSets } from '../../core/disjoint-sets.js';
import type { Confinement, Islands } from '../islands.js';
import {
  EDGE_INDEX,
  EDGE_POLYGON,
  EDGE_WORDS,
  EDGES_BEGIN,
  EDGES_END,
  PIECE_INDEX,
  PIECE_POLYGON,
  type Pieces,
} from './block.js';

/** A mesh's regions are its pieces, counted by polygon. */
export function findIslands(pieces: Pieces): Islands {
  const { words, table } = pieces;
  const firstRegions = new Int32Array(table.length + 1);
  for (let polygon = 0; polygon < table.length; polygon++)
    firstRegions[polygon + 1] = firstRegions[polygon] + pieces.countIn(polygon);
  const regions = new DisjointSets(firstRegions[table.length]);
  for (let polygon = 0; polygon < table.length; polygon++) {
    for (let index = 0; index < pieces.countIn(polygon); index++) {
      const piece = pieces.pieceOf(polygon, index);
      for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS) {
        const neighbour = words[edge + EDGE_POLYGON];
        if (neighbour >= polygon)
          regions.join(firstRegions[polygon] + index, firstRegions[neighbour] + words[edge + EDGE_INDEX]);
      }
    }
  }
  return { firstRegions, ...regions.label() };
}

export function islandOfPiece({ words }: Pieces, { firstRegions, labels }: Islands, piece: number): number {
  return labels[firstRegions[words[piece + PIECE_POLYGON]] + words[piece + PIECE_INDEX]];
}

/** Any piece is, if there is no confinement. */
export function isAllowed(pieces: Pieces, piece: number, only: Confinement | undefined): boolean {
  return only === undefined || islandOfPiece(pieces, only.islands, piece) === only.island;
}
