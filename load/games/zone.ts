// One world of an MMO: its NPCs, their fights with players, their errands, and its doors and houses.
import type { Level } from '../../maps/realm.js';
import type { Point, WorldEvent } from '../../src/client/index.js';
import { GRAVITY } from './avatar.js';
import { accepted, type Dice, found, type GameContext, range, TICK_RATE } from './game.js';
import { Houses } from './houses.js';
import { FIRST_AVATAR, MONSTERS, PLAYERS_TEAM, Players } from './players.js';

const LOD = { near: 21, far: 58, unobserved: 'far' } as const;
const [WILDLIFE, FOLK] = [3, 4];
/** Of every twenty NPCs. The one left over is a traveller, whom the game sends on errands. */
const GUARDS = 11;
const CRITTERS = 8;
const ERRAND_METRES = 120;
/** Under the sky, one in so many flies: of all NPCs, by a number that picks every kind, and of the travellers besides. */
const FLYERS = { npcs: 41, travellers: 4 };
/** Above the ground, in metres. The lowest must go round walls, and most of them round houses. */
const FLIGHT = { least: 2, most: 10, speed: 8 };
/** Its player strikes back at each attack, and it dies of so many. */
const BLOWS_TO_KILL = 3;
const SECONDS_TO_RESPAWN = 10;
const TOLERANCE_METRES = 0.1;
/** No jump comes down this far. */
const FALL_METRES = 3;
const SHARE_OF_DOORS_OPEN = 0.8;

export interface Population {
  readonly npcs: number;
  readonly avatars: number;
  /** A door is opened or shut this often. */
  readonly doorSeconds: number;
  /** Only a zone with open land has houses and flyers. */
  readonly houseSeconds?: number;
}

interface Plan {
  readonly world: string;
  readonly map: string;
  readonly level: Level;
  readonly population: Population;
}

function kindOf(id: number): { team: number; mind: string } {
  if (id % 20 < GUARDS) return { team: MONSTERS, mind: 'guard' };
  return { team: id % 20 < GUARDS + CRITTERS ? WILDLIFE : FOLK, mind: 'critter' };
}

function hasWings(id: number): boolean {
  return id % FLYERS.npcs === 0 || (id + 1) % (20 * FLYERS.travellers) === 0;
}

export class Zone {
  /** The players'. */
  readonly streams: number[] = [];
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly plan: Plan;
  private readonly homes: Point[];
  private readonly players: Players;
  private readonly houses: Houses;
  private readonly flyers: Set<number>;
  private readonly blows = new Map<number, number>();
  private readonly dead: { id: number; tick: number }[] = [];
  private readonly playing = new Set<Promise<unknown>>();
  private attacks: { agent: number; request: number }[] = [];
  private idleTravellers: number[];

  private constructor(context: GameContext, dice: Dice, plan: Plan, homes: Point[]) {
    this.context = context;
    this.dice = dice;
    this.plan = plan;
    this.homes = homes;
    this.players = new Players(context, dice, plan.world, plan.level);
    this.houses = new Houses(context, dice, plan.world, this.players);
    const flies = (id: number): boolean => hasWings(id) && this.players.isUnderSky(homes[id]);
    this.flyers = new Set(plan.population.houseSeconds ? range(homes.length).filter(flies) : []);
    this.idleTravellers = range(homes.length).filter((id) => kindOf(id).team === FOLK);
  }

  /** Leaves it paused. */
  static async open(context: GameContext, dice: Dice, plan: Plan): Promise<Zone> {
    const { client } = context;
    const { world, map, level, population } = plan;
    await client.world.create({ world, map, clock: 'realtime', lod: LOD, gravity: GRAVITY, seed: dice.seed() });
    await client.world.pause({ world });
    await client.minds.define({ world, files: ['guard.yaml', 'critter.yaml'] });
    const teams = [MONSTERS, WILDLIFE].map((team) => ({ team, hostile: [PLAYERS_TEAM] }));
    await client.teams.set({ world, teams: [...teams, { team: FOLK, hostile: [] }] });
    const queries = range(population.npcs).map(() => ({ around: [...level.entrance] as Point }));
    const homes = found((await client.points.random({ world, queries, radius: 0.4, seed: dice.seed() })).points);
    const zone = new Zone(context, dice, plan, homes);
    await zone.spawn(range(population.npcs));
    const obstacles = level.doorways.map(([least, most], id) => ({
      id,
      box: [[...least], [...most]] as [Point, Point],
      open: true,
    }));
    accepted(await client.obstacles.add({ world, obstacles }));
    await zone.players.join(population.avatars, homes);
    const { format } = context;
    const tolerance = format === 'compact' ? TOLERANCE_METRES : undefined;
    const streams = range(population.avatars).map((index) =>
      client.call('subscribe', { world, observer: FIRST_AVATAR + index, rate: 10, format, tolerance }),
    );
    zone.streams.push(...(await Promise.all(streams)).map(({ subscription }) => subscription));
    return zone;
  }

