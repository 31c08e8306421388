import type { Checked, Method } from '../protocol/calls.js';
import { bytesFrom } from '../protocol/fields.js';
import { type Lanes, laneOfMap, laneOfWorld, type Turn } from './lanes.js';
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

/** Runs a call's task after the earlier calls that name the same worlds or maps. */
export function inOrder<Value>(
  lanes: Lanes,
  method: Method,
  params: Checked<Method>,
  streams: Streams,
  task: () => Turn<Value>,
): Value | Promise<Value> {
  const isUnload = method === 'map.unload';
  // It cancels the load that it would otherwise wait for.
  if (isUnload && lanes.canCancel(laneOfMap((params as Checked<typeof method>).name))) return lanes.run(() => [], task);
  // Which worlds are on a map is known only once the calls that make and end them have run.
  return lanes.run(() => lanesOf(method, params, streams), task, isUnload);
}

function lanesOf(method: Method, params: Checked<Method>, streams: Streams): string[] {
  const maps = 'map' in params ? [params.map] : 'name' in params && !('world' in params) ? [params.name] : [];
  if (method === 'world.restore') maps.push(peekAtMapName(bytesFrom((params as Checked<typeof method>).data)) ?? '');
  return [...worldsOf(params, streams).map(laneOfWorld), ...maps.map(laneOfMap)];
}
