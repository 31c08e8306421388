import { DisjointSets } from '../../core/disjoint-sets.js';
import type { Confinement, Islands } from '../islands.js';
import {
  EDGE_INDEX,
  EDGE_PART,
  EDGE_WORDS,
  EDGES_BEGIN,
  EDGES_END,
  NO_BLOCK,
  PIECE_INDEX,
  PIECE_PART,
  type Pieces,
} from './block.js';

/** A mesh's regions are its pieces, counted by part. */
export function findIslands(pieces: Pieces): Islands {
  const { words, table } = pieces;
  const firstRegions = new Int32Array(table.length + 1);
  for (let part = 0; part < table.length; part++)
    firstRegions[part + 1] = firstRegions[part] + (table[part] === NO_BLOCK ? 0 : pieces.countIn(part));
  const regions = new DisjointSets(firstRegions[table.length]);
  for (let part = 0; part < table.length; part++) {
    for (let index = 0; index < firstRegions[part + 1] - firstRegions[part]; index++) {
      const piece = pieces.pieceOf(part, index);
      for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS) {
        const neighbour = words[edge + EDGE_PART];
        if (neighbour >= part)
          regions.join(firstRegions[part] + index, firstRegions[neighbour] + words[edge + EDGE_INDEX]);
      }
    }
  }
  return { firstRegions, ...regions.label() };
}

export function islandOfPiece({ words }: Pieces, { firstRegions, labels }: Islands, piece: number): number {
  return labels[firstRegions[words[piece + PIECE_PART]] + words[piece + PIECE_INDEX]];
}

/** Any piece is, if there is no confinement. */
export function isAllowed(pieces: Pieces, piece: number, only: Confinement | undefined): boolean {
  return only === undefined || islandOfPiece(pieces, only.islands, piece) === only.island;
}
