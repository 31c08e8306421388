import { LIMITS } from '../../../core/limits.js';
import type { WorldEvent } from '../../../protocol/worlds.js';
import type { EventsView } from '../../../sim/world/index.js';
import { eventsForWire } from '../../dispatch/wire.js';
import { EventIndex, type Owner, ownerOf } from './event-index.js';

/** The events that a world's streams have yet to read. It is a copy, because what the world's own log keeps goes into snapshots. */
export class EventFeed {
  lastSeq: number;
  private readonly log: EventsView;
  private events: WorldEvent[] = [];
  /** The owner of each. Rounds go through these again and again, and reading the events' own many shapes is slow. */
  private owners: Owner[] = [];
  private begin = 0;

  constructor(log: EventsView) {
    this.log = log;
    this.lastSeq = log.lastSeq;
  }

  /** The last event that is no longer kept. */
  get forgottenSeq(): number {
    return this.lastSeq - (this.events.length - this.begin);
  }

  /** Copies what is new. It must come before the log forgets anything. */
  catchUp(): void {
    const { log } = this;
    if (log.lastSeq === this.lastSeq) return;
    this.forgetUpTo(log.lastSeq - LIMITS.streamEvents);
    for (const event of eventsForWire(log.read(this.lastSeq, Infinity))) {
      this.events.push(event);
      this.owners.push(ownerOf(event));
    }
    this.lastSeq = log.lastSeq;
  }

  after(seq: number): WorldEvent[] {
    return this.events.slice(this.indexAfter(seq));
  }

  indexOfThoseAfter(seq: number): EventIndex {
    return new EventIndex(this.after(seq), this.owners.slice(this.indexAfter(seq)));
  }

  /** Past `lastSeq`, it also skips those that it has not copied yet. */
  forgetUpTo(seq: number): void {
    if (seq <= this.forgottenSeq) return;
    this.begin = Math.min(this.begin + seq - this.forgottenSeq, this.events.length);
    this.lastSeq = Math.max(this.lastSeq, seq);
    if (2 * this.begin < this.events.length) return;
    this.events = this.events.slice(this.begin);
    this.owners = this.owners.slice(this.begin);
    this.begin = 0;
  }

  private indexAfter(seq: number): number {
    return this.begin + Math.max(0, seq - this.forgottenSeq);
  }
}
