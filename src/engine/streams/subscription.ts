import type { StreamEnd, StreamFrame } from '../../protocol/frames.js';
import type { Publisher } from './publisher.js';
import type { Stream, StreamOptions } from './stream.js';

export interface Opening {
  readonly id: number;
  readonly publisher: Publisher;
  readonly options: StreamOptions;
  /** Called when nothing more can be asked of it. */
  readonly onClose: () => void;
}

/** A stream and the way to its reader. */
export abstract class Subscription {
  /** Until it has ended. Both are released then, so that a reader who stays away does not keep a whole world. */
  protected live: { readonly stream: Stream; readonly publisher: Publisher } | undefined;
  private lastFrame: StreamFrame | undefined;
  private readonly onClose: () => void;

  constructor({ id, publisher, options, onClose }: Opening) {
    this.live = { stream: publisher.add(this, id, options), publisher };
    this.onClose = onClose;
  }

  wantKeyframe(): void {
    if (this.live !== undefined) this.live.stream.isKeyframeDue = true;
  }

  /** Makes the last frame while the world is still there, and keeps it for the reader. */
  end(reason: StreamEnd): void {
    if (this.live === undefined) return;
    this.lastFrame = this.live.stream.nextFrame(reason);
    this.leaveWorld();
  }

  abstract unsubscribe(): void;

  /** Ends it with no word to the reader. */
  close(): void {
    this.lastFrame = undefined;
    this.leaveWorld();
    this.onClose();
  }

  /** There is none once it is closed. */
  protected nextFrame(): StreamFrame | undefined {
    const { lastFrame } = this;
    if (lastFrame === undefined) return this.live?.stream.nextFrame();
    this.close();
    return lastFrame;
  }

  private leaveWorld(): void {
    this.live?.publisher.remove(this);
    this.live = undefined;
  }
}
