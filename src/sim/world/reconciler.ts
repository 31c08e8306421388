// Holds a replay by another revision of the simulation to what clients have been told.

import { z } from 'zod';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import { DEFAULT_SNAP, MIN_SHIFT } from '../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Checked, Method } from '../../protocol/calls.js';
import type { DoneEvent, WorldEvent } from '../../protocol/worlds.js';
import { currentPosition } from '../body/pose.js';
import { teleportAndReplan } from '../navigation/crossings.js';
import { endOrder } from '../orders/orders.js';
import { RIDING } from '../state/columns.js';
import { EventLog, savedEvents } from '../state/events.js';
import type { World } from './world.js';

/** More than one journal can have used of either `seq` or the ids of requests. */
const UNKNOWN_NUMBERS = 2 ** 24;

/** Each event that begins a state, with the one that ends it. */
const CLOSER_OF: Partial<Record<WorldEvent['type'], WorldEvent['type']>> = {
  triggerEntered: 'triggerLeft',
  linkEntered: 'linkLeft',
  inRange: 'outOfRange',
  noticed: 'forgot',
  action: 'actionCancelled',
};
const OPENER_OF = Object.fromEntries(Object.entries(CLOSER_OF).map(([opener, closer]) => [closer, opener]));

/** What the simulation has done since a journal's previous entry. Only a replay by another revision needs it. */
export const savedResults = z.object({
  lastOrder: savedCount,
  events: savedEvents.optional(),
  /** The id and the present position of each agent whose order has ended. */
  finishers: savedArray(Float64Array).optional(),
});

type Results = z.output<typeof savedResults> | undefined;
type Answers = Checked<'minds.answer'>['answers'];
type Ids = Partial<Record<'agent' | 'group' | 'order' | 'trigger' | 'link' | 'target' | 'request', number>>;

/** How far the replay is ahead of the journal in one state, such as an agent's being in a trigger or an order's being over. */
interface Difference {
  readonly opener: WorldEvent;
  lead: number;
}

const wanted = new Vector3();
const standing = new Vector3();

/** What a journal must hold, beside the calls, for a `Reconciler` to work from. */
export function resultsOf(world: World, storedSeq: number): z.input<typeof savedResults> {
  const { events, orders, agents } = world;
  if (events.lastSeq === storedSeq) return { lastOrder: orders.lastId };
  const finishers: number[] = [];
  for (const id of events.finishersAfter(storedSeq)) {
    const slot = agents.slotOf(id);
    if (slot !== undefined) finishers.push(id, currentPosition(world, slot, standing).x, standing.y, standing.height);
  }
  return { lastOrder: orders.lastId, events: events.save(storedSeq), finishers: bytesOf(new Float64Array(finishers)) };
}

export function eventsIn(results: Results): WorldEvent[] {
  const log = new EventLog();
  if (results?.events) log.restore(results.events);
  return log.read(0, Infinity);
}

/**
 * The world's log gets the journal's events, under their own `seq`, in place of those that the replay raises. An order
 * that the journal ends is ended then. Whatever else differs at the end is raised as new events.
 */
export class Reconciler {
  /** The journals of the first revision hold no events, so the replay's own have to stand. */
  hasEvents: boolean;
  private readonly world: World;
  private readonly since: number;
  private readonly differences = new Map<string, Difference>();
  /** By whose and what they are, the requests that minds have made in the replay. */
  private readonly replayedRequests = new Map<string, number>();
  private readonly cancellations: DoneEvent[] = [];
  /** The agents whose orders the current entry has ended ahead of the replay. */
  private readonly laggards = new Set<number>();
  private journalledSeq: number;

  constructor(world: World, hasEvents: boolean) {
    this.world = world;
    this.hasEvents = hasEvents;
    this.since = world.tick;
    this.journalledSeq = world.events.lastSeq;
    if (hasEvents) world.minds.requests.skipIds(UNKNOWN_NUMBERS);
  }

  /** Must follow whatever may have raised events, before any is delivered or forgotten. */
  takeBackReplayed(): void {
    const { events } = this.world;
    if (!this.hasEvents) this.journalledSeq = events.lastSeq;
    for (const event of events.retract(this.journalledSeq)) {
      this.count(event, 1);
      if (event.type === 'action') this.replayedRequests.set(askerOf(event), event.request);
    }
  }

  /** For a world that has reached the event's tick. */
  addJournalled(event: WorldEvent): void {
    const { events } = this.world;
    if (event.seq <= events.lastSeq) return;
    if (event.seq > events.lastSeq + 1) events.skip(event.seq - events.lastSeq - 1);
    events.raiseAgain(event);
    this.journalledSeq = event.seq;
    this.count(event, -1);
    if (event.type !== 'done') return;
    // The call that cancels it has yet to be replayed.
    if (event.outcome === 'cancelled') this.cancellations.push(event);
    else this.enforce(event);
  }

