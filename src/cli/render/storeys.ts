// A navmesh has no storeys of its own. Here they are the fewest ranges of height in which no ground is over other ground.
import { pointFromSpot, spotFromPoint } from '../../nav/map-transform.js';
import type { Surface } from '../../nav/mesh/surface.js';
import { SPOT_SIZE, Spot } from '../../nav/vector.js';
import type { Point } from '../../protocol/fields.js';
import type { LocalWorld } from '../local-world.js';
import { cornersOf, meanOf } from './mesh.js';
import type { Slab } from './view.js';

/** In the map's own units. Ground nearer than this to what is over it is the same floor, drawn twice. */
const LEAST_HEADROOM = 1;
/** Enough to meet every floor, in one batch. */
const MOST_SAMPLES = 100_000;

export async function storeysOf(local: LocalWorld, surface: Surface): Promise<Slab[]> {
  const gaps = (await gapsBetweenFloors(local, surface)).sort((first, second) => first.high - second.high);
  // Each gap needs a cut within it. Gaps that overlap share one, in the middle of what they have in common.
  const shared: { low: number; high: number }[] = [];
  for (const gap of gaps) {
    const last = shared.at(-1);
    if (last && gap.low < last.high - LEAST_HEADROOM / 2) last.low = Math.max(last.low, gap.low);
    else shared.push({ ...gap });
  }
  const cuts = [-Infinity, ...shared.map(({ low, high }) => (low + high) / 2), Infinity];
  return cuts.slice(1).map((high, storey) => ({ low: cuts[storey], high }));
}

async function gapsBetweenFloors(local: LocalWorld, surface: Surface): Promise<Slab[]> {
  const { frame } = local.world.ground.map;
  const { body } = local.flags;
  const spotOf = (point: Point): Spot => spotFromPoint(frame, point, new Spot());
  const samples = samplesOn(surface).map((spot) => pointFromSpot(frame, spot, 0));
  // A polygon that is draped over a hill does not lie where its corners say.
  const nearest = await local.call('points.nearest', { ...body, points: samples });
  const floors = nearest.points.flatMap((point) => (point ? [spotOf(point)] : []));
  const beneath = floors.map(({ x, y, height }) => pointFromSpot(frame, [x, y, height - LEAST_HEADROOM], 0));
  const { points } = await local.call('points.below', { ...body, points: beneath });
  return points.flatMap((point, index) => (point ? [{ low: spotOf(point).height, high: floors[index].height }] : []));
}

/** Between each polygon's middle and each of its corners. */
function samplesOn(surface: Surface): number[][] {
  const stride = Math.ceil(surface.corners.length / MOST_SAMPLES);
  const samples: number[][] = [];
  for (let polygon = 0; polygon < surface.costs.length; polygon += stride) {
    const spots = cornersOf(surface, polygon);
    const middle = [0, 1, 2].map((axis) => meanOf(spots, axis));
    samples.push(middle);
    for (let at = 0; at < spots.length; at += SPOT_SIZE)
      samples.push(middle.map((value, axis) => (value + 3 * spots[at + axis]) / 4));
  }
  return samples;
}
