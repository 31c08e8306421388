import { cellX, cellY, packCell } from '../grid/directions.js';
import type { GridTerrain } from '../grid/grid-terrain.js';
import { SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } from '../grid/tile.js';
import { boundsOf } from '../obstacles/obstacle.js';
import { distanceToShape } from '../obstacles/shape-distance.js';
import type { FlowTarget } from './flow-target.js';
import { castSight } from './sight.js';
import type { Recipe } from './tile-recipe.js';

type Area = NonNullable<FlowTarget['area']>;

export function sectorKeyOfCell(cell: number): number {
  return packCell(cellX(cell) >> SECTOR_SHIFT, cellY(cell) >> SECTOR_SHIFT);
}

/** The layer's cell under a point of the map. */
export function cellUnder({ shift }: GridTerrain, x: number, y: number): number {
  return packCell((x - shift) | 0, (y - shift) | 0);
}

/** A target's sources in some sectors. They are found together, since sight is cast once for all. */
export class Sources {
  private readonly sectorKeys: ArrayLike<number>;
  private readonly eye: number | undefined;
  private readonly masks: Int32Array;

  constructor(terrain: GridTerrain, { x, y, area }: FlowTarget, sectorKeys: ArrayLike<number>) {
    const cell = cellUnder(terrain, x, y);
    this.sectorKeys = sectorKeys;
    this.eye = area ? undefined : cell;
    this.masks = area
      ? markGoals(area, terrain.shift, cell, sectorKeys)
      : castSight(terrain.cells, terrain.cheapestCost, cell, sectorKeys);
  }

  /** Gives a recipe those of one of the sectors. */
  writeTo(recipe: Recipe, index: number): void {
    for (let y = 0; y < SECTOR_SIDE; y++) recipe.sources[y] = this.masks[index * SECTOR_SIDE + y];
    recipe.setEye(this.eye, this.sectorKeys[index]);
  }

  areThoseOf(recipe: Recipe, index: number): boolean {
    return recipe.sources.every((bits, y) => bits === this.masks[index * SECTOR_SIDE + y]);
  }
}

/** The target's own cell is always a goal, since an area may be too small to hold any centre. */
function markGoals({ shape, reach }: Area, shift: number, own: number, sectorKeys: ArrayLike<number>): Int32Array {
  const masks = new Int32Array(sectorKeys.length * SECTOR_SIDE);
  const { minX, minY, maxX, maxY } = boundsOf(shape);
  for (let index = 0; index < sectorKeys.length; index++) {
    const rows = index * SECTOR_SIDE;
    if (sectorKeys[index] === sectorKeyOfCell(own))
      masks[rows + (cellY(own) & SECTOR_MASK)] = 1 << (cellX(own) & SECTOR_MASK);
    const left = cellX(sectorKeys[index]) * SECTOR_SIDE + 0.5 + shift;
    const top = cellY(sectorKeys[index]) * SECTOR_SIDE + 0.5 + shift;
    const lastX = Math.min(SECTOR_MASK, maxX + reach - left);
    const lastY = Math.min(SECTOR_MASK, maxY + reach - top);
    for (let y = Math.max(0, Math.ceil(minY - reach - top)); y <= lastY; y++) {
      for (let x = Math.max(0, Math.ceil(minX - reach - left)); x <= lastX; x++) {
        if (distanceToShape(shape, left + x, top + y) <= reach) masks[rows + y] |= 1 << x;
      }
    }
  }
  return masks;
}