  endEntry(results: Results): void {
    const { orders } = this.world;
    const { lastOrder = 0, finishers = new Float64Array(0) } = results ?? {};
    orders.lastId = Math.max(orders.lastId, lastOrder);
    this.takeBackReplayed();
    for (const event of this.cancellations.splice(0)) this.enforce(event);
    for (let at = 0; at < finishers.length; at += 1 + VECTOR_SIZE)
      if (this.laggards.has(finishers[at])) this.putBack(finishers[at], wanted.read(finishers, at + 1));
    this.laggards.clear();
    this.takeBackReplayed();
  }

  /** Makes a journalled call mean what it meant. */
  adapt(params: Checked<Method>): void {
    const { agents, avatars } = this.world;
    if ('answers' in params) params.answers = this.translate(params.answers);
    if (this.hasEvents || !('inputs' in params)) return;
    // In the first revision, an order made an agent forget the number of its last input.
    for (const { agent } of params.inputs) {
      const slot = agents.slotOf(agent);
      if (slot !== undefined && avatars.get(slot)?.isReleased) avatars.delete(slot);
    }
  }

  /** The game answered by the journal's ids, and the minds of the replay wait under their own. */
  private translate(answers: Answers): Answers {
    return answers.map((answer) => {
      const key = requestKey(answer.request);
      const asked = this.differences.get(key)?.opener;
      const request = (asked?.type === 'action' && this.replayedRequests.get(askerOf(asked))) || answer.request;
      this.differences.delete(key);
      if (this.world.minds.requests.isWaiting(request)) this.differences.delete(requestKey(request));
      return { ...answer, request };
    });
  }

  /** Tells clients that the world was recomputed, and then how it differs from what they know. */
  finish(): void {
    const { world, since, hasEvents } = this;
    const { events, tick } = world;
    if (tick === since && this.differences.size === 0) return;
    if (!hasEvents) events.skip(UNKNOWN_NUMBERS);
    events.raiseAgain({ type: 'recomputed', seq: 0, tick, since, exactEvents: hasEvents });
    const differences = [...this.differences.values()];
    for (const { opener, lead } of differences) {
      const type = CLOSER_OF[opener.type];
      if (lead < 0 && type) events.raiseAgain(closerOf(opener, type, tick));
    }
    for (const { opener, lead } of differences) if (lead > 0) events.raiseAgain({ ...opener, tick });
  }

  private count(event: WorldEvent, sign: 1 | -1): void {
    const openerType = OPENER_OF[event.type];
    if (!openerType && !CLOSER_OF[event.type] && event.type !== 'done') return;
    const opener = openerType ? ({ ...event, type: openerType } as WorldEvent) : event;
    const key = keyOf(opener);
    const difference = this.differences.get(key) ?? { opener, lead: 0 };
    difference.lead += openerType ? -sign : sign;
    if (difference.lead === 0) this.differences.delete(key);
    else this.differences.set(key, difference);
  }

  private enforce(event: DoneEvent): void {
    const slot = this.world.agents.slotOf(event.agent);
    if (slot === undefined || !this.differences.has(keyOf(event))) return;
    endOrder(this.world, slot, event.order, event.outcome);
    this.laggards.add(event.agent);
    this.takeBackReplayed();
  }

  /** One that is known to have arrived must not be left where a slower replay had got to. */
  private putBack(id: number, at: Vector3): void {
    const { world } = this;
    const slot = world.agents.slotOf(id);
    if (slot === undefined || world.agents.columns.riding[slot] !== RIDING.no) return;
    if (currentPosition(world, slot, standing).distanceTo(at) < MIN_SHIFT) return;
    if (world.terrainOf(slot).nearest(at, world.agents.columns.radius[slot], DEFAULT_SNAP, undefined, standing))
      teleportAndReplan(world, slot, standing);
  }
}

function keyOf(opener: WorldEvent): string {
  const { agent, order, trigger, link, target, request } = opener as Ids;
  if (request !== undefined) return requestKey(request);
  return `${opener.type} ${agent} ${trigger ?? link ?? target ?? order} ${'isObstacle' in opener}`;
}

function requestKey(request: number): string {
  return `action ${request}`;
}

function askerOf({ agent, group, action }: Extract<WorldEvent, { type: 'action' }>): string {
  return `${agent} ${group} ${action}`;
}

function closerOf(opener: WorldEvent, type: WorldEvent['type'], tick: number): WorldEvent {
  const { agent, group, request } = opener as Ids;
  return { ...(request === undefined ? opener : { agent, group, request }), type, tick } as WorldEvent;
}
