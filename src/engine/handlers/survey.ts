import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { ascending } from '../../core/lists.js';
import { bytesOf } from '../../core/saved.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import type { BuiltGridLayer } from '../../nav/grid/layer.js';
import { toGamePoint } from '../../nav/map-transform.js';
import { mapLinkOf } from '../../nav/mesh/links/map-links.js';
import type { GroundView } from '../../nav/nav-map.js';
import { type Link, sizeClassOfLink } from '../../nav/obstacles/link.js';
import type { Obstacle } from '../../nav/obstacles/obstacle.js';
import type { Checked } from '../../protocol/calls.js';
import type { Point } from '../../protocol/fields.js';
import type { MapInfo } from '../../protocol/maps.js';
import type { LinkInfo, ObstacleInfo, surveyCalls } from '../../protocol/survey.js';
import { wideInteger } from '../dispatch/wire.js';
import type { HostedWorld } from '../hosting/hosted-world.js';
import { boundsAround, type LoadedMap } from '../hosting/loaded-map.js';
import type { Handlers } from './handler.js';
import { withQueryLayer } from './params/terrain-weights.js';
import { AGENT_STATES, stateOf } from './results/describe-agent.js';
import { gridPortals, gridShape, meshPortals, meshShape } from './results/describe-ground.js';

export const surveyHandlers: Handlers<keyof typeof surveyCalls> = {
  'map.shape'({ worlds }, params) {
    const hosted = worlds.get(params.world);
    const { transform } = hosted.map;
    const { bounds, classes } = hosted.map.describe();
    return withTerrain(hosted, params, (view) => ({
      bounds: withPieces(hosted, bounds),
      classes,
      up: transform.up ?? null,
      cellSize: transform.scale,
      ...(view.kind === 'grid'
        ? gridShape(transform, view, typesOf(hosted), params.first)
        : meshShape(transform, view, params.first)),
    }));
  },

  'map.portals'({ worlds }, params) {
    const hosted = worlds.get(params.world);
    const { transform } = hosted.map;
    return withTerrain(hosted, params, (view) =>
      view.kind === 'grid' ? gridPortals(transform, view, params.first) : meshPortals(transform, view, params.first),
    );
  },

  'obstacles.get'({ worlds }, { world: name, first }) {
    const { world, map } = worlds.get(name);
    const { obstacles, version } = world.dynamicMap;
    const ids = Uint32Array.from(obstacles.keys())
      .filter((id) => id >= first)
      .sort();
    const page = Array.from(ids.subarray(0, LIMITS.pageObstacles), (id) => obstacles.get(id) as Obstacle);
    return {
      mapVersion: version,
      obstacles: page.map((obstacle) => describeObstacle(map, obstacle)),
      next: ids[LIMITS.pageObstacles] ?? null,
    };
  },

  'links.get'({ worlds }, { world: name, ids }) {
    const { world, map } = worlds.get(name);
    const { dynamicMap } = world;
    const wanted = ids ?? ascending(dynamicMap.links.keys());
    const layers = wanted
      .map(sizeClassOfLink)
      .flatMap((size) => (size in map.nav.radii ? [layerFor(map, 0, size)] : []));
    return map.withLayers(new Set(layers), () => ({
      mapVersion: dynamicMap.version,
      links: wanted.map((id) => describeLink(map, dynamicMap.links.get(id) ?? ownLink(map, id))),
    }));
  },

  'agents.survey'({ worlds }, { world: name }) {
    const { world, map } = worlds.get(name);
    const { agents } = world;
    const { columns, count } = agents;
    const [ids, radius, state] = [new Uint32Array(count), new Float32Array(count), new Uint8Array(count)];
    for (let slot = 0, index = 0; index < count; slot++) if (columns.alive[slot] === 1) ids[index++] = columns.id[slot];
    ids.sort();
    for (let index = 0; index < count; index++) {
      const slot = agents.slotOf(ids[index]) as number;
      radius[index] = columns.radius[slot] * map.transform.scale;
      state[index] = AGENT_STATES.indexOf(stateOf(world, slot));
    }
    const tick = wideInteger(world.tick);
    return { tick, count, id: bytesOf(ids), radius: bytesOf(radius), state, stateNames: AGENT_STATES };
  },
};

