// One thread: our navmesh search beside Detour's, on the same polygons and queries.

import { seededRandom } from '../../../src/core/random.js';
import { MAX_LANDMARKS } from '../../../src/nav/mesh/block.js';
import { buildMeshLayer } from '../../../src/nav/mesh/layer.js';
import { BUILT_IN_CLASSES } from '../../../src/nav/movement-class.js';
import { NavMap } from '../../../src/nav/nav-map.js';
import { DynamicMap } from '../../../src/nav/obstacles/dynamic-map.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import { PATH_STATUSES } from '../../../src/nav/query/paths.js';
import { ANSWER, answerQueries } from '../../../src/nav/query/queries.js';
import type { Terrain } from '../../../src/nav/terrain.js';
import { Vector3 } from '../../../src/nav/vector.js';
import { percentiles } from '../../drive/sample.js';
import { table } from '../../table.js';
import { checkClose, figure, mean, median, milliseconds, race } from '../measure.js';
import { type DetourPeer, detourPeer } from './detour-peer.js';
import type { CellQuery } from './grid-cases.js';
import { type MeshCase, OWN_COSTS } from './mesh-cases.js';
import { atMostSixSided } from './six-sided.js';

type Search = DetourPeer['search'];

/** Random queries make up the count where fewer are published. */
const QUERIES = 2000;
const ROUNDS = 7;
const OBSTACLES = 300;
const OBSTACLE_SIDE = 4;
/** Neither search is exact. Two answers further apart than this mean that one is wrong. */
const MAX_RATIO = 1.6;

export async function benchMeshSearch(cases: readonly MeshCase[]): Promise<string> {
  const speeds = [
    ['Navmeshes', 'polygons', 'queries', 'ours µs', 'Detour µs', 'ratio', 'shortest tenth: ours', 'Detour', 'ratio'],
  ];
  const lengths = [
    ['Mean length', 'ours / Detour', 'published', 'ours / optimum', 'worst', 'Detour / optimum', 'worst'],
  ];
  const edits = [['An obstacle', 'p50 ms', 'p99 ms']];
  for (const { name, surface: given, published } of cases) {
    const surface = atMostSixSided(given);
    const map = new NavMap(BUILT_IN_CLASSES, [Infinity]);
    map.addLayer(0, buildMeshLayer(surface, { typeCosts: OWN_COSTS, radius: undefined, landmarkCount: MAX_LANDMARKS }));
    const dynamicMap = new DynamicMap(map);
    const peer = await detourPeer(surface);
    const ours = oursOn(dynamicMap);
    const queries = [...published, ...randomQueries(dynamicMap.terrain(0), QUERIES - published.length)];
    const [ourLengths, peerLengths] = [ours, peer.search].map((search) => completeLengths(search, queries));
    for (const [index, length] of ourLengths.entries()) {
      checkClose(
        Math.log((length + 1) / (peerLengths[index] + 1)),
        0,
        Math.log(MAX_RATIO),
        `the log of ours over Detour's length in query ${index}`,
      );
    }

    const shortest = [...queries.keys()]
      .sort((first, second) => ourLengths[first] - ourLengths[second])
      .slice(0, queries.length / 10);
    const times = [
      ...(await time(ours, peer.search, queries)),
      ...(await time(
        ours,
        peer.search,
        shortest.map((index) => queries[index]),
      )),
    ];
    speeds.push([name, ...[surface.costs.length, queries.length, ...times].map(figure)]);
    const overPeer = mean(ourLengths.map((length, index) => length / peerLengths[index] || 1));
    lengths.push([
      name,
      overPeer.toFixed(4),
      figure(published.length),
      ...[ourLengths, peerLengths].flatMap((found) => overOptimum(found, published)),
    ]);
    edits.push([name, ...timeObstacles(dynamicMap).map(figure)]);
    peer.free();
  }
  return [speeds, lengths, edits].map(table).join('\n\n');
}

/** The job that a worker runs for `paths.find`, from the ends as given to the points of every path. */
function oursOn(dynamicMap: DynamicMap): Search {
  return (queries) => {
    const packed = Float64Array.from(queries.flatMap(({ from, to }) => [...from, 0, ...to, 0]));
    const options = { radius: 0, snap: 1, smoothing: 'funnel', partial: false } as const;
    let answers: Float64Array = new Float64Array();
    const total = milliseconds(() => {
      ({ answers } = answerQueries({
        kind: 'query',
        question: 'path',
        view: dynamicMap.view(0),
        options,
        queries: packed,
        seed: 0,
        firstIndex: 0,
      }));
    });
    return {
      microsecondsEach: (1000 * total) / queries.length,
      lengths: queries.map((_, index) => answers[index * ANSWER.size + ANSWER.length]),
      complete: queries.map((_, index) => PATH_STATUSES[answers[index * ANSWER.size + ANSWER.status]] === 'complete'),
    };
  };
}

function completeLengths(search: Search, queries: readonly CellQuery[]): number[] {
  const { lengths, complete } = search(queries);
  if (complete.includes(false)) throw new Error(`query ${complete.indexOf(false)} has no complete path`);
  return lengths;
}

/** Both ends are on one island: Detour would flood it all to learn that there is no way, which would flatter us. */
function randomQueries(terrain: Terrain, count: number): CellQuery[] {
  const random = seededRandom(1);
  const [from, to] = [new Vector3(), new Vector3()];
  const queries: CellQuery[] = [];
  while (
    queries.length < count &&
    [from, to].every((end) => terrain.randomPoint(random, 0, undefined, Infinity, end))
  ) {
    if (terrain.islandAt(from) === terrain.islandAt(to)) queries.push({ from: [from.x, from.y], to: [to.x, to.y] });
  }
  return queries;
}

async function time(ours: Search, peer: Search, queries: readonly CellQuery[]): Promise<number[]> {
  const times = await race(
    { ours: () => ours(queries).microsecondsEach, peer: () => peer(queries).microsecondsEach },
    ROUNDS,
  );
  return [times.ours, times.peer, times.peer / times.ours];
}

function overOptimum(found: readonly number[], published: readonly CellQuery[]): string[] {
  const ratios = published.map(({ optimum = 0 }, index) => found[index] / optimum || 1);
  if (ratios.some((ratio, index) => ratio < 1 - 0.01 / found[index]))
    throw new Error('a path is shorter than the optimum');
  return ratios.length === 0 ? ['-', '-'] : [mean(ratios).toFixed(4), Math.max(...ratios).toFixed(3)];
}

/** Until the new version is ready for a search. The obstacles stay, so later ones meet earlier ones. */
function timeObstacles(dynamicMap: DynamicMap): number[] {
  const times = randomQueries(dynamicMap.terrain(0), OBSTACLES).map(({ from: [x, y] }, id) => {
    const corners = [x, y, x + OBSTACLE_SIDE, y, x + OBSTACLE_SIDE, y + OBSTACLE_SIDE, x, y + OBSTACLE_SIDE];
    return milliseconds(() => {
      dynamicMap.add({ id, shape: { kind: 'polygon', corners }, cost: WALL, classes: 1 });
      dynamicMap.view(0);
    });
  });
  return [median(times), percentiles(times, [0.99])[0]];
}
