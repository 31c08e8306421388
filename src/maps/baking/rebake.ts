// Bakes one tile of a loaded map again, with a world's pieces among the level's triangles. It runs as a job of the pool.
import { CallError } from '../../core/errors.js';
import type { RebakedTile, RebakeJob } from '../../nav/geometry/geometry-plan.js';
import { triangleCountOf } from '../../nav/geometry/piece.js';
import type { Surface } from '../../nav/mesh/surface.js';
import { someItemNear } from '../../nav/sight/bvh.js';
import { TYPE_MASK } from '../../nav/sight/scenery.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import { bakeSettings } from '../../protocol/bake.js';
import { bakeTile } from './bake-tile.js';
import type { Level } from './level.js';
import { loadRecast } from './recast-tile.js';
import { reachOfTile } from './tiles.js';

/** `pause` comes after each size class, and gives false to call the job off. */
export async function rebakeTile(job: RebakeJob, pause: () => Promise<boolean>): Promise<RebakedTile | undefined> {
  const level = levelAround(job);
  const surfaces: Surface[] = [];
  for (const radius of job.radii) {
    await loadRecast(); // Each time, because another bake may have crashed it meanwhile.
    try {
      surfaces.push(unshared(bakeTile(level, { ...job.tile, triangles: level.costs.keys() }, radius).surface));
    } catch (cause) {
      if (cause instanceof CallError) return { cause };
      throw cause;
    }
    if (!(await pause())) return undefined;
  }
  return { surfaces };
}

/** The level's triangles near the tile, and all of the pieces'. */
function levelAround({ level: { bvh, baking }, transform, radii, tile, pieces }: RebakeJob): Level {
  const settings = { ...bakeSettings.parse({}), ...baking.settings };
  const own: number[] = [];
  someItemNear(bvh.tree, reachOfTile({ settings }, tile, Math.max(...radii)), (triangle) => own.push(triangle) < 0);
  const count = pieces.reduce((sum, piece) => sum + triangleCountOf(piece), own.length);
  const [costs, types] = [new Uint8Array(count), new Uint8Array(count)];
  const vertices = new Float64Array(3 * VECTOR_SIZE * count);
  let added = 0;
  const add = (positions: Float64Array, corners: Int32Array, triangle: number, cost: number, type: number): void => {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = corners[3 * triangle + corner] * VECTOR_SIZE;
      for (let axis = 0; axis < VECTOR_SIZE; axis++)
        vertices[(3 * added + corner) * VECTOR_SIZE + axis] = positions[vertex + axis];
    }
    costs[added] = cost;
    types[added++] = type;
  };
  for (const triangle of own)
    add(bvh.vertices, bvh.corners, triangle, baking.costs[triangle], bvh.tags[triangle] & TYPE_MASK);
  for (const piece of pieces)
    for (let triangle = 0; triangle < triangleCountOf(piece); triangle++)
      add(piece.vertices, piece.triangles, triangle, piece.cost, piece.type);
  const triangles = new Int32Array(3 * count).map((_, corner) => corner);
  return { vertices, triangles, costs, types, settings, polygons: baking.polygons, transform, ranking: baking.ranking };
}

/** V8 does not count shared memory toward a collection, so tiles that come and go would pile up in it. */
function unshared(surface: Surface): Surface {
  const copies = Object.entries(surface).map(([key, part]) => [
    key,
    ArrayBuffer.isView(part) ? new (part.constructor as new (source: unknown) => unknown)(part) : part,
  ]);
  return Object.fromEntries(copies);
}
