import { LIMITS } from '../../../core/limits.js';
import type { WorldEvent } from '../../../protocol/worlds.js';
import type { EventsView } from '../../../sim/world/index.js';
import { eventsForWire } from '../../dispatch/wire.js';
import type { EventFeed } from './event-feed.js';
import type { EventFilter } from './event-filter.js';
import type { EventIndex } from './event-index.js';

/** One stream's place in the feed. With a filter it takes only the events of agents and groups in view. */
export class EventCursor {
  /** The last event that it has no more need of. */
  seq: number;
  private readonly feed: EventFeed;
  private readonly filter: EventFilter | undefined;
  private buffered: WorldEvent[] = [];
  private missed = 0;

  constructor(feed: EventFeed, filter: EventFilter | undefined) {
    this.feed = feed;
    this.filter = filter;
    this.seq = feed.lastSeq;
  }

  get isFiltered(): boolean {
    return this.filter !== undefined;
  }

  /** Before the first frame. Who was in view then is not known, so the present view decides. */
  goBackTo(seq: number, log: EventsView): void {
    const from = Math.max(seq, log.forgottenSeq, log.seqBeforeLatest(LIMITS.streamEvents));
    this.missed = from - seq;
    if (from >= log.lastSeq) return;
    const events = eventsForWire(log.read(from, Infinity));
    this.buffered = this.filter?.keepSeen(events) ?? events;
  }

  /** Must follow every update of the view, since a slow reader's agents may be out of view again by its next frame. */
  applyFilter(index: EventIndex): void {
    const { filter, feed, buffered } = this;
    if (filter === undefined || this.seq === feed.lastSeq) return;
    // The buffered events go first, so that a gap is always before all the events of its frame.
    const fresh = buffered.findIndex(({ seq }) => seq > feed.lastSeq - LIMITS.streamEvents);
    this.missed += buffered.splice(0, fresh < 0 ? buffered.length : fresh).length;
    filter.pick(index, Math.max(0, index.events.length - (feed.lastSeq - this.advance())), buffered);
  }

  take(): { events: WorldEvent[]; missed: number } {
    const events = this.filter === undefined ? this.buffered.concat(this.feed.after(this.advance())) : this.buffered;
    const { missed } = this;
    this.buffered = [];
    this.missed = 0;
    return { events, missed };
  }

  /** Counts what the feed has forgotten, and returns the `seq` from which to read it. */
  private advance(): number {
    const { feed, seq } = this;
    this.missed += Math.max(0, feed.forgottenSeq - seq);
    this.seq = feed.lastSeq;
    return seq;
  }
}
