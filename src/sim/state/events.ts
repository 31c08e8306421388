import { z } from 'zod';
import { NumberQueue } from '../../core/number-queue.js';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import type { WorldEvent } from '../../protocol/worlds.js';
import {
  DETAILS_SIZE,
  type Details,
  detailedEvent,
  HAS_DETAILS,
  IS_FINISH,
  KINDS,
  type Kind,
  numbersOf,
  plainEvent,
  ROW,
  renumberNames,
  writeDetails,
} from './event-rows.js';

const rowsOf = (size: number) => savedArray(Float64Array).refine((numbers) => numbers.length % size === 0);

const savedCommon = z.object({ lastSeq: savedCount, deliveredSeq: savedCount, kept: rowsOf(ROW.size) });

export const savedEvents = z.discriminatedUnion('version', [
  savedCommon.extend({ version: z.literal(1), details: z.array(z.tuple([savedCount, z.custom<Details>()])) }),
  savedCommon.extend({
    version: z.literal(2),
    details: rowsOf(DETAILS_SIZE),
    names: z.array(z.string()),
    gap: z.object({ after: savedCount, size: savedCount }).optional(),
  }),
]);

/** A world's latest events. Their `seq` counts up from 1, with at most one gap. */
export class EventLog {
  lastSeq = 0;
  /** The last one that a step has returned. */
  deliveredSeq = 0;
  private rows = new NumberQueue(ROW.size);
  private details = new NumberQueue(DETAILS_SIZE);
  /** Of signals and actions. */
  private names: string[] = [];
  private nameIndexes = new Map<string, number>();
  /** No event has one of the `size` numbers that follow `after`. */
  private gap = { after: 0, size: 0 };

  get count(): number {
    return this.rows.next - this.rows.first;
  }

  /** The last one that has been forgotten. */
  get forgottenSeq(): number {
    return this.seqBeforeLatest(this.count);
  }

  /** The `seq` that the latest `count` events come after. */
  seqBeforeLatest(count: number): number {
    const { after, size } = this.gap;
    const seq = this.lastSeq - count;
    return seq <= after + size ? seq - size : seq;
  }

  /** Of those that are kept. */
  countAfter(seq: number): number {
    const { after, size } = this.gap;
    const skipped = Math.max(0, Math.min(size, after + size - seq));
    return Math.max(0, Math.min(this.count, this.lastSeq - seq - skipped));
  }

  raise(kind: Kind, tick: number, order: number, agent: number, subject = 0): void {
    const at = this.rows.push();
    const { numbers } = this.rows;
    numbers[at + ROW.kind] = KINDS.indexOf(kind);
    numbers[at + ROW.tick] = tick;
    numbers[at + ROW.order] = order;
    numbers[at + ROW.agent] = agent;
    numbers[at + ROW.subject] = subject;
    this.lastSeq++;
  }

  raiseWith(kind: Kind, tick: number, about: Details): void {
    this.raise(kind, tick, 0, 0, this.addDetails(about));
  }

  /** Raises an event that was read before. It gets the next `seq`. */
  raiseAgain(event: WorldEvent): void {
    const kind = event.type === 'done' ? event.outcome : event.type;
    if (HAS_DETAILS[KINDS.indexOf(kind)]) this.raiseWith(kind, event.tick, event as Details);
    else this.raise(kind, event.tick, ...numbersOf(event));
  }

  /** Leaves numbers unused, which clients may have seen on events that are now unknown. An event must follow. */
  skip(size: number): void {
    this.keepLatest(this.countAfter(this.gap.after));
    this.gap = { after: this.lastSeq, size };
    this.lastSeq += size;
  }

