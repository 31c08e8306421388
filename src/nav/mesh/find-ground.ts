// Looks for ground on a mesh: the nearest, a random piece, and the way out from under an obstacle.
import { cross, distanceToSquare, lengthOf } from '../../core/geometry.js';
import type { Random } from '../../core/random.js';
import type { Confinement } from '../islands.js';
import { Spot } from '../spot.js';
import { RANDOM_TRIES } from '../terrain.js';
import { EDGE_WORDS, EDGES_BEGIN, EDGES_END, NO_PIECE, PIECE_POLYGON, type Pieces } from './block.js';
import { islandOfPiece } from './islands.js';
import type { MeshLayer } from './layer.js';
import { OUTSIDE, pieceUnder, relationTo, SKIN, settleOnPiece } from './locate.js';
import { columnAt, polygonsNear, rowAt } from './polygon-index.js';

const candidate = new Spot();

/** Finds the nearest ground within `reach`, in three dimensions. Returns its piece. */
export function nearestGround(
  layer: MeshLayer,
  pieces: Pieces,
  point: Spot,
  reach: number,
  only: Confinement | undefined,
  out: Spot,
): number {
  const { index } = layer;
  let [best, least] = [NO_PIECE, reach + 2 * SKIN];
  const consider = (piece: number): void => {
    if (piece === NO_PIECE || !isAllowed(pieces, piece, only)) return;
    const distance = settleOnPiece(layer, pieces, piece, point.x, point.y, candidate).distanceTo(point);
    if (distance >= least) return;
    best = piece;
    least = distance;
    out.copy(candidate);
  };
  consider(pieceUnder(layer, pieces, point, Infinity));
  if (best !== NO_PIECE && least <= 2 * SKIN) return best;

  const considerBucket = (column: number, row: number): void => {
    if (column < 0 || row < 0 || column >= index.columns || row >= index.rows) return;
    const [left, top] = [index.minX + column * index.side, index.minY + row * index.side];
    if (distanceToSquare(point.x, point.y, left, top, index.side) >= least) return;
    const bucket = row * index.columns + column;
    for (let entry = index.firstEntries[bucket]; entry < index.firstEntries[bucket + 1]; entry++) {
      for (let part = 0; part < pieces.countIn(index.polygons[entry]); part++)
        consider(pieces.pieceOf(index.polygons[entry], part));
    }
  };
  const [column, row] = [columnAt(index, point.x), rowAt(index, point.y)];
  considerBucket(column, row);
  for (let ring = 1; ring < Math.max(index.columns, index.rows) && (ring - 1) * index.side < least; ring++) {
    for (let along = -ring; along < ring; along++) {
      considerBucket(column + along, row - ring);
      considerBucket(column + ring, row + along);
      considerBucket(column - along, row + ring);
      considerBucket(column - ring, row - along);
    }
  }
  return best;
}

/** Picks evenly from all the ground. */
export function randomGround(layer: MeshLayer, bare: Pieces, pieces: Pieces, random: Random, out: Spot): boolean {
  const { areasUpTo } = layer;
  for (let tries = 0; tries < RANDOM_TRIES && areasUpTo[areasUpTo.length - 1] > 0; tries++) {
    const polygon = firstAbove(areasUpTo, random() * areasUpTo[areasUpTo.length - 1]);
    pickFromPieces(bare, [bare.pieceOf(polygon, 0)], random, candidate);
    const piece = pieces
      .within([polygon])
      .find((each) => relationTo(pieces, each, candidate.x, candidate.y) !== OUTSIDE);
    if (piece === undefined) continue;
    settleOnPiece(layer, pieces, piece, candidate.x, candidate.y, out);
    return true;
  }
  const piece = pickFromPieces(pieces, pieces.within(areasUpTo.keys()), random, candidate);
  if (piece !== NO_PIECE) settleOnPiece(layer, pieces, piece, candidate.x, candidate.y, out);
  return piece !== NO_PIECE;
}

