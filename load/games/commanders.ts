// The teams' commanders: which squad gets the next order, and what the influence map says that it should do.
import type { Order, Point, WorldEvent } from '../../src/client/index.js';
import { type Armies, type Squad, TEAMS } from './armies.js';
import { accepted, type Dice, type GameContext, range } from './game.js';

const INFLUENCE_CELLS = 32;
export const MANOEUVRE_CELLS = 40;
const SCOUTING_CELLS = 20;
/** The places that a commander weighs for one order. */
const CANDIDATES = 8;
/** A long order goes to one of so many sites nearest to the squad, or to an objective. */
const SITES_IN_REACH = 40;
/** They lie in the middle of the map, so that the teams meet. */
const OBJECTIVES = 12;
const SHARES = { long: 0.6, eager: 0.75, attackMove: 0.5, changeOfMind: 0.05 };
const FORMATIONS = ['box', 'line', 'wedge', 'column'] as const;

/** What is left of an order. */
interface Errand {
  readonly id: number;
  readonly members: Set<number>;
}

export class Commanders {
  private readonly context: GameContext;
  private readonly world: string;
  private readonly dice: Dice;
  private readonly armies: Armies;
  private readonly objectives: Point[];
  /** Of each squad that is busy. One whose order is still being worked out has no members in it. */
  private readonly errands = new Map<Squad, Errand>();
  private readonly squadsByOrder = new Map<number, Squad>();
  /** The ends of orders that came before the replies that tell their ids. */
  private earlyEnds: { order: number; agent: number }[] = [];
  private latestOrder = 0;

  constructor(context: GameContext, world: string, dice: Dice, armies: Armies) {
    const middle = context.size / 2;
    this.context = context;
    this.world = world;
    this.dice = dice;
    this.armies = armies;
    this.objectives = armies.pointsNearestTo([middle, middle], 5 * OBJECTIVES).filter((_, index) => index % 5 === 0);
  }

  /** Each team has a layer of its own units, and a sum of its enemies' layers. */
  async setInfluence(): Promise<void> {
    const { world, context } = this;
    for (const team of TEAMS) {
      const agents = [{ teams: [team], radius: INFLUENCE_CELLS }];
      await context.client.influence.set({ world, layer: `team ${team}`, agents, rate: 1 });
    }
    for (const team of TEAMS) {
      const sum = Object.fromEntries(TEAMS.filter((other) => other !== team).map((other) => [`team ${other}`, 1]));
      await context.client.influence.set({ world, layer: `threat ${team}`, sum });
    }
  }

  note(events: readonly WorldEvent[]): void {
    const ends = [...this.earlyEnds, ...events.filter((event) => event.type === 'done')];
    this.earlyEnds = ends.filter(({ order }) => order > this.latestOrder);
    for (const { order, agent } of ends) {
      const squad = this.squadsByOrder.get(order);
      const members = squad && this.errands.get(squad)?.members;
      if (!squad || !members?.delete(agent)) continue;
      this.context.count('unit orders left to finish');
      if (members.size === 0) this.forget(squad);
    }
  }

  /** The squads that have finished their orders, down to the last member. */
  idleSquads(): Squad[] {
    return this.armies.squads.filter((squad) => !this.errands.has(squad));
  }

  /** Orders a squad that is idle or, now and then, one that is not. */
  async command(): Promise<void> {
    const { dice } = this;
    const idle = this.idleSquads();
    const squad = dice.pick(idle.length === 0 || dice.next() < SHARES.changeOfMind ? this.armies.squads : idle);
    if (squad) await this.give(squad, () => this.decide(squad));
  }

  /** The squad counts as busy while `decide` works its order out. */
  async give(squad: Squad, decide: () => Promise<Partial<Order> | undefined>): Promise<void> {
    const { context, world, errands } = this;
    const earlier = errands.get(squad);
    if (earlier?.members.size === 0) return;
    if (earlier) context.count('unit orders replaced', earlier.members.size);
    this.forget(squad);
    errands.set(squad, { id: 0, members: new Set() });
    const decision = await decide();
    const agents = [...squad.living];
    if (decision === undefined || agents.length === 0) return this.forget(squad);
    const reply = await context.client.orders.submit({ world, orders: [{ ...decision, agents } as Order] });
    accepted(reply);
    const id = reply.ids[0] as number;
    errands.set(squad, { id, members: new Set(agents) });
    this.squadsByOrder.set(id, squad);
    this.latestOrder = id;
    context.count('group orders');
    context.count('units ordered', agents.length);
  }

  private forget(squad: Squad): void {
    this.squadsByOrder.delete(this.errands.get(squad)?.id ?? 0);
    this.errands.delete(squad);
  }

  /** It mostly attacks the strongest enemy that it can beat. Otherwise it goes where the threat is least. */
  private async decide(squad: Squad): Promise<Partial<Order> | undefined> {
    const { world, context, dice } = this;
    const points = await this.candidatesFor(squad);
    const read = async (layer: string): Promise<number[]> =>
      (await context.client.influence.read({ world, layer: `${layer} ${squad.team}`, points })).values;
    const [threats, friends] = await Promise.all([read('threat'), read('team')]);
    const places = points.map((to, index) => ({ to, threat: threats[index], help: friends[index] }));
    places.sort((first, second) => first.threat - second.threat);
    const prey = places.findLast(({ threat, help }) => threat > 0 && threat < squad.living.size + help);
    if (prey && dice.next() < SHARES.eager) {
      context.count('attacks chosen by influence');
      return { type: 'attackMove', to: prey.to };
    }
    if (places.length === 0) return undefined;
    const [{ to }] = places;
    if (dice.next() < SHARES.attackMove) return { type: 'attackMove', to };
    if (squad.isScouts) return { type: 'move', to };
    context.count('moves in formation');
    return { type: 'move', to, formation: dice.pick(FORMATIONS) };
  }

  private async candidatesFor(squad: Squad): Promise<Point[]> {
    const { world, context, dice, armies } = this;
    const here = armies.positionOf(squad);
    const isLong = !squad.isScouts && dice.next() < SHARES.long;
    const sites = isLong ? armies.pointsNearestTo(here, SITES_IN_REACH) : [here];
    const queries = range(CANDIDATES).map((index) => ({
      around: dice.pick(isLong && index === 0 ? this.objectives : sites),
      within: squad.isScouts ? SCOUTING_CELLS : MANOEUVRE_CELLS,
    }));
    const { points } = await context.client.points.random({ world, queries, seed: dice.seed() });
    return points.filter((point) => point !== null);
  }
}
