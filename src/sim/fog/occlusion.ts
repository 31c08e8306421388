// What blocks sight on a grid, as rows of bits. It all follows from the world's cells and obstacles, so none of it is saved.
import { sharedArray, sharedCopy } from '../../core/arrays.js';
import { type Box, clamp } from '../../core/geometry.js';
import type { NavMap } from '../../nav/nav-map.js';
import { COMMON_TEAM } from '../../nav/obstacles/filters.js';
import { type CellOccluders, hidesFrom, type Scenery } from '../../nav/sight/scenery.js';
import type { Sight } from '../../nav/sight/sight.js';
import { emptyBits, type GridSize, rowWordsOf, setSpan } from './bit-rows.js';

/** In cells. An outline that ends on an edge is taken to touch the cell beyond, since a line along that edge meets it. */
const TOUCH = 1e-6;
/** In place of the bits of classes: whatever hides from any of them. */
const ANY_CLASS = 0;
/** A stripe has 16 rows. An edit costs the viewsheds that reach into its stripes. */
const STRIPE_BITS = 4;

/** Each grid ends with a spare word, for `bitsFrom`. */
export interface Occlusion extends GridSize {
  /** By movement class: the cells of the types that block its sight. */
  readonly opaque: readonly Int32Array[];
  /** Those that block any class's. */
  readonly walls: Int32Array;
  /**
   * On a height map, by cell: a squared radius under which no hill hides a cell from a body of the default height or more.
   * Any thread of any world writes what it has found out. Each value is true, so it does not matter whose is kept.
   */
  readonly clearOfHills: Uint16Array;
  /** The cells within the bounds of an obstacle that blocks anybody's sight. */
  readonly touched: Int32Array;
  /** For each stripe of rows, a count that rises whenever an obstacle or a cell in it changes. */
  readonly edits: Int32Array;
}

type MapOcclusion = Pick<Occlusion, 'opaque' | 'walls' | 'clearOfHills'>;

const byMap = new WeakMap<NavMap, MapOcclusion>();

export function cellsOf({ scenery }: NavMap): CellOccluders {
  return scenery.occluders as CellOccluders;
}

/** With only the map's cells marked. A world that has set cells needs bits of its own. */
export function occlusionOf(map: NavMap, hasOwnCells: boolean): Occlusion {
  const { width, height } = cellsOf(map);
  const shared = byMap.get(map) ?? opaqueCellsOf(map);
  byMap.set(map, shared);
  const own = hasOwnCells ? copyOf(shared) : shared;
  const edits = sharedArray(Int32Array, (height >> STRIPE_BITS) + 1);
  return { width, height, ...own, touched: emptyBits({ width, height }, 1), edits };
}

function copyOf({ opaque, walls, clearOfHills }: MapOcclusion): MapOcclusion {
  const copies = new Map(Array.from(new Set([...opaque, walls]), (bits) => [bits, sharedCopy(bits)]));
  const copy = (bits: Int32Array): Int32Array => copies.get(bits) as Int32Array;
  return { opaque: opaque.map(copy), walls: copy(walls), clearOfHills };
}

/** Classes to which the same types are opaque share their bits. */
function opaqueCellsOf(map: NavMap): MapOcclusion {
  const made = new Map<string, Int32Array>();
  const where = (isOpaque: (hidden: number) => boolean): Int32Array => {
    const byType = Uint8Array.from(map.scenery.hides, (hidden) => +isOpaque(hidden));
    const bits = made.get(byType.join()) ?? cellsOfTypes(cellsOf(map), byType);
    made.set(byType.join(), bits);
    return bits;
  };
  return {
    opaque: map.classes.map((_, index) => where((hidden) => hidesFrom(hidden, 1 << index))),
    walls: where((hidden) => hidden !== 0),
    clearOfHills: sharedArray(Uint16Array, cellsOf(map).elevation?.length ?? 0),
  };
}

function cellsOfTypes(cells: CellOccluders, byType: Uint8Array): Int32Array {
  const { width, height, types } = cells;
  const [bits, rowWords] = [emptyBits(cells, 1), rowWordsOf(cells)];
  if (!byType.includes(1)) return bits;
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++) bits[y * rowWords + (x >> 5)] |= byType[types[y * width + x]] << x;
  return bits;
}

/** Marks anew the opaque cells within a box, in bits that are the world's own. `markObstacles` must follow. */
export function markCells(occlusion: Occlusion, { hides, occluders }: Scenery, box: Box): void {
  const { width, height, opaque, walls } = occlusion;
  const { types } = occluders as CellOccluders;
  const rowWords = rowWordsOf(occlusion);
  for (let y = Math.max(0, Math.floor(box.minY)); y < Math.min(height, box.maxY); y++) {
    for (let x = Math.max(0, Math.floor(box.minX)); x < Math.min(width, box.maxX); x++) {
      const [hidden, word, others] = [hides[types[y * width + x]], y * rowWords + (x >> 5), ~(1 << x)];
      walls[word] = (walls[word] & others) | (Number(hidden !== 0) << x);
      for (let index = 0; index < opaque.length; index++)
        opaque[index][word] = (opaque[index][word] & others) | (((hidden >> index) & 1) << x);
    }
  }
}

/** Marks anew the obstacles in and round a box. */
export function markObstacles(occlusion: Occlusion, sight: Sight, box: Box): void {
  const { width, height, touched } = occlusion;
  const rowWords = rowWordsOf(occlusion);
  const [top, bottom] = [box.minY - TOUCH, box.maxY + TOUCH].map((y) => Math.floor(clamp(y, 0, height - 1)));
  const [first, last] = [box.minX - TOUCH, box.maxX + TOUCH].map((x) => clamp(x, 0, width - 1) >> 5);
  for (let y = top; y <= bottom; y++) touched.fill(0, y * rowWords + first, y * rowWords + last + 1);
  for (let stripe = top >> STRIPE_BITS; stripe <= bottom >> STRIPE_BITS; stripe++) occlusion.edits[stripe]++;
  const cleared = { minX: 32 * first - 1, minY: top - 1, maxX: 32 * last + 33, maxY: bottom + 2 };
  for (const { bounds } of sight.obstaclesIn(cleared, COMMON_TEAM, ANY_CLASS))
    markBounds(occlusion, bounds, top, bottom);
}

/** It differs after each edit that a line within these rows could meet. */
export function editsIn({ edits }: Occlusion, top: number, bottom: number): number {
  let count = 0;
  for (let stripe = top >> STRIPE_BITS; stripe <= bottom >> STRIPE_BITS; stripe++) count = (count + edits[stripe]) | 0;
  return count;
}

function markBounds(occlusion: Occlusion, { minX, minY, maxX, maxY }: Box, top: number, bottom: number): void {
  const [first, last] = [
    Math.max(Math.floor(minX - TOUCH), 0),
    Math.min(Math.floor(maxX + TOUCH), occlusion.width - 1),
  ];
  for (let y = Math.max(top, Math.floor(minY - TOUCH)); y <= Math.min(bottom, maxY + TOUCH); y++)
    setSpan(occlusion.touched, y * rowWordsOf(occlusion), first, last);
}
