import { z } from 'zod';
import type { NumberArray, NumberArrayType } from '../../core/arrays.js';
import { bytesOf, Deferred, savedArray, savedCount } from '../../core/saved.js';
import type { Steps } from '../../core/steps.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import type { Agents } from './agents.js';
import { COLUMN_NAMES, type ColumnName, isUnused, ONE_AGENT } from './columns.js';
import { LENGTH_BEYOND, type Routes, type SharedRoutes, WAYPOINT_SIZE } from './routes.js';

const SLOTS_PER_STEP = 2048;

export interface PackedRoutes {
  readonly vectors: Float64Array;
  readonly beyond: Float64Array;
  readonly ends: Int32Array;
  /** One more than its route, or 0. */
  readonly routeOfSlot: Int32Array;
  /** By slot, how many of its route's numbers are still ahead. */
  readonly lengths: Uint32Array;
}

/** What `Routes.store` needs to put them back, with each route that is shared given once. */
export function* packRoutes({ points, next, end }: SharedRoutes): Steps<PackedRoutes> {
  const routesByEnd = new Map<number, number>();
  /** For each route, the slot that has most of it ahead. */
  const leaders: number[] = [];
  const routeOfSlot = new Int32Array(next.length);
  const lengths = new Uint32Array(next.length);
  for (let slot = 0; slot < next.length; slot++) {
    if (slot % SLOTS_PER_STEP === 0) yield;
    if (next[slot] >= end[slot]) continue;
    const route = routesByEnd.get(end[slot]) ?? leaders.push(slot);
    routesByEnd.set(end[slot], route);
    if (next[slot] < next[leaders[route - 1]]) leaders[route - 1] = slot;
    routeOfSlot[slot] = route;
    lengths[slot] = ((end[slot] - next[slot]) / WAYPOINT_SIZE) * VECTOR_SIZE;
  }
  const vectors = new Float64Array(leaders.reduce((sum, slot) => sum + lengths[slot], 0));
  const beyond = new Float64Array(vectors.length / VECTOR_SIZE);
  const ends = new Int32Array(leaders.length);
  for (let route = 0, to = 0; route < leaders.length; route++) {
    if (route % SLOTS_PER_STEP === 0) yield;
    for (let from = next[leaders[route]]; from < end[leaders[route]]; from += WAYPOINT_SIZE) {
      beyond[to / VECTOR_SIZE] = points[from + LENGTH_BEYOND];
      for (let axis = 0; axis < VECTOR_SIZE; axis++) vectors[to++] = points[from + axis];
    }
    ends[route] = to / VECTOR_SIZE;
  }
  return { vectors, beyond, ends, routeOfSlot, lengths };
}

// The agents' section of a snapshot.

/** The columns that snapshots know by an earlier name. */
const STORED_NAMES: Partial<Record<ColumnName, string>> = {
  arrivalPool: 'gathering',
  bestRemaining: 'leastRemaining',
  clearance: 'room',
  destination: 'place',
  destinationState: 'placeState',
  destinationVersion: 'placedAt',
  isOffGround: 'isCrossing',
  formationRadius: 'gatherRadius',
  oldestUsefulJob: 'oldestUsefulBatch',
  requestPriority: 'waitingAs',
  restPosition: 'restingSpot',
  sensesAt: 'looksAt',
  updateMode: 'gait',
};

const storedName = (name: ColumnName): string => STORED_NAMES[name] ?? name;
const savedColumn = (Type: unknown) => savedArray(Type as NumberArrayType).optional();

export const savedAgents = z.object({
  version: z.literal(2),
  slotCount: savedCount,
  /** One that is absent holds only zeros. */
  columns: z.object(
    Object.fromEntries(COLUMN_NAMES.map((name) => [storedName(name), savedColumn(ONE_AGENT[name].constructor)])),
  ),
  freeSlots: z.array(savedCount),
  routeLengths: savedArray(Uint32Array),
  routePoints: savedArray(Float64Array),
  /** Where it is absent, each route counts its own length. */
  routeBeyond: savedArray(Float64Array).optional(),
  routeEnds: savedArray(Int32Array),
  routeOfSlot: savedArray(Int32Array),
});

type SavedAgents = z.output<typeof savedAgents>;

export function saveAgents({ slotCount, columns, freeSlots, routes }: Agents): Deferred<z.input<typeof savedAgents>> {
  const used = COLUMN_NAMES.flatMap((name) => {
    const column = columns[name].subarray(0, slotCount * ONE_AGENT[name].length);
    return isUnused(column) ? [] : [[storedName(name), bytesOf(column)]];
  });
  const plain = { version: 2 as const, slotCount, columns: Object.fromEntries(used), freeSlots };
  return new Deferred({ plain, routes: routes.viewOf(slotCount) }, function* (copy) {
    const { vectors, beyond, ends, routeOfSlot, lengths } = yield* packRoutes(copy.routes);
    return {
      ...copy.plain,
      routeLengths: bytesOf(lengths),
      routePoints: bytesOf(vectors),
      routeBeyond: bytesOf(beyond),
      routeEnds: bytesOf(ends),
      routeOfSlot: bytesOf(routeOfSlot),
    };
  });
}

export function restoreAgents(agents: Agents, saved: SavedAgents): void {
  const { slotCount, freeSlots } = saved;
  const columns: Partial<Record<string, NumberArray>> = Object.fromEntries(
    COLUMN_NAMES.map((name) => [name, saved.columns[storedName(name)]]),
  );
  const fits = (name: ColumnName): boolean =>
    columns[name] === undefined || columns[name].length === slotCount * ONE_AGENT[name].length;
  const misfit = COLUMN_NAMES.find((name) => !fits(name));
  if (misfit) throw new Error(`the column ${misfit} does not hold ${slotCount} agents`);
  agents.adopt(columns, slotCount);
  agents.freeSlots = freeSlots;
  restoreRoutes(agents, saved);
}

function restoreRoutes({ routes, slotCount }: Agents, saved: SavedAgents): void {
  const { routeLengths, routePoints, routeBeyond, routeEnds: ends, routeOfSlot } = saved;
  if ((ends.at(-1) ?? 0) * VECTOR_SIZE !== routePoints.length) throw new Error('the routes are cut short');
  if (routeBeyond && routeBeyond.length !== (ends.at(-1) ?? 0)) throw new Error("the routes' lengths are cut short");
  const join = (routes as Routes).store(routePoints, ends, routeBeyond);
  for (let slot = 0; slot < slotCount; slot++) {
    const route = routeOfSlot[slot] - 1;
    if (routeLengths[slot] > 0) join(slot, route, ends[route] - routeLengths[slot] / VECTOR_SIZE);
  }
}
