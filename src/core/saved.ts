// Helpers for the sections of a snapshot, which hold only plain values and bytes.
import { z } from 'zod';
import type { NumberArray, NumberArrayType } from './arrays.js';

/** A view of an array's bytes. Every platform that Node supports for this server is little-endian. */
export function bytesOf(array: NumberArray): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Reads saved bytes back as an array of finite numbers. It copies them, since they may not be aligned. */
export function savedArray<Array extends NumberArray>(Type: {
  new (length: number): Array;
  readonly BYTES_PER_ELEMENT: number;
}): z.ZodType<Array, Uint8Array> {
  return z
    .custom<Uint8Array>((value) => value instanceof Uint8Array && value.length % Type.BYTES_PER_ELEMENT === 0)
    .transform((bytes) => new (Type as NumberArrayType<Array>)(new Uint8Array(bytes).buffer))
    .refine((array) => array.every(Number.isFinite), 'expected finite numbers');
}

export const savedCount = z.int().min(0);
export const savedSpot = z.tuple([z.number(), z.number(), z.number()]);
