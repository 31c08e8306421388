import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Logger } from 'pino';
import { CallError, quote } from '../core/errors.js';
import { CALLS, type Checked, type Method } from '../protocol/calls.js';
import { checkerFor, checkInParts } from '../protocol/check.js';
import { Encoded } from '../protocol/encoded.js';
import { jsonInSteps } from '../protocol/json.js';
import { encodeWholeInSteps, isLong, LONG } from '../protocol/long-values.js';
import type { PositionMemory } from '../protocol/position-buffer.js';
import type { WorldView } from '../sim/world/index.js';
import { type Context, closeContext, openContext } from './context.js';
import { inOrder, worldsOf } from './dispatch/call-order.js';
import type { HandlerResult } from './dispatch/call-queues.js';
import { type Caller, type RawMessage, THE_SERVER } from './dispatch/caller.js';
import { changerFor, longChange } from './dispatch/changes.js';
import { splitKey } from './dispatch/idempotency.js';
import { MemoryGuard } from './dispatch/memory-guard.js';
import { runSliced } from './dispatch/time-slicing.js';
import { HANDLERS } from './handlers/all.js';
import { type Measures, measuresOf } from './hosting/measures.js';
import type { TickMeter } from './hosting/tick-meter.js';
import { recover } from './persistence/recovery.js';
import { renewMap } from './persistence/renew-map.js';
import type { Storage } from './persistence/storage.js';
import type { EngineSettings } from './settings.js';

type Route = (params: unknown, caller: Caller, raw: RawMessage | undefined) => unknown;

/** What a server needs of its engine besides the calls. */
export type EngineControls = Pick<Engine, 'broken' | 'meter' | 'measures' | 'watch' | 'stopLoads'>;

/** Maps, worlds and the calls on them, with no transport. */
export class Engine {
  /** The group commit, if changes are journalled. No reply or frame may leave before it is called, and what it returns has settled. */
  readonly commit: (() => Promise<void> | undefined) | undefined;
  /** Resolves if the disk fails in such a way that nothing more may be acknowledged. */
  readonly broken: Promise<unknown>;
  readonly meter: TickMeter;
  /** For `cluster-port/` and tests. Whatever is done through it goes past the checks and the order of calls. */
  readonly context: Context;
  private readonly routes: Map<string, Route>;
  private stopping: Promise<void> | undefined;

  private constructor(context: Context) {
    const groupCommit = context.store?.groupCommit;
    this.context = context;
    this.meter = context.meter;
    this.routes = new Map(Object.keys(HANDLERS).map((method) => [method, this.routeFor(method as Method)]));
    this.commit = groupCommit && (() => groupCommit.commit());
    this.broken = groupCommit?.broken ?? new Promise(() => {});
  }

  static async start(settings: EngineSettings, log: Logger): Promise<Engine> {
    const engine = await Engine.create(settings, log);
    await engine.open().catch(async (error) => {
      await engine.stop();
      throw error;
    });
    return engine;
  }

  /** It takes calls only from within `open`, and after. */
  static async create(settings: EngineSettings, log: Logger, storage?: Storage): Promise<Engine> {
    return new Engine(await openContext(settings, log, storage));
  }

  /** Brings back what is stored, and starts the clocks. What `prepare` makes is stored only once all of it is made. */
  async open(prepare?: () => Promise<void>): Promise<void> {
    const { context } = this;
    const { store, worlds, settings } = context;
    if (store) await recover(context, store);
    await prepare?.();
    await store?.begin(context);
    context.isOpen = true;
    context.memory = new MemoryGuard(settings.memoryMegabytes);
    for (const hosted of worlds.all()) hosted.goLive();
  }

  /**
   * Returns the result at once where it can, and otherwise a promise. It throws or rejects only with a `CallError`.
   * Calls that name the same world or map take effect in the order in which they are made.
   */
  call(method: string, params: unknown, caller: Caller = THE_SERVER, raw?: RawMessage): unknown {
    const route = this.routes.get(method);
    if (route === undefined) throw new CallError('unknownMethod', `there is no call ${quote(method)}`);
    try {
      const result = route(params, caller, raw);
      if (!(result instanceof Promise)) return resultFor(caller, result);
      return result.then(
        (value) => resultFor(caller, value),
        (error) => this.refuse(method, error),
      );
    } catch (error) {
      return this.refuse(method, error);
    }
  }

