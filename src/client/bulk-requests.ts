// Encodes messages. A long list of queries that hold only numbers and points is written in one plain loop.
import { encode } from '../protocol/codec.js';
import { wordOf } from '../protocol/list-cursor.js';
import { TAGS } from '../protocol/tags.js';

/** A shorter list is not worth it. */
const MANY_QUERIES = 64;
/** Those of the keys of a query whose value is a number or a point. */
const KEYS = ['from', 'to', 'at', 'agent', 'radius', 'nearest'];
const { FIXMAP, FIXARRAY, FLOAT_64, ARRAY_32 } = TAGS;
const [FLOAT_BYTES, ARRAY_32_BYTES, MAX_AXES] = [9, 5, 3];

type Query = Record<string, unknown>;

/** Takes a message whose last item is `[params]` or `[]`. */
export function encodeMessage(message: unknown[]): Buffer {
  const [params] = message.at(-1) as (Query | undefined)[];
  if (!Array.isArray(params?.queries) || params.queries.length < MANY_QUERIES) return encode(message);
  const { queries, ...others } = params;
  const head = encode(message.with(-1, [{ ...others, queries: null }])).subarray(0, -1);
  return withQueries(head, queries) ?? encode(message);
}

/** Undefined unless all have the keys of the first. Every number goes as a float, which the server takes for a whole one too. */
function withQueries(head: Buffer, queries: readonly Query[]): Buffer | undefined {
  const keys = Object.keys(queries[0] ?? {});
  if (keys.length === 0 || !keys.every((key) => KEYS.includes(key))) return undefined;
  const words = keys.map(wordOf);
  const axes = keys.map((key) => (queries[0][key] as unknown[] | undefined)?.length ?? 0);
  if (!axes.every((count) => count <= MAX_AXES)) return undefined;
  const itemBytes = words.reduce(
    (sum, word, place) => sum + word.length + (axes[place] ? 1 + axes[place] * FLOAT_BYTES : FLOAT_BYTES),
    1,
  );
  const bytes = Buffer.allocUnsafe(head.length + ARRAY_32_BYTES + queries.length * itemBytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  bytes.set(head);
  bytes[head.length] = ARRAY_32;
  view.setUint32(head.length + 1, queries.length);
  let at = head.length + ARRAY_32_BYTES;
  for (let index = 0; index < queries.length; index++) {
    const query = queries[index];
    let place = 0;
    bytes[at++] = FIXMAP + keys.length;
    for (const key in query) {
      if (key !== keys[place]) return undefined;
      const value = query[key];
      const word = words[place];
      const count = axes[place++];
      for (let letter = 0; letter < word.length; letter++) bytes[at++] = word[letter];
      if (count > 0 && !(Array.isArray(value) && value.length === count)) return undefined;
      if (count > 0) bytes[at++] = FIXARRAY + count;
      for (let axis = 0; axis < Math.max(count, 1); axis++, at += FLOAT_BYTES) {
        const number = count > 0 ? (value as unknown[])[axis] : value;
        if (typeof number !== 'number') return undefined;
        bytes[at] = FLOAT_64;
        view.setFloat64(at + 1, number + 0);
      }
    }
    if (place < keys.length) return undefined;
  }
  return bytes;
}
