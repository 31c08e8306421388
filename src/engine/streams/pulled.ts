import { CallError } from '../../core/errors.js';
import type { StreamFrame } from '../../protocol/frames.js';
import { type Opening, Subscription } from './subscription.js';

/** Makes a frame when it is asked for one. */
export class PulledSubscription extends Subscription {
  private readonly expiry: NodeJS.Timeout | undefined;
  /** Kept in case its reply was lost, which would lose its events too. */
  private latest: StreamFrame | undefined;

  constructor(opening: Opening, expireSeconds: number | undefined) {
    super(opening);
    if (expireSeconds !== undefined) this.expiry = setTimeout(() => this.close(), 1000 * expireSeconds).unref();
  }

  /** `after` is the number of the last frame that the reader has. */
  pull(after: number | undefined): StreamFrame {
    this.expiry?.refresh();
    this.latest = frameToRepeat(this.latest, after) ?? (this.nextFrame() as StreamFrame);
    return this.latest;
  }

  unsubscribe(): void {
    this.close();
  }

  override close(): void {
    clearTimeout(this.expiry);
    super.close();
  }
}

/** The latest frame, if the reader has not had it. */
export function frameToRepeat(latest: StreamFrame | undefined, after: number | undefined): StreamFrame | undefined {
  const number = Number(latest?.number ?? 0);
  if (latest !== undefined && after === number - 1) return latest;
  if (after === undefined || after === number) return undefined;
  throw new CallError('badParams', `after: the latest frame is ${number}, and only that one can be read again`);
}
