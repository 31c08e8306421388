// three-mesh-bvh as a test of sight, in each of the ways in which it can be set up for that.
import { type Box3, BufferAttribute, BufferGeometry, DoubleSide, Ray, type Triangle, Vector3 } from 'three';
import { CENTER, MeshBVH, SAH } from 'three-mesh-bvh';
import type { Triangles } from '../../src/nav/sight/triangle-bvh.js';

export interface SightPeer {
  readonly name: string;
  /** For the two packed positions at `at`. */
  sees(ends: Float64Array, at: number): boolean;
}

const LEAF_SIZES = [1, 2, 4, 10];
const STRATEGIES = { SAH, CENTER };

const ray = new Ray();
const point = new Vector3();
const segment = { length: 0.5, perX: 0.5, perY: 0.5, perZ: 0.5 };

function aim(ends: Float64Array, at: number): void {
  ray.origin.fromArray(ends, at);
  segment.length = ray.direction
    .fromArray(ends, at + 3)
    .sub(ray.origin)
    .length();
  const { x, y, z } = ray.direction.divideScalar(segment.length);
  segment.perX = 1 / x;
  segment.perY = 1 / y;
  segment.perZ = 1 / z;
}

/** `raycastFirst` goes on to the nearest hit, and makes objects for it. These callbacks stop at any, and make none. */
const ANY_HIT = {
  intersectsBounds({ min, max }: Box3): boolean {
    const { x, y, z } = ray.origin;
    const { length, perX, perY, perZ } = segment;
    const enters = Math.max(
      ((perX > 0 ? min : max).x - x) * perX,
      ((perY > 0 ? min : max).y - y) * perY,
      ((perZ > 0 ? min : max).z - z) * perZ,
      0,
    );
    const exits = Math.min(
      ((perX > 0 ? max : min).x - x) * perX,
      ((perY > 0 ? max : min).y - y) * perY,
      ((perZ > 0 ? max : min).z - z) * perZ,
      length,
    );
    return !(enters > exits);
  },
  intersectsTriangle: ({ a, b, c }: Triangle): boolean =>
    ray.intersectTriangle(a, b, c, false, point) !== null &&
    point.distanceToSquared(ray.origin) <= segment.length * segment.length,
};

export function sightPeers({ vertices, corners }: Triangles): SightPeer[] {
  return Object.entries(STRATEGIES).flatMap(([strategyName, strategy]) =>
    LEAF_SIZES.flatMap((targetLeafSize): SightPeer[] => {
      const geometry = new BufferGeometry()
        .setAttribute('position', new BufferAttribute(Float32Array.from(vertices), 3))
        .setIndex(new BufferAttribute(Uint32Array.from(corners), 1));
      const bvh = new MeshBVH(geometry, { strategy, targetLeafSize, verbose: false });
      const setting = `${strategyName}, leaves of ${targetLeafSize}`;
      return [
        {
          name: `raycastFirst, ${setting}`,
          sees(ends, at) {
            aim(ends, at);
            return bvh.raycastFirst(ray, DoubleSide, 0, segment.length) === null;
          },
        },
        {
          name: `shapecast, ${setting}`,
          sees(ends, at) {
            aim(ends, at);
            return !bvh.shapecast(ANY_HIT);
          },
        },
      ];
    }),
  );
}
