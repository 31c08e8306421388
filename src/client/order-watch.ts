import type { Method, Result } from '../protocol/calls.js';
import type { ItemError } from '../protocol/codec.js';
import type { StreamFrame } from '../protocol/frames.js';
import type { Order } from '../protocol/orders.js';
import type { SubscriptionInfo } from '../protocol/streams.js';
import type { DoneEvent, WorldEvent } from '../protocol/worlds.js';
import type { Client } from './client.js';
import { MarchfieldError } from './errors.js';
import { endOfWorld } from './iterators.js';
import type { ClientParts, Receiver } from './receiver.js';
import type { PendingCall } from './session/link.js';

export interface GivenOrder {
  readonly id: number;
  /** For the agents that could not take it. It goes ahead for the others. */
  readonly errors: ItemError[];
  /** Resolves when it has ended for all who took it, with each one's event. It is safe to leave unheeded. */
  readonly done: Promise<DoneEvent[]>;
}

interface OpenOrder {
  readonly count: number;
  readonly events: DoneEvent[];
  resolve(events: DoneEvent[]): void;
  reject(error: MarchfieldError): void;
}

/** Follows a client's orders in one world on a stream of events, which opens before the first and ends with the last. */
class OrderWatch implements Receiver {
  readonly #client: Client;
  readonly #world: string;
  readonly #onEnd: () => void;
  readonly #open = new Map<number, OpenOrder>();
  /** Of orders whose reply may be yet to come: a frame can overtake it. */
  readonly #early = new Map<number, DoneEvent[]>();
  /** Replies are handled in the order of their calls, in which ids count up. */
  #replies: Promise<unknown> = Promise.resolve();
  /** The events of the client's own steps that are unanswered. */
  readonly #steps = new Set<Promise<WorldEvent[]>>();
  /** While it waits for those, the frames that have come since. */
  #deferred: StreamFrame[] | undefined;
  #cursor = 0;
  #unanswered = 0;
  #latestId = 0;
  #subscription: number | undefined;
  #wantsFrame = false;
  #ended: MarchfieldError | undefined;

  constructor({ client, openStream }: ClientParts, world: string, onEnd: () => void) {
    this.#client = client;
    this.#world = world;
    this.#onEnd = onEnd;
    openStream({ world, agents: false, events: 'all', push: true }, this);
  }

  give(order: Order): Promise<GivenOrder> {
    this.#unanswered++;
    const submitted = Promise.allSettled([this.#client.call('orders.submit', { world: this.#world, orders: [order] })]);
    const given = this.#replies.then(async () => {
      const [reply] = await submitted;
      try {
        if (reply.status === 'rejected') throw reply.reason;
        return this.#follow(order, reply.value);
      } finally {
        this.#unanswered--;
        this.#endIfIdle();
      }
    });
    this.#replies = given.catch(() => {});
    return given;
  }