  note(events: readonly WorldEvent[]): void {
    for (const event of events) {
      if (event.type === 'action') this.attacks.push({ agent: event.agent as number, request: event.request });
      if (event.type === 'landed') this.context.count(event.height > FALL_METRES ? 'falls' : 'jumps');
      if (event.type !== 'done') continue;
      this.idleTravellers.push(event.agent);
      if (event.outcome === 'arrived' && this.flyers.has(event.agent)) this.context.count('flights');
    }
  }

  play(tick: number): Promise<unknown> {
    const { doorSeconds, houseSeconds = Infinity } = this.plan.population;
    const playing = Promise.all([
      this.players.play(tick),
      this.attacks.length > 0 && this.settleAttacks(tick),
      this.idleTravellers.length > 0 && this.sendOnErrands(),
      tick % TICK_RATE === 0 && this.respawn(tick),
      tick % (doorSeconds * TICK_RATE) === 0 && this.workDoor(),
      tick % (houseSeconds * TICK_RATE) === 0 && this.houses.build(tick),
    ]).finally(() => this.playing.delete(playing));
    this.playing.add(playing);
    return playing;
  }

  async close(): Promise<void> {
    await Promise.all(this.playing);
    await this.context.client.world.destroy({ world: this.plan.world });
  }

  private async settleAttacks(tick: number): Promise<void> {
    const { context, blows } = this;
    const { world } = this.plan;
    const attacks = this.attacks.splice(0).filter(({ agent }) => blows.get(agent) !== BLOWS_TO_KILL);
    for (const { agent } of attacks) blows.set(agent, Math.min(BLOWS_TO_KILL, (blows.get(agent) ?? 0) + 1));
    const ids = [...new Set(attacks.map(({ agent }) => agent))].filter((id) => blows.get(id) === BLOWS_TO_KILL);
    this.dead.push(...ids.map((id) => ({ id, tick })));
    const answers = attacks.map(({ request }) => ({ request }));
    accepted(await context.client.minds.answer({ world, answers }), 'unknownRequest');
    if (ids.length > 0) accepted(await context.client.agents.remove({ world, ids }));
    context.count('attacks', attacks.length);
    context.count('deaths', ids.length);
  }

  private async respawn(tick: number): Promise<void> {
    const due = this.dead.filter((death) => death.tick + SECONDS_TO_RESPAWN * TICK_RATE <= tick).length;
    const ids = this.dead.splice(0, due).map(({ id }) => id);
    if (ids.length > 0) await this.spawn(ids);
    for (const id of ids) this.blows.delete(id);
  }

  private async spawn(ids: number[]): Promise<void> {
    const agents = ids.map((id) => ({
      id,
      at: this.aloft(id, this.homes[id]),
      ...kindOf(id),
      ...(this.flyers.has(id) && { class: 'air', speed: FLIGHT.speed }),
    }));
    // A door may be shut on a home, or a house built on it.
    accepted(await this.context.client.agents.spawn({ world: this.plan.world, agents }), 'offMap');
  }

  /** A flyer's point over one on the ground. */
  private aloft(id: number, at: Point): Point {
    return this.flyers.has(id)
      ? at.with(1, at[1] + FLIGHT.least + this.dice.next() * (FLIGHT.most - FLIGHT.least))
      : at;
  }

  /** A few at a time, so that they do not all set out in the first tick. */
  private async sendOnErrands(): Promise<void> {
    const { context, dice } = this;
    const { world } = this.plan;
    const ids = this.idleTravellers.splice(0, 10);
    const queries = ids.map((id) => ({ around: this.homes[id], within: ERRAND_METRES }));
    const { points } = await context.client.points.random({ world, queries, radius: 0.4, snap: 4, seed: dice.seed() });
    const orders = found(points).map((to, index) => {
      const id = ids[index];
      const isIndoors = this.flyers.has(id) && !this.players.isUnderSky(to);
      return { type: 'move' as const, agents: [id], to: this.aloft(id, isIndoors ? this.homes[id] : to) };
    });
    accepted(await context.client.orders.submit({ world, orders }));
    context.count('errands', ids.length);
  }

  private async workDoor(): Promise<void> {
    const { world, level } = this.plan;
    const [id, open] = [this.dice.below(level.doorways.length), this.dice.next() < SHARE_OF_DOORS_OPEN];
    const doorway = level.doorways[id];
    if (!open && this.players.standIn(doorway)) return;
    if (open) this.players.shutDoors.delete(doorway);
    else this.players.shutDoors.add(doorway);
    accepted(await this.context.client.doors.set({ world, doors: [{ id, open }] }));
    this.context.count('doors worked');
  }
}
