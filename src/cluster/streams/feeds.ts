import { LIMITS } from '../../core/limits.js';
import { type Caller, type EnginePort, unknownName } from '../../engine/cluster-port/index.js';
import type { StreamFrame } from '../../protocol/frames.js';
import type { SubscriptionInfo } from '../../protocol/streams.js';
import { NotHere } from '../failures.js';
import type { Ownership } from '../ownership/ownership.js';
import type { OpenFeedRequest, StreamControl } from '../routing/operations.js';
import type { Answer } from '../routing/peers.js';
import type { Directory } from '../storage/directory.js';
import { Outbox } from './outbox.js';

interface Feed {
  readonly ownership: Ownership;
  readonly outbox: Outbox;
  readonly caller: Caller;
  readonly info: SubscriptionInfo;
  readonly reader: string;
  readAt: number;
}

/** The owner's end of the streams that nodes relay to their clients. */
export class Feeds {
  private readonly engine: EnginePort;
  private readonly feeds = new Map<string, Feed>();

  constructor(engine: EnginePort) {
    this.engine = engine;
  }

  open(
    ownership: Ownership,
    { key, reader, isReadOnly, params, worldId }: OpenFeedRequest,
  ): Promise<Answer<'openFeed'>> {
    const { hosted, stored } = ownership;
    if (worldId && worldId !== hosted.id) throw unknownName('world', hosted.name);
    const outbox = new Outbox();
    const caller = { reader: outbox, isReadOnly };
    const cursor = hosted.lastEventSeq;
    // NATS may have lost its last messages with its power.
    const after = worldId ? Math.min(params.after ?? cursor, cursor) : params.after;
    return ownership.answer(async () => {
      const info = (await this.engine.call('subscribe', { ...params, after }, caller)) as SubscriptionInfo;
      this.close(key);
      this.feeds.set(key, { ownership, outbox, caller, info, reader, readAt: performance.now() });
      return { info, node: stored.node, worldId: hosted.id, cursor: after ?? cursor };
    });
  }

  async read(key: string): Promise<Answer<'readFeed'>> {
    const feed = this.find(key);
    const { ownership, outbox, caller, info } = feed;
    feed.readAt = performance.now();
    try {
      const frames = info.push
        ? await outbox.take()
        : [(await this.engine.call('frames.pull', { subscription: info.subscription }, caller)) as StreamFrame];
      await ownership.commit();
      const last = frames.at(-1);
      if (last?.ended) this.close(key);
      // Whether it is gone for good shows when the reader looks for its next owner.
      const hasMoved = last?.ended === 'worldDestroyed';
      return { frames: hasMoved ? frames.with(-1, { ...last, ended: null }) : frames, hasMoved };
    } catch (error) {
      this.close(key);
      throw error;
    }
  }

  async control(key: string, method: StreamControl | 'close'): Promise<void> {
    const { info, caller } = this.find(key);
    if (method === 'close') this.close(key);
    else await this.engine.call(method, { subscription: info.subscription }, caller);
  }

  /** Closes those whose readers have gone. One that is wrongly taken for gone opens another. */
  prune(directory: Directory): void {
    const oldest = performance.now() - 1000 * LIMITS.streamIdleSeconds;
    for (const [key, { reader, readAt }] of this.feeds)
      if (readAt < oldest || !directory.find('node', reader)) this.close(key);
  }

  private find(key: string): Feed {
    const feed = this.feeds.get(key);
    if (feed === undefined) throw new NotHere('the stream has ended on this node');
    return feed;
  }

  private close(key: string): void {
    this.feeds.get(key)?.outbox.close();
    this.feeds.delete(key);
  }
}
