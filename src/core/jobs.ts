/** Lower runs first. */
export type Priority = 0 | 1 | 2;
export const PRIORITY = { high: 0, normal: 1, low: 2 } as const satisfies Record<string, Priority>;

/** The estimated time of one job, about 2 ms of work: long enough to be worth sending to a thread, and short enough to wait behind. */
export const SLICE_MICROS = 2000;
export const SLICE_MILLISECONDS = SLICE_MICROS / 1000;

export interface Ticket<Result> {
  /** Set once the job has succeeded. */
  readonly result: Result | undefined;
  /** It was tried several times, and will never have a result. */
  readonly hasFailed: boolean;
  /** Settles when no thread reads the job's input any more. A cancelled job gives undefined, and a failed one may reject. */
  readonly settled: Promise<Result | undefined>;
  /** Drops the job if no thread has started it. */
  cancel(): void;
}

/** With no result, it is that of a job that failed. */
export function finishedTicket<Result>(result: Result | undefined): Ticket<Result> {
  return { result, hasFailed: result === undefined, settled: Promise.resolve(result), cancel: () => {} };
}

export function resultIn<Result>({ result }: Ticket<Result>): Result {
  if (result === undefined) throw new Error('the result of a job was read before it was finished');
  return result;
}

/** A kernel on a worker needs something that only the main thread can make, so that thread runs the chunk again. */
export class NotShared extends Error {}
