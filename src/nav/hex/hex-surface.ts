// A hexagonal grid's ground as polygons. Walls grow as hexagons, so every border runs along a lattice of small
// triangles. Those are labelled strip by strip, in whole numbers, and the borders between labels are triangulated.
import { isAtMost, roundUp } from '../../core/rounding.js';
import type { GridSource } from '../grid/grid-source.js';
import { WALL } from '../obstacles/obstacle.js';
import { type BuiltSurface, checkCornerCount } from '../surface/build-surface.js';
import type { PolygonStyle } from '../surface/draft-mesh.js';
import { LABELS_PER_COST, surfaceWithin } from '../surface/labelled-ground.js';
import type { Border } from '../surface/triangulate.js';
import { VECTOR_SIZE } from '../vector.js';
import { HEX_SIDE, type HexLayout, hexShift, inLines } from './hex-layout.js';

/** The widest body that fits in one cell. */
export const ONE_CELL_RADIUS = 0.5;
/** The gap between two walls' corners is only 0.58 wide. This much clearance leaves it open to a body that fits a cell. */
const ONE_CELL_CLEARANCE = 0.2;
/** Strips from a cell's centre to its side, when walls are grown. So clearance is rounded up to a tenth of a cell. */
const FINE_STRIPS = 5;
/** A strip is the root of 3 times as wide as a rung is high. This is near enough to choose well-shaped triangles by. */
const [STRIP_UNITS, RUNG_UNITS] = [7, 4];
/** Rungs before the map's first, so that a sweep can look to both sides of every corner. */
const MARGIN = 2;

/** Strips cut across the lines of cells. A triangle of a strip is named by the rung at which its tip is. */
interface Lattice {
  readonly layout: HexLayout;
  /** The cells in a line, and the lines. */
  readonly cellsPerLine: number;
  readonly lines: number;
  /** From a cell's centre to its side, and the same for a grown wall, in strips. */
  readonly cellReach: number;
  readonly wallReach: number;
  /** 0 for a wall, and outside the map. */
  labelOf(index: number, line: number): number;
}

/** How far the centre of a body keeps from the walls. */
function hexClearance(radius: number): number {
  return isAtMost(radius, ONE_CELL_RADIUS) ? Math.min(radius, ONE_CELL_CLEARANCE) : radius;
}

export function surfaceOfHexes(
  { width, height, costs, types }: GridSource,
  layout: HexLayout,
  typeCosts: Uint8Array,
  radius: number,
  polygons: PolygonStyle,
): BuiltSurface {
  const [cellsPerLine, lines] = inLines(layout, width, height);
  const [perIndex, perLine] = inLines(layout, 1, width);
  const cellReach = radius > 0 ? FINE_STRIPS : 1;
  const clearance = Math.min(hexClearance(radius), cellsPerLine, lines);
  const wallReach = cellReach + roundUp(2 * cellReach * clearance);
  const labelOf = (index: number, line: number): number => {
    if (index < 0 || line < 0 || index >= cellsPerLine || line >= lines) return 0;
    const cell = index * perIndex + line * perLine;
    return (typeCosts[types[cell]] || costs[cell]) === WALL ? 0 : costs[cell] * LABELS_PER_COST + types[cell];
  };
  const { positions, borders } = traceBorders({ layout, cellsPerLine, lines, cellReach, wallReach, labelOf });
  const units = inLines(layout, 2 * cellReach * STRIP_UNITS, (2 * cellReach * RUNG_UNITS) / HEX_SIDE);
  return surfaceWithin(positions, borders, polygons, units);
}

function labelStrip(lattice: Lattice, strip: number, labels: Int32Array): void {
  const { layout, lines, cellReach, wallReach, labelOf } = lattice;
  const indexIn = (line: number): number => Math.floor((strip - cellReach * hexShift(layout, line)) / (2 * cellReach));
  const stripsTo = (index: number, line: number): number =>
    Math.abs(strip + 0.5 - cellReach * (2 * index + 1 + hexShift(layout, line))) - 0.5;
  const paint = (label: number, line: number, reach: number, strips: number): void => {
    const [centre, rungs] = [MARGIN + cellReach * (2 + 3 * line), 2 * reach - strips - 1];
    if (strips < reach) labels.fill(label, Math.max(0, centre - rungs), Math.max(0, centre + rungs + 1));
  };
  for (let line = 0; line < lines; line++)
    paint(labelOf(indexIn(line), line), line, cellReach, stripsTo(indexIn(line), line));
  const around = Math.ceil((wallReach - cellReach) / (2 * cellReach));
  for (let line = -1; line <= lines; line++) {
    let nearest = wallReach;
    for (let index = indexIn(line) - around, last = index + 2 * around; index <= last; index++)
      if (labelOf(index, line) === 0) nearest = Math.min(nearest, stripsTo(index, line));
    paint(0, line, wallReach, nearest);
  }
}

/** Sweeps the corners of the lattice. One is a vertex unless all that meets there is one straight border, or none. */
function traceBorders(lattice: Lattice): { positions: number[]; borders: Border[] } {
  const { layout, cellsPerLine, lines, cellReach } = lattice;
  const [strips, rungs] = [cellReach * (2 * cellsPerLine + 1), cellReach * (3 * lines + 1) + 2 * MARGIN + 1];
  const positions: number[] = [];
  const borders: Border[] = [];
  const [latestRising, latestFalling] = [new Int32Array(strips + rungs), new Int32Array(strips + rungs)];
  // Swapping the axes swaps left and right.
  const side = layout.orientation === 'pointy' ? 1 : -1;
  const firstCentre = cellReach * (3 + hexShift(layout, 0));
  let [left, right] = [new Int32Array(rungs), new Int32Array(rungs)];
  for (let strip = 0; strip <= strips; strip++) {
    [left, right] = [right, left.fill(0)];
    labelStrip(lattice, strip, right);
    for (let rung = MARGIN + ((strip + firstCentre) & 1); rung < rungs - 1; rung += 2) {
      const upright = left[rung - 1] - right[rung - 1];
      const rising = left[rung] - left[rung - 1];
      const falling = left[rung + 1] - left[rung];
      const runsOn = right[rung + 1] - right[rung] === rising && right[rung] - right[rung - 1] === falling;
      if (runsOn && Number(upright !== 0) + Number(rising !== 0) + Number(falling !== 0) <= 1) continue;
      const to =
        positions.push(...inLines(layout, strip * STRIP_UNITS, (rung - MARGIN) * RUNG_UNITS), 0) / VECTOR_SIZE - 1;
      if (upright !== 0) borders.push({ from: to - 1, to, step: side * upright });
      if (rising !== 0) borders.push({ from: latestRising[strips - strip + rung], to, step: side * rising });
      if (falling !== 0) borders.push({ from: latestFalling[strip + rung], to, step: side * falling });
      latestRising[strips - strip + rung] = to;
      latestFalling[strip + rung] = to;
    }
    checkCornerCount((3 * positions.length) / VECTOR_SIZE);
  }
  return { positions, borders };
}
