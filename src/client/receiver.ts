import type { Params } from '../protocol/calls.js';
import type { StreamFrame } from '../protocol/frames.js';
import type { SubscriptionInfo } from '../protocol/streams.js';
import type { Client } from './client.js';
import type { MarchfieldError } from './errors.js';

/** Where a client puts the frames of one stream. */
export interface Receiver {
  /** Called before the first frame. */
  open(info: SubscriptionInfo): void;
  take(frame: StreamFrame): void;
  /** The stream was refused, or the connection has ended. `wasAsked` if the client's own user ended it. */
  fail(error: MarchfieldError, wasAsked: boolean): void;
}

/** What the parts of a client need of it. */
export interface ClientParts {
  readonly client: Client;
  openStream(params: Params<'subscribe'>, receiver: Receiver): void;
}
