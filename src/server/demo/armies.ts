// The demo's agents as armies, which march to the opposite camp and back.
import { quote } from '../../core/errors.js';
import type { Point } from '../../protocol/fields.js';
import type { DemoCall, Marchers, Troop } from './troops.js';
import { spawnMissing } from './troops.js';

/** The radius of a camp, in an agent's radii for each root of its army's size. */
const CAMP_RADII = 2;

/** Army `n` is team `n`, and starts at camp `n`. */
export class Armies implements Marchers {
  readonly #call: DemoCall;
  readonly #world: string;
  readonly #camps: Point[];
  readonly #armies: { troops: Troop[]; ids: number[]; marches: number }[];

  constructor(call: DemoCall, world: string, camps: Point[], troops: Troop[]) {
    this.#call = call;
    this.#world = world;
    this.#camps = camps;
    this.#armies = camps.map((_, team) => {
      const own = troops.map((troop) => ({ ...troop, ids: troop.ids.filter((_, at) => at % camps.length === team) }));
      return { troops: own, ids: own.flatMap(({ ids }) => ids), marches: 0 };
    });
  }

  async start(): Promise<void> {
    const world = this.#world;
    for (const [team, { troops, ids: all }] of this.#armies.entries()) {
      for (const [seed, { profile, body, ids }] of troops.entries()) {
        const within = body.radius ? CAMP_RADII * body.radius * Math.sqrt(all.length) : undefined;
        const queries = ids.map(() => ({ around: this.#camps[team], within }));
        const { points } = await this.#call('points.random', { world, ...body, queries, seed });
        if (points.includes(null)) throw new Error(`camps[${team}] has no ground for the profile ${quote(profile)}`);
        const agents = ids.map((id, index) => ({ id, profile, team, at: points[index] as Point }));
        await spawnMissing(this.#call, { world, agents });
      }
    }
    await this.marchOn();
  }

  /** An army waits until all of it is at rest, so no order of a user's is cut short. Those on hold stay behind. */
  async marchOn(): Promise<void> {
    const world = this.#world;
    const survey = await this.#call('agents.survey', { world });
    const ids = new Uint32Array(Uint8Array.from(survey.id).buffer);
    const states = new Map(Array.from(ids, (id, index) => [id, survey.stateNames[survey.state[index]]]));
    for (const [team, army] of this.#armies.entries()) {
      const free = army.ids.filter((id) => states.has(id) && states.get(id) !== 'holding');
      if (free.length === 0 || free.some((id) => states.get(id) !== 'idle')) continue;
      const across = army.marches++ % 2 === 0 ? Math.floor(this.#camps.length / 2) : 0;
      const to = this.#camps[(team + across) % this.#camps.length];
      await this.#call('orders.submit', { world, orders: [{ type: 'move', agents: free, to }] });
    }
  }
}
