// One thread: the hierarchical search beside the exact one, on each map as it is and with ground of many costs.
import { seededRandom } from '../../../src/core/random.js';
import type { GridSource } from '../../../src/nav/grid/grid-source.js';
import { buildGridLayer } from '../../../src/nav/grid/layer.js';
import { BUILT_IN_CLASSES } from '../../../src/nav/movement-class.js';
import { GRID_RADII, NavMap } from '../../../src/nav/nav-map.js';
import { DynamicMap } from '../../../src/nav/obstacles/dynamic-map.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import { ANSWER, answerQueries } from '../../../src/nav/query/queries.js';
import type { Algorithm } from '../../../src/nav/terrain.js';
import { table } from '../../table.js';
import { figure, mean, milliseconds, race, spread } from '../measure.js';
import type { CellQuery, GridCase } from './grid-cases.js';

const LANDMARKS = 16;
const QUERIES = 200;
const ROUNDS = 3;
const RADIUS = 0.4;
/** Overlapping discs of rough ground, which cover about two thirds of the map. */
const ROUGH = { cellsEach: 500, minRadius: 4, radiusRange: 16, maxCost: 8 };

export async function benchHierarchy(cases: GridCase[]): Promise<string> {
  const rows = [['Hierarchy, longer half', 'exact µs', 'hierarchical µs', 'times as fast', 'mean cost', 'worst cost']];
  for (const { name, source, queries } of cases) {
    const long = spread(queries.slice(queries.length >> 1), QUERIES);
    rows.push([name, ...(await compare(source, long))]);
    rows.push([`${name}, weighted`, ...(await compare(withRoughGround(source), long))]);
  }
  return table(rows);
}

function withRoughGround(source: GridSource): GridSource {
  const { width, height } = source;
  const costs = source.costs.slice();
  const random = seededRandom(5);
  for (let disc = 0; disc < costs.length / ROUGH.cellsEach; disc++) {
    const [centreX, centreY] = [Math.floor(random() * width), Math.floor(random() * height)];
    const radius = ROUGH.minRadius + Math.floor(random() * ROUGH.radiusRange);
    const cost = 2 + Math.floor(random() * (ROUGH.maxCost - 1));
    for (let y = Math.max(0, centreY - radius); y <= Math.min(height - 1, centreY + radius); y++) {
      for (let x = Math.max(0, centreX - radius); x <= Math.min(width - 1, centreX + radius); x++) {
        if (costs[y * width + x] !== WALL && Math.hypot(x - centreX, y - centreY) <= radius)
          costs[y * width + x] = cost;
      }
    }
  }
  return { ...source, costs };
}

async function compare(source: GridSource, journeys: readonly CellQuery[]): Promise<string[]> {
  const map = new NavMap(BUILT_IN_CLASSES, GRID_RADII);
  map.addLayer(0, buildGridLayer({ source, typeCosts: new Uint8Array(source.typeNames.length), size: 1 }, LANDMARKS));
  const view = new DynamicMap(map).view(0);
  const queries = Float64Array.from(
    journeys.flatMap(({ from, to }) => [from[0] + 0.5, from[1] + 0.5, 0, to[0] + 0.5, to[1] + 0.5, 0]),
  );
  const costs: Record<Algorithm & string, number[]> = { exact: [], hierarchical: [] };
  const timed = (algorithm: keyof typeof costs) => (): number => {
    const options = { radius: RADIUS, snap: 0, smoothing: 'funnel', partial: false, algorithm } as const;
    const total = milliseconds(() => {
      const { answers } = answerQueries({
        kind: 'query',
        question: 'path',
        view,
        options,
        queries,
        seed: 0,
        firstIndex: 0,
      });
      costs[algorithm] = journeys.map((_, index) => answers[index * ANSWER.size + ANSWER.cost]);
    });
    return (1000 * total) / journeys.length;
  };
  const { exact, hierarchical } = await race({ exact: timed('exact'), hierarchical: timed('hierarchical') }, ROUNDS);
  const ratios = costs.exact.flatMap((least, index) => (least > 0 ? [costs.hierarchical[index] / least] : []));
  return [
    ...[exact, hierarchical, exact / hierarchical].map(figure),
    mean(ratios).toFixed(4),
    Math.max(...ratios).toFixed(3),
  ];
}
