// How a tick grows with the head count, what a second core gives, and what sleepers cost.
import { percentiles } from '../../drive/sample.js';
import { table } from '../../table.js';
import { Rig } from '../engine-rig.js';
import { figure, median, millisecondsUntil } from '../measure.js';
import type { GridCase } from '../paths/grid-cases.js';
import { moveOf, scatteredGroups } from './armies.js';
import { checkAccepted } from './crowd-contender.js';
import { march } from './crowd-scenes.js';
import { nanosecondsEach, oursAtOnce, raceTicks } from './crowd-timing.js';

const MAX_AGENTS = 100_000;
/** A small crowd's ticks are too short to time steadily, so its march is repeated. */
const HEAD_COUNTS = [
  { count: 100, marches: 15 },
  { count: 1000, marches: 5 },
  { count: 3000, marches: 3 },
  { count: 10_000, marches: 1 },
  { count: MAX_AGENTS, marches: 1 },
];
const WALKERS_AMONG_SLEEPERS = 100;
const GROUP_SIZE = 500;
const BATTLE_TICKS = 300;
const MAX_PLANNING_TICKS = 2000;
/** For the last routes handed out to come back. */
const LANDING_TICKS = 20;

export async function benchCrowdScale(game: GridCase): Promise<string> {
  const [alone, helped] = [await Rig.start(0), await Rig.start(1)];
  const tables = [
    await growth(alone),
    await secondCore(alone, helped),
    await sleepers(alone),
    await battle(helped, game),
  ];
  await Promise.all([alone.stop(), helped.stop()]);
  return tables.map(table).join('\n\n');
}

async function growth(rig: Rig): Promise<string[][]> {
  const counts = [MAX_AGENTS / 10, MAX_AGENTS];
  const times = await raceTicks([march(counts[0]), oursAtOnce(rig)], [march(counts[1]), oursAtOnce(rig)]);
  const [few, many] = times.map((time, index) => nanosecondsEach(time, counts[index]));
  return [
    ['March, one thread', ...counts.map((count) => `${figure(count)} agents`), 'ratio'],
    ['ns an agent a tick', ...[few, many, many / few].map(figure)],
  ];
}

async function secondCore(alone: Rig, helped: Rig): Promise<string[][]> {
  const rows = [['March, ms a tick', 'main alone', 'with 1 worker', 'ratio']];
  for (const { count, marches } of HEAD_COUNTS) {
    const scene = march(count);
    const races: number[][] = [];
    while (races.length < marches) races.push(await raceTicks([scene, oursAtOnce(alone)], [scene, oursAtOnce(helped)]));
    const [one, two] = [0, 1].map((entry) => median(races.map((times) => times[entry])));
    rows.push([`${figure(count)} agents`, ...[one, two, one / two].map(figure)]);
  }
  return rows;
}

async function sleepers(rig: Rig): Promise<string[][]> {
  const scene = march(MAX_AGENTS);
  const times = await raceTicks(
    [{ ...scene, orders: [] }, oursAtOnce(rig)],
    [{ ...scene, orders: scene.orders.slice(0, WALKERS_AMONG_SLEEPERS) }, oursAtOnce(rig)],
  );
  return [
    [`${figure(MAX_AGENTS)} sleepers, one thread`, 'alone', `with ${WALKERS_AMONG_SLEEPERS} walking among them`],
    ['ms a tick', ...times.map(figure)],
  ];
}

async function battle(rig: Rig, game: GridCase): Promise<string[][]> {
  const world = game.name;
  const groups = scatteredGroups(game, MAX_AGENTS / GROUP_SIZE, GROUP_SIZE);
  await rig.open(game);
  checkAccepted(await rig.call('agents.spawn', { world, agents: groups.flatMap(({ agents }) => agents) }));
  checkAccepted(await rig.call('orders.submit', { world, orders: groups.map(moveOf) }));
  let ended = 0;
  const step = async (): Promise<void> => {
    ended += (await rig.call('world.step', { world })).events.filter(({ type }) => type === 'done').length;
  };
  let planningTicks = 0;
  // Not until none is in flight: in a crowd this large, somebody may always be planning again.
  do {
    if (++planningTicks > MAX_PLANNING_TICKS) throw new Error(`the routes on ${world} were never all planned`);
    await step();
  } while ((await rig.call('world.stats', { world })).routes.waiting > 0);
  for (let tick = 0; tick < LANDING_TICKS; tick++) await step();
  const times: number[] = [];
  while (times.length < BATTLE_TICKS) times.push(await millisecondsUntil(step));
  const underOrders = `${figure(100 * (1 - ended / MAX_AGENTS))}%`;
  return [
    [
      `${groups.length} groups of ${GROUP_SIZE}, 1 worker`,
      'ticks to start all routes',
      'then p50 ms',
      'p99 ms',
      'still under orders',
    ],
    [world, ...[planningTicks, ...percentiles(times, [0.5, 0.99])].map(figure), underOrders],
  ];
}
