import type { Params } from '../../protocol/calls.js';
import type { StreamFrame } from '../../protocol/frames.js';
import type { SubscriptionInfo } from '../../protocol/streams.js';

export interface Stream {
  /** What the caller knows it by. Each connection gives it another `serverId`. */
  readonly id: number;
  /** They open it again where it left off. */
  readonly params: Params<'subscribe'>;
  serverId?: number;
  /** Of the latest frame, counted over all connections. */
  number: number;
  /** The frames of earlier connections. */
  earlierFrames: number;
}

/** A session's streams. To the caller each keeps its id, and the numbers of its frames go on. */
export class Streams {
  readonly byId = new Map<number, Stream>();
  readonly byServerId = new Map<number, Stream>();
  /** Those that were asked for on this connection, and have no cursor from it yet. */
  readonly opening = new Set<Stream>();

  open(stream: Stream, info: SubscriptionInfo): void {
    stream.serverId = info.subscription;
    stream.params.push = info.push;
    info.subscription = stream.id;
    this.byId.set(stream.id, stream);
    this.byServerId.set(stream.serverId, stream);
    if (!info.push || stream.params.subject) this.opening.delete(stream);
  }

  /** Changes the frame in place. */
  note(stream: Stream, frame: StreamFrame): void {
    frame.subscription = stream.id;
    frame.number += stream.earlierFrames;
    stream.number = frame.number;
    stream.params.after = frame.cursor;
    this.opening.delete(stream);
    if (frame.ended !== null) this.forget(stream);
  }

  forget(stream: Stream): void {
    this.opening.delete(stream);
    this.byId.delete(stream.id);
    if (stream.serverId !== undefined) this.byServerId.delete(stream.serverId);
  }

  /** The connection is lost. Returns the streams to open on the next. */
  detach(): Stream[] {
    const streams = [...this.byId.values()];
    for (const stream of streams) [stream.serverId, stream.earlierFrames] = [undefined, stream.number];
    this.byServerId.clear();
    this.opening.clear();
    return streams;
  }
}
