// One thread: what it costs to plan one order for an army, and to plan again around a new building.
import type { Point } from '../../src/protocol/fields.js';
import { table } from '../table.js';
import { type Group, groupAcross, moveOf, scatteredGroups } from './crowds/armies.js';
import { checkAccepted, unplannedIn } from './crowds/crowd-contender.js';
import { RADIUS } from './crowds/crowd-scenes.js';
import { centreOf, Rig } from './engine-rig.js';
import { figure, median, millisecondsUntil } from './measure.js';
import { type GridCase, randomOpenCells } from './paths/grid-cases.js';

const ARMY = 5000;
const ROUNDS = 5;
/** The least that are counted as planning. More are, while any route is still to come. */
const PLANNING_TICKS = 4;
const MAX_PLANNING_TICKS = 1000;
const STEADY_TICKS = 9;
const GROUPS = 20;
const GROUP_SIZE = 500;
const BUILDING_SIDE = 3;
/** Clear of the group itself, and near enough that it is about to walk there. */
const BUILDING_LEAD = 40;

export async function benchFlowOrders(game: GridCase): Promise<string> {
  return `${table(await orderTable(game))}\n\n${table(await buildingTable(game))}`;
}

async function orderTable(game: GridCase): Promise<string[][]> {
  const army = groupAcross(game, ARMY);
  const rounds: number[][] = [];
  while (rounds.length <= ROUNDS) rounds.push(await orderRound(game, army));
  const [first, again, searches, field, ticks] = rounds[0].map((_, at) =>
    median(rounds.slice(1).map((row) => row[at])),
  );
  return [
    [`${figure(ARMY)} agents across ${game.name}, all moving after ${ticks} ticks`, 'ms', 'over the first order'],
    ...Object.entries({
      'planning one flow order, cold cache': first,
      'the same order again': again,
      'a single search each': searches,
      'one whole-map field': field,
    }).map(([name, time]) => [name, figure(time), figure(time / first)]),
  ];
}

/** In a new engine, whose tile cache is cold. */
async function orderRound(game: GridCase, army: Group): Promise<number[]> {
  const field = await Battlefield.open(game, [army]);
  const { rig, world } = field;
  // A step aside builds whatever a map needs once for all flow orders, and none of the tiles that are timed.
  await field.extraTimes(() => field.send([{ agents: [army.agents[0]], to: army.agents[1].at }]));
  const timeOrder = async (): Promise<number> => {
    await field.recall(army);
    return sumOf(await field.extraTimes(() => field.send([army])));
  };
  const first = await timeOrder();
  const again = median([await timeOrder(), await timeOrder(), await timeOrder()]);
  const queries = army.agents.map(({ at }) => ({ from: at, to: army.to }));
  const searches = await millisecondsUntil(() => rig.call('paths.find', { world, queries, radius: RADIUS }));
  const wholeMap = await millisecondsUntil(() => rig.call('fields.get', { world, to: army.to }));
  await field.recall(army);
  await field.send([army]);
  const ticks = await field.ticksUntilAllMove();
  await rig.stop();
  return [first, again, searches, wholeMap, ticks];
}

