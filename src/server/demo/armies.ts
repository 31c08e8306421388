// The demo's agents as armies, which march in formation to the opposite camp and back, and fight whom they meet.
import { quote } from '../../core/errors.js';
import type { Point } from '../../protocol/fields.js';
import type { Order } from '../../protocol/orders.js';
import type { WorldEvent } from '../../protocol/worlds.js';
import { Combat } from './combat.js';
import { type DemoCall, finishersIn, type Marchers, type News, spawnMissing, type Troop } from './troops.js';

/** The armies leave this team alone, so that a user's first agent gets across the map. */
export const NEUTRAL_TEAM = 99;
/** The radius of a camp, in an agent's radii for each root of its wave's size. */
const CAMP_RADII = 2;
/** Long enough for the dead to come back as a formation, and not as a trickle. */
const WAVE_SECONDS = 25;
const FORMATIONS = ['box', 'wedge'] as const;

/**
 * Army `n` is team `n`, and starts at camp `n`. A soldier gets one endless order, as it is spawned. An order of a
 * user's replaces that one, and so stands for as long as the soldier lives.
 */
export class Armies implements Marchers {
  readonly #call: DemoCall;
  readonly #world: string;
  readonly #camps: Point[];
  readonly #armies: Troop[][];
  readonly #combat: Combat;
  /** For each soldier: the id of the latest order that the demo gave it. */
  readonly #orders = new Map<number, number | null>();
  #waves = 0;
  #nextWaveSeconds: number | undefined;

  constructor(call: DemoCall, world: string, camps: Point[], troops: Troop[]) {
    this.#call = call;
    this.#world = world;
    this.#camps = camps;
    this.#combat = new Combat(call, world);
    this.#armies = camps.map((_, team) =>
      troops.map((troop) => ({ ...troop, ids: troop.ids.filter((_, at) => at % camps.length === team) })),
    );
  }

  async start(): Promise<void> {
    const teams = this.#camps.map((_, team) => ({ team, friendly: [NEUTRAL_TEAM] }));
    await this.#call('teams.set', { world: this.#world, teams });
    for (const [team, troops] of this.#armies.entries()) {
      const [homeless] = await this.#muster(team, troops);
      if (homeless) throw new Error(`camps[${team}] has no ground for the profile ${quote(homeless.profile)}`);
      await this.#march(team, idsOf(troops));
    }
  }

  async marchOn(news: News): Promise<void> {
    await this.#restartStuck(news.events);
    this.#nextWaveSeconds ??= news.seconds + WAVE_SECONDS;
    if (news.seconds >= this.#nextWaveSeconds) {
      this.#nextWaveSeconds = news.seconds + WAVE_SECONDS;
      await this.#replaceDead();
    }
    await this.#combat.resolve(news);
  }

  async #restartStuck(events: WorldEvent[]): Promise<void> {
    const stuck = finishersIn(events, this.#orders);
    for (const [team, troops] of this.#armies.entries()) {
      const ids = idsOf(troops).filter((id) => stuck.has(id));
      await this.#march(team, ids);
    }
  }

  async #replaceDead(): Promise<void> {
    const survey = await this.#call('agents.survey', { world: this.#world });
    const living = new Set(new Uint32Array(Uint8Array.from(survey.id).buffer));
    this.#waves++;
    for (const [team, troops] of this.#armies.entries()) {
      const dead = troops.map((troop) => ({ ...troop, ids: troop.ids.filter((id) => !living.has(id)) }));
      // Those whose camp a user has built over wait for a later wave.
      const homeless = await this.#muster(team, dead);
      await this.#march(team, idsOf(dead.filter((troop) => !homeless.includes(troop))));
    }
  }

  /** Spawns troops at their camp. Returns those for which it has no ground. */
  async #muster(team: number, troops: Troop[]): Promise<Troop[]> {
    const world = this.#world;
    const spread = CAMP_RADII * Math.sqrt(idsOf(troops).length);
    const homeless: Troop[] = [];
    for (const [seed, troop] of troops.entries()) {
      const { profile, body, ids } = troop;
      if (ids.length === 0) continue;
      const queries = ids.map(() => ({ around: this.#camps[team], within: body.radius && spread * body.radius }));
      const { points } = await this.#call('points.random', { world, ...body, queries, seed });
      const agents = ids.map((id, index) => ({ id, profile, team, at: points[index] as Point }));
      if (points.includes(null)) homeless.push(troop);
      else await spawnMissing(this.#call, { world, agents });
    }
    return homeless;
  }

  async #march(team: number, agents: number[]): Promise<void> {
    if (agents.length === 0) return;
    const camps = this.#camps;
    const points = [camps[(team + Math.floor(camps.length / 2)) % camps.length], camps[team]];
    // Two armies that meet differ in shape, and swap shapes with each wave.
    const formation = FORMATIONS[(Math.floor((2 * team) / camps.length) + this.#waves) % FORMATIONS.length];
    const order: Order = { type: 'patrol', agents, points, fight: true, formation, march: true };
    const { ids } = await this.#call('orders.submit', { world: this.#world, orders: [order] });
    for (const agent of agents) this.#orders.set(agent, ids[0]);
  }
}

function idsOf(troops: Troop[]): number[] {
  return troops.flatMap(({ ids }) => ids);
}
