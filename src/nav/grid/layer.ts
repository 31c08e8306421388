import { sharedArray } from '../../core/arrays.js';
import { WALL } from '../obstacles/obstacle.js';
import { Cells } from './cells.js';
import { buildBarePortals } from './hierarchy/portal-graph.js';
import { findIslands } from './islands.js';
import { buildLandmarks, type Landmarks } from './landmarks.js';
import { type LayerRecipe, sectorCosts } from './sector-costs.js';
import { SECTOR_SIDE, sectorsAcross, TILE_WORDS } from './tile.js';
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
  const { words, usedWords, bareTable } = writeBareTiles(recipe);
  const cells = new Cells(width, height, words, bareTable);
  const { cheapestCost, uniform, openCells } = measureCosts(cells);
  const islands = findIslands(cells);
  const landmarks = buildLandmarks(cells, islands, cheapestCost, landmarkCount);
  const portals = buildBarePortals(cells);
  const layer = { width, height, size: recipe.size, bareTable, cheapestCost, uniform, landmarks, portals };
  return { kind: 'grid', recipe, layer, words, usedWords, islands: islands.count, area: openCells };
}

function writeBareTiles(recipe: LayerRecipe): { words: Int32Array; usedWords: number; bareTable: Int32Array } {
  const columns = sectorsAcross(recipe.source.width);
  const bareTable = sharedArray(Int32Array, columns * sectorsAcross(recipe.source.height));
  // The spare capacity lets one world cover the whole map before the array must grow.
  const words = sharedArray(Int32Array, (2 * bareTable.length + SECTOR_SIDE) * TILE_WORDS);
  const featurelessTiles = new Map<number, number>();
  let usedWords = 0;
  for (let sector = 0; sector < bareTable.length; sector++) {
    const costs = sectorCosts(recipe, sector % columns, Math.floor(sector / columns), []);
    const featureless = costs.every((cost) => cost === costs[0]);
    const twin = featureless ? featurelessTiles.get(costs[0]) : undefined;
    bareTable[sector] = twin ?? usedWords;
    if (twin !== undefined) continue;
    if (featureless) featurelessTiles.set(costs[0], usedWords);
    writeTile(costs, words, usedWords);
    usedWords += TILE_WORDS;
  }
  return { words, usedWords, bareTable };
}

function measureCosts(cells: Cells): { cheapestCost: number; uniform: boolean; openCells: number } {
  let [cheapestCost, highestCost, openCells] = [WALL, 0, 0];
  for (let y = 0; y < cells.height; y++) {
    for (let x = 0; x < cells.width; x++) {
      const cost = cells.costAt(x, y);
      if (cost === WALL) continue;
      cheapestCost = Math.min(cheapestCost, cost);
      highestCost = Math.max(highestCost, cost);
      openCells++;
    }
  }
  return { cheapestCost, uniform: cheapestCost >= highestCost, openCells };
}
