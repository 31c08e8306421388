// The cells that one viewer sees. Shadowcasting settles what walls hide. A cell that an obstacle or a hill may hide is left
// in doubt, and gets a ray of the test of sight only if nobody else is found to see it.
import { grown } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';
import { NO_OBSTACLE } from '../../nav/sight/blockers.js';
import { type CellOccluders, hidesFrom } from '../../nav/sight/scenery.js';
import { CHEST_SHARE, Sight, SightHit } from '../../nav/sight/sight.js';
import { Vector3 } from '../../nav/vector.js';
import { DEFAULT_TRAITS } from '../state/traits.js';
import { bitsFrom, hasBit, rowWordsOf } from './bit-rows.js';
import { Footprint } from './footprint.js';
import { markBehindHills } from './horizon.js';
import { editsIn, type Occlusion } from './occlusion.js';
import { castShadows } from './shadowcast.js';

/** A cell is seen if a body of the default height would be seen at its centre. */
const TARGET_HEIGHT = CHEST_SHARE * DEFAULT_TRAITS.height;

/**
 * A viewshed's words: what it is a function of, with the eye's height as a float64, then the causes of its doubts, its
 * bounds, a patch of the cells that are seen, and a patch of those in doubt.
 */
const [EYE, COLUMN, ROW, SQUARED_RADIUS, TEAM, CLASS, EDITS] = [0, 2, 3, 4, 5, 6, 7];
const [CAUSES, LEFT, TOP, HEIGHT, ROW_WORDS, SEEN] = [8, 9, 10, 11, 12, 13];
const [BY_OBSTACLES, BY_HILLS] = [1, 2];
/** In place of a column. */
const FORGOTTEN = -1;

const [eyePoint, targetPoint] = [new Vector3(), new Vector3()];
const hit = new SightHit();
/** Patches: the cells that block, those that obstacles touch, and those that more than a wall may hide. */
let opaque = new Int32Array(0);
let touched = new Int32Array(0);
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
  /** The same with no obstacles. */
  private readonly bareSight: Sight;
  private readonly disc = new Footprint();

  constructor(words: Int32Array, occlusion: Occlusion, sight: Sight) {
    this.words = words;
    this.doubles = new Float64Array(words.buffer);
    this.occlusion = occlusion;
    this.sight = sight;
    this.bareSight = new Sight({ scenery: sight.scenery, blockers: { version: 0, trees: [] } });
  }

  hasDoubts(at: number): boolean {
    return this.words[at + CAUSES] !== 0;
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
    words[at + ROW_WORDS] = disc.rowWords;
    words[at + CAUSES] = this.compute(at, disc);
    words[at + COLUMN] = disc.column;
  }

  /** Sets the cells that are known to be seen, in some rows of a grid whose rows have `stride` words and end in a spare one. */
  addTo(at: number, seen: Int32Array, stride: number, firstRow: number, endRow: number): void {
    const { words } = this;
    const left = words[at + LEFT];
    const top = words[at + TOP];
    const rowWords = words[at + ROW_WORDS];
    const first = Math.max(top, firstRow);
    const end = Math.min(top + words[at + HEIGHT], endRow) * stride;
    for (let word = 0; word < rowWords; word++) {
      let from = at + SEEN + (first - top) * rowWords + word;
      for (let to = first * stride + (left >> 5) + word; to < end; to += stride, from += rowWords) {
        seen[to] |= words[from] << left;
        seen[to + 1] |= (words[from] >>> ~left) >>> 1;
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

  /** Writes its patches, and returns the causes of its doubts. */
  private compute(at: number, disc: Footprint): number {
    const { words, occlusion } = this;
    const size = disc.words;
    if (opaque.length < size)
      [opaque, touched, doubtful] = [opaque, touched, doubtful].map((each) => grown(each, size));
    const hasWalls = disc.cutOut(occlusion.opaque[words[at + CLASS]], occlusion, opaque);
    castShadows(disc, hasWalls ? opaque : undefined, words, at + SEEN);
    const causes = this.markDoubtful(at, disc);
    if (causes === 0) return 0;
    let anyDoubt = 0;
    for (let word = 0; word < size; word++) {
      const doubts = words[at + SEEN + word] & doubtful[word];
      words[at + SEEN + word] ^= doubts;
      words[at + SEEN + size + word] = doubts;
      anyDoubt |= doubts;
    }
    return anyDoubt === 0 ? 0 : causes;
  }

  private markDoubtful(at: number, disc: Footprint): number {
    const { occlusion, sight } = this;
    const { occluders, hillsHide } = sight.scenery;
    const { elevation } = occluders as CellOccluders;
    const hasHills = elevation !== undefined && hidesFrom(hillsHide, 1 << this.words[at + CLASS]);
    const hasObstacles = sight.view.blockers.trees.length > 0 && disc.cutOut(occlusion.touched, occlusion, touched);
    if (!hasObstacles && !hasHills) return 0;
    if (!hasObstacles || hasBit(touched, (disc.row - disc.top) * disc.rowWords, disc.column - disc.left))
      doubtful.fill(hasObstacles ? -1 : 0, 0, disc.words);
    else {
      for (let word = 0; word < disc.words; word++) touched[word] |= opaque[word];
      castShadows(disc, touched, doubtful, 0);
      for (let word = 0; word < disc.words; word++) doubtful[word] = ~doubtful[word];
    }
    if (hasHills)
      markBehindHills(disc, elevation, occlusion.width, this.doubles[(at + EYE) >> 1], TARGET_HEIGHT, doubtful);
    return (hasObstacles ? BY_OBSTACLES : 0) | (hasHills ? BY_HILLS : 0);
  }

  /** A cell under an obstacle is seen if that obstacle is the first in the way, or no building would ever be. */
  private castRay(at: number, x: number, y: number): boolean {
    const { sight, disc, words, occlusion } = this;
    if (x === disc.column && y === disc.row) return true;
    const team = words[at + TEAM] >>> 0;
    const classes = 1 << words[at + CLASS];
    const causes = words[at + CAUSES];
    const eye = sight.above(
      eyePoint.set(disc.column + 0.5, disc.row + 0.5, 0),
      this.doubles[(at + EYE) >> 1],
      eyePoint,
    );
    const target = sight.above(targetPoint.set(x + 0.5, y + 0.5, 0), TARGET_HEIGHT, targetPoint);
    if ((causes & BY_HILLS) !== 0 && !this.bareSight.sees(eye, target, team, classes)) return false;
    if ((causes & BY_OBSTACLES) === 0 || sight.seesPastObstacles(eye, target, team, classes)) return true;
    if (!hasBit(occlusion.touched, y * rowWordsOf(occlusion), x)) return false;
    sight.trace(target, eye, team, classes, hit);
    const cover = hit.fraction === 0 ? hit.obstacle : NO_OBSTACLE;
    return cover !== NO_OBSTACLE && !sight.trace(eye, target, team, classes, hit) && hit.obstacle === cover;
  }
}
