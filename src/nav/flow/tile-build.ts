// Turns a recipe into a tile.
import { lowestBit } from '../../core/bits.js';
import { lengthOf } from '../../core/geometry.js';
import { SECTOR_SIDE } from '../grid/tile.js';
import { FastMarcher } from './eikonal.js';
import { headingAlong } from './eikonal-heading.js';
import * as layout from './tile-layout.js';
import { slabOf, type TileView, wordOf } from './tile-memory.js';
import type { Recipe } from './tile-recipe.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { BEYOND, BORDER_CELLS, MAX_VALUE, IN_SIGHT, IS_WALL, NO_VALUE, OPEN } = layout;
const { RIMMED, RIMMED_CELLS, STEP_PARTS, STEP_SHIFT, VALUE_PARTS, rimmedCell } = layout;
const SIDE = SECTOR_SIDE;

/** Made when a thread builds its first tile. */
let threadMarcher: FastMarcher | undefined;

export function buildTile(recipe: Recipe, view: TileView, tile: number): void {
  const slab = slabOf(view, tile);
  const start = wordOf(tile);
  slab[start + layout.KEY_LOW] = recipe.keyLow;
  slab[start + layout.KEY_HIGH] = recipe.keyHigh;
  slab.set(recipe.words, start + layout.RECIPE);

  threadMarcher ??= new FastMarcher(RIMMED, RIMMED);
  const marcher = threadMarcher;
  marcher.reset(recipe.words[layout.CHEAPEST_COST]);
  layGround(marcher, recipe);
  settleSources(marcher, recipe);
  spreadFromSources(marcher, recipe);
  spreadFromSeeds(marcher, recipe);
  marcher.start();
  marcher.advance(RIMMED_CELLS);
  writeRim(recipe, slab, start + layout.CELLS);
  writeCells(marcher, recipe, slab, start + layout.CELLS);
}

function layGround(marcher: FastMarcher, { words, costs }: Recipe): void {
  marcher.values.fill(Infinity);
  for (let y = 0; y < SIDE; y++) {
    const open = words[OPEN + y + 1];
    marcher.layRun(rimmedCell(0, y), open, words[layout.CHEAPEST_COST]);
    if (words[layout.HAS_COSTS] === 0) continue;
    for (let bits = open; bits !== 0; bits &= bits - 1) {
      const x = lowestBit(bits);
      if (costs[y * SIDE + x] !== 0) marcher.layCell(rimmedCell(x, y), costs[y * SIDE + x]);
    }
  }
}

/** A cell in sight has its straight distance, and a goal has nothing to go. */
function settleSources(marcher: FastMarcher, { words, sources }: Recipe): void {
  const { values } = marcher;
  const perLength = words[layout.HAS_SIGHT] === 0 ? 0 : words[layout.CHEAPEST_COST];
  const eyeX = words[layout.EYE_X];
  const eyeY = words[layout.EYE_Y];
  for (let y = 0; y < SIDE; y++) {
    for (let bits = sources[y]; bits !== 0; bits &= bits - 1) {
      const x = lowestBit(bits);
      const cell = rimmedCell(x, y);
      if (marcher.isWaiting(cell)) values[cell] = perLength * lengthOf(eyeX - x, eyeY - y);
    }
  }
}

/** Only those at the edge of a patch have anywhere to spread. */
function spreadFromSources(marcher: FastMarcher, { sources }: Recipe): void {
  for (let y = 0; y < SIDE; y++) {
    const row = sources[y];
    const beside = ((row << 1) | 1) & ((row >> 1) | (1 << 31));
    const enclosed = beside & sources[Math.max(y - 1, 0)] & sources[Math.min(y + 1, SIDE - 1)];
    for (let bits = row & ~enclosed; bits !== 0; bits &= bits - 1) {
      const cell = rimmedCell(lowestBit(bits), y);
      if (marcher.values[cell] < Infinity) marcher.addSource(cell);
    }
  }
}

function spreadFromSeeds(marcher: FastMarcher, { seeds }: Recipe): void {
  for (let at = 0; at < BORDER_CELLS; at++) {
    if (seeds[at] < 0) continue;
    marcher.values[BEYOND[at]] = seeds[at] / VALUE_PARTS;
    marcher.addSource(BEYOND[at]);
  }
}

function writeRim(recipe: Recipe, slab: Int32Array, cells: number): void {
  const write = (cell: number): void => {
    slab[cells + 2 * cell + 1] = recipe.isOpen(cell) ? 0 : IS_WALL;
  };
  for (let along = 0; along < RIMMED; along++) {
    write(along);
    write(RIMMED_CELLS - RIMMED + along);
    write(along * RIMMED);
    write(along * RIMMED + RIMMED - 1);
  }
}

function writeCells(marcher: FastMarcher, { words, sources, costs }: Recipe, slab: Int32Array, cells: number): void {
  const { costs: values, headings } = marcher;
  marcher.read(rimmedCell(0, 0), SIDE, SIDE, VALUE_PARTS);
  const cheapestCost = words[layout.CHEAPEST_COST];
  const hasSight = words[layout.HAS_SIGHT] !== 0;
  const eyeX = words[layout.EYE_X];
  const eyeY = words[layout.EYE_Y];
  for (let y = 0; y < SIDE; y++) {
    const open = words[OPEN + y + 1];
    const sourceBits = sources[y];
    for (let x = 0, cell = y * SIDE, at = cells + 2 * rimmedCell(0, y); x < SIDE; x++, cell++, at += 2) {
      if (values[cell] === Infinity) {
        slab[at] = NO_VALUE;
        slab[at + 1] = (open >> x) & 1 ? 0 : IS_WALL;
        continue;
      }
      slab[at] = Math.min(values[cell] + 0.5, MAX_VALUE);
      if (((sourceBits >> x) & 1) === 0)
        slab[at + 1] = headings[cell] | ((STEP_PARTS * (costs[cell] || cheapestCost)) << STEP_SHIFT);
      else slab[at + 1] = hasSight ? headingAlong(eyeX - x, eyeY - y) | IN_SIGHT : 0;
    }
  }
}
