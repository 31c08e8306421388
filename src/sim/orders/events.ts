import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';

export const OUTCOMES = ['arrived', 'partial', 'stuck', 'cancelled'] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface DoneEvent {
  type: 'done';
  seq: number;
  tick: number;
  order: number;
  agent: number;
  outcome: Outcome;
}

/** An event's numbers: its kind, its tick, its order and its agent. The kinds are the outcomes. */
const EVENT_SIZE = 4;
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

  raiseDone(tick: number, order: number, agent: number, outcome: Outcome): void {
    if (this.end === this.numbers.length) this.makeRoom();
    const { numbers, end } = this;
    numbers[end] = OUTCOMES.indexOf(outcome);
    numbers[end + 1] = tick;
    numbers[end + 2] = order;
    numbers[end + 3] = agent;
    this.end += EVENT_SIZE;
    this.lastSeq++;
  }

  /** The oldest events kept that come after `afterSeq`. */
  read(afterSeq: number, limit: number): DoneEvent[] {
    const { numbers, forgottenSeq } = this;
    const events: DoneEvent[] = [];
    for (let seq = Math.max(afterSeq, forgottenSeq) + 1; seq <= this.lastSeq && events.length < limit; seq++) {
      const at = this.begin + (seq - forgottenSeq - 1) * EVENT_SIZE;
      const outcome = OUTCOMES[numbers[at]];
      events.push({
        type: 'done',
        seq,
        tick: numbers[at + 1],
        order: numbers[at + 2],
        agent: numbers[at + 3],
        outcome,
      });
    }
    return events;
  }

  deliver(): DoneEvent[] {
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
