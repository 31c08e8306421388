import { CallError, quote, quoteAll } from '../../core/errors.js';
import type { mapCalls } from '../../protocol/maps.js';
import { LoadedMap } from '../loaded-map.js';
import type { Context } from '../registry.js';
import type { Handlers } from './handler.js';

function worldsOn({ worlds }: Context, map: string): string[] {
  return worlds.all().flatMap((hosted) => (hosted.map.name === map ? [hosted.name] : []));
}

export const mapHandlers: Handlers<keyof typeof mapCalls> = {
  async 'map.load'({ maps, settings, loader, log }, params) {
    maps.checkRoomFor(params.name);
    const startedAt = performance.now();
    const map = await LoadedMap.load(params, settings, loader);
    maps.add(params.name, map);
    log.info({ map: params.name, milliseconds: Math.round(performance.now() - startedAt) }, 'loaded a map');
    return map.describe();
  },

  'map.list': (context) => ({
    maps: context.maps.all().map((map) => ({ ...map.describe(), worlds: worldsOn(context, map.name) })),
  }),

  'map.unload'(context, { name }) {
    const users = worldsOn(context, context.maps.get(name).name);
    if (users.length > 0) {
      throw new CallError(
        'badState',
        `map ${quote(name)} is in use; destroy its worlds first, starting with ${quoteAll(users.slice(0, 5))}`,
      );
    }
    context.maps.delete(name);
    return {};
  },
};
