// How a view gets to the workers. A broadcast is serialised once, however many hear it. A worker that is not called in
// does not read its messages, so each channel is for one group that is called in together: of 1, 2, 4 and so on.
import { BroadcastChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

export interface SentView {
  readonly setName: string;
  readonly shared: object;
}

interface Message {
  readonly number: number;
  readonly setName: string;
  /** The first view of a section, which relies on no earlier one. */
  readonly isFirst: boolean;
  readonly keys: readonly string[];
  /** The other parts are as they were last sent. */
  readonly changed: readonly (readonly [key: string, part: unknown])[];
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
  private readonly parts = new Map<string, unknown>();
  private count = 0;

  constructor(pool: string, workers: number) {
    for (let first = 1; first <= workers; first *= 2)
      this.channels.push(new BroadcastChannel(channelName(pool, first)));
    for (const channel of this.channels) channel.unref();
  }

  /** To the first so many workers. Returns the view's number. */
  send(setName: string, shared: object, workers: number): number {
    const { parts } = this;
    this.count = (this.count + 1) | 0;
    const changed = Object.entries(shared).filter(([key, part]) => !parts.has(key) || parts.get(key) !== part);
    const isFirst = parts.size === 0;
    const message: Message = { number: this.count, setName, isFirst, keys: Object.keys(shared), changed };
    for (let group = 0; group <= groupOf(workers); group++) this.channels[group].postMessage(message);
    for (const [key, part] of changed) parts.set(key, part);
    return message.number;
  }

  /** Between two sections, which may have different workers. */
  forget(): void {
    this.parts.clear();
  }

  close(): void {
    for (const channel of this.channels.splice(0)) channel.close();
  }
}

export class ViewReceiver {
  private readonly channel: BroadcastChannel;
  private readonly parts = new Map<string, unknown>();
  private latest: Message | undefined;

  constructor(name: string) {
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = ({ data }) => this.merge(data);
  }

  /** Undefined unless all of it was sent here, and no later view. */
  take(number: number): SentView | undefined {
    while (this.latest?.number !== number) if (!this.receive()) return undefined;
    const { latest, parts } = this;
    if (!latest.keys.every((key) => parts.has(key))) return undefined;
    return { setName: latest.setName, shared: Object.fromEntries(latest.keys.map((key) => [key, parts.get(key)])) };
  }

  /** The parts keep their world's memory. */
  clear(): void {
    while (this.receive());
    this.parts.clear();
    this.latest = undefined;
  }

  private receive(): boolean {
    // Node documents that it takes a channel, and its types do not say so.
    const received = receiveMessageOnPort(this.channel as unknown as MessagePort);
    if (received) this.merge(received.message);
    return received !== undefined;
  }

  private merge(message: Message): void {
    if (message.isFirst) this.parts.clear();
    for (const [key, part] of message.changed) this.parts.set(key, part);
    this.latest = message;
  }
}
