// Calls that come as NATS requests: the method is the end of the subject, and the params are the body.

import type { Msg, Subscription } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Steps } from '../../core/steps.js';
import { type Caller, CallQueues, PendingResult, runSliced } from '../../engine/cluster-port/index.js';
import { encode } from '../../protocol/codec.js';
import { Encoded } from '../../protocol/encoded.js';
import { jsonInSteps } from '../../protocol/json.js';
import { concatInSteps, decodeInSteps } from '../../protocol/long-values.js';
import { decodeParams, type Encoding, JSON_ENCODING, MSGPACK_ENCODING } from '../../server/http/encodings.js';
import { type Service, toCallError } from '../../server/service.js';
import { nameOf, tokenOf } from '../name-tokens.js';
import type { NatsClient } from '../nats-client.js';
import type { Lease } from '../ownership/lease.js';
import type { Ownership } from '../ownership/ownership.js';
import { PART_HEADER } from './parts.js';

/** A world has no owner before these, so any node takes them. */
const CREATING_METHODS = ['world.create', 'world.restore'];
/** A client's inbox, under the usual prefix or one of its own, or NATS's stand-in for one in another account. */
const INBOX = /^(_INBOX[^.]*|_R_)\./;
const QUEUE = 'marchfield';
/** NATS has no backpressure, so past this the answer is `busy`. */
const CALLS_IN_FLIGHT = 16 * LIMITS.callsInFlight;
/** A reply in MessagePack, up to its result. */
const BEFORE_RESULT = Buffer.from(encode({ result: null }).subarray(0, -1));

export class NatsRpc {
  private readonly nats: NatsClient;
  private readonly lease: Lease;
  private readonly service: Service;
  private readonly log: Logger;
  private shared: Subscription[] = [];
  private inFlight = 0;
  private hasWarned = false;

  constructor(nats: NatsClient, lease: Lease, service: Service, log: Logger) {
    this.nats = nats;
    this.lease = lease;
    this.service = service;
    this.log = log;
  }

  /** Takes the calls for any node, and those for this one under the node's current id. */
  open(): void {
    this.close();
    this.shared = [
      this.listen('call.>', QUEUE),
      ...CREATING_METHODS.map((method) => this.listen(`world.*.${method}`, QUEUE)),
      this.listen(`node.${this.lease.node}.>`),
    ];
  }

  close(): void {
    for (const subscription of this.shared.splice(0)) subscription.unsubscribe();
  }

  /** A node that was only frozen is still subscribed, and must not answer what the new owner has. */
  openFor(ownership: Ownership): void {
    const { name, node } = ownership.stored;
    const takes = (method: string): boolean =>
      ownership.state !== 'lost' && this.lease.isHeld(node) && !CREATING_METHODS.includes(method);
    const subscription = this.listen(`world.${tokenOf(name)}.>`, undefined, takes);
    ownership.drainRpc = () => this.nats.guard(() => subscription.drain());
    ownership.onEnd.add(() => subscription.unsubscribe());
  }

  private listen(subject: string, queue?: string, takes = (_: string): boolean => true): Subscription {
    // One for both encodings, which keeps all the calls in order.
    const caller: Caller = { encoding: 'msgpack' };
    const decoding = new CallQueues();
    const refuse = (error: unknown, message: Msg): void => {
      if (takes(addressOf(message).method)) this.refuse(message, encodingOf(message.data), error);
    };
    const refuseParts = (message: Msg): void => {
      if (queue === undefined || !message.headers?.has(PART_HEADER)) return;
      throw new CallError(
        'badMessage',
        `parts must all reach one node: send them to ${this.nats.cluster}.node.NODE.METHOD`,
      );
    };
    return this.nats.listen(`${this.nats.cluster}.${subject}`, {
      queue,
      repliesTo: (reply) => this.isInbox(reply),
      maxBytes: LIMITS.messageBytes,
      take: (bytes, message) => {
        if (takes(addressOf(message).method)) void this.answer(bytes, message, caller, decoding);
      },
      notePart: refuseParts,
      refuse,
    });
  }

  private isInbox(subject: string): boolean {
    if (INBOX.test(subject) && !subject.startsWith(`${this.nats.cluster}.`)) return true;
    // Only the first is a warning, so that a client cannot fill the log.
    this.log[this.hasWarned ? 'debug' : 'warn'](
      { reply: subject },
      'a NATS request is dropped, since its reply subject does not begin with _INBOX',
    );
    this.hasWarned = true;
    return false;
  }

  /** The calls behind a long one wait in `decoding` until it has begun. */
  private async answer(bytes: Buffer, message: Msg, caller: Caller, decoding: CallQueues): Promise<void> {
    const encoding = encodingOf(bytes);
    const { world, method } = addressOf(message);
    const begin = (params: Record<string, unknown>): PendingResult<unknown> => {
      if (world !== undefined && (params.world ?? world) !== world)
        throw new CallError('badParams', `world: the subject is that of ${quote(world)}`);
      const isOfWorld = world !== undefined && !('subscription' in params);
      return new PendingResult(
        Promise.resolve(this.service.call(method, isOfWorld ? { ...params, world } : params, caller)),
      );
    };
    try {
      if (++this.inFlight > CALLS_IN_FLIGHT)
        throw new CallError('busy', `${CALLS_IN_FLIGHT} calls from NATS are in flight on this node`);
      const result = await decoding.inWorld('', () => {
        const params = decodeParams(bytes, encoding, LIMITS);
        return params instanceof Promise ? params.then(begin) : begin(params);
      });
      if (!message.reply) return;
      if (result instanceof Encoded) await runSliced(this.replyInSteps(message.reply, encoding, result));
      else this.nats.send(message.reply, encoding.encode({ result }));
    } catch (error) {
      this.refuse(message, encoding, error);
    } finally {
      this.inFlight--;
    }
  }

  private *replyInSteps(reply: string, encoding: Encoding, { encodedPieces }: Encoded): Steps<void> {
    let body = yield* concatInSteps([BEFORE_RESULT, ...encodedPieces]);
    if (encoding === JSON_ENCODING) {
      const json = new Encoded(yield* jsonInSteps(yield* decodeInSteps(body)));
      body = yield* concatInSteps(encoding.piecesOf(json));
    }
    yield* this.nats.sendInSteps(reply, body);
  }

  private refuse({ reply }: Msg, encoding: Encoding, error: unknown): void {
    const { message } = toCallError(error, this.log);
    if (reply) this.nats.send(reply, encoding.encode({ error: message }));
  }
}

function addressOf({ subject }: Msg): { world?: string; method: string } {
  const [, kind, ...rest] = subject.split('.');
  const target = kind === 'call' ? undefined : rest.shift();
  return { world: kind === 'world' ? nameOf(target as string) : undefined, method: rest.join('.') };
}

/** A MessagePack map begins with a byte past ASCII. A byte order mark begins with 0xef, which no map does. */
function encodingOf(bytes: Uint8Array): Encoding {
  return bytes[0] >= 0x80 && bytes[0] !== 0xef ? MSGPACK_ENCODING : JSON_ENCODING;
}
