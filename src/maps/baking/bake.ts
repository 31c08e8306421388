// From level geometry to the navmesh of one size class.

import { setImmediate } from 'node:timers/promises';
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { BuiltSurface } from '../../nav/surface/build-surface.js';
import { adviseOn } from './advice.js';
import { bakeTile, checkTile, voxelSettings } from './bake-tile.js';
import { storeSurface } from './file/baked-file.js';
import { findFloors, type Level, rankKinds } from './level.js';
import { loadRecast } from './recast-tile.js';
import { withoutSmallIslands } from './small-islands.js';
import { stitchTiles } from './stitch.js';
import { type BakeOptions, bakeTiles } from './tile-threads.js';
import { planTiles, type TilePlan, tileOf } from './tiles.js';

export { type Level, levelFromSoup } from './level.js';
export type { BakeOptions } from './tile-threads.js';

const MAX_FAULTS_TOLD = 5;
/** Fewer cells would need a polygon for every few of them to reach the limit on bytes, so they are not sampled. */
const MIN_SAMPLED_CELLS = 32_000_000;
/** A sample is one tile in so many, up to a count that gives the size to within a quarter on uneven land. */
const [TILES_PER_SAMPLE, MAX_SAMPLES] = [40, 64];
/** Its multiples spread evenly over any range, and fall in with no pattern of the level's. */
const GOLDEN_SHARE = (Math.sqrt(5) - 1) / 2;

export async function bakeSurface(level: Level, radius: number, options: BakeOptions = {}): Promise<BuiltSurface> {
  const plan = checkedPlan(level, radius);
  const tiles = await bakeTiles({ ...level, ranking: rankKinds(level) }, plan, radius, options);
  const placed = tiles.map(({ surface }, index) => ({ ...tileOf(plan, index), surface }));
  // Recast keeps the small islands that touch a tile's border, such as a pillar's top.
  const surface = withoutSmallIslands(stitchTiles(placed, level), level.settings.minIslandArea);
  const isEmpty = surface.costs.length === 0;
  const faults = isEmpty ? [] : tiles.flatMap(({ faults }) => faults).slice(0, MAX_FAULTS_TOLD);
  return { surface, warnings: [...adviseOn(level, radius, isEmpty), ...faults] };
}

/** Throws now what baking these size classes would throw in the end. Their size is foretold from a sample of the tiles. */
export async function checkBake(level: Level, radii: readonly number[], otherBytes = 0): Promise<void> {
  const plans = radii.map((radius) => checkedPlan(level, radius));
  let bytes = otherBytes;
  if (radii.length * plans[0].count * level.settings.tileCells ** 2 >= MIN_SAMPLED_CELLS)
    for (const [sizeClass, plan] of plans.entries()) bytes += await leastBytesOf(level, plan, radii[sizeClass]);
  checkBakedBytes(bytes, 'at least');
}

export function checkBakedBytes(bytes: number, certainty: 'at least' | 'in all'): void {
  if (bytes <= LIMITS.bakedBytes) return;
  throw new CallError(
    'tooLarge',
    `the bake comes to ${Math.round(bytes)} bytes ${certainty}, over the limit bakedBytes of ${LIMITS.bakedBytes}; ` +
      'use fewer radii, or raise cellSize or detailError',
  );
}

function checkedPlan(level: Level, radius: number): TilePlan {
  const settings = voxelSettings(level.settings, radius);
  const floors = findFloors(level);
  const plan = planTiles(level, floors, radius);
  for (let index = 0; index < plan.count; index++) checkTile(level, floors, tileOf(plan, index), settings);
  return plan;
}

/** Two standard errors under the sample's estimate, so that a bake that would fit is hardly ever refused. */
async function leastBytesOf(level: Level, plan: TilePlan, radius: number): Promise<number> {
  const count = Math.min(Math.floor(plan.count / TILES_PER_SAMPLE), MAX_SAMPLES);
  if (count < 2) return 0;
  const sizes: number[] = [];
  for (let sample = 1; sample <= count; sample++) {
    await Promise.all([loadRecast(), setImmediate()]);
    const { surface } = bakeTile(level, tileOf(plan, Math.floor(((sample * GOLDEN_SHARE) % 1) * plan.count)), radius);
    sizes.push(storeSurface(surface).byteLength);
  }
  const mean = sizes.reduce((sum, size) => sum + size) / count;
  const variance = sizes.reduce((sum, size) => sum + (size - mean) ** 2, 0) / (count - 1);
  return plan.count * Math.max(mean - 2 * Math.sqrt(variance / count), 0);
}
