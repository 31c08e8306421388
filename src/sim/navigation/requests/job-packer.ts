import { SLICE_MICROS } from '../../../core/jobs.js';
import type { GraphChoice } from '../../../nav/graph/waypoint-graph.js';
import type { Lease } from '../../../nav/obstacles/lease.js';
import type { Obstacle } from '../../../nav/obstacles/obstacle.js';
import { hasWeighting } from '../../../nav/obstacles/weightings.js';
import type { Terrain } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { currentPosition } from '../../body/pose.js';
import { DESTINATION, DETOUR, ROUTE } from '../../state/columns.js';
import type { Style } from '../../state/order-book.js';
import { TIER } from '../../state/settings.js';
import { estimateLaneMicros } from '../corridors/crowd-lanes.js';
import { hasSoundLane } from '../corridors/rejoin.js';
import { MIN_WEIGHING_GROUP } from '../corridors/wider-way.js';
import { isInsideFormation } from '../formations/approach.js';
import { findBlockers, findDetourGoal, MICROS_PER_BLOCKER, surroundingsOf } from '../replanning/detours.js';
import { findDetourStart } from '../replanning/nooks.js';
import type { NavigationContext } from '../system.js';
import { layerForMove } from '../terrain-weights.js';
import { cancelRequest, isOnFieldOfMove, setDetourState } from '../transitions.js';
import { MAX_ROUTED } from './plan-group.js';
import type { PlanJob } from './plan-job.js';
import { dueTickFor, extraTicksFor, filterKeyOf } from './planner.js';
import type { GroupRequest } from './route-queue.js';

// Estimates are guesses at work, in about microseconds.
const MICROS_PER_DESTINATION = 12;
/** Its share of the lanes, and the way onto its own. */
const MICROS_PER_MEMBER = 15;
/** The shared route, and about as much again for the members who cannot see where it starts or ends. */
const SEARCHES_PER_GROUP = 3;

/** What each link adds to a search, beyond the few that add next to nothing. */
const MICROS_PER_LINK = 2;
const FREE_LINKS = 64;
/** A thread indexes the links before its first search. For more than these, that would hold up every other caller. */
const MAX_LINKS_ON_MAIN_THREAD = 512;

/** Given to a job that may wait, so that no tick has to wait for it. */
const TICKS_OF_GRACE = 2;
/** In one tick, so many near agents get their routes renewed at once. Those of the rest may wait, as far agents' do. */
const MAX_PROMPT_RENEWALS = 32;

const from = new Vector3();
const to = new Vector3();

/** Who is in a job that is being packed. */
class Draft {
  micros = 0;
  /** Of choosing among many links. It keeps a job short, and is not charged to the budget, so no route comes later. */
  linkMicros = 0;
  /** It is for lone agents' detours or, if nobody in it is near, for a large group or those who have a route to go on with. */
  mayWait: boolean;
  readonly leases: Lease[] = [];
  isWeighted = false;
  /** For some of those: the same ground, on which walls may be tried. */
  readonly spares = new Map<number, Lease>();
  /** Agents who count as walls. */
  blockers: readonly Obstacle[] = [];
  readonly viewsByTerrain = new Map<Terrain, number>();
  readonly requests: number[] = [];
  readonly styles: (Style | undefined)[] = [];
  readonly graphs: (GraphChoice | undefined)[] = [];
  readonly members: number[] = [];
  readonly slots: number[] = [];
  readonly orders: number[] = [];
  readonly placing: boolean[] = [];
  readonly rejoining: number[] = [];

  constructor(mayWait: boolean) {
    this.mayWait = mayWait;
  }
}

/** Gathers one tick's requests into jobs of about one slice each. Its `add` methods return the estimated time. */
export class JobPacker {
  private readonly world: NavigationContext;
  private draft = new Draft(false);
  /** A door that shuts sends many round by a long way at once, which their estimated time cannot foresee. */
  private renewals = new Draft(true);
  private nearRenewals = 0;
  /** By surroundings. Each has one lease, on the ground with its blockers. There is none where nobody blocks. */
  private readonly detourDrafts = new Map<string, Draft | undefined>();

  constructor(world: NavigationContext) {
    this.world = world;
  }

