import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';

const OUTCOMES = ['arrived', 'partial', 'stuck', 'cancelled'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** A snapshot stores an event's kind by its place here, so new ones go at the end. */
const KINDS = [...OUTCOMES, 'linkEntered', 'linkLeft', 'triggerEntered', 'triggerLeft'] as const;

interface Stamp {
  seq: number;
  tick: number;
  agent: number;
}

export type WorldEvent = Stamp &
  (
    | { type: 'done'; order: number; outcome: Outcome }
    | { type: 'linkEntered' | 'linkLeft'; order: number; link: number }
    | { type: 'triggerEntered' | 'triggerLeft'; trigger: number }
  );

/** An event's numbers: its kind, its tick, its order, its agent, and what else it is about. */
const EVENT_SIZE = 5;
const INITIAL_EVENTS = 16;

export const savedEvents = z.object({
  version: z.literal(1),
  lastSeq: savedCount,
  deliveredSeq: savedCount,
  kept: savedArray(Float64Array).refine((numbers) => numbers.length % EVENT_SIZE === 0),
});

/** A world's latest events, numbered from 1. */
export class EventLog {
  lastSeq = 0;
  /** The last one that a step has returned. */
  deliveredSeq = 0;
  private numbers: Float64Array = new Float64Array(INITIAL_EVENTS * EVENT_SIZE);
  private begin = 0;
  private end = 0;

  get count(): number {
    return (this.end - this.begin) / EVENT_SIZE;
  }

  /** The last one that has been forgotten. */
  get forgottenSeq(): number {
    return this.lastSeq - this.count;
  }

  raise(kind: (typeof KINDS)[number], tick: number, order: number, agent: number, subject = 0): void {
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

  /** The oldest events kept that come after `afterSeq`. */
  read(afterSeq: number, limit: number): WorldEvent[] {
    const { numbers, forgottenSeq } = this;
    const events: WorldEvent[] = [];
    for (let seq = Math.max(afterSeq, forgottenSeq) + 1; seq <= this.lastSeq && events.length < limit; seq++) {
      const at = this.begin + (seq - forgottenSeq - 1) * EVENT_SIZE;
      const [kind, tick, order, agent] = [KINDS[numbers[at]], numbers[at + 1], numbers[at + 2], numbers[at + 3]];
      if (kind === 'linkEntered' || kind === 'linkLeft')
        events.push({ type: kind, seq, tick, order, agent, link: numbers[at + 4] });
      else if (kind === 'triggerEntered' || kind === 'triggerLeft')
        events.push({ type: kind, seq, tick, agent, trigger: numbers[at + 4] });
      else events.push({ type: 'done', seq, tick, order, agent, outcome: kind });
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
  }

  save(): z.input<typeof savedEvents> {
    const { lastSeq, deliveredSeq } = this;
    return { version: 1, lastSeq, deliveredSeq, kept: bytesOf(this.numbers.subarray(this.begin, this.end)) };
  }

  restore({ lastSeq, deliveredSeq, kept }: z.output<typeof savedEvents>): void {
    Object.assign(this, { lastSeq, deliveredSeq, numbers: kept, begin: 0, end: kept.length });
  }

  private makeRoom(): void {
    const kept = this.numbers.subarray(this.begin, this.end);
    const needed = 2 * kept.length + INITIAL_EVENTS * EVENT_SIZE;
    if (needed > this.numbers.length || 4 * needed < this.numbers.length) this.numbers = new Float64Array(2 * needed);
    this.numbers.set(kept);
    this.begin = 0;
    this.end = kept.length;
  }
}
