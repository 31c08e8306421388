// Helpers for the sections of a snapshot, which hold only plain values and bytes.
import { z } from 'zod';
import type { ArrayMaker, NumberArray, NumberArrayType, ReadonlyNumbers } from './arrays.js';
import type { Steps } from './steps.js';

/** A view of an array's bytes. Every platform that Node supports for this server is little-endian. */
export function bytesOf(array: ReadonlyNumbers<NumberArray>): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Reads saved bytes back as an array of finite numbers. It copies them, since they may not be aligned. */
export function savedArray<Array extends NumberArray>(Type: ArrayMaker<Array>): z.ZodType<Array, Uint8Array> {
  return z
    .custom<Uint8Array>((value) => value instanceof Uint8Array && value.length % Type.BYTES_PER_ELEMENT === 0)
    .transform((bytes) => new (Type as NumberArrayType<Array>)(new Uint8Array(bytes).buffer))
    .refine(areFinite, 'expected finite numbers');
}

/** `every` takes ten times as long over the columns of a large world. */
function areFinite(array: NumberArray): boolean {
  if (array instanceof Float64Array || array instanceof Float32Array)
    for (let index = 0; index < array.length; index++) if (!Number.isFinite(array[index])) return false;
  return true;
}

export const savedCount = z.int().min(0);
export const savedVector = z.tuple([z.number(), z.number(), z.number()]);

/**
 * A part of a snapshot that takes too long to make between two ticks. Only `input` is copied then. The part is made
 * from that copy, and from values that never change, while the world goes on.
 */
export class Deferred<Value, Input = unknown> {
  readonly input: Input;
  private readonly make: (input: never) => Steps<Value>;

  constructor(input: Input, make: (input: Input) => Steps<Value>) {
    this.input = input;
    this.make = make;
  }

  static of<Value>(make: () => Value): Deferred<Value> {
    return new Deferred(undefined, function* () {
      yield;
      return make();
    });
  }

  from(copy: Input): Steps<Value> {
    return this.make(copy as never);
  }
}

/** A saved value of which any part may be deferred. */
export type Deferrable<Value> = Value | Deferred<Value> | { [Key in keyof Value]: Deferrable<Value[Key]> };
