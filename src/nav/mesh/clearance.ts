import { clamp } from '../../core/geometry.js';
import type { Vector3 } from '../vector.js';
import { EDGE_WORDS, EDGES_BEGIN, EDGES_END, NO_PIECE, PIECE_POLYGON, type Pieces } from './block.js';
import { type Heights, isLevelAt } from './heights.js';
import { SKIN } from './locate.js';

/** Among slivers the search stops here, and the clearance ends at the portals that it has not passed. */
const MAX_PIECES = 8;
/** Clearance for some seconds of walking. Searching further costs more than the queries that it saves. */
const MAX_PORTAL_DISTANCE = 4;

const met = new Int32Array(MAX_PIECES);

/** How far from a position on a piece the ground has no wall and stays at the position's height. */
export function levelClearance(
  pieces: Pieces,
  heights: Heights,
  firstPiece: number,
  { x, y, height }: Vector3,
): number {
  const { words, doubles } = pieces;
  if (!isLevelAt(heights, words[firstPiece + PIECE_POLYGON], height)) return 0;
  let squaredClearance = Infinity;
  met[0] = firstPiece;
  for (let visited = 0, count = 1; visited < count; visited++) {
    const end = words[met[visited] + EDGES_END];
    let before = end - EDGE_WORDS;
    for (let edge = words[met[visited] + EDGES_BEGIN]; edge < end; before = edge, edge += EDGE_WORDS) {
      const fromX = x - doubles[before >> 1];
      const fromY = y - doubles[(before >> 1) + 1];
      const alongX = doubles[edge >> 1] - doubles[before >> 1];
      const alongY = doubles[(edge >> 1) + 1] - doubles[(before >> 1) + 1];
      const share = clamp((fromX * alongX + fromY * alongY) / (alongX * alongX + alongY * alongY || 1), 0, 1);
      const apartX = fromX - alongX * share;
      const apartY = fromY - alongY * share;
      const squared = apartX * apartX + apartY * apartY;
      if (squared >= squaredClearance) continue;
      const beyond = pieces.across(before);
      let index = 0;
      while (index < count && met[index] !== beyond) index++;
      if (index < count) continue;
      const mayPass = beyond !== NO_PIECE && count < MAX_PIECES && squared < MAX_PORTAL_DISTANCE * MAX_PORTAL_DISTANCE;
      if (mayPass && isLevelAt(heights, words[beyond + PIECE_POLYGON], height)) met[count++] = beyond;
      else squaredClearance = squared;
    }
  }
  return Math.max(0, Math.sqrt(squaredClearance) - 2 * SKIN);
}
