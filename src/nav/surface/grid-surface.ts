// A grid's ground as polygons. Walls grow as squares, so that a body passes the same gaps as on the grid itself.
import { FLOAT32_ERROR, roundUp } from '../../core/rounding.js';
import type { GridSource } from '../grid/grid-source.js';
import { WALL } from '../obstacles/obstacle.js';
import { VECTOR_SIZE } from '../vector.js';
import { type BuiltSurface, checkCornerCount } from './build-surface.js';
import type { PolygonStyle } from './draft-mesh.js';
import { LABELS_PER_COST, surfaceWithin } from './labelled-ground.js';
import type { Border } from './triangulate.js';

/** A radius is rounded up to this many steps a cell, so that 0.3 / 0.1 leaves no hairline of ground. */
const STEPS_PER_CELL = 1_000_000;

/** One axis, cut at every line on which a cell or a grown wall can end. Each strip between two lines is uniform. */
interface Strips {
  readonly lines: number[];
  /** By strip: the cell that it lies in. */
  readonly cells: Int32Array;
  /** By strip: the cells that a body there overlaps, from the first until the end. They may lie outside the grid. */
  readonly firstCovered: Int32Array;
  readonly endCovered: Int32Array;
}

/** `typeCosts` has a movement class's cost for each type, or 0 for the cell's own. It only decides what is ground. */
export function surfaceOfGrid(
  grid: GridSource,
  typeCosts: Uint8Array,
  radius: number,
  polygons: PolygonStyle,
): BuiltSurface {
  const [columns, rows] = [cutIntoStrips(grid.width, radius), cutIntoStrips(grid.height, radius)];
  const { positions, borders } = traceBorders(columns.lines, rows.lines, rowLabeller(grid, typeCosts, columns, rows));
  return surfaceWithin(positions, borders, polygons, [1, 1]);
}

/** A radius that is a whole number of half cells but for rounding is exactly that, so that walls grow to meet. */
function stepsIn(radius: number): number {
  const halves = Math.round(2 * radius);
  const isWhole = Math.abs(2 * radius - halves) <= halves * FLOAT32_ERROR;
  return isWhole ? (halves * STEPS_PER_CELL) / 2 : roundUp(radius * STEPS_PER_CELL);
}

function cutIntoStrips(cellCount: number, radius: number): Strips {
  const reach = stepsIn(Math.min(radius, cellCount));
  const part = reach % STEPS_PER_CELL;
  const offsets = [...new Set([0, part, (STEPS_PER_CELL - part) % STEPS_PER_CELL])].sort((a, b) => a - b);
  const starts = Array.from({ length: cellCount }, (_, cell) => offsets.map((at) => cell * STEPS_PER_CELL + at)).flat();
  const cellsAt = (shift: number): Int32Array =>
    Int32Array.from(starts, (start) => Math.floor((start + shift) / STEPS_PER_CELL));
  return {
    lines: [...starts.map((start) => start / STEPS_PER_CELL), cellCount],
    cells: cellsAt(0),
    firstCovered: cellsAt(-reach),
    endCovered: cellsAt(reach + STEPS_PER_CELL),
  };
}

/** Writes the labels of one row of strips, from index 1 on. */
type LabelRow = (row: number, labels: Int32Array) => void;

function rowLabeller(grid: GridSource, typeCosts: Uint8Array, columns: Strips, rows: Strips): LabelRow {
  const { width, height, costs, types } = grid;
  const walls = sumWalls(grid, typeCosts);
  return (row, labels) => {
    if (rows.firstCovered[row] < 0 || rows.endCovered[row] > height) return;
    const [top, bottom] = [rows.firstCovered[row] * (width + 1), rows.endCovered[row] * (width + 1)];
    for (let column = 0; column < columns.cells.length; column++) {
      const left = columns.firstCovered[column];
      const right = columns.endCovered[column];
      if (left < 0 || right > width) continue;
      if (walls[bottom + right] - walls[bottom + left] !== walls[top + right] - walls[top + left]) continue;
      const cell = rows.cells[row] * width + columns.cells[column];
      labels[column + 1] = costs[cell] * LABELS_PER_COST + types[cell];
    }
  };
}

/** A summed-area table: for each corner of a cell, the walls at lesser x and y. */
function sumWalls({ width, height, costs, types }: GridSource, typeCosts: Uint8Array): Int32Array {
  const sums = new Int32Array((width + 1) * (height + 1));
  for (let y = 0; y < height; y++) {
    for (let x = 0, inRow = 0; x < width; x++) {
      const cell = y * width + x;
      if ((typeCosts[types[cell]] || costs[cell]) === WALL) inRow++;
      sums[(y + 1) * (width + 1) + x + 1] = sums[y * (width + 1) + x + 1] + inRow;
    }
  }
  return sums;
}

/** Sweeps the crossings of the lines. One is a vertex where a border between labels bends or branches. */
function traceBorders(xs: number[], ys: number[], labelRow: LabelRow): { positions: number[]; borders: Border[] } {
  const positions: number[] = [];
  const borders: Border[] = [];
  const latestInColumn = new Int32Array(xs.length);
  let [low, high] = [new Int32Array(xs.length + 1), new Int32Array(xs.length + 1)];
  for (let row = 0; row < ys.length; row++) {
    [low, high] = [high, low.fill(0)];
    if (row < ys.length - 1) labelRow(row, high);
    for (let column = 0; column < xs.length; column++) {
      if (low[column] === low[column + 1] && high[column] === high[column + 1]) continue;
      if (low[column] === high[column] && low[column + 1] === high[column + 1]) continue;
      const to = positions.push(xs[column], ys[row], 0) / VECTOR_SIZE - 1;
      const [rowStep, columnStep] = [high[column] - low[column], low[column] - low[column + 1]];
      if (rowStep !== 0) borders.push({ from: to - 1, to, step: rowStep });
      if (columnStep !== 0) borders.push({ from: latestInColumn[column], to, step: columnStep });
      latestInColumn[column] = to;
    }
    // There is about a triangle to each vertex.
    checkCornerCount((3 * positions.length) / VECTOR_SIZE);
  }
  return { positions, borders };
}
