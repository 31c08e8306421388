import type { Duplex } from 'node:stream';
import type { Method, Params, Result } from '../protocol/calls.js';
import type { StreamFrame } from '../protocol/frames.js';
import type { Order } from '../protocol/orders.js';
import type { WorldEvent } from '../protocol/worlds.js';
import { type CallGroup, CallGroups, type ParamsArgument } from './call-groups.js';
import { MarchfieldError } from './errors.js';
import {
  type EventsParams,
  type FrameIterator,
  type FramesParams,
  iterateEvents,
  iterateFrames,
  type MissedEvents,
  type StreamIterator,
} from './iterators.js';
import type { GivenOrder } from './order-watch.js';
import { OrderWatches } from './order-watch.js';
import type { ClientParts, Receiver } from './receiver.js';
import { needsParts, restoreInParts } from './restore-in-parts.js';
import { Connection } from './session/connection.js';
import type { Link, PendingCall } from './session/link.js';
import { type FrameListener, Subscription } from './subscription.js';

/** The calls and streams of one server. Calls need not wait for each other: those made together go out in one write. */
export class Client extends CallGroups {
  /** Resolves when the connection has ended for good, for whatever reason. */
  readonly closed: Promise<void>;
  /** Gets the pushed frames that no mirror does: those of a plain `call('subscribe', …)`, as they came. */
  onFrame: ((frame: StreamFrame) => void) | undefined;
  /** Opens a stream, and gives its frames to `for await`. */
  readonly frames: ((params: FramesParams) => FrameIterator) & CallGroup<'frames'>;
  /** The same for a world's events, one by one. It takes none away from `world.step`. */
  readonly events: ((params: EventsParams) => StreamIterator<WorldEvent | MissedEvents>) & CallGroup<'events'>;
  /** Throws for a message that is not to be sent. */
  protected readonly screen: ((bytes: Buffer) => void) | undefined;
  readonly #link: Link;
  readonly #receivers = new Map<number, Receiver>();
  readonly #orderWatches: OrderWatches;
  /** Why no further call can be made. */
  #ended: MarchfieldError | undefined;
  #wasEndAsked = false;

  constructor(way: Duplex | Link) {
    super();
    const parts: ClientParts = { client: this, openStream: (params, receiver) => this.#openStream(params, receiver) };
    this.frames = this.group('frames', (params: FramesParams) => iterateFrames(parts, params));
    this.events = this.group('events', (params: EventsParams) => iterateEvents(parts, params));
    this.#orderWatches = new OrderWatches(parts);
    this.#link = 'call' in way ? way : new Connection(way, (bytes) => this.screen?.(bytes));
    this.#link.listener = {
      frame: (frame) => this.#deliver(frame),
      streamLost: (subscription, error) => this.#loseStream(subscription, error),
      end: (error) => this.#end(error),
    };
    this.closed = this.#link.closed;
  }

  /** Rejects with a `MarchfieldError` if the server refuses the call or the connection ends first. */
  call<Name extends Method>(method: Name, ...[params]: ParamsArgument<Name>): Promise<Result<Name>> {
    if (method === 'world.restore' && needsParts(params as Params<'world.restore'>))
      return restoreInParts(this, params as Params<'world.restore'>) as Promise<Result<Name>>;
    return new Promise((resolve, reject) => this.#request(method, params, { resolve, reject }));
  }

  /** Resolves with a mirror of the stream, once that shows the first keyframe. */
  subscribe(params: Params<'subscribe'>, listener?: FrameListener): Promise<Subscription> {
    return new Promise((resolve, reject) => {
      let subscription: Subscription;
      let failure: MarchfieldError | undefined;
      this.#openStream(params, {
        open: (info) => {
          subscription = new Subscription(this, info, listener);
          void subscription.closed.then(() => this.#receivers.delete(subscription.id));
          const first = info.push ? subscription.nextKeyframe() : subscription.pull();
          first.then(() => (subscription.number > 0 ? resolve(subscription) : reject(failure)), reject);
        },
        take: (frame) => subscription.apply(frame),
        fail: (error) => {
          failure = error;
          if (subscription) subscription.markClosed('disconnected');
          else reject(error);
        },
      });
    });
  }

  /** Gives one order. Resolves when the world has taken it, with a promise of its end, and rejects if nobody can take it. */
  async order({ world, ...order }: Order & { world: string }): Promise<GivenOrder> {
    return this.#orderWatches.give(world, order);
  }

  /** Makes a call that gets no reply, even if it fails. Throws if the connection has ended. */
  notify<Name extends Method>(method: Name, ...[params]: ParamsArgument<Name>): void {
    this.#request(method, params);
  }

  /** Takes no more calls, and ends the connection once those already made have been answered. */
  close(): Promise<void> {
    if (this.#ended === undefined) {
      this.#ended = new MarchfieldError('disconnected', 'the client is closed');
      this.#wasEndAsked = true;
      this.#link.close();
    }
    return this.closed;
  }

  /** Ends the connection at once, and rejects the calls that are waiting. */
  destroy(): void {
    this.#wasEndAsked ||= this.#ended === undefined;
    this.#link.destroy(new MarchfieldError('disconnected', 'the client was destroyed'));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #openStream(params: Params<'subscribe'>, receiver: Receiver): void {
    // Not after an await: the first frames may be in the same chunk as the reply.
    const resolve = (info: Result<'subscribe'>): void => {
      if (params.subject !== undefined) {
        this.call('unsubscribe', { subscription: info.subscription }).catch(() => {});
        reject(new MarchfieldError('badParams', "subject: its frames go to NATS; open it with call('subscribe')"));
        return;
      }
      this.#receivers.set(info.subscription, receiver);
      receiver.open(info);
    };
    const reject = (error: MarchfieldError): void =>
      receiver.fail(error, this.#wasEndAsked && error.code === 'disconnected');
    try {
      this.#request('subscribe', params, { resolve, reject });
    } catch (error) {
      queueMicrotask(() => receiver.fail(error as MarchfieldError, false));
    }
  }

  #request(method: Method, params: unknown, pending?: PendingCall): void {
    if (this.#ended !== undefined) throw this.#ended;
    this.#link.call(method, params, pending);
    this.#orderWatches.noteCall(method, params, pending);
  }

  #deliver(frame: StreamFrame): void {
    const receiver = this.#receivers.get(frame.subscription);
    if (frame.ended !== null) this.#receivers.delete(frame.subscription);
    try {
      if (receiver) receiver.take(frame);
      else this.onFrame?.(frame);
    } catch (error) {
      // A listener's fault is thrown as from any event handler, and is not taken for one of the connection.
      process.nextTick(() => {
        throw error;
      });
    }
  }

  #loseStream(subscription: number, error: MarchfieldError): void {
    this.#receivers.get(subscription)?.fail(error, this.#wasEndAsked && error.code === 'disconnected');
    this.#receivers.delete(subscription);
  }

  #end(error: MarchfieldError): void {
    this.#ended ??= error;
    for (const subscription of this.#receivers.keys()) this.#loseStream(subscription, error);
  }
}
