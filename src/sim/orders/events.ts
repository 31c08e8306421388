import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import type { WorldEvent } from '../../protocol/worlds.js';

/** A snapshot stores an event's kind by its place here, so new ones go at the end. */
const KINDS = [
  'arrived',
  'partial',
  'stuck',
  'cancelled',
  'linkEntered',
  'linkLeft',
  'triggerEntered',
  'triggerLeft',
  'timeout',
  'targetLost',
  'inRange',
  'outOfRange',
  'noticed',
  'forgot',
  'heard',
  'signal',
  'action',
  'actionCancelled',
  'offerUsed',
] as const;
type Kind = (typeof KINDS)[number];

/** What is said of the events that have more to say than a few numbers. */
const details = z.object({
  agent: savedCount.optional(),
  group: savedCount.optional(),
  target: savedCount.optional(),
  at: z.array(z.number()).optional(),
  signal: z.string().optional(),
  action: z.string().optional(),
  request: savedCount.optional(),
  offer: savedCount.optional(),
});

type Details = z.output<typeof details>;

/** An event's numbers: its kind, its tick, its order, its agent, and what else it is about. */
const EVENT_SIZE = 5;
const INITIAL_EVENTS = 16;
/** The kept events slide through all of their array, so its spare part becomes resident too. */
const SLACK = 1.2;

export const savedEvents = z.object({
  version: z.literal(1),
  lastSeq: savedCount,
  deliveredSeq: savedCount,
  kept: savedArray(Float64Array).refine((numbers) => numbers.length % EVENT_SIZE === 0),
  details: z.array(z.tuple([savedCount, details])).default([]),
});

/** A world's latest events, numbered from 1. */
export class EventLog {
  lastSeq = 0;
  /** The last one that a step has returned. */
  deliveredSeq = 0;
  private numbers: Float64Array = new Float64Array(INITIAL_EVENTS * EVENT_SIZE);
  private detailsBySeq = new Map<number, Details>();
  private begin = 0;
  private end = 0;

  get count(): number {
    return (this.end - this.begin) / EVENT_SIZE;
  }

  /** The last one that has been forgotten. */
  get forgottenSeq(): number {
    return this.lastSeq - this.count;
  }

  raise(kind: Kind, tick: number, order: number, agent: number, subject = 0): void {
    if (this.end === this.numbers.length) this.makeRoom();
    const { numbers, end } = this;
    numbers[end] = KINDS.indexOf(kind);
    numbers[end + 1] = tick;
    numbers[end + 2] = order;
    numbers[end + 3] = agent;
    numbers[end + 4] = subject;
    this.end += EVENT_SIZE;
    this.lastSeq++;
  }

  raiseWith(kind: Kind, tick: number, about: Details): void {
    this.raise(kind, tick, 0, 0);
    this.detailsBySeq.set(this.lastSeq, about);
  }

  /** The oldest events kept that come after `afterSeq`. */
  read(afterSeq: number, limit: number): WorldEvent[] {
    const { numbers, forgottenSeq } = this;
    const events: WorldEvent[] = [];
    for (let seq = Math.max(afterSeq, forgottenSeq) + 1; seq <= this.lastSeq && events.length < limit; seq++) {
      const at = this.begin + (seq - forgottenSeq - 1) * EVENT_SIZE;
      events.push(eventOf(KINDS[numbers[at]], seq, numbers, at, this.detailsBySeq));
    }
    return events;
  }

  deliver(): WorldEvent[] {
    const events = this.read(this.deliveredSeq, Infinity);
    this.deliveredSeq = this.lastSeq;
    return events;
  }

  keepLatest(count: number): void {
    this.begin = Math.max(this.begin, this.end - count * EVENT_SIZE);
    for (const seq of this.detailsBySeq.keys()) {
      if (seq > this.forgottenSeq) break;
      this.detailsBySeq.delete(seq);
    }
  }

  save(): z.input<typeof savedEvents> {
    const { lastSeq, deliveredSeq } = this;
    return {
      version: 1,
      lastSeq,
      deliveredSeq,
      kept: bytesOf(this.numbers.subarray(this.begin, this.end)),
      details: [...this.detailsBySeq],
    };
  }

  restore({ lastSeq, deliveredSeq, kept, details }: z.output<typeof savedEvents>): void {
    this.detailsBySeq = new Map(details);
    Object.assign(this, { lastSeq, deliveredSeq, numbers: kept, begin: 0, end: kept.length });
  }

  private makeRoom(): void {
    const kept = this.numbers.subarray(this.begin, this.end);
    const needed = Math.ceil(SLACK * this.count + INITIAL_EVENTS);
    const room = this.numbers.length / EVENT_SIZE;
    if (needed > room || 8 * needed < room) this.numbers = new Float64Array(Math.ceil(SLACK * needed) * EVENT_SIZE);
    this.numbers.set(kept);
    this.begin = 0;
    this.end = kept.length;
  }
}

function eventOf(
  type: Kind,
  seq: number,
  numbers: Float64Array,
  at: number,
  detailsBySeq: ReadonlyMap<number, Details>,
): WorldEvent {
  const [tick, order, agent, subject] = [numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]];
  switch (type) {
    case 'linkEntered':
    case 'linkLeft':
      return { type, seq, tick, order, agent, link: subject };
    case 'triggerEntered':
    case 'triggerLeft':
      return { type, seq, tick, agent, trigger: subject };
    case 'inRange':
    case 'outOfRange':
      return { type, seq, tick, order, agent, target: subject };
    case 'noticed':
    case 'forgot':
      return { type, seq, tick, agent, target: subject };
    case 'heard':
    case 'signal':
    case 'action':
    case 'actionCancelled':
    case 'offerUsed':
      return { type, seq, tick, ...detailsBySeq.get(seq) } as WorldEvent;
    default:
      return { type: 'done', seq, tick, order, agent, outcome: type };
  }
}
