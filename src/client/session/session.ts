// Calls and streams that outlive a connection. docs/reference/clients.md says what reconnecting means.
import { randomBytes } from 'node:crypto';
import type { Method, Params } from '../../protocol/calls.js';
import type { StreamFrame } from '../../protocol/frames.js';
import type { SubscriptionInfo } from '../../protocol/streams.js';
import { MarchfieldError } from '../errors.js';
import { CHANGING } from './changing.js';
import { type Connection, encodeCall } from './connection.js';
import type { Link, LinkListener, PendingCall } from './link.js';
import { type Dial, type Greeted, redial } from './redial.js';
import { type Stream, Streams } from './streams.js';

/** The unanswered calls on the wire: as many as the server takes at once, and keeps request keys of for one session. */
const WINDOW = 1024;

/** The keys that a session reads. */
interface CallParams {
  requestKey?: string;
  world?: string;
  toWorld?: string;
  subscription?: number;
  after?: number;
}

interface Call {
  readonly id: number;
  readonly method: Method;
  readonly params: CallParams;
  readonly bytes: Buffer;
  readonly pending: PendingCall | undefined;
  /** The one that it opens. */
  readonly stream?: Stream;
}

export class Session implements Link {
  readonly closed: Promise<void>;
  listener: LinkListener | undefined;
  readonly #dial: Dial;
  readonly #seconds: number;
  readonly #keyPrefix = `~${randomBytes(12).toString('base64url')}#`;
  readonly #streams = new Streams();
  readonly #sent = new Set<Call>();
  /** The next to be sent is the last of `front`, and after those come `back`. */
  #front: Call[] = [];
  #back: Call[] = [];
  #count = 0;
  #connection: Connection | undefined;
  #runId: string | undefined;
  #redialling: AbortController | undefined;
  #state: 'open' | 'closing' | 'closed' = 'open';
  #resolveClosed!: (after?: Promise<void>) => void;

  constructor(first: Greeted, dial: Dial, seconds: number) {
    this.#dial = dial;
    this.#seconds = seconds;
    this.closed = new Promise((resolve) => {
      this.#resolveClosed = resolve;
    });
    this.#attach(first);
  }

  call(method: Method, given: unknown, pending?: PendingCall): void {
    const count = ++this.#count;
    const params: CallParams = { ...(given as object) };
    if (CHANGING.has(method)) params.requestKey ??= this.#keyPrefix + count;
    const stream =
      method === 'subscribe'
        ? { id: count, params: { ...(params as Params<'subscribe'>) }, number: 0, earlierFrames: 0 }
        : undefined;
    this.#back.push(callOf(count, method, params, pending, stream));
    this.#advance();
  }

