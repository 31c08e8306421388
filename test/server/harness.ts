// Real listeners in front of a service that the test controls, and a peer that sends whatever bytes it is given.
import { EventEmitter, once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { createConnection, type NetConnectOpts } from 'node:net';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { Engine } from '../../src/engine/engine.js';
import { engineSettings } from '../../src/engine/settings.js';
import { decode, encode } from '../../src/protocol/codec.js';
import { MessageReader, NO_LIMITS } from '../../src/protocol/framing.js';
import type { HostPort } from '../../src/server/address.js';
import type { AccessSettings } from '../../src/server/config/config.js';
import { Listeners } from '../../src/server/listeners.js';
import { newCounters } from '../../src/server/metrics/counters.js';
import type { ServerContext, Service } from '../../src/server/service.js';
import { temporaryFolder } from '../support/process.js';

export const ANY_PORT: HostPort = { host: '127.0.0.1', port: 0 };

export type TestContext = ServerContext & { logged: Record<string, unknown>[] };

/** A context whose service echoes the method and params, unless the test gives another. */
export function testContext(call?: Service['call'], limits: Partial<ServerContext['limits']> = {}): TestContext {
  const logged: Record<string, unknown>[] = [];
  return {
    service: { call: call ?? ((method, params) => ({ method, params })) },
    log: pino({}, { write: (line) => logged.push(JSON.parse(line)) }),
    limits: { ...LIMITS, ...limits },
    counters: newCounters(),
    probes: {
      started: Promise.resolve(),
      whyNotReady: () => undefined,
      metrics: async () => ({ contentType: 'text/plain', text: 'up 1\n' }),
    },
    logged,
  };
}

export async function listen(
  context: ServerContext,
  socket = join(temporaryFolder(), 'test.sock'),
  access: AccessSettings = {},
) {
  const settings = { socket, tcp: ANY_PORT, http: ANY_PORT, stdio: false, socketOptional: false, ...access };
  const listeners = await Listeners.open(settings, context);
  onTestFinished(() => listeners.close(0));
  return { listeners, socket, tcp: listeners.addresses.tcp as HostPort, http: listeners.addresses.http as HostPort };
}

export const listenWith = (context: ServerContext, access: AccessSettings) => listen(context, undefined, access);

export async function engineContext(): Promise<TestContext> {
  const engine = await Engine.start(engineSettings.parse({ workers: 0 }), pino({ level: 'silent' }));
  onTestFinished(() => engine.stop());
  return testContext((...call) => engine.call(...call));
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

/** One HTTP request on a connection of its own. Unlike `fetch`, it sends whatever headers it is given. */
export async function ask(address: HostPort, { json, body = JSON.stringify(json), headers, ...options } = {}) {
  const sent = (options.ca ? httpsRequest : httpRequest)({
    ...address,
    method: 'POST',
    path: '/rpc/hello',
    agent: false,
    headers: { connection: 'keep-alive', ...(json && { 'content-type': 'application/json' }), ...headers },
    ...options,
  });
  const [response] = await once(sent.end(body), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  sent.on('error', () => undefined).destroy();
  return { status: response.statusCode, headers: response.headers, text };
}

/** Items as they come, for a test to wait on. */
export class Inbox<Item> {
  readonly items: Item[] = [];
  readonly #events = new EventEmitter();

  add(item: Item): void {
    this.items.push(item);
    this.#events.emit('added');
  }

  async first(count: number): Promise<Item[]> {
    while (this.items.length < count) await once(this.#events, 'added');
    return this.items.slice(0, count);
  }
}

export interface HeldCall {
  params: unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** A service whose calls wait until the test settles them. */
export function holdCalls(): { call: Service['call']; held: Inbox<HeldCall> } {
  const held = new Inbox<HeldCall>();
  return { held, call: (_, params) => new Promise((resolve, reject) => held.add({ params, resolve, reject })) };
}

export function request(id: number, method: unknown = 'hello', params: unknown = {}): Buffer {
  return encode([0, id, method, [params]]);
}

export function requests(count: number): Buffer {
  return Buffer.concat(Array.from({ length: count }, (_, id) => request(id)));
}

export class Peer {
  readonly replies = new Inbox<unknown[]>();
  /** Resolves with every reply, once the server has ended its half. */
  readonly ended: Promise<unknown[][]>;
  readonly output: Writable;

  constructor(input: Readable, output: Writable) {
    const reader = new MessageReader(NO_LIMITS);
    this.output = output;
    this.ended = new Promise((resolve) => input.on('close', () => resolve(this.replies.items)));
    input.on('data', (chunk: Buffer) => {
      reader.push(chunk);
      for (let bytes = reader.next(); bytes; bytes = reader.next()) this.replies.add(decode(bytes) as unknown[]);
    });
  }

  static async connect(address: NetConnectOpts): Promise<Peer> {
    const socket = createConnection(address);
    onTestFinished(() => void socket.destroy());
    await once(socket, 'connect');
    return new Peer(socket, socket);
  }

  /** Sends the bytes and closes its half, then collects what comes back. */
  exchange(...bytes: Buffer[]): Promise<unknown[][]> {
    this.output.end(Buffer.concat(bytes));
    return this.ended;
  }
}
