// A million agents in groups that are ordered anew as they arrive, on the main thread and one worker.
import { seededRandom } from '../../src/core/random.js';
import { WALL } from '../../src/nav/obstacles/obstacle.js';
import type { Point } from '../../src/protocol/fields.js';
import { percentiles } from '../drive/sample.js';
import { table } from '../table.js';
import { checkAccepted } from './crowds/crowd-contender.js';
import { centreOf, Rig } from './engine-rig.js';
import { figure, millisecondsUntil } from './measure.js';
import { type GridCase, generatedCase, randomOpenCells } from './paths/grid-cases.js';

const MAP_SIDE = 4096;
const GROUPS = 1000;
const GROUP_SIZE = 1000;
const OBSERVERS = 100;
/** Each group starts spread over a square of its own. */
const SQUARES_ACROSS = 32;
/** Near enough that groups arrive, and are ordered anew, within the run. */
const LONGEST_TRIP = 300;
const STAGES = { 'the first minute': 1200, 'the second': 1200, 'the third': 1200 };

export async function benchMillion(): Promise<string> {
  const game = generatedCase('battlefield', MAP_SIDE);
  const zone = new Zone(await Rig.start(1), game);
  await zone.populate();
  const rows = [
    [`${figure(GROUPS * GROUP_SIZE)} agents`, 'p50 ms', 'p99 ms', 'groups ordered', 'near', 'mid', 'far', 'awake'],
  ];
  for (const [name, ticks] of Object.entries(STAGES)) {
    const times: number[] = [];
    const ordersBefore = zone.orders;
    while (times.length < ticks) times.push(await millisecondsUntil(() => zone.tick()));
    const { tiers, awakeAgents } = await zone.rig.call('world.stats', { world: game.name });
    const counts = [zone.orders - ordersBefore, tiers.near, tiers.mid, tiers.far, awakeAgents];
    rows.push([name, ...[...percentiles(times, [0.5, 0.99]), ...counts].map(figure)]);
  }
  await zone.rig.stop();
  const outcomes = Object.entries(zone.outcomes).map(([outcome, count]) => `${figure(count)} ${outcome}`);
  return `${table(rows)}\nOrders ended: ${outcomes.join(', ')}. The process's peak memory: ${figure(process.resourceUsage().maxRSS / 1024)} MB.`;
}

class Zone {
  orders = 0;
  readonly outcomes: Record<string, number> = {};
  readonly rig: Rig;
  private readonly game: GridCase;
  private readonly random = seededRandom(GROUPS);
  /** For each group: its goal, and how many are still on their way. */
  private readonly goals: Point[] = [];
  private readonly onTheWay = new Int32Array(GROUPS);
  private due: number[] = [];

  constructor(rig: Rig, game: GridCase) {
    this.rig = rig;
    this.game = game;
  }

  async populate(): Promise<void> {
    const { rig, game } = this;
    const world = game.name;
    await rig.open(game);
    const observers = randomOpenCells(game.source, OBSERVERS, 4).map((cell, id) => ({ id, at: centreOf(cell) }));
    checkAccepted(await rig.call('observers.set', { world, observers }));
    const half = MAP_SIDE / SQUARES_ACROSS / 2;
    for (let group = 0; group < GROUPS; group++) {
      const middle = [group % SQUARES_ACROSS, Math.floor(group / SQUARES_ACROSS)].map(
        (square) => (2 * square + 1) * half,
      );
      const agents = membersOf(group).map((id) => ({ id, at: this.groundAround(middle, half) }));
      checkAccepted(await rig.call('agents.spawn', { world, agents }));
      this.goals.push(middle);
      this.due.push(group);
    }
  }

  async tick(): Promise<void> {
    const { rig, goals, onTheWay } = this;
    const world = this.game.name;
    const orders = this.due.map((group) => {
      goals[group] = this.groundAround(goals[group], LONGEST_TRIP);
      onTheWay[group] = GROUP_SIZE;
      return { type: 'move' as const, agents: membersOf(group), to: goals[group] };
    });
    this.orders += orders.length;
    this.due = [];
    if (orders.length > 0) checkAccepted(await rig.call('orders.submit', { world, orders }));
    for (const event of (await rig.call('world.step', { world })).events) {
      if (event.type !== 'done') continue;
      const group = Math.floor(event.agent / GROUP_SIZE);
      this.outcomes[event.outcome] = (this.outcomes[event.outcome] ?? 0) + 1;
      if (--onTheWay[group] === 0) this.due.push(group);
    }
  }

  /** Where there is little ground, it searches ever further. */
  private groundAround(middle: Point, reach: number): Point {
    for (let range = reach; ; range++) {
      const [x, y] = middle.map((value) => Math.floor(value + range * (2 * this.random() - 1)));
      const isOnMap = Math.min(x, y) >= 0 && Math.max(x, y) < MAP_SIDE;
      if (isOnMap && this.game.source.costs[y * MAP_SIDE + x] !== WALL) return centreOf([x, y]);
    }
  }
}

function membersOf(group: number): number[] {
  return Array.from({ length: GROUP_SIZE }, (_, member) => group * GROUP_SIZE + member);
}