  measures(): Measures {
    return measuresOf(this.context);
  }

  /** Shared memory that holds a world's positions after each tick. */
  watch(name: string): PositionMemory | Promise<PositionMemory> {
    const { queues, worlds } = this.context;
    const watch = (): PositionMemory => worlds.get(name).publisher.watch();
    return queues.inWorld(name, watch);
  }

  /** For drawing and measuring. It does not wait for the calls that are queued. */
  worldNamed(name: string): WorldView {
    return this.context.worlds.get(name).world;
  }

  /** For the `prepare` of `open`: loads a stored map anew if its source has changed, and carries its worlds over. */
  renewMap(params: Checked<'map.load'>): Promise<void> {
    return renewMap(this.context, params);
  }

  /** Cancels the loads of maps, and refuses new ones. */
  stopLoads(): void {
    this.context.loader.stopLoads();
  }

  stop(): Promise<void> {
    this.stopping ??= closeContext(this.context);
    return this.stopping;
  }

  private routeFor(method: Method): Route {
    const check = checkerFor(method);
    const { changes } = CALLS[method];
    const perform = changes ? this.changeBy(method) : this.readBy(method);
    const performLong = changes ? this.longChangeBy(method) : perform;
    return (unchecked, caller, raw) => {
      const { queues, subscriptions } = this.context;
      // Each item takes a byte at the least.
      if ((raw === undefined || raw.end - raw.start > LONG.items) && isLong(unchecked)) {
        const { head, rest } = checkInParts(method, unchecked);
        return inOrder(queues, method, head, subscriptions, async () => {
          // Checking its text and its head has used up this turn.
          await nextTurn();
          return performLong(await runSliced(rest), caller, raw);
        });
      }
      const params = check(unchecked);
      return inOrder(queues, method, params, subscriptions, () => perform(params, caller, raw));
    };
  }

  private readBy(method: Method): Route {
    const handle = HANDLERS[method] as (context: Context, params: unknown, caller: Caller) => HandlerResult<unknown>;
    const { store, worlds, subscriptions } = this.context;
    if (store === undefined) return (params, caller) => handle(this.context, params, caller);
    return (params, caller) => {
      // The answer may tell of ticks that nobody had heard of, and so were not in the journal yet.
      const expose = (): void => {
        for (const name of worldsOf(params as Checked<Method>, subscriptions)) worlds.find(name)?.journal?.expose();
      };
      const returned = handle(this.context, params, caller);
      expose();
      return returned instanceof Promise ? returned.finally(expose) : returned;
    };
  }

  private changeBy(method: Method): Route {
    const change = changerFor(method);
    return (checked, caller, raw) => {
      this.requireRunning();
      const { params, idempotencyKey } = splitKey(method, checked as Checked<Method>);
      return change(this.context, { params, caller, raw, idempotencyKey });
    };
  }

  private longChangeBy(method: Method): Route {
    const change = changerFor(method);
    return async (checked, caller, raw) => {
      const given = await runSliced(longChange(this.context, method, checked as Checked<Method>, caller, raw));
      this.requireRunning();
      return change(this.context, given);
    };
  }

  private requireRunning(): void {
    if (this.stopping) throw new CallError('busy', 'the server is stopping');
  }

  private refuse(method: string, error: unknown): never {
    if (error instanceof CallError) throw error;
    this.context.log.error({ err: error, method }, 'a call failed');
    throw new CallError('internal', "the call failed; the server's log says why");
  }
}

/** A transport would encode a long result in one go. */
function resultFor({ encoding }: Caller, result: unknown): unknown {
  if (encoding === undefined || result instanceof Encoded || !isLong(result)) return result;
  if (encoding === 'json') return runSliced(jsonInSteps(result)).then((pieces) => new Encoded(pieces));
  return runSliced(encodeWholeInSteps(result)).then((bytes) => new Encoded([bytes]));
}
