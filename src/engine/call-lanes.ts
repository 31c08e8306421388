import type { Checked, Method } from '../protocol/calls.js';
import { bytesFrom } from '../protocol/fields.js';
import { laneOfMap, laneOfWorld } from './lanes.js';
import { peekAtMapName } from './snapshot.js';

interface Streams {
  worldOf(id: number): string | undefined;
}

export function worldsOf(params: Checked<Method>, streams: Streams): string[] {
  const worlds = 'world' in params ? [params.world] : [];
  if ('toWorld' in params) worlds.push(params.toWorld);
  if ('subscription' in params) worlds.push(streams.worldOf(params.subscription) ?? '');
  return worlds;
}

/** The lanes of the worlds and maps that a call names. */
export function lanesOf(method: Method, params: Checked<Method>, streams: Streams): string[] {
  const maps = 'map' in params ? [params.map] : 'name' in params && !('world' in params) ? [params.name] : [];
  if (method === 'world.restore') maps.push(peekAtMapName(bytesFrom((params as Checked<typeof method>).data)) ?? '');
  return [...worldsOf(params, streams).map(laneOfWorld), ...maps.map(laneOfMap)];
}
