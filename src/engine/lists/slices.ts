// A run of a list's items, in the form in which they will be sent. Any thread may make one.
import { decode, encode } from '../../protocol/codec.js';
import type { Column } from '../../protocol/columns.js';
import type { EncodingName } from '../../protocol/encoded.js';
import { arrayHeaderBytes } from '../../protocol/framing.js';
import { jsonOf } from '../../protocol/json.js';
import { ListWriter } from './list-writer.js';
import type { ListShape } from './shapes.js';

export type ListForm = EncodingName | 'columns';

export interface ListSlice {
  readonly count: number;
  /** One for each of the shape's bins. In the plain form there is one, of the encoded items with nothing around them. */
  readonly parts: readonly Column[];
}

const out = new ListWriter();

/** The slice takes the columns over. */
export function sliceOf<Columns>(
  shape: ListShape<Columns>,
  form: ListForm,
  columns: Columns,
  count: number,
  axes: number,
): ListSlice {
  if (form === 'columns') return { count, parts: shape.bins.map((name) => columns[name as keyof Columns] as Column) };
  // A job that threw may have left some behind.
  out.end = 0;
  if (form === 'json') out.beginList(count);
  shape.write(out, columns, count, axes);
  return { count, parts: [form === 'json' ? itemsIn(JSON.stringify(decode(out.take()))) : out.take()] };
}

/** For items that have no packed form. */
export function plainSliceOf(encoding: EncodingName, items: readonly unknown[]): ListSlice {
  if (encoding === 'json') return { count: items.length, parts: [itemsIn(jsonOf(items))] };
  const bytes = encode(items);
  return { count: items.length, parts: [bytes.subarray(arrayHeaderBytes(bytes[0]))] };
}

function itemsIn(jsonArray: string): Uint8Array {
  return Buffer.from(jsonArray).subarray(1, -1);
}

export function listHeaderOf(count: number): Uint8Array {
  out.end = 0;
  out.beginList(count);
  return out.take();
}
