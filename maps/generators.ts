import { LIMITS } from '../src/core/limits.js';
import { seededRandom } from '../src/core/random.js';
import { drawBattlefield } from './battlefield.js';
import { drawDungeon } from './dungeon.js';
import { drawMaze } from './maze.js';

export const MAP_KINDS = ['battlefield', 'dungeon', 'maze'] as const;
export type MapKind = (typeof MAP_KINDS)[number];

/** Below the least there is no space for four bases; above the greatest the server takes no grid. */
export const SIZE_CELLS = { min: 32, max: LIMITS.gridSide };
/** `seededRandom` reads 32 bits, so a greater seed would repeat a lesser one. */
export const SEEDS = { min: 0, max: 0xffff_ffff };

const DRAWERS = { battlefield: drawBattlefield, dungeon: drawDungeon, maze: drawMaze };

/** A square map in Moving AI letters. The same arguments give the same rows on every machine and Node version. */
export function generateRows(kind: MapKind, size: number, seed: number): string[] {
  checkWhole('size', size, SIZE_CELLS);
  checkWhole('seed', seed, SEEDS);
  return DRAWERS[kind](seededRandom(seed), size).rows();
}

/** The text of a Moving AI `.map` file. */
export function toMovingAi(rows: readonly string[]): string {
  return `type octile\nheight ${rows.length}\nwidth ${rows[0].length}\nmap\n${rows.join('\n')}\n`;
}

function checkWhole(name: string, value: number, { min, max }: { min: number; max: number }): void {
  if (Number.isInteger(value) && value >= min && value <= max) return;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}, not ${value}`);
}
