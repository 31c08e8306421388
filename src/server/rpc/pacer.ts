// A call that waits behind another has no reply yet, so the connection's backpressure knows nothing of its size. Many such
// calls would all be answered at once when the wait ends. So only a few are handed on, and the rest wait here.
import { isMap } from '../../core/canonical.js';
import { LIMITS } from '../../core/limits.js';
import { queueOfMap, queueOfWorld } from '../../engine/dispatch/call-queues.js';
import { CALLS, isMethod } from '../../protocol/calls.js';
import { queryCalls } from '../../protocol/queries.js';
import type { Incoming } from './message.js';

/** What the calls of one method on one world may have in flight, going by the size of its latest reply. */
const WINDOW_BYTES = 1024 * 1024;
/** Before any reply has shown that size. */
const FIRST_WINDOW = 2;
/** The bound that is left when the latest reply was no guide. It still hides a round trip to another node. */
const MAX_WINDOW = 32;

/** The queue of a call whose params do not show which world or map it is about. It keeps its order with every queue. */
const EVERY_QUEUE = '*';
const ON_EVERY_QUEUE = ['map.unload', 'world.restore'];

/**
 * The calls whose replies can be far larger than their params. The pool's queries are left out: `waitingQueries` bounds
 * them, and a later order must not wait for them.
 */
const PACED = new Set(
  Object.keys(CALLS).filter(
    (method) => isMethod(method) && (method === 'world.step' || !(CALLS[method].changes || method in queryCalls)),
  ),
);

interface Waiting {
  readonly call: Incoming;
  readonly queues: readonly string[];
}

/** Decides when each call of one connection begins. Calls that name the same world or map keep their order. */
export class Pacer {
  #waiting: Waiting[] = [];
  #waitingQueues = new Set<string>();
  readonly #inFlightByWindow = new Map<string, number>();
  readonly #windowByMethod = new Map<string, number>();
  /** For the latest streams that this connection has opened, their world's queue. */
  readonly #queueByStream = new Map<number, string>();

  get waitingCount(): number {
    return this.#waiting.length;
  }

  /** Returns whether the call may begin now. If not, it is kept for `release`. */
  admit(call: Incoming): boolean {
    if (this.#waiting.length === 0 && this.#inFlightByWindow.size === 0) return true;
    return this.#admit({ call, queues: queuesOf(call, this.#queueByStream) }, true);
  }

  /** Begins the waiting calls whose turn has come, for as long as `canBegin` holds. */
  release(canBegin: () => boolean, begin: (call: Incoming) => void): void {
    if (this.#waiting.length === 0) return;
    const earlier = this.#waiting;
    this.#waiting = [];
    this.#waitingQueues = new Set();
    for (const waiting of earlier) if (this.#admit(waiting, canBegin())) begin(waiting.call);
  }

  /** For a call that was not answered at once. Call what it returns with the size of the reply, or 0 for none. */
  track(call: Incoming): ((replyBytes: number) => void) | undefined {
    const window = isPaced(call) ? windowOf(call, queuesOf(call, this.#queueByStream)) : undefined;
    if (window === undefined) return undefined;
    const inFlight = this.#inFlightByWindow;
    inFlight.set(window, (inFlight.get(window) ?? 0) + 1);
    return (replyBytes) => {
      const left = (inFlight.get(window) as number) - 1;
      if (left === 0) inFlight.delete(window);
      else inFlight.set(window, left);
      if (replyBytes > 0)
        this.#windowByMethod.set(call.method, Math.min(Math.ceil(WINDOW_BYTES / replyBytes), MAX_WINDOW));
    };
  }

  /** Learns the world of a new stream, so that calls on the stream need not wait for other worlds. */
  noteResult(call: Incoming, result: unknown): void {
    if (call.method !== 'subscribe' || !isMap(result)) return;
    const queues = this.#queueByStream;
    queues.set(Number(result.subscription), queuesOf(call, queues)[0]);
    if (queues.size > LIMITS.subscriptions) queues.delete(queues.keys().next().value as number);
  }

  #admit(waiting: Waiting, canBegin: boolean): boolean {
    if (canBegin && !this.#isBehindAnother(waiting) && !this.#isWindowFull(waiting)) return true;
    this.#waiting.push(waiting);
    for (const queue of waiting.queues) this.#waitingQueues.add(queue);
    return false;
  }

  #isBehindAnother({ queues }: Waiting): boolean {
    const taken = this.#waitingQueues;
    return (
      taken.size > 0 && queues.some((queue) => queue === EVERY_QUEUE || taken.has(queue) || taken.has(EVERY_QUEUE))
    );
  }

  #isWindowFull({ call, queues }: Waiting): boolean {
    const window = isPaced(call) ? windowOf(call, queues) : undefined;
    const inFlight = window === undefined ? 0 : (this.#inFlightByWindow.get(window) ?? 0);
    return inFlight >= (this.#windowByMethod.get(call.method) ?? FIRST_WINDOW);
  }
}

function isPaced(call: Incoming): boolean {
  return call.id !== undefined && PACED.has(call.method);
}

/** A call with no queue waits for no other, and has no window. */
function windowOf({ method }: Incoming, queues: readonly string[]): string | undefined {
  return queues.length === 0 ? undefined : `${method} ${queues[0]}`;
}

/** The params are not checked yet. A stream's own queue comes first, so that each stream has a window. */
function queuesOf({ method, args }: Incoming, queueByStream: ReadonlyMap<number, string>): string[] {
  const params: unknown = Array.isArray(args) ? args[0] : undefined;
  if (!isMap(params)) return [];
  const { world, toWorld, map, name, subscription } = params;
  if (typeof subscription === 'number')
    return [`stream ${subscription}`, queueByStream.get(subscription) ?? EVERY_QUEUE];
  if (ON_EVERY_QUEUE.includes(method)) return [EVERY_QUEUE];
  const worlds = [world, toWorld].filter(isText).map(queueOfWorld);
  return worlds.concat([map, worlds.length === 0 && name].filter(isText).map(queueOfMap));
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
