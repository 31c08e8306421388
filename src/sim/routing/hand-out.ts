// Spends a tick's budget on the requests that wait, and packs them into jobs.
import { type Priority, SLICE_PRICE } from '../../core/jobs.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import type { World } from '../world/world.js';
import { MOST_ROUTED } from './plan-group.js';
import type { GroupRequest } from './route-queue.js';

const PRIORITIES: readonly Priority[] = [0, 1, 2];
/** Each priority may spend this much of the budget whatever the others want, so that none is starved. */
const ASSURED_SHARE = 1 / 8;
const PRICE_PER_PLACE = 8;
/** Two short searches, onto the group's route and off it. */
const PRICE_PER_MEMBER = 15;
/** The shared route, and about as much again for the members who cannot see where it starts or ends. */
const SEARCHES_PER_GROUP = 3;

const from = new Spot();
const to = new Spot();

export function handOutRouteJobs(world: World): void {
  const { planner, settings } = world;
  planner.debt = Math.max(0, planner.debt - settings.routeBudget);
  if (planner.queue.length === 0) return;
  const packer = new JobPacker(world);
  for (const priority of PRIORITIES) admit(world, packer, priority, settings.routeBudget * ASSURED_SHARE);
  for (const priority of PRIORITIES) admit(world, packer, priority, settings.routeBudget - planner.debt);
  packer.flush();
}

function admit(world: World, packer: JobPacker, priority: Priority, allowance: number): void {
  const { planner } = world;
  const { waitingAs } = world.agents.columns;
  for (let spent = 0; spent < allowance && planner.queue.lengthAt(priority) > 0; ) {
    const request = planner.queue.shift(priority);
    if (typeof request === 'number' && waitingAs[request] !== priority + 1) continue;
    const price = typeof request === 'number' ? packer.addAgent(request) : packer.addGroup(request);
    spent += price;
    planner.debt += price;
  }
}

function emptyDraft() {
  return {
    price: 0,
    /** A slot for each kind of ground that the members need. */
    viewers: [] as number[],
    requests: [] as number[],
    members: [] as number[],
    slots: [] as number[],
    orders: [] as number[],
    placing: [] as boolean[],
  };
}

/** Gathers requests into jobs of about one slice each. Its `add` methods return the price. */
class JobPacker {
  private readonly world: World;
  private draft = emptyDraft();

  constructor(world: World) {
    this.world = world;
  }

  addAgent(slot: number): number {
    const { agents } = this.world;
    const { waitingAs, order, place } = agents.columns;
    waitingAs[slot] = 0;
    this.addMember(slot, order[slot], agents.positionOf(slot, from), false);
    to.read(place, slot * SPOT_SIZE);
    return this.closeRequest(1, this.world.terrainOf(slot).priceOfRoute(from, to));
  }

  addGroup({ order, goal, slots }: GroupRequest): number {
    const members = slots.filter((slot) => this.startOf(slot, order) !== undefined);
    if (members.length === 0) return 0;
    // A large group may be due later than the next tick, and must not hold up the requests before it.
    if (members.length * PRICE_PER_MEMBER > SLICE_PRICE) this.flush();
    for (const slot of members) this.addMember(slot, order, this.startOf(slot, order) as Spot, true);
    const terrain = this.world.terrainOf(members[members.length - 1]);
    return this.closeRequest(
      members.length,
      SEARCHES_PER_GROUP * terrain.priceOfRoute(from, to.read(goal, 0)) +
        members.length * PRICE_PER_PLACE +
        Math.min(members.length, MOST_ROUTED) * PRICE_PER_MEMBER,
    );
  }

  flush(): void {
    const { agents, ground, planner, settings, tick } = this.world;
    const { price, viewers, requests, members, slots, orders, placing } = this.draft;
    if (slots.length === 0) return;
    const leases = viewers.map((slot) => ground.lease(agents.columns.layer[slot], agents.columns.team[slot]));
    const dueTick = tick + Math.max(1, Math.floor(price / Math.max(settings.routeBudget, SLICE_PRICE)));
    planner.dispatch(
      { dueTick, mapVersion: ground.version, slots, orders, placing },
      {
        kind: 'plan',
        views: leases.map(({ view }) => view),
        requests: new Float64Array(requests),
        members: new Float64Array(members),
      },
      leases,
    );
    this.draft = emptyDraft();
  }

  /** Where the agent is or, if the order is still in its queue, will be. Undefined if it has the order no more. */
  private startOf(slot: number, order: number): Spot | undefined {
    const { agents, orders } = this.world;
    if (agents.columns.order[slot] === order) return agents.positionOf(slot, from);
    from.read(agents.columns.place, slot * SPOT_SIZE);
    for (const queued of orders.queueOf(slot)) {
      if (queued.id === order) return from;
      if (queued.type === 'move') from.read(queued.place, 0);
    }
    return undefined;
  }

  private addMember(slot: number, order: number, start: Spot, placing: boolean): void {
    const { columns } = this.world.agents;
    const { draft } = this;
    const terrain = this.world.terrainOf(slot);
    const known = draft.viewers.findIndex((viewer) => this.world.terrainOf(viewer) === terrain);
    const view = known >= 0 ? known : draft.viewers.push(slot) - 1;
    draft.members.push(
      start.x,
      start.y,
      start.height,
      columns.radius[slot],
      view,
      Number(columns.order[slot] === order),
    );
    draft.slots.push(slot);
    draft.orders.push(order);
    draft.placing.push(placing);
  }

  private closeRequest(memberCount: number, price: number): number {
    this.draft.requests.push(to.x, to.y, to.height, memberCount);
    this.draft.price += price;
    if (this.draft.price >= SLICE_PRICE) this.flush();
    return price;
  }
}
