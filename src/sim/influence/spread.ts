// The kernel of a layer's update. It takes the raster in bands of rows, and adds the sources to each cell in their order.
import type { Kernel, KernelSet } from '../kernels/parallel.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld } from '../state/frozen-world.js';
import type { Raster } from './raster.js';
import { type Passages, Walking } from './walking.js';

/** Each band looks through all the sources for its own, and a walk that reaches into two bands is searched twice. */
const BAND_ROWS = 32;
/** What has faded below this is 0, so that a trail ends. */
const FAINTEST = 1e-6;

/** A source's record, in cells from the raster's corner. */
export const SOURCE_ROW = { x: 0, y: 1, weight: 2, radius: 3, size: 4 } as const;
// V8 folds a module's own constants into its code, and not exported ones.
const { x: X, y: Y, weight: WEIGHT, radius: RADIUS, size: SIZE } = SOURCE_ROW;

export interface SpreadWork {
  readonly old: Raster;
  readonly values: Float32Array;
  readonly sources: Float64Array;
  readonly sourceCount: number;
  readonly fallsOff: boolean;
  /** The share of an old value that is left. */
  readonly kept: number;
  /** Only if it spreads by walking. */
  readonly passages: Passages | undefined;
}

export interface SpreadInput {
  readonly world: FrozenWorld;
  readonly work: SpreadWork;
}

export function bandCountOf({ height }: Raster): number {
  return Math.ceil(height / BAND_ROWS);
}

export const spreadInfluence: Kernel<SpreadInput> = ({ world, work }, begin, end) => {
  const { old, values, sources, sourceCount, kept, passages } = work;
  const firstRow = begin * BAND_ROWS;
  const endRow = Math.min(end * BAND_ROWS, old.height);
  const walking = passages && new Walking(world.dynamicMap.terrain(0), old, passages);
  values.fill(0, firstRow * old.width, endRow * old.width);
  for (let at = 0; at < sourceCount * SIZE; at += SIZE)
    if (sources[at + Y] + sources[at + RADIUS] > firstRow && sources[at + Y] - sources[at + RADIUS] < endRow)
      addSource(work, at, firstRow, endRow, walking);
  if (kept === 0) return;
  for (let at = firstRow * old.width; at < endRow * old.width; at++) {
    const faded = old.values[at] * kept;
    if (Math.abs(faded) > Math.max(Math.abs(values[at]), FAINTEST)) values[at] = faded;
  }
};

function addSource(work: SpreadWork, at: number, firstRow: number, endRow: number, walking: Walking | undefined): void {
  const { sources, values } = work;
  const { width } = work.old;
  const x = sources[at + X];
  const y = sources[at + Y];
  const weight = sources[at + WEIGHT];
  const radius = sources[at + RADIUS];
  // Far off the map, its cells would not fit an integer.
  if (x + radius < 0 || x - radius > width) return;
  const slope = work.fallsOff ? weight / radius : 0;
  const reach = Math.ceil(radius);
  const detours = walking?.detoursAround(Math.floor(x), Math.floor(y), reach);
  const lastRow = Math.min(Math.floor(y + radius - 0.5), endRow - 1) | 0;
  for (let row = Math.max(Math.ceil(y - radius - 0.5), firstRow) | 0; row <= lastRow; row++) {
    const down = row + 0.5 - y;
    const halfChord = Math.sqrt(Math.max(radius * radius - down * down, 0));
    const firstColumn = Math.max(Math.ceil(x - halfChord - 0.5), 0) | 0;
    const lastColumn = Math.min(Math.floor(x + halfChord - 0.5), width - 1) | 0;
    const rowAt = (row * width) | 0;
    let across = firstColumn + 0.5 - x;
    if (!detours) {
      for (let column = firstColumn; column <= lastColumn; column++, across++)
        values[rowAt + column] += weight - slope * Math.sqrt(across * across + down * down);
      continue;
    }
    const detoursAt = ((row - Math.floor(y) + reach) * (2 * reach + 1) + reach - Math.floor(x)) | 0;
    for (let column = firstColumn; column <= lastColumn; column++, across++) {
      const distance = Math.sqrt(across * across + down * down) + detours[detoursAt + column];
      if (distance < radius) values[rowAt + column] += weight - slope * distance;
    }
  }
}

export const INFLUENCE_KERNELS: KernelSet<SpreadInput, SharedWorld & { readonly work: SpreadWork }> = {
  name: 'influence',
  kernels: [spreadInfluence],
  attach: (shared) => ({ world: new AttachedWorld(shared), work: shared.work }),
};
