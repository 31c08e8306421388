// A bounding volume hierarchy over any items that have boxes, as one shared buffer that never changes.
import type { Box } from '../../core/geometry.js';
import type { Ray } from './ray.js';

/** The numbers of a box: its least x, y and height, and then its greatest. */
export const BOX_SIZE = 6;
/** The most that a leaf can hold, and the deepest that it can lie. */
export const MAX_LEAF_ITEMS = 15;
export const MAX_DEPTH = 96;

// V8 folds a module's own constants into its code, and not exported ones.
const BOX = 6;
/** A node has the boxes of its two children, and then a link to each. With two spare words it is one cache line. */
const NODE_WORDS = 16;
const LINKS = 2 * BOX;
/** A link is a node's first word or, inverted, a leaf's first item above these bits of its count. */
const COUNT_BITS = 4;
const COUNT_MASK = (1 << COUNT_BITS) - 1;
/** A box grows by this share of each number, which is more than 32 bits round off, and by as much again outright. */
const PADDING = 2 ** -22;
/** In place of a direction of 0, whose inverse would make NaN of a box's face that the ray lies in. */
const HAIR = 1e-200;

/** Items are numbered in the order of the leaves. */
export interface Bvh {
  /** Two views of the nodes. */
  readonly bounds: Float32Array;
  readonly links: Int32Array;
}

/** A tree without its boxes: each node before its children, as the count of a leaf's items or as 0 for a fork. */
export type BvhShape = Uint8Array;

export interface Leaves {
  /** Tests the items from `first` up to `end`. On a hit it stops the ray there, and returns true. */
  cast(ray: Ray, first: number, end: number): boolean;
}

const stack = new Int32Array(MAX_DEPTH + 1);

/** Whether a shape is that of a whole tree of so many items. */
export function isWholeShape(shape: BvhShape, itemCount: number): boolean {
  const openDepths = itemCount === 0 ? [] : [0];
  let items = 0;
  for (const count of shape) {
    const depth = openDepths.pop();
    if (depth === undefined || depth > MAX_DEPTH || count > MAX_LEAF_ITEMS) return false;
    if (count === 0) openDepths.push(depth + 1, depth + 1);
    items += count;
  }
  return openDepths.length === 0 && items === itemCount;
}

/** `growBy` makes the box at `at` enclose an item. */
export function fitBvh(shape: BvhShape, growBy: (item: number, box: Float64Array, at: number) => void): Bvh {
  const buffer = new SharedArrayBuffer(Math.max(1, shape.length >> 1) * NODE_WORDS * Int32Array.BYTES_PER_ELEMENT);
  const [bounds, links] = [new Float32Array(buffer), new Int32Array(buffer)];
  const boxesByDepth = new Float64Array((MAX_DEPTH + 2) * BOX);
  let [next, nextItem, nextNode] = [0, 0, 0];

  function fitFork(at: number): number {
    const node = NODE_WORDS * nextNode++;
    for (let child = 0; child < 2; child++) {
      const own = at + BOX;
      emptyBox(boxesByDepth, own);
      links[node + LINKS + child] = next < shape.length ? fitChild(own) : ~0;
      for (let axis = 0; axis < 3; axis++) {
        const [least, most] = [boxesByDepth[own + axis], boxesByDepth[own + 3 + axis]];
        const padding = least <= most ? PADDING * (1 + Math.max(-least, most)) : 0;
        bounds[node + child * BOX + axis] = least - padding;
        bounds[node + child * BOX + 3 + axis] = most + padding;
      }
      growBox(boxesByDepth, at, boxesByDepth, own);
    }
    return node;
  }

  function fitChild(at: number): number {
    const count = shape[next++];
    if (count === 0) return fitFork(at);
    for (let item = nextItem; item < nextItem + count; item++) growBy(item, boxesByDepth, at);
    nextItem += count;
    return ~(((nextItem - count) << COUNT_BITS) | count);
  }

  // The root is a fork even over one leaf or none. A child that it lacks has an empty box.
  if (shape[0] === 0) next++;
  fitFork(0);
  return { bounds, links };
}

