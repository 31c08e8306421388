// Who has whom in range, as the world's events tell.
import type { Scene } from '../model/scene.js';
import type { Rpc } from './rpc.js';

/** How far back it looks for the fights that began before it did. */
const EARLIER_EVENTS = 5000;

/** It reads a stream of its own, since `events.read` lacks the events that a game's `world.step` has taken. */
export class FightReader {
  readonly #rpc: Rpc;
  readonly #scene: Scene;
  #subscription: number | undefined;

  constructor(rpc: Rpc, scene: Scene) {
    this.#rpc = rpc;
    this.#scene = scene;
  }

  /** `latest` is the `seq` of the world's latest event. */
  async read(latest: number): Promise<void> {
    const { world, targets } = this.#scene;
    const stream = { world, agents: false, push: false, after: Math.max(0, latest - EARLIER_EVENTS) };
    this.#subscription ??= (await this.#rpc.call('subscribe', { ...stream, events: 'all' })).subscription;
    const { events, missed } = await this.#rpc.call('frames.pull', { subscription: this.#subscription });
    // The end of a fight may be among those that were missed.
    if (missed > 0) targets.clear();
    for (const event of events) {
      if (event.type === 'inRange' && !event.isObstacle) targets.set(event.agent, event.target);
      else if (event.type === 'outOfRange' || event.type === 'done') targets.delete(event.agent);
    }
  }

  stop(): void {
    if (this.#subscription !== undefined) this.#rpc.unsubscribe(this.#subscription);
    this.#subscription = undefined;
    this.#scene.targets.clear();
  }
}
