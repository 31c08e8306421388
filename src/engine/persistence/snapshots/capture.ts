// Saves a world in two stages: a copy, which must fall between two changes, and its encoding, which need not.
import { Packr } from 'msgpackr';
import type { NumberArray } from '../../../core/arrays.js';
import { canonical, canonicalInSteps, sortedEntriesOf } from '../../../core/canonical.js';
import { bytesOf, Deferred } from '../../../core/saved.js';
import type { Steps } from '../../../core/steps.js';
import { PLAIN } from '../../../protocol/codec.js';
import { type Encoder, encodeInSteps, LARGE_BIN_BYTES } from '../../../protocol/long-values.js';
import type { CopyMemory } from './copy-memory.js';

const packr = new Packr(PLAIN);

export const pack = (value: unknown): Buffer => packr.pack(value);

/** A deferred part with its input copied. It gets its value when it is first encoded. */
class Pending {
  readonly steps: Steps<unknown>;
  value: unknown;

  constructor(steps: Steps<unknown>) {
    this.steps = steps;
  }
}

export class Capture {
  private readonly memory: CopyMemory | undefined;
  private readonly pending: Pending[] = [];
  private value: unknown;

  private constructor(memory: CopyMemory | undefined) {
    this.memory = memory;
  }

  /** The world must stand still for these steps. With no `memory`, arrays are not copied, and it must until all is encoded. */
  static *of(saved: unknown, memory?: CopyMemory): Steps<Capture> {
    const capture = new Capture(memory);
    capture.value = yield* canonicalInSteps(saved, capture.copyPart);
    return capture;
  }

  /** Its MessagePack, in pieces. */
  *encode(): Steps<Uint8Array[]> {
    for (const part of this.pending) part.value = yield* part.steps;
    return yield* encodeInSteps(this.value, CANONICALLY);
  }

  private readonly copyPart = (value: object): unknown => {
    if (ArrayBuffer.isView(value)) return this.copyArray(value as NumberArray);
    if (!(value instanceof Deferred)) return undefined;
    const part = new Pending(value.from(canonical(value.input, this.copyPart)));
    this.pending.push(part);
    return part;
  };

  private copyArray(array: NumberArray): NumberArray {
    if (this.memory === undefined) return array;
    const Type = (Buffer.isBuffer(array) ? Uint8Array : array.constructor) as Uint8ArrayConstructor;
    if (array.byteLength < LARGE_BIN_BYTES) return new Type(array);
    const { buffer, offset } = this.memory.take(array.byteLength);
    const copy = new Type(buffer, offset, array.length);
    // `set` reads shared memory a word at a time, and this is a plain memcpy.
    Buffer.from(copy.buffer, copy.byteOffset, copy.byteLength).fill(bytesOf(array));
    return copy;
  }
}

const CANONICALLY: Encoder = {
  pack: (value) => pack(canonical(value, (part) => (part instanceof Pending ? canonical(part.value) : undefined))),
  entriesOf: sortedEntriesOf,
  resolve: (value) => (value instanceof Pending ? value.value : undefined),
};
