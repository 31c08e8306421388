// JSON for HTTP, NATS and the commands, under the limits that MessagePack has.

import { CallError, messageOf } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { type MessageLimits, overLimit } from '../../protocol/framing.js';
import { jsonOf } from '../../protocol/json.js';
import { DECODED_BYTES_PER_STEP } from '../../protocol/long-values.js';
import { requireWellFormed } from '../../protocol/well-formed.js';

const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** Some whole items of a long array, from the comma before the first up to the comma after the last. */
export interface ItemRun {
  readonly start: number;
  readonly end: number;
}

/** In place of the start of a run. */
const [IN_OBJECT, NO_RUN] = [-2, -1];

/** Measures depth and values as a text arrives, before `JSON.parse` spends memory on them. It checks no syntax. */
export class JsonScanner {
  /** Where the text can be cut to be parsed in steps. They are in order, and none lies in another. */
  readonly runs: ItemRun[] = [];
  readonly #limits: MessageLimits;
  /** For each open container, where its unfinished run starts. */
  readonly #runStarts: number[] = [];
  /** One for each mark that a value or key may follow, so an empty array or object counts as two. */
  #values = 1;
  #scannedBytes = 0;
  #inString = false;
  #escaped = false;

  constructor(limits: MessageLimits) {
    this.#limits = limits;
  }

  scan(chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length; offset++) {
      if (this.#inString) this.#takeText(chunk[offset]);
      else this.#takeMark(chunk[offset], offset);
    }
    this.#scannedBytes += chunk.length;
    if (this.#values > this.#limits.messageValues) throw overLimit('messageValues', this.#limits);
  }

  #takeText(byte: number): void {
    this.#inString = this.#escaped || byte !== QUOTE;
    this.#escaped = !this.#escaped && byte === BACKSLASH;
  }

  #takeMark(byte: number, offset: number): void {
    if (byte === QUOTE) this.#inString = true;
    else if (byte === COLON) this.#values++;
    else if (byte === COMMA) this.#takeComma(this.#scannedBytes + offset);
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) this.#runStarts.pop();
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      this.#values++;
      const depth = this.#runStarts.push(byte === OPEN_ARRAY ? NO_RUN : IN_OBJECT);
      if (depth > this.#limits.messageDepth) throw overLimit('messageDepth', this.#limits);
    }
  }

  #takeComma(at: number): void {
    this.#values++;
    const last = this.#runStarts.length - 1;
    const start = last < 0 ? IN_OBJECT : this.#runStarts[last];
    if (start === IN_OBJECT || (start !== NO_RUN && at - start < DECODED_BYTES_PER_STEP)) return;
    if (start >= (this.runs.at(-1)?.end ?? 0)) this.runs.push({ start, end: at });
    this.#runStarts[last] = at;
  }
}

export function decodeJson(bytes: Buffer): unknown {
  const text = decodeText(bytes, 'badMessage', 'the body');
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new CallError('badMessage', `the body is not JSON: ${messageOf(error)}`);
  }
}

export function decodeJsonParams(bytes: Buffer): unknown {
  const params = decodeJson(bytes);
  // Only an escape can give half of a surrogate pair.
  if (bytes.includes(BACKSLASH)) requireWellFormed(params, 'params');
  return params;
}

export function encodeJson(value: unknown): Buffer {
  return Buffer.from(`${jsonOf(value)}\n`);
}
