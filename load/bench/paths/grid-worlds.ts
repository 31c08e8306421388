// What a map costs to load and to build on, and what a flood of orders does to a world's ticks.

import { jumpGraphs } from '../../../src/nav/grid/search/jump-search.js';
import { searchBytes } from '../../../src/nav/grid/walks.js';
import { percentiles } from '../../drive/sample.js';
import { table } from '../../table.js';
import { centreOf, Rig } from '../engine-rig.js';
import { figure, median, millisecondsUntil } from '../measure.js';
import { type GridCase, randomOpenCells } from './grid-cases.js';

const MEGABYTE = 1e6;
const BUILDINGS = 200;
const BUILDING_SIDE = 4;
const ARMY = 10_000;
const STEADY_TICKS = 50;

export async function benchGridWorlds(cases: readonly GridCase[]): Promise<string> {
  const maps = [
    ['Maps', 'cells', 'landmarks', 'ready ms', 'shared MB', 'scratch MB a thread', 'building p50 ms', 'p99 ms'],
  ];
  const armies = [
    [
      `${figure(ARMY)} single orders at once`,
      'ticks to plan all',
      'tick p50 ms',
      'max ms',
      'tick once planned ms',
      'with a building ms',
    ],
  ];
  for (const gridCase of cases) {
    const { name, source } = gridCase;
    const rig = await Rig.start(1);
    const ready = await millisecondsUntil(() => rig.open(gridCase));
    const [{ landmarks, bytes }] = (await rig.call('map.list', {})).maps;
    const buildings = await timeBuildings(rig, gridCase);
    armies.push([name, ...(await timeArmy(rig, gridCase)).map(figure)]);
    await rig.stop();
    const figures = [landmarks, ready, bytes / MEGABYTE, (await scratchBytes(gridCase)) / MEGABYTE, ...buildings];
    maps.push([name, `${source.width} x ${source.height}`, ...figures.map(figure)]);
  }
  return `${table(maps)}\n\n${table(armies)}`;
}

/** From the call until the tick after it is over, by when the tiles are written and every agent has been checked. */
async function timeBuildings(rig: Rig, { name: world, source }: GridCase): Promise<[number, number]> {
  const [stand] = randomOpenCells(source, 1, 5);
  await rig.call('agents.spawn', { world, agents: [{ id: ARMY, at: centreOf(stand) }] });
  const times: number[] = [];
  for (const [id, corner] of randomOpenCells(source, BUILDINGS, 6).entries()) {
    // An agent that is awake makes the tick read the ground, which is what has the tiles written.
    await rig.call('orders.submit', { world, orders: [{ type: 'move', agents: [ARMY], to: centreOf(stand) }] });
    times.push(await timeBuilding(rig, world, id, corner));
    await rig.call('world.step', { world, ticks: 2 });
  }
  return [median(times), percentiles(times, [0.99])[0]];
}

function timeBuilding(rig: Rig, world: string, id: number, [x, y]: readonly [number, number]): Promise<number> {
  return millisecondsUntil(async () => {
    await rig.call('obstacles.add', {
      world,
      obstacles: [
        {
          id,
          box: [
            [x, y],
            [x + BUILDING_SIDE, y + BUILDING_SIDE],
          ],
        },
      ],
    });
    await rig.call('world.step', { world });
  });
}

async function timeArmy(rig: Rig, { name: world, source }: GridCase): Promise<number[]> {
  const step = (): Promise<number> => millisecondsUntil(() => rig.call('world.step', { world }));
  const agents = randomOpenCells(source, ARMY, 7).map((cell, id) => ({ id, at: centreOf(cell) }));
  const { errors } = await rig.call('agents.spawn', { world, agents });
  const covered = new Set(errors.map(({ index }) => index));
  const orders = randomOpenCells(source, ARMY, 8).map((cell, id) => ({
    type: 'move' as const,
    agents: [id],
    to: centreOf(cell),
  }));
  await rig.call('orders.submit', { world, orders: orders.filter((_, id) => !covered.has(id)) });

  const planning: number[] = [];
  for (let left = ARMY; left > 0; ) {
    planning.push(await step());
    const { routes } = await rig.call('world.stats', { world });
    left = routes.waiting + routes.inFlight;
  }
  const steady: number[] = [];
  const building: number[] = [];
  for (const [index, corner] of randomOpenCells(source, STEADY_TICKS, 9).entries()) {
    steady.push(await step());
    building.push(await timeBuilding(rig, world, BUILDINGS + index, corner));
    while ((await rig.call('world.stats', { world })).routes.inFlight > 0) await step();
  }
  return [planning.length, median(planning), Math.max(...planning), median(steady), median(building)];
}

/** The search's arrays, which only grow, and the jumps that the thread remembers of this map after all its queries. */
async function scratchBytes(gridCase: GridCase): Promise<number> {
  const rig = await Rig.start(0);
  await rig.open(gridCase);
  const queries = gridCase.queries.map(({ from, to }) => ({ from: centreOf(from), to: centreOf(to) }));
  await rig.call('paths.find', { world: gridCase.name, queries });
  await rig.stop();
  return searchBytes() + (jumpGraphs.all().at(-1)?.bytes ?? 0);
}
