import { LIMITS } from '../../core/limits.js';
import {
  type Caller,
  type HandlerResult,
  inOrder,
  messageFor,
  messageInSteps,
  PendingResult,
  type RawMessage,
  runSliced,
  splitKey,
  splitKeyInSteps,
  THE_SERVER,
  worldsOf,
} from '../../engine/cluster-port/index.js';
import { CALLS, type Checked, isMethod, type Method } from '../../protocol/calls.js';
import { checkerFor, checkInParts } from '../../protocol/check.js';
import { isLong } from '../../protocol/long-values.js';
import type { Service } from '../../server/service.js';
import { requireSetUp } from '../ownership/startup-run.js';
import { CLUSTER_CALLS, type GatewayContext, recoverKey } from './cluster-calls.js';
import { IdempotentCall } from './idempotent-call.js';
import { Session } from './session.js';

type ClusterCall = (
  context: GatewayContext,
  params: Checked<Method>,
  caller: Caller,
  idempotent?: IdempotentCall,
) => HandlerResult<unknown>;

/** The whole cluster as one service. A call for one world goes to its owner as it came, and is checked there. */
export class Gateway implements Service {
  private readonly context: GatewayContext;
  private readonly sessions = new WeakMap<Caller, Session>();
  private readonly checkers = new Map(Object.keys(CALLS).map((method) => [method, checkerFor(method as Method)]));

  constructor(context: GatewayContext) {
    this.context = context;
  }

  call(method: string, params: unknown, caller = THE_SERVER, sent?: RawMessage): unknown {
    const { engine, lease } = this.context;
    if (method === 'hello') return { ...(engine.call(method, params, caller) as object), node: lease.node };
    if (!isMethod(method)) return engine.call(method, params);
    const session = this.sessionOf(caller);
    if (method in CLUSTER_CALLS) return this.callCluster(session, method, params, caller);
    const { world } = params as Record<string, unknown>;
    if (!isName(world)) return engine.call(method, params, caller);
    const send = (message: RawMessage): PendingResult<unknown> =>
      new PendingResult(this.forward(session, world, method, params as object, message));
    const forward = (): HandlerResult<unknown> =>
      sent === undefined && isLong(params)
        ? runSliced(messageInSteps(method, params)).then(send)
        : send(sent ?? messageFor(method, params));
    return session.queues.inWorld(world, () => this.requireSetUp([world], caller)?.then(forward) ?? forward());
  }

  /** The startup's own calls come from the server. */
  private requireSetUp(worlds: readonly string[], caller: Caller): Promise<void> | undefined {
    return caller === THE_SERVER ? undefined : requireSetUp(this.context.directory, worlds);
  }

  private forward(
    session: Session,
    world: string,
    method: Method,
    params: object,
    { bytes, start, end }: RawMessage,
  ): Promise<unknown> {
    const isRepeatable = !CALLS[method].changes || ('requestKey' in params && typeof params.requestKey === 'string');
    return session
      .channelTo(world)
      .send({ id: undefined, method, args: [params], bytes, start, end }, isRepeatable)
      .catch(async (error) => {
        // A standalone server reports bad params before an unknown world.
        if (error.code === 'unknownWorld') await runSliced(checkInParts(method, params).rest);
        throw error;
      });
  }

  private callCluster(session: Session, method: Method, unchecked: unknown, caller: Caller): unknown {
    const { context } = this;
    const { head, rest } = isLong(unchecked)
      ? checkInParts(method, unchecked)
      : { head: this.checkers.get(method)?.(unchecked) as Checked<Method>, rest: undefined };
    const run = async (): Promise<unknown> => {
      const { params, idempotencyKey } = rest
        ? await runSliced(splitKeyInSteps(method, await runSliced(rest)))
        : splitKey(method, head);
      const idempotent = idempotencyKey && new IdempotentCall(context.resources, idempotencyKey);
      const perform = (): HandlerResult<unknown> =>
        (CLUSTER_CALLS[method] as ClusterCall)(context, params, caller, idempotent);
      const worlds = worldsOf(params, context.relays);
      await session.answeredBy(worlds);
      if (method !== 'world.destroy') await this.requireSetUp(worlds, caller);
      // A transfer's key is its world's to keep.
      if (idempotent === undefined || method === 'agents.transfer') return perform();
      return idempotent.once(perform, () => recoverKey(context, method, params));
    };
    return inOrder(session.queues, method, head, context.relays, run);
  }

  private sessionOf(caller: Caller): Session {
    const session = this.sessions.get(caller) ?? new Session(this.context.router, caller);
    this.sessions.set(caller, session);
    return session;
  }
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value.length > 0 && value.length <= LIMITS.nameLength;
}
