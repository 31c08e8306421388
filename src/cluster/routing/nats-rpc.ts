// Calls that come as NATS requests: the method is the end of the subject, and the params are the body.

import type { Msg, Subscription } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { CallError, quote } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Caller } from '../../engine/cluster-port/index.js';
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
    const caller: Caller = {};
    const refuse = (error: unknown, message: Msg): void => {
      if (takes(addressOf(message).method))
        this.reply(message, encodingOf(message.data), { error: toCallError(error, this.log).message });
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
        if (takes(addressOf(message).method)) void this.answer(bytes, message, caller);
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

  private async answer(bytes: Buffer, message: Msg, caller: Caller): Promise<void> {
    const encoding = encodingOf(bytes);
    const { world, method } = addressOf(message);
    try {
      if (++this.inFlight > CALLS_IN_FLIGHT)
        throw new CallError('busy', `${CALLS_IN_FLIGHT} calls from NATS are in flight on this node`);
      const params = decodeParams(bytes, encoding, LIMITS);
      if (world !== undefined && (params.world ?? world) !== world)
        throw new CallError('badParams', `world: the subject is that of ${quote(world)}`);
      const isOfWorld = world !== undefined && !('subscription' in params);
      this.reply(message, encoding, {
        result: await this.service.call(method, isOfWorld ? { ...params, world } : params, caller),
      });
    } catch (error) {
      this.reply(message, encoding, { error: toCallError(error, this.log).message });
    } finally {
      this.inFlight--;
    }
  }

  private reply({ reply }: Msg, encoding: Encoding, body: object): void {
    if (reply) this.nats.send(reply, encoding.encode(body));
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
