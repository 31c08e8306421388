import { randomBytes, randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CallError } from '../../core/errors.js';
import { wideInteger } from '../../engine/dispatch/wire.js';
import type { Engine } from '../../engine/engine.js';
import { DEFAULT_EXPIRE_SECONDS } from '../../engine/handlers/streams.js';
import type { Checked, Result } from '../../protocol/calls.js';
import { encode } from '../../protocol/codec.js';
import type { SubscriptionInfo } from '../../protocol/streams.js';
import type { Commons } from '../commons.js';
import { MILLISECONDS_BETWEEN_TRIES } from '../failures.js';
import { nodeInboxOf } from '../link.js';
import type { Tenure } from '../ownership/ownership.js';
import type { StreamControl } from '../routing/operations.js';
import { Outbox } from '../routing/outbox.js';
import { NO_RESPONDERS } from '../routing/peers.js';

/** Above the ids that count up, and below the secret ones. */
export const BROADCAST_IDS = [2 ** 46, 2 ** 47] as const;

interface Broadcast {
  readonly id: number;
  readonly tenure: Tenure;
  readonly params: Checked<'subscribe'>;
  readonly outbox: Outbox;
  readonly info: SubscriptionInfo;
  /** The latest frame that NATS said nobody was listening to, and when the run of such frames began. */
  unheard: { number: number; since: number };
}

/** The streams that are published to subjects. They are in the records, so each owner of a world takes them up. */
export class Broadcasts {
  private readonly commons: Commons;
  private readonly engine: Engine;
  private readonly broadcasts = new Map<number, Broadcast>();
  private readonly inbox: string;

  constructor(commons: Commons, engine: Engine) {
    const { link } = commons.resources;
    this.commons = commons;
    this.engine = engine;
    this.inbox = `${nodeInboxOf(link.cluster)}.${randomBytes(8).toString('hex')}`;
    link.listen(`${this.inbox}.*.*`, {
      take: (_, { subject, headers }) => {
        const [id, number] = subject.split('.').slice(-2).map(Number);
        if (headers?.code === NO_RESPONDERS) this.noteUnheard(id, number);
      },
      refuse: () => {},
    });
  }

  async open(tenure: Tenure, params: Checked<'subscribe'>): Promise<SubscriptionInfo> {
    if (params.push === false)
      throw new CallError('badParams', 'push: a stream with a subject is published, not pulled');
    const broadcast = await this.subscribe(randomInt(...BROADCAST_IDS), tenure, params);
    const { id, info, outbox } = broadcast;
    const record = { worldId: tenure.stored.id, params: { ...params, after: undefined } };
    await this.commons.directory.create('stream', String(id), record).catch((error) => {
      outbox.close();
      throw error;
    });
    void this.publishAll(broadcast);
    return { ...info, subscription: wideInteger(id), expireSeconds: params.expireSeconds ?? DEFAULT_EXPIRE_SECONDS };
  }

  /** For a world whose clock has not started. One that can no longer be opened, for want of its observer, ends. */
  async resume(tenure: Tenure): Promise<void> {
    for (const [id, { value }] of [...this.commons.directory.all('stream')]) {
      if (value.worldId !== tenure.stored.id) continue;
      await this.subscribe(Number(id), tenure, value.params).then(
        (broadcast) => void this.publishAll(broadcast),
        () => this.forget(Number(id)),
      );
    }
  }

  async steer(id: number, method: StreamControl): Promise<Result<StreamControl>> {
    const broadcast = this.broadcasts.get(id);
    if (broadcast === undefined) throw new CallError('unknownSubscription', `there is no subscription ${id}`);
    await this.engine.call(method, { subscription: broadcast.info.subscription });
    return {};
  }

  private async subscribe(id: number, tenure: Tenure, params: Checked<'subscribe'>): Promise<Broadcast> {
    const outbox = new Outbox();
    const own = { ...params, subject: undefined, expireSeconds: undefined };
    const info = (await this.engine.call('subscribe', own, { reader: outbox })) as SubscriptionInfo;
    return { id, tenure, params, outbox, info, unheard: { number: -1, since: 0 } };
  }

  private async publishAll(broadcast: Broadcast): Promise<void> {
    const { id, tenure, params, outbox } = broadcast;
    const { link } = this.commons.resources;
    this.broadcasts.set(id, broadcast);
    for (let isOver = false; !isOver; ) {
      const frames = await outbox.take();
      if (frames.length === 0 || !(await isCommitted(tenure))) break;
      for (const frame of frames) {
        const hasMoved = frame.ended === 'worldDestroyed' && !tenure.isDestroyed;
        const shown = { ...frame, subscription: wideInteger(id), ended: hasMoved ? null : frame.ended };
        // The reply subject is for NATS, which says there if nobody listens.
        link.send(`${link.cluster}.frames.${params.subject}`, encode(shown), `${this.inbox}.${id}.${frame.number}`);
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
      this.steer(id, 'unsubscribe').catch(() => {});
  }

  /** If it fails, the next owner takes the stream up again, and it expires. */
  private async forget(id: number): Promise<void> {
    await this.commons.directory.remove('stream', String(id)).catch(() => {});
  }
}

/** Waits out an outage. Resolves with false if the world was lost. */
async function isCommitted(tenure: Tenure): Promise<boolean> {
  while (tenure.state !== 'lost') {
    try {
      await tenure.commit();
      return true;
    } catch {
      await sleep(MILLISECONDS_BETWEEN_TRIES, undefined, { ref: false });
    }
  }
  return false;
}
