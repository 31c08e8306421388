// Assigns slots in rings round a target: the nearest chasers get the innermost ring, and keep their order round it.
import { clamp, cosine, lengthOf } from '../../../core/geometry.js';
import { sortShort } from '../../../core/lists.js';

export interface SurroundSlot {
  /** Of the chaser's body. */
  readonly radius: number;
  /** How far from the target's centre it would stand if it were alone. */
  readonly ownRing: number;
  readonly distance: number;
  /** From the target to the chaser, and after `assignSurroundSlots` to where it is to go. */
  offsetX: number;
  offsetY: number;
  /** Whether it has a slot on its own ring. */
  isInFront: boolean;
  /** In front, it need go no further round. Behind, it is as near as there is space for. */
  isPlaced: boolean;
}

const FULL_TURN = 2 * Math.PI;
/** The least distance between neighbouring slots, in radii. */
const PITCH = 2.3;
/** Where there is space, neighbours stand this many pitches apart: four who strike close the ring, and archers form an arc. */
const MAX_GAP_PITCHES = 2;
/** A chaser goes round toward its slot by at most this angle at a time, so that it does not cut through the ring. */
const MAX_TURN_RADIANS = 0.9;
/** A slot within this many radii is near enough. Resting chasers then stay at rest, though the rings shift a little. */
const RESTING_RADII = 1;
/** A pack is looser than its rings, and those behind the first would press on for ever. */
const SLACK_PITCHES = 1.5;
const SLACK_SHARE = 0.2;
/** Further out it is too far round, and chasers stay on the side that they came from. */
const CLOSED_RINGS = 4;
/** A point has no width, and would share its slot with all others. */
const MIN_RADIUS = 0.1;
/** Fits a parabola to the arctangent between -1 and 1. */
const ARC_BULGE = 0.273;

export function assignSurroundSlots(chasers: SurroundSlot[]): void {
  let inner = 0;
  let rings = 0;
  for (const band of bandsOf(chasers)) {
    for (let first = 0; first < band.length; ) {
      const least = inner === 0 ? 0 : inner + pitchOf(band[first]);
      const ringOf = (chaser: SurroundSlot): number => Math.max(least, chaser.ownRing, MIN_RADIUS);
      const ring = band.slice(first, endOfRing(band, first, ringOf));
      spreadRound(ring, ringOf);
      for (const chaser of ring) {
        const reach = ringOf(chaser);
        chaser.isInFront = least <= chaser.ownRing;
        if (!chaser.isInFront) {
          const slack = Math.max(SLACK_PITCHES * pitchOf(chaser), SLACK_SHARE * reach);
          chaser.isPlaced = (chaser.isPlaced || rings >= CLOSED_RINGS) && chaser.distance <= reach + slack;
        }
        inner = Math.max(inner, reach);
      }
      first += ring.length;
      rings++;
    }
  }
}

function pitchOf({ radius }: SurroundSlot): number {
  return PITCH * Math.max(radius, MIN_RADIUS);
}

/** Chasers whose own rings are too close to pass each other compete for one. The innermost come first, and in each the nearest. */
function bandsOf(chasers: SurroundSlot[]): SurroundSlot[][] {
  const bands: SurroundSlot[][] = [];
  let outer = -1;
  for (const chaser of sortShort(chasers, (first, second) => first.ownRing - second.ownRing)) {
    if (chaser.ownRing > outer) {
      outer = chaser.ownRing + pitchOf(chaser);
      bands.push([]);
    }
    bands[bands.length - 1].push(chaser);
  }
  const behind = (chaser: SurroundSlot): number => chaser.distance - chaser.ownRing;
  return bands.map((band) => sortShort(band, (first, second) => behind(first) - behind(second)));
}

/** A ring takes one at least. */
function endOfRing(band: readonly SurroundSlot[], first: number, ringOf: (chaser: SurroundSlot) => number): number {
  let end = first;
  for (let angle = 0; end < band.length; end++) {
    angle += pitchOf(band[end]) / ringOf(band[end]);
    if (angle > FULL_TURN) break;
  }
  return Math.max(end, first + 1);
}

