import type { Random } from '../src/core/random.js';
import { Canvas, clear, type Vector2 } from './canvas.js';
import { linkLattice } from './lattice.js';

const CORRIDOR_CELLS = 8;
/** A corridor and the wall beside it. */
const PITCH_CELLS = CORRIDOR_CELLS + 1;

/** A maze with one way between any two places. What is left over at the edges is wall. */
export function drawMaze(random: Random, size: number): Canvas {
  const canvas = new Canvas(size);
  const columns = Math.floor((size - 1) / PITCH_CELLS);
  const margin = Math.ceil((size - columns * PITCH_CELLS) / 2);
  const cornerOf = (node: number): Vector2 => ({
    x: margin + (node % columns) * PITCH_CELLS,
    y: margin + Math.floor(node / columns) * PITCH_CELLS,
  });
  for (const link of linkLattice(random, { columns, rows: columns }, 0)) {
    const [first, second] = link.map(cornerOf);
    canvas.paintBox(first, second.x - first.x + CORRIDOR_CELLS, second.y - first.y + CORRIDOR_CELLS, clear);
  }
  return canvas;
}
