// Who is in which squad, where they are, and who kills whom.
import type { PackedFrame, Point, WorldEvent } from '../../src/client/index.js';
import { accepted, type Dice, found, type GameContext, range } from './game.js';

export const TEAMS = [0, 1, 2, 3];
const WIDEST = 1.4;
export const PROFILES = {
  soldier: { radius: 0.4, speed: 3, range: 4 },
  tank: { radius: 0.9, speed: 4, sight: 12, range: 7, targetPriority: 1 },
  siege: { radius: WIDEST, speed: 2.5, sight: 14, range: 11, minRange: 3 },
};
/** The hit points of each, and those that it takes from its target with a shot. */
const ARMS = {
  soldier: { health: 12, damage: 1 },
  tank: { health: 40, damage: 2 },
  siege: { health: 24, damage: 4 },
};
/** Of a team of 2,500. A large squad has all three sizes of unit. */
const SQUAD_SIZES = [
  ...[500, 350, 250, 200, 150],
  ...repeated(4, 100),
  ...repeated(6, 50),
  ...repeated(8, 25),
  ...repeated(5, 10),
];
const SCOUT_SQUADS = repeated(20, 5);
const TEAM = [...SQUAD_SIZES, ...SCOUT_SQUADS];
const FULL_STRENGTH = TEAMS.length * TEAM.reduce((sum, size) => sum + size);
/** One squad in so many begins at the front, whose camps are about this many cells from the middle of the map. */
const VANGUARD = { squads: 6, cells: 16 };
const TICKS_BETWEEN_SHOTS = 5;
/** Recruits wait at the barracks until they are so many, and then set out as a squad. */
const RECRUITS_A_SQUAD = 25;
/** Random points that the widest unit can reach, from which camps and objectives are chosen. */
const SITES = 400;

export interface Squad {
  readonly team: number;
  readonly isScouts: boolean;
  readonly living: Set<number>;
}

function repeated(count: number, size: number): number[] {
  return range(count).map(() => size);
}

function profileOf(id: number): keyof typeof PROFILES {
  if (id % 20 === 19) return 'siege';
  return id % 20 >= 16 ? 'tank' : 'soldier';
}

function emptySquad(team: number, isScouts = false): Squad {
  return { team, isScouts, living: new Set() };
}

/** A unit that dies comes back at its team's barracks, with the same id. */
export class Armies {
  /** Those that have anybody left. */
  squads: Squad[] = [];
  barracks: Point[] = [];
  private readonly context: GameContext;
  private readonly world: string;
  private readonly dice: Dice;
  private readonly squadOf: Squad[] = [];
  private readonly places: Point[] = [];
  private readonly wounds = new Map<number, number>();
  /** By attacker. */
  private readonly targets = new Map<number, number>();
  private readonly recruits = TEAMS.map((team) => emptySquad(team));
  private readonly fallen: number[] = [];
  private positions: Point[] = [];

  constructor(context: GameContext, world: string, dice: Dice) {
    this.context = context;
    this.world = world;
    this.dice = dice;
  }

  /** Each team's squads stand about its own quarter of the map, and a vanguard at the corner where the quarters meet. */
  async muster(): Promise<void> {
    const { client, agents, size } = this.context;
    const { world } = this;
    const middles = TEAMS.map((team) => [team % 2, team >> 1].map((half) => ((1 + 2 * half) * size) / 4) as Point);
    const [base] = found(
      (await client.points.nearest({ world, points: [[12, 12]], radius: WIDEST, within: size })).points,
    );
    this.positions = await this.pointsAround(range(SITES).map(() => [base, 2 * size]));
    for (const team of TEAMS) {
      const nearest = this.pointsNearestTo(middles[team], SITES);
      const corner = middles[team].map((value) => size / 2 + Math.sign(value - size / 2) * VANGUARD.cells);
      const front = this.pointsNearestTo(corner, TEAM.length);
      this.barracks.push(nearest[0]);
      for (const [index, full] of TEAM.entries()) {
        const ids = range(Math.ceil((full * agents) / FULL_STRENGTH)).map((more) => this.squadOf.length + more);
        const squad = emptySquad(team, index >= SQUAD_SIZES.length);
        this.squads.push(squad);
        for (const id of ids) this.squadOf[id] = squad;
        const camp =
          index % VANGUARD.squads === VANGUARD.squads - 1
            ? front[Math.floor(index / VANGUARD.squads)]
            : nearest[2 * (index % SQUAD_SIZES.length) + 1 + Number(squad.isScouts)];
        await this.spawn(ids, () => [camp, 4 + 1.5 * Math.sqrt(ids.length)]);
      }
    }
  }

