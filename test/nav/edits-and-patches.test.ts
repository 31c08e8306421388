import { describe, expect, it } from 'vitest';
import { seededRandom } from '../../src/core/random.js';
import { gridFromRows } from '../../src/maps/formats/text/letter-grid.js';
import { buildGridLayer } from '../../src/nav/grid/layer.js';
import { EDGE_WORDS, EDGES_BEGIN, EDGES_END, NO_PIECE, Pieces } from '../../src/nav/mesh/block.js';
import { buildMeshLayer } from '../../src/nav/mesh/layer.js';
import { BlockDraft } from '../../src/nav/mesh/write-block.js';
import { BUILT_IN_CLASSES } from '../../src/nav/movement-class.js';
import { NavMap } from '../../src/nav/nav-map.js';
import { DynamicMap } from '../../src/nav/obstacles/dynamic-map.js';
import { WALL } from '../../src/nav/obstacles/obstacle.js';
import { Polyline } from '../../src/nav/polyline.js';
import { attachLinkedTerrain, attachWithWalls } from '../../src/nav/query/linked-terrain.js';
import { surfaceOfGrid } from '../../src/nav/surface/grid-surface.js';
import { RayHit } from '../../src/nav/terrain.js';
import { Vector3 } from '../../src/nav/vector.js';
import { openRows, range, rowsWhere } from '../support/oracle.js';
import { callsOf } from '../support/work.js';

const SEEDS = range(Number(process.env.TEST_SEEDS ?? 2));
const SIDE = 80;
const ROOMS = rowsWhere(SIDE, SIDE, (x, y) => (x === 50 && y > 10 && y < 60 ? '#' : '.'));
const typeCosts = new Uint8Array(256);

function mapOf(built) {
  const map = new NavMap(BUILT_IN_CLASSES, [Infinity]);
  map.addLayer(0, built);
  return map;
}

function meshOf(rows, polygons, radius) {
  const { surface } = surfaceOfGrid(gridFromRows(rows, {}), typeCosts, 0, polygons);
  return mapOf(buildMeshLayer(surface, { typeCosts, radius, landmarkCount: 4 }));
}

const gridOf = (size) => mapOf(buildGridLayer({ source: gridFromRows(ROOMS, {}), typeCosts, size }, 2));

function withObstacles(map, obstacles) {
  const ground = new DynamicMap(map);
  for (const obstacle of obstacles) ground.add(obstacle);
  return ground;
}

const box = (id, x, y, width, height) => ({
  id,
  shape: { kind: 'polygon', corners: [x, y, x + width, y, x + width, y + height, x, y + height] },
  cost: WALL,
  classes: -1,
});

/** Half lie on whole numbers, so that they touch each other and the lines where parts are halved. */
function scatter(random, count, firstId = 0, side = SIDE) {
  return range(count).map((nth) => {
    const [x, y, size] = [side * random(), side * random(), 0.3 + 3 * random()];
    if (nth % 2) return box(firstId + nth, Math.floor(x), Math.floor(y), Math.ceil(size), 1);
    const obstacle = box(firstId + nth, x, y, size, 2);
    return nth % 4 ? obstacle : { ...obstacle, shape: { kind: 'circle', x, y, radius: size / 2 } };
  });
}

/** Each piece's edges, with the piece across each by its place in this list. */
function piecesOf({ view: { words, table, layer } }) {
  const pieces = new Pieces(words, table);
  const all = pieces.within(layer.bareTable.keys());
  const places = new Map([[NO_PIECE, -1], ...all.map((piece, place) => [piece, place])]);
  return all.map((piece) => {
    const edges = [];
    for (let edge = words[piece + EDGES_BEGIN]; edge < words[piece + EDGES_END]; edge += EDGE_WORDS)
      edges.push({ x: pieces.x(edge), y: pieces.y(edge), across: places.get(pieces.across(edge)) });
    return edges;
  });
}

function oneWayPortals(terrain) {
  const pieces = piecesOf(terrain);
  return pieces.flatMap((edges, place) =>
    edges.filter(({ across }) => across !== -1 && !pieces[across]?.some((edge) => edge.across === place)),
  );
}

