import { createRequire } from 'node:module';
import type { Logger } from 'pino';
import { CallError, quote } from '../core/errors.js';
import { LIMITS, MEBIBYTE } from '../core/limits.js';
import { type Checked, type Method, PROTOCOL_VERSION } from '../protocol/calls.js';
import { checkerFor } from '../protocol/check.js';
import { bytesFrom } from '../protocol/fields.js';
import type { World } from '../sim/world/world.js';
import type { Caller } from './caller.js';
import { actionHandlers } from './handlers/actions.js';
import { agentQueryHandlers } from './handlers/agent-queries.js';
import { agentHandlers } from './handlers/agents.js';
import { fieldHandlers } from './handlers/fields.js';
import type { Handlers } from './handlers/handler.js';
import { mapHandlers } from './handlers/maps.js';
import { mindHandlers } from './handlers/minds.js';
import { observerHandlers } from './handlers/observers.js';
import { obstacleHandlers } from './handlers/obstacles.js';
import { orderHandlers } from './handlers/orders.js';
import { queryHandlers } from './handlers/queries.js';
import { siteHandlers } from './handlers/sites.js';
import { streamHandlers } from './handlers/streams.js';
import { triggerHandlers } from './handlers/triggers.js';
import { worldHandlers } from './handlers/worlds.js';
import { Lanes } from './lanes.js';
import { Loader } from './loading/loader.js';
import { Pool } from './pool/pool.js';
import { type Context, Registry } from './registry.js';
import type { EngineSettings } from './settings.js';
import { peekAtMapName } from './snapshot.js';
import { Subscriptions } from './streams/subscriptions.js';

const { name, version }: { name: string; version: string } = createRequire(import.meta.url)('marchfield/package.json');

const HANDLERS: Handlers = {
  hello: ({ settings }) => ({ name, version, protocol: PROTOCOL_VERSION, workers: settings.workers, limits: LIMITS }),
  ...mapHandlers,
  ...worldHandlers,
  ...agentHandlers,
  ...agentQueryHandlers,
  ...orderHandlers,
  ...actionHandlers,
  ...mindHandlers,
  ...siteHandlers,
  ...obstacleHandlers,
  ...observerHandlers,
  ...triggerHandlers,
  ...queryHandlers,
  ...fieldHandlers,
  ...streamHandlers, // After the observers', one of which it adds to.
};

const THE_SERVER: Caller = {};

/** Maps, worlds and the calls on them, with no transport. */
export class Engine {
  private readonly context: Context;
  private readonly lanes = new Lanes();
  private readonly routes = new Map(Object.keys(HANDLERS).map((method) => [method, this.routeFor(method as Method)]));

  private constructor(context: Context) {
    this.context = context;
  }

  static async start(settings: EngineSettings, log: Logger): Promise<Engine> {
    const pool = await Pool.start(settings.workers, log, settings.tileCacheMegabytes * MEBIBYTE);
    const loader = new Loader(settings.workers > 0);
    return new Engine({
      settings,
      log,
      pool,
      loader,
      maps: new Registry('map'),
      worlds: new Registry('world'),
      subscriptions: new Subscriptions(),
    });
  }

  /**
   * Returns the result at once where it can, and otherwise a promise. It throws or rejects only with a `CallError`.
   * Calls that name the same world or map take effect in the order in which they are made.
   */
  call(method: string, params: unknown, caller: Caller = THE_SERVER): unknown {
    const route = this.routes.get(method);
    if (route === undefined) throw new CallError('unknownMethod', `there is no call ${quote(method)}`);
    try {
      const result = route(params, caller);
      return result instanceof Promise ? result.catch((error) => this.refuse(method, error)) : result;
    } catch (error) {
      return this.refuse(method, error);
    }
  }

  /** For measuring the parts of a tick. Whatever is changed through it goes past the checks and the order of calls. */
  worldNamed(name: string): World {
    return this.context.worlds.get(name).world;
  }

  async stop(): Promise<void> {
    const { worlds, pool, loader, subscriptions } = this.context;
    subscriptions.closeAll();
    for (const hosted of worlds.all()) hosted.dispose();
    await Promise.all([pool.stop(), loader.stop()]);
  }

  private routeFor<Name extends Method>(method: Name): (params: unknown, caller: Caller) => unknown {
    const check = checkerFor(method);
    const handle: Handlers[Name] = HANDLERS[method];
    // Which worlds are on a map is known only once the calls that make and end them have run.
    const afterEveryLane = method === 'map.unload';
    return (unchecked, caller) => {
      const params = check(unchecked);
      return this.lanes.run<unknown>(
        () => lanesOf(params, this.context),
        () => handle(this.context, params, caller),
        afterEveryLane,
      );
    };
  }

  private refuse(method: string, error: unknown): never {
    if (error instanceof CallError) throw error;
    this.context.log.error({ err: error, method }, 'a call failed');
    throw new CallError('internal', "the call failed; the server's log says why");
  }
}

function lanesOf(params: Checked<Method>, { subscriptions }: Context): string[] {
  const worlds = 'world' in params ? [params.world] : [];
  const maps = 'map' in params ? [params.map] : 'name' in params ? [params.name] : [];
  if ('toWorld' in params) worlds.push(params.toWorld);
  if ('subscription' in params) worlds.push(subscriptions.worldOf(params.subscription) ?? '');
  if ('data' in params) maps.push(peekAtMapName(bytesFrom(params.data)) ?? '');
  return [...worlds.map((world) => `world ${world}`), ...maps.map((map) => `map ${map}`)];
}
