// Four teams that manoeuvre, fight, build, breach walls and send reinforcements, each in its own fog.
import { join } from 'node:path';
import { generateRows } from '../../maps/generators.js';
import type { PackedFrame, Point, StreamFrame, WorldEvent } from '../../src/client/index.js';
import { Armies, PROFILES, TEAMS } from './armies.js';
import { Commanders, MANOEUVRE_CELLS } from './commanders.js';
import { accepted, Dice, type Game, type GameContext, type Match, range, TICK_RATE } from './game.js';

const world = 'rts';
const ORDERS_A_SECOND = 10;
const BUILDINGS_A_SECOND = 2;
/** Past this, the oldest is pulled down for each new one. */
const CELLS_A_BUILDING = 4000;
const SITES_TRIED = 8;
const SECONDS_BETWEEN_BREACHES = 3;
/** In cells: how far from a squad the wall may be, how thick, and how wide a gap is made. */
const BREACH = { reach: 40, depth: 16, width: 6 };
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];

export const rts: Game = {
  title: 'RTS',
  targets: { medianMs: 10, routeTicks: 4, stuckShare: 0.001, megabytes: 500 },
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
    await client.fog.set({ world, teams: TEAMS });
    for (const team of TEAMS) await client.call('subscribe', { world, team, rate: 10, fog: true });
    const commanders = new Commanders(context, world, dice, armies);
    await commanders.setInfluence();
    return new Battle(context, dice, armies, commanders, rows);
  },
};

class Battle implements Match {
  readonly world = world;
  private readonly context: GameContext;
  private readonly dice: Dice;
  private readonly armies: Armies;
  private readonly commanders: Commanders;
  /** The map, with its breaches. */
  private readonly rows: string[];
  private readonly buildings: number[] = [];

  constructor(context: GameContext, dice: Dice, armies: Armies, commanders: Commanders, rows: string[]) {
    this.context = context;
    this.dice = dice;
    this.armies = armies;
    this.commanders = commanders;
    this.rows = rows;
  }

  play(tick: number, events: readonly WorldEvent[]): Promise<unknown> {
    this.commanders.note(events);
    return Promise.all([
      this.armies.fight(tick, events),
      tick % TICK_RATE === 0 && this.armies.reinforce(),
      tick % (TICK_RATE / ORDERS_A_SECOND) === 0 && this.commanders.command(),
      tick % (SECONDS_BETWEEN_BREACHES * TICK_RATE) === TICK_RATE + 1 && this.breach(),
      tick % (TICK_RATE / BUILDINGS_A_SECOND) === 5 && this.build(tick),
    ]);
  }

  see(frame: StreamFrame): void {
    const { fog } = frame as PackedFrame;
    this.armies.see(frame as PackedFrame);
    if (fog) this.context.count('words of fog changed', fog.word.length / Uint32Array.BYTES_PER_ELEMENT);
  }

  /** The first idle squad that stands near a wall blasts a gap in it, and attacks through that. */
  private async breach(): Promise<void> {
    const { context, commanders, rows } = this;
    for (const squad of commanders.idleSquads()) {
      const wall = findWall(rows, this.armies.positionOf(squad));
      if (wall === undefined) continue;
      const [[left, top], [right, bottom]] = wall.box;
      for (let y = top; y < bottom; y++) rows[y] = rows[y].slice(0, left).padEnd(right, '.') + rows[y].slice(right);
      return commanders.give(squad, async () => {
        accepted(await context.client.cells.set({ world, patches: [{ box: wall.box, cost: 1 }] }));
        context.count('breaches');
        return { type: 'attackMove', to: wall.beyond };
      });
    }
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

/** A wall straight to the north, east, south or west, with ground behind it. */
function findWall(rows: readonly string[], from: Point): { box: [Point, Point]; beyond: Point } | undefined {
  const { reach, depth, width } = BREACH;
  const pattern = new RegExp(`^([.S]{1,${reach}})(@{1,${depth}})[.S]{${width}}`);
  for (const direction of DIRECTIONS) {
    const cellAt = (steps: number): Point => from.map((value, axis) => Math.floor(value) + steps * direction[axis]);
    const letters = range(reach + depth + width).map((steps) => rows[cellAt(steps)[1]]?.[cellAt(steps)[0]] ?? ' ');
    const [whole, ground, wall] = pattern.exec(letters.join('')) ?? [];
    if (whole === undefined) continue;
    const ends = [cellAt(ground.length), cellAt(ground.length + wall.length - 1)];
    const corner = (pick: typeof Math.min, margin: number): Point =>
      [0, 1].map((axis) => Math.min(Math.max(pick(ends[0][axis], ends[1][axis]) + margin, 0), rows.length));
    const beyond = cellAt(whole.length - 1).map((value) => value + 0.5);
    return { box: [corner(Math.min, -width / 2), corner(Math.max, width / 2)], beyond };
  }
  return undefined;
}