function withTerrain<Page extends object>(
  hosted: HostedWorld,
  body: Checked<'map.shape'>,
  read: (view: GroundView) => Page,
): (Page & { mapVersion: number }) | Promise<Page & { mapVersion: number }> {
  const { world, map } = hosted;
  return withQueryLayer(hosted, body, body.radius / map.transform.scale, (layer) => ({
    mapVersion: world.dynamicMap.version,
    ...read(world.dynamicMap.view(map.nav.groundUnder(layer), body.team).terrain as GroundView),
  }));
}

function typesOf({ world, map }: HostedWorld): Pick<GridSource, 'types' | 'typeNames'> {
  const { types, typeNames } = (map.nav.builtLayer(0) as BuiltGridLayer).recipe.source;
  return { types: world.dynamicMap.cells?.types ?? types, typeNames };
}

function describeObstacle(map: LoadedMap, obstacle: Obstacle): ObstacleInfo {
  const { id, shape, heights, opaque, height, team, kind, cost, classes, open = false } = obstacle;
  const { transform } = map;
  const pointAt = (x: number, y: number, height = heights?.[0] ?? 0): Point =>
    toGamePoint(transform, [x, y, height], 0);
  const levelOf = (height: number): number => pointAt(0, 0, height)[transform.up === 'y' ? 1 : 2];
  const outline =
    shape.kind === 'circle'
      ? { circle: { at: pointAt(shape.x, shape.y), radius: shape.radius * transform.scale } }
      : { polygon: shape.corners.flatMap((x, at, all) => (at % 2 === 0 ? [pointAt(x, all[at + 1])] : [])) };
  return {
    id,
    ...outline,
    ...(heights && { heights: [levelOf(heights[0]), levelOf(heights[1])] }),
    ...(opaque !== undefined && { opaque }),
    ...(team !== undefined && { team }),
    ...(kind !== undefined && { kind }),
    ...(height !== undefined && { height: height * map.transform.scale }),
    cost,
    classes: classNames(map, classes),
    open: typeof open === 'boolean' ? open : [...open],
  };
}

function classNames({ nav }: LoadedMap, bits: number): string[] {
  return nav.classes.flatMap(({ name }, index) => ((bits >> index) & 1 ? [name] : []));
}

function layerFor({ nav }: LoadedMap, classIndex: number, sizeClass: number): number {
  return nav.layerOf(classIndex, nav.radii[sizeClass]);
}

/** As the first class has it whose layer is built and has ground for it. */
function ownLink(map: LoadedMap, id: number): Link {
  const { nav } = map;
  for (let index = 0; index < nav.classes.length && sizeClassOfLink(id) in nav.radii; index++) {
    const layer = layerFor(map, index, sizeClassOfLink(id));
    const built = nav.hasLayer(layer) ? nav.builtLayer(layer) : undefined;
    const link = built?.kind === 'mesh' && built.layer.links && mapLinkOf(built.layer.links, id);
    if (link) return link;
  }
  throw new CallError('unknownLink', `there is no link ${id}`);
}

function describeLink(map: LoadedMap, { id, kind, twoWay, from, to, cost, classes, duration, teams }: Link): LinkInfo {
  const { transform } = map;
  return {
    id: wideInteger(id),
    kind,
    twoWay,
    from: toGamePoint(transform, from, 0),
    to: toGamePoint(transform, to, 0),
    cost: cost * transform.scale,
    classes: classNames(map, classes),
    ...(duration !== undefined && { duration }),
    ...(teams && { teams: [...teams] }),
  };
}

/** A world's pieces may reach beyond its map. */
function withPieces({ world, map }: HostedWorld, bounds: MapInfo['bounds']): MapInfo['bounds'] {
  const corners = Array.from(world.dynamicMap.geometry.pieces.values(), ({ bounds: box }) => [
    ...[box.minX, box.minY, box.bottom],
    ...[box.maxX, box.maxY, box.top],
  ]);
  if (corners.length === 0) return bounds;
  const [least, most] = boundsAround(map.transform, corners.flat());
  return [
    least.map((at, axis) => Math.min(at, bounds[0][axis])),
    most.map((at, axis) => Math.max(at, bounds[1][axis])),
  ];
}
