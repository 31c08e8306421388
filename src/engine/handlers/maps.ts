import { CallError, quote, quoteAll } from '../../core/errors.js';
import type { mapCalls } from '../../protocol/maps.js';
import type { Context } from '../context.js';
import { LoadedMap } from '../loaded-map.js';
import type { Handlers } from './handler.js';

function worldsOn({ worlds }: Context, map: string): string[] {
  return worlds.all().flatMap((hosted) => (hosted.map.name === map ? [hosted.name] : []));
}

export function requireUnused(map: string, worlds: readonly string[]): void {
  if (worlds.length === 0) return;
  const first = quoteAll(worlds.slice(0, 5));
  throw new CallError('badState', `map ${quote(map)} is in use; destroy its worlds first, starting with ${first}`);
}

export function dropMap({ maps, pool }: Context, map: LoadedMap): void {
  maps.delete(map.name);
  pool.sweeper.noteDropped('map', map.describe().bytes);
}

export const mapHandlers: Handlers<keyof typeof mapCalls> = {
  async 'map.load'({ maps, settings, loader, log, store }, params) {
    maps.checkRoomFor(params.name);
    const startedAt = performance.now();
    const { maps: folder, landmarkMegabytes } = settings;
    const map = await LoadedMap.load(params, { maps: folder, landmarkMegabytes, files: store && new Map() }, loader);
    maps.add(params.name, map);
    await store?.addMap(map).catch((error) => {
      maps.delete(params.name);
      throw error;
    });
    log.info({ map: params.name, milliseconds: Math.round(performance.now() - startedAt) }, 'loaded a map');
    return map.describe();
  },

  'map.list': (context) => ({
    maps: context.maps.all().map((map) => ({ ...map.describe(), worlds: worldsOn(context, map.name) })),
  }),

  async 'map.unload'(context, { name }) {
    const map = context.maps.get(name);
    requireUnused(name, worldsOn(context, name));
    await context.store?.removeMap(map);
    dropMap(context, map);
    return {};
  },
};
