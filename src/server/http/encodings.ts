// Params and results as JSON or MessagePack, for HTTP and for NATS requests.
import { isMap } from '../../core/canonical.js';
import { CallError } from '../../core/errors.js';
import { encode } from '../../protocol/codec.js';
import { Encoded, type EncodingName } from '../../protocol/encoded.js';
import { INCOMPLETE, type MessageLimits, ValueScanner } from '../../protocol/framing.js';
import { requireUtf8, requireWellFormed } from '../../protocol/well-formed.js';
import { decodeLongValue, decodeValue } from '../rpc/message.js';
import { decodeJson, encodeJson, JsonScanner } from './json.js';

/** Reads one body: `scan` sees each chunk before it is kept, and `decode` all of them together. */
export interface BodyDecoder {
  scan(chunk: Buffer): void;
  decode(bytes: Buffer): unknown;
  /** The same in time slices, where the encoding allows that. */
  decodeLong?(bytes: Buffer): Promise<unknown>;
}

export interface Encoding {
  readonly name: EncodingName;
  readonly contentType: string;
  encode(value: unknown): Buffer;
  decoder(limits: MessageLimits): BodyDecoder;
}

export const JSON_ENCODING: Encoding = {
  name: 'json',
  contentType: 'application/json',
  encode: encodeJson,
  decoder(limits) {
    const scanner = new JsonScanner(limits);
    return { scan: (chunk) => scanner.scan(chunk), decode: decodeJsonParams };
  },
};

export const MSGPACK_ENCODING: Encoding = {
  name: 'msgpack',
  contentType: 'application/msgpack',
  encode: (value) => (value instanceof Encoded ? Buffer.concat(value.encodedPieces) : encode(value)),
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

function decodeJsonParams(bytes: Buffer): unknown {
  const params = decodeJson(bytes);
  // Only an escape can give half of a surrogate pair.
  if (bytes.includes('\\')) requireWellFormed(params, 'params');
  return params;
}

/** For a body that has come whole. */
export function decodeParams(bytes: Buffer, encoding: Encoding, limits: MessageLimits): Record<string, unknown> {
  const decoder = encoding.decoder(limits);
  decoder.scan(bytes);
  return paramsIn(bytes, decoder);
}

export function paramsIn(bytes: Buffer, decoder: BodyDecoder): Record<string, unknown> {
  return requireMap(bytes.length === 0 ? {} : decoder.decode(bytes));
}

export function requireMap(params: unknown): Record<string, unknown> {
  if (!isMap(params)) throw new CallError('badParams', 'params: expected a map');
  return params;
}
