import { CallError } from '../../core/errors.js';
import type { Ticket } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';

/** Backpressure for queries: counts those of the calls that the pool has yet to answer. */
export class Backlog {
  total = 0;
  private readonly byCaller = new Map<object, number>();

  /** Starts `work` and counts its queries until it settles. Those who fill the pool are refused, and not the others. */
  admit<Value>(caller: object, queries: number, work: () => Promise<Value>): Promise<Value> {
    const own = (this.byCaller.get(caller) ?? 0) + queries;
    if (this.total + queries > LIMITS.waitingQueries && own > LIMITS.assuredQueries) {
      const detail = `more queries would wait than the limit waitingQueries of ${LIMITS.waitingQueries}; await some replies`;
      throw new CallError('busy', detail);
    }
    const working = work();
    this.count(caller, queries);
    return working.finally(() => this.count(caller, -queries));
  }

  private count(caller: object, change: number): void {
    const own = (this.byCaller.get(caller) ?? 0) + change;
    this.total += change;
    if (own === 0) this.byCaller.delete(caller);
    else this.byCaller.set(caller, own);
  }
}

/** The result of a job that a call has asked for. The pool has logged the cause of a failure. */
export async function answerOf<Result>({ settled }: Ticket<Result>): Promise<Result> {
  const result = await settled.catch(() => {
    throw new CallError('internal', "the call's work failed every time that it was tried; the server's log says why");
  });
  if (result === undefined) throw new CallError('busy', 'the server is stopping');
  return result;
}
