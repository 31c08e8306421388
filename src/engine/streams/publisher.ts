import type { MapTransform } from '../../nav/map-transform.js';
import type { StreamEnd } from '../../protocol/frames.js';
import type { PositionMemory } from '../../protocol/position-buffer.js';
import type { WorldView } from '../../sim/world/index.js';
import { EventFeed } from './event-feed.js';
import { Scratch } from './scratch.js';
import { SharedPositions } from './shared-positions.js';
import { Stagger } from './stagger.js';
import { type Source, Stream, type StreamOptions } from './stream.js';
import type { Subscription } from './subscription.js';

/** The streams of one world. They only read it. */
export class Publisher {
  private readonly world: WorldView;
  private readonly transform: MapTransform;
  private readonly entries = new Map<Subscription, { readonly stream: Stream; readonly phase: number }>();
  private readonly stagger = new Stagger();
  /** Only while there are streams. */
  private source: Source | undefined;
  /** Only while the world is watched. */
  private sharedPositions: SharedPositions | undefined;

  constructor(world: WorldView, transform: MapTransform) {
    this.world = world;
    this.transform = transform;
  }

  get size(): number {
    return this.entries.size;
  }

  add(subscription: Subscription, id: number, options: StreamOptions): Stream {
    const { world, transform } = this;
    this.source ??= { world, transform, feed: new EventFeed(world.events), scratch: new Scratch() };
    this.keepEvents();
    const stream = new Stream(id, this.source, options);
    this.entries.set(subscription, { stream, phase: this.stagger.take(options.period) });
    return stream;
  }

  remove(subscription: Subscription): void {
    const entry = this.entries.get(subscription);
    if (entry === undefined) return;
    this.entries.delete(subscription);
    this.stagger.giveBack(entry.stream.options.period, entry.phase);
    if (this.entries.size === 0) this.source = undefined;
  }

  watch(): PositionMemory {
    this.sharedPositions ??= new SharedPositions(this.world, this.transform);
    return this.sharedPositions.add();
  }

  /** After each tick. */
  publish(): void {
    const { tick } = this.world;
    if (this.sharedPositions?.publish() === false) this.sharedPositions = undefined;
    for (const [subscription, { stream, phase }] of this.entries)
      if (tick % stream.options.period === phase) subscription.due();
    this.keepEvents();
  }

  /** Keeps just the events that some stream has yet to read. It must come before the world forgets any. */
  keepEvents(): void {
    if (this.source === undefined) return;
    const { feed } = this.source;
    let readByAll = this.world.events.lastSeq;
    if (feed.forgottenSeq === readByAll) return;
    for (const { stream } of this.entries.values()) readByAll = Math.min(readByAll, stream.readSeq);
    feed.forgetUpTo(readByAll);
    feed.catchUp();
  }

  endThoseOfLostObservers(): void {
    for (const [subscription, { stream }] of this.entries) {
      const { observer } = stream.options;
      if (observer !== undefined && !this.world.observers.get(observer)) subscription.end('observerRemoved');
    }
  }

  endAll(reason: StreamEnd): void {
    this.sharedPositions?.end(reason);
    for (const subscription of this.entries.keys()) subscription.end(reason);
  }
}
