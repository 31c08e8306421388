import type { Logger } from 'pino';
import { messageOf } from '../../core/errors.js';
import type { DemoSettings, ServerConfig } from '../config/config.js';
import { StartError } from '../config/start-error.js';
import type { Service } from '../service.js';
import { Armies } from './armies.js';
import { type DemoCall, type Marchers, type News, troopsOf } from './troops.js';
import { Wanderers } from './wanderers.js';

/** Often enough that blows seem to fall one by one, and that nobody is seen to wait for an order. */
const POLL_MS = 250;

/** Keeps agents marching, with the same calls that a game would make. */
export class Demo {
  readonly #call: DemoCall;
  readonly #world: string;
  readonly #marchers: Marchers;
  readonly #log: Logger;
  #tickRate = 1;
  #cursor = 0;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(service: Service, settings: DemoSettings, profiles: ServerConfig['profiles'], log: Logger) {
    const call = (async (method, params) => service.call(method, params)) as DemoCall;
    const troops = troopsOf(settings, profiles);
    const { world, camps } = settings;
    this.#call = call;
    this.#world = world;
    this.#marchers = camps ? new Armies(call, world, camps, troops) : new Wanderers(call, settings, troops);
    this.#log = log;
  }

  async start(): Promise<void> {
    try {
      this.#tickRate = (await this.#call('world.stats', { world: this.#world })).tickRate;
      await this.#marchers.start();
    } catch (error) {
      throw new StartError(`the demo cannot start: ${messageOf(error)}`);
    }
    this.#pollLater();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
  }

  #pollLater(): void {
    if (!this.#stopped) this.#timer = setTimeout(() => this.#poll(), POLL_MS);
  }

  async #readNews(): Promise<News> {
    const news: News = { events: [], hasMissed: false, seconds: 0 };
    for (let hasMore = true; hasMore; ) {
      const read = await this.#call('events.read', { world: this.#world, after: this.#cursor });
      news.events.push(...read.events);
      news.hasMissed ||= read.missed > 0;
      news.seconds = Number(read.tick) / this.#tickRate;
      this.#cursor = Number(read.cursor);
      hasMore = read.more;
    }
    return news;
  }

  async #poll(): Promise<void> {
    try {
      await this.#marchers.marchOn(await this.#readNews());
      this.#pollLater();
    } catch (error) {
      // Most likely a user destroyed the world, as they may.
      if (!this.#stopped) this.#log.warn({ error: messageOf(error) }, 'the demo has ended');
    }
  }
}
