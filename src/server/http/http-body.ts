// The body of an HTTP call, in either encoding.
import type { IncomingMessage } from 'node:http';
import { CallError } from '../../core/errors.js';
import { Gatherer, type MessageLimits, overLimit } from '../../protocol/framing.js';
import type { InputReservation } from '../rpc/quota.js';
import { type BodyDecoder, type Encoding, JSON_ENCODING, MSGPACK_ENCODING, paramsIn } from './encodings.js';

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
  reservation: InputReservation,
): Promise<object> {
  const decoder = encoding.decoder(limits);
  try {
    return await paramsIn(await readBody(request, decoder, limits, reservation), decoder);
  } finally {
    reservation.resize(0);
  }
}

function readBody(
  request: IncomingMessage,
  decoder: BodyDecoder,
  limits: MessageLimits,
  reservation: InputReservation,
): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const body = new Gatherer(Math.min(declaredBytes(request), limits.messageBytes));
    const take = (chunk: Buffer): void => {
      try {
        if (body.length + chunk.length > limits.messageBytes) throw overLimit('messageBytes', limits);
        reservation.resize(body.length + chunk.length);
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