/** Spreads out chasers that stand too close, with the least movement in total. */
function spreadRound(ring: readonly SurroundSlot[], ringOf: (chaser: SurroundSlot) => number): void {
  const ordered = fromWidestGap(ring);
  const widths = ordered.map(({ chaser }) => pitchOf(chaser) / ringOf(chaser));
  const total = widths.reduce((sum, width) => sum + width, 0);
  const stretch = Math.min(FULL_TURN / total, MAX_GAP_PITCHES);
  // With the widths before each taken out, neighbours are far enough apart exactly when these do not fall.
  let before = 0;
  const starts = ordered.map(({ bearing }, index) => {
    before += stretch * widths[index];
    return bearing - before + (stretch * widths[index]) / 2;
  });
  const fitted = risingFit(starts);
  const middle = fitted.reduce((sum, start) => sum + start, 0) / fitted.length;
  // Spread any wider, the last would come round to the first.
  const spare = (FULL_TURN - stretch * total) / 2;
  ordered.forEach(({ chaser }, index) => {
    sendRound(chaser, clamp(fitted[index], middle - spare, middle + spare) - starts[index], ringOf(chaser));
  });
}

/** In order round the ring, with bearings that rise. */
function fromWidestGap(ring: readonly SurroundSlot[]): { chaser: SurroundSlot; bearing: number }[] {
  const ordered = ring.map((chaser) => ({ chaser, bearing: bearingOf(chaser) }));
  sortShort(ordered, (first, second) => first.bearing - second.bearing);
  let first = 0;
  let widest = ordered[0].bearing + FULL_TURN - ordered[ordered.length - 1].bearing;
  for (let index = 1; index < ordered.length; index++) {
    const gap = ordered[index].bearing - ordered[index - 1].bearing;
    if (gap > widest) [first, widest] = [index, gap];
  }
  for (let index = 0; index < first; index++) ordered[index].bearing += FULL_TURN;
  return first === 0 ? ordered : ordered.slice(first).concat(ordered.slice(0, first));
}

/** Isotonic regression, which gives the nearest values that never fall: each run that does is replaced by its mean. */
function risingFit(values: readonly number[]): number[] {
  const fitted = [...values];
  const runStarts: number[] = [];
  for (let end = 1; end <= values.length; end++) {
    let [start, mean] = [end - 1, values[end - 1]];
    while (start > 0 && fitted[start - 1] > mean) {
      const earlier = runStarts.pop() as number;
      mean = (fitted[start - 1] * (start - earlier) + mean * (end - start)) / (end - earlier);
      start = earlier;
    }
    runStarts.push(start);
    fitted.fill(mean, start, end);
  }
  return fitted;
}

function sendRound(chaser: SurroundSlot, wanted: number, ring: number): void {
  const length = lengthOf(chaser.offsetX, chaser.offsetY);
  const [ownX, ownY] = length > 0 ? [chaser.offsetX / length, chaser.offsetY / length] : [1, 0];
  chaser.isPlaced = ring * Math.abs(wanted) <= RESTING_RADII * Math.max(chaser.radius, MIN_RADIUS);
  const along = chaser.isPlaced ? 1 : cosine(Math.min(Math.abs(wanted), MAX_TURN_RADIANS));
  const across = Math.sign(wanted) * Math.sqrt(Math.max(0, 1 - along * along));
  const reach = Math.abs(wanted) > MAX_TURN_RADIANS ? ring + pitchOf(chaser) : ring;
  chaser.offsetX = (ownX * along - ownY * across) * reach;
  chaser.offsetY = (ownY * along + ownX * across) * reach;
}

/** The angle from east, to within a hundredth of a radian, by arithmetic that is the same on every machine. */
function bearingOf({ offsetX, offsetY }: SurroundSlot): number {
  const [east, north] = [Math.abs(offsetX), Math.abs(offsetY)];
  const slope = (north - east) / (north + east || 1);
  const acute = Math.PI / 4 + slope * (Math.PI / 4 + ARC_BULGE * (1 - Math.abs(slope)));
  const upper = offsetX >= 0 ? acute : Math.PI - acute;
  return offsetY >= 0 ? upper : FULL_TURN - upper;
}
