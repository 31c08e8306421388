// A map as a data folder, a recording or a cluster keeps it.
import { z } from 'zod';
import { checkerFor } from '../../protocol/check.js';
import { bytes } from '../../protocol/fields.js';
import type { Context } from '../context.js';
import { LoadedMap } from '../loaded-map.js';

/** The map was within the settings when it was loaded, and its worlds depend on its landmarks. */
const ANY_LANDMARKS = { landmarkMegabytes: Infinity };

export const storedMap = z.object({
  type: z.literal('map'),
  /** Those of its `map.load`, and every file that it read. */
  params: z.record(z.string(), z.unknown()),
  files: z.array(z.tuple([z.string(), bytes])),
});

export type StoredMap = z.output<typeof storedMap>;

export async function reloadMap({ maps, loader }: Context, { params, files }: StoredMap): Promise<LoadedMap> {
  const map = await LoadedMap.load(checkerFor('map.load')(params), { ...ANY_LANDMARKS, files: new Map(files) }, loader);
  maps.add(map.name, map);
  return map;
}
