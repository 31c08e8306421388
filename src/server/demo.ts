import type { Logger } from 'pino';
import { messageOf, quote } from '../core/errors.js';
import type { Method, Params, Result } from '../protocol/calls.js';
import type { Point } from '../protocol/fields.js';
import type { DemoSettings, ServerConfig } from './config.js';
import type { Service } from './service.js';
import { StartError } from './start-error.js';
import { requireEveryItem } from './startup.js';

/** How long an agent may rest at a goal before it is given the next. */
const POLL_MS = 250;

/** The agents of one profile. They share a body, and so the ground that it fits on. */
interface Troop {
  profile: string;
  body: { radius?: number; class?: string };
  ids: number[];
}

/** Keeps agents marching between random points, with the same calls that a game would make. */
export class Demo {
  readonly #service: Service;
  readonly #settings: DemoSettings;
  readonly #log: Logger;
  readonly #troops: Troop[];
  #cursor = 0;
  #seed = 0;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(service: Service, settings: DemoSettings, profiles: ServerConfig['profiles'], log: Logger) {
    this.#service = service;
    this.#settings = settings;
    this.#log = log;
    let nextId = settings.firstId;
    this.#troops = Object.entries(settings.agents).map(([profile, count]) => ({
      profile,
      body: { radius: profiles[profile]?.radius, class: profiles[profile]?.class },
      ids: Array.from({ length: count }, () => nextId++),
    }));
  }

  async start(): Promise<void> {
    try {
      for (const troop of this.#troops) {
        await this.#spawn(troop);
        await this.#march(troop, troop.ids);
      }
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
      await this.#marchRestingAgents();
      this.#pollLater();
    } catch (error) {
      // Most likely a user destroyed the world, as they may.
      if (!this.#stopped) this.#log.warn({ error: messageOf(error) }, 'the demo has ended');
    }
  }

  async #marchRestingAgents(): Promise<void> {
    const read = await this.#call('events.read', { world: this.#settings.world, after: this.#cursor });
    this.#cursor = Number(read.cursor);
    // An order is cancelled when a user has taken over the agent, or removed it.
    const resting = new Set(
      read.events.filter((event) => event.type === 'done' && event.outcome !== 'cancelled').map(({ agent }) => agent),
    );
    for (const troop of this.#troops) {
      const ids = read.missed > 0 ? troop.ids : troop.ids.filter((id) => resting.has(id));
      if (ids.length > 0) await this.#march(troop, ids);
    }
  }

  async #spawn(troop: Troop): Promise<void> {
    const places = await this.#pickPlaces(troop, troop.ids.length);
    if (places.includes(null)) throw new Error(`the first base has no ground for the profile ${quote(troop.profile)}`);
    const agents = troop.ids.map((id, index) => ({ id, profile: troop.profile, at: places[index] as Point }));
    const { errors } = await this.#call('agents.spawn', { world: this.#settings.world, agents });
    // A world from the data folder has them already.
    requireEveryItem({ errors: errors.filter(({ error }) => !error.startsWith('duplicateId')) });
  }

  async #march(troop: Troop, ids: number[]): Promise<void> {
    const places = await this.#pickPlaces(troop, ids.length);
    // A user may have built over the first base, and then nothing is reachable from it.
    const [, otherBase] = this.#settings.bases;
    const orders = ids.map((id, index) => ({ type: 'move' as const, agents: [id], to: places[index] ?? otherBase }));
    await this.#call('orders.submit', { world: this.#settings.world, orders });
  }

  async #pickPlaces({ body }: Troop, count: number): Promise<(Point | null)[]> {
    const { world, bases } = this.#settings;
    const queries = Array.from({ length: count }, () => ({ around: bases[0] }));
    return (await this.#call('points.random', { world, ...body, queries, seed: this.#seed++ })).points;
  }

  async #call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    return (await this.#service.call(method, params)) as Result<Name>;
  }
}
