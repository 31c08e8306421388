// The body of an HTTP call, in either encoding.
import type { IncomingMessage } from 'node:http';
import { CallError } from '../core/errors.js';
import { encode } from '../protocol/codec.js';
import { Gatherer, INCOMPLETE, type MessageLimits, overLimit, ValueScanner } from '../protocol/framing.js';
import { decodeJson, encodeJson, JsonScanner } from './json.js';
import { decodeValue } from './message.js';
import type { Upload } from './quota.js';
import { isMap } from './service.js';

/** Reads one body: `scan` sees each chunk before it is kept, and `decode` all of them together. */
interface BodyDecoder {
  scan(chunk: Buffer): void;
  decode(bytes: Buffer): unknown;
}

export interface Encoding {
  readonly contentType: string;
  encode(value: unknown): Buffer;
  decoder(limits: MessageLimits): BodyDecoder;
}

export const JSON_ENCODING: Encoding = {
  contentType: 'application/json',
  encode: encodeJson,
  decoder(limits) {
    const scanner = new JsonScanner(limits);
    return { scan: (chunk) => scanner.scan(chunk), decode: decodeJson };
  },
};

export const MSGPACK_ENCODING: Encoding = {
  contentType: 'application/msgpack',
  encode,
  decoder(limits) {
    const scanner = new ValueScanner(limits);
    let end = INCOMPLETE;
    return {
      scan(chunk) {
        end = end === INCOMPLETE ? scanner.scan(chunk, 0) : 0;
        if (end !== INCOMPLETE && end < chunk.length) throw new CallError('badMessage', 'bytes follow the params');
      },
      decode(bytes) {
        if (end === INCOMPLETE) throw new CallError('badMessage', 'the body ends inside a MessagePack value');
        return decodeValue(bytes);
      },
    };
  },
};

const ENCODINGS = new Map([
  ['application/json', JSON_ENCODING],
  ['application/msgpack', MSGPACK_ENCODING],
  ['application/x-msgpack', MSGPACK_ENCODING],
  ['application/vnd.msgpack', MSGPACK_ENCODING],
]);

/** Infinity for a chunked body, whose length is known only at its end. */
export function declaredBytes({ headers }: IncomingMessage): number {
  return headers['transfer-encoding'] === undefined ? Number(headers['content-length'] ?? 0) : Infinity;
}

/** A request with no body need not name a type, and is answered in JSON. */
export function encodingOf(request: IncomingMessage): Encoding | undefined {
  const type = request.headers['content-type'];
  if (type === undefined) return declaredBytes(request) === 0 ? JSON_ENCODING : undefined;
  return ENCODINGS.get(type) ?? ENCODINGS.get(type.split(';', 1)[0].trim().toLowerCase());
}

export async function readParams(
  request: IncomingMessage,
  encoding: Encoding,
  limits: MessageLimits,
  upload: Upload,
): Promise<object> {
  const decoder = encoding.decoder(limits);
  try {
    return paramsIn(await readBody(request, decoder, limits, upload), decoder);
  } finally {
    upload.resize(0);
  }
}

/** For a body that has come whole. */
export function decodeParams(bytes: Buffer, encoding: Encoding, limits: MessageLimits): Record<string, unknown> {
  const decoder = encoding.decoder(limits);
  decoder.scan(bytes);
  return paramsIn(bytes, decoder);
}

function paramsIn(bytes: Buffer, decoder: BodyDecoder): Record<string, unknown> {
  const params = bytes.length === 0 ? {} : decoder.decode(bytes);
  if (!isMap(params)) throw new CallError('badParams', 'params: expected a map');
  return params;
}

function readBody(
  request: IncomingMessage,
  decoder: BodyDecoder,
  limits: MessageLimits,
  upload: Upload,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const body = new Gatherer();
    const take = (chunk: Buffer): void => {
      try {
        if (body.length + chunk.length > limits.messageBytes) throw overLimit('messageBytes', limits);
        upload.resize(body.length + chunk.length);
        decoder.scan(chunk);
        body.add(chunk);
      } catch (error) {
        request.off('data', take); // The rest flows on, and is dropped.
        body.take();
        reject(error);
      }
    };
    request.on('data', take);
    request.on('end', () => resolve(body.take()));
    request.on('error', () => reject(new CallError('badMessage', 'the request was cut off')));
  });
}
