import { z } from 'zod';
import { sharedCopy } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import { fedLayer } from '../../protocol/influence.js';
import type { Parallel } from '../kernels/parallel.js';
import { type SimState, type System, section } from '../state/sim-state.js';
import { type InfluenceLayers, latticeFor } from './layers.js';
import { fitToLattice } from './update-influence.js';

export interface InfluenceContext extends SimState {
  readonly influence: InfluenceLayers;
  readonly parallel: Parallel;
}

const side = savedCount.min(1).max(LIMITS.influenceSide);
const savedRaster = z
  .object({
    left: z.number(),
    top: z.number(),
    cellSize: z.number().positive(),
    width: side,
    height: side,
    values: savedArray(Float32Array),
  })
  .refine(({ width, height, values }) => values.length === width * height, 'it has not one value for each cell');

const savedInfluence = z
  .object({
    version: z.literal(1),
    fed: z
      .array(z.object({ name: z.string(), spec: fedLayer, tick: savedCount, raster: savedRaster }))
      .max(LIMITS.influenceLayers),
    sums: z.array(
      z.tuple([
        z.string(),
        z
          .array(z.tuple([z.string(), z.number()]).readonly())
          .min(1)
          .readonly(),
      ]),
    ),
  })
  .refine(
    ({ fed, sums }) => sums.every(([, parts]) => parts.every(([part]) => fed.some(({ name }) => name === part))),
    'a sum has a part that is no layer',
  );

export const INFLUENCE = {
  sections: {
    // A world with no layer has no such section, and so the hash that it would have anyway.
    influence: section(savedInfluence.optional(), saveInfluence, ({ influence }, saved) => {
      for (const { name, spec, tick, raster } of saved?.fed ?? [])
        influence.fed.set(name, { spec, tick, raster: { ...raster, values: sharedCopy(raster.values) } });
      for (const [name, parts] of saved?.sums ?? []) influence.sums.set(name, parts);
    }),
  },

  /** A layer's definition is kept in the game's units. */
  remap({ influence, dynamicMap }, remapping) {
    for (const layer of influence.fed.values()) {
      const { raster } = layer;
      const [left, top] = remapping.point([raster.left, raster.top, 0]);
      layer.raster = { ...raster, left, top, cellSize: raster.cellSize * remapping.scale };
      fitToLattice(layer, latticeFor(dynamicMap.staticMap, layer.spec));
    }
  },

  validate({ influence: { fed, sums } }, check) {
    for (const { raster } of fed.values()) check(raster.values.every(Number.isFinite), 'influence is finite');
    for (const [name, parts] of sums)
      check(!fed.has(name) && parts.every(([part]) => fed.has(part)), 'a sum is of layers that have sources');
  },
} satisfies System<InfluenceContext>;

function saveInfluence({ influence }: InfluenceContext): z.input<typeof savedInfluence> | undefined {
  if (influence.fed.size === 0) return undefined;
  const fed = Array.from(influence.fed, ([name, { spec, tick, raster }]) => ({
    name,
    spec,
    tick,
    raster: { ...raster, values: bytesOf(raster.values) },
  }));
  return { version: 1, fed, sums: [...influence.sums] };
}
