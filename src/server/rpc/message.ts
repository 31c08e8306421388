// The envelope of a MessagePack-RPC call.
import { isMap } from '../../core/canonical.js';
import { CallError, messageOf } from '../../core/errors.js';
import type { Steps } from '../../core/steps.js';
import type { RawMessage } from '../../engine/dispatch/caller.js';
import { runSliced } from '../../engine/dispatch/time-slicing.js';
import { decode, NOTIFICATION, REPLY, REQUEST } from '../../protocol/codec.js';
import { arrayHeaderBytes, INCOMPLETE, NO_LIMITS, ValueScanner } from '../../protocol/framing.js';
import { decodeInSteps } from '../../protocol/long-values.js';

/** Enough for an array header, a type and an id, each in its longest form. */
export const HEAD_BYTES = 5 + 9 + 9;

export interface Incoming extends RawMessage {
  /** A notification has none. */
  id: number | undefined;
  method: string;
  args: unknown;
}

/** Decodes one scanned value. It can still fail, on a map key that is not text or a number. */
export function decodeValue(bytes: Buffer): unknown {
  try {
    return decode(bytes);
  } catch (error) {
    throw undecodable(error);
  }
}

/** Settles when the long values that have come so far are decoded. */
let decoding: Promise<unknown> = Promise.resolve();

/** A value may take fifty times its bytes, so only one long one is decoded at a time. */
export function decodeInTurn(steps: Steps<unknown>): Promise<unknown> {
  const value = decoding.then(() => runSliced(steps));
  decoding = Promise.allSettled([value]).then(() => {});
  return value;
}

/** `decodeValue` in time slices. */
export function decodeLongValue(bytes: Buffer): Promise<unknown> {
  return decodeInTurn(decodeInSteps(bytes)).catch((error) => Promise.reject(undecodable(error)));
}

export function undecodable(error: unknown): CallError {
  return new CallError('badMessage', `the message cannot be decoded: ${messageOf(error)}`);
}

/** Takes one decoded array, and throws if it is neither a request nor a notification. */
export function readMessage(message: unknown[], bytes: Buffer, start: number, end: number): Incoming {
  if (message[0] === REQUEST && message.length === 4 && isId(message[1])) {
    return { id: message[1], method: readMethod(message[2]), args: message[3], bytes, start, end };
  }
  if (message[0] === NOTIFICATION && message.length === 3) {
    return { id: undefined, method: readMethod(message[1]), args: message[2], bytes, start, end };
  }
  throw new CallError('badMessage', 'expected [0, id, method, [params]] or [2, method, [params]]');
}

export function paramsOf(args: unknown): Record<string, unknown> {
  if (Array.isArray(args)) {
    if (args.length === 1 && isMap(args[0])) return args[0];
    if (args.length === 0) return {};
  }
  throw new CallError('badParams', 'params: expected an array that holds one map, or nothing');
}

export function reply(id: number, error: CallError | null, result: unknown): unknown[] {
  // As a number, an id past 32 bits would go out as a float.
  const fits = id >>> 0 === id || id >> 0 === id;
  return [REPLY, fits ? id : BigInt(id), error === null ? null : error.message, result];
}

/** The id of a request of which only the first bytes can be trusted, if they hold one. */
export function idInHead(head: Buffer): number | undefined {
  const typeStart = arrayHeaderBytes(head[0]);
  if (typeStart === 0) return undefined;
  try {
    const scanner = new ValueScanner(NO_LIMITS);
    const idStart = scanner.scan(head, typeStart);
    if (idStart === INCOMPLETE || decode(head.subarray(typeStart, idStart)) !== REQUEST) return undefined;
    const idEnd = scanner.scan(head, idStart);
    const id = idEnd === INCOMPLETE ? undefined : decode(head.subarray(idStart, idEnd));
    return isId(id) ? id : undefined;
  } catch {
    return undefined; // The fault lies in these very bytes.
  }
}

/** The standard says uint32, but clients in the wild count in signed and in 64-bit integers too. */
function isId(value: unknown): value is number {
  return Number.isSafeInteger(value);
}

function readMethod(method: unknown): string {
  if (typeof method === 'string') return method;
  if (Buffer.isBuffer(method)) return method.toString();
  throw new CallError('badMessage', 'the method must be str or bin');
}
