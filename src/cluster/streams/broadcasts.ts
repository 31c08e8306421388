import { randomBytes, randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CallError } from '../../core/errors.js';
import { DEFAULT_EXPIRE_SECONDS, type EnginePort, wideInteger } from '../../engine/cluster-port/index.js';
import type { Checked, Result } from '../../protocol/calls.js';
import { encode } from '../../protocol/codec.js';
import type { SubscriptionInfo } from '../../protocol/streams.js';
import type { ClusterContext } from '../context.js';
import { RETRY_MILLISECONDS } from '../failures.js';
import { nodeInboxOf } from '../nats-client.js';
import type { Ownership } from '../ownership/ownership.js';
import type { StreamControl } from '../routing/operations.js';
import { NO_RESPONDERS } from '../routing/peers.js';
import { Outbox } from './outbox.js';

/** Above the ids that count up, and below the secret ones. */
export const BROADCAST_IDS = [2 ** 46, 2 ** 47] as const;

interface Broadcast {
  readonly id: number;
  readonly ownership: Ownership;
  readonly params: Checked<'subscribe'>;
  readonly outbox: Outbox;
  readonly info: SubscriptionInfo;
  /** The latest frame that NATS said nobody was listening to, and when the run of such frames began. */
  unheard: { number: number; since: number };
}

/** The streams that are published to subjects. They are in the records, so each owner of a world takes them up. */
export class Broadcasts {
  private readonly cluster: ClusterContext;
  private readonly engine: EnginePort;
  private readonly broadcasts = new Map<number, Broadcast>();
  private readonly inbox: string;

  constructor(cluster: ClusterContext, engine: EnginePort) {
    const { nats } = cluster.resources;
    this.cluster = cluster;
    this.engine = engine;
    this.inbox = `${nodeInboxOf(nats.cluster)}.${randomBytes(8).toString('hex')}`;
    nats.listen(`${this.inbox}.*.*`, {
      take: (_, { subject, headers }) => {
        const [id, number] = subject.split('.').slice(-2).map(Number);
        if (headers?.code === NO_RESPONDERS) this.noteUnheard(id, number);
      },
      refuse: () => {},
    });
  }

  async open(ownership: Ownership, params: Checked<'subscribe'>): Promise<SubscriptionInfo> {
    if (params.push === false)
      throw new CallError('badParams', 'push: a stream with a subject is published, not pulled');
    const broadcast = await this.subscribe(randomInt(...BROADCAST_IDS), ownership, params);
    const { id, info, outbox } = broadcast;
    const record = { worldId: ownership.stored.id, params: { ...params, after: undefined } };
    await this.cluster.directory.create('stream', String(id), record).catch((error) => {
      outbox.close();
      throw error;
    });
    void this.publishAll(broadcast);
    return { ...info, subscription: wideInteger(id), expireSeconds: params.expireSeconds ?? DEFAULT_EXPIRE_SECONDS };
  }

  /** For a world whose clock has not started. One that can no longer be opened, for want of its observer, ends. */
  async resume(ownership: Ownership): Promise<void> {
    for (const [id, { value }] of [...this.cluster.directory.all('stream')]) {
      if (value.worldId !== ownership.stored.id) continue;
      await this.subscribe(Number(id), ownership, value.params).then(
        (broadcast) => void this.publishAll(broadcast),
        () => this.forget(Number(id)),
      );
    }
  }

  async control(id: number, method: StreamControl): Promise<Result<StreamControl>> {
    const broadcast = this.broadcasts.get(id);
    if (broadcast === undefined) throw new CallError('unknownSubscription', `there is no subscription ${id}`);
    await this.engine.call(method, { subscription: broadcast.info.subscription });
    return {};
  }

  private async subscribe(id: number, ownership: Ownership, params: Checked<'subscribe'>): Promise<Broadcast> {
    const outbox = new Outbox();
    const own = { ...params, subject: undefined, expireSeconds: undefined };
    const info = (await this.engine.call('subscribe', own, { reader: outbox })) as SubscriptionInfo;
    return { id, ownership, params, outbox, info, unheard: { number: -1, since: 0 } };
  }

  private async publishAll(broadcast: Broadcast): Promise<void> {
    const { id, ownership, params, outbox } = broadcast;
    const { nats } = this.cluster.resources;
    this.broadcasts.set(id, broadcast);
    for (let isOver = false; !isOver; ) {
      const frames = await outbox.take();
      if (frames.length === 0 || !(await isCommitted(ownership))) break;
      for (const frame of frames) {
        const hasMoved = frame.ended === 'worldDestroyed' && !ownership.isDestroyed;
        const shown = { ...frame, subscription: wideInteger(id), ended: hasMoved ? null : frame.ended };
        // The reply subject is for NATS, which says there if nobody listens.
        nats.send(`${nats.cluster}.frames.${params.subject}`, encode(shown), `${this.inbox}.${id}.${frame.number}`);
        isOver = frame.ended !== null;
        if (shown.ended !== null) void this.forget(id);
      }
    }
    outbox.close();
    if (this.broadcasts.get(id) === broadcast) this.broadcasts.delete(id);
  }

  private noteUnheard(id: number, number: number): void {
    const broadcast = this.broadcasts.get(id);
    if (broadcast === undefined) return;
    const now = performance.now();
    const since = number <= broadcast.unheard.number + 1 ? broadcast.unheard.since : now;
    broadcast.unheard = { number, since };
    if (now - since > 1000 * (broadcast.params.expireSeconds ?? DEFAULT_EXPIRE_SECONDS))
      this.control(id, 'unsubscribe').catch(() => {});
  }

  /** If it fails, the next owner takes the stream up again, and it expires. */
  private async forget(id: number): Promise<void> {
    await this.cluster.directory.remove('stream', String(id)).catch(() => {});
  }
}

/** Waits out an outage. Resolves with false if the world was lost. */
async function isCommitted(ownership: Ownership): Promise<boolean> {
  while (ownership.state !== 'lost') {
    try {
      await ownership.commit();
      return true;
    } catch {
      await sleep(RETRY_MILLISECONDS, undefined, { ref: false });
    }
  }
  return false;
}
