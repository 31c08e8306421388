// Parties of avatars, each of whom claims the positions that its own client works out.

import type { Drop, Level } from '../../maps/realm.js';
import type { Point } from '../../src/client/index.js';
import { distanceToBox } from '../../src/core/geometry.js';
import { Avatar, JUMP_HEIGHT, SPEED } from './avatar.js';
import { accepted, type Dice, found, type GameContext, range, TICK_RATE } from './game.js';

export const PLAYERS_TEAM = 1;
export const MONSTERS = 2;
export const FIRST_AVATAR = 10_000_000;
const PARTY_SIZE = 8;
const TICKS_AN_INPUT = TICK_RATE / 10;
const INPUT_SECONDS = TICKS_AN_INPUT / TICK_RATE;
/** A party walks for as long as its journey takes, and then rests and fights for the rest of this. */
const SECONDS_A_JOURNEY = 30;
const JOURNEY_METRES = 100;
const CAMP_METRES = 6;
/** The first party begins this near the top of a drop, so that even a short game has falls. */
const LEDGE_METRES = 1.5;
const NOISE_METRES = 15;
/** A running player jumps this often. */
const TICKS_A_JUMP = 4 * TICK_RATE;
/** Ramps and stairs reach this far from their doors and drops. A client knows no triangles, so it does not jump there. */
const LOW_CEILING_METRES = 40;
/** A player keeps this far from a door that is shut, and none is shut on a player within twice that. */
const DOOR_METRES = 1.5;
/** A player whose path was found before a house went up stops this far from it, which is less than a newer path keeps. */
const HOUSE_METRES = 0.45;
const EYE_METRES = 1.7;
/** Each player aims a spell this often, at one of the nearest so many monsters within this range. */
const SPELL = { ticks: 2 * TICK_RATE, targets: 6, metres: 30 };

type Doorway = Level['doorways'][number];

export class Players {
  /** As their clients know them. */
  readonly shutDoors = new Set<Doorway>();
  /** Of the houses. */
  readonly plots = new Set<readonly [Point, Point]>();
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly world: string;
  private readonly level: Level;
  private readonly lowCeilings: Doorway[];
  private readonly parties: Avatar[][] = [];

  constructor(context: GameContext, dice: Dice, world: string, level: Level) {
    this.context = context;
    this.dice = dice;
    this.world = world;
    this.level = level;
    const bridges = level.doorways.filter(([least]) => least[1] > 0);
    this.lowCeilings = [...bridges, ...level.drops.map(({ top }): Doorway => [top, top])];
  }

  standIn(doorway: Doorway): boolean {
    return this.parties.flat().some(({ at }) => isNear(at, doorway, 2 * DOOR_METRES));
  }

  anyPosition(): Point {
    return this.dice.pick(this.dice.pick(this.parties)).ground;
  }

  /** Away from bridges, stairs and the dungeon's halls. */
  isUnderSky(at: Point): boolean {
    return at[0] < this.context.size && !this.isNearLowCeiling(at);
  }

  async join(count: number, ground: readonly Point[]): Promise<void> {
    const { world } = this;
    const { client } = this.context;
    for (let first = 0; first < count; first += PARTY_SIZE) {
      const positions = await this.pointsAround(
        first === 0 ? ([...this.level.drops[0].top] as Point) : this.dice.pick(ground),
        first === 0 ? LEDGE_METRES : CAMP_METRES,
        Math.min(PARTY_SIZE, count - first),
      );
      this.parties.push(positions.map((at, index) => new Avatar(FIRST_AVATAR + first + index, at)));
    }
    const avatars = this.parties.flat();
    const agents = avatars.map(({ id, at }) => ({ id, at, team: PLAYERS_TEAM, speed: SPEED, jumpHeight: JUMP_HEIGHT }));
    accepted(await client.agents.spawn({ world, agents }));
    accepted(await client.observers.set({ world, observers: avatars.map(({ id }) => ({ id, agent: id })) }));
  }

  play(tick: number): Promise<unknown> {
    const { parties } = this;
    const period = SECONDS_A_JOURNEY * TICK_RATE;
    const leaving = parties.filter((_, index) => Math.floor((index * period) / parties.length) === (tick - 1) % period);
    const sending = parties.filter((_, index) => (index + tick) % TICKS_AN_INPUT === 0);
    const casting = parties.filter((_, index) => (index + tick) % SPELL.ticks === 0);
    return Promise.all([
      casting.length > 0 && this.castSpells(casting.flat()),
      sending.length > 0 && this.sendInputs(tick, sending),
      ...leaving.map((party) => this.setOut(party)),
    ]);
  }

