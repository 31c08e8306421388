import { setTimeout as sleep } from 'node:timers/promises';
import type { Incoming } from '../../server/rpc/message.js';
import { isUnavailable } from '../failures.js';
import { RESEND_MILLISECONDS, type Router } from './router.js';

export interface Sender {
  /** The same for all of one connection's calls, and for no other's in the cluster. */
  readonly id: string;
  readonly isReadOnly: boolean;
}

interface Call {
  readonly message: Incoming;
  /** Whether doing it twice is harmless. */
  readonly isRepeatable: boolean;
  readonly since: number;
  sequence: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

let lastSequence = 0;

/**
 * One connection's calls to one world. They are pipelined, and each names the sequence number before its own, so an
 * owner that has missed a call refuses all later ones. Refused calls are sent again, in order.
 */
export class Channel {
  /** Settles when every call so far has its answer. */
  readonly emptied: Promise<void>;
  private readonly router: Router;
  private readonly sender: Sender;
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
  constructor(router: Router, sender: Sender, world: string, onEmpty: () => void) {
    this.router = router;
    this.sender = sender;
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
    const { router, world, previous, sender } = this;
    const node = this.node as string;
    const { bytes, start, end } = call.message;
    const message = router.peers.isSelf(node) ? call.message : bytes.subarray(start, end);
    const sequence = ++lastSequence;
    call.sequence = sequence;
    this.previous = sequence;
    this.inFlight++;
    router.peers
      .ask(node, 'call', {
        world,
        caller: sender.id,
        isReadOnly: sender.isReadOnly,
        ticket: sequence,
        previous,
        message,
      })
      .then(
        (result) => {
          call.resolve(result);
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
