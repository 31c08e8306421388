import { spotFromPoint } from '../../nav/frame.js';
import { classOfLayer } from '../../nav/nav-map.js';
import { boundsOf, type Extent, WALL } from '../../nav/obstacle.js';
import { fitsOn, pairsCutBy } from '../../nav/site-check.js';
import { Spot } from '../../nav/spot.js';
import { DEFAULT_TRAITS } from '../../sim/agents/traits.js';
import { placeOf } from '../../sim/lod/pose.js';
import { distanceToShape } from '../../sim/routing/goal-areas.js';
import { lengthOr } from '../../sim/world/units.js';
import type { World } from '../../sim/world/world.js';
import { extentOf } from '../obstacle-shapes.js';
import { checkPoint } from '../wire.js';
import type { Handlers } from './handler.js';

/** Above every id that a caller can give. */
const TRIAL_ID = 0x1_0000_0000;
/** Only so wide a body is looked for beyond the outline. */
const WIDEST_RADIUS = 16;

const position = new Spot();

export const siteHandlers: Handlers<'obstacles.check'> = {
  'obstacles.check'({ worlds }, { world: name, sites: items, radius: given, class: className, team }) {
    const { world, map } = worlds.get(name);
    const { ground } = world;
    const classIndex = className === undefined ? 0 : map.classIndexOf(className);
    const radius = lengthOr(world, given, DEFAULT_TRAITS.radius);
    const sites = items.map((item, index) => ({
      extent: extentOf(map.frame, item, `sites[${index}]`),
      points: item.points.map((point) => {
        checkPoint(map.frame, point, () => `sites[${index}].points`);
        return spotFromPoint(map.frame, point, new Spot());
      }),
    }));
    const finest = map.layerOf(classIndex, 0);
    const layer = sites.some(({ points }) => points.length > 1) ? map.layerOf(classIndex, radius) : finest;
    return map.withLayers([finest, layer], () => ({
      mapVersion: ground.version,
      sites: sites.map(({ extent, points }) => ({
        fits: fitsOn(ground.terrain(finest, team), map.nav.isGrid, extent),
        covers: agentsUnder(world, extent),
        cuts: pairsCutBy(ground, { id: TRIAL_ID, ...extent, cost: WALL, classes: -1 }, { layer, team, radius }, points),
      })),
    }));
  },
};

/** The ids of those whose bodies reach into it, ascending. Nobody who flies is among them. */
function agentsUnder(world: World, { shape, heights }: Extent): number[] {
  const { census, agents, ground } = world;
  const { id, radius, height, layer } = agents.columns;
  const { minX, minY, maxX, maxY } = boundsOf(shape);
  const count = census.search(minX - WIDEST_RADIUS, minY - WIDEST_RADIUS, maxX + WIDEST_RADIUS, maxY + WIDEST_RADIUS);
  const isUnder = (slot: number): boolean => {
    const floor = placeOf(world, slot, position).height;
    const distance = distanceToShape(shape, position);
    if (ground.map.classes[classOfLayer(layer[slot])].flies || (distance > 0 && distance >= radius[slot])) return false;
    return heights === undefined || (floor <= heights[1] && floor + height[slot] > heights[0]);
  };
  return Array.from(census.found.subarray(0, count).filter(isUnder), (slot) => id[slot]).sort(
    (first, second) => first - second,
  );
}
