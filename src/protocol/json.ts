// Results as JSON, which has neither bins nor 64-bit integers.
import { isMap } from '../core/canonical.js';
import { ITEMS_PER_STEP, LEVELS_IN_STEPS, type Steps } from '../core/steps.js';

/** About a millisecond's worth. It is a multiple of three, so that no piece but the last is padded. */
const BASE64_BYTES_PER_STEP = 3 * 128 * 1024;

export function jsonOf(value: unknown): string {
  return JSON.stringify(toJsonValue(value ?? null));
}

/** A replacer would come too late: by then a Buffer has turned itself into an array of numbers. */
export function toJsonValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(toJsonValue);
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.length).toString('base64');
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = toJsonValue(copy[key]);
  return copy;
}

/** The text that `jsonOf` gives, in pieces. The value must not change meanwhile. */
export function* jsonInSteps(value: unknown): Steps<Buffer[]> {
  const pieces: Buffer[] = [];
  for (const text of textsOf(value, 0)) {
    pieces.push(Buffer.from(text));
    yield;
  }
  return pieces;
}

function* textsOf(value: unknown, level: number): Generator<string> {
  if (value instanceof Uint8Array) {
    yield '"';
    for (let at = 0; at < value.length; at += BASE64_BYTES_PER_STEP)
      yield toJsonValue(value.subarray(at, at + BASE64_BYTES_PER_STEP)) as string;
    yield '"';
  } else if (Array.isArray(value) && value.length > ITEMS_PER_STEP) {
    for (let first = 0; first < value.length; first += ITEMS_PER_STEP)
      yield (first === 0 ? '[' : ',') + jsonOf(value.slice(first, first + ITEMS_PER_STEP)).slice(1, -1);
    yield ']';
  } else if (isMap(value) && level < LEVELS_IN_STEPS) {
    yield '{';
    const entries = Object.entries(value).filter(([, field]) => field !== undefined);
    for (const [index, [key, field]] of entries.entries()) {
      yield `${index === 0 ? '' : ','}${JSON.stringify(key)}:`;
      yield* textsOf(field, level + 1);
    }
    yield '}';
  } else yield jsonOf(value);
}
