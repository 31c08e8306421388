// A call that waits behind another has no reply yet, so the connection's backpressure knows nothing of its size. Many such
// calls would all be answered at once when the wait ends. So only a few are handed on, and the rest wait here.
import { LIMITS } from '../../core/limits.js';
import { queueOfMap, queueOfWorld } from '../../engine/dispatch/call-queues.js';
import { CALLS, isMethod } from '../../protocol/calls.js';
import { queryCalls } from '../../protocol/queries.js';
import { isMap } from '../service.js';
import type { Incoming } from './message.js';

/** What the calls of one method on one world may have in flight, going by the size of its latest reply. */
const WINDOW_BYTES = 1024 * 1024;
/** Before any reply has shown that size. */
const FIRST_WINDOW = 2;
/** The bound that is left when the latest reply was no guide. It still hides a round trip to another node. */
const MAX_WINDOW = 32;

/** The lane of a call whose params do not show which world or map it is about. It keeps its order with every lane. */
const EVERY_LANE = '*';
const ON_EVERY_LANE = ['map.unload', 'world.restore'];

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
  readonly lanes: readonly string[];
}

/** Decides when each call of one connection begins. Calls that name the same world or map keep their order. */
export class Pacer {
  #waiting: Waiting[] = [];
  #waitingLanes = new Set<string>();
  readonly #inFlightByWindow = new Map<string, number>();
  readonly #windowByMethod = new Map<string, number>();
  /** For the latest streams that this connection has opened, their world's lane. */
  readonly #laneByStream = new Map<number, string>();

  get waitingCount(): number {
    return this.#waiting.length;
  }

  /** Returns whether the call may begin now. If not, it is kept for `release`. */
  admit(call: Incoming): boolean {
    if (this.#waiting.length === 0 && this.#inFlightByWindow.size === 0) return true;
    return this.#admit({ call, lanes: lanesOf(call, this.#laneByStream) }, true);
  }

  /** Begins the waiting calls whose turn has come, for as long as `canBegin` holds. */
  release(canBegin: () => boolean, begin: (call: Incoming) => void): void {
    if (this.#waiting.length === 0) return;
    const earlier = this.#waiting;
    this.#waiting = [];
    this.#waitingLanes = new Set();
    for (const waiting of earlier) if (this.#admit(waiting, canBegin())) begin(waiting.call);
  }

  /** For a call that was not answered at once. Call what it returns with the size of the reply, or 0 for none. */
  track(call: Incoming): ((replyBytes: number) => void) | undefined {
    const window = isPaced(call) ? windowOf(call, lanesOf(call, this.#laneByStream)) : undefined;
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
    const lanes = this.#laneByStream;
    lanes.set(Number(result.subscription), lanesOf(call, lanes)[0]);
    if (lanes.size > LIMITS.subscriptions) lanes.delete(lanes.keys().next().value as number);
  }

  #admit(waiting: Waiting, canBegin: boolean): boolean {
    if (canBegin && !this.#isBehindAnother(waiting) && !this.#isWindowFull(waiting)) return true;
    this.#waiting.push(waiting);
    for (const lane of waiting.lanes) this.#waitingLanes.add(lane);
    return false;
  }

  #isBehindAnother({ lanes }: Waiting): boolean {
    const taken = this.#waitingLanes;
    return taken.size > 0 && lanes.some((lane) => lane === EVERY_LANE || taken.has(lane) || taken.has(EVERY_LANE));
  }

  #isWindowFull({ call, lanes }: Waiting): boolean {
    const window = isPaced(call) ? windowOf(call, lanes) : undefined;
    const inFlight = window === undefined ? 0 : (this.#inFlightByWindow.get(window) ?? 0);
    return inFlight >= (this.#windowByMethod.get(call.method) ?? FIRST_WINDOW);
  }
}

function isPaced(call: Incoming): boolean {
  return call.id !== undefined && PACED.has(call.method);
}

/** A call with no lane waits for no other, and has no window. */
function windowOf({ method }: Incoming, lanes: readonly string[]): string | undefined {
  return lanes.length === 0 ? undefined : `${method} ${lanes[0]}`;
}

/** The params are not checked yet. A stream's own lane comes first, so that each stream has a window. */
function lanesOf({ method, args }: Incoming, laneByStream: ReadonlyMap<number, string>): string[] {
  const params: unknown = Array.isArray(args) ? args[0] : undefined;
  if (!isMap(params)) return [];
  const { world, toWorld, map, name, subscription } = params;
  if (typeof subscription === 'number') return [`stream ${subscription}`, laneByStream.get(subscription) ?? EVERY_LANE];
  if (ON_EVERY_LANE.includes(method)) return [EVERY_LANE];
  const worlds = [world, toWorld].filter(isText).map(queueOfWorld);
  return worlds.concat([map, worlds.length === 0 && name].filter(isText).map(queueOfMap));
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