  addAgent(slot: number): number {
    const { agents } = this.world;
    const { order, destination, detourState, routeState, destinationState, flow, tier } = agents.columns;
    cancelRequest(this.world, slot);
    to.read(destination, slot * VECTOR_SIZE);
    // A detour only replaces a route, so it would leave one that has none of its own planning for ever.
    if (routeState[slot] === ROUTE.interim) setDetourState(this.world, slot, 'none');
    if (detourState[slot] !== DETOUR.none) {
      const micros = this.addDetour(slot);
      if (micros > 0) return micros;
      setDetourState(this.world, slot, 'none');
      // It asked only for a way round others. Its field or its lane is as good as a route.
      if (flow[slot] !== 0 || hasSoundLane(this.world, slot)) return 0;
    }
    const hasRoute = routeState[slot] !== ROUTE.interim && destinationState[slot] !== DESTINATION.awaited;
    const mayWait = hasRoute && (tier[slot] !== TIER.near || ++this.nearRenewals > MAX_PROMPT_RENEWALS);
    const draft = mayWait ? this.renewals : this.draft;
    const rejoins = hasSoundLane(this.world, slot);
    if (rejoins) {
      draft.rejoining.push(draft.slots.length);
      to.read(agents.routes.points, agents.routes.next[slot]);
    }
    this.addMember(
      draft,
      slot,
      order[slot],
      currentPosition(this.world, slot, from),
      this.viewFor(draft, slot, order[slot]),
      false,
    );
    const along = rejoins || isInsideFormation(this.world, slot, from) ? undefined : this.graphOf(order[slot]);
    return this.closeRequest(draft, 1, this.world.terrainOf(slot).estimateRouteMicros(from, to), along);
  }

  addGroup({ order, goal, slots, blocked }: GroupRequest): number {
    const { tier, radius } = this.world.agents.columns;
    const members = slots.filter((slot) => this.startOf(slot, order) !== undefined);
    if (members.length === 0) return 0;
    // A large group may be due later than the next tick, and must not hold up the requests before it.
    const blockers = blocked !== undefined && members.includes(blocked) ? findBlockers(this.world, blocked) : [];
    if (members.length * MICROS_PER_MEMBER > SLICE_MICROS || blockers.length > 0) this.flush(this.draft);
    const { draft } = this;
    draft.blockers = blockers;
    const along = this.graphOf(order);
    // A field is of no use to a far member, and knows nothing of blockers.
    const allTakeLanes = blockers.length > 0 || members.some((slot) => tier[slot] === TIER.far);
    for (const slot of members)
      this.addMember(
        draft,
        slot,
        order,
        this.startOf(slot, order) as Vector3,
        this.viewFor(draft, slot, order),
        true,
        allTakeLanes,
      );
    const routed = Math.min(
      allTakeLanes ? members.length : members.filter((slot) => !isOnFieldOfMove(this.world, slot)).length,
      MAX_ROUTED,
    );
    const weighs = routed >= MIN_WEIGHING_GROUP && along === undefined;
    if (weighs) this.addSpare(draft, members, order);
    draft.mayWait =
      members.length * MICROS_PER_MEMBER > SLICE_MICROS && members.every((slot) => tier[slot] !== TIER.near);
    const search = this.world.terrainOf(members[members.length - 1]).estimateRouteMicros(from, to.readTuple(goal));
    const perMember = MICROS_PER_MEMBER + (along ? search : 0);
    const micros =
      SEARCHES_PER_GROUP * search +
      members.length * MICROS_PER_DESTINATION +
      routed * perMember +
      estimateLaneMicros(routed, radius[members[0]], from.distanceTo(to)) +
      blockers.length * MICROS_PER_BLOCKER;
    this.closeRequest(draft, members.length, micros, along, this.world.orders.styles.of(order), allTakeLanes);
    if (blockers.length > 0) this.flush(this.draft);
    return micros;
  }

  /** For the widest member, which chooses the way. */
  private addSpare(draft: Draft, members: readonly number[], order: number): void {
    const { radius, team } = this.world.agents.columns;
    const widest = members.reduce((most, slot) => (radius[slot] > radius[most] ? slot : most));
    const view = this.viewFor(draft, widest, order);
    const layer = layerForMove(this.world, widest, order);
    if (!draft.spares.has(view))
      draft.spares.set(view, this.world.dynamicMap.leaseWith(draft.blockers, layer, team[widest]));
  }

  finish(): void {
    this.flush(this.draft);
    for (const draft of this.detourDrafts.values()) if (draft) this.dispatch(draft, true);
    this.flush(this.renewals);
  }

  /** Returns 0 if there is nobody to go round. */
  private addDetour(slot: number): number {
    const { world, detourDrafts } = this;
    const { agents } = world;
    const key = surroundingsOf(world, slot);
    const isFirst = !detourDrafts.has(key);
    if (isFirst) detourDrafts.set(key, this.draftAroundBlockers(slot));
    const draft = detourDrafts.get(key);
    if (draft === undefined) return 0;
    // A group's members press on each other meanwhile.
    if (agents.columns.destinationState[slot] !== DESTINATION.goal) draft.mayWait = false;
    if (agents.routes.has(slot)) findDetourGoal(world, slot, to);
    this.addMember(draft, slot, agents.columns.order[slot], from.copy(findDetourStart(world, slot)), 0, false);
    const micros = world.terrainOf(slot).estimateRouteMicros(from, to);
    draft.requests.push(to.x, to.y, to.height, 1, 0);
    draft.micros += micros;
    return isFirst ? draft.micros : micros;
  }

  private draftAroundBlockers(slot: number): Draft | undefined {
    const blockers = findBlockers(this.world, slot);
    if (blockers.length === 0) return undefined;
    // They have been held up for a second already, and a search that finds no way takes far longer than its estimate.
    const draft = new Draft(true);
    const { layer, team } = this.world.agents.columns;
    draft.leases.push(this.world.dynamicMap.leaseWith(blockers, layer[slot], team[slot]));
    draft.micros = blockers.length * MICROS_PER_BLOCKER;
    return draft;
  }

