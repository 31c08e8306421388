// What an obstacle and a house cost on zones of several sizes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readObj } from '../../../src/maps/baking/read-obj.js';
import type { Params } from '../../../src/protocol/calls.js';
import type { Point } from '../../../src/protocol/fields.js';
import { table } from '../../table.js';
import { Rig } from '../engine-rig.js';
import { figure, median, millisecondsUntil } from '../measure.js';
import { writeZone, ZONE_FILE, ZONE_PARAMS } from './generate-zone.js';
import { houseModel } from './models.js';

/** A zone in a folder, with the open middles of its villages. */
export interface ZoneCase {
  readonly side: number;
  readonly load: Omit<Params<'map.load'>, 'name'>;
  readonly villages: readonly Point[];
}

/** The first half warms the caches up. */
const [OBSTACLE_EDITS, HOUSE_EDITS] = [400, 60];
const [RADIUS] = ZONE_PARAMS.radii;

export async function benchEdits(sides: readonly number[]): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'marchfield-edits-'));
  try {
    const zones = sides.map((side) => {
      const { villages } = writeZone(join(folder, `${side}`), side);
      return { side, villages, load: { file: `${side}/${ZONE_FILE}`, ...ZONE_PARAMS } };
    });
    return await benchEditsIn(folder, zones);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function benchEditsIn(maps: string, zones: readonly ZoneCase[]): Promise<string> {
  const rig = await Rig.start(1, { maps });
  const rows = [['Zone, m', 'Polygons', 'Obstacle, ms', 'House, ms', 'Longest hold, ms', 'Worst hold, ms']];
  try {
    for (const [turn, zone] of [zones[0], ...zones].entries()) {
      const world = `${zone.side}`;
      const { polygons = 0 } = await rig.call('map.load', { name: world, ...zone.load });
      await rig.call('world.create', { world, map: world });
      const figures = [await timeObstacles(rig, world, zone), ...(await timeHouses(rig, world, zone))];
      // The first turn only warms the code up.
      if (turn > 0) rows.push([zone.side, polygons, ...figures].map(figure));
      await rig.call('world.destroy', { world });
      await rig.call('map.unload', { name: world });
    }
  } finally {
    await rig.stop();
  }
  return `${table(rows)}\nMedians of adding or removing one and then finding a short path by it, with one worker. A hold is a turn of the main thread: the longest during a house's edit, as the median and the worst over the edits.`;
}

async function timeObstacles(rig: Rig, world: string, { villages }: ZoneCase): Promise<number> {
  const times: number[] = [];
  for (let edit = 0; edit < OBSTACLE_EDITS; edit++) {
    const at = villages[(edit >> 1) % villages.length];
    const change = (): Promise<unknown> =>
      edit % 2 === 0
        ? rig.call('obstacles.add', { world, obstacles: [{ id: 1, circle: { at, radius: 2 } }] })
        : rig.call('obstacles.remove', { world, ids: [1] });
    times.push(await millisecondsUntil(() => change().then(() => findPathBy(rig, world, at))));
  }
  // With none left the mesh is the bare one, which needs no work, so only the additions count.
  return median(times.filter((_, edit) => edit % 2 === 0 && edit >= OBSTACLE_EDITS / 2));
}

async function timeHouses(rig: Rig, world: string, { villages }: ZoneCase): Promise<number[]> {
  const [times, holds]: number[][] = [[], []];
  for (let edit = 0; edit < HOUSE_EDITS; edit++) {
    const at = villages[(edit >> 1) % villages.length];
    const pieces = [houseAt(at)];
    const stop = watchTurns();
    const time = await millisecondsUntil(async () => {
      const { dueTick } = await (edit % 2 === 0
        ? rig.call('geometry.add', { world, pieces })
        : rig.call('geometry.remove', { world, ids: [1] }));
      while (rig.worldNamed(world).tick < dueTick) {
        await rig.call('world.step', { world, ticks: 1 });
        await new Promise(setImmediate);
      }
      await findPathBy(rig, world, at);
    });
    const hold = stop();
    if (edit % 2 === 1 || edit < HOUSE_EDITS / 2) continue;
    times.push(time);
    holds.push(hold);
  }
  return [median(times), median(holds), Math.max(...holds)];
}

/** Returns a function that ends the watch, and gives the longest turn of the event loop since. */
function watchTurns(): () => number {
  let [longest, before] = [0, performance.now()];
  let next = setImmediate(function turn() {
    longest = Math.max(longest, performance.now() - before);
    before = performance.now();
    next = setImmediate(turn);
  });
  return () => {
    clearImmediate(next);
    return longest;
  };
}

async function findPathBy(rig: Rig, world: string, [x, y, z]: Point): Promise<void> {
  const queries = [{ from: [x - 7, y, z], to: [x + 7, y, z] }];
  const { paths } = await rig.call('paths.find', { world, radius: RADIUS, queries, snap: 4 });
  if (paths[0].status !== 'complete') throw new Error(`a path through a village is ${paths[0].status}`);
}

function houseAt(at: Point): Params<'geometry.add'>['pieces'][number] {
  const { vertices, firstCorners, corners } = readObj(Buffer.from(houseModel()));
  const triangles: number[][] = [];
  for (let face = 0; face + 1 < firstCorners.length; face++)
    for (let corner = firstCorners[face] + 2; corner < firstCorners[face + 1]; corner++)
      triangles.push([corners[firstCorners[face]], corners[corner - 1], corners[corner]]);
  const points = Array.from({ length: vertices.length / 3 }, (_, vertex) =>
    at.map((middle, axis) => middle + vertices[3 * vertex + axis]),
  );
  return { id: 1, vertices: points, triangles };
}
