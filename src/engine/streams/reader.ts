import type { StreamFrame } from '../../protocol/frames.js';

/** The connection that a call came on, as a stream needs it. */
export interface Reader {
  /** Whether a frame may be pushed now. */
  readonly isWritable: boolean;
  readonly closed: Promise<unknown>;
  push(frame: StreamFrame): void;
  /** Calls `resume` once, when a frame may be pushed. Those who asked first are first. */
  whenWritable(resume: () => void): void;
  /** Calls `start` once `result` is on its way, since a frame is of no use to one who does not know its id yet. */
  afterReply(result: object, start: () => void): void;
}
