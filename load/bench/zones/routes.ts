// One thread: paths over a generated zone, when it is bare, when it has obstacles, and when it has 100,000 links of its own.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { type Box, lengthOf } from '../../../src/core/geometry.js';
import { seededRandom } from '../../../src/core/random.js';
import { surfaceFor } from '../../../src/maps/loading/mesh-source.js';
import { readMap } from '../../../src/maps/loading/read-map.js';
import { MAX_LANDMARKS } from '../../../src/nav/mesh/block.js';
import { buildMeshLayer } from '../../../src/nav/mesh/layer.js';
import type { MeshView } from '../../../src/nav/mesh/mesh-terrain.js';
import { SURFACE_LINK, type Surface } from '../../../src/nav/mesh/surface.js';
import { BUILT_IN_CLASSES } from '../../../src/nav/movement-class.js';
import { NavMap } from '../../../src/nav/nav-map.js';
import { DynamicMap } from '../../../src/nav/obstacles/dynamic-map.js';
import { WALL } from '../../../src/nav/obstacles/obstacle.js';
import { Polyline } from '../../../src/nav/polyline.js';
import { attachLinkedTerrain } from '../../../src/nav/query/linked-terrain.js';
import { PathFinder } from '../../../src/nav/query/paths.js';
import type { Algorithm, Terrain } from '../../../src/nav/terrain.js';
import { Vector3 } from '../../../src/nav/vector.js';
import { mapLoadParams } from '../../../src/protocol/maps.js';
import { percentiles } from '../../drive/sample.js';
import { table } from '../../table.js';
import { figure, mean, median, milliseconds } from '../measure.js';
import { OWN_COSTS } from '../paths/mesh-cases.js';
import { writeZone, ZONE_FILE, ZONE_PARAMS } from './generate-zone.js';

type Query = readonly [from: Vector3, to: Vector3];
type Case = readonly [name: string, ground: DynamicMap, queries: readonly Query[]];

const QUERIES = 100;
const ROUNDS = 7;
/** The plain search takes a tenth of a second across 8 km, so only this many paths are compared with it. */
const COMPARED = 12;
/** Of the zone's side: the least distance of a path across it. */
const ACROSS = 0.85;
const [NEAR_MIN, NEAR_MAX] = [20, 500];
const [CRATES, CRATE_SIDE] = [2000, 6];
/** The links lie in the zone's western quarter, and are this long at most. */
const [LINKS, LINK_REACH] = [100_000, 6];

const finder = new PathFinder();
const line = new Polyline();

/** `file` is a zone that has been baked already. Without it, one of `side` is generated and baked. */
export async function benchRoutes(side: number, file?: string): Promise<string> {
  const surface = await (file ? readSurface(dirname(file), { file: basename(file) }) : generateSurface(side));
  const ground = groundOn(surface);
  const bare = ground.terrain(0);
  const zone: Box = (ground.view(0).terrain as MeshView).layer.index;
  const width = zone.maxX - zone.minX;
  const nearby = (west: number, east: number): Query[] =>
    queriesOn(bare, NEAR_MAX, NEAR_MIN, ({ x }) => x > zone.minX + west * width && x < zone.minX + east * width);
  const [across, west, east] = [queriesOn(bare, Infinity, ACROSS * width), nearby(0, 0.25), nearby(0.5, 1)];
  const linked = groundOn({ ...surface, links: linksOn(bare, zone.minX + width / 4) });
  const [crowded, walled] = [new DynamicMap(ground.staticMap), new DynamicMap(ground.staticMap)];
  const random = seededRandom(2);
  for (let id = 0; id < CRATES; id++) {
    const [x, y] = [zone.minX + random() * width, zone.minY + random() * width];
    addWall(crowded, id, { minX: x, minY: y, maxX: x + CRATE_SIDE, maxY: y + CRATE_SIDE });
  }
  const middle = zone.minX + width / 2;
  addWall(walled, 0, { minX: middle, minY: zone.minY - 1, maxX: middle + 2, maxY: zone.maxY - width / 4 });
  const cases: Case[] = [
    ['Across the zone', ground, across],
    [`Of ${NEAR_MIN} to ${NEAR_MAX} m, in the east`, ground, east],
    ['The same in the west', ground, west],
    [`With ${figure(LINKS)} links in the west: across`, linked, across],
    ['The same, in the east', linked, east],
    ['The same, in the west', linked, west],
    [`Across, with ${figure(CRATES)} obstacles`, crowded, across],
    ['Across, with a wall over three quarters of it', walled, across.slice(0, COMPARED)],
  ];
  // They take turns, so that a noisy spell falls on all alike.
  const rounds = Array.from({ length: ROUNDS }, () => cases.map(timePaths));
  const rows = [
    ['Paths', 'mean ms', 'p50', 'p90', 'expanded', 'cost over the plain search', 'worst', 'length over straight, p50'],
    ...cases.map((each, index) =>
      describe(
        each,
        rounds.map((round) => round[index]),
      ),
    ),
  ];
  return `A zone of ${figure(surface.costs.length)} polygons, ${figure(width)} m wide.\n\n${table(rows)}`;
}

