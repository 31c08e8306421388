import type { Method } from '../../protocol/calls.js';
import type { StreamFrame } from '../../protocol/frames.js';
import type { MarchfieldError } from '../errors.js';

export interface PendingCall {
  resolve(result: unknown): void;
  reject(error: MarchfieldError): void;
}

export interface LinkListener {
  frame(frame: StreamFrame): void;
  /** One stream has no more frames to come, though the link goes on. */
  streamLost(subscription: number, error: MarchfieldError): void;
  /** After the waiting calls have been rejected. It may come more than once. */
  end(error: MarchfieldError): void;
}

/** A client's way to its server: one connection, or a session that goes on over several. */
export interface Link {
  readonly closed: Promise<void>;
  listener: LinkListener | undefined;
  /** With no `pending` nobody wants the reply. It throws if the call cannot be encoded. */
  call(method: Method, params: unknown, pending?: PendingCall): void;
  /** Ends once the calls that were made have been answered. */
  close(): void;
  destroy(error: MarchfieldError): void;
}