/** What a body finds between pairs of points, to a thousandth. */
function survey(terrain, seed) {
  const [random, hit] = [seededRandom(seed, 9), new RayHit()];
  return range(150).map(() => {
    const [from, to] = [0, 1].map(() => {
      const point = new Vector3(SIDE * random(), SIDE * random());
      terrain.nearest(point, 0.4, Infinity, undefined, point);
      return point;
    });
    const isJoined = terrain.islandAt(from) === terrain.islandAt(to);
    const hasRoute = isJoined && terrain.route(from, to, 0.4, 'funnel', new Polyline(), 'hierarchical') < Infinity;
    terrain.raycast(from, to, 0.4, hit);
    return [from.x, from.y, hit.fraction, Number(hasRoute)].map((value) => Math.round(1000 * value));
  });
}

const MESHES = [
  ['one polygon', () => meshOf(openRows(SIDE, SIDE), 'convex', undefined)],
  ['triangles, with obstacles grown', () => meshOf(ROOMS, 'triangles', 0.4)],
];

describe.each(MESHES)('crowded with obstacles, a mesh of %s', (_, build) => {
  it.each(SEEDS)('depends only on which there are, and each portal leads both ways (seed %i)', (seed) => {
    const [random, map] = [seededRandom(seed, 1), build()];
    const [ground, obstacles] = [new DynamicMap(map), scatter(random, 150)];
    for (const share of [0.1, 0.8, 0.02, 0.02, 0.3, 0.7]) {
      for (const obstacle of obstacles.filter(() => random() < share)) {
        if (ground.obstacles.has(obstacle.id)) ground.remove(obstacle);
        else ground.add(obstacle);
      }
      const afresh = withObstacles(map, ground.obstacles.values());
      expect(JSON.stringify(piecesOf(ground.terrain(0)))).toBe(JSON.stringify(piecesOf(afresh.terrain(0))));
      expect(oneWayPortals(ground.terrain(0))).toEqual([]);
    }
    for (const obstacle of [...ground.obstacles.values()]) ground.remove(obstacle);
    expect(ground.view(0).terrain.table).toBe(map.builtLayer(0).layer.bareTable);
  });
});

it('one building among many on one polygon rewrites only the parts beside it', async () => {
  const obstacles = scatter(seededRandom(1), 2000, 0, 512);
  const ground = withObstacles(meshOf(openRows(512, 512), 'convex', undefined), obstacles);
  const blocksWritten = (edit) =>
    callsOf(BlockDraft.prototype, 'write', () => {
      edit();
      ground.terrain(0);
    });
  expect(await blocksWritten(() => {})).toBeGreaterThan(500);
  for (const obstacle of obstacles.slice(0, 10)) {
    expect(await blocksWritten(() => ground.remove(obstacle))).toBeLessThan(25);
    expect(await blocksWritten(() => ground.add(obstacle))).toBeLessThan(25);
  }
});

describe.each([...MESHES, ['a grid', () => gridOf(1)], ['a grid for wide bodies', () => gridOf(2)]])(
  'walls that are laid over a lease on %s',
  (_, build) => {
    it.each(SEEDS)('are met as obstacles are, and leave the ground as it was (seed %i)', (seed) => {
      const [random, map] = [seededRandom(seed, 2), build()];
      const [standing, walls] = [scatter(random, 80), scatter(random, 80, 1000)];
      const expected = survey(withObstacles(map, [...standing, ...walls]).terrain(0), seed);
      const ground = withObstacles(map, standing);
      const [live, before] = [ground.terrain(0), survey(ground.terrain(0), seed)];
      const { view } = ground.leaseWith(walls, 0, 0);
      const short = { ...view, patch: { ...view.patch, spareWords: 2000 } };
      for (const each of [view, view, short]) expect(survey(attachLinkedTerrain(each).terrain, seed)).toEqual(expected);
      const half = ground.leaseWith(walls.slice(0, 40), 0, 0).view;
      expect(survey(attachWithWalls(half, walls.slice(40)).terrain, seed)).toEqual(expected);
      expect(ground.terrain(0)).toBe(live);
      expect(survey(live, seed)).toEqual(before);
      expect(before).not.toEqual(expected);
    });
  },
);
