// A world's pieces as rays meet them: a BVH of each piece's triangles, and one of the pieces' bounds. The former lie in
// one shared array, so that a thread is sent a few arrays however many pieces there are.
import { sharedArray } from '../../core/arrays.js';
import type { Box } from '../../core/geometry.js';
import type { Steps } from '../../core/steps.js';
import { BOX_SIZE, type Bvh, castThrough, fitBvh, growBox, type Leaves, someItemNear } from '../sight/bvh.js';
import { planBvh } from '../sight/bvh-plan.js';
import type { Ray } from '../sight/ray.js';
import { OPACITY } from '../sight/scenery.js';
import {
  buildTriangleBvh,
  NO_TRIANGLE,
  type TagFilter,
  type TriangleBvh,
  TriangleCaster,
} from '../sight/triangle-bvh.js';
import { type GeometryPiece, triangleCountOf } from './piece.js';

/** One version, as plain data over shared memory. It never changes, so a job needs no lease on it. */
export interface PieceTreesView {
  readonly words: Int32Array;
  readonly tree: Bvh;
  /** By item of the tree: where its piece's words start. */
  readonly starts: Int32Array;
}

/** What an edit needs built, which takes too long for the main thread. */
export interface PieceTreesJob {
  readonly kind: 'pieceTrees';
  readonly added: readonly GeometryPiece[];
  /** Of all the pieces after the edit, by ascending id. */
  readonly ids: Float64Array;
  readonly boxes: Float64Array;
}

export interface BuiltPieceTrees {
  /** By the id of each added piece. */
  readonly packed: ReadonlyMap<number, Int32Array>;
  readonly tree: Bvh;
  /** By item of the tree. */
  readonly ids: Float64Array;
}

/** A piece's words start with the lengths of its arrays, which follow in this order. */
const HEADER = { vertices: 0, triangles: 1, links: 2, words: 4 } as const;
/** Enough for some dozens of houses. */
const MIN_WORDS = 1 << 16;
const NO_SHAPE = new Uint8Array(0);

export function* pieceTreeSteps({ added, ids, boxes }: PieceTreesJob): Steps<BuiltPieceTrees> {
  const packed = new Map<number, Int32Array>();
  for (const piece of added) {
    packed.set(piece.id, pack(piece));
    yield;
  }
  const { order, shape } = planBvh(boxes);
  const tree = fitBvh(shape, (item, box, at) => growBox(box, at, boxes, order[item] * BOX_SIZE));
  return { packed, tree, ids: Float64Array.from(order, (index) => ids[index]) };
}

function pack(piece: GeometryPiece): Int32Array {
  const { vertices, triangles, type, opaque } = piece;
  const opacity = opaque === undefined ? OPACITY.byType : opaque ? OPACITY.opaque : OPACITY.seeThrough;
  const count = triangleCountOf(piece);
  const built = buildTriangleBvh({ vertices, corners: triangles, tags: new Uint16Array(count).fill(type | opacity) });
  const length = HEADER.words + 2 * vertices.length + built.tree.links.length + 4 * count;
  // It is even, so that the next piece's doubles are aligned.
  const words = new Int32Array(length + (length & 1));
  words.set([vertices.length, count, built.tree.links.length]);
  const copy = unpack(words, 0);
  copy.vertices.set(vertices);
  copy.corners.set(built.corners);
  copy.tags.set(built.tags);
  copy.tree.links.set(built.tree.links);
  return words;
}

function unpack(words: Int32Array, start: number): TriangleBvh {
  const { buffer, BYTES_PER_ELEMENT: bytes } = words;
  const [numbers, count, linkCount] = [HEADER.vertices, HEADER.triangles, HEADER.links].map((at) => words[start + at]);
  const linksAt = start + HEADER.words + 2 * numbers;
  const cornersAt = linksAt + linkCount;
  return {
    vertices: new Float64Array(buffer, (start + HEADER.words) * bytes, numbers),
    tree: { bounds: new Float32Array(buffer, linksAt * bytes, linkCount), links: words.subarray(linksAt, cornersAt) },
    corners: words.subarray(cornersAt, cornersAt + 3 * count),
    tags: new Uint16Array(buffer, (cornersAt + 3 * count) * bytes, count),
    shape: NO_SHAPE,
  };
}

