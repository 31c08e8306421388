import type { Steps } from '../../core/steps.js';
import type { CALLS, Checked, Method, Result } from '../../protocol/calls.js';
import type { Context } from '../context.js';
import type { HandlerResult, Retry } from '../dispatch/call-queues.js';
import type { Caller } from '../dispatch/caller.js';
import type { IdempotencyKey } from '../dispatch/idempotency.js';

export type Prepared<Value> = Steps<HandlerResult<Value> | Retry>;

/**
 * A change is journalled when its handler returns, and replayed as it was sent. So it must follow from the world and
 * the params alone, change nothing if it is refused, and wait only through `Retry` or `inSlices`. Its
 * handler may be a generator, which checks a long batch in steps and changes nothing before its last `yield`.
 */
export type Handlers<Names extends Method = Method> = {
  readonly [Name in Names]: (
    context: Context,
    params: Checked<Name>,
    caller: Caller,
    idempotencyKey?: IdempotencyKey,
  ) =>
    | HandlerResult<Result<Name>>
    | ((typeof CALLS)[Name]['changes'] extends false ? never : Retry | Prepared<Result<Name>>);
};
