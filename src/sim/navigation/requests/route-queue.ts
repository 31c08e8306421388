import { z } from 'zod';
import type { Priority } from '../../../core/jobs.js';
import { savedCount, savedVector } from '../../../core/saved.js';

const groupRequest = z.object({
  order: savedCount,
  goal: savedVector,
  slots: z.array(savedCount),
  byField: z.boolean().optional(),
  /** The slot of a member that others hold up. The group goes round those. */
  blocked: savedCount.optional(),
});

/** The agents of one order, who want a destination and a route each, or else one field. */
export type GroupRequest = z.output<typeof groupRequest>;
/** A slot wants a route for whatever order it has when its turn comes. */
export type Request = number | GroupRequest;

export const savedRouteQueue = z.array(z.array(z.union([savedCount, groupRequest]))).length(3);

/** The requests that wait for a share of a tick's budget: first come, first served within each priority. */
export class RouteQueue {
  private lines: Request[][] = [[], [], []];
  private readonly heads = [0, 0, 0];

  get length(): number {
    return this.lengthAt(0) + this.lengthAt(1) + this.lengthAt(2);
  }

  lengthAt(priority: Priority): number {
    return this.lines[priority].length - this.heads[priority];
  }

  push(priority: Priority, request: Request): void {
    this.lines[priority].push(request);
  }

  shift(priority: Priority): Request {
    const line = this.lines[priority];
    const request = line[this.heads[priority]++];
    if (2 * this.heads[priority] >= line.length) {
      line.splice(0, this.heads[priority]);
      this.heads[priority] = 0;
    }
    return request;
  }

  save(): z.input<typeof savedRouteQueue> {
    return this.lines.map((line, priority) => line.slice(this.heads[priority]));
  }

  restore(lines: z.output<typeof savedRouteQueue>): void {
    this.lines = lines;
    this.heads.fill(0);
  }
}
