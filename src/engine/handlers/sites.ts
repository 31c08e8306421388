import { distanceToBox } from '../../core/geometry.js';
import { MAX_BODY_RADIUS } from '../../core/limits.js';
import { ascending } from '../../core/lists.js';
import { checkPoint, toMapSpace } from '../../nav/map-transform.js';
import { sizeClassOfLayer } from '../../nav/nav-map.js';
import { boundsOf, type Obstacle, WALL } from '../../nav/obstacles/obstacle.js';
import { extentOf } from '../../nav/obstacles/outline.js';
import { type Body, bodiesUnder, fitsOn, pairsCutBy } from '../../nav/query/site-check.js';
import { Vector3 } from '../../nav/vector.js';
import type { SiteInfo } from '../../protocol/obstacles.js';
import { DEFAULT_TRAITS, obstacleReachFor, queries, type WorldView } from '../../sim/world/index.js';
import { inSlices } from '../dispatch/time-slicing.js';
import type { Handlers } from './handler.js';
import { classesOf } from './params/movement-classes.js';

/** Above every id that a caller can give. */
const TRIAL_ID = 0x1_0000_0000;

const position = new Vector3();

export const siteHandlers: Handlers<'obstacles.check'> = {
  'obstacles.check'({ worlds }, { world: name, sites: items, radius: given, class: className, team }) {
    const hosted = worlds.get(name);
    const { world, map } = hosted;
    const { dynamicMap } = world;
    const classIndex = map.classIndexOf(className);
    const radius = queries.lengthOr(world, given, DEFAULT_TRAITS.radius);
    const classes = classesOf(map, undefined);
    const sites = items.map((item, index) => ({
      obstacle: { id: TRIAL_ID, ...extentOf(map.transform, item, `sites[${index}]`), cost: WALL, classes },
      points: item.points.map((point) => {
        checkPoint(map.transform, point, () => `sites[${index}].points`);
        return toMapSpace(map.transform, point, new Vector3());
      }),
    }));
    const finest = map.layerOf(classIndex, 0);
    const layer = sites.some(({ points }) => points.length > 1) ? map.layerOf(classIndex, radius) : finest;
    const found: SiteInfo[] = [];
    const check = ({ obstacle, points }: (typeof sites)[number]): undefined =>
      void found.push({
        fits: fitsOn(dynamicMap.terrain(finest, team), map.nav.isGrid, obstacle),
        covers: agentsUnder(world, obstacle),
        cuts: pairsCutBy(dynamicMap, obstacle, { layer, team, radius }, points),
      });
    return map.withLayers([finest, layer], () =>
      inSlices(hosted, sites, check, () => ({ mapVersion: dynamicMap.version, sites: found })),
    );
  },
};

/** The ids of those whom it would move, ascending. */
function agentsUnder(world: WorldView, obstacle: Obstacle): number[] {
  const { agents, dynamicMap } = world;
  const { id, radius, layer, team } = agents.columns;
  const byGround = new Map<string, (Body & { slot: number })[]>();
  for (const slot of agentsNear(world, obstacle)) {
    const key = `${layer[slot]} ${dynamicMap.filterTeamOf(team[slot])}`;
    const bodies = byGround.get(key) ?? [];
    bodies.push({ slot, at: queries.currentPosition(world, slot, new Vector3()), radius: radius[slot] });
    byGround.set(key, bodies);
  }
  const covered = [...byGround.values()].flatMap((bodies) => {
    const [{ slot }] = bodies;
    return bodiesUnder(dynamicMap, obstacle, { layer: layer[slot], team: team[slot] }, bodies);
  });
  return ascending(covered.map(({ slot }) => id[slot]));
}

/** On a navmesh an obstacle is grown by the size class, and most at its corners. */
function agentsNear(world: WorldView, { shape }: Obstacle): number[] {
  const { spatialHash, agents, dynamicMap } = world;
  const { radius, layer } = agents.columns;
  const radii = dynamicMap.staticMap.radii.map((each) => (each < Infinity ? each : 0));
  const box = boundsOf(shape);
  const widest = obstacleReachFor(Math.max(MAX_BODY_RADIUS, ...radii));
  const count = spatialHash.search(box.minX - widest, box.minY - widest, box.maxX + widest, box.maxY + widest);
  return [...spatialHash.found.subarray(0, count)].filter((slot) => {
    const { x, y } = queries.currentPosition(world, slot, position);
    const reach = obstacleReachFor(Math.max(radius[slot], radii[sizeClassOfLayer(layer[slot])]));
    return queries.isOnGround(world, slot) && distanceToBox(x, y, box) <= reach;
  });
}
