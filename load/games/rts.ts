// Four teams that manoeuvre, fight, build and send reinforcements.
import { join } from 'node:path';
import { generateRows } from '../../maps/generators.js';
import type { Order, PackedFrame, Point, StreamFrame, WorldEvent } from '../../src/client/index.js';
import { Armies, PROFILES, type Squad, TEAMS } from './armies.js';
import { accepted, Dice, type Game, type GameContext, type Match, range, TICK_RATE } from './game.js';

const world = 'rts';
const ORDERS_A_SECOND = 10;
const BUILDINGS_A_SECOND = 2;
/** Past this, the oldest is pulled down for each new one. */
const CELLS_A_BUILDING = 4000;
const SITES_TRIED = 8;
/** They lie in the middle of the map, so that the teams meet. */
const OBJECTIVES = 12;
const MANOEUVRE_CELLS = 40;
const SHARES = { attackMove: 0.3, longMove: 0.3, formation: 0.1, newObjective: 0.05 };

export const rts: Game = {
  title: 'RTS',
  targets: { medianMs: 10, slowMs: 25, routeTicks: 4, stuckShare: 0.001, megabytes: 500 },
  settings: (folder) => ({ data: join(folder, 'data') }),

  async setUp(context) {
    const { client, size } = context;
    const dice = new Dice(1);
    const rows = generateRows('battlefield', size, 1);
    await client.map.load({ name: 'battlefield', rows });
    await client.world.create({ world, map: 'battlefield', clock: 'realtime', profiles: PROFILES });
    await client.world.pause({ world });
    const armies = new Armies(context, world, dice);
    await armies.muster();
    for (const team of TEAMS) await client.call('subscribe', { world, team, rate: 10, enter: 16 });
    return new Battle(
      context,
      dice,
      armies,
      armies.pointsNearestTo([size / 2, size / 2], 5 * OBJECTIVES).filter((_, index) => index % 5 === 0),
    );
  },
};

class Battle implements Match {
  readonly world = world;
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly armies: Armies;
  private readonly objectives: Point[];
  private readonly buildings: number[] = [];

  constructor(context: GameContext, dice: Dice, armies: Armies, objectives: Point[]) {
    this.context = context;
    this.dice = dice;
    this.armies = armies;
    this.objectives = objectives;
  }

  play(tick: number, events: readonly WorldEvent[]): Promise<unknown> {
    return Promise.all([
      this.armies.fight(tick, events),
      tick % TICK_RATE === 0 && this.armies.reinforce(),
      tick % (TICK_RATE / ORDERS_A_SECOND) === 0 && this.command(this.dice.pick(this.armies.squads)),
      tick % (TICK_RATE / BUILDINGS_A_SECOND) === 5 && this.build(tick),
    ]);
  }

  see(frame: StreamFrame): void {
    this.armies.see(frame as PackedFrame);
  }

  private async command(squad: Squad): Promise<void> {
    const { dice, context } = this;
    if (squad.objective === undefined || dice.next() < SHARES.newObjective)
      squad.objective = dice.pick(this.objectives);
    const lot = dice.next();
    const isFar = lot < SHARES.attackMove + SHARES.longMove;
    const around = isFar ? squad.objective : this.armies.positionOf(squad);
    const queries = [{ around, within: MANOEUVRE_CELLS }];
    const [to] = (await context.client.points.random({ world, queries, seed: dice.seed() })).points;
    if (to === null || squad.living.size === 0) return;
    const agents = [...squad.living];
    const formation = lot > 1 - SHARES.formation ? 'box' : undefined;
    const order: Order =
      lot < SHARES.attackMove ? { type: 'attackMove', agents, to } : { type: 'move', agents, to, formation };
    accepted(await context.client.orders.submit({ world, orders: [order] }));
    context.count('group orders');
    context.count('units ordered', agents.length);
  }

  /** Beside a squad, so that many stand on somebody's way. */
  private async build(id: number): Promise<void> {
    const { dice, context, buildings } = this;
    const [x, y] = this.armies.positionOf(dice.pick(this.armies.squads));
    const boxes = range(SITES_TRIED).map((): [Point, Point] => {
      const corner = [x, y].map((middle) => Math.floor(middle) - MANOEUVRE_CELLS + dice.below(2 * MANOEUVRE_CELLS));
      const side = 3 + dice.below(4);
      return [corner as Point, corner.map((least) => least + side) as Point];
    });
    const { sites } = await context.client.obstacles.check({ world, sites: boxes.map((box) => ({ box })) });
    const box = boxes[sites.findIndex(({ fits, covers }) => fits && covers.length === 0)];
    if (box === undefined) return;
    buildings.push(id);
    const ids = buildings.splice(0, buildings.length - Math.ceil(context.size ** 2 / CELLS_A_BUILDING));
    accepted(await context.client.obstacles.add({ world, obstacles: [{ id, box }] }));
    if (ids.length > 0) accepted(await context.client.obstacles.remove({ world, ids }));
    context.count('buildings');
  }
}
