// Measures a layer's landmarks on the cells of one world.
import type { Steps } from '../../../core/steps.js';
import { cellX, cellY, packCell } from '../directions.js';
import type { Landmarks } from '../landmarks.js';
import { measureLandmarks } from '../layer.js';
import type { LayerRecipe } from '../sector-costs.js';
import { type CellEdits, editedSource } from './cell-edits.js';

/** A block is 8 by 8 cells. */
export const BLOCK_SHIFT = 3;

/** The ground that landmarks are measured on. They are admissible for as long as no cell costs less than it does here. */
export interface LandmarkBasis {
  readonly edits: CellEdits;
  /** The keys of the blocks that count as open ground of cost 1, so that digging there leaves the landmarks admissible. */
  readonly cleared: ReadonlySet<number>;
}

export const BARE_BASIS: LandmarkBasis = { edits: new Map(), cleared: new Set() };

export interface LandmarkJob {
  readonly kind: 'landmarks';
  readonly recipe: Pick<LayerRecipe, 'source' | 'typeCosts' | 'size'>;
  readonly basis: LandmarkBasis;
  readonly count: number;
}

export interface LandmarkResult {
  readonly landmarks: Landmarks;
}

export function blockAt(x: number, y: number): number {
  return packCell(x >> BLOCK_SHIFT, y >> BLOCK_SHIFT);
}

export function* landmarkSteps({ recipe, basis, count }: LandmarkJob): Steps<LandmarkResult> {
  const source = editedSource(recipe.source, basis.edits);
  const { width, height } = source;
  const costs = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let cell = y * width; cell < (y + 1) * width; cell++)
      costs[cell] = recipe.typeCosts[source.types[cell]] || source.costs[cell];
    yield;
  }
  const side = 1 << BLOCK_SHIFT;
  for (const block of basis.cleared) {
    const [left, top] = [cellX(block) * side, cellY(block) * side];
    for (let y = top; y < Math.min(top + side, height); y++)
      costs.fill(1, y * width + left, y * width + Math.min(left + side, width));
  }
  const typeCosts = new Uint8Array(recipe.typeCosts.length);
  return { landmarks: yield* measureLandmarks({ source: { ...source, costs }, typeCosts, size: recipe.size }, count) };
}
