import type { Reader } from '../../engine/cluster-port/index.js';
import { agentsIn, type StreamFrame } from '../../protocol/frames.js';

/** Enough for a frame of every tick of a short step, and about 2 MB. */
const CAPACITY = { frames: 64, agents: 50_000 };

/** Holds one stream's frames until they are taken. A full outbox applies backpressure, as any slow reader does. */
export class Outbox implements Reader {
  readonly closed: Promise<void>;
  private frames: StreamFrame[] = [];
  private agents = 0;
  private resume: (() => void) | undefined;
  private wake: (() => void) | undefined;
  private resolveClosed!: () => void;

  constructor() {
    this.closed = new Promise((resolve) => {
      this.resolveClosed = resolve;
    });
  }

  get isWritable(): boolean {
    return this.frames.length < CAPACITY.frames && this.agents < CAPACITY.agents;
  }

  /** It counts frames and agents, not bytes, and its one stream asks only while it is writable. */
  readonly freeBytes = Infinity;

  push(frame: StreamFrame): void {
    this.frames.push(frame);
    this.agents += agentsIn(frame);
    this.wake?.();
  }

  whenWritable(resume: () => void): void {
    this.resume = resume;
  }

  afterReply(_: object, start: () => void): void {
    start();
  }

  /** Waits for a frame, unless it is closed meanwhile. */
  async take(): Promise<StreamFrame[]> {
    if (this.frames.length === 0)
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    const { frames, resume } = this;
    [this.frames, this.agents, this.resume, this.wake] = [[], 0, undefined, undefined];
    resume?.();
    return frames;
  }

  /** Ends its stream. */
  close(): void {
    this.resolveClosed();
    this.wake?.();
  }
}
