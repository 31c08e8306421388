import type { Checked, Method } from '../../protocol/calls.js';
import { bytesFrom } from '../../protocol/fields.js';
import { peekAtMapName } from '../persistence/snapshots/format.js';
import { type CallQueues, type HandlerResult, queueOfMap, queueOfWorld } from './call-queues.js';

/** Prefixes of the names of queues. */
const EVERY_QUEUE = '';
const EVERY_WORLD = queueOfWorld('');

/** Far more base64 than a snapshot's label takes. */
const HEAD_CHARACTERS = 256 * 1024;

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
  queues: CallQueues,
  method: Method,
  params: Checked<Method>,
  streams: Streams,
  task: () => HandlerResult<Value>,
): Value | Promise<Value> {
  const isUnload = method === 'map.unload';
  // It cancels the load that it would otherwise wait for.
  if (isUnload && queues.canCancel(queueOfMap((params as Checked<typeof method>).name)))
    return queues.run(() => [], task);
  // Which worlds are on a map is known only once the calls that make and end them have run.
  // Nor is it known before then which map an uploaded snapshot needs.
  const isUploaded = method === 'world.restore' && (params as Checked<typeof method>).data === undefined;
  const barrier = isUploaded ? EVERY_QUEUE : isUnload ? EVERY_WORLD : undefined;
  return queues.run(() => queuesOf(method, params, streams), task, barrier);
}

function queuesOf(method: Method, params: Checked<Method>, streams: Streams): string[] {
  const maps = 'map' in params ? [params.map] : 'name' in params && !('world' in params) ? [params.name] : [];
  const snapshot = method === 'world.restore' && (params as Checked<typeof method>).data;
  if (snapshot) maps.push(peekAtMapName(headOf(snapshot)) ?? '');
  return [...worldsOf(params, streams).map(queueOfWorld), ...maps.map(queueOfMap)];
}

function headOf(snapshot: Uint8Array | string): Uint8Array {
  return bytesFrom(typeof snapshot === 'string' ? snapshot.slice(0, HEAD_CHARACTERS) : snapshot);
}
