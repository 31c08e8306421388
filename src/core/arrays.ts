export type NumberArray = Float64Array | Float32Array | Int32Array | Uint32Array | Uint16Array | Uint8Array | Int8Array;

/** The constructor of a typed array, in the one form from which the compiler can infer the array's type. */
export interface ArrayMaker<Array extends NumberArray> {
  new (length: number): Array;
  readonly BYTES_PER_ELEMENT: number;
}

export interface NumberArrayType<Array extends NumberArray = NumberArray> {
  new (source: number | ArrayBufferLike): Array;
  readonly BYTES_PER_ELEMENT: number;
}

/** A longer copy: twice the length, or `atLeast` if that is more. */
export function grown<Array extends NumberArray>(array: Array, atLeast = 0): Array {
  const longer = new (array.constructor as NumberArrayType<Array>)(Math.max(2 * array.length, atLeast));
  longer.set(array);
  return longer;
}

/** A zeroed array that other threads can be handed without a copy. Pages that are never written take no memory. */
export function sharedArray<Array extends NumberArray>(Type: ArrayMaker<Array>, length: number): Array {
  return new (Type as NumberArrayType<Array>)(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
}

/** Like `grown`, in shared memory. */
export function sharedGrown<Array extends NumberArray>(array: Array, atLeast: number): Array {
  const longer = sharedArray(array.constructor as NumberArrayType<Array>, Math.max(2 * array.length, atLeast));
  longer.set(array);
  return longer;
}

export function sharedCopy<Array extends NumberArray>(array: Array): Array {
  const copy = sharedArray(array.constructor as NumberArrayType<Array>, array.length);
  copy.set(array);
  return copy;
}

/** A typed array that its holder may not write. */
export type ReadonlyNumbers<Array extends NumberArray = Float64Array> = Pick<
  Array,
  'buffer' | 'byteLength' | 'byteOffset' | 'indexOf' | 'length' | typeof Symbol.toStringTag
> & {
  readonly [index: number]: number;
  [Symbol.iterator](): IterableIterator<number>;
  subarray(begin: number, end: number): ReadonlyNumbers<Array>;
};
