// The demo's agents each on its own, between random points.
import { quote } from '../../core/errors.js';
import type { Point } from '../../protocol/fields.js';
import type { DemoSettings } from '../config/config.js';
import { type DemoCall, finishersIn, type Marchers, type News, spawnMissing, type Troop } from './troops.js';

export class Wanderers implements Marchers {
  readonly #call: DemoCall;
  readonly #settings: DemoSettings;
  readonly #troops: Troop[];
  /** For each agent that no user has taken over: the id of its order. */
  readonly #orders = new Map<number, number | null>();
  #seed = 0;

  constructor(call: DemoCall, settings: DemoSettings, troops: Troop[]) {
    this.#call = call;
    this.#settings = settings;
    this.#troops = troops;
  }

  async start(): Promise<void> {
    for (const troop of this.#troops) {
      await this.#spawn(troop);
      await this.#march(troop, troop.ids);
    }
  }

  async marchOn({ events, hasMissed }: News): Promise<void> {
    const finishers = finishersIn(events, this.#orders);
    const resting = hasMissed ? this.#orders : finishers;
    for (const troop of this.#troops) {
      const ids = troop.ids.filter((id) => resting.has(id));
      if (ids.length > 0) await this.#march(troop, ids);
    }
  }

  async #spawn(troop: Troop): Promise<void> {
    const points = await this.#pickPoints(troop, troop.ids.length);
    if (points.includes(null)) throw new Error(`the first base has no ground for the profile ${quote(troop.profile)}`);
    const agents = troop.ids.map((id, index) => ({ id, profile: troop.profile, at: points[index] as Point }));
    await spawnMissing(this.#call, { world: this.#settings.world, agents });
  }

  async #march(troop: Troop, ids: number[]): Promise<void> {
    const points = await this.#pickPoints(troop, ids.length);
    // A user may have built over the first base, and then nothing is reachable from it.
    const [, otherBase] = this.#settings.bases;
    const orders = ids.map((id, index) => ({ type: 'move' as const, agents: [id], to: points[index] ?? otherBase }));
    const given = await this.#call('orders.submit', { world: this.#settings.world, orders });
    for (const [index, id] of ids.entries()) this.#orders.set(id, given.ids[index]);
  }

  async #pickPoints({ body }: Troop, count: number): Promise<(Point | null)[]> {
    const { world, bases } = this.#settings;
    const queries = Array.from({ length: count }, () => ({ around: bases[0] }));
    return (await this.#call('points.random', { world, ...body, queries, seed: this.#seed++ })).points;
  }
}
