// Between the map's space and Recast's, for one tile.

import { CallError } from '../../core/errors.js';
import { clamp } from '../../core/geometry.js';
import { roundDown, roundUp } from '../../core/rounding.js';
import { LABELS_PER_COST } from '../../nav/surface/labelled-ground.js';
import type { BakeSettings } from '../../protocol/bake.js';
import type { Triple } from './face-geometry.js';
import { fitRelief } from './fit-relief.js';
import { cornersOf, type Level } from './level.js';
import { MAX_AREAS, MAX_LAYERS, MAX_RADIUS_CELLS, runRecast, type VoxelSettings } from './recast-tile.js';
import { Steps } from './steps.js';
import type { Tile } from './tiles.js';
import { TrueHeights } from './true-heights.js';

/** Points are positions, counter-clockwise. */
export interface BakedPolygon {
  readonly corners: Triple[];
  /** Three points a triangle. */
  readonly detail: Triple[];
  readonly cost: number;
  readonly type: number;
}

/** Beyond the radius, a tile must see this far into its neighbours for their edges to agree. */
const BORDER_MARGIN_CELLS = 3;
/** Any less, and a slanting wall comes out as a staircase. */
const DEFAULT_EDGE_ERROR_CELLS = 1.3;
const DEFAULT_DETAIL_SPACING_CELLS = 6;
/** Recast's least body, in layers. */
const MIN_BODY_LAYERS = 3;

export function voxelSettings(settings: BakeSettings, radius: number): VoxelSettings {
  const { cellSize, cellHeight, maxEdgeError, detailSpacing, detailError = cellHeight } = settings;
  const radiusCells = roundUp(radius / cellSize);
  if (radiusCells > MAX_RADIUS_CELLS) {
    throw new CallError(
      'tooLarge',
      `a radius of ${radius} is over ${MAX_RADIUS_CELLS} cells of ${cellSize}; raise cellSize`,
    );
  }
  const cellsIn = (area: number): number => Math.min(Math.round(area / (cellSize * cellSize)), 2 ** 30);
  const spacingCells = detailSpacing === undefined ? DEFAULT_DETAIL_SPACING_CELLS : detailSpacing / cellSize;
  return {
    tileCells: settings.tileCells,
    borderCells: radiusCells + BORDER_MARGIN_CELLS,
    radiusCells,
    layerCells: cellHeight / cellSize,
    bodyLayers: Math.max(roundUp(settings.bodyHeight / cellHeight), MIN_BODY_LAYERS),
    climbLayers: Math.min(roundDown(settings.climb / cellHeight), MAX_LAYERS),
    riserLayers: Math.min(roundUp(settings.climb / cellHeight), MAX_LAYERS),
    minIslandCells: cellsIn(settings.minIslandArea),
    mergeRegionCells: cellsIn(settings.mergeRegionArea),
    maxEdgeCells: Math.min(Math.ceil(settings.maxEdgeLength / cellSize), 2 * settings.tileCells),
    edgeErrorCells: maxEdgeError === undefined ? DEFAULT_EDGE_ERROR_CELLS : maxEdgeError / cellSize,
    // There is one height a cell. Recast crashes on a spacing of 0, and one longer than any edge takes no samples either.
    detailSpacingCells: clamp(spacingCells || Infinity, 1, 2 * settings.tileCells),
    detailErrorCells: detailError / cellSize,
  };
}

/** `floors` is 1 for each of the level's triangles that can be walked on. */
export function bakeTile(
  level: Level,
  floors: Uint8Array,
  tile: Tile,
  settings: VoxelSettings,
): { polygons: BakedPolygon[]; faults: string[] } {
  const ownFloors = tile.triangles.filter((triangle) => floors[triangle]);
  const kinds = listKinds(level, ownFloors);
  const { base, layerCount } = findLayers(level, ownFloors, settings);
  const areas = Uint8Array.from(tile.triangles, (triangle) =>
    floors[triangle] ? kinds.indexOf(kindOf(level, triangle)) + 1 : 0,
  );
  const heights = new TrueHeights(level, tile, ownFloors);
  const [corners, steps] = [cornersInCells(level, tile, base), new Steps(level, heights, base)];
  const { polygons, faults } = runRecast({ corners, areas, layerCount, steps }, settings);
  const toPosition = ([column, height, row]: Triple): Triple =>
    heights.positionUnder(column, row, base + height * level.settings.cellSize);
  return {
    polygons: polygons.map(({ area, corners, detail }) => {
      const positions = corners.map(toPosition);
      return {
        corners: positions,
        detail: fitRelief(heights, level.settings, positions, detail.map(toPosition)),
        cost: Math.floor(kinds[area - 1] / LABELS_PER_COST),
        type: kinds[area - 1] % LABELS_PER_COST,
      };
    }),
    faults,
  };
}

function kindOf({ costs, types }: Level, triangle: number): number {
  return costs[triangle] * LABELS_PER_COST + types[triangle];
}

/** The pairs of cost and type, cheapest first, so that mud laid over a floor wins. */
function listKinds(level: Level, floors: readonly number[]): number[] {
  const kinds = [...new Set(floors.map((floor) => kindOf(level, floor)))].sort((first, second) => first - second);
  if (kinds.length <= MAX_AREAS) return kinds;
  throw new CallError('tooLarge', `${kinds.length} terrain types meet in a tile, over ${MAX_AREAS}; lower tileCells`);
}

/** From under the lowest floor to a body above the highest. All tiles' layers line up. */
function findLayers(
  level: Level,
  floors: readonly number[],
  { bodyLayers }: VoxelSettings,
): { base: number; layerCount: number } {
  const { cellHeight } = level.settings;
  let [lowest, highest] = [Infinity, -Infinity];
  for (const [, , height] of floors.flatMap((floor) => cornersOf(level, floor))) {
    lowest = Math.min(lowest, height);
    highest = Math.max(highest, height);
  }
  // Round heights then lie in the middle of a layer, where no rounding error moves them to the next.
  const base = (Math.floor(lowest / cellHeight) - 1.5) * cellHeight;
  const layerCount = Math.ceil((highest - base) / cellHeight) + bodyLayers + 1;
  if (layerCount <= MAX_LAYERS) return { base, layerCount };
  throw new CallError(
    'tooLarge',
    `the floors and a body span ${layerCount} cells of height ${cellHeight}, over ${MAX_LAYERS}; set scale or raise cellHeight`,
  );
}

function cornersInCells(level: Level, { column, row, triangles }: Tile, base: number): Float32Array {
  const { cellSize } = level.settings;
  const corners = new Float32Array(9 * triangles.length);
  let at = 0;
  for (const triangle of triangles) {
    for (const [x, y, height] of cornersOf(level, triangle)) {
      corners[at++] = x / cellSize - column;
      corners[at++] = (height - base) / cellSize;
      corners[at++] = y / cellSize - row;
    }
  }
  return corners;
}
