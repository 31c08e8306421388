// What each test of a position query measures at a point, in the game's units, and what that costs.

import { clamp, lengthOf } from '../../../core/geometry.js';
import { classOfLayer } from '../../../nav/nav-map.js';
import { Polyline } from '../../../nav/polyline.js';
import type { LinkedTerrain } from '../../../nav/query/linked-terrain.js';
import { PathFinder } from '../../../nav/query/paths.js';
import { CHEST_SHARE, EYE_SHARE, type Sight } from '../../../nav/sight/sight.js';
import { DEFAULT_SNAP, RayHit } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { PositionTest } from '../../../protocol/position-queries.js';
import { sampleInfluence } from '../../influence/raster.js';
import { directionAt } from './generators.js';
import { BODY_ROW, type PlacedTest, type PositionQuery, roomReachOf } from './query.js';

/** One query's evaluation. */
export interface Scene {
  readonly query: PositionQuery;
  readonly linked: LinkedTerrain;
  readonly sight: Sight;
  /** The work so far, in estimated microseconds. It is counted and not timed, so it is the same on any machine. */
  micros: number;
  isCapped: boolean;
}

export interface Measure {
  /** NaN drops the point. */
  at(point: Vector3): number;
  /** For an expensive one: the least and the most that it can give at a point. */
  readonly range?: (point: Vector3) => readonly [number, number];
}

/** The usual cost of each test at one point. They are run in this order, whatever the query's. */
export const TEST_MICROS: Record<PositionTest['type'], number> = {
  distance: 0.05,
  direction: 0.05,
  influence: 0.1,
  sight: 1,
  room: 5,
  pathCost: 25,
};

/** The rays that look for walls. At the default reach, no wall of a cell fits between two for a body of the default size. */
const ROOM_RAYS = Array.from({ length: 16 }, (_, index) => directionAt(index / 16));
const MICROS_PER_BODY = 0.01;
const MICROS_PER_EXPANSION = 0.2;
/** Of one path. A point that is much further on foot than by air must not use up the work of the whole query. */
const MAX_EXPANDED = 20_000;

const [first, second, hit, finder, path] = [
  new Vector3(),
  new Vector3(),
  new RayHit(),
  new PathFinder(),
  new Polyline(),
];

export function measureOf(scene: Scene, test: PlacedTest): Measure {
  const { spec } = test;
  const { asker, scale } = scene.query;
  switch (spec.type) {
    case 'distance': {
      const to = new Vector3().readTuple((test.to ?? asker).at);
      return { at: (point) => point.distanceTo(to) * scale };
    }
    case 'direction':
      return directionMeasure(scene, test);
    case 'influence': {
      const view = scene.query.influence.get(spec.layer) ?? [];
      return { at: ({ x, y }) => sampleInfluence(view, x, y) };
    }
    case 'sight':
      return sightMeasure(scene, test);
    case 'room':
      return roomMeasure(scene, spec);
    case 'pathCost':
      return pathMeasure(scene, test);
  }
}

/** The cosine of the angle at `from` between `to` and the point, seen from above. */
function directionMeasure({ query: { asker } }: Scene, { from = asker, to = asker }: PlacedTest): Measure {
  const [x, y] = from.at;
  const [aheadX, aheadY] = [to.at[0] - x, to.at[1] - y];
  return {
    at(point) {
      const lengths = lengthOf(aheadX, aheadY) * lengthOf(point.x - x, point.y - y);
      return lengths === 0 ? 0 : clamp(((point.x - x) * aheadX + (point.y - y) * aheadY) / lengths, -1, 1);
    },
  };
}

/** The asker is taken to stand at the point. */
function sightMeasure({ query: { asker }, sight }: Scene, { from, to }: PlacedTest): Measure {
  const [viewer, seen] = to ? [asker, to] : [from ?? asker, asker];
  const classes = (1 << classOfLayer(viewer.layer)) | (1 << classOfLayer(seen.layer));
  const other = new Vector3().readTuple((to ?? viewer).at);
  return {
    at(point) {
      sight.above(to ? point : other, EYE_SHARE * viewer.height, first);
      sight.above(to ? other : point, CHEST_SHARE * seen.height, second);
      return Number(sight.sees(first, second, viewer.team, classes));
    },
    range: () => [0, 1],
  };
}

/** How far the body could move from the point, in the worst direction, before it touched something. */
function roomMeasure(scene: Scene, spec: PositionTest & { type: 'room' }): Measure {
  const { asker, scale, bodies } = scene.query;
  const most = roomReachOf(spec, scale);
  const reach = most / scale;
  let widest = 0;
  for (let at = BODY_ROW.radius; at < bodies.length; at += BODY_ROW.size) widest = Math.max(widest, bodies[at]);
  return {
    at(point) {
      let room = spec.of === 'walls' ? reach : roomAmongBodies(scene, point, reach, widest);
      for (const [east, south] of spec.of === 'agents' ? [] : ROOM_RAYS) {
        if (room === 0) break;
        first.set(point.x + east * room, point.y + south * room, point.height);
        if (!scene.linked.terrain.raycast(point, first, asker.radius, hit)) room *= hit.fraction;
      }
      return room === reach ? most : room * scale;
    },
    range: () => [0, most],
  };
}

function roomAmongBodies(scene: Scene, { x, y, height }: Vector3, reach: number, widest: number): number {
  const { bodies, asker } = scene.query;
  const span = reach + asker.radius + widest;
  let [low, high] = [0, bodies.length / BODY_ROW.size];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (bodies[middle * BODY_ROW.size] < x - span) low = middle + 1;
    else high = middle;
  }
  let room = reach;
  for (let at = low * BODY_ROW.size; at < bodies.length && bodies[at] <= x + span; at += BODY_ROW.size) {
    scene.micros += MICROS_PER_BODY;
    if (bodies[at + BODY_ROW.floor] >= height + asker.height || bodies[at + BODY_ROW.top] <= height) continue;
    room = Math.min(
      room,
      lengthOf(bodies[at] - x, bodies[at + BODY_ROW.y] - y) - bodies[at + BODY_ROW.radius] - asker.radius,
    );
  }
  return Math.max(0, room);
}

function pathMeasure(scene: Scene, { from, to }: PlacedTest): Measure {
  const { linked, query } = scene;
  const { terrain } = linked;
  const { radius } = query.asker;
  const other = new Vector3().readTuple((to ?? from ?? query.asker).at);
  if (!terrain.nearest(first.copy(other), radius, DEFAULT_SNAP + radius, undefined, other))
    return { at: () => Number.NaN };
  const options = {
    radius,
    snap: DEFAULT_SNAP,
    smoothing: 'funnel',
    partial: false,
    maxExpanded: MAX_EXPANDED,
  } as const;
  // A link may be cheaper than any walk.
  const minRate = linked.links || terrain.ownLinks ? 0 : terrain.cheapestCost * query.scale;
  return {
    at(point) {
      path.clear();
      const status = finder.find(linked, to ? point : other, to ? other : point, options, path);
      scene.micros += finder.expanded * MICROS_PER_EXPANSION;
      scene.isCapped ||= status === 'capped';
      return status === 'complete' ? finder.cost * query.scale : Number.NaN;
    },
    range: ({ x, y }) => [minRate * lengthOf(x - other.x, y - other.y), Infinity],
  };
}
