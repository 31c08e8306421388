import {
  type ConnectionOptions,
  connect,
  type Msg,
  type NatsConnection,
  type Subscription,
} from '@nats-io/transport-node';
import type { Logger } from 'pino';
import { CallError, messageOf } from '../core/errors.js';
import { runToEnd, type Steps } from '../core/steps.js';
import type { NatsSettings } from '../server/config/cluster-settings.js';
import { StartError } from '../server/config/start-error.js';
import { credentialsOf, urlsOf } from './credentials.js';
import { unavailable } from './failures.js';
import { Assembler, headerOf, PART_HEADER, splitInParts } from './routing/parts.js';

/** Under NATS's default limit, with space for headers, and small enough not to keep a heartbeat waiting. */
const PART_BYTES = 512 * 1024;
const HEADER_BYTES = 512;

/** The client reconnects for ever, and notices within seconds a server that has stopped answering. */
const RECONNECT_OPTIONS: ConnectionOptions = {
  maxReconnectAttempts: -1,
  reconnectTimeWait: 250,
  ignoreAuthErrorAbort: true,
  timeout: 3000,
  pingInterval: 1000,
  maxPingOut: 4,
};

/** What the subjects of the replies to nodes begin with, JetStream's too. A game may use `_INBOX`, and so must not find them there. */
export function nodeInboxOf(cluster: string): string {
  return `${cluster}.inbox`;
}

export interface ListenOptions {
  readonly queue?: string;
  /** A message with any other reply subject is dropped, or its sender could publish anywhere with this node's rights. */
  repliesTo?(subject: string): boolean;
  /** Of all unfinished messages together. */
  readonly maxBytes?: number;
  take(bytes: Buffer, message: Msg): void;
  /** For a part of a message that is not whole yet. */
  notePart?(message: Msg): void;
  refuse(error: unknown, message: Msg): void;
}

/** The connection to NATS. What is published while it is down is lost, so all that needs it fails at once instead. */
export class NatsClient {
  readonly connection: NatsConnection;
  /** The first token of every subject. */
  readonly cluster: string;
  readonly partBytes: number;
  isUp = true;
  onReconnect: () => void = () => {};
  private readonly address: string;
  private readonly waiting = new Set<(error: CallError) => void>();

  private constructor(connection: NatsConnection, cluster: string, address: string) {
    this.connection = connection;
    this.cluster = cluster;
    this.address = address;
    this.partBytes = Math.min(PART_BYTES, (connection.info?.max_payload ?? Infinity) - HEADER_BYTES);
  }

  static async open(settings: NatsSettings, name: string, log?: Logger, inboxPrefix?: string): Promise<NatsClient> {
    const urls = urlsOf(settings);
    const address = urls.map(({ host }) => host).join(', ');
    try {
      const options = {
        ...RECONNECT_OPTIONS,
        ...credentialsOf(settings, urls),
        name,
        inboxPrefix,
        noAsyncTraces: true,
      };
      const nats = new NatsClient(
        await connect({ ...options, servers: urls.map(({ host }) => host) }),
        settings.cluster,
        address,
      );
      void nats.follow(log);
      return nats;
    } catch (error) {
      throw new StartError(`cannot connect to NATS at ${address}: ${messageOf(error)}`);
    }
  }

  require(): void {
    if (!this.isUp) throw this.unreachable();
  }

  /** Fails as soon as the connection does. What NATS or its client throws becomes `unavailable`. */
  guard<Value>(work: () => Promise<Value>): Promise<Value> {
    return new Promise<Value>((resolve, reject) => {
      this.require();
      this.waiting.add(reject);
      const fail = (error: unknown): void =>
        reject(error instanceof CallError ? error : unavailable(`NATS at ${this.address} failed: ${messageOf(error)}`));
      void work()
        .then(resolve, fail)
        .then(() => this.waiting.delete(reject));
    });
  }

  /** It is dropped if the connection is down. */
  send(subject: string, bytes: Uint8Array, reply?: string): void {
    if (bytes.length > this.partBytes) runToEnd(this.sendInSteps(subject, bytes, reply));
    else if (this.isUp) this.connection.publish(subject, bytes, { reply });
  }

  /** Other messages may pass between its parts, so none of those may have the same subject and reply subject. */
  *sendInSteps(subject: string, bytes: Uint8Array, reply?: string): Steps<void> {
    const parts = splitInParts(bytes, this.partBytes);
    for (const [index, part] of parts.entries()) {
      if (index > 0) yield;
      if (!this.isUp) return;
      const headers = parts.length > 1 ? headerOf(PART_HEADER, `${index + 1}/${parts.length}`) : undefined;
      this.connection.publish(subject, part, { reply, headers });
    }
  }

  listen(
    subject: string,
    { queue, maxBytes = Infinity, repliesTo, take, notePart, refuse }: ListenOptions,
  ): Subscription {
    const assembler = new Assembler(maxBytes);
    const callback = (failure: Error | null, message: Msg): void => {
      if (failure || (message.reply && !repliesTo?.(message.reply))) return;
      // It is called from within the client's parser, which a throw would leave half way.
      try {
        const bytes = assembler.add(message);
        if (bytes) take(bytes, message);
        else notePart?.(message);
      } catch (error) {
        refuse(error, message);
      }
    };
    return this.connection.subscribe(subject, { queue, callback });
  }

  async close(): Promise<void> {
    await this.guard(() => this.connection.flush()).catch(() => {});
    this.goDown();
    await this.connection.close();
  }

  private async follow(log: Logger | undefined): Promise<void> {
    for await (const status of this.connection.status()) {
      if (status.type === 'error') log?.error({ reason: status.error.message }, 'NATS reports an error');
      if (status.type === 'disconnect' && this.isUp) {
        this.goDown();
        log?.warn('NATS is unreachable; calls fail and clocks wait until it is back');
      }
      if (status.type === 'reconnect') {
        this.isUp = true;
        log?.info('NATS is back');
        this.onReconnect();
      }
    }
  }

  private goDown(): void {
    this.isUp = false;
    for (const reject of this.waiting) reject(this.unreachable());
    this.waiting.clear();
  }

  private unreachable(): CallError {
    return unavailable(`NATS at ${this.address} is unreachable`);
  }
}
