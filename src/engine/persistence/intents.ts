// A crash can fall between the effect of a call that makes or ends a map or a world, and the storing of its key.
import type { Checked, Method } from '../../protocol/calls.js';
import type { Context } from '../context.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';
import { wideInteger } from '../dispatch/wire.js';
import type { Intent } from './entries.js';

export function intentOf(context: Context, params: Checked<Method>, idempotencyKey: IdempotencyKey): Intent {
  const named: Pick<Intent, 'kind' | 'name'> =
    'world' in params
      ? { kind: 'world', name: params.world }
      : { kind: 'map', name: 'name' in params ? params.name : '' };
  return { ...named, voucher: idempotencyKey, before: identityOf(context, named) };
}

/** Gives its key to each call that had its effect. The others' keys stay free. */
export function resolveIntents(context: Context, intents: readonly Intent[]): void {
  for (const intent of intents)
    if (identityOf(context, intent) !== (intent.before ?? undefined))
      context.idempotencyCache.add(intent.voucher, resultOf(context, intent));
}

function identityOf({ maps, worlds }: Context, { kind, name }: Pick<Intent, 'kind' | 'name'>): string | undefined {
  return kind === 'world' ? worlds.find(name)?.id : maps.find(name)?.fingerprint;
}

function resultOf({ maps, worlds }: Context, { kind, name, before }: Intent): object {
  if (before) return {};
  if (kind === 'map') return maps.get(name).describe();
  return { world: name, tick: wideInteger(worlds.getEvenIfStopped(name).world.tick) };
}
