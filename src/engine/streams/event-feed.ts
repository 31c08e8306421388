import { LIMITS } from '../../core/limits.js';
import type { WorldEvent } from '../../protocol/worlds.js';
import type { EventLog } from '../../sim/orders/events.js';
import { eventsForWire } from '../wire-events.js';

export const NO_AGENT = -1;

/** The events that a world's streams have yet to read. It is a copy, because what the world's own log keeps goes into snapshots. */
export class EventFeed {
  lastSeq: number;
  private readonly log: EventLog;
  private events: WorldEvent[] = [];
  /** The agent of each. Every stream goes through these, and reading the events' own many shapes is slow. */
  private agents: number[] = [];
  private begin = 0;

  constructor(log: EventLog) {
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
      this.agents.push(agentOf(event));
    }
    this.lastSeq = log.lastSeq;
  }

  after(seq: number): WorldEvent[] {
    return this.events.slice(this.indexAfter(seq));
  }

  /** Adds to `out` those after `seq` whose agent is wanted. */
  pickAfter(seq: number, isWanted: (agent: number) => boolean, out: WorldEvent[]): void {
    const { agents, events } = this;
    for (let index = this.indexAfter(seq); index < agents.length; index++)
      if (isWanted(agents[index])) out.push(events[index]);
  }

  /** Past `lastSeq`, it also skips those that it has not copied yet. */
  forgetUpTo(seq: number): void {
    if (seq <= this.forgottenSeq) return;
    this.begin = Math.min(this.begin + seq - this.forgottenSeq, this.events.length);
    this.lastSeq = Math.max(this.lastSeq, seq);
    if (2 * this.begin < this.events.length) return;
    this.events = this.events.slice(this.begin);
    this.agents = this.agents.slice(this.begin);
    this.begin = 0;
  }

  private indexAfter(seq: number): number {
    return this.begin + Math.max(0, seq - this.forgottenSeq);
  }
}

export function agentOf(event: WorldEvent): number {
  return (event as { agent?: number }).agent ?? NO_AGENT;
}
