import type { Result } from '../protocol/calls.js';
import type { PlainFrame, StreamEnd, StreamFrame } from '../protocol/frames.js';
import type { SubscriptionInfo } from '../protocol/streams.js';
import type { Client } from './client.js';
import { MarchfieldError } from './errors.js';
import { Mirror } from './mirror.js';

/** Called for each frame, once the mirror shows it. */
export type FrameListener = (frame: PlainFrame, subscription: Subscription) => void;

/** A mirror that its client keeps up. */
export class Subscription extends Mirror {
  readonly id: number;
  readonly info: SubscriptionInfo;
  /** Resolves when no more frames will come, with the reason. */
  readonly closed: Promise<StreamEnd | 'expired' | 'disconnected'>;
  readonly #client: Client;
  readonly #listener: FrameListener | undefined;
  readonly #keyframeWaiters: (() => void)[] = [];
  #isClosed = false;
  #resolveClosed!: (reason: Awaited<Subscription['closed']>) => void;

  /** Made by `Client.subscribe`. */
  constructor(client: Client, info: SubscriptionInfo, listener: FrameListener | undefined) {
    super();
    this.id = info.subscription;
    this.info = info;
    this.#client = client;
    this.#listener = listener;
    this.closed = new Promise((resolve) => {
      this.#resolveClosed = resolve;
    });
  }

  override apply(given: StreamFrame): PlainFrame {
    const frame = super.apply(given);
    if (frame.keyframe) this.#wakeWaiters();
    if (frame.ended !== null) this.markClosed(frame.ended);
    this.#listener?.(frame, this);
    return frame;
  }

  /** Brings a mirror that is not pushed up to date. */
  async pull(): Promise<PlainFrame> {
    return this.apply(await this.#ask('frames.pull'));
  }

  /** Resolves when a keyframe has replaced what the mirror held, or the stream has ended. */
  async keyframe(): Promise<void> {
    if (this.info.push) await Promise.all([this.nextKeyframe(), this.#ask('frames.keyframe')]);
    else await Promise.all([this.#ask('frames.keyframe'), this.pull()]);
  }

  /** Resolves after the last frame. It does nothing if the stream has ended. */
  async unsubscribe(): Promise<void> {
    if (this.#isClosed) return;
    try {
      await this.#client.call('unsubscribe', { subscription: this.id });
    } catch (error) {
      if (!isUnknown(error)) throw error;
    }
    if (!this.info.push) this.markClosed('unsubscribed');
    await this.closed;
  }

  /** Waits as `keyframe` does, without asking for one. */
  nextKeyframe(): Promise<void> {
    return this.#isClosed ? Promise.resolve() : new Promise((resolve) => this.#keyframeWaiters.push(resolve));
  }

  /** For its client. */
  markClosed(reason: Awaited<Subscription['closed']>): void {
    this.#isClosed = true;
    this.#wakeWaiters();
    this.#resolveClosed(reason);
  }

  async #ask<Name extends 'frames.pull' | 'frames.keyframe'>(method: Name): Promise<Result<Name>> {
    try {
      return (await this.#client.call<'frames.pull' | 'frames.keyframe'>(method, {
        subscription: this.id,
      })) as Result<Name>;
    } catch (error) {
      if (isUnknown(error) && !this.info.push)
        this.markClosed(this.info.expireSeconds === null ? 'unsubscribed' : 'expired');
      throw error;
    }
  }

  #wakeWaiters(): void {
    for (const wake of this.#keyframeWaiters.splice(0)) wake();
  }
}

function isUnknown(error: unknown): boolean {
  return error instanceof MarchfieldError && error.code === 'unknownSubscription';
}
