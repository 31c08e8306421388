// A baseline is what a reader has been told: the rows of its view at its latest frame. A frame is the difference from
// that, so frames that were never made are merged for free.
import { bareBody, type Counts, type Offsets, writeMessageBody } from './frame-body.js';
import type { RoundInput } from './input.js';
import { FORM, firstFrom, MEMBER, PIECE, ROW, rowWords } from './layout.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { id: ID, slot: SLOT, size: SIZE } = MEMBER;
const { id: ROW_ID, team: TEAM, tier: TIER, position: POSITION, velocity: VELOCITY, heading: HEADING } = ROW;
const { thirdPosition: THIRD_POSITION, thirdVelocity: THIRD_VELOCITY, thirdHeading: THIRD_HEADING } = ROW;

let output: DataView = new DataView(new SharedArrayBuffer(0));

/** Copies the members' rows as the next baseline, and lists those of them that are new or differ, and the ids that left. */
export function comparePiece({ axes, rows, arena, workspace: { pieces } }: RoundInput, index: number): void {
  const { words, doubles } = arena;
  const present = rows.doubles;
  const piece = index * PIECE.size;
  const size = rowWords(axes);
  const { begin, end, members, baseline, nextBaseline, oldBegin, oldEnd } = spanOf(words, pieces, piece, size);
  const enteredBegin = (pieces[piece + PIECE.entered] | 0) + begin;
  const changedBegin = (pieces[piece + PIECE.changed] | 0) + begin;
  const leftBegin = (pieces[piece + PIECE.left] | 0) + oldBegin;
  let [entered, changed, left] = [enteredBegin, changedBegin, leftBegin];
  // A loop of its own has no branch, so that the rows, which lie far apart, are fetched side by side.
  for (let place = begin; place < end; place++)
    copyRow(
      present,
      (words[members + place * SIZE + SLOT] * size) >> 1,
      doubles,
      (nextBaseline + place * size) >> 1,
      axes,
    );
  let old = baseline + oldBegin * size;
  for (let place = begin; place < end; place++) {
    const id = words[members + place * SIZE + ID];
    const row = nextBaseline + place * size;
    for (; old < oldEnd && words[old + ROW_ID] < id; old += size) words[left++] = words[old + ROW_ID];
    if (old === oldEnd || words[old + ROW_ID] > id) {
      words[entered++] = row;
      continue;
    }
    if (differ(doubles, row >> 1, old >> 1, axes)) words[changed++] = row;
    old += size;
  }
  for (; old < oldEnd; old += size) words[left++] = words[old + ROW_ID];
  pieces[piece + PIECE.enteredCount] = entered - enteredBegin;
  pieces[piece + PIECE.changedCount] = changed - changedBegin;
  pieces[piece + PIECE.leftCount] = left - leftBegin;
  pieces[piece + PIECE.leftBegin] = leftBegin;
}

/** A piece's members, and the records of its baseline that have the same range of ids. */
interface PieceSpan {
  /** Indexes among the members. */
  readonly begin: number;
  readonly end: number;
  /** An index in the baseline. The fields after it are offsets in the arena. */
  readonly oldBegin: number;
  readonly oldEnd: number;
  readonly members: number;
  readonly baseline: number;
  readonly nextBaseline: number;
}

/** `size` is that of one record of the baseline, in words. */
export function spanOf(words: Uint32Array, pieces: Uint32Array, piece: number, size: number): PieceSpan {
  const begin = pieces[piece + PIECE.begin] | 0;
  const end = pieces[piece + PIECE.end] | 0;
  const members = pieces[piece + PIECE.members] | 0;
  const baseline = pieces[piece + PIECE.baseline] | 0;
  const nextBaseline = pieces[piece + PIECE.nextBaseline] | 0;
  const oldBegin = begin === 0 ? 0 : oldIndexOf(begin, words, pieces, piece, size);
  const oldEnd = baseline + oldIndexOf(end, words, pieces, piece, size) * size;
  return { begin, end, oldBegin, oldEnd, members, baseline, nextBaseline };
}

/** Where in the baseline the member at this place is, or would be. */
function oldIndexOf(place: number, words: Uint32Array, pieces: Uint32Array, piece: number, size: number): number {
  const count = pieces[piece + PIECE.baselineCount] | 0;
  if (place === pieces[piece + PIECE.memberCount]) return count;
  const id = words[pieces[piece + PIECE.members] + place * SIZE + ID];
  return firstFrom(id, words, pieces[piece + PIECE.baseline], size, count);
}

