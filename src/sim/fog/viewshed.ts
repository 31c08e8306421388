// The cells that one viewer sees. Shadows settle nearly all. A cell that a hill or a low obstacle may hide, or that lies on
// a shadow's edge, is left in doubt, and gets a ray of the test of sight only if nobody else is found to see it.
import { grown } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';
import { HEIGHT_ERROR } from '../../core/rounding.js';
import { ENDLESS } from '../../nav/sight/blockers.js';
import { type CellOccluders, hidesFrom } from '../../nav/sight/scenery.js';
import { CHEST_SHARE, EYE_SHARE, type Sight } from '../../nav/sight/sight.js';
import { Vector3 } from '../../nav/vector.js';
import { DEFAULT_TRAITS } from '../state/traits.js';
import { bitsFrom } from './bit-rows.js';
import { Footprint } from './footprint.js';
import { markBehindHills } from './horizon.js';
import { NearbyObstacles } from './nearby-obstacles.js';
import { markOutlineAndShadow, markShadow } from './obstacle-shadow.js';
import { editsIn, type Occlusion } from './occlusion.js';
import { castShadows } from './shadowcast.js';

/** A cell is seen if a body of the default height would be seen at its centre. */
const TARGET_HEIGHT = CHEST_SHARE * DEFAULT_TRAITS.height;
const DEFAULT_EYE = EYE_SHARE * DEFAULT_TRAITS.height;
const MAX_UINT16 = 0xffff;

/**
 * A viewshed's words: what it is a function of, with the eye's height as a float64, then whether it has doubts, its
 * bounds, a patch of the cells that are seen, and a patch of those in doubt.
 */
const [EYE, COLUMN, ROW, SQUARED_RADIUS, TEAM, CLASS, EDITS] = [0, 2, 3, 4, 5, 6, 7];
const [HAS_DOUBTS, LEFT, TOP, HEIGHT, WIDTH, SEEN] = [8, 9, 10, 11, 12, 13];
/** In place of a column. */
const FORGOTTEN = -1;

const [eyePoint, targetPoint] = [new Vector3(), new Vector3()];
/** Patches of the current viewshed. */
let hidden = new Int32Array(0);
let doubtful = new Int32Array(0);

/** It is even, for the float64. */
export function viewshedWords(patchWords: number): number {
  return SEEN + 1 + 2 * patchWords;
}

export function forgetViewshed(words: Int32Array, at: number): void {
  words[at + COLUMN] = FORGOTTEN;
}

/** The viewsheds in a store's words, while no obstacle changes. `at` is where one begins. */
export class Viewsheds {
  private readonly words: Int32Array;
  private readonly doubles: Float64Array;
  private readonly occlusion: Occlusion;
  private readonly sight: Sight;
  private readonly elevation: Float32Array | undefined;
  private readonly obstacles: NearbyObstacles;
  private readonly disc = new Footprint();

  constructor(words: Int32Array, occlusion: Occlusion, sight: Sight) {
    this.words = words;
    this.doubles = new Float64Array(words.buffer);
    this.occlusion = occlusion;
    this.sight = sight;
    this.obstacles = new NearbyObstacles(sight);
    this.elevation = (sight.scenery.occluders as CellOccluders).elevation;
  }

  hasDoubts(at: number): boolean {
    return this.words[at + HAS_DOUBTS] !== 0;
  }

  /** Works it out, unless it is of the same viewer in the same place. `eye` is the height above the ground. */
  update(at: number, disc: Footprint, team: number, classIndex: number, eye: number): void {
    const { words, doubles } = this;
    const edits = editsIn(this.occlusion, disc.top, disc.top + disc.height - 1);
    const isSamePlace =
      words[at + COLUMN] === disc.column && words[at + ROW] === disc.row && words[at + EDITS] === edits;
    const isSameBody = words[at + CLASS] === classIndex && doubles[(at + EYE) >> 1] === eye;
    if (
      isSamePlace &&
      isSameBody &&
      words[at + SQUARED_RADIUS] === disc.squaredRadius &&
      words[at + TEAM] === (team | 0)
    )
      return;
    words[at + COLUMN] = FORGOTTEN; // Until the end, so that a worker that dies leaves none half made.
    doubles[(at + EYE) >> 1] = eye;
    words[at + ROW] = disc.row;
    words[at + SQUARED_RADIUS] = disc.squaredRadius;
    words[at + TEAM] = team;
    words[at + CLASS] = classIndex;
    words[at + EDITS] = edits;
    words[at + LEFT] = disc.left;
    words[at + TOP] = disc.top;
    words[at + HEIGHT] = disc.height;
    words[at + WIDTH] = disc.width;
    words[at + HAS_DOUBTS] = +this.compute(at, disc);
    words[at + COLUMN] = disc.column;
  }

  /** Sets the cells that are known to be seen, in some rows of a grid whose rows have `stride` words and end in a spare one. */
  addTo(at: number, seen: Int32Array, stride: number, firstRow: number, endRow: number): void {
    const { words } = this;
    const left = words[at + LEFT];
    const top = words[at + TOP];
    const rowWords = (words[at + WIDTH] + 31) >> 5;
    const straddles = (left & 31) > 0 && (left & 31) + words[at + WIDTH] > 32;
    const first = Math.max(top, firstRow);
    const end = Math.min(top + words[at + HEIGHT], endRow) * stride;
    for (let word = 0; word < rowWords; word++) {
      let from = at + SEEN + (first - top) * rowWords + word;
      for (let to = first * stride + (left >> 5) + word; to < end; to += stride, from += rowWords) {
        const cells = words[from];
        seen[to] |= cells << left;
        if (straddles) seen[to + 1] |= cells >>> -left;
      }
    }
  }

