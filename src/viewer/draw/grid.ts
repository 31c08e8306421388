import { type Grid, WALL } from '../model/ground.js';
import { memoizeLatest } from './inputs.js';
import { costColour, GROUND, INK, mix, pixelOf, WALL_COLOUR } from './palette.js';
import { addLine, imageOf, type Pen } from './pen.js';

const TYPE_COLOURS = new Map([
  ['wall', WALL_COLOUR],
  ['water', 0x8dbbd9],
  ['trees', 0x8fb088],
  ['swamp', 0xcdd0a8],
]);
/** Water and trees would be mistaken for the colours of a scale. */
const PLAIN_WALL = 0x596070;
const COSTLY_GROUND = 0xdcd0b4;
const OUTLINES_FROM_ZOOM = 4;
const CELL_LINES_FROM_ZOOM = 16;

type CellStyle = 'terrain' | 'costs';

const pictureOf = memoizeLatest((grid: Grid, style: CellStyle) => {
  const pixels = new Uint32Array(grid.typeNames.length * 256);
  for (let index = 0; index < pixels.length; index++)
    pixels[index] = pixelOf(colourOf(grid.typeNames[index >> 8], index & 255, style));
  return imageOf(grid, (cell) => pixels[(grid.types[cell] << 8) | grid.costs[cell]]);
});

function colourOf(type: string, cost: number, style: CellStyle): number {
  const own = TYPE_COLOURS.get(type);
  if (style === 'costs') return cost === WALL ? PLAIN_WALL : cost > 1 ? costColour(cost) : GROUND;
  if (cost === WALL) return type === 'swamp' ? WALL_COLOUR : (own ?? WALL_COLOUR);
  if (own === undefined) return cost > 1 ? COSTLY_GROUND : GROUND;
  // Paler where this class can cross what is a wall to others.
  return type === 'swamp' ? own : mix(own, GROUND, 0.55);
}

export function drawCells(pen: Pen, grid: Grid, style: CellStyle): void {
  pen.cells(pictureOf(grid, style), grid);
}

export function drawCellEdges(pen: Pen, grid: Grid): void {
  if (pen.zoom >= CELL_LINES_FROM_ZOOM) pen.stroke(latticeOf(pen, grid, 1), INK, 0.06, 1);
  if (pen.zoom < OUTLINES_FROM_ZOOM) return;
  const { corner, width, costs } = grid;
  const { left, top, right, bottom } = pen.visibleCells(grid);
  const outlines = new Path2D();
  for (let row = top; row < bottom; row++) {
    for (let column = left, cell = row * width + left; column < right; column++, cell++) {
      const [isWall, x, y] = [costs[cell] === WALL, corner.x + column, corner.y + row];
      if (column > 0 && isWall !== (costs[cell - 1] === WALL)) addLine(outlines, x, y, x, y + 1);
      if (row > 0 && isWall !== (costs[cell - width] === WALL)) addLine(outlines, x, y, x + 1, y);
    }
  }
  pen.stroke(outlines, INK, 0.3, 1);
}

/** Lines after every `step` cells. */
export function latticeOf(pen: Pen, grid: Grid, step: number): Path2D {
  const { x, y } = grid.corner;
  const { left, top, right, bottom } = pen.visibleCells(grid);
  const lines = new Path2D();
  for (let column = Math.ceil(left / step) * step; column <= right; column += step)
    addLine(lines, x + column, y + top, x + column, y + bottom);
  for (let row = Math.ceil(top / step) * step; row <= bottom; row += step)
    addLine(lines, x + left, y + row, x + right, y + row);
  return lines;
}
