import { addToList } from '../../core/lists.js';
import type { MapTransform } from '../../nav/map-transform.js';
import type { StreamEnd } from '../../protocol/frames.js';
import type { PositionMemory } from '../../protocol/position-buffer.js';
import type { WorldView } from '../../sim/world/index.js';
import { Arena } from './arena.js';
import { EventFeed } from './events/event-feed.js';
import { Outlet } from './outlet.js';
import type { Reader } from './reader.js';
import { Round } from './round.js';
import type { Scene } from './scene.js';
import { SharedPositions } from './shared-positions.js';
import { Stagger } from './stagger.js';
import { type Source, Stream, type StreamOptions } from './stream.js';
import type { Subscription } from './subscription.js';

interface Entry {
  readonly stream: Stream;
  readonly period: number;
  readonly phase: number;
  /** Once it is pushed. */
  outlet: Outlet | undefined;
}

/** The streams of one world. They only read it. */
export class Publisher {
  private readonly world: WorldView;
  private readonly scene: Scene;
  private readonly entries = new Map<Subscription, Entry>();
  private readonly outlets = new WeakMap<Reader, Outlet>();
  private readonly stagger = new Stagger();
  /** Only while there are streams. */
  private source: Source | undefined;
  /** Only while the world is watched. */
  private sharedPositions: SharedPositions | undefined;

  constructor(world: WorldView, transform: MapTransform) {
    this.world = world;
    this.scene = { world, transform, arena: new Arena() };
  }

  get size(): number {
    return this.entries.size;
  }

  /** The shared memory that is garbage once the world has gone. */
  get sharedBytes(): number {
    return this.scene.arena.allocatedBytes;
  }

  add(subscription: Subscription, id: number, options: StreamOptions): Stream {
    this.source ??= { ...this.scene, feed: new EventFeed(this.world.events), deferredMilliseconds: 0 };
    this.keepEvents();
    const stream = new Stream(id, this.source, options);
    const { period } = options;
    this.entries.set(subscription, { stream, period, phase: this.stagger.take(period), outlet: undefined });
    return stream;
  }

  remove(subscription: Subscription): void {
    const entry = this.entries.get(subscription);
    if (entry === undefined) return;
    const { stream, period, phase, outlet } = entry;
    this.entries.delete(subscription);
    this.stagger.giveBack(period, phase);
    outlet?.forget(stream);
    stream.view?.dispose();
    if (this.entries.size === 0) this.source = undefined;
  }

  startPushing(subscription: Subscription, reader: Reader): void {
    const outlet = this.outlets.get(reader) ?? new Outlet(reader);
    this.outlets.set(reader, outlet);
    (this.entries.get(subscription) as Entry).outlet = outlet;
    this.pushNow(subscription);
  }

  /** Sends a frame between ticks, or as soon as the reader can take one. */
  pushNow(subscription: Subscription): void {
    const { stream, outlet } = this.entries.get(subscription) as Entry;
    if (outlet?.admit(stream)) this.runRound(new Map([[outlet, [stream]]]), [], undefined);
  }

  /** It shows the present at once. */
  watch(): PositionMemory {
    this.sharedPositions ??= new SharedPositions(this.scene);
    const memory = this.sharedPositions.add();
    this.runRound(new Map(), [], this.sharedPositions);
    return memory;
  }

  /** After each tick. */
  publish(): void {
    if (this.sharedPositions?.dropEnded() === false) {
      this.sharedPositions.view.dispose();
      this.sharedPositions = undefined;
    }
    if (this.entries.size === 0 && this.sharedPositions === undefined) return;
    const { tick } = this.world;
    const due = new Map<Outlet, Stream[]>();
    const skipped: Stream[] = [];
    for (const { stream, period, phase, outlet } of this.entries.values()) {
      if (tick % period !== phase) continue;
      if (outlet?.admit(stream)) addToList(due, outlet, stream);
      else if (stream.hasRadii) skipped.push(stream);
    }
    if (due.size > 0 || skipped.length > 0 || this.sharedPositions) this.runRound(due, skipped, this.sharedPositions);
    this.keepEvents();
  }

  /** The time spent on frames that had waited for their readers, since this was last asked. */
  takeDeferredMilliseconds(): number {
    const { source } = this;
    if (source === undefined) return 0;
    const { deferredMilliseconds } = source;
    source.deferredMilliseconds = 0;
    return deferredMilliseconds;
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

  /** Those whose observer, or whose team's fog, is gone. */
  endThoseOfLostSubjects(): void {
    for (const [subscription, { stream }] of this.entries) {
      const { observer, fog } = stream.options;
      if (observer !== undefined && !this.world.observers.get(observer)) subscription.end('observerRemoved');
      if (fog !== undefined && this.world.fog.get(fog.team) !== fog) subscription.end('fogRemoved');
    }
  }

  endAll(reason: StreamEnd): void {
    this.sharedPositions?.end(reason);
    for (const subscription of this.entries.keys()) subscription.end(reason);
  }

  private runRound(due: Map<Outlet, Stream[]>, skipped: Stream[], positions: SharedPositions | undefined): void {
    const framed: Stream[] = [];
    for (const streams of due.values()) for (const stream of streams) framed.push(stream);
    const round = new Round(this.scene, framed, skipped, positions?.view);
    const pending = [...due].map(([outlet, streams]) => ({ outlet, take: outlet.frame(round, streams) }));
    const columns = positions && round.addWhole(positions.view);
    round.pack();
    if (columns) positions.write(columns());
    // All are taken before any is sent, since sending may begin another round.
    const made = pending.map(({ outlet, take }) => ({ outlet, parcels: take() }));
    for (const { outlet, parcels } of made) outlet.send(parcels);
  }
}
