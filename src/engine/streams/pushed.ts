import type { StreamEnd } from '../../protocol/frames.js';
import type { Reader } from './reader.js';
import { type Opening, Subscription } from './subscription.js';

/** Its publisher sends its frames, all but the last, which may outlive the world. */
export class PushedSubscription extends Subscription {
  private readonly reader: Reader;
  private isStarted = false;

  constructor(opening: Opening, reader: Reader) {
    super(opening);
    this.reader = reader;
  }

  start(): void {
    this.isStarted = true;
    if (this.live === undefined) this.sendLastFrame();
    else this.live.publisher.startPushing(this, this.reader);
  }

  override wantKeyframe(): void {
    super.wantKeyframe();
    this.live?.publisher.pushNow(this);
  }

  override end(reason: StreamEnd): void {
    if (this.live === undefined) return;
    super.end(reason);
    if (this.isStarted) this.sendLastFrame();
  }

  unsubscribe(): void {
    this.end('unsubscribed');
  }

  private sendLastFrame(): void {
    const send = (): void => {
      const frame = this.nextFrame();
      if (frame !== undefined) this.reader.push(frame);
    };
    if (this.reader.isWritable) send();
    else this.reader.whenWritable(send);
  }
}
