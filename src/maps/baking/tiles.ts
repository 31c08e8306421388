// Cuts a level into squares that are baked apart, so that any thread can bake one and memory does not grow with the level.
import { sharedArray } from '../../core/arrays.js';
import { CallError } from '../../core/errors.js';
import type { Box } from '../../core/geometry.js';
import { type Baking, borderCellsOf, type TileCorner, tileReachOf } from '../../nav/surface/baking.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import type { BakeSettings } from '../../protocol/bake.js';
import { findFloors, type Level } from './level.js';

export interface Tile extends TileCorner {
  /** At least those that reach into the tile or its border. */
  readonly triangles: Iterable<number>;
}

/** The tiles that have any floor, along a Z curve. It is plain data in shared memory. */
export interface TilePlan {
  readonly count: number;
  /** By tile: its column and its row. */
  readonly corners: Float64Array;
  /** Where each tile's list starts in `triangles` and, after the last, where it ends. */
  readonly firstTriangles: Int32Array;
  readonly triangles: Int32Array;
}

/** A square of 12 km at the default cell size, which takes a core an hour. */
const MAX_CELLS = 4_000_000_000;
/** Each keeps some kilobytes until the tiles are joined. */
const MAX_TILES = 300_000;
/** Of triangles in tiles' lists. Real levels have under two for each triangle, and each takes some microseconds. */
const MAX_LISTED = 100_000_000;
/** Along an axis of more tiles than this, they count from zero, so that a level that grows keeps the tiles that it had. */
const MAX_FITTED_TILES = 6;

export function tileGridOf(level: Level): TileCorner {
  return gridOver(floorBounds(level, findFloors(level)), level.settings);
}

/** In the map's space: no triangle outside this box bears on the tile. */
export function reachOfTile({ settings }: Pick<Baking, 'settings'>, { column, row }: TileCorner, radius: number): Box {
  const { cellSize, tileCells } = settings;
  const reach = tileReachOf(settings, radius);
  const [minX, minY, side] = [column * cellSize - reach, row * cellSize - reach, tileCells * cellSize + 2 * reach];
  return { minX, minY, maxX: minX + side, maxY: minY + side };
}

export function bearsOn(level: Level, triangle: number, tile: TileCorner, radius: number): boolean {
  const { minX, minY, maxX, maxY } = tilesReached(cellsUnder(level, triangle), tile, level.settings, radius);
  return minX <= 0 && maxX >= 0 && minY <= 0 && maxY >= 0;
}

export function planTiles(level: Level, floors: Uint8Array, radius: number): TilePlan {
  const { settings } = level;
  const bounds = floorBounds(level, floors);
  const grid = gridOver(bounds, settings);
  const across = Math.floor((bounds.maxX - grid.column) / settings.tileCells) + 1;
  const down = Math.floor((bounds.maxY - grid.row) / settings.tileCells) + 1;
  checkSize(settings, bounds, across * down);
  const visitAll = (visit: (triangle: number, square: number) => void): void => {
    for (let triangle = 0; triangle < floors.length; triangle++) {
      const { minX, minY, maxX, maxY } = tilesReached(cellsUnder(level, triangle), grid, settings, radius);
      for (let y = Math.max(minY, 0); y <= Math.min(maxY, down - 1); y++)
        for (let x = Math.max(minX, 0); x <= Math.min(maxX, across - 1); x++) visit(triangle, y * across + x);
    }
  };

  const [counts, hasFloor] = [new Int32Array(across * down), new Uint8Array(across * down)];
  let listed = 0;
  visitAll((triangle, square) => {
    counts[square]++;
    hasFloor[square] |= floors[triangle];
    if (++listed > MAX_LISTED)
      throw tooLarge(`its triangles lie over more than ${MAX_LISTED} tiles in all`, 'tileCells');
  });
  const squares = alongZCurve(across, down).filter((square) => hasFloor[square]);
  const corners = sharedArray(Float64Array, 2 * squares.length);
  const firstTriangles = sharedArray(Int32Array, squares.length + 1);
  const nextFree = new Int32Array(counts.length);
  for (const [tile, square] of squares.entries()) {
    corners[2 * tile] = grid.column + (square % across) * settings.tileCells;
    corners[2 * tile + 1] = grid.row + Math.floor(square / across) * settings.tileCells;
    nextFree[square] = firstTriangles[tile];
    firstTriangles[tile + 1] = firstTriangles[tile] + counts[square];
  }
  const triangles = sharedArray(Int32Array, firstTriangles[squares.length]);
  visitAll((triangle, square) => {
    if (hasFloor[square]) triangles[nextFree[square]++] = triangle;
  });
  return { count: squares.length, corners, firstTriangles, triangles };
}

