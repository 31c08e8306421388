// What blocks sight, as a .mfnav file holds it. A BVH's boxes are left out, and fitted again in one pass.
import { z } from 'zod';
import { type NumberArray, sharedArray } from '../../../core/arrays.js';
import { LIMITS } from '../../../core/limits.js';
import { isWholeShape } from '../../../nav/sight/bvh.js';
import { type CellOccluders, type Occluders, OPACITY, TYPE_MASK } from '../../../nav/sight/scenery.js';
import { fitTriangleBvh, type TriangleBvh } from '../../../nav/sight/triangle-bvh.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import { bakeSettings } from '../../../protocol/bake.js';
import { positive } from '../../../protocol/fields.js';
import { isWithin } from './surface-flaws.js';

const count = z.int().min(0);
const side = z.int().min(1).max(LIMITS.gridSide);

export const storedHex = z.object({ orientation: z.enum(['pointy', 'flat']), shifted: z.enum(['odd', 'even']) });

const baking = z.object({
  settings: bakeSettings,
  polygons: z.enum(['convex', 'triangles']),
  grid: z.object({ column: z.int(), row: z.int() }),
  ranking: z.array(count).readonly().optional(),
});

export const occluderSizes = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('triangles'),
    vertices: count,
    triangles: count,
    nodes: count,
    headroom: positive,
    baking: baking.optional(),
  }),
  z.object({
    kind: z.literal('cells'),
    width: side,
    height: side,
    hasElevation: z.boolean(),
    hex: storedHex.optional(),
  }),
]);

export type OccluderSizes = z.output<typeof occluderSizes>;

export function sizesOf(occluders: Occluders): OccluderSizes {
  if (occluders.kind === 'cells') {
    const { width, height, elevation, hex } = occluders;
    return { kind: 'cells', width, height, hasElevation: elevation !== undefined, hex };
  }
  const { vertices, tags, shape } = occluders.bvh;
  const counts = { vertices: vertices.length / VECTOR_SIZE, triangles: tags.length, nodes: shape.length };
  return {
    kind: 'triangles',
    ...counts,
    headroom: occluders.headroom,
    baking: occluders.baking && baking.parse(occluders.baking),
  };
}

export function occluderBytes(sizes: OccluderSizes): number {
  if (sizes.kind === 'cells')
    return sizes.width * sizes.height * (1 + (sizes.hasElevation ? Float32Array.BYTES_PER_ELEMENT : 0));
  const perTriangle = 3 * Int32Array.BYTES_PER_ELEMENT + Uint16Array.BYTES_PER_ELEMENT + (sizes.baking ? 1 : 0);
  return VECTOR_SIZE * Float64Array.BYTES_PER_ELEMENT * sizes.vertices + perTriangle * sizes.triangles + sizes.nodes;
}

/** In the file's order. */
export function occluderArrays(occluders: Occluders): NumberArray[] {
  if (occluders.kind === 'cells') return [occluders.types, ...(occluders.elevation ? [occluders.elevation] : [])];
  const { vertices, corners, tags, shape } = occluders.bvh;
  return [vertices, corners, tags, shape, ...(occluders.baking ? [occluders.baking.costs] : [])];
}

/** Reads the file's next bytes into an array. */
export type Fill = <Array extends NumberArray>(array: Array) => Array;

/** Text is the first flaw that would lead a ray out of its arrays. */
export function readOccluders(sizes: OccluderSizes, typeCount: number, fill: Fill): Occluders | string {
  if (sizes.kind === 'cells') {
    const { width, height, hasElevation, hex } = sizes;
    const types = fill(sharedArray(Uint8Array, width * height));
    const elevation = hasElevation ? fill(sharedArray(Float32Array, width * height)) : undefined;
    const cells: CellOccluders = { kind: 'cells', width, height, types, elevation, hex };
    return findCellFlaw(cells, typeCount) ?? cells;
  }
  const parts = {
    vertices: fill(sharedArray(Float64Array, VECTOR_SIZE * sizes.vertices)),
    corners: fill(sharedArray(Int32Array, 3 * sizes.triangles)),
    tags: fill(sharedArray(Uint16Array, sizes.triangles)),
    shape: fill(sharedArray(Uint8Array, sizes.nodes)),
  };
  const own = sizes.baking && { costs: fill(sharedArray(Uint8Array, sizes.triangles)), ...sizes.baking };
  const flaw = own?.costs.includes(0) ? 'a triangle costs 0' : findTriangleFlaw(parts, typeCount);
  return flaw ?? { kind: 'triangles', bvh: fitTriangleBvh(parts, parts.shape), headroom: sizes.headroom, baking: own };
}

function findCellFlaw({ types, elevation }: CellOccluders, typeCount: number): string | undefined {
  if (types.some((type) => type >= typeCount)) return 'a cell has a terrain type that does not exist';
  return elevation?.every(Number.isFinite) === false ? 'an elevation is not finite' : undefined;
}

function findTriangleFlaw(
  { vertices, corners, tags, shape }: Omit<TriangleBvh, 'tree'>,
  typeCount: number,
): string | undefined {
  const vertexCount = vertices.length / VECTOR_SIZE;
  if (!isWithin(vertices, 2 * LIMITS.coordinate)) return 'a coordinate is out of range';
  if (corners.some((vertex) => vertex < 0 || vertex >= vertexCount))
    return 'a triangle has a vertex that does not exist';
  if (tags.some((tag) => (tag & TYPE_MASK) >= typeCount || (tag & ~TYPE_MASK) > OPACITY.seeThrough))
    return 'a triangle has a terrain type or an opacity that does not exist';
  return isWholeShape(shape, tags.length) ? undefined : 'its nodes are not a tree over its triangles';
}
