// The part of a fight that is the game's: the server says who is in range of whom, and this deals blows and deaths.
import type { Order } from '../../protocol/orders.js';
import type { DemoCall, News } from './troops.js';

const BLOW_SECONDS = 1;
/** So few that a battle has thinned out by the time that the next wave reaches it. */
const BLOWS_TO_KILL = 4;

export class Combat {
  readonly #call: DemoCall;
  readonly #world: string;
  /** By attacker. Time is the world's, so nobody is hurt while it is paused. */
  readonly #attacks = new Map<number, { target: number; nextBlowSeconds: number }>();
  readonly #wounds = new Map<number, number>();

  constructor(call: DemoCall, world: string) {
    this.#call = call;
    this.#world = world;
  }

  async resolve(news: News): Promise<void> {
    this.#followAttacks(news);
    const struck = this.#strike(news.seconds);
    const dead = struck.filter((id) => (this.#wounds.get(id) as number) >= BLOWS_TO_KILL);
    if (dead.length > 0) await this.#bury(dead);
    await this.#fightBack(struck.filter((id) => this.#wounds.has(id) && !this.#attacks.has(id)));
  }

  #followAttacks({ events, hasMissed, seconds }: News): void {
    if (hasMissed) this.#attacks.clear();
    for (const event of events) {
      if (event.type === 'inRange' && !event.isObstacle)
        this.#attacks.set(event.agent, { target: event.target, nextBlowSeconds: seconds + BLOW_SECONDS / 2 });
      else if (event.type === 'outOfRange' || event.type === 'done') this.#attacks.delete(event.agent);
    }
  }

  /** Returns those who were struck. */
  #strike(seconds: number): number[] {
    const struck = new Set<number>();
    for (const attack of this.#attacks.values()) {
      if (seconds < attack.nextBlowSeconds) continue;
      attack.nextBlowSeconds = seconds + BLOW_SECONDS;
      this.#wounds.set(attack.target, (this.#wounds.get(attack.target) ?? 0) + 1);
      struck.add(attack.target);
    }
    return [...struck];
  }

  async #bury(ids: number[]): Promise<void> {
    const dead = new Set(ids);
    for (const id of ids) this.#wounds.delete(id);
    for (const [id, { target }] of this.#attacks) if (dead.has(id) || dead.has(target)) this.#attacks.delete(id);
    await this.#call('agents.remove', { world: this.#world, ids });
  }

  /** One that has no order defends itself where it stands. The hold is queued, so it cuts no user's order short. */
  async #fightBack(ids: number[]): Promise<void> {
    if (ids.length === 0) return;
    const world = this.#world;
    const { agents } = await this.#call('agents.get', { world, ids, detail: true });
    const orders = agents
      .filter(({ state, order }) => state === 'idle' && order === null)
      .map(({ id, range, radius }): Order => ({ type: 'hold', agents: [id], range: range ?? radius, queue: true }));
    if (orders.length > 0) await this.#call('orders.submit', { world, orders });
  }
}
