import { isMap } from '../../core/canonical.js';
import { CallError } from '../../core/errors.js';
import type { Caller } from '../../engine/dispatch/caller.js';
import type { CallContext, Service } from '../service.js';
import { requireReading, type Tokens } from './tokens.js';

/** The service as callers from outside see it: viewers only read, and `hello` tells what only the transports know. */
export function guardedService({ service, counters, limits }: CallContext, tokens?: Tokens): Service {
  function hello(params: unknown, caller: Caller | undefined): unknown {
    const access = caller?.isReadOnly ? 'readOnly' : 'full';
    const shown = isMap(params) ? params.token : undefined;
    if (tokens && typeof shown === 'string' && tokens.accessFor(shown) !== access) {
      counters.refusals.token++;
      throw new CallError('unauthorized', 'this is not the token that the caller was let in with');
    }
    const complete = (result: unknown): unknown =>
      isMap(result) && isMap(result.limits)
        ? { ...result, access, limits: { ...result.limits, connections: limits.connections } }
        : result;
    const result = service.call('hello', params, caller);
    return result instanceof Promise ? result.then(complete) : complete(result);
  }

  return {
    call(method, params, caller, sent) {
      if (method === 'hello') return hello(params, caller);
      if (caller?.isReadOnly) requireReading(method, counters);
      return service.call(method, params, caller, sent);
    },
    // HTTP opens before the service has a journal.
    get commit() {
      return service.commit;
    },
  };
}
