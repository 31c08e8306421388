import { clamp, lengthOf } from '../../core/geometry.js';
import type { Vector3 } from '../vector.js';
import type { Walls } from '../walls.js';
import { EDGE_WORDS, EDGES_BEGIN, EDGES_END, NO_PIECE, type Pieces } from './block.js';

/** Among slivers the search stops here. */
const MAX_PIECES = 8;

const met = new Int32Array(MAX_PIECES);

/**
 * Lists the walls within reach of a position on a piece. The end of a wall does not count, since a centre may pass
 * right by it, and as a line it would bar the way.
 */
export function wallsAround(pieces: Pieces, firstPiece: number, { x, y }: Vector3, walls: Walls): void {
  const { reach } = walls;
  const { words, doubles } = pieces;
  met[0] = firstPiece;
  for (let visited = 0, count = 1; visited < count; visited++) {
    const end = words[met[visited] + EDGES_END];
    let before = end - EDGE_WORDS;
    for (let edge = words[met[visited] + EDGES_BEGIN]; edge < end; before = edge, edge += EDGE_WORDS) {
      const fromX = x - doubles[before >> 1];
      const fromY = y - doubles[(before >> 1) + 1];
      const alongX = doubles[edge >> 1] - doubles[before >> 1];
      const alongY = doubles[(edge >> 1) + 1] - doubles[(before >> 1) + 1];
      const share = (fromX * alongX + fromY * alongY) / (alongX * alongX + alongY * alongY || 1);
      const within = clamp(share, 0, 1);
      const distance = lengthOf(fromX - alongX * within, fromY - alongY * within);
      if (distance >= reach) continue;
      const beyond = pieces.across(before);
      if (beyond !== NO_PIECE && isAmong(met, beyond, count)) continue;
      if (beyond !== NO_PIECE && count < MAX_PIECES) {
        met[count++] = beyond;
        continue;
      }
      const length = lengthOf(alongX, alongY);
      const isFacing = share === within && alongX * fromY - alongY * fromX >= 0;
      if (beyond === NO_PIECE && isFacing && length > 0) walls.add(-alongY / length, alongX / length, distance);
    }
  }
}

function isAmong(met: Int32Array, piece: number, count: number): boolean {
  for (let at = 0; at < count; at++) if (met[at] === piece) return true;
  return false;
}
