// Packed columns: a batch as one little-endian bin for each key. It has no schema, so that the client loads none.

/** A column has the same type in every call. Those that are not listed are float64. */
const WHOLE_COLUMNS = {
  status: Uint8Array,
  reachable: Uint8Array,
  truncated: Uint8Array,
  tier: Uint8Array,
  id: Uint32Array,
  ids: Uint32Array,
  idCount: Uint32Array,
  agent: Uint32Array,
  nearest: Uint32Array,
  expanded: Uint32Array,
  pointCount: Uint32Array,
  cells: Uint32Array,
  linkCount: Uint32Array,
  linkPoint: Uint32Array,
} as const;

type WholeName = keyof typeof WHOLE_COLUMNS;
export type Column = Uint8Array | Uint32Array | Float64Array;

export type ColumnNamed<Name> = Name extends WholeName
  ? (typeof WHOLE_COLUMNS)[Name] extends Uint8ArrayConstructor
    ? Uint8Array
    : Uint32Array
  : Float64Array;

/** Each bin as the typed array of its numbers. */
export type Unpacked<Columns> = {
  [Name in keyof Columns]: Columns[Name] extends Uint8Array ? ColumnNamed<Name> : Columns[Name];
};

/** By their number in the `status` column. */
export const PATH_STATUS_NAMES = ['complete', 'partial', 'unreachable', 'offMap', 'capped'] as const;
export const RAY_STATUS_NAMES = ['clear', 'hit', 'otherStorey', 'offMap'] as const;

interface ColumnType {
  new (length: number): Column;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Column;
  from(numbers: ArrayLike<number>): Column;
  readonly BYTES_PER_ELEMENT: number;
}

export function typeOfColumn(name: string): ColumnType {
  return Object.hasOwn(WHOLE_COLUMNS, name) ? WHOLE_COLUMNS[name as WholeName] : Float64Array;
}

/** It shares the column's memory. Every processor that Node's WebAssembly SIMD runs on is little-endian. */
export function binOf({ buffer, byteOffset, byteLength }: Column): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** A bin may start at any byte of a message, and is copied if a typed array cannot start there. */
export function columnIn<Name extends string>(name: Name, bin: Uint8Array): ColumnNamed<Name> {
  const Type = typeOfColumn(name);
  const { buffer, byteOffset } = bin.byteOffset % Type.BYTES_PER_ELEMENT === 0 ? bin : new Uint8Array(bin);
  return new Type(buffer, byteOffset, bin.length / Type.BYTES_PER_ELEMENT) as ColumnNamed<Name>;
}
