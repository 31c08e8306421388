// A message over NATS's size limit travels as several, one after another, with the same subject and reply subject.
import { headers, type Msg, type MsgHdrs } from '@nats-io/transport-node';
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { Gatherer, overLimit } from '../../protocol/framing.js';

/** Its value is such as `2/5`. */
export const PART_HEADER = 'Marchfield-Part';

export function splitInParts(bytes: Uint8Array, partBytes: number): Uint8Array[] {
  return Array.from({ length: Math.max(1, Math.ceil(bytes.length / partBytes)) }, (_, index) =>
    bytes.subarray(index * partBytes, (index + 1) * partBytes),
  );
}

export function headerOf(name: string, value: string): MsgHdrs {
  const made = headers();
  made.set(name, value);
  return made;
}

export function bufferOf({ buffer, byteOffset, length }: Uint8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

interface Unfinished {
  readonly bytes: Gatherer;
  readonly expiry: NodeJS.Timeout;
  parts: number;
}

/** Puts together the messages of one subscription. */
export class Assembler {
  private readonly maxBytes: number;
  private readonly unfinished = new Map<string, Unfinished>();
  private heldBytes = 0;

  constructor(maxBytes: number) {
    this.maxBytes = maxBytes;
  }

  /** Returns the whole message once its last part has come. If it throws, the parts before are dropped. */
  add(message: Msg): Buffer | undefined {
    const label = message.headers?.get(PART_HEADER);
    if (!label) return bufferOf(message.data);
    const key = `${message.subject} ${message.reply}`;
    const [number, count] = label.split('/').map(Number);
    if (number === 1) this.begin(key, Math.min(count * message.data.length, this.maxBytes));
    const held = this.unfinished.get(key);
    if (held === undefined || number !== held.parts + 1 || !(number <= count)) {
      this.drop(key);
      throw new CallError('badMessage', `${PART_HEADER}: a part is missing, or they are not numbered 1/N to N/N`);
    }
    held.parts++;
    held.bytes.add(bufferOf(message.data));
    this.heldBytes += message.data.length;
    const isOver = this.heldBytes > this.maxBytes;
    if (isOver || number === count) this.drop(key);
    if (isOver) throw overLimit('messageBytes', LIMITS);
    return number === count ? held.bytes.take() : undefined;
  }

  private begin(key: string, expectedBytes: number): void {
    this.drop(key);
    const expiry = setTimeout(() => this.drop(key), 1000 * LIMITS.messageSeconds).unref();
    this.unfinished.set(key, { bytes: new Gatherer(expectedBytes), parts: 0, expiry });
  }

  private drop(key: string): void {
    const held = this.unfinished.get(key);
    if (held === undefined) return;
    clearTimeout(held.expiry);
    this.heldBytes -= held.bytes.length;
    this.unfinished.delete(key);
  }
}
