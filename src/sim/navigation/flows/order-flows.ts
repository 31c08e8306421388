// Whether a move goes by a field, and the start of its planning.

import { LIMITS } from '../../../core/limits.js';
import type { GridTerrain } from '../../../nav/grid/grid-terrain.js';
import type { Lease } from '../../../nav/obstacles/lease.js';
import { hasWeighting } from '../../../nav/obstacles/weightings.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { MAX_STEP_ON_FIELD } from '../../body/update-mode.js';
import type { Style } from '../../state/order-book.js';
import { TIER } from '../../state/settings.js';
import { estimateLaneMicros } from '../corridors/crowd-lanes.js';
import { MIN_WEIGHING_GROUP } from '../corridors/wider-way.js';
import { MAX_ROUTED } from '../requests/plan-group.js';
import { dueTickFor, extraTicksFor, filterKeyOf } from '../requests/planner.js';
import type { GroupRequest } from '../requests/route-queue.js';
import type { NavigationContext } from '../system.js';
import type { Source } from './corridor-job.js';

/** From this many, a field across a few hundred cells costs less than a route for each. */
const MIN_GROUP = 40;
const MICROS_PER_SOURCE = 10;
/** Its way onto its lane. */
const MICROS_PER_MEMBER = 2;
/** For each cell of the distance: a tile costs about 50, and a route needs one for every 20 or so. */
const TILE_MICROS_PER_CELL = 2.5;

export function goesByField(
  { agents, dynamicMap, settings }: NavigationContext,
  { routing, formation, graph }: Style,
  slots: readonly number[],
): boolean {
  // A formation holds its ranks in lanes that end at its members' own destinations.
  const least = routing === 'flow' ? 1 : formation ? MAX_ROUTED + 1 : MIN_GROUP;
  if (routing === 'path' || graph || formation === 'keep' || slots.length < least || !dynamicMap.staticMap.isGrid)
    return false;
  const { speed, tier } = agents.columns;
  return slots.every((slot) => speed[slot] <= MAX_STEP_ON_FIELD * settings.tickRate && tier[slot] !== TIER.far);
}

interface Gathered {
  x: number;
  y: number;
  radius: number;
  count: number;
  /** The square of the distance from the middle of the group. */
  offCentre: number;
}

const from = new Vector3();
const to = new Vector3();

/** Sends off the job for a group's corridor, and returns the estimated time of all its planning. */
export function orderCorridor(world: NavigationContext, { order, goal, slots: asked }: GroupRequest): number {
  const { agents, dynamicMap, planner, orders } = world;
  const slots = asked.filter((slot) => agents.columns.order[slot] === order);
  if (slots.length === 0) return 0;
  const { sources, sourceOfSlot, viewers } = findSources(world, slots);
  const grounds = viewers.map((slot) => ({ layer: agents.columns.layer[slot], team: agents.columns.team[slot] }));
  const leases = grounds.map(({ layer, team }): Lease => dynamicMap.lease(layer, team));
  const widest = sources.reduce((most, source) => (source.radius > most.radius ? source : most)).view;
  const spare =
    slots.length >= MIN_WEIGHING_GROUP
      ? dynamicMap.leaseWith([], grounds[widest].layer, grounds[widest].team)
      : undefined;
  const spares = grounds.map((_, view) => (view === widest ? spare?.view : undefined));
  agents.storedPosition(slots[0], from);
  const search =
    world.terrainOf(slots[0]).estimateRouteMicros(from, to.readTuple(goal)) +
    sources.length * MICROS_PER_SOURCE +
    slots.length * MICROS_PER_MEMBER +
    (orders.styles.of(order).keepTogether
      ? estimateLaneMicros(slots.length, agents.columns.radius[slots[0]], from.distanceTo(to))
      : 0);
  const header = {
    serial: ++planner.lastSerial,
    dueTick: dueTickFor(world, search) + extraTicksFor(world, search),
    mapVersion: dynamicMap.version,
    order,
    goal,
    slots,
    sources: sourceOfSlot,
    grounds: sources.map(({ view }) => grounds[view]),
  };
  const { position, radius } = agents.columns;
  const members = Float64Array.from(
    slots.flatMap((slot, member) => [
      position[slot * VECTOR_SIZE],
      position[slot * VECTOR_SIZE + 1],
      radius[slot],
      sourceOfSlot[member],
    ]),
  );
  const ticket = planner.submit(
    {
      kind: 'corridor',
      prefersWorker: grounds.some(({ layer }) => hasWeighting(layer)),
      views: leases.map(({ view }) => view),
      spares,
      sources,
      members,
      goal,
      style: orders.styles.of(order),
    },
    spare ? [...leases, spare] : leases,
  );
  planner.jobs.push({ kind: 'corridor', header, ticket });
  return search + Math.ceil(viewers.length * TILE_MICROS_PER_CELL * Math.min(from.distanceTo(to), 2 * LIMITS.gridSide));
}

/** One source for each layer and patch, where that member stands who is nearest to the middle of the group. */
function findSources(
  world: NavigationContext,
  slots: readonly number[],
): { sources: Source[]; sourceOfSlot: number[]; viewers: number[] } {
  const { position, radius } = world.agents.columns;
  let [middleX, middleY] = [0, 0];
  for (const slot of slots) {
    middleX += position[slot * VECTOR_SIZE] / slots.length;
    middleY += position[slot * VECTOR_SIZE + 1] / slots.length;
  }
  const viewers: number[] = [];
  const terrains: GridTerrain[] = [];
  const sources: (Gathered & Source)[] = [];
  const indexesByPatch: Map<number, number>[] = [];
  const sourceOfSlot = slots.map((slot) => {
    const terrain = world.terrainOf(slot) as GridTerrain;
    if (!terrains.includes(terrain)) {
      terrains.push(terrain);
      viewers.push(slot);
      indexesByPatch.push(new Map());
    }
    const view = terrains.indexOf(terrain);
    const x = position[slot * VECTOR_SIZE];
    const y = position[slot * VECTOR_SIZE + 1];
    const patch = terrain.patchAt(x, y);
    let index = indexesByPatch[view].get(patch);
    if (index === undefined) {
      index =
        sources.push({ x, y, view, filterKey: filterKeyOf(world, slot), radius: 0, count: 0, offCentre: Infinity }) - 1;
      indexesByPatch[view].set(patch, index);
    }
    const source: Gathered = sources[index];
    const offCentre = (x - middleX) * (x - middleX) + (y - middleY) * (y - middleY);
    source.count++;
    source.radius = Math.max(source.radius, radius[slot]);
    if (offCentre < source.offCentre) {
      source.x = x;
      source.y = y;
      source.offCentre = offCentre;
    }
    return index;
  });
  return { sources, sourceOfSlot, viewers };
}
