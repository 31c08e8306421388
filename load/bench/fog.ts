// What the cells of fog add to a tick of four moving teams, and what their four streams cost.
import { availableParallelism } from 'node:os';
import { generateHills } from '../../maps/hills.js';
import { seededRandom } from '../../src/core/random.js';
import type { Params } from '../../src/protocol/calls.js';
import type { Point } from '../../src/protocol/fields.js';
import { table } from '../table.js';
import { Rig } from './engine-rig.js';
import { figure, median, millisecondsUntil } from './measure.js';
import type { GridCase } from './paths/grid-cases.js';

const TEAMS = [0, 1, 2, 3];
const AGENTS = 10_000;
const SIGHTS = [8, 10, 12];
/** Each agent of an army starts within this many cells of its camp, and each goal is so far away at most. */
const [CAMP_RADIUS, MARCH] = [14, 200];
/** A round is one period of the fog, and all of them are within the ticks that `world.stats` keeps. */
const [LEAD_IN_TICKS, TICKS_A_ROUND, ROUNDS] = [84, 7, 18];
const [HILL_PITCH, HILL_HEIGHT] = [24, 14];

interface Scene {
  readonly groupSize: number;
  readonly buildings?: number;
  readonly hasHills?: boolean;
  /** Agents that are given no `sight` look for no enemies, so their tick is the cheapest that fog can add to. */
  readonly hasDefaultSight?: boolean;
}

const FOG_SCENES: Record<string, Scene> = {
  'armies of 100': { groupSize: 100 },
  'armies, default sight': { groupSize: 100, hasDefaultSight: true },
  'each alone': { groupSize: 1 },
  'armies, 1,000 buildings': { groupSize: 100, buildings: 1000 },
  'armies on hills': { groupSize: 100, hasHills: true },
};

export async function benchFog(game: GridCase, scenes = FOG_SCENES): Promise<string> {
  const title = `${TEAMS.length} teams of ${figure(AGENTS / TEAMS.length)} on ${game.name}`;
  const rows = [[title, 'threads', 'moving', 'ms a tick', 'with fog', 'added', 'its phase, ms', '4 views, ms']];
  for (const [name, scene] of Object.entries(scenes))
    for (const threads of new Set([1, availableParallelism()]))
      rows.push([name, String(threads), ...(await measure(game, scene, threads - 1))]);
  return `${table(rows)}\nSights are ${SIGHTS.join(', ')}. Two like worlds take turns, one with fog at its default rate. Then each team gets a view that is updated 10 times a second.`;
}

async function measure(game: GridCase, scene: Scene, workers: number): Promise<string[]> {
  const rig = await Rig.start(workers);
  const { width, height, costs } = game.source;
  const source: Omit<Params<'map.load'>, 'name'> = scene.hasHills
    ? {
        data: generateHills(width, HILL_PITCH, 1),
        fileName: 'hills.png',
        heights: { range: HILL_HEIGHT, slopeCost: 0 },
      }
    : { grid: { width, height, costs } };
  await rig.call('map.load', { name: 'map', ...source });
  for (const world of ['bare', 'fogged']) await muster(rig, world, scene);
  await rig.call('fog.set', { world: 'fogged', teams: TEAMS });
  const tickOf = async (world: string, ticks = TICKS_A_ROUND): Promise<number> =>
    (await millisecondsUntil(() => rig.call('world.step', { world, ticks }))) / ticks;
  for (const world of ['bare', 'fogged']) await tickOf(world, LEAD_IN_TICKS);
  const rounds: [bare: number, fogged: number][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push([await tickOf('bare'), await tickOf('fogged')]);
  const phase = await meanOfPhase(rig, 'fog', ROUNDS * TICKS_A_ROUND);
  const { agents } = await rig.call('agents.get', { world: 'fogged' });
  const moving = agents.filter(({ velocity }) => velocity.some((each) => each !== 0)).length;
  for (const team of TEAMS) await rig.call('subscribe', { world: 'fogged', team, rate: 10, push: false });
  await tickOf('fogged', 6 * TICKS_A_ROUND);
  const streams = await meanOfPhase(rig, 'streams', 4 * TICKS_A_ROUND);
  await rig.stop();
  const [bare, fogged] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const added = median(rounds.map(([without, within]) => within / without - 1));
  return [...[moving, bare, fogged].map(figure), `${Math.round(100 * added)}%`, ...[phase, streams].map(figure)];
}

export async function muster(
  rig: Rig,
  world: string,
  { groupSize, buildings = 0, hasDefaultSight }: Scene,
): Promise<void> {
  await rig.call('world.create', { world, map: 'map', routeBudget: 1e6 });
  const random = seededRandom(groupSize);
  const scatter = async (queries: { around?: Point; within?: number }[]): Promise<Point[]> =>
    (await rig.call('points.random', { world, radius: 0.4, queries, seed: Math.floor(1e6 * random()) }))
      .points as Point[];
  const anywhere = (count: number): Promise<Point[]> => scatter(Array.from({ length: count }, () => ({})));
  const obstacles = (await anywhere(buildings)).map((at, id) => ({
    id,
    box: [0, 4].map((side) => at.map((each) => Math.floor(each) + side)),
  }));
  await rig.call('obstacles.add', { world, obstacles });
  const camps = await anywhere(AGENTS / groupSize);
  const goals = await scatter(camps.map((around) => ({ around, within: MARCH })));
  const starts = await scatter(camps.flatMap((around) => Array(groupSize).fill({ around, within: CAMP_RADIUS })));
  const teamOf = (id: number): number => Math.floor(id / groupSize) % TEAMS.length;
  const agents = starts.map((at, id) => ({
    id,
    at,
    team: teamOf(id),
    sight: hasDefaultSight ? undefined : SIGHTS[id % SIGHTS.length],
  }));
  await rig.call('agents.spawn', { world, agents });
  const membersOf = (group: number): number[] =>
    Array.from({ length: groupSize }, (_, index) => group * groupSize + index);
  await rig.call('orders.submit', {
    world,
    orders: goals.map((to, group) => ({ type: 'move', agents: membersOf(group), to })),
  });
}

async function meanOfPhase(rig: Rig, phase: string, latest: number): Promise<number> {
  const { ticks = [] } = await rig.call('world.stats', { world: 'fogged', ticksAfter: 0 });
  return ticks.slice(-latest).reduce((sum, { phaseMs }, _, { length }) => sum + phaseMs[phase] / length, 0);
}
