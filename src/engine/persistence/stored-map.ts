// A map as a data folder, a recording or a cluster keeps it.
import { z } from 'zod';
import { PACKED_VERSION, packedMap } from '../../maps/loading/packed-map.js';
import { bytes } from '../../protocol/fields.js';
import type { Context } from '../context.js';
import { LoadedMap } from '../hosting/loaded-map.js';
import { requireReadable } from '../release.js';

export const storedMap = z
  .object({
    type: z.literal('map'),
    /** The map's name. The first release stored all the params of its `map.load`. */
    params: z.looseObject({ name: z.string().optional() }),
    ground: packedMap.optional(),
    /** What the first release stored in place of `ground`: every file that the load read. */
    files: z.array(z.tuple([z.string(), bytes])).optional(),
  })
  .refine(({ ground, files }) => (ground ?? files) !== undefined, 'the map has no ground');

export type StoredMap = z.output<typeof storedMap>;

/** If so, `reloadMap` has to build it, and the reloaded map's `stored` should take its place. */
export function needsMigration({ ground }: StoredMap): boolean {
  return ground === undefined;
}

export async function reloadMap(context: Context, { params, files = [], ground }: StoredMap): Promise<LoadedMap> {
  const { maps, loader } = context;
  let packed = ground;
  if (packed === undefined) {
    const read = await loader.load((tasks) => tasks.readReleaseMap(params, files));
    packed = await loader.load((tasks) => tasks.packMap(read));
  }
  requireReadable('badMap', 'stored ground', packed.version, PACKED_VERSION);
  const map = await LoadedMap.unpack(params.name as string, packed, context);
  maps.add(map.name, map);
  return map;
}
