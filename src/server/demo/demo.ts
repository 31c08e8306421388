import type { Logger } from 'pino';
import { messageOf } from '../../core/errors.js';
import type { DemoSettings, ServerConfig } from '../config/config.js';
import { StartError } from '../config/start-error.js';
import type { Service } from '../service.js';
import { Armies } from './armies.js';
import { type DemoCall, type Marchers, troopsOf } from './troops.js';
import { Wanderers } from './wanderers.js';

/** How long an agent may rest at a goal before it is given the next. */
const POLL_MS = 250;

/** Keeps agents marching, with the same calls that a game would make. */
export class Demo {
  readonly #marchers: Marchers;
  readonly #log: Logger;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(service: Service, settings: DemoSettings, profiles: ServerConfig['profiles'], log: Logger) {
    const call = (async (method, params) => service.call(method, params)) as DemoCall;
    const troops = troopsOf(settings, profiles);
    const { world, camps } = settings;
    this.#marchers = camps ? new Armies(call, world, camps, troops) : new Wanderers(call, settings, troops);
    this.#log = log;
  }

  async start(): Promise<void> {
    try {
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

  async #poll(): Promise<void> {
    try {
      await this.#marchers.marchOn();
      this.#pollLater();
    } catch (error) {
      // Most likely a user destroyed the world, as they may.
      if (!this.#stopped) this.#log.warn({ error: messageOf(error) }, 'the demo has ended');
    }
  }
}