/** Only the main thread has one. It only ever appends, and moves to a new array when that is full. */
export class PieceTreeStore {
  private words = sharedArray(Int32Array, 0);
  private usedWords = 0;
  private readonly runs = new Map<number, { at: number; length: number }>();
  private droppedBytes = 0;

  get bytes(): number {
    return this.words.byteLength;
  }

  /** Of shared memory that it has let go of since the last call. */
  takeDroppedBytes(): number {
    const bytes = this.droppedBytes;
    this.droppedBytes = 0;
    return bytes;
  }

  /** Earlier views stay as they are. Undefined if no piece is left. */
  *update(removed: Iterable<number>, { packed, tree, ids }: BuiltPieceTrees): Steps<PieceTreesView | undefined> {
    const { runs } = this;
    for (const id of removed) runs.delete(id);
    let needed = 0;
    for (const { length } of packed.values()) needed += length;
    if (this.usedWords + needed > this.words.length) yield* this.compact(needed);
    for (const [id, words] of packed) {
      this.append(id, words);
      yield;
    }
    this.droppedBytes += tree.links.byteLength;
    const starts = Int32Array.from(ids, (id) => (runs.get(id) as { at: number }).at);
    return ids.length === 0 ? undefined : { words: this.words, tree, starts };
  }

  private *compact(needed: number): Steps<void> {
    const { words: old, runs } = this;
    let total = needed;
    for (const { length } of runs.values()) total += length;
    this.droppedBytes += old.byteLength;
    this.words = sharedArray(Int32Array, Math.max(2 * total, MIN_WORDS));
    this.usedWords = 0;
    for (const [id, { at, length }] of runs) {
      this.append(id, old.subarray(at, at + length));
      yield;
    }
  }

  private append(id: number, words: Int32Array): void {
    this.words.set(words, this.usedWords);
    this.runs.set(id, { at: this.usedWords, length: words.length });
    this.usedWords += words.length;
  }
}

/** Reads one version, on any thread. */
export class PieceTrees implements Leaves {
  private readonly view: PieceTreesView;
  private readonly filter: TagFilter | undefined;
  /** By item, for those that have been met. */
  private readonly attached = new Map<number, { bvh: TriangleBvh; caster: TriangleCaster }>();
  private readonly met: number[] = [];

  constructor(view: PieceTreesView, filter?: TagFilter) {
    this.view = view;
    this.filter = filter;
  }

  /** Returns the tag of the triangle at which it stopped the ray, or `NO_TRIANGLE`. */
  castRay(ray: Ray): number {
    let tag = NO_TRIANGLE;
    for (const item of this.itemsAlong(ray)) {
      const { bvh, caster } = this.attach(item);
      const triangle = caster.castRay(ray);
      if (triangle === NO_TRIANGLE) continue;
      tag = bvh.tags[triangle];
      if (ray.stopsAtAny) break;
    }
    return tag;
  }

  /** The pieces whose bounds a ray meets. A cast cannot be made within another, so they are listed first. */
  itemsAlong(ray: Ray): readonly number[] {
    this.met.length = 0;
    castThrough(this.view.tree, ray, this);
    return this.met;
  }

  cast(_: Ray, first: number, end: number): boolean {
    for (let item = first; item < end; item++) this.met.push(item);
    return false;
  }

  /** At least those that touch a box, seen from above. */
  near(box: Box): TriangleBvh[] {
    const found: TriangleBvh[] = [];
    someItemNear(this.view.tree, box, (item) => found.push(this.attach(item).bvh) < 0);
    return found;
  }

  attach(item: number): { bvh: TriangleBvh; caster: TriangleCaster } {
    let known = this.attached.get(item);
    if (known === undefined) {
      const bvh = unpack(this.view.words, this.view.starts[item]);
      known = { bvh, caster: new TriangleCaster(bvh, this.filter) };
      this.attached.set(item, known);
    }
    return known;
  }
}