async function generateSurface(side: number): Promise<Surface> {
  const folder = mkdtempSync(join(tmpdir(), 'marchfield-zone-'));
  try {
    writeZone(folder, side);
    return await readSurface(folder, { file: ZONE_FILE, ...ZONE_PARAMS });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function readSurface(maps: string, params: object): Promise<Surface> {
  const { source } = await readMap(mapLoadParams.parse({ name: 'zone', ...params }), { maps, landmarkMegabytes: 0 });
  if (source.kind !== 'mesh') throw new Error('the zone is not a navmesh');
  return (await surfaceFor(source.mesh, 0, OWN_COSTS)).surface;
}

function groundOn(surface: Surface): DynamicMap {
  const map = new NavMap(BUILT_IN_CLASSES, ZONE_PARAMS.radii);
  const [radius] = ZONE_PARAMS.radii;
  map.addLayer(0, buildMeshLayer(surface, { typeCosts: OWN_COSTS, radius, landmarkCount: MAX_LANDMARKS }));
  return new DynamicMap(map);
}

function addWall(ground: DynamicMap, id: number, { minX, minY, maxX, maxY }: Box): void {
  const corners = [minX, minY, maxX, minY, maxX, maxY, minX, maxY];
  ground.add({ id, shape: { kind: 'polygon', corners }, cost: WALL, classes: 1 });
}

function queriesOn(terrain: Terrain, longest: number, shortest: number, isWanted = (_: Vector3) => true): Query[] {
  const random = seededRandom(1);
  const queries: Query[] = [];
  while (queries.length < QUERIES) {
    const [from, to] = [new Vector3(), new Vector3()];
    terrain.randomPoint(random, 0, undefined, Infinity, from);
    if (!isWanted(from) || !terrain.randomPoint(random, 0, longest < Infinity ? from : undefined, longest, to))
      continue;
    if (isWanted(to) && from.distanceTo(to) >= shortest && terrain.islandAt(from) === terrain.islandAt(to))
      queries.push([from, to]);
  }
  return queries;
}

/** A third of them go both ways. */
function linksOn(terrain: Terrain, east: number): Float64Array {
  const [random, from, to] = [seededRandom(3), new Vector3(), new Vector3()];
  const links = new Float64Array(LINKS * SURFACE_LINK.size);
  for (let count = 0; count < LINKS; ) {
    terrain.randomPoint(random, 0, undefined, Infinity, from);
    to.set(from.x + LINK_REACH * (random() - 0.5), from.y + LINK_REACH * (random() - 0.5), from.height);
    if (from.x > east || !terrain.nearest(to, 0, 1, undefined, to)) continue;
    const at = count++ * SURFACE_LINK.size;
    from.write(links, at + SURFACE_LINK.from);
    to.write(links, at + SURFACE_LINK.to);
    links[at + SURFACE_LINK.twoWay] = Number(count % 3 === 0);
  }
  return links;
}

function costsOn(ground: DynamicMap): (query: Query, algorithm?: Algorithm) => number {
  const linked = attachLinkedTerrain(ground.view(0));
  return ([from, to], algorithm) => {
    line.clear();
    finder.find(linked, from, to, { radius: 0, snap: CRATE_SIDE, smoothing: 'funnel', partial: true, algorithm }, line);
    return finder.cost;
  };
}

/** A time takes in finding the ends, smoothing, and the heights on the way. */
function timePaths([, ground, queries]: Case): number[] {
  const costOf = costsOn(ground);
  return queries.map((query) => milliseconds(() => costOf(query)));
}

/** Each path's time is its median over the rounds. */
function describe([name, ground, queries]: Case, rounds: readonly number[][]): string[] {
  const costOf = costsOn(ground);
  const times = queries.map((_, index) => median(rounds.map((round) => round[index])));
  const shapes = queries.map((query) => {
    costOf(query);
    let length = 0;
    for (let point = 1; point < line.count; point++)
      length += lengthOf(line.x(point) - line.x(point - 1), line.y(point) - line.y(point - 1));
    const { start, goal, expanded } = finder;
    return { expanded, winding: length / lengthOf(goal.x - start.x, goal.y - start.y) };
  });
  const ratios = queries.slice(0, COMPARED).map((query) => costOf(query) / costOf(query, { weight: 1 }));
  return [
    name,
    ...[mean(times), ...percentiles(times, [0.5, 0.9]), mean(shapes.map(({ expanded }) => expanded))].map(figure),
    ...[mean(ratios), Math.max(...ratios), median(shapes.map(({ winding }) => winding))].map((ratio) =>
      ratio.toFixed(3),
    ),
  ];
}
