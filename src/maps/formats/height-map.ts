// A grid from a height map. Steep cells are cliffs, and gentler ones cost more than the flat.

import { sharedArray } from '../../core/arrays.js';
import { CallError } from '../../core/errors.js';
import { lengthOf } from '../../core/geometry.js';
import { LIMITS } from '../../core/limits.js';
import { FLOAT32_ERROR, isAtMost } from '../../core/rounding.js';
import { HEX_DIRECTIONS, type HexLayout, hexNeighbour } from '../../nav/hex/hex-layout.js';
import { WALL } from '../../nav/obstacles/obstacle.js';
import { rotationBy } from './affine.js';
import { Canvas } from './canvas.js';
import type { GridOptions, GridRead } from './grid-read.js';
import { type HeightSamples, HOLE, readHeightSamples } from './height-samples.js';
import { SOLID } from './legend.js';
import { checkGridSize } from './text/letter-grid.js';

/** A slope of exactly the limit is walkable, however it rounds. */
const SLOPE_TOLERANCE = 1 + FLOAT32_ERROR;

export function readHeightMap(bytes: Uint8Array, options: GridOptions): GridRead {
  const { heights } = options;
  if (!heights)
    throw new CallError('badParams', 'heights: a RAW file does not say how high it is, so give heights.range');
  const { range, maxSlope, slopeCost, waterLevel = 0 } = heights;
  if (options.walls || Object.keys(options.legend).length > 0)
    throw new CallError('badParams', `${options.walls ? 'walls' : 'legend'}: it does not apply to a height map`);
  const samples = fitGrid(readHeightSamples(bytes, options.format, heights));
  const { width, height, levels, full, warnings } = samples;
  const [cos, , , sin] = rotationBy(maxSlope);
  const steepestRise = ((sin / cos) * options.cellSize * full) / range;
  const canvas = new Canvas(width, height);
  const [hole, water, cliff] = [SOLID.type, 'water', 'cliff'].map((type) =>
    canvas.palette.paintOf({ type, cost: WALL }),
  );
  const flat = canvas.palette.paintOf({ type: 'ground', cost: 1 });
  const riseAt = riseMeter(samples, options.hex);
  for (let cell = 0; cell < levels.length; cell++) {
    if (levels[cell] === HOLE) canvas.set(cell, hole);
    else if (!isAtMost(waterLevel * full, levels[cell] * range)) canvas.set(cell, water);
    else {
      const steepness = riseAt(cell % width, Math.floor(cell / width)) / steepestRise;
      canvas.set(cell, steepness > SLOPE_TOLERANCE ? cliff : flat + Math.round(slopeCost * Math.min(1, steepness)));
    }
  }
  const isCoarse = steepestRise * SLOPE_TOLERANCE < 1;
  const coarse =
    'one step of grey is steeper than maxSlope, so every slope is a cliff; check range and cellSize, or save 16 bits';
  const elevation = elevationOf(levels, width, range / full / options.cellSize, waterLevel / options.cellSize);
  return { grid: canvas.finish(), elevation, warnings: isCoarse ? [...warnings, coarse] : warnings };
}

/** Engines sample the corners of their cells, so their largest terrain is one sample wider than the largest grid. */
function fitGrid(samples: HeightSamples): HeightSamples {
  const [width, height] = [samples.width, samples.height].map((side) =>
    side === LIMITS.gridSide + 1 ? side - 1 : side,
  );
  checkGridSize(width, height);
  if (width === samples.width && height === samples.height) return samples;
  const { levels } = samples;
  for (let row = 1; row < height; row++)
    levels.copyWithin(row * width, row * samples.width, row * samples.width + width);
  const warning = `only the first ${width} by ${height} samples are read, to fit the limit gridSide`;
  return {
    ...samples,
    width,
    height,
    levels: levels.subarray(0, width * height),
    warnings: [...samples.warnings, warning],
  };
}

/** Water lies level. A hole is as high as the ground beside it, so that the ground does not slope away toward it. */
function elevationOf(levels: Int32Array, width: number, cellsPerLevel: number, water: number): Float32Array {
  const elevation = sharedArray(Float32Array, levels.length);
  for (let cell = 0; cell < levels.length; cell++) {
    let level = levels[cell];
    const [left, right] = [cell % width > 0 ? -1 : 0, cell % width < width - 1 ? 1 : 0];
    for (let row = cell - width; levels[cell] === HOLE && row <= cell + width; row += width)
      level = Math.max(level, levels[row + left] ?? HOLE, levels[row] ?? HOLE, levels[row + right] ?? HOLE);
    elevation[cell] = Math.max(level * cellsPerLevel, water);
  }
  return elevation;
}

/** Levels risen over one cell. It takes the steeper side, since a mean of both would smooth a ridge away. */
function riseMeter({ width, height, levels }: HeightSamples, hex?: HexLayout): (x: number, y: number) => number {
  const step = (from: number, x: number, y: number): number => {
    const to = x >= 0 && x < width && y >= 0 && y < height ? levels[y * width + x] : HOLE;
    return to === HOLE ? 0 : Math.abs(to - from);
  };
  return (x, y) => {
    const level = levels[y * width + x];
    if (hex) {
      let most = 0;
      for (let side = 0; side < HEX_DIRECTIONS; side++)
        most = Math.max(most, step(level, ...hexNeighbour(hex, x, y, side)));
      return most;
    }
    const across = Math.max(step(level, x - 1, y), step(level, x + 1, y));
    const down = Math.max(step(level, x, y - 1), step(level, x, y + 1));
    return lengthOf(across, down);
  };
}
