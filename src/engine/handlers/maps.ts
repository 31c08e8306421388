import { CallError, quote, quoteAll } from '../../core/errors.js';
import type { mapCalls } from '../../protocol/maps.js';
import type { Context } from '../context.js';
import { queueOfMap } from '../dispatch/call-queues.js';
import { LoadedMap } from '../hosting/loaded-map.js';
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

/** Returns whether there was a load that could be cancelled. */
export function cancelLoad({ queues }: Context, name: string): boolean {
  const reason = new CallError('badState', `the load of map ${quote(name)} was cancelled by map.unload`);
  return queues.cancel(queueOfMap(name), reason);
}

export const mapHandlers: Handlers<keyof typeof mapCalls> = {
  async 'map.load'(context, params) {
    const { maps, settings, queues, log, store } = context;
    maps.checkCanAdd(params.name);
    const startedAt = performance.now();
    const map = await queues.cancellable(queueOfMap(params.name), (signal) =>
      LoadedMap.load(params, settings, context, signal),
    );
    store?.requireNotStopping();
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
    if (cancelLoad(context, name)) return {};
    const map = context.maps.get(name);
    requireUnused(name, worldsOn(context, name));
    await context.store?.removeMap(map);
    dropMap(context, map);
    return {};
  },
};
