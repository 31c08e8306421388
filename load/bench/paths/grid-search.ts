// One thread: our searches beside `pathfinding` and `l1-path-finder`, with every answer checked.
import { seededRandom } from '../../../src/core/random.js';
import type { GridView } from '../../../src/nav/grid/grid-terrain.js';
import { buildGridLayer } from '../../../src/nav/grid/layer.js';
import { BUILT_IN_CLASSES } from '../../../src/nav/movement-class.js';
import { GRID_RADII, NavMap } from '../../../src/nav/nav-map.js';
import { DynamicMap } from '../../../src/nav/obstacles/dynamic-map.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import { nextSerial } from '../../../src/nav/obstacles/versions.js';
import { PATH_STATUSES } from '../../../src/nav/query/paths.js';
import { ANSWER, answerQueries, type QueryJob, type QueryKind } from '../../../src/nav/query/queries.js';
import type { Smoothing } from '../../../src/nav/terrain.js';
import { table } from '../../table.js';
import { checkClose, figure, geometricMean, milliseconds, race, spread } from '../measure.js';
import { type CellQuery, type GridCase, randomOpenCells } from './grid-cases.js';
import { l1Peer, pathfindingPeer, type Searcher, type Walls } from './grid-peers.js';

const LANDMARKS = 16;
const BUILDINGS = 500;
const TRIES_PER_BUILDING = 100;
const BUILDING_SIDES = { least: 2, choices: 4 };
const ROUNDS = 5;
/** Published lengths are rounded. */
const TOLERANCE = 0.006;

interface Timings {
  readonly queries: number;
  readonly jump: number;
  readonly smoothed: number;
  readonly weighted: number;
  readonly l1: number;
  readonly peerAStar: number;
  readonly peerJump: number;
}

export async function benchGridSearch(cases: readonly GridCase[], peerSample: number): Promise<string> {
  const bare: [string, Timings][] = [];
  const built: [string, Timings][] = [];
  for (const { name, source, queries } of cases) {
    const map = new NavMap(BUILT_IN_CLASSES, GRID_RADII);
    map.addLayer(0, buildGridLayer({ source, typeCosts: new Uint8Array(source.typeNames.length), size: 1 }, LANDMARKS));
    const dynamicMap = new DynamicMap(map);
    const walls = { ...source, cells: Uint8Array.from(source.costs, (cost) => Number(cost === WALL)) };
    bare.push([name, await compare(dynamicMap, walls, queries, peerSample)]);
    putUpBuildings(dynamicMap, walls, randomOpenCells(source, TRIES_PER_BUILDING * BUILDINGS, 3));
    built.push([
      `${name} + ${dynamicMap.obstacles.size}`,
      await compare(
        dynamicMap,
        walls,
        queries.map(({ from, to }) => ({ from, to })),
        peerSample,
      ),
    ]);
  }
  return `${report('Bare maps', bare)}\n\n${report('With buildings', built)}`;
}

/** As in a game, a building goes up only where all of its ground is free. It may well close a corridor. */
function putUpBuildings(
  dynamicMap: DynamicMap,
  { width, height, cells }: Walls,
  sites: readonly [number, number][],
): void {
  const random = seededRandom(4);
  for (const [id, [left, top]] of sites.entries()) {
    const side = BUILDING_SIDES.least + Math.floor(random() * BUILDING_SIDES.choices);
    const [right, bottom] = [left + side, top + side];
    const rows = Array.from({ length: side }, (_, row) =>
      cells.subarray((top + row) * width + left, (top + row) * width + right),
    );
    if (right > width || bottom > height || rows.some((row) => row.includes(1))) continue;
    for (const row of rows) row.fill(1);
    dynamicMap.add({
      id,
      shape: { kind: 'polygon', corners: [left, top, right, top, right, bottom, left, bottom] },
      cost: WALL,
      classes: 1,
    });
    if (dynamicMap.obstacles.size === BUILDINGS) return;
  }
}

