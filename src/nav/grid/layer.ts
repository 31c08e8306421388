import { sharedArray } from '../../core/arrays.js';
import { bitCount } from '../../core/bits.js';
import { runToEnd, type Steps } from '../../core/steps.js';
import { WALL } from '../obstacles/obstacle.js';
import { Cells } from './cells.js';
import { buildBarePortals } from './hierarchy/portal-graph.js';
import { findIslands } from './islands.js';
import { buildLandmarks, type Landmarks } from './landmarks.js';
import { type LayerRecipe, sectorCosts } from './sector-costs.js';
import { CHEAPEST_COST, HIGHEST_COST, OPEN_ROWS, SECTOR_SIDE, sectorsAcross, TILE_WORDS } from './tile.js';
import { writeTile } from './write-tile.js';

/** The bare map as one movement class and body size finds it, with its search index. All its arrays are shared. */
export interface GridLayer {
  readonly width: number;
  readonly height: number;
  readonly size: number;
  /** Where each sector's tile starts in the layer's words. */
  readonly bareTable: Int32Array;
  readonly cheapestCost: number;
  /** Whether all its open cells have the same cost. */
  readonly uniform: boolean;
  readonly landmarks: Landmarks;
  /** The portals of the bare tiles. */
  readonly portals: Int32Array;
}

export interface BuiltGridLayer {
  readonly kind: 'grid';
  readonly recipe: LayerRecipe;
  readonly layer: GridLayer;
  /** The bare tiles, then spare capacity for worlds' own. */
  readonly words: Int32Array;
  readonly usedWords: number;
  readonly islands: number;
  readonly area: number;
}

export function buildGridLayer(recipe: LayerRecipe, landmarkCount: number): BuiltGridLayer {
  const { width, height } = recipe.source;
  // The spare capacity lets one world cover the whole map before the array must grow.
  const words = sharedArray(Int32Array, (2 * sectorCountOf(recipe) + SECTOR_SIDE) * TILE_WORDS);
  const bareTable = sharedArray(Int32Array, sectorCountOf(recipe));
  const usedWords = runToEnd(writeBareTiles(recipe, words, bareTable));
  const cells = new Cells(width, height, words, bareTable);
  const { cheapestCost, uniform } = costRangeOf(words, bareTable);
  const islands = findIslands(cells);
  const landmarks = runToEnd(buildLandmarks(cells, islands, cheapestCost, landmarkCount));
  const portals = buildBarePortals(cells);
  const layer = { width, height, size: recipe.size, bareTable, cheapestCost, uniform, landmarks, portals };
  return { kind: 'grid', recipe, layer, words, usedWords, islands: islands.count, area: countOpenCells(cells) };
}

/** Only the landmarks of such a layer. */
export function* measureLandmarks(recipe: LayerRecipe, count: number): Steps<Landmarks> {
  const [words, table] = [new Int32Array(sectorCountOf(recipe) * TILE_WORDS), new Int32Array(sectorCountOf(recipe))];
  yield* writeBareTiles(recipe, words, table);
  const cells = new Cells(recipe.source.width, recipe.source.height, words, table);
  return yield* buildLandmarks(cells, findIslands(cells), costRangeOf(words, table).cheapestCost, count);
}

export function costRangeOf(words: Int32Array, table: Int32Array): Pick<GridLayer, 'cheapestCost' | 'uniform'> {
  let [cheapestCost, highestCost] = [WALL, 0];
  for (const tile of table) {
    cheapestCost = Math.min(cheapestCost, words[tile + CHEAPEST_COST]);
    highestCost = Math.max(highestCost, words[tile + HIGHEST_COST]);
  }
  return { cheapestCost, uniform: cheapestCost >= highestCost };
}

function sectorCountOf({ source }: LayerRecipe): number {
  return sectorsAcross(source.width) * sectorsAcross(source.height);
}

/** Returns how many of the words it has used. */
function* writeBareTiles(recipe: LayerRecipe, words: Int32Array, bareTable: Int32Array): Steps<number> {
  const columns = sectorsAcross(recipe.source.width);
  const featurelessTiles = new Map<number, number>();
  let usedWords = 0;
  for (let sector = 0; sector < bareTable.length; sector++) {
    yield;
    const costs = sectorCosts(recipe, sector % columns, Math.floor(sector / columns), []);
    const featureless = costs.every((cost) => cost === costs[0]);
    const twin = featureless ? featurelessTiles.get(costs[0]) : undefined;
    bareTable[sector] = twin ?? usedWords;
    if (twin !== undefined) continue;
    if (featureless) featurelessTiles.set(costs[0], usedWords);
    writeTile(costs, words, usedWords);
    usedWords += TILE_WORDS;
  }
  return usedWords;
}

function countOpenCells({ words, table }: Cells): number {
  let count = 0;
  for (const tile of table) for (let y = 0; y < SECTOR_SIDE; y++) count += bitCount(words[tile + OPEN_ROWS + y]);
  return count;
}