  /** The same with rays for those in doubt that are not set yet, and only for the offsets that `isFaced` passes. */
  settle(
    at: number,
    seen: Int32Array,
    stride: number,
    firstRow: number,
    endRow: number,
    isFaced: ((x: number, y: number) => boolean) | undefined,
  ): void {
    const { words, disc } = this;
    disc.place(this.occlusion, words[at + COLUMN], words[at + ROW], words[at + SQUARED_RADIUS]);
    const { left, top, rowWords } = disc;
    const hasDoubts = this.hasDoubts(at);
    for (let y = Math.max(top, firstRow); y < Math.min(top + disc.height, endRow); y++) {
      for (let word = 0, from = at + SEEN + (y - top) * rowWords; word < rowWords; word++, from++) {
        const doubts = hasDoubts ? words[from + disc.words] : 0;
        for (
          let open = (words[from] | doubts) & ~bitsFrom(seen, y * stride + word, left);
          open !== 0;
          open &= open - 1
        ) {
          const bit = open & -open;
          const x = left + 32 * word + lowestBit(open);
          if (isFaced?.(x - disc.column, y - disc.row) === false) continue;
          if ((doubts & bit) !== 0) {
            if (this.castRay(at, x, y)) words[from] |= bit;
            words[from + disc.words] &= ~bit;
          }
          if ((words[from] & bit) !== 0) seen[y * stride + (x >> 5)] |= 1 << x;
        }
      }
    }
  }

  /** Writes its patches, and returns whether any cell is in doubt. */
  private compute(at: number, disc: Footprint): boolean {
    const { words, occlusion } = this;
    const size = disc.words;
    if (hidden.length < size) [hidden, doubtful] = [grown(hidden, size), grown(doubtful, size)];
    const hasWalls = disc.cutOut(occlusion.opaque[words[at + CLASS]], occlusion, hidden);
    castShadows(disc, hasWalls ? hidden : undefined, words, at + SEEN);
    const hasObstacles = this.sight.view.blockers.trees.length > 0 && disc.cutOut(occlusion.touched, occlusion, hidden);
    const hasHills = this.mayHillsHide(at, disc);
    if (!hasObstacles && !hasHills) return false;
    for (let word = 0; word < size; word++) hidden[word] = doubtful[word] = 0;
    if (hasObstacles) this.markObstacles(at, disc);
    if (hasHills) this.markHills(at, disc);
    let anyDoubt = 0;
    for (let word = 0; word < size; word++) {
      const possible = words[at + SEEN + word] & ~hidden[word];
      words[at + SEEN + word] = possible & ~doubtful[word];
      words[at + SEEN + size + word] = possible & doubtful[word];
      anyDoubt |= possible & doubtful[word];
    }
    return anyDoubt !== 0;
  }

  private markObstacles(at: number, disc: Footprint): void {
    const { words } = this;
    const eye = this.eyeOf(at);
    // No line runs lower or higher than these.
    const lowest = this.elevation === undefined ? Math.min(eye, TARGET_HEIGHT) - HEIGHT_ERROR : -ENDLESS;
    const highest = this.elevation === undefined ? Math.max(eye, TARGET_HEIGHT) + HEIGHT_ERROR : ENDLESS;
    for (const prism of this.obstacles.around(disc, words[at + TEAM] >>> 0, words[at + CLASS])) {
      if (!disc.touches(prism.bounds)) continue;
      if (prism.bottom <= lowest && prism.top >= highest) markShadow(disc, prism, hidden, doubtful);
      else if (prism.bottom <= highest && prism.top >= lowest) markOutlineAndShadow(disc, prism, doubtful);
    }
  }

  private mayHillsHide(at: number, { column, row, squaredRadius }: Footprint): boolean {
    const { width, clearOfHills } = this.occlusion;
    if (this.elevation === undefined || !hidesFrom(this.sight.scenery.hillsHide, 1 << this.words[at + CLASS]))
      return false;
    return this.eyeOf(at) < DEFAULT_EYE || squaredRadius >= clearOfHills[row * width + column];
  }

  private markHills(at: number, disc: Footprint): void {
    const { width, clearOfHills } = this.occlusion;
    const nearest = markBehindHills(
      disc,
      this.elevation as Float32Array,
      width,
      this.eyeOf(at),
      TARGET_HEIGHT,
      doubtful,
    );
    if (this.eyeOf(at) <= DEFAULT_EYE)
      clearOfHills[disc.row * width + disc.column] = Math.min(nearest, disc.squaredRadius + 1, MAX_UINT16);
  }

  private eyeOf(at: number): number {
    return this.doubles[(at + EYE) >> 1];
  }

  private castRay(at: number, x: number, y: number): boolean {
    const { sight, disc, words } = this;
    if (x === disc.column && y === disc.row) return true;
    const eye = sight.above(eyePoint.set(disc.column + 0.5, disc.row + 0.5, 0), this.eyeOf(at), eyePoint);
    const target = sight.above(targetPoint.set(x + 0.5, y + 0.5, 0), TARGET_HEIGHT, targetPoint);
    return sight.seesPlace(eye, target, words[at + TEAM] >>> 0, 1 << words[at + CLASS]);
  }
}
