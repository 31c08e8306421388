// Runs along a row or a column 32 cells at a time, to the next jump point: a cell where a wall's corner opens a new
// way, or where the cost changes.
import type { Cells } from '../cells.js';
import { SCAN_LINES, SCAN_WORDS_PER_DIRECTION, SECTOR_MASK, SECTOR_SIDE } from '../tile.js';

/** The steps to the next jump point or, negated, to the last cell before a wall. From a wall it is 0. */
export function jumpStraight(cells: Cells, x: number, y: number, direction: number): number {
  return (direction & 1) === 0 ? jumpAlongRow(cells, x, y, direction) : jumpAlongColumn(cells, x, y, direction);
}

export function jumpAlongRow(cells: Cells, x: number, y: number, direction: number): number {
  const step = 1 - direction;
  return scan(cells, cells.sectorAt(x, y), step, direction, y, x ^ (step >> 1));
}

export function jumpAlongColumn(cells: Cells, x: number, y: number, direction: number): number {
  const step = 2 - direction;
  return scan(cells, cells.sectorAt(x, y), step * cells.sectorColumns, direction, x, y ^ (step >> 1));
}

/** `along` counts in the direction of travel. */
function scan(
  cells: Cells,
  firstSector: number,
  sectorStep: number,
  direction: number,
  line: number,
  along: number,
): number {
  const { words, table } = cells;
  const offset = SCAN_LINES + direction * SCAN_WORDS_PER_DIRECTION + 2 * (line & SECTOR_MASK);
  let at = table[firstSector] + offset;
  let jumps = (words[at + 1] << along) & 0x7fff_ffff;
  let stops = (words[at] << along) | jumps;
  let passed = 0 - (stops === 0 ? along & SECTOR_MASK : 0);
  // The map's edge counts as a wall, so this ends before it leaves the table.
  for (let sector = firstSector + sectorStep; stops === 0; sector += sectorStep) {
    at = table[sector] + offset;
    jumps = words[at + 1];
    stops = words[at] | jumps;
    passed += SECTOR_SIDE;
  }
  const within = Math.clz32(stops);
  return jumps << within < 0 ? passed + within : 0 - passed - within;
}
