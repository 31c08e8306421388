// How a view gets to the workers. A broadcast is serialised once, however many hear it. A worker that is not called in
// does not read its messages, so each channel is for one group that is called in together: of 1, 2, 4 and so on.
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

export interface SentView {
  readonly number: number;
  readonly setName: string;
  readonly shared: unknown;
}

/** The workers are numbered from 1. */
export function channelName(pool: string, workerIndex: number): string {
  return `${pool}/${groupOf(workerIndex)}`;
}

function groupOf(workerIndex: number): number {
  return 31 - Math.clz32(workerIndex);
}

export class ViewSender {
  private readonly channels: BroadcastChannel[] = [];
  private count = 0;

  constructor(pool: string, workers: number) {
    for (let first = 1; first <= workers; first *= 2)
      this.channels.push(new BroadcastChannel(channelName(pool, first)));
    for (const channel of this.channels) channel.unref();
  }

  /** To the first so many workers. Returns the view's number. */
  send(setName: string, shared: unknown, workers: number): number {
    this.count = (this.count + 1) | 0;
    const view: SentView = { number: this.count, setName, shared };
    for (let group = 0; group <= groupOf(workers); group++) this.channels[group].postMessage(view);
    return view.number;
  }

  close(): void {
    for (const channel of this.channels.splice(0)) channel.close();
  }
}

export class ViewReceiver {
  private readonly channel: BroadcastChannel;
  private latest: SentView | undefined;

  constructor(name: string) {
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = ({ data }) => {
      this.latest = data;
    };
  }

  /** Undefined if it was not sent here, or a later one has been. */
  take(number: number): SentView | undefined {
    while (this.latest?.number !== number) if (!this.receive()) return undefined;
    const { latest } = this;
    this.latest = undefined;
    return latest;
  }

  /** A view that nobody took would keep its world's memory. */
  clear(): void {
    while (this.receive());
    this.latest = undefined;
  }

  private receive(): boolean {
    // Node documents that it takes a channel, and its types do not say so.
    const received = receiveMessageOnPort(this.channel as unknown as MessagePort);
    if (received) this.latest = received.message;
    return received !== undefined;
  }
}