  pointsNearestTo([x, y]: Point, count: number): Point[] {
    const gapOf = (vector: Point): number => Math.hypot(vector[0] - x, vector[1] - y);
    return this.positions.toSorted((first, second) => gapOf(first) - gapOf(second)).slice(0, count);
  }

  /** That of its longest-serving member. */
  positionOf({ living: [first], team }: Squad): Point {
    return this.places[first] ?? this.barracks[team];
  }

  /** Reads the packed columns as they are, which is all that a game's server has to do with a frame. */
  see({ changed: { count, id, at } }: PackedFrame): void {
    const [ids, places] = [id, at].map(({ buffer, byteOffset, length }) => new DataView(buffer, byteOffset, length));
    for (let index = 0; index < count; index++) {
      const place = this.places[ids.getUint32(4 * index, true)];
      place[0] = places.getFloat64(16 * index, true);
      place[1] = places.getFloat64(16 * index + 8, true);
    }
  }

  async fight(tick: number, events: readonly WorldEvent[]): Promise<void> {
    const { targets, wounds, context } = this;
    for (const event of events) {
      if (event.type === 'inRange') targets.set(event.agent, event.target);
      if (event.type === 'outOfRange') targets.delete(event.agent);
    }
    if (tick % TICKS_BETWEEN_SHOTS !== 0) return;
    const ids: number[] = [];
    for (const [attacker, target] of targets) {
      const wound = (wounds.get(target) ?? 0) + ARMS[profileOf(attacker)].damage;
      wounds.set(target, wound);
      if (wound >= ARMS[profileOf(target)].health && this.squadOf[target].living.delete(target)) ids.push(target);
    }
    context.count('shots', targets.size);
    if (ids.length === 0) return;
    this.squads = this.squads.filter(({ living }) => living.size > 0);
    accepted(await context.client.agents.remove({ world: this.world, ids }));
    this.fallen.push(...ids);
    context.count('deaths', ids.length);
  }

  async reinforce(): Promise<void> {
    const { recruits, squadOf } = this;
    for (const { team, living } of recruits) {
      if (living.size < RECRUITS_A_SQUAD) continue;
      this.squads.push(recruits[team]);
      recruits[team] = emptySquad(team);
    }
    const ids = this.fallen.splice(0);
    if (ids.length === 0) return;
    for (const id of ids) squadOf[id] = recruits[squadOf[id].team];
    await this.spawn(ids, (id) => [this.barracks[squadOf[id].team], 30]);
    this.context.count('reinforcements', ids.length);
  }

  private async spawn(ids: number[], groundOf: (id: number) => [Point, number]): Promise<void> {
    const positions = await this.pointsAround(ids.map(groundOf));
    const agents = ids.map((id, index) => {
      this.places[id] = [...positions[index]];
      return { id, at: positions[index], team: this.squadOf[id].team, profile: profileOf(id) };
    });
    // A building may have gone up meanwhile.
    const reply = await this.context.client.agents.spawn({ world: this.world, agents });
    accepted(reply, 'offMap');
    for (const [index, id] of ids.entries()) {
      this.wounds.delete(id);
      if (reply.errors.some((error) => error.index === index)) this.fallen.push(id);
      else this.squadOf[id].living.add(id);
    }
  }

  private async pointsAround(grounds: [Point, number][]): Promise<Point[]> {
    const queries = grounds.map(([around, within]) => ({ around, within }));
    const { world, context, dice } = this;
    return found(
      (await context.client.points.random({ world, queries, radius: WIDEST, snap: 12, seed: dice.seed() })).points,
    );
  }
}
