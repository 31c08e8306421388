import type { StreamFrame } from '../../protocol/frames.js';

/** The connection that a call came on, as a stream needs it. */
export interface Reader {
  /** Whether a frame may be pushed now. */
  readonly isWritable: boolean;
  /** How much more it takes before backpressure begins, whoever waits. */
  readonly freeBytes: number;
  readonly closed: Promise<unknown>;
  push(frame: StreamFrame): void;
  /** For a reader of MessagePack-RPC: the notifications of some frames, in bytes that it may keep. */
  pushEncoded?(messages: Buffer): void;
  /** Calls `resume` once, when a frame may be pushed. Those who asked first are first. */
  whenWritable(resume: () => void): void;
  /** Calls `start` once `result` is on its way, since a frame is of no use to one who does not know its id yet. */
  afterReply(result: object, start: () => void): void;
}
