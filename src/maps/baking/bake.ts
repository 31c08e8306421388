// From level geometry to the navmesh of one size class.

import { setImmediate } from 'node:timers/promises';
import { within } from '../../core/errors.js';
import { toGamePoint } from '../../nav/map-transform.js';
import type { Surface } from '../../nav/mesh/surface.js';
import { buildSurface } from '../../nav/surface/build-surface.js';
import { adviseOn } from './advice.js';
import { bakeTile, voxelSettings } from './bake-tile.js';
import { findFloors, type Level } from './level.js';
import { loadRecast } from './recast-tile.js';
import { ReliefBuilder } from './relief-builder.js';
import { withoutSmallIslands } from './small-islands.js';
import { cutIntoTiles, type Tile } from './tiles.js';

export { type Level, levelFromSoup } from './level.js';

/** Told how many tiles are baked, and how many there are. */
export type OnProgress = (done: number, total: number) => void;

/** In cells. Corners lie on the grid of cells, so those that differ at all differ by far more. */
const WELD_CELLS = 0.005;
const MAX_FAULTS_TOLD = 5;

export async function bakeSurface(
  level: Level,
  radius: number,
  onProgress?: OnProgress,
): Promise<{ surface: Surface; warnings: string[] }> {
  const { faces, costs, types, faults } = await bakeTiles(level, radius, onProgress);
  const { soup, relief } = faces.finish((face) => `baked polygon ${face}`);
  // Its warnings would be about slivers of Recast's making, which the level's author cannot mend.
  const joined = buildSurface(soup, {
    weld: WELD_CELLS * level.settings.cellSize,
    polygons: level.polygons,
    costs: Uint8Array.from(costs),
    types: Uint8Array.from(types),
    relief,
    climb: level.settings.climb,
    describe: (x, y, height) => describePosition(level, x, y, height),
  });
  const surface = withoutSmallIslands(joined.surface, level.settings.minIslandArea);
  const isEmpty = surface.costs.length === 0;
  const advice = adviseOn(level, radius, isEmpty);
  return {
    surface,
    warnings: isEmpty ? advice : [...advice, ...faults.slice(0, MAX_FAULTS_TOLD)],
  };
}

interface BakedTiles {
  readonly faces: ReliefBuilder;
  /** By face. */
  readonly costs: number[];
  readonly types: number[];
  readonly faults: string[];
}

async function bakeTiles(level: Level, radius: number, onProgress?: OnProgress): Promise<BakedTiles> {
  const settings = voxelSettings(level.settings, radius);
  const floors = findFloors(level);
  const tiles = cutIntoTiles(level, floors, settings.borderCells);
  const baked: BakedTiles = { faces: new ReliefBuilder(), costs: [], types: [], faults: [] };
  for (const [index, tile] of tiles.entries()) {
    await loadRecast(); // Each time, because another bake may have crashed it since the last tile.
    const { polygons, faults } = within(describeTile(level, tile), () => bakeTile(level, floors, tile, settings));
    for (const { corners, detail, cost, type } of polygons) {
      baked.faces.add(corners, detail, '');
      baked.costs.push(cost);
      baked.types.push(type);
    }
    if (faults.length > 0) baked.faults.push(`${describeTile(level, tile)} may have gaps: ${faults[0]}`);
    onProgress?.(index + 1, tiles.length);
    // With no worker threads, the worlds tick on this one.
    await setImmediate();
  }
  return baked;
}

function describeTile(level: Level, { column, row, triangles }: Tile): string {
  const { cellSize, tileCells } = level.settings;
  const height = level.vertices[3 * level.triangles[3 * triangles[0]] + 2];
  const [x, y] = [column, row].map((cell) => (cell + tileCells / 2) * cellSize);
  return `the tile round ${describePosition(level, x, y, height)}`;
}

function describePosition({ transform }: Level, ...position: [number, number, number]): string {
  const point = toGamePoint(transform, position, 0);
  return `(${point.map((value) => Number(value.toFixed(3))).join(', ')})`;
}
