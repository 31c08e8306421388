// A part's pieces as plain outlines, which is how they are cut and joined.
import { BARE, EDGE_LINES, EDGE_WORDS, EDGES_BEGIN, EDGES_END, type Pieces } from '../block.js';
import type { Corner } from './half-planes.js';

export interface Outline {
  readonly corners: readonly Corner[];
  readonly cost: number;
}

/** The lines from -1 to -4 are the sides that halving gives a part. Those of the cuts within it go down from here. */
export const FIRST_CUT_LINE = -5;

/** The line of the side where one half meets the other. */
export function sideLineOf(axis: number, half: number): number {
  return -1 - (2 * axis + half);
}

/** The same side, as the parts beyond it know it. */
export function facingLineOf(sideLine: number): number {
  return -1 - ((-1 - sideLine) ^ 1);
}

/** The outlines that the part's block was written from. */
export function readOutlines(pieces: Pieces, part: number): Outline[] {
  const { words, table } = pieces;
  const lines = words[table[part] + EDGE_LINES];
  const outlines: Outline[] = [];
  for (let index = 0, count = 0; index < pieces.countIn(part); index++) {
    const piece = pieces.pieceOf(part, index);
    const corners: Corner[] = [];
    for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS, count++) {
      const line = lines === BARE ? count : words[lines + count];
      // Joining has split an edge wherever what lies across it changes.
      if (line !== corners.at(-1)?.line) corners.push({ x: pieces.x(edge), y: pieces.y(edge), line });
    }
    outlines.push({ corners, cost: pieces.costOf(piece) });
  }
  return outlines;
}
