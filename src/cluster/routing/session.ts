import { randomBytes } from 'node:crypto';
import { type Caller, CallQueues } from '../../engine/cluster-port/index.js';
import { Channel, type Sender } from './channel.js';
import type { Router } from './router.js';

/** What keeps one connection's calls in order, whichever nodes they go to. */
export class Session implements Sender {
  readonly id = randomBytes(8).toString('hex');
  readonly isReadOnly: boolean;
  readonly queues = new CallQueues();
  private readonly router: Router;
  private readonly channels = new Map<string, Channel>();

  constructor(router: Router, { isReadOnly = false }: Caller) {
    this.router = router;
    this.isReadOnly = isReadOnly;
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
