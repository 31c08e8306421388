import { randomBytes } from 'node:crypto';
import type { Msg, Subscription } from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { CallError, type ErrorCode } from '../../core/errors.js';
import { nowOrSliced, runSliced } from '../../engine/cluster-port/index.js';
import { type Decoder, encode, WITH_BIG_INTS, WITH_NUMBERS } from '../../protocol/codec.js';
import { Encoded } from '../../protocol/encoded.js';
import { decodeInSteps, encodeWholeInSteps, isLong, LONG } from '../../protocol/long-values.js';
import { toCallError } from '../../server/service.js';
import { NotHere, unavailable } from '../failures.js';
import { type NatsClient, nodeInboxOf } from '../nats-client.js';
import type { Lease } from '../ownership/lease.js';
import type { Operations } from './operations.js';

/** What NATS itself answers when nobody is subscribed. */
export const NO_RESPONDERS = 503;
const NOT_HERE = 'notHere';
const STILL_WORKING = Buffer.alloc(0);

type Name = keyof Operations;
/** Their agents or their snapshot lie too deep for `isLong` to see. */
const CARRYING_AGENTS: readonly Name[] = ['arrive', 'make'];

export type Request<Each extends Name> = Parameters<Operations[Each]>[0];
export type Answer<Each extends Name> = Awaited<ReturnType<Operations[Each]>>;

interface PendingRequest {
  readonly node: string;
  silentHeartbeats: number;
  resolve(answer: never): void;
  reject(error: unknown): void;
}

/** Requests between nodes. They have no timeout, since the peer sends a keep-alive on each heartbeat. */
export class Peers {
  /** What this node does for others, and for itself. */
  operations!: Operations;
  private readonly nats: NatsClient;
  private readonly lease: Lease;
  private readonly log: Logger;
  private readonly inbox: string;
  private readonly pending = new Map<number, PendingRequest>();
  /** The requests in progress by reply subject, and whether each was already there at the last heartbeat. */
  private readonly working = new Map<string, boolean>();
  private lastNumber = 0;
  private subscription: Subscription | undefined;

  constructor(nats: NatsClient, lease: Lease, log: Logger) {
    this.nats = nats;
    this.lease = lease;
    this.log = log;
    this.inbox = `${nodeInboxOf(nats.cluster)}.${randomBytes(8).toString('hex')}.`;
    nats.listen(`${this.inbox}*`, {
      take: (bytes, message) => this.takeReply(bytes, message),
      notePart: (message) => this.takeReply(STILL_WORKING, message),
      refuse: (_, message) => this.pendingFor(message)?.reject(unavailable('a part of the reply was lost')),
    });
  }

  /** Subscribes under the node's current id. */
  listen(): void {
    this.subscription?.unsubscribe();
    this.subscription = this.nats.listen(this.subjectOf(this.lease.node), {
      repliesTo: (subject) => subject.startsWith(`${nodeInboxOf(this.nats.cluster)}.`),
      take: (bytes, { reply = '' }) => void this.serve(bytes, reply),
      notePart: ({ reply = '' }) => this.nats.send(reply, STILL_WORKING),
      refuse: (_, { reply = '' }) => this.nats.send(reply, encode([NOT_HERE, 'a part of the request was lost'])),
    });
  }

  isSelf(node: string): boolean {
    return node === this.lease.node;
  }

  /** Requests to one node begin in the order asked, except that a long one may be overtaken. */
  ask<Each extends Name>(node: string, name: Each, request: Request<Each>): Promise<Answer<Each>> {
    const { nats, pending } = this;
    if (this.isSelf(node)) return nats.guard(() => this.perform(name, request as never)) as Promise<Answer<Each>>;
    const number = ++this.lastNumber;
    const [subject, reply] = [this.subjectOf(node), this.inbox + number];
    const send = async (): Promise<Answer<Each>> => {
      const isSliced = CARRYING_AGENTS.includes(name) || isLong(request);
      const bytes = isSliced ? await runSliced(encodeWholeInSteps([name, request])) : encode([name, request]);
      return new Promise<Answer<Each>>((resolve, reject) => {
        pending.set(number, { node, silentHeartbeats: 0, resolve, reject });
        if (isSliced) runSliced(nats.sendInSteps(subject, bytes, reply)).catch(reject);
        else nats.send(subject, bytes, reply);
      });
    };
    return nats.guard(send).finally(() => pending.delete(number));
  }

  /** Silence is counted in heartbeats, not wall time, so that a stall of this node is not blamed on a peer. */
  onHeartbeat(): void {
    const { lease, working } = this;
    for (const [reply, isOld] of working) {
      if (isOld) this.nats.send(reply, STILL_WORKING);
      else working.set(reply, true);
    }
    for (const each of this.pending.values()) {
      if (++each.silentHeartbeats * lease.heartbeatMilliseconds > 1000 * lease.seconds)
        each.reject(unavailable(`node ${each.node} has stopped answering`));
    }
  }

  private subjectOf(node: string): string {
    return `${this.nats.cluster}.peer.${node}`;
  }

  private async perform(name: Name, request: never): Promise<unknown> {
    try {
      return await this.operations[name](request);
    } catch (error) {
      throw toCallError(error, this.log);
    }
  }

  private async serve(asked: Buffer, reply: string): Promise<void> {
    this.working.set(reply, false);
    let bytes: Uint8Array;
    try {
      const decoded = decodeBetweenNodes(asked, WITH_NUMBERS);
      const [name, request] = (decoded instanceof Promise ? await decoded : decoded) as [Name, never];
      const answer = await this.perform(name, request);
      bytes = isLongAnswer(answer)
        ? await runSliced(encodeWholeInSteps([null, { ...answer }]))
        : encode([null, answer]);
    } catch (cause) {
      const error = toCallError(cause, this.log);
      bytes = encode([error instanceof NotHere ? NOT_HERE : error.code, error.detail]);
    }
    this.working.delete(reply);
    await runSliced(this.nats.sendInSteps(reply, bytes));
  }

  private pendingFor({ subject }: Msg): PendingRequest | undefined {
    return this.pending.get(Number(subject.slice(this.inbox.length)));
  }

  private takeReply(bytes: Buffer, message: Msg): void {
    const pending = this.pendingFor(message);
    if (pending === undefined) return;
    pending.silentHeartbeats = 0;
    if (message.headers?.code === NO_RESPONDERS) pending.reject(new NotHere(`node ${pending.node} is not connected`));
    if (bytes.length === 0) return;
    // It has come whole, so the time that it takes to decode is not the peer's silence.
    pending.silentHeartbeats = -Infinity;
    const settle = (decoded: unknown): void => {
      const [code, value] = decoded as [ErrorCode | typeof NOT_HERE | null, never];
      if (code === null) pending.resolve(value);
      else pending.reject(code === NOT_HERE ? new NotHere(value) : new CallError(code, value));
    };
    const decoded = decodeBetweenNodes(bytes, WITH_BIG_INTS);
    if (decoded instanceof Promise) decoded.then(settle, pending.reject);
    else settle(decoded);
  }
}

/** Gives a promise unless one time slice is enough, as it is for a forwarded call, whose bulk is one bin. */
function decodeBetweenNodes(bytes: Buffer, decoder: Decoder): unknown {
  return bytes.length > LONG.bytes ? nowOrSliced(decodeInSteps(bytes, decoder)) : decoder.one(bytes);
}

function isLongAnswer(answer: unknown): answer is object {
  return answer instanceof Encoded ? answer.length > LONG.bytes : isLong(answer);
}
