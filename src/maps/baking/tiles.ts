// Cuts a level into squares that are baked one at a time, so that memory does not grow with the level.
import { CallError } from '../../core/errors.js';
import type { Box } from '../../core/geometry.js';
import { cornersOf, type Level } from './level.js';

export interface Tile {
  /** The tile's least corner, in cells from the map's zero. */
  readonly column: number;
  readonly row: number;
  /** Those that reach into the tile or its border. */
  readonly triangles: number[];
}

/** A square of 4 km at the usual cell size, which takes minutes. More is nearly always a level in the wrong unit. */
const MAX_CELLS = 400_000_000;

/** The tiles that have any floor, row by row. */
export function cutIntoTiles(level: Level, floors: Uint8Array, borderCells: number): Tile[] {
  if (!floors.includes(1)) return [];
  const { tileCells } = level.settings;
  const bounds = floorBounds(level, floors);
  const [columns, rows] = [bounds.maxX - bounds.minX + 1, bounds.maxY - bounds.minY + 1];
  checkSize(level, columns, rows);
  const [across, down] = [Math.ceil(columns / tileCells), Math.ceil(rows / tileCells)];
  const tiles = Array.from({ length: across * down }, (_, index): Tile => {
    const column = bounds.minX + (index % across) * tileCells;
    return { column, row: bounds.minY + Math.floor(index / across) * tileCells, triangles: [] };
  });
  const first = (cell: number): number => Math.max(Math.floor((cell - borderCells - 1) / tileCells), 0);
  const last = (cell: number, count: number): number =>
    Math.min(Math.floor((cell + borderCells + 1) / tileCells), count - 1);
  for (let triangle = 0; triangle < floors.length; triangle++) {
    const { minX, minY, maxX, maxY } = cellsUnder(level, triangle);
    for (let y = first(minY - bounds.minY); y <= last(maxY - bounds.minY, down); y++) {
      for (let x = first(minX - bounds.minX); x <= last(maxX - bounds.minX, across); x++) {
        tiles[y * across + x].triangles.push(triangle);
      }
    }
  }
  return tiles.filter(({ triangles }) => triangles.some((triangle) => floors[triangle]));
}

/** The first and last cells of a triangle's bounding box. */
export function cellsUnder(level: Level, triangle: number): Box {
  const [first, second, third] = cornersOf(level, triangle);
  const cellOf = (coordinate: number): number => Math.floor(coordinate / level.settings.cellSize);
  return {
    minX: cellOf(Math.min(first[0], second[0], third[0])),
    minY: cellOf(Math.min(first[1], second[1], third[1])),
    maxX: cellOf(Math.max(first[0], second[0], third[0])),
    maxY: cellOf(Math.max(first[1], second[1], third[1])),
  };
}

function floorBounds(level: Level, floors: Uint8Array): Box {
  const bounds = cellsUnder(level, floors.indexOf(1));
  for (let triangle = 0; triangle < floors.length; triangle++) {
    if (!floors[triangle]) continue;
    const { minX, minY, maxX, maxY } = cellsUnder(level, triangle);
    bounds.minX = Math.min(bounds.minX, minX);
    bounds.minY = Math.min(bounds.minY, minY);
    bounds.maxX = Math.max(bounds.maxX, maxX);
    bounds.maxY = Math.max(bounds.maxY, maxY);
  }
  return bounds;
}

/** A level one cell wide still costs whole tiles. */
function checkSize({ settings: { cellSize, tileCells } }: Level, columns: number, rows: number): void {
  if (Math.max(columns, tileCells) * Math.max(rows, tileCells) <= MAX_CELLS) return;
  throw new CallError(
    'tooLarge',
    `the level's floors span ${columns} by ${rows} cells of ${cellSize}, over the limit of ${MAX_CELLS} cells; ` +
      'if it is not in metres, set scale, or else raise cellSize',
  );
}
