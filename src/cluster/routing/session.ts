import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Caller, CallQueues } from '../../engine/cluster-port/index.js';
import { Encoded, type EncodingName } from '../../protocol/encoded.js';
import type { Incoming } from '../../server/rpc/message.js';
import { isUnavailable } from '../failures.js';
import { RESEND_MILLISECONDS, type Router } from './router.js';

interface Call {
  readonly message: Incoming;
  /** Whether doing it twice is harmless. */
  readonly isRepeatable: boolean;
  readonly since: number;
  sequence: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/**
 * One connection's calls to one world. They are pipelined, and each names the sequence number before its own, so an
 * owner that has missed a call refuses all later ones. Refused calls are sent again, in order.
 */
class Channel {
  /** Settles when every call so far has its answer. */
  readonly emptied: Promise<void>;
  private readonly router: Router;
  private readonly session: Session;
  private readonly world: string;
  private waiting: Call[] = [];
  private returned: Call[] = [];
  private inFlight = 0;
  private previous = 0;
  private node: string | undefined;
  /** `probing` sends one call at a time, so that a long queue is not sent over and over to a node that is not ready. */
  private state: 'flowing' | 'broken' | 'probing';
  private readonly onEmpty: () => void;
  private noteEmptied!: () => void;

  /** The channel is of no more use after `onEmpty`. */
  constructor(router: Router, session: Session, world: string, onEmpty: () => void) {
    this.router = router;
    this.session = session;
    this.world = world;
    this.onEmpty = onEmpty;
    this.emptied = new Promise((resolve) => {
      this.noteEmptied = resolve;
    });
    this.node = router.nodeOf(world);
    this.state = this.node === undefined ? 'broken' : 'flowing';
    if (this.node === undefined) void this.findOwner();
  }

  send(message: Incoming, isRepeatable: boolean): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const call = { message, isRepeatable, since: performance.now(), sequence: 0, resolve, reject };
      if (this.state === 'flowing') this.dispatch(call);
      else this.waiting.push(call);
    });
  }

  private dispatch(call: Call): void {
    const { router, world, previous, session } = this;
    const node = this.node as string;
    const { bytes, start, end } = call.message;
    const message = router.peers.isSelf(node) ? call.message : bytes.subarray(start, end);
    const sequence = ++session.lastSequence;
    call.sequence = sequence;
    this.previous = sequence;
    this.inFlight++;
    router.peers
      .ask(node, 'call', {
        world,
        caller: session.id,
        isReadOnly: session.isReadOnly,
        encoding: session.encoding,
        ticket: sequence,
        previous,
        message,
      })
      .then(
        (result) => {
          call.resolve(Encoded.revive(result));
          this.noteAnswer();
        },
        (error) => {
          if (isUnavailable(error)) this.state = 'broken';
          if (router.mayRetry(error, call.isRepeatable, call.since)) this.returned.push(call);
          else call.reject(error);
          this.noteAnswer();
        },
      );
  }

  private noteAnswer(): void {
    if (--this.inFlight > 0) return;
    this.previous = 0;
    this.waiting = this.returned.sort((first, second) => first.sequence - second.sequence).concat(this.waiting);
    this.returned = [];
    if (this.waiting.length === 0) this.end();
    else if (this.state === 'broken') void sleep(RESEND_MILLISECONDS).then(() => this.findOwner());
    else {
      this.state = 'flowing';
      for (const call of this.waiting.splice(0)) this.dispatch(call);
    }
  }

  private async findOwner(): Promise<void> {
    try {
      this.node = (await this.router.locate(this.world)).node;
      this.state = 'probing';
      this.dispatch(this.waiting.shift() as Call);
    } catch (error) {
      for (const { reject } of this.waiting.splice(0)) reject(error);
      this.end();
    }
  }

  private end(): void {
    this.onEmpty();
    this.noteEmptied();
  }
}

/** What keeps one connection's calls in order, whichever nodes they go to. */
export class Session {
  /** The same for all of one connection's calls, and for no other's in the cluster. */
  readonly id = randomBytes(8).toString('hex');
  readonly isReadOnly: boolean;
  readonly encoding: EncodingName | undefined;
  readonly queues = new CallQueues();
  lastSequence = 0;
  private readonly router: Router;
  private readonly channels = new Map<string, Channel>();

  constructor(router: Router, { isReadOnly = false, encoding }: Caller) {
    this.router = router;
    this.isReadOnly = isReadOnly;
    this.encoding = encoding;
  }

  channelTo(world: string): Channel {
    const { channels } = this;
    const channel = channels.get(world) ?? new Channel(this.router, this, world, () => channels.delete(world));
    channels.set(world, channel);
    return channel;
  }

  /** The caller must hold the worlds' queues, so that no more calls join. */
  async answeredBy(worlds: readonly string[]): Promise<void> {
    for (const world of worlds) await this.channels.get(world)?.emptied;
  }
}
