import type { Logger } from 'pino';
import { messageOf } from '../../core/errors.js';
import { splitKey } from '../../engine/dispatch/idempotency.js';
import type { Result } from '../../protocol/calls.js';
import { checkerFor } from '../../protocol/check.js';
import type { BatchResult } from '../../protocol/fields.js';
import { requireWellFormed } from '../../protocol/well-formed.js';
import type { Backend } from '../backend.js';
import type { Service } from '../service.js';
import type { StartupCall } from './config.js';
import { StartError } from './start-error.js';

/** Runs the config's calls one after another. Nobody reads their results, so a refused item is a failure too. */
export async function runStartupCalls(
  service: Service,
  calls: StartupCall[],
  renewMap: Backend['renewMap'],
  log: Logger,
): Promise<void> {
  const isStored = await storedNames(service);
  for (const [index, { method, params }] of calls.entries()) {
    try {
      requireWellFormed(params, 'params');
      if (!isStored(params)) requireEveryItem((await service.call(method, params)) as Partial<BatchResult>);
      else if (method === 'map.load') await renewMap(splitKey(method, checkerFor(method)(params)).params);
      else log.info({ index, method }, 'a startup call is skipped, since what it names is already stored');
    } catch (error) {
      throw new StartError(`startup[${index}] (${method}) failed: ${messageOf(error)}`);
    }
  }
}

async function storedNames(service: Service): Promise<(params: StartupCall['params']) => boolean> {
  const { maps } = (await service.call('map.list', {})) as Result<'map.list'>;
  const mapNames = new Set<unknown>(maps.map(({ name }) => name));
  const worldNames = new Set<unknown>(maps.flatMap(({ worlds }) => worlds));
  return ({ name, world, toWorld }) =>
    world === undefined ? mapNames.has(name) : worldNames.has(world) || worldNames.has(toWorld);
}

export function requireEveryItem({ errors = [] }: Partial<BatchResult>): void {
  if (errors.length > 0) throw new Error(`item ${errors[0].index}: ${errors[0].error}`);
}
