import type { StreamEnd } from '../../protocol/frames.js';
import type { Reader } from './reader.js';
import { type Opening, Subscription } from './subscription.js';

/** Sends a frame on each of its ticks. Under backpressure it makes none, and one when the reader is writable again. */
export class PushedSubscription extends Subscription {
  private readonly reader: Reader;
  /** For the reader to be writable, or at first for `start`. */
  private isWaiting = true;

  constructor(opening: Opening, reader: Reader) {
    super(opening);
    this.reader = reader;
  }

  start(): void {
    this.isWaiting = false;
    this.offer();
  }

  override due(): void {
    if (!this.offer()) super.due();
  }

  override wantKeyframe(): void {
    super.wantKeyframe();
    this.offer();
  }

  override end(reason: StreamEnd): void {
    super.end(reason);
    this.offer();
  }

  unsubscribe(): void {
    this.end('unsubscribed');
  }

  /** Returns whether the frame could go at once. */
  private offer(): boolean {
    if (this.isWaiting) return false;
    const { isWritable } = this.reader;
    this.isWaiting = !isWritable;
    if (isWritable) this.send();
    else this.reader.whenWritable(() => this.send());
    return isWritable;
  }

  private send(): void {
    this.isWaiting = false;
    const frame = this.nextFrame();
    if (frame !== undefined) this.reader.push(frame);
  }
}
