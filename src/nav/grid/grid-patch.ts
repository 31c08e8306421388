import { powerOfTwoFrom } from '../../core/bits.js';
import { addToList } from '../../core/lists.js';
import type { Obstacle } from '../obstacles/obstacle.js';
import { type Patch, SpareWords } from '../obstacles/patch.js';
import { nextPrivateSerial } from '../obstacles/versions.js';
import { Cells } from './cells.js';
import type { GridView } from './grid-terrain.js';
import type { GridLayer } from './layer.js';
import { sectorCostsWith, sectorsReachedBy } from './sector-costs.js';
import { setSerialOfTile, TILE_WORDS } from './tile.js';
import { writeTile } from './write-tile.js';

/** Enough for a few walls that the job thinks of itself. */
const MIN_TILES = 16;

/** The count of tiles is a power of two, so that the words that one patch frees fit another. */
export function gridPatchWords(layer: GridLayer, walls: readonly Obstacle[]): number {
  return TILE_WORDS * powerOfTwoFrom(Math.max(MIN_TILES, wallsBySector(layer, walls).size));
}

export function patchGrid(view: GridView, patch: Patch): GridView {
  const { layer } = view;
  const cells = new Cells(layer.width, layer.height, view.words, view.table);
  const [memory, table] = [new SpareWords(view.words, patch), new Int32Array(view.table)];
  for (const [sector, walls] of wallsBySector(layer, patch.walls)) {
    const [column, row] = [sector % cells.sectorColumns, Math.floor(sector / cells.sectorColumns)];
    table[sector] = memory.allocate(TILE_WORDS);
    writeTile(sectorCostsWith(cells, layer.size, column, row, walls), memory.words, table[sector]);
    setSerialOfTile(memory.words, table[sector], nextPrivateSerial());
  }
  return { ...view, serial: nextPrivateSerial(), table, words: memory.words };
}

function wallsBySector(layer: GridLayer, walls: readonly Obstacle[]): Map<number, Obstacle[]> {
  const bySector = new Map<number, Obstacle[]>();
  for (const wall of walls) for (const sector of sectorsReachedBy(layer, wall)) addToList(bySector, sector, wall);
  return bySector;
}
