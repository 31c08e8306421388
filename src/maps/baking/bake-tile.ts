// From the triangles round one tile to its surface, by way of Recast's space.

import { CallError, within } from '../../core/errors.js';
import { clamp } from '../../core/geometry.js';
import { roundDown, roundUp } from '../../core/rounding.js';
import { toGamePoint } from '../../nav/map-transform.js';
import type { Surface } from '../../nav/mesh/surface.js';
import type { TileCorner } from '../../nav/surface/baking.js';
import { borderCellsOf, MAX_LAYERS } from '../../nav/surface/baking.js';
import { buildSurface } from '../../nav/surface/build-surface.js';
import { LABELS_PER_COST } from '../../nav/surface/labelled-ground.js';
import { heightOf } from '../../nav/surface/shape.js';
import type { BakeSettings } from '../../protocol/bake.js';
import type { Triple } from './face-geometry.js';
import { findFloors, kindOf, type Level } from './level.js';
import { MAX_AREAS, MAX_RADIUS_CELLS, runRecast, type VoxelSettings } from './recast-tile.js';
import { fitRelief } from './relief/fit-relief.js';
import { ReliefBuilder } from './relief/relief-builder.js';
import { withoutSmallIslands } from './small-islands.js';
import { StackedFloors } from './stacked-floors.js';
import { Steps } from './steps.js';
import { excerptOf } from './tile-input.js';
import type { Tile } from './tiles.js';
import { TrueHeights } from './true-heights.js';

export interface BakedTile {
  /** Its edges along the tile's sides are walls. */
  readonly surface: Surface;
  readonly faults: string[];
}

/** Raise it with any change to what a tile is baked to, so that no cache of earlier tiles is used. */
export const TILE_REVISION = 2;
/** In cells. Corners lie on the grid of cells, so those that differ at all differ by far more. */
export const WELD_CELLS = 0.005;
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
    borderCells: borderCellsOf(settings, radius),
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

/** A pure function of the triangles that bear on the tile, in any order. `loadRecast` must have been awaited. */
export function bakeTile(level: Level, tile: Tile, radius: number): BakedTile {
  return bakeExcerpt(excerptOf(level, tile, radius), tile, radius);
}

/** The same for a level that is the tile's `excerptOf`. */
export function bakeExcerpt(level: Level, tile: TileCorner, radius: number): BakedTile {
  const { cellSize, tileCells, climb, minIslandArea } = level.settings;
  const location = describeTile(level, tile, 0);
  const { polygons, faults } = within(location, () =>
    tracePolygons(level, tile, voxelSettings(level.settings, radius)),
  );
  const faces = new ReliefBuilder();
  for (const { corners, detail } of polygons) faces.add(corners, detail, '');
  const { soup, relief } = faces.finish(String);
  // Its warnings would be about slivers of Recast's making, which the level's author cannot mend.
  const { surface } = buildSurface(soup, {
    weld: WELD_CELLS * cellSize,
    polygons: level.polygons,
    costs: Uint8Array.from(polygons, ({ kind }) => Math.floor(kind / LABELS_PER_COST)),
    types: Uint8Array.from(polygons, ({ kind }) => kind % LABELS_PER_COST),
    relief,
    climb,
    describe: String,
  });
  const isOnSide = (at: number, first: number): boolean =>
    at === first * cellSize || at === (first + tileCells) * cellSize;
  return {
    surface: withoutSmallIslands(surface, minIslandArea, (x, y) => isOnSide(x, tile.column) || isOnSide(y, tile.row)),
    faults: faults.slice(0, 1).map((fault) => `${location} may have gaps: ${fault}`),
  };
}

/** Throws if the tile is over one of Recast's limits. `floors` is 1 for each triangle that can be walked on. */
export function checkTile(level: Level, floors: Uint8Array, tile: Tile, settings: VoxelSettings): void {
  const ownFloors = Array.from(tile.triangles).filter((triangle) => floors[triangle]);
  within(describeTile(level, tile, ownFloors[0]), () => [
    listKinds(level, ownFloors),
    findLayers(level, ownFloors, settings),
  ]);
}

/** It is said to be at the height of one of its triangles. */
function describeTile(level: Level, { column, row }: TileCorner, triangle: number): string {
  const { cellSize, tileCells } = level.settings;
  const [x, y] = [column, row].map((cell) => (cell + tileCells / 2) * cellSize);
  const point = toGamePoint(level.transform, [x, y, level.vertices[3 * level.triangles[3 * triangle] + 2] ?? 0], 0);
  return `the tile round (${point.map((value) => Number(value.toFixed(3))).join(', ')})`;
}

/** Points are positions, counter-clockwise, and `detail` has three a triangle. */
function tracePolygons(
  level: Level,
  tile: TileCorner,
  settings: VoxelSettings,
): { polygons: { corners: Triple[]; detail: Triple[]; kind: number }[]; faults: string[] } {
  const floors = findFloors(level);
  const ownFloors = Array.from(floors.keys()).filter((triangle) => floors[triangle]);
  if (ownFloors.length === 0) return { polygons: [], faults: [] };
  const kinds = listKinds(level, ownFloors);
  const { base, layerCount } = findLayers(level, ownFloors, settings);
  const areas = floors.map((isFloor, triangle) => (isFloor ? kinds.indexOf(kindOf(level, triangle)) + 1 : 0));
  const heights = new TrueHeights(level, tile, ownFloors);
  const [corners, steps] = [cornersInCells(level, tile, base), new Steps(level, heights, base)];
  const stacked = new StackedFloors(level, heights, base, kinds, areas);
  const { polygons, faults } = runRecast({ corners, areas, layerCount, steps, stacked }, settings);
  const toPosition = ([column, height, row]: Triple): Triple =>
    heights.positionUnder(column, row, base + height * level.settings.cellSize);
  return {
    polygons: polygons.map(({ area, corners, detail }) => {
      const positions = corners.map(toPosition);
      const fitted = fitRelief(heights, level.settings, positions, detail.map(toPosition));
      return { corners: positions, detail: fitted, kind: kinds[area - 1] };
    }),
    faults,
  };
}

/** Cheapest first, so that Recast gives a cell that two floors share to the costlier. */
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
  for (const floor of floors) {
    for (let corner = 3 * floor; corner < 3 * floor + 3; corner++) {
      lowest = Math.min(lowest, heightOf(level.vertices, level.triangles[corner]));
      highest = Math.max(highest, heightOf(level.vertices, level.triangles[corner]));
    }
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

/** An excerpt's vertices are its triangles' corners in order. */
function cornersInCells(
  { vertices, settings: { cellSize } }: Level,
  { column, row }: TileCorner,
  base: number,
): Float32Array {
  const corners = new Float32Array(vertices.length);
  for (let at = 0; at < corners.length; at += 3) {
    corners[at] = vertices[at] / cellSize - column;
    corners[at + 1] = (vertices[at + 2] - base) / cellSize;
    corners[at + 2] = vertices[at + 1] / cellSize - row;
  }
  return corners;
}
