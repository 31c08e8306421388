// From a path and flags to a map, for the commands that read one with no server.

import { parse, resolve } from 'node:path';
import { CallError, quote } from '../core/errors.js';
import { LoadedMap } from '../engine/hosting/loaded-map.js';
import { type EngineSettings, engineSettings } from '../engine/settings.js';
import { Loader } from '../maps/loading/loader.js';
import type { LoadParams } from '../maps/loading/read-map.js';
import { checkerFor } from '../protocol/check.js';
import { loadParamsOf, type MapFlags } from './map-flags.js';
import { checkFile } from './read-input.js';

export function openMap(path: string, flags: MapFlags): Promise<LoadedMap> {
  return withMapFile(path, flags, (params, settings) =>
    LoadedMap.load(params, settings, { loader: new Loader(false) }),
  );
}

/** Gives `use` what a load of the file takes, and words any refusal as an error of one line that names the file. */
export async function withMapFile<Value>(
  path: string,
  flags: MapFlags,
  use: (params: LoadParams, settings: EngineSettings) => Promise<Value>,
): Promise<Value> {
  checkFile(path);
  const file = resolve(path);
  // Whoever runs the command may read any file of theirs, so the maps folder is the root.
  const settings = engineSettings.parse({ maps: parse(file).root, workers: 0 });
  try {
    return await use(checkerFor('map.load')({ name: 'map', file, ...loadParamsOf(flags) }), settings);
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    throw new Error(`${path}: ${error.detail.replace(' in the maps folder', '').replace(quote(file), 'it')}`);
  }
}
