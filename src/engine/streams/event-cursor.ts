import { LIMITS } from '../../core/limits.js';
import type { WorldEvent } from '../../protocol/worlds.js';
import type { EventLog } from '../../sim/orders/events.js';
import { eventsForWire } from '../wire-events.js';
import { agentOf, type EventFeed, NO_AGENT } from './event-feed.js';
import type { Members, View } from './view.js';

/** By the low bits of an id, whether it may be in the view at hand. It spares most events the searches. */
const mayBeSeen = new Uint8Array(4096);
const ID_MASK = mayBeSeen.length - 1;

/** One stream's place in the feed. With a view it takes only the events of agents in it, and those of no agent. */
export class EventCursor {
  /** The last event that it has no more need of. */
  seq: number;
  private readonly feed: EventFeed;
  private readonly view: View | undefined;
  private held: WorldEvent[] = [];
  private missed = 0;

  constructor(feed: EventFeed, view: View | undefined) {
    this.feed = feed;
    this.view = view;
    this.seq = feed.lastSeq;
  }

  /** Before the first frame. Who was in view then is not known, so the present view decides. */
  goBackTo(seq: number, log: EventLog): void {
    const from = Math.max(seq, log.forgottenSeq, log.lastSeq - LIMITS.streamEvents);
    this.missed = from - seq;
    if (from >= log.lastSeq) return;
    const events = eventsForWire(log.read(from, Infinity));
    const isSeen = this.view && testFor(this.view);
    this.held = isSeen ? events.filter((event) => isSeen(agentOf(event))) : events;
  }

  /** Must follow every look, since a slow reader's agents may be out of view again by its next frame. */
  sift(): void {
    const { view, feed, held } = this;
    if (view === undefined || this.seq === feed.lastSeq) return;
    // Those in hand go first, so that a gap is always before all the events of its frame.
    const fresh = held.findIndex(({ seq }) => seq > feed.lastSeq - LIMITS.streamEvents);
    this.missed += held.splice(0, fresh < 0 ? held.length : fresh).length;
    feed.pickAfter(this.advance(), testFor(view), held);
  }

  take(): { events: WorldEvent[]; missed: number } {
    const events = this.view === undefined ? this.held.concat(this.feed.after(this.advance())) : this.held;
    const { missed } = this;
    this.held = [];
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

/** It holds until the next is made. */
function testFor({ before, now }: View): (agent: number) => boolean {
  mayBeSeen.fill(0);
  markIds(before);
  markIds(now);
  return (agent) => agent === NO_AGENT || (mayBeSeen[agent & ID_MASK] === 1 && (now.has(agent) || before.has(agent)));
}

function markIds({ ids, count }: Members): void {
  for (let index = 0; index < count; index++) mayBeSeen[ids[index] & ID_MASK] = 1;
}
