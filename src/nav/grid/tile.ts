// A tile is everything that searches need to know about one sector of 32 by 32 cells, for one movement class and
// body size. Tiles are runs of words in one shared array, and a table says which tile each sector has.

export const SECTOR_SHIFT = 5;
export const SECTOR_SIDE = 1 << SECTOR_SHIFT;
export const SECTOR_MASK = SECTOR_SIDE - 1;

// A tile starts with a word for each cell, row by row. The parts below follow.

/** A word for each row, with bit x set where the cell is open. */
export const OPEN_ROWS = SECTOR_SIDE * SECTOR_SIDE;
/**
 * For each straight direction and each row or column, two words whose top bit is the first cell met:
 * the walls and the cells with a wall right ahead, then the jump points.
 */
export const SCAN_LINES = OPEN_ROWS + SECTOR_SIDE;
export const SCAN_WORDS_PER_DIRECTION = 2 * SECTOR_SIDE;
/** How many separate pieces of open ground the sector has. */
export const REGION_COUNT = SCAN_LINES + 4 * SCAN_WORDS_PER_DIRECTION;
export const HIGHEST_COST = REGION_COUNT + 1;
/** A bit for the first cell of each run from which one can step into the next sector. */
export const EAST_GATES = REGION_COUNT + 2;
export const SOUTH_GATES = REGION_COUNT + 3;
export const CHEAPEST_COST = REGION_COUNT + 4;
/** Where a bare tile's portals start in the layer's. */
export const BARE_PORTALS = REGION_COUNT + 5;
/** Two words that name a tile written for obstacles, since its place is used again. A bare tile has 0. */
const SERIAL = REGION_COUNT + 6;
const SERIAL_RADIX = 1 << 30;
export const TILE_WORDS = REGION_COUNT + 16;

// A cell's word: its cost, then a bit for each legal move, then its region within the sector, then `LEVEL`.
export const MOVES_SHIFT = 8;
export const REGION_SHIFT = 16;
/** Set where every neighbour that can be stepped to costs the same as the cell. */
export const LEVEL = 1 << 26;

export function costOf(word: number): number {
  return word & 255;
}

export function movesOf(word: number): number {
  return (word >> MOVES_SHIFT) & 255;
}

export function regionOf(word: number): number {
  return (word >> REGION_SHIFT) & 1023;
}

export function serialOfTile(words: Int32Array, tile: number): number {
  return words[tile + SERIAL] + words[tile + SERIAL + 1] * SERIAL_RADIX;
}

export function setSerialOfTile(words: Int32Array, tile: number, serial: number): void {
  words[tile + SERIAL] = serial % SERIAL_RADIX;
  words[tile + SERIAL + 1] = Math.trunc(serial / SERIAL_RADIX);
}

export function sectorsAcross(cells: number): number {
  return (cells + SECTOR_MASK) >> SECTOR_SHIFT;
}
