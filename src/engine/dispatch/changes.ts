// What every call that changes something goes through: its request key, the memory limit and the journal.
import { CallError } from '../../core/errors.js';
import { isSteps, type Steps } from '../../core/steps.js';
import type { Checked, Method } from '../../protocol/calls.js';
import { isLong } from '../../protocol/long-values.js';
import type { Context } from '../context.js';
import { HANDLERS } from '../handlers/all.js';
import { cancelLoad } from '../handlers/maps.js';
import { withFilesRead } from '../handlers/minds.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { intentOf } from '../persistence/intents.js';
import { messageFor, messageInSteps } from '../persistence/journal.js';
import { Retry } from './call-queues.js';
import type { Caller, RawMessage } from './caller.js';
import { type IdempotencyKey, splitKeyInSteps } from './idempotency.js';
import { mayGrow } from './memory-guard.js';
import { betweenTicks, runSliced } from './time-slicing.js';

export interface Change {
  readonly params: Checked<Method>;
  readonly caller: Caller;
  readonly raw?: RawMessage;
  readonly idempotencyKey?: IdempotencyKey;
}

type Handler = (context: Context, params: Checked<Method>, caller: Caller, idempotencyKey?: IdempotencyKey) => unknown;
export type Changer = (context: Context, change: Change) => unknown;

/** They make, move and end maps and worlds, so no world's journal holds them. */
const SERVER_CHANGES: readonly Method[] = [
  'map.load',
  'map.unload',
  'world.create',
  'world.upload',
  'world.restore',
  'world.destroy',
  'world.migrate',
  'cluster.drain',
];
/** Their handlers journal the outcome in place of the call. */
const NOT_AS_SENT: readonly Method[] = ['world.step', 'agents.transfer'];

export function changerFor(method: Method): Changer {
  return (SERVER_CHANGES.includes(method) ? serverChanger : worldChanger)(method, HANDLERS[method] as Handler);
}

/** Works out in steps what a call with long lists would otherwise hold the thread for: its digest, and its message. */
export function* longChange(
  { worlds }: Context,
  method: Method,
  keyed: Checked<Method>,
  caller: Caller,
  raw: RawMessage | undefined,
): Steps<Change> {
  const { params, idempotencyKey } = yield* splitKeyInSteps(method, keyed);
  const isAsSent = !SERVER_CHANGES.includes(method) && !NOT_AS_SENT.includes(method);
  const isJournalled = isAsSent && 'world' in params && worlds.find(params.world)?.journal !== undefined;
  return {
    params,
    caller,
    idempotencyKey,
    raw: raw ?? (isJournalled ? yield* messageInSteps(method, params) : undefined),
  };
}

function serverChanger(method: Method, handle: Handler): Changer {
  const grows = mayGrow(method);
  return (context, { params, caller, idempotencyKey }) => {
    const { idempotencyCache, memory, store } = context;
    const known = idempotencyKey && idempotencyCache.find(idempotencyKey);
    if (known) return known;
    if (grows) memory?.check();
    if (idempotencyKey === undefined) return handle(context, params, caller);
    // It must cancel at once: after a wait for the disk, the load may have ended or have calls behind it.
    if (method === 'map.unload' && cancelLoad(context, (params as Checked<typeof method>).name)) {
      idempotencyCache.add(idempotencyKey, {});
      return store ? store.saveKeys().then(() => ({})) : {};
    }
    const carryOut = async (): Promise<unknown> => {
      const call = await store?.beginKeyedCall(intentOf(context, params, idempotencyKey));
      try {
        const result = await handle(context, params, caller);
        idempotencyCache.add(idempotencyKey, result);
        return result;
      } finally {
        await call?.end();
      }
    };
    return carryOut();
  };
}

function worldChanger(method: Method, handle: Handler): Changer {
  const grows = mayGrow(method);
  const isJournalledAsSent = !NOT_AS_SENT.includes(method);
  const changer: Changer = (context, given) => {
    const hosted = context.worlds.get((given.params as { world: string }).world);
    const { journal, idempotencyCache } = hosted;
    const known = given.idempotencyKey && idempotencyCache.find(given.idempotencyKey);
    if (known) return known;
    if (grows) context.memory?.check();
    const change = method === 'minds.define' && journal ? withoutFiles(context, given) : given;
    const { params, caller, raw, idempotencyKey } = change;
    const message = journal && isJournalledAsSent ? (raw ?? messageFor(method, params)) : undefined;
    if (message) journal?.reserve(message.end - message.start);
    const conclude = (returned: unknown): unknown => {
      if (returned instanceof Retry) return returned.ready.then(() => changer(context, change));
      if (message) journal?.addCall(message, idempotencyKey);
      if (!(returned instanceof Promise)) return finish(hosted, change, returned);
      return returned.then(
        (result) => finish(hosted, change, result),
        (error) => fail(context, hosted, change, error),
      );
    };
    let returned: unknown;
    try {
      returned = handle(context, params, caller, idempotencyKey);
    } catch (error) {
      return fail(context, hosted, change, error);
    }
    if (!isSteps(returned)) return conclude(returned);
    return betweenTicks(
      hosted,
      prepare(returned, conclude, (error) => fail(context, hosted, change, error)),
    );
  };
  return changer;
}

/** The call is journalled in the step in which its handler returns, which is the one that makes its first change. */
function* prepare(
  steps: Steps<unknown>,
  conclude: (returned: unknown) => unknown,
  refuse: (error: unknown) => never,
): Steps<unknown> {
  let returned: unknown;
  try {
    returned = yield* steps;
  } catch (error) {
    refuse(error);
  }
  return conclude(returned);
}

/** A file may be changed or gone by the time of a replay. */
function withoutFiles(context: Context, change: Change): Change {
  const params = change.params as Checked<'minds.define'>;
  return params.files.length === 0 ? change : { ...change, params: withFilesRead(context, params), raw: undefined };
}

function finish({ idempotencyCache, journal }: HostedWorld, { idempotencyKey }: Change, result: unknown): unknown {
  // A long batch raises events after its own entry is written.
  journal?.expose();
  if (idempotencyKey === undefined) return result;
  if (isLong(result)) return runSliced(idempotencyCache.addInSteps(idempotencyKey, result)).then(() => result);
  idempotencyCache.add(idempotencyKey, result);
  return result;
}

/** A refusal has changed nothing. Any other error may have left a change half made. */
function fail({ worlds }: Context, hosted: HostedWorld, { params }: Change, error: unknown): never {
  if (error instanceof CallError) throw error;
  hosted.stop(error);
  if ('toWorld' in params) worlds.find(params.toWorld)?.stop(error);
  throw new CallError('internal', "the call failed half way, and the world is stopped; the server's log says why");
}
