import { z } from 'zod';
import { savedCount } from '../../core/saved.js';
import { RUNNING, type Status, statusOf } from './nodes/node.js';
import type { AiContext } from './system.js';

/** The agent or group whose mind raised an event, and what the event is about. */
export interface EventSubject {
  readonly agent?: number;
  readonly group?: number;
  readonly target?: number;
  readonly at?: number[];
}

const request = z.object({
  agent: savedCount.optional(),
  group: savedCount.optional(),
  success: z.boolean().optional(),
});

export const savedRequests = z.object({ last: savedCount, open: z.array(z.tuple([savedCount, request])) });

/** The actions that minds have handed to the game, until each mind has read its answer. */
export class ActionRequests {
  private last = 0;
  private byId = new Map<number, z.output<typeof request>>();

  open({ events, tick }: AiContext, subject: EventSubject, about: { action: string; offer?: number }): number {
    this.byId.set(++this.last, { agent: subject.agent, group: subject.group });
    events.raiseWith('action', tick, { ...subject, ...about, request: this.last });
    return this.last;
  }

  skipIds(count: number): void {
    this.last += count;
  }

  isWaiting(id: number): boolean {
    return this.unanswered(id) !== undefined;
  }

  /** Returns the agent or group that asked, or undefined if the request is unknown or already answered. */
  answer(id: number, success: boolean): EventSubject | undefined {
    const waiting = this.unanswered(id);
    if (waiting) waiting.success = success;
    return waiting;
  }

  collect(id: number): Status {
    const success = this.byId.get(id)?.success;
    if (success === undefined) return RUNNING;
    this.byId.delete(id);
    return statusOf(success);
  }

  cancel({ events, tick }: AiContext, id: number): void {
    const waiting = this.unanswered(id);
    this.byId.delete(id);
    if (waiting === undefined) return;
    const owner = waiting.group === undefined ? { agent: waiting.agent } : { group: waiting.group };
    events.raiseWith('actionCancelled', tick, { ...owner, request: id });
  }

  save(): z.input<typeof savedRequests> {
    return { last: this.last, open: [...this.byId] };
  }

  restore({ last, open }: z.output<typeof savedRequests>): void {
    this.last = last;
    this.byId = new Map(open);
  }

  private unanswered(id: number): z.output<typeof request> | undefined {
    const found = this.byId.get(id);
    return found?.success === undefined ? found : undefined;
  }
}