export function emptyBox(boxes: Float64Array, at: number): void {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
}

export function growBox(boxes: Float64Array, at: number, others: Float64Array, other: number): void {
  for (let axis = 0; axis < 3; axis++) {
    if (others[other + axis] < boxes[at + axis]) boxes[at + axis] = others[other + axis];
    if (others[other + 3 + axis] > boxes[at + 3 + axis]) boxes[at + 3 + axis] = others[other + 3 + axis];
  }
}

/** Offers `leaves` those that the ray passes through, the nearer first. Returns whether any was hit. */
export function castThrough({ bounds, links }: Bvh, ray: Ray, leaves: Leaves): boolean {
  const { x, y, height, near } = ray;
  const perX = 1 / (ray.alongX === 0 ? HAIR : ray.alongX);
  const perY = 1 / (ray.alongY === 0 ? HAIR : ray.alongY);
  const perUp = 1 / (ray.rise === 0 ? HAIR : ray.rise);
  // Which of a box's two faces the ray meets first on each axis, and which last.
  const inX = perX > 0 ? 0 : 3;
  const inY = perY > 0 ? 1 : 4;
  const inUp = perUp > 0 ? 2 : 5;
  const outX = 3 - inX;
  const outY = 5 - inY;
  const outUp = 7 - inUp;
  let { far } = ray;
  let isHit = false;
  let depth = 0;
  for (let link = 0; ; ) {
    if (link >= 0) {
      const other = link + BOX;
      const enters = later(
        later((bounds[link + inX] - x) * perX, (bounds[link + inY] - y) * perY),
        later((bounds[link + inUp] - height) * perUp, near),
      );
      const exits = sooner(
        sooner((bounds[link + outX] - x) * perX, (bounds[link + outY] - y) * perY),
        sooner((bounds[link + outUp] - height) * perUp, far),
      );
      const entersOther = later(
        later((bounds[other + inX] - x) * perX, (bounds[other + inY] - y) * perY),
        later((bounds[other + inUp] - height) * perUp, near),
      );
      const exitsOther = sooner(
        sooner((bounds[other + outX] - x) * perX, (bounds[other + outY] - y) * perY),
        sooner((bounds[other + outUp] - height) * perUp, far),
      );
      if (entersOther <= exitsOther) {
        const first = enters <= exits && enters <= entersOther ? 0 : 1;
        if (enters <= exits) stack[depth++] = links[link + LINKS + 1 - first];
        link = links[link + LINKS + first];
        continue;
      }
      if (enters <= exits) {
        link = links[link + LINKS];
        continue;
      }
    } else if (leaves.cast(ray, ~link >> COUNT_BITS, (~link >> COUNT_BITS) + (~link & COUNT_MASK))) {
      if (ray.stopsAtAny) return true;
      isHit = true;
      far = ray.far;
    }
    if (depth === 0) return isHit;
    link = stack[--depth];
  }
}

/** Quicker than `Math.max`, which must mind NaN and -0. */
function later(first: number, second: number): number {
  // biome-ignore lint/complexity/useMathMinMax: see above
  return first > second ? first : second;
}

function sooner(first: number, second: number): number {
  // biome-ignore lint/complexity/useMathMinMax: see above
  return first < second ? first : second;
}

/** Whether `test` passes any item of the leaves that touch a box, seen from above. */
export function someItemNear(bvh: Bvh, box: Box, test: (item: number) => boolean, link = 0): boolean {
  const { bounds, links } = bvh;
  if (link < 0) {
    const first = ~link >> COUNT_BITS;
    for (let item = first; item < first + (~link & COUNT_MASK); item++) if (test(item)) return true;
    return false;
  }
  for (let child = 0, at = link; child < 2; child++, at += BOX) {
    const touches =
      bounds[at] <= box.maxX && bounds[at + 1] <= box.maxY && bounds[at + 3] >= box.minX && bounds[at + 4] >= box.minY;
    if (touches && someItemNear(bvh, box, test, links[link + LINKS + child])) return true;
  }
  return false;
}