  /** The oldest events kept that come after `afterSeq`. */
  read(afterSeq: number, limit: number): WorldEvent[] {
    const { rows, details, names } = this;
    const { numbers } = rows;
    const events: WorldEvent[] = [];
    for (let left = this.countAfter(afterSeq); left > 0 && events.length < limit; left--) {
      const [at, seq] = [rows.offsetOf(rows.next - left), this.seqBeforeLatest(left - 1)];
      const [kind, tick, subject] = [numbers[at + ROW.kind], numbers[at + ROW.tick], numbers[at + ROW.subject]];
      events.push(
        HAS_DETAILS[kind]
          ? detailedEvent(KINDS[kind], seq, tick, details.numbers, details.offsetOf(subject), names)
          : plainEvent(KINDS[kind], seq, tick, numbers[at + ROW.order], numbers[at + ROW.agent], subject),
      );
    }
    return events;
  }

  deliver(limit: number): WorldEvent[] {
    const events = this.read(this.deliveredSeq, limit);
    this.deliveredSeq = this.seqBeforeLatest(this.countAfter(this.deliveredSeq) - events.length);
    return events;
  }

  /** Takes back the events after `seq`, as if they had never been raised. */
  retract(seq: number): WorldEvent[] {
    const events = this.read(seq, Infinity);
    this.details.next = this.firstDetailsFrom(this.rows.next - events.length);
    this.rows.next -= events.length;
    this.lastSeq -= events.length;
    return events;
  }

  /** The agents of the orders that ended after `seq`, other than by being cancelled. */
  finishersAfter(seq: number): number[] {
    const rows = this.rows.from(this.rows.next - this.countAfter(seq));
    const agents: number[] = [];
    for (let at = 0; at < rows.length; at += ROW.size)
      if (IS_FINISH[rows[at + ROW.kind]]) agents.push(rows[at + ROW.agent]);
    return agents;
  }

  keepLatest(count: number): void {
    const { rows, details } = this;
    for (; rows.first < rows.next - count; rows.first++)
      if (HAS_DETAILS[rows.numbers[rows.offsetOf(rows.first) + ROW.kind]]) details.first++;
  }

  /** The rows share the log's memory. */
  save(afterSeq = 0): z.input<typeof savedEvents> {
    const { lastSeq, deliveredSeq, rows, gap } = this;
    const first = rows.next - this.countAfter(afterSeq);
    const details = this.details.from(this.firstDetailsFrom(first)).slice();
    const names = renumberNames(details, this.names);
    const kept = bytesOf(rows.from(first));
    return { version: 2, lastSeq, deliveredSeq, kept, details: bytesOf(details), names, ...(gap.size > 0 && { gap }) };
  }

  /** For a new log. */
  restore(saved: z.output<typeof savedEvents>): void {
    const { kept } = saved;
    this.lastSeq = saved.lastSeq;
    this.deliveredSeq = saved.deliveredSeq;
    this.rows = new NumberQueue(ROW.size, kept);
    if (saved.version === 1) {
      for (const [, about] of saved.details) this.addDetails(about);
    } else {
      this.details = new NumberQueue(DETAILS_SIZE, saved.details);
      this.gap = saved.gap ?? this.gap;
      for (const name of saved.names) this.indexOfName(name);
    }
    let count = 0;
    for (let at = 0; at < kept.length; at += ROW.size)
      if (HAS_DETAILS[kept[at + ROW.kind]]) kept[at + ROW.subject] = count++;
    if (count !== this.details.next) throw new Error('the details of the events are cut short');
  }

  private addDetails(about: Details): number {
    const name = about.signal ?? about.action;
    const at = this.details.push();
    writeDetails(this.details.numbers, at, about, name === undefined ? undefined : this.indexOfName(name));
    return this.details.next - 1;
  }

  private indexOfName(name: string): number {
    if (!this.nameIndexes.has(name)) this.nameIndexes.set(name, this.names.push(name) - 1);
    return this.nameIndexes.get(name) as number;
  }

  /** The index of the first details of any event from that row on. */
  private firstDetailsFrom(row: number): number {
    const rows = this.rows.from(row);
    if (this.details.first < this.details.next)
      for (let at = 0; at < rows.length; at += ROW.size)
        if (HAS_DETAILS[rows[at + ROW.kind]]) return rows[at + ROW.subject];
    return this.details.next;
  }
}