  private flush(draft: Draft): void {
    if (draft.slots.length === 0) return;
    this.dispatch(draft, false);
    if (draft === this.renewals) this.renewals = new Draft(true);
    else this.draft = new Draft(false);
  }

  private dispatch(
    {
      micros,
      linkMicros,
      mayWait,
      isWeighted,
      leases,
      spares,
      requests,
      styles,
      graphs,
      members,
      slots,
      orders,
      placing,
      rejoining,
      blockers,
    }: Draft,
    detours: boolean,
  ): void {
    const { dynamicMap, planner } = this.world;
    const isForGroup = !detours && slots.length > 1;
    const extraTicks = mayWait ? TICKS_OF_GRACE : isForGroup ? extraTicksFor(this.world, micros) : 0;
    const header = {
      serial: ++planner.lastSerial,
      dueTick: dueTickFor(this.world, micros) + extraTicks,
      mapVersion: dynamicMap.version,
      slots,
      orders,
      placing,
      ...(blockers.length > 0 && { blocked: true as const }),
      ...(rejoining.length > 0 && { rejoining }),
      detours,
    };
    const job: PlanJob = {
      kind: 'plan',
      micros: micros + linkMicros,
      // A search of a volume or of weighted ground may take tenths of a second, whatever its estimate.
      prefersWorker:
        isWeighted ||
        dynamicMap.links.size > MAX_LINKS_ON_MAIN_THREAD ||
        leases.some(({ view }) => view.terrain.kind === 'volume'),
      views: leases.map(({ view }) => view),
      spares: leases.map((_, view) => spares.get(view)?.view),
      requests: new Float64Array(requests),
      styles,
      graphs,
      members: new Float64Array(members),
    };
    planner.jobs.push({ kind: 'routes', header, ticket: planner.submit(job, [...leases, ...spares.values()]) });
  }

  /** Where the agent is or, if the order is still in its queue, will be. Undefined if it has the order no more. */
  private startOf(slot: number, order: number): Vector3 | undefined {
    const { agents, orders } = this.world;
    if (agents.columns.order[slot] === order) return currentPosition(this.world, slot, from);
    from.read(agents.columns.destination, slot * VECTOR_SIZE);
    for (const queued of orders.queueOf(slot)) {
      // In a volume an earlier goal may lie in rock, from where nothing could be reached.
      if (queued.id === order)
        return agents.columns.inVolume[slot] === 1 ? currentPosition(this.world, slot, from) : from;
      if (queued.type === 'move') from.readTuple(queued.destination.at);
    }
    return undefined;
  }

  private graphOf(order: number): GraphChoice | undefined {
    return this.world.graphs.choiceFor(this.world.orders.styles.of(order));
  }

  private viewFor(draft: Draft, slot: number, order: number): number {
    const { leases, viewsByTerrain, blockers } = draft;
    const { agents, dynamicMap } = this.world;
    const [layer, team] = [layerForMove(this.world, slot, order), agents.columns.team[slot]];
    const terrain = dynamicMap.terrain(layer, team);
    if (!viewsByTerrain.has(terrain)) {
      const lease = blockers.length > 0 ? dynamicMap.leaseWith(blockers, layer, team) : dynamicMap.lease(layer, team);
      viewsByTerrain.set(terrain, leases.push(lease) - 1);
      draft.isWeighted ||= hasWeighting(layer);
    }
    return viewsByTerrain.get(terrain) as number;
  }

  private addMember(
    draft: Draft,
    slot: number,
    order: number,
    start: Vector3,
    view: number,
    placing: boolean,
    allTakeLanes = false,
  ): void {
    const { columns } = this.world.agents;
    const wantsRoute =
      columns.order[slot] === order && (allTakeLanes || !placing || !isOnFieldOfMove(this.world, slot));
    draft.members.push(
      start.x,
      start.y,
      start.height,
      columns.radius[slot],
      view,
      Number(wantsRoute),
      filterKeyOf(this.world, slot, layerForMove(this.world, slot, order)),
    );
    draft.slots.push(slot);
    draft.orders.push(order);
    draft.placing.push(placing);
  }

  /** Only a group has a style. */
  private closeRequest(
    draft: Draft,
    memberCount: number,
    micros: number,
    along?: GraphChoice,
    style?: Style,
    allTakeLanes = false,
  ): number {
    draft.requests.push(to.x, to.y, to.height, memberCount, Number(allTakeLanes));
    draft.styles.push(style);
    draft.graphs.push(along);
    draft.micros += micros;
    if (along === undefined)
      draft.linkMicros += MICROS_PER_LINK * Math.max(0, this.world.dynamicMap.links.size - FREE_LINKS);
    if (draft.micros + draft.linkMicros >= SLICE_MICROS) this.flush(draft);
    return micros;
  }
}