async function buildingTable(game: GridCase): Promise<string[][]> {
  const groups = scatteredGroups(game, GROUPS, GROUP_SIZE);
  const field = await Battlefield.open(game, groups);
  const anywhere = randomOpenCells(game.source, GROUPS, 3).map(centreOf);
  const sites = {
    'on the way ahead': (index: number) => field.wayAhead(groups[index]),
    'at random': async (index: number) => anywhere[index],
  };
  const title = `A building, with ${figure(GROUPS * GROUP_SIZE)} agents moving`;
  const rows = [[title, 'ms added in all: p50', 'worst', 'to its slowest tick: p50', 'worst']];
  await field.extraTimes(() => field.send(groups));
  for (const [name, siteOf] of Object.entries(sites)) {
    const extras: number[][] = [];
    for (const index of groups.keys()) {
      const site = await siteOf(index);
      extras.push(await field.extraTimes(() => field.build(site)));
    }
    const costs = [extras.map(sumOf), extras.map((ticks) => Math.max(...ticks))];
    rows.push([name, ...costs.flatMap((each) => [median(each), Math.max(...each)]).map(figure)]);
  }
  await field.rig.stop();
  return rows;
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** A world whose agents pass through each other, so that its ticks are cheap and even, and planning stands out. */
class Battlefield {
  readonly rig: Rig;
  readonly world: string;
  private buildings = 0;

  private constructor(rig: Rig, world: string) {
    this.rig = rig;
    this.world = world;
  }

  static async open(game: GridCase, groups: readonly Group[]): Promise<Battlefield> {
    const rig = await Rig.start(0);
    await rig.open(game);
    const agents = groups.flatMap(({ agents }) => agents.map((agent) => ({ ...agent, solid: false })));
    checkAccepted(await rig.call('agents.spawn', { world: game.name, agents }));
    return new Battlefield(rig, game.name);
  }

  /** What a change adds to each tick until all is planned, over the steady ticks that follow. The first has the call. */
  async extraTimes(change: () => Promise<void>): Promise<number[]> {
    const call = await millisecondsUntil(change);
    const planning: number[] = [];
    while (planning.length < PLANNING_TICKS || (await unplannedIn(this.rig, this.world)) > 0) {
      if (planning.push(await this.timeTick()) > MAX_PLANNING_TICKS) throw new Error('planning never ended');
    }
    const steady: number[] = [];
    while (steady.length < STEADY_TICKS) steady.push(await this.timeTick());
    planning[0] += call;
    return planning.map((time) => time - median(steady));
  }

  async ticksUntilAllMove(): Promise<number> {
    for (let ticks = 1; ticks <= MAX_PLANNING_TICKS; ticks++) {
      await this.timeTick();
      const { agents } = await this.rig.call('agents.get', { world: this.world, detail: true });
      if (agents.every(({ state }) => state === 'moving')) return ticks;
    }
    throw new Error('the army was never all moving');
  }

  async send(groups: readonly Group[]): Promise<void> {
    const orders = groups.map((group) => ({ ...moveOf(group), routing: 'flow' as const }));
    checkAccepted(await this.rig.call('orders.submit', { world: this.world, orders }));
  }

  /** Puts a group back where it started, with no order and no event left to deliver. */
  async recall(group: Group): Promise<void> {
    const { rig, world } = this;
    await rig.call('orders.submit', { world, orders: [{ type: 'stop', agents: moveOf(group).agents }] });
    await rig.call('world.step', { world, ticks: STEADY_TICKS });
    checkAccepted(await rig.call('agents.set', { world, agents: group.agents }));
    await rig.call('world.step', { world });
  }

  async build([x, y]: Point): Promise<void> {
    const corner = [Math.floor(x) - 1, Math.floor(y) - 1];
    const obstacles = [
      { id: this.buildings++, box: [corner, corner.map((value) => value + BUILDING_SIDE)] as [Point, Point] },
    ];
    checkAccepted(await this.rig.call('obstacles.add', { world: this.world, obstacles }));
  }

  /** A point some way along the shortest path from the middle of a group. */
  async wayAhead({ agents: [middle], to }: Group): Promise<Point> {
    const { rig, world } = this;
    const [{ at: from }] = (await rig.call('agents.get', { world, ids: [middle.id] })).agents;
    const [{ points }] = (await rig.call('paths.find', { world, queries: [{ from, to }], radius: RADIUS })).paths;
    for (let index = 1, left = BUILDING_LEAD; index < points.length; index++) {
      const [[fromX, fromY], [toX, toY]] = [points[index - 1], points[index]];
      const length = Math.hypot(toX - fromX, toY - fromY);
      if (left <= length) return [fromX + ((toX - fromX) * left) / length, fromY + ((toY - fromY) * left) / length];
      left -= length;
    }
    throw new Error('a group is too near its goal to build in its way');
  }

  private timeTick(): Promise<number> {
    return millisecondsUntil(() => this.rig.call('world.step', { world: this.world }));
  }
}
