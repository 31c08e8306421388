// Gathers the slices of a bulk read's list, and makes the call's result of them.
import { runToEnd } from '../../core/steps.js';
import { decodeResult, encode } from '../../protocol/codec.js';
import { binOf } from '../../protocol/columns.js';
import { Encoded, type EncodingName } from '../../protocol/encoded.js';
import { jsonOf } from '../../protocol/json.js';
import { encodeInSteps, LARGE_BIN_BYTES } from '../../protocol/long-values.js';
import { TAGS } from '../../protocol/tags.js';
import type { Caller } from '../dispatch/caller.js';
import type { ListShape } from './shapes.js';
import { type ListForm, type ListSlice, listHeaderOf } from './slices.js';

const COMMA = Buffer.from(',');

export class ListReply {
  /** That in which the slices are to be made. */
  readonly form: ListForm;
  private readonly shape: ListShape<never>;
  private readonly encoding: EncodingName | undefined;
  private readonly slices: { first: number; slice: ListSlice }[] = [];

  constructor(shape: ListShape<never>, { encoding }: Caller, isPacked: boolean) {
    this.shape = shape;
    this.encoding = encoding;
    this.form = isPacked ? 'columns' : (encoding ?? 'msgpack');
  }

  /** They may come in any order. `first` is the index of its first item, and it returns that after its last. */
  add(first: number, slice: ListSlice): number {
    if (slice.count > 0) this.slices.push({ first, slice });
    return first + slice.count;
  }

  /**
   * The result has the keys of `before`, the list, and the keys of `after`. For a caller with an encoding it may be
   * `Encoded`, and is typed as what that caller will read.
   */
  finish<Result>(before: object, after: object = {}, besideBins: object = {}): Result {
    const { key, bins } = this.shape;
    const slices = this.slices.sort((one, other) => one.first - other.first).map(({ slice }) => slice);
    if (this.form === 'columns') {
      const joined = bins.map(
        (name, part) => [name, Buffer.concat(slices.map(({ parts }) => binOf(parts[part])))] as const,
      );
      const columns = { ...Object.fromEntries(joined), ...besideBins };
      return handOverBins(
        this.encoding,
        { ...before, [key]: [], columns, ...after },
        joined.map(([, bin]) => bin),
      ) as Result;
    }
    const pieces = (this.form === 'json' ? jsonPieces : msgpackPieces)({ ...before, [key]: [] }, slices, after);
    return (this.encoding ? new Encoded(pieces) : decodeResult(Buffer.concat(pieces))) as Result;
  }
}

/** For a result whose bins nobody writes to again. Large ones are then sent as they are, with no copy. */
export function handOverBins<Result>(encoding: EncodingName | undefined, result: Result, bins: Uint8Array[]): Result {
  if (encoding !== 'msgpack' || bins.every(({ length }) => length < LARGE_BIN_BYTES)) return result;
  return new Encoded(runToEnd(encodeInSteps(result))) as Result;
}

/** `head` ends with an empty list, which the slices fill. There are at most 15 keys in all. */
function msgpackPieces(head: object, slices: readonly ListSlice[], tail: object): Uint8Array[] {
  const [opening, closing] = [encode(head), encode(tail)];
  opening[0] += closing[0] - TAGS.FIXMAP;
  const count = slices.reduce((sum, slice) => sum + slice.count, 0);
  const items = slices.map(({ parts }) => parts[0] as Uint8Array);
  return [opening.subarray(0, -1), listHeaderOf(count), ...items, closing.subarray(1)];
}

function jsonPieces(head: object, slices: readonly ListSlice[], tail: object): Uint8Array[] {
  const items = slices.flatMap(({ parts }) => [COMMA, parts[0] as Uint8Array]).slice(1);
  const closing = jsonOf(tail).slice(1);
  const [opening, separator] = [jsonOf(head).slice(0, -']}'.length), closing === '}' ? '' : ','];
  return [Buffer.from(opening), ...items, Buffer.from(`]${separator}${closing}`)];
}
