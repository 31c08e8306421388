// Each exit's distances to a few far-flung exits of the bare mesh, which give a search its sense of direction.
import { Heap } from '../../core/heap.js';
import { farthestOfEachIsland, type Islands } from '../islands.js';
import {
  EXIT_LANDMARKS,
  EXIT_OWNER,
  EXIT_SHIFT,
  EXIT_WORDS,
  EXITS_BEGIN,
  EXITS_END,
  FARTHEST,
  MAX_LANDMARKS,
  type Pieces,
} from './block.js';
import { islandOfPiece } from './islands.js';

/** Keeps the unit above 0 on a mesh with no exits. */
const MIN_SPAN = 1e-9;

/** Writes the distances into the exits, and returns the cost that one of their units stands for. */
export function writeLandmarks(bare: Pieces, islands: Islands, count: number): number {
  const exits = Int32Array.from(Array.from(bare.table.keys()).flatMap((polygon) => exitsOfPolygon(bare, polygon)));
  const islandOf = exits.map((exit) => islandOfPiece(bare, islands, bare.words[exit + EXIT_OWNER]));
  const waves: Float64Array[] = [];
  let toNearest: Float64Array = new Float64Array(exits.length);
  // The first search starts anywhere, and only serves to find a far end for the first landmark.
  for (let landmark = -1; landmark < count; landmark++) {
    const wave = spreadFrom(bare, exits, farthestOfEachIsland(exits, islandOf, islands.count, toNearest));
    toNearest = landmark <= 0 ? wave : toNearest.map((distance, exit) => Math.min(distance, wave[exit]));
    if (landmark >= 0) waves.push(wave);
  }
  const unit =
    waves.reduce((most, wave) => wave.reduce((far, distance) => Math.max(far, distance), most), MIN_SPAN) / FARTHEST;
  for (const [landmark, wave] of waves.entries()) {
    for (let exit = 0; exit < exits.length; exit++)
      bare.halves[2 * (exits[exit] + EXIT_LANDMARKS) + landmark] = Math.round(wave[exit] / unit);
  }
  return unit;
}

/** The distances, in units, from a position on a polygon to the landmarks: by the best of the bare polygon's exits. */
export function distancesFrom(
  bare: Pieces,
  unit: number,
  polygon: number,
  x: number,
  y: number,
  height: number,
  out: Int32Array,
): void {
  const { words, halves } = bare;
  const piece = bare.pieceOf(polygon, 0);
  const unitsPerLength = bare.costOf(piece) / unit;
  out.fill(FARTHEST);
  for (let exit = words[piece + EXITS_BEGIN]; exit < words[piece + EXITS_END]; exit += EXIT_WORDS) {
    const toExit = Math.min(bare.distanceToExit(exit, x, y, height) * unitsPerLength, FARTHEST) | 0;
    const row = 2 * (exit + EXIT_LANDMARKS);
    for (let landmark = 0; landmark < MAX_LANDMARKS; landmark++)
      out[landmark] = Math.min(out[landmark], halves[row + landmark] + toExit);
  }
}

function exitsOfPolygon(pieces: Pieces, polygon: number): number[] {
  const exits: number[] = [];
  for (const piece of pieces.within([polygon])) {
    for (let exit = pieces.words[piece + EXITS_BEGIN]; exit < pieces.words[piece + EXITS_END]; exit += EXIT_WORDS)
      exits.push(exit);
  }
  return exits;
}

/** Dijkstra's search of all exits. Returns their distances in the order of `exits`. */
function spreadFrom(pieces: Pieces, exits: Int32Array, sources: Int32Array): Float64Array {
  const { words, floats } = pieces;
  const distances = new Float64Array(((exits.at(-1) ?? 0) >> EXIT_SHIFT) + 1).fill(Infinity);
  const isSettled = new Uint8Array(distances.length);
  const open = new Heap();
  for (const source of sources) {
    distances[source >> EXIT_SHIFT] = 0;
    open.push(source, 0);
  }
  while (open.size > 0) {
    const from = open.pop();
    if (isSettled[from >> EXIT_SHIFT] === 1) continue;
    isSettled[from >> EXIT_SHIFT] = 1;
    const piece = pieces.beyond(from);
    for (let exit = words[piece + EXITS_BEGIN]; exit < words[piece + EXITS_END]; exit += EXIT_WORDS) {
      const step = pieces.costOf(piece) * pieces.distanceToExit(exit, floats[from], floats[from + 1], floats[from + 2]);
      const distance = distances[from >> EXIT_SHIFT] + step;
      if (distance >= distances[exit >> EXIT_SHIFT]) continue;
      distances[exit >> EXIT_SHIFT] = distance;
      open.push(exit, distance);
    }
  }
  return Float64Array.from(exits, (exit) => distances[exit >> EXIT_SHIFT]);
}
