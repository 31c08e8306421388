// Parties of avatars, each of whom walks by its own inputs as a player's client would send them.
import type { Point } from '../../src/client/index.js';
import { accepted, type Dice, found, type GameContext, range, TICK_RATE } from './game.js';

export const PLAYERS_TEAM = 1;
export const FIRST_AVATAR = 10_000_000;
const PARTY_SIZE = 8;
const SPEED = 5;
const TICKS_AN_INPUT = TICK_RATE / 10;
const INPUT_SECONDS = TICKS_AN_INPUT / TICK_RATE;
/** A party walks for as long as its journey takes, and then rests and fights for the rest of this. */
const SECONDS_A_JOURNEY = 30;
const JOURNEY_METRES = 100;
const CAMP_METRES = 6;
const NOISE_METRES = 15;

interface Avatar {
  readonly id: number;
  at: Point;
  ahead: Point[];
}

export class Players {
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly world: string;
  private readonly parties: Avatar[][] = [];
  /** The parties whose latest inputs are not answered yet. Another would be aimed from where they no longer are. */
  private readonly unanswered = new Set<Avatar[]>();

  constructor(context: GameContext, dice: Dice, world: string) {
    this.context = context;
    this.dice = dice;
    this.world = world;
  }

  async join(count: number, ground: readonly Point[]): Promise<void> {
    const { world } = this;
    const { client } = this.context;
    for (let first = 0; first < count; first += PARTY_SIZE) {
      const positions = await this.pointsAround(
        this.dice.pick(ground),
        CAMP_METRES,
        Math.min(PARTY_SIZE, count - first),
      );
      this.parties.push(positions.map((at, index) => ({ id: FIRST_AVATAR + first + index, at, ahead: [] })));
    }
    const avatars = this.parties.flat();
    const agents = avatars.map(({ id, at }) => ({ id, at, team: PLAYERS_TEAM, speed: SPEED }));
    accepted(await client.agents.spawn({ world, agents }));
    accepted(await client.observers.set({ world, observers: avatars.map(({ id }) => ({ id, agent: id })) }));
  }

  play(tick: number): Promise<unknown> {
    const { parties } = this;
    const period = SECONDS_A_JOURNEY * TICK_RATE;
    const leaving = parties.filter((_, index) => Math.floor((index * period) / parties.length) === tick % period);
    const sending = parties.filter((_, index) => (index + tick) % TICKS_AN_INPUT === 0);
    return Promise.all([
      sending.length > 0 && this.sendInputs(tick, sending),
      ...leaving.map((party) => this.setOut(party)),
    ]);
  }

  private async sendInputs(tick: number, parties: Avatar[][]): Promise<void> {
    const { context, unanswered } = this;
    const avatars = parties.flat();
    const inputs = parties.flatMap((party) =>
      party.map((avatar) => ({
        agent: avatar.id,
        number: tick,
        direction: unanswered.has(party) ? ([0, 0, 0] as Point) : directionOf(avatar),
        seconds: INPUT_SECONDS,
      })),
    );
    for (const party of parties) unanswered.add(party);
    const { results } = await context.client.avatars.input({ world: this.world, inputs });
    for (const party of parties) unanswered.delete(party);
    for (const [index, at] of found(results.map((result) => result?.at ?? null)).entries()) avatars[index].at = at;
    context.count('inputs', inputs.length);
  }

  private async setOut(party: Avatar[]): Promise<void> {
    const { world, context } = this;
    const [camp] = await this.pointsAround(party[0].at, JOURNEY_METRES, 1);
    const positions = await this.pointsAround(camp, CAMP_METRES, party.length);
    const queries = party.map(({ at }, index) => ({ from: at, to: positions[index] }));
    const { paths } = await context.client.paths.find({ world, queries, radius: 0.4 });
    for (const [index, { points }] of paths.entries()) party[index].ahead = points;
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

/** Toward its next waypoint, and no further. */
function directionOf({ at, ahead }: Avatar): Point {
  const offsetOf = (to: Point): number[] => [to[0] - at[0], (to[2] as number) - (at[2] as number)];
  while (ahead.length > 0 && Math.hypot(...offsetOf(ahead[0])) < 0.05) ahead.shift();
  const [x, z] = offsetOf(ahead[0] ?? at);
  const stride = SPEED * INPUT_SECONDS;
  return [x / stride, 0, z / stride];
}