  /** After a call that may have ended orders. A world that is not ticking would keep their events until it does. */
  askForFrame(): void {
    if (this.#wantsFrame) return;
    this.#wantsFrame = true;
    process.nextTick(() => this.#requestFrame());
  }

  open({ subscription }: SubscriptionInfo): void {
    this.#subscription = subscription;
    if (this.#ended) this.#tell('unsubscribe');
    else this.#requestFrame();
  }

  /** Listens in on the reply. */
  noteStep(pending: PendingCall): void {
    const { resolve, reject } = pending;
    const step = new Promise<WorldEvent[]>((tell) => {
      const settle = (events: WorldEvent[]): void => {
        this.#steps.delete(step);
        tell(events);
      };
      pending.resolve = (result) => {
        settle((result as Result<'world.step'>).events);
        resolve(result);
      };
      pending.reject = (error) => {
        settle([]);
        reject(error);
      };
    });
    this.#steps.add(step);
  }

  take(frame: StreamFrame): void {
    if (this.#deferred) this.#deferred.push(frame);
    else if (frame.missed > 0 && this.#steps.size > 0) void this.#fillGap(frame);
    else this.#apply(frame);
  }

  fail(error: MarchfieldError): void {
    if (this.#ended) return;
    this.#ended = error;
    for (const order of this.#open.values()) order.reject(error);
    this.#open.clear();
    this.#onEnd();
  }

  /** A manual world forgets the events that a step has returned. If a cut lost that reply, its repeat has them. */
  async #fillGap(frame: StreamFrame): Promise<void> {
    const deferred: StreamFrame[] = [];
    this.#deferred = deferred;
    const isInGap = ({ seq }: WorldEvent): boolean => seq > this.#cursor && seq <= this.#cursor + frame.missed;
    const found = (await Promise.all(this.#steps)).flat().filter(isInGap);
    this.#deferred = undefined;
    this.#apply({ ...frame, events: [...found, ...frame.events], missed: frame.missed - found.length });
    for (const later of deferred) this.take(later);
  }

  #apply({ events, missed, ended, cursor }: StreamFrame): void {
    this.#cursor = cursor;
    for (const event of events) if (event.type === 'done') this.#note(event);
    if (ended !== null) this.fail(endOfWorld(this.#world, ended));
    else if (missed > 0)
      this.#end(
        new MarchfieldError('missedEvents', `${missed} events were lost, which may include the end of this order`),
      );
    else this.#endIfIdle();
  }

  #follow({ type, agents }: Order, { ids: [id], errors }: Result<'orders.submit'>): GivenOrder {
    if (id === null) throw MarchfieldError.parse(errors[0].error);
    const count = type === 'stop' || type === 'hold' ? 0 : new Set(agents).size - errors.length;
    const events = this.#early.get(id) ?? [];
    this.#latestId = id;
    for (const early of this.#early.keys()) if (early <= id) this.#early.delete(early);
    const done = new Promise<DoneEvent[]>((resolve, reject) => {
      if (events.length >= count) resolve(events);
      else if (this.#ended) reject(this.#ended);
      else this.#open.set(id, { count, events, resolve, reject });
    });
    done.catch(() => {});
    return { id, errors, done };
  }

  #note(event: DoneEvent): void {
    const order = this.#open.get(event.order);
    if (order !== undefined) {
      if (order.events.push(event) < order.count) return;
      this.#open.delete(event.order);
      order.resolve(order.events);
    } else if (this.#unanswered > 0 && event.order > this.#latestId) {
      if (!this.#early.get(event.order)?.push(event)) this.#early.set(event.order, [event]);
    }
  }

  #endIfIdle(): void {
    if (this.#unanswered === 0 && this.#open.size === 0) this.#end(endOfWorld(this.#world, 'unsubscribed'));
  }

  #end(error: MarchfieldError): void {
    if (this.#ended) return;
    this.fail(error);
    this.#tell('unsubscribe');
  }

  #requestFrame(): void {
    if (!this.#wantsFrame || this.#subscription === undefined || this.#ended) return;
    this.#wantsFrame = false;
    this.#tell('frames.keyframe');
  }

  /** These fail only if the stream or the connection has ended, which is heard of anyway. */
  #tell(method: 'unsubscribe' | 'frames.keyframe'): void {
    if (this.#subscription !== undefined)
      this.#client.call(method, { subscription: this.#subscription }).catch(() => {});
  }
}

/** The calls that cancel orders between two ticks. */
const CANCELLING: readonly Method[] = ['orders.submit', 'agents.remove', 'agents.transfer', 'avatars.input'];
/** After these, the name may stand for another world. */
const RENAMING: readonly Method[] = ['world.create', 'world.restore', 'world.destroy'];

/** A watch for each world in which a client waits for orders to end. */
export class OrderWatches {
  readonly #parts: ClientParts;
  readonly #byWorld = new Map<string, OrderWatch>();

  constructor(parts: ClientParts) {
    this.#parts = parts;
  }

  give(world: string, order: Order): Promise<GivenOrder> {
    return (this.#byWorld.get(world) ?? this.#watch(world)).give(order);
  }

  /** Told of every call that the client makes. */
  noteCall(method: Method, params: unknown, pending: PendingCall | undefined): void {
    if (this.#byWorld.size === 0) return;
    const world = (params as { world: string } | undefined)?.world as string;
    if (CANCELLING.includes(method)) this.#byWorld.get(world)?.askForFrame();
    else if (method === 'world.step' && pending) this.#byWorld.get(world)?.noteStep(pending);
    else if (RENAMING.includes(method)) this.#byWorld.delete(world);
  }

  #watch(world: string): OrderWatch {
    const watch: OrderWatch = new OrderWatch(this.#parts, world, () => {
      if (this.#byWorld.get(world) === watch) this.#byWorld.delete(world);
    });
    this.#byWorld.set(world, watch);
    return watch;
  }
}
