import { LIMITS } from '../../core/limits.js';
import { type MovementClass, typeCostsOf } from '../movement-class.js';
import type { BuiltLayer, LayerOrder, Layers, Overlay } from '../nav-map.js';
import { nextSerial } from '../versions.js';
import { GridOverlay } from './grid-overlay.js';
import type { GridSource } from './grid-source.js';
import { TilePool } from './tile-pool.js';

/** A radius that a change of units has left a hair over a half cell does not need a wider gap. */
const SIZE_TOLERANCE = 1e-9;

/** A grid's size classes are the widths of bodies in whole cells, counted from 0. */
export function gridLayers(source: GridSource, landmarkCount: number): Layers {
  const orderFor = (movementClass: MovementClass, sizeClass: number): LayerOrder => ({
    kind: 'grid',
    recipe: { source, typeCosts: typeCostsOf(movementClass, source.typeNames), size: sizeClass + 1 },
    landmarkCount,
  });
  return {
    largestRadius: LIMITS.bodyCells / 2,
    sourceBytes: source.costs.byteLength + source.types.byteLength,
    sizeClassOf: (radius) => Math.max(0, Math.ceil(2 * radius - SIZE_TOLERANCE) - 1),
    orderFor,
    adopt({ recipe }: LayerOrder, { layer, words, usedWords }: BuiltLayer) {
      const pool = new TilePool(words, usedWords);
      const bareSerial = nextSerial();
      const { distances, rowIndex } = layer.landmarks;
      return {
        bytes: (): number => pool.usedBytes + distances.byteLength + rowIndex.byteLength + layer.bareTable.byteLength,
        createOverlay: (): Overlay => new GridOverlay(recipe, layer, pool, bareSerial),
      };
    },
  };
}
