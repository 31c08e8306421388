// JSON for HTTP, NATS and the commands, under the limits that MessagePack has.

import { CallError, messageOf } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { Encoded } from '../../protocol/encoded.js';
import { type MessageLimits, overLimit } from '../../protocol/framing.js';
import { jsonOf } from '../../protocol/json.js';

const NEWLINE = Buffer.from('\n');
const [QUOTE, BACKSLASH, COMMA, COLON, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,:[]{}');

/** Measures depth and values as a text arrives, before `JSON.parse` spends memory on them. It checks no syntax. */
export class JsonScanner {
  readonly #limits: MessageLimits;
  #depth = 0;
  /** One for each mark that a value or key may follow, so an empty array or object counts as two. */
  #values = 1;
  #inString = false;
  #escaped = false;

  constructor(limits: MessageLimits) {
    this.#limits = limits;
  }

  scan(chunk: Buffer): void {
    for (let offset = 0; offset < chunk.length; offset++) {
      if (this.#inString) this.#takeText(chunk[offset]);
      else this.#takeMark(chunk[offset]);
    }
    if (this.#values > this.#limits.messageValues) throw overLimit('messageValues', this.#limits);
  }

  #takeText(byte: number): void {
    this.#inString = this.#escaped || byte !== QUOTE;
    this.#escaped = !this.#escaped && byte === BACKSLASH;
  }

  #takeMark(byte: number): void {
    if (byte === QUOTE) this.#inString = true;
    else if (byte === COMMA || byte === COLON) this.#values++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) this.#depth--;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      this.#values++;
      if (++this.#depth > this.#limits.messageDepth) throw overLimit('messageDepth', this.#limits);
    }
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

export function encodeJson(value: unknown): Buffer {
  return value instanceof Encoded
    ? Buffer.concat([...value.encodedPieces, NEWLINE])
    : Buffer.from(`${jsonOf(value)}\n`);
}