function copyRow(source: Float64Array, from: number, target: Float64Array, to: number, axes: number): void {
  target[to] = source[from];
  target[to + 1] = source[from + 1];
  target[to + 2] = source[from + 2];
  target[to + 3] = source[from + 3];
  target[to + 4] = source[from + 4];
  target[to + 5] = source[from + 5];
  if (axes === 2) return;
  target[to + 6] = source[from + 6];
  target[to + 7] = source[from + 7];
}

/** The position comes first, since that is what mostly changes. */
function differ(doubles: Float64Array, row: number, old: number, axes: number): boolean {
  return (
    doubles[row + 2] !== doubles[old + 2] ||
    doubles[row + 3] !== doubles[old + 3] ||
    doubles[row + 4] !== doubles[old + 4] ||
    doubles[row + 5] !== doubles[old + 5] ||
    doubles[row + 1] !== doubles[old + 1] ||
    (axes === 3 && (doubles[row + 6] !== doubles[old + 6] || doubles[row + 7] !== doubles[old + 7]))
  );
}

/** Of the pieces from the offset `first` up to `end`, once they are compared. */
export function countsOf(pieces: Uint32Array, first: number, end: number): Counts {
  const counts = { entered: 0, changed: 0, left: 0 };
  for (let piece = first; piece < end; piece += PIECE.size) {
    counts.entered += pieces[piece + PIECE.enteredCount];
    counts.changed += pieces[piece + PIECE.changedCount];
    counts.left += pieces[piece + PIECE.leftCount];
  }
  return counts;
}

/** Writes the piece's share of each bin. Each piece of a message also writes the keys, all alike. */
export function packPiece(input: RoundInput, index: number): void {
  const {
    axes,
    arena,
    workspace: { pieces, output: bytes },
  } = input;
  const piece = index * PIECE.size;
  const first = pieces[piece + PIECE.first];
  const form = pieces[first + PIECE.form];
  if (form === FORM.none) return;
  if (output.buffer !== bytes.buffer) output = new DataView(bytes.buffer);
  const counts = countsOf(pieces, first, pieces[first + PIECE.firstOfNext]);
  const before = countsOf(pieces, first, piece);
  const bodyAt = pieces[first + PIECE.bodyAt];
  const body = form === FORM.bare ? bareBody(counts, axes, bodyAt) : writeMessageBody(counts, axes, bytes, bodyAt);
  const entered = pieces[piece + PIECE.entered] + pieces[piece + PIECE.begin];
  const changed = pieces[piece + PIECE.changed] + pieces[piece + PIECE.begin];
  packRows(input, entered, pieces[piece + PIECE.enteredCount], body.entered, before.entered);
  packRows(input, changed, pieces[piece + PIECE.changedCount], body.changed, before.changed);
  const leftBegin = pieces[piece + PIECE.leftBegin];
  for (let each = 0; each < pieces[piece + PIECE.leftCount]; each++)
    output.setUint32(body.left + 4 * (before.left + each), arena.words[leftBegin + each], true);
}

function packRows({ axes, arena }: RoundInput, list: number, count: number, bins: Offsets, before: number): void {
  const { words, doubles } = arena;
  const view = output;
  const id = bins.id + 4 * before;
  const team = bins.team + 4 * before;
  const tier = bins.tier + before;
  const at = bins.at + 8 * axes * before;
  const velocity = bins.velocity + 4 * axes * before;
  const heading = bins.heading + 4 * axes * before;
  for (let index = 0, vector = 0; index < count; index++, vector += 4 * axes) {
    const row = words[list + index] | 0;
    view.setUint32(id + 4 * index, words[row + ROW_ID], true);
    view.setUint32(team + 4 * index, words[row + TEAM], true);
    view.setUint8(tier + index, words[row + TIER]);
    view.setFloat64(at + 2 * vector, doubles[(row + POSITION) >> 1], true);
    view.setFloat64(at + 2 * vector + 8, doubles[((row + POSITION) >> 1) + 1], true);
    view.setFloat64(velocity + vector, doubles[(row + VELOCITY) >> 1], true);
    view.setFloat64(heading + vector, doubles[(row + HEADING) >> 1], true);
    if (axes === 2) continue;
    view.setFloat64(at + 2 * vector + 16, doubles[(row + THIRD_POSITION) >> 1], true);
    view.setUint32(velocity + vector + 8, words[row + THIRD_VELOCITY], true);
    view.setUint32(heading + vector + 8, words[row + THIRD_HEADING], true);
  }
}