  close(): void {
    if (this.#state === 'open') this.#state = 'closing';
    this.#advance();
  }

  destroy(error: MarchfieldError): void {
    if (this.#state === 'closed') return;
    this.#state = 'closed';
    this.#redialling?.abort();
    this.#rejectCalls(error);
    this.listener?.end(error);
    this.#resolveClosed(this.#connection?.closed);
    this.#connection?.destroy(error);
  }

  #attach({ connection, hello }: Greeted): void {
    this.#connection = connection;
    connection.listener = {
      frame: (frame) => this.#takeFrame(frame),
      streamLost: () => {},
      end: (error) => connection === this.#connection && this.#reconnect(error),
    };
    if (hello.runId !== this.#runId) {
      const error = new MarchfieldError('disconnected', 'the server has restarted without its worlds');
      this.#runId = hello.runId;
      this.#rejectCalls(error);
      for (const stream of this.#streams.detach()) this.#loseStream(stream, error);
    }
    this.#advance();
  }

  #reconnect(lost: MarchfieldError): void {
    if (this.#state === 'closed') return;
    this.#connection = undefined;
    // The streams go first, and then the unanswered calls in the order made.
    const calls = this.#takeCalls().filter(({ stream }) => !(stream && this.#streams.byId.has(stream.id)));
    const reopenings = this.#streams
      .detach()
      .map((stream) => callOf(++this.#count, 'subscribe', stream.params, undefined, stream));
    this.#back = [...reopenings, ...calls];
    this.#redialling = new AbortController();
    redial(this.#dial, this.#seconds, this.#redialling, lost).then(
      (greeted) => (this.#state === 'closed' ? greeted.connection.destroy(lost) : this.#attach(greeted)),
      (error) => this.destroy(error),
    );
  }

  /** Sends what may be sent now. */
  #advance(): void {
    for (let call = this.#peek(); call && this.#connection && this.#maySend(call); call = this.#peek()) {
      this.#front.pop();
      this.#send(this.#connection, call);
    }
    if (this.#state === 'closing' && this.#sent.size === 0 && this.#peek() === undefined)
      this.destroy(new MarchfieldError('disconnected', 'the client is closed'));
  }

  #peek(): Call | undefined {
    if (this.#front.length === 0 && this.#back.length > 0) [this.#front, this.#back] = [this.#back.reverse(), []];
    return this.#front.at(-1);
  }

  #maySend({ method, params: { world }, stream }: Call): boolean {
    if (this.#sent.size >= WINDOW) return false;
    // A cut before a stream has a cursor would lose the events of the calls behind it, uncounted.
    if (this.#streams.opening.size > 0 && !stream) return false;
    // A world's request keys go with it, so an earlier call could be repeated on a new world of that name.
    if (method !== 'world.destroy') return true;
    return ![...this.#sent].some(({ params }) => params.world === world || params.toWorld === world);
  }

  #send(connection: Connection, call: Call): void {
    const bytes = typeof call.params.subscription === 'number' ? this.#addressed(call) : call.bytes;
    if (bytes === undefined) {
      call.pending?.reject(new MarchfieldError('unknownSubscription', 'this client has no such stream'));
      return;
    }
    if (call.stream) this.#streams.opening.add(call.stream);
    this.#sent.add(call);
    connection.send(bytes, call.id, {
      resolve: (result) => this.#answer(call, undefined, result),
      reject: (error) => error.code !== 'disconnected' && this.#answer(call, error, undefined),
    });
  }

  /** A call on a stream, as this connection knows that stream. */
  #addressed({ id, method, params }: Call): Buffer | undefined {
    const stream = this.#streams.byId.get(params.subscription as number);
    if (stream === undefined) return undefined;
    const after = typeof params.after === 'number' && { after: params.after - stream.earlierFrames };
    return encodeCall(id, method, { ...params, subscription: stream.serverId, ...after });
  }

  #answer(call: Call, error: MarchfieldError | undefined, result: unknown): void {
    const streams = this.#streams;
    const named = streams.byId.get(call.params.subscription as number);
    this.#sent.delete(call);
    if (call.stream && error) this.#loseStream(call.stream, error);
    else if (call.stream) streams.open(call.stream, result as SubscriptionInfo);
    else if (named && call.method === 'frames.pull' && !error) streams.note(named, result as StreamFrame);
    else if (
      named &&
      !named.params.push &&
      (error ? error.code === 'unknownSubscription' : call.method === 'unsubscribe')
    )
      streams.forget(named);
    if (error) call.pending?.reject(error);
    else call.pending?.resolve(result);
    this.#advance();
  }

  #takeFrame(frame: StreamFrame): void {
    const stream = this.#streams.byServerId.get(frame.subscription);
    if (stream === undefined) return;
    this.#streams.note(stream, frame);
    this.listener?.frame(frame);
    this.#advance();
  }

  #loseStream(stream: Stream, error: MarchfieldError): void {
    this.#streams.forget(stream);
    this.listener?.streamLost(stream.id, error);
  }

  /** All that are unanswered, in the order made. */
  #takeCalls(): Call[] {
    const calls = [...this.#sent, ...this.#front.reverse(), ...this.#back];
    this.#sent.clear();
    [this.#front, this.#back] = [[], []];
    return calls;
  }

  #rejectCalls(error: MarchfieldError): void {
    for (const { pending } of this.#takeCalls()) pending?.reject(error);
  }
}

/** It is encoded at once, since the caller may go on to change its params. */
function callOf(count: number, method: Method, params: CallParams, pending?: PendingCall, stream?: Stream): Call {
  const id = count >>> 0;
  return { id, method, params, bytes: encodeCall(id, method, params), pending, stream };
}
