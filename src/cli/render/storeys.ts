// A navmesh has no storeys of its own. Here they are the fewest ranges of height in which no ground is over other ground.
import { toGamePoint, toMapSpace } from '../../nav/map-transform.js';
import type { Surface } from '../../nav/mesh/surface.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Point } from '../../protocol/fields.js';
import type { LocalWorld } from '../local-world.js';
import { cornersOf, meanOf } from './mesh.js';
import type { Slab } from './view.js';

/** In the map's own units. Ground nearer than this to what is over it is the same floor, drawn twice. */
const MIN_HEADROOM = 1;
/** Enough to meet every floor, in one batch. */
const MAX_SAMPLES = 100_000;

export async function storeysOf(local: LocalWorld, surface: Surface): Promise<Slab[]> {
  const gaps = (await gapsBetweenFloors(local, surface)).sort((first, second) => first.high - second.high);
  // Each gap needs a cut within it. Gaps that overlap share one, in the middle of what they have in common.
  const shared: { low: number; high: number }[] = [];
  for (const gap of gaps) {
    const last = shared.at(-1);
    if (last && gap.low < last.high - MIN_HEADROOM / 2) last.low = Math.max(last.low, gap.low);
    else shared.push({ ...gap });
  }
  const cuts = [-Infinity, ...shared.map(({ low, high }) => (low + high) / 2), Infinity];
  return cuts.slice(1).map((high, storey) => ({ low: cuts[storey], high }));
}

async function gapsBetweenFloors(local: LocalWorld, surface: Surface): Promise<Slab[]> {
  const { transform } = local.world.dynamicMap.staticMap;
  const { body } = local.flags;
  const mapPointOf = (point: Point): Vector3 => toMapSpace(transform, point, new Vector3());
  const samples = samplesOn(surface).map((vector) => toGamePoint(transform, vector, 0));
  // A polygon that is draped over a hill does not lie where its corners say.
  const nearest = await local.call('points.nearest', { ...body, points: samples });
  const floors = nearest.points.flatMap((point) => (point ? [mapPointOf(point)] : []));
  const beneath = floors.map(({ x, y, height }) => toGamePoint(transform, [x, y, height - MIN_HEADROOM], 0));
  const { points } = await local.call('points.below', { ...body, points: beneath });
  return points.flatMap((point, index) =>
    point ? [{ low: mapPointOf(point).height, high: floors[index].height }] : [],
  );
}

/** Between each polygon's middle and each of its corners. */
function samplesOn(surface: Surface): number[][] {
  const stride = Math.ceil(surface.corners.length / MAX_SAMPLES);
  const samples: number[][] = [];
  for (let polygon = 0; polygon < surface.costs.length; polygon += stride) {
    const vectors = cornersOf(surface, polygon);
    const middle = [0, 1, 2].map((axis) => meanOf(vectors, axis));
    samples.push(middle);
    for (let at = 0; at < vectors.length; at += VECTOR_SIZE)
      samples.push(middle.map((value, axis) => (value + 3 * vectors[at + axis]) / 4));
  }
  return samples;
}
