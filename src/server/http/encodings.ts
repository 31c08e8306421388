// Params and results as JSON or MessagePack, for HTTP and for NATS requests.
import { isMap } from '../../core/canonical.js';
import { CallError } from '../../core/errors.js';
import type { Steps } from '../../core/steps.js';
import { runSliced } from '../../engine/dispatch/time-slicing.js';
import { encode } from '../../protocol/codec.js';
import { Encoded, type EncodingName } from '../../protocol/encoded.js';
import { INCOMPLETE, type MessageLimits, ValueScanner } from '../../protocol/framing.js';
import { concatInSteps, DECODED_BYTES_PER_STEP, LONG } from '../../protocol/long-values.js';
import { requireUtf8 } from '../../protocol/well-formed.js';
import { decodeInTurn, decodeLongValue, decodeValue } from '../rpc/message.js';
import { decodeJsonParams, encodeJson, JsonScanner } from './json.js';
import { decodeJsonInSteps } from './long-json.js';

/** Reads one body: `scan` sees each chunk before it is kept, and `decode` all of them together. */
export interface BodyDecoder {
  scan(chunk: Buffer): void;
  decode(bytes: Buffer): unknown;
  /** The same in time slices. */
  decodeLong(bytes: Buffer): Promise<unknown>;
}

export interface Encoding {
  readonly name: EncodingName;
  readonly contentType: string;
  encode(value: unknown): Buffer;
  /** The body of a result that is encoded already. */
  piecesOf(result: Encoded): readonly Uint8Array[];
  decoder(limits: MessageLimits): BodyDecoder;
}

const NEWLINE = Buffer.from('\n');

export const JSON_ENCODING: Encoding = {
  name: 'json',
  contentType: 'application/json',
  encode: encodeJson,
  piecesOf: ({ encodedPieces }) => [...encodedPieces, NEWLINE],
  decoder(limits) {
    const scanner = new JsonScanner(limits);
    return {
      scan: (chunk) => scanner.scan(chunk),
      decode: decodeJsonParams,
      decodeLong: (bytes) => decodeInTurn(decodeJsonInSteps(bytes, scanner.runs)),
    };
  },
};

export const MSGPACK_ENCODING: Encoding = {
  name: 'msgpack',
  contentType: 'application/msgpack',
  encode,
  piecesOf: ({ encodedPieces }) => encodedPieces,
  decoder(limits) {
    const scanner = new ValueScanner(limits);
    let end = INCOMPLETE;
    const whole = (bytes: Buffer): Buffer => {
      if (end === INCOMPLETE) throw new CallError('badMessage', 'the body ends inside a MessagePack value');
      requireUtf8(bytes, 0, bytes.length);
      return bytes;
    };
    return {
      scan(chunk) {
        end = end === INCOMPLETE ? scanner.scan(chunk, 0) : 0;
        if (end !== INCOMPLETE && end < chunk.length) throw new CallError('badMessage', 'bytes follow the params');
      },
      decode: (bytes) => decodeValue(whole(bytes)),
      decodeLong: (bytes) => decodeLongValue(whole(bytes)),
    };
  },
};

export function bodyOf(result: unknown, encoding: Encoding): Buffer | Promise<Buffer> {
  if (!(result instanceof Encoded)) return encoding.encode(result);
  const pieces = encoding.piecesOf(result);
  return result.length > LONG.bytes ? runSliced(concatInSteps(pieces)) : Buffer.concat(pieces);
}

type Params = Record<string, unknown>;

/** For a body that has come whole. */
export function decodeParams(bytes: Buffer, encoding: Encoding, limits: MessageLimits): Params | Promise<Params> {
  const decoder = encoding.decoder(limits);
  if (bytes.length > LONG.bytes) return runSliced(scanInSteps(bytes, decoder)).then(() => paramsIn(bytes, decoder));
  decoder.scan(bytes);
  return paramsIn(bytes, decoder);
}

function* scanInSteps(bytes: Buffer, decoder: BodyDecoder): Steps<void> {
  for (let at = 0; at < bytes.length; at += DECODED_BYTES_PER_STEP) {
    decoder.scan(bytes.subarray(at, at + DECODED_BYTES_PER_STEP));
    yield;
  }
}

/** For a body that the decoder has scanned. */
export function paramsIn(bytes: Buffer, decoder: BodyDecoder): Params | Promise<Params> {
  if (bytes.length > LONG.bytes) return decoder.decodeLong(bytes).then(requireMap);
  return requireMap(bytes.length === 0 ? {} : decoder.decode(bytes));
}

function requireMap(params: unknown): Params {
  if (!isMap(params)) throw new CallError('badParams', 'params: expected a map');
  return params;
}