  private async sendInputs(tick: number, parties: Avatar[][]): Promise<void> {
    const { context } = this;
    const avatars = parties.flat();
    const [doors, plots] = [[...this.shutDoors], [...this.plots]];
    const inputs = avatars.map((avatar) => {
      // The members of a party take turns.
      const wantsToJump =
        avatar.isRunning && (tick + (avatar.id * TICKS_A_JUMP) / PARTY_SIZE) % TICKS_A_JUMP < TICKS_AN_INPUT;
      if (wantsToJump && !this.isNearLowCeiling(avatar.at)) avatar.jump();
      avatar.advance(
        INPUT_SECONDS,
        (at) =>
          doors.some((each) => isNear(at, each, DOOR_METRES)) || plots.some((plot) => gapTo(plot, at) < HOUSE_METRES),
      );
      return { agent: avatar.id, number: tick, at: avatar.at, facing: avatar.facing };
    });
    const results = found((await context.client.avatars.input({ world: this.world, inputs })).results);
    for (const [index, { status, reason, at, state }] of results.entries()) {
      if (status !== 'corrected') continue;
      avatars[index].correct(at, state === 'falling');
      context.count(`inputs corrected for ${reason}`);
    }
    context.count('inputs', inputs.length);
  }

  private isNearLowCeiling(at: Point): boolean {
    return this.lowCeilings.some((each) => isNear(at, each, LOW_CEILING_METRES, Infinity));
  }

  /** A spell needs a line of sight, by the same test with which the monsters notice the players. */
  private async castSpells(casters: Avatar[]): Promise<void> {
    const { world, context } = this;
    const queries = casters.map(({ id }) => ({
      agent: id,
      radius: SPELL.metres,
      nearest: SPELL.targets,
      teams: [MONSTERS],
    }));
    const chosen = found((await context.client.agents.find({ world, queries })).results).map(({ ids }) =>
      this.dice.pick(ids),
    );
    const ids = chosen.filter((id) => id !== undefined);
    const { agents } = await context.client.agents.get({ world, ids });
    const lines = casters.flatMap(({ at }, index) => {
      const target = agents.find((agent) => agent && agent.id === chosen[index]);
      return target ? { from: at.with(1, at[1] + EYE_METRES), to: target.at.with(1, target.at[1] + EYE_METRES) } : [];
    });
    const { rays } = await context.client.rays.trace({ world, queries: lines });
    for (const { status } of rays) context.count(status === 'clear' ? 'spells cast' : 'spells out of sight');
  }

  /** A party that has a drop within its reach takes that. */
  private async setOut(party: Avatar[]): Promise<void> {
    const { world, context } = this;
    const { ground } = party[0];
    const isInReach = ({ top }: Drop): boolean =>
      top[1] - ground[1] < 1 && isNear(ground, [top, top], JOURNEY_METRES, 1);
    const drop = this.level.drops.find(isInReach);
    const [camp] = await this.pointsAround(ground, JOURNEY_METRES, 1);
    const positions = drop
      ? party.map(() => [...drop.top] as Point)
      : await this.pointsAround(camp, CAMP_METRES, party.length);
    for (const avatar of party) avatar.follow([]);
    const queries = party.map((avatar, index) => ({ from: avatar.ground, to: positions[index] }));
    const { paths } = await context.client.paths.find({ world, queries, radius: 0.4 });
    for (const [index, { points, status }] of paths.entries())
      party[index].follow(points, status === 'complete' ? drop : undefined);
    await context.client.noises.report({
      world,
      noises: [{ at: party[0].at, radius: NOISE_METRES, team: PLAYERS_TEAM }],
    });
  }

  private async pointsAround(around: Point, within: number, count: number): Promise<Point[]> {
    const { world, context, dice } = this;
    const queries = range(count).map(() => ({ around, within }));
    return found(
      (await context.client.points.random({ world, queries, radius: 0.4, snap: 4, seed: dice.seed() })).points,
    );
  }
}

function isNear(at: Point, [least, most]: Doorway, metres: number, upward = metres): boolean {
  return at.every((value, axis) => Math.max(least[axis] - value, value - most[axis]) < (axis === 1 ? upward : metres));
}

/** As seen from above. */
function gapTo([least, most]: readonly [Point, Point], [x, , z]: Point): number {
  return distanceToBox(x, z, { minX: least[0], minY: least[2], maxX: most[0], maxY: most[2] });
}