/** Picks evenly from one island's ground within `within` of `centre`. */
export function randomGroundAround(
  layer: MeshLayer,
  pieces: Pieces,
  random: Random,
  centre: Spot,
  within: number,
  only: Confinement,
  out: Spot,
): boolean {
  const { index } = layer;
  const radius = Math.min(within, lengthOf(index.maxX - index.minX, index.maxY - index.minY));
  const polygons = polygonsNear(index, { kind: 'circle', x: centre.x, y: centre.y, radius }, 0);
  const near = pieces.within(polygons).filter((piece) => isAllowed(pieces, piece, only));
  // Points are drawn from the pieces or from the square around the circle, whichever is smaller and so misses less.
  const drawsFromSquare = 4 * radius * radius < near.reduce((sum, piece) => sum + areaOfPiece(pieces, piece), 0);
  for (let tries = 0; tries < RANDOM_TRIES; tries++) {
    const inSquare = (value: number): number => value + radius * (2 * random() - 1);
    const piece = drawsFromSquare
      ? pieceUnder(
          layer,
          pieces,
          candidate.set(inSquare(centre.x), inSquare(centre.y), inSquare(centre.height)),
          Infinity,
        )
      : pickFromPieces(pieces, near, random, candidate);
    if (piece === NO_PIECE || !isAllowed(pieces, piece, only)) continue;
    if (settleOnPiece(layer, pieces, piece, candidate.x, candidate.y, out).distanceTo(centre) <= within) return true;
  }
  return false;
}

/** Moves a spot to the nearest ground. Where it can, it takes ground that it could walk to on `passable`. */
export function escapeObstacles(layer: MeshLayer, passable: Pieces, pieces: Pieces, spot: Spot): boolean {
  const from = new Spot().copy(spot);
  const seen = new Set([nearestGround(layer, passable, from, Infinity, undefined, new Spot())]);
  let least = Infinity;
  for (const reached of seen) {
    if (
      reached === NO_PIECE ||
      settleOnPiece(layer, passable, reached, from.x, from.y, candidate).distanceTo(from) >= least
    )
      continue;
    for (const piece of pieces.within([passable.words[reached + PIECE_POLYGON]])) {
      const distance = settleOnPiece(layer, pieces, piece, from.x, from.y, candidate).distanceTo(from);
      if (distance >= least || relationTo(passable, reached, candidate.x, candidate.y) === OUTSIDE) continue;
      spot.copy(candidate);
      least = distance;
    }
    for (
      let edge = passable.words[reached + EDGES_BEGIN];
      edge < passable.words[reached + EDGES_END];
      edge += EDGE_WORDS
    ) {
      seen.add(passable.across(edge));
    }
  }
  return least < Infinity || nearestGround(layer, pieces, from, Infinity, undefined, spot) !== NO_PIECE;
}

function isAllowed(pieces: Pieces, piece: number, only: Confinement | undefined): boolean {
  return only === undefined || islandOfPiece(pieces, only.islands, piece) === only.island;
}

function firstAbove(ascending: Float64Array, value: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] > value) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The area of the triangle from a piece's first corner to the edge that ends at `edge`. */
function fanArea(pieces: Pieces, first: number, edge: number): number {
  const [x, y] = [pieces.x(first), pieces.y(first)];
  return (
    cross(pieces.x(edge - EDGE_WORDS) - x, pieces.y(edge - EDGE_WORDS) - y, pieces.x(edge) - x, pieces.y(edge) - y) / 2
  );
}

function areaOfPiece(pieces: Pieces, piece: number): number {
  const first = pieces.words[piece + EDGES_BEGIN];
  let area = 0;
  for (let edge = first + 2 * EDGE_WORDS; edge < pieces.words[piece + EDGES_END]; edge += EDGE_WORDS)
    area += fanArea(pieces, first, edge);
  return area;
}

/** Picks a point evenly from some pieces, and returns the one that it is on. */
function pickFromPieces(pieces: Pieces, some: readonly number[], random: Random, out: Spot): number {
  let [chosen, total] = [NO_PIECE, 0];
  for (const piece of some) {
    const first = pieces.words[piece + EDGES_BEGIN];
    for (let edge = first + 2 * EDGE_WORDS; edge < pieces.words[piece + EDGES_END]; edge += EDGE_WORDS) {
      const area = fanArea(pieces, first, edge);
      total += area;
      if (random() * total >= area) continue;
      const [outward, along] = [Math.sqrt(random()), random()];
      const blend = (apex: number, from: number, to: number): number =>
        apex + outward * (from + along * (to - from) - apex);
      out.x = blend(pieces.x(first), pieces.x(edge - EDGE_WORDS), pieces.x(edge));
      out.y = blend(pieces.y(first), pieces.y(edge - EDGE_WORDS), pieces.y(edge));
      chosen = piece;
    }
  }
  return chosen;
}