async function compare(
  dynamicMap: DynamicMap,
  walls: Walls,
  wanted: readonly CellQuery[],
  peerSample: number,
): Promise<Timings> {
  const view = dynamicMap.view(0).terrain;
  if (view.kind !== 'grid' || !view.layer.uniform)
    throw new Error('the peers can be compared only on a grid of one cost');
  const queries = onlyReachable(view, wanted);
  const sample = spread(queries, peerSample);
  const optima = new Map(ours(view, 'none')(queries).lengths.map((length, index) => [queries[index], length]));
  for (const [query, length] of optima)
    checkClose(length, query.optimum ?? length, TOLERANCE, `our length from ${query.from}`);

  const checked = (search: Searcher, some: readonly CellQuery[], least: number, most: number) => (): number => {
    const { microsecondsEach, lengths } = search(some);
    for (const [index, query] of some.entries()) {
      const optimum = optima.get(query) as number;
      checkClose(
        lengths[index],
        ((least + most) / 2) * optimum,
        ((most - least) / 2) * optimum + TOLERANCE,
        `a length from ${query.from}`,
      );
    }
    return microsecondsEach;
  };
  // Told that the ground has many costs, the terrain runs its weighted search on the same cells.
  const asWeighted = { ...view, layer: { ...view.layer, uniform: false } };
  const fast = await race(
    {
      jump: checked(ours(view, 'none'), queries, 1, 1),
      smoothed: checked(ours(view, 'funnel'), queries, 0.5, 1),
      weighted: checked(ours(asWeighted, 'none'), queries, 1, 1),
      l1: checked(l1Peer(walls), queries, 1, Math.SQRT2),
    },
    ROUNDS,
  );
  const peerAStar = await race({ time: checked(pathfindingPeer(walls, 'AStarFinder'), sample, 1, 1) }, 1);
  const peerJump = await race({ time: checked(pathfindingPeer(walls, 'JumpPointFinder'), sample, 1, 1) }, 1);
  return { queries: queries.length, ...fast, peerAStar: peerAStar.time, peerJump: peerJump.time };
}

/** The job that a worker runs for `paths.find`, from the ends as given to the points of every path. */
function ours(view: GridView, smoothing: Smoothing): Searcher {
  return (queries) => {
    // Under a new serial the thread remembers nothing of the map, as just after an edit.
    const job = jobFor({ ...view, serial: nextSerial() }, 'path', smoothing, queries);
    let answers: Float64Array = new Float64Array();
    const total = milliseconds(() => {
      ({ answers } = answerQueries(job));
    });
    return {
      microsecondsEach: (1000 * total) / queries.length,
      lengths: queries.map((_, index) => answers[index * ANSWER.size + ANSWER.length]),
    };
  };
}

/** A peer would flood a whole island to learn that there is no way, which would flatter us. */
function onlyReachable(view: GridView, queries: readonly CellQuery[]): CellQuery[] {
  const { answers } = answerQueries(jobFor(view, 'reachable', 'none', queries));
  return queries.filter((_, index) => PATH_STATUSES[answers[index * ANSWER.size + ANSWER.status]] === 'complete');
}

function jobFor(view: GridView, question: QueryKind, smoothing: Smoothing, queries: readonly CellQuery[]): QueryJob {
  return {
    kind: 'query',
    question,
    view: { terrain: view },
    options: { radius: smoothing === 'none' ? 0 : 0.4, snap: 0, smoothing, partial: false },
    queries: Float64Array.from(
      queries.flatMap(({ from, to }) => [from[0] + 0.5, from[1] + 0.5, 0, to[0] + 0.5, to[1] + 0.5, 0]),
    ),
    seed: 0,
    firstIndex: 0,
  };
}

function report(title: string, rows: readonly [string, Timings][]): string {
  const headings = [
    title,
    'queries',
    'JPS µs',
    'smoothed µs',
    'A* µs',
    'l1 µs',
    'pf A* µs',
    'pf JPS µs',
    'best pf / JPS',
    'l1 / JPS',
    'pf A* / A*',
  ];
  const lines = rows.map(([name, { queries, jump, smoothed, weighted, l1, peerAStar, peerJump }]) => {
    const ratios = [Math.min(peerAStar, peerJump) / jump, l1 / jump, peerAStar / weighted];
    return [name, ...[queries, jump, smoothed, weighted, l1, peerAStar, peerJump, ...ratios].map(figure)];
  });
  const overL1 = geometricMean(rows.map(([, { l1, jump }]) => l1 / jump));
  return `${table([headings, ...lines])}\nGeometric mean of l1 / JPS: ${figure(overL1)}`;
}