export function tileOf({ corners, firstTriangles, triangles }: TilePlan, tile: number): Tile {
  const own = triangles.subarray(firstTriangles[tile], firstTriangles[tile + 1]);
  return { column: corners[2 * tile], row: corners[2 * tile + 1], triangles: own };
}

/** The first and last cells of a triangle's bounding box. */
export function cellsUnder({ vertices, triangles, settings: { cellSize } }: Level, triangle: number): Box {
  const first = VECTOR_SIZE * triangles[3 * triangle];
  const second = VECTOR_SIZE * triangles[3 * triangle + 1];
  const third = VECTOR_SIZE * triangles[3 * triangle + 2];
  return {
    minX: Math.floor(Math.min(vertices[first], vertices[second], vertices[third]) / cellSize),
    minY: Math.floor(Math.min(vertices[first + 1], vertices[second + 1], vertices[third + 1]) / cellSize),
    maxX: Math.floor(Math.max(vertices[first], vertices[second], vertices[third]) / cellSize),
    maxY: Math.floor(Math.max(vertices[first + 1], vertices[second + 1], vertices[third + 1]) / cellSize),
  };
}

/** The first and last cells of the floors. With none, it is the cell at zero. */
export function floorBounds(level: Level, floors: Uint8Array): Box {
  if (!floors.includes(1)) return { minX: 0, minY: 0, maxX: 0, maxY: 0 };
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
export function checkCells({ cellSize, tileCells }: BakeSettings, bounds: Box, most: number): void {
  const [columns, rows] = [bounds.maxX - bounds.minX + 1, bounds.maxY - bounds.minY + 1];
  if (Math.max(columns, tileCells) * Math.max(rows, tileCells) <= most) return;
  throw tooLarge(`its floors span ${columns} by ${rows} cells of ${cellSize}, over ${most} cells`, 'cellSize');
}

function checkSize(settings: BakeSettings, bounds: Box, tiles: number): void {
  checkCells(settings, bounds, MAX_CELLS);
  if (tiles > MAX_TILES) throw tooLarge(`its floors span ${tiles} tiles, over ${MAX_TILES}`, 'tileCells');
}

function tooLarge(cause: string, setting: keyof BakeSettings): CallError {
  return new CallError(
    'tooLarge',
    `the level is too large: ${cause}; set scale to the metres in its unit, or raise ${setting}`,
  );
}

function gridOver({ minX, minY, maxX, maxY }: Box, { tileCells }: BakeSettings): TileCorner {
  const start = (first: number, last: number): number =>
    (last - first < MAX_FITTED_TILES * tileCells ? first : Math.floor(first / tileCells) * tileCells) + 0;
  return { column: start(minX, maxX), row: start(minY, maxY) };
}

/** The first and last tiles, counted from `grid`, whose borders reach a box of cells. */
function tilesReached(cells: Box, grid: TileCorner, settings: BakeSettings, radius: number): Box {
  const reach = borderCellsOf(settings, radius) + 1;
  return {
    minX: Math.floor((cells.minX - grid.column - reach) / settings.tileCells),
    minY: Math.floor((cells.minY - grid.row - reach) / settings.tileCells),
    maxX: Math.floor((cells.maxX - grid.column + reach) / settings.tileCells),
    maxY: Math.floor((cells.maxY - grid.row + reach) / settings.tileCells),
  };
}

/** Squares that are near in this order are near on the ground, and so are the polygons of a run. */
function alongZCurve(across: number, down: number): number[] {
  const squares: number[] = [];
  const visit = (x: number, y: number, side: number): void => {
    if (x >= across || y >= down) return;
    if (side === 1) return void squares.push(y * across + x);
    for (let quarter = 0; quarter < 4; quarter++)
      visit(x + ((quarter & 1) * side) / 2, y + ((quarter >> 1) * side) / 2, side / 2);
  };
  visit(0, 0, 2 ** (32 - Math.clz32(Math.max(across, down))));
  return squares;
}
