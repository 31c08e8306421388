// The agents' section of a snapshot.
import { z } from 'zod';
import type { NumberArray, NumberArrayType } from '../../core/arrays.js';
import { bytesOf, Deferred, savedArray, savedCount } from '../../core/saved.js';
import type { NavMap } from '../../nav/nav-map.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import type { Agents } from './agents.js';
import { COLUMN_NAMES, isUnused, ONE_AGENT } from './columns.js';
import { goalKeyOf } from './goal-key.js';
import { packRoutes } from './pack-routes.js';
import { DEFAULT_TRAITS, markBody } from './traits.js';

const savedColumn = (Type: unknown) => savedArray(Type as NumberArrayType).optional();

export const savedAgents = z.object({
  /** Version 1 has `stalledTicks`, and none of the columns that the crowd needs. */
  version: z.literal([1, 2]),
  slotCount: savedCount,
  /** One that is absent holds only zeros. */
  columns: z.object({
    ...Object.fromEntries(COLUMN_NAMES.map((name) => [name, savedColumn(ONE_AGENT[name].constructor)])),
    stalledTicks: savedColumn(Uint32Array),
  }),
  freeSlots: z.array(savedCount),
  routeLengths: savedArray(Uint32Array),
  routePoints: savedArray(Float64Array),
  /** In version 1 no route is shared, and each slot's follow those of the one before. */
  routeEnds: savedArray(Int32Array).optional(),
  routeOfSlot: savedArray(Int32Array).optional(),
});

type SavedAgents = z.output<typeof savedAgents>;

export function saveAgents({ slotCount, columns, freeSlots, routes }: Agents): Deferred<z.input<typeof savedAgents>> {
  const used = COLUMN_NAMES.flatMap((name) => {
    const column = columns[name].subarray(0, slotCount * ONE_AGENT[name].length);
    return isUnused(column) ? [] : [[name, bytesOf(column)]];
  });
  const plain = { version: 2 as const, slotCount, columns: Object.fromEntries(used), freeSlots };
  return new Deferred({ plain, routes: routes.viewOf(slotCount) }, function* (copy) {
    const { spots, ends, routeOfSlot, lengths } = yield* packRoutes(copy.routes);
    return {
      ...copy.plain,
      routeLengths: bytesOf(lengths),
      routePoints: bytesOf(spots),
      routeEnds: bytesOf(ends),
      routeOfSlot: bytesOf(routeOfSlot),
    };
  });
}

export function restoreAgents(agents: Agents, saved: SavedAgents, tick: number, map: NavMap): void {
  const { version, slotCount, freeSlots } = saved;
  const columns: Partial<Record<string, NumberArray>> = saved.columns;
  const fits = (name: (typeof COLUMN_NAMES)[number]): boolean =>
    columns[name] === undefined || columns[name].length === slotCount * ONE_AGENT[name].length;
  const misfit = COLUMN_NAMES.find((name) => !fits(name));
  if (misfit) throw new Error(`the column ${misfit} does not hold ${slotCount} agents`);
  agents.adopt(columns, slotCount);
  agents.freeSlots = freeSlots;
  restoreRoutes(agents, saved);
  if (version === 1) giveBodies(agents, tick, columns.stalledTicks ?? [], map);
}

function restoreRoutes({ routes, slotCount }: Agents, saved: SavedAgents): void {
  const { routeLengths, routePoints, routeOfSlot } = saved;
  let count = 0;
  const endOf = (length: number): number => {
    count += length / SPOT_SIZE;
    return count;
  };
  const ends = saved.routeEnds ?? Int32Array.from(routeLengths, endOf);
  if ((ends.at(-1) ?? 0) * SPOT_SIZE !== routePoints.length) throw new Error('the routes are cut short');
  const join = routes.store(routePoints, ends);
  for (let slot = 0; slot < slotCount; slot++) {
    const route = routeOfSlot ? routeOfSlot[slot] - 1 : slot;
    if (routeLengths[slot] > 0) join(slot, route, ends[route] - routeLengths[slot] / SPOT_SIZE);
  }
}

/** All are woken, since they may overlap. */
function giveBodies(agents: Agents, tick: number, stalledTicks: ArrayLike<number>, map: NavMap): void {
  const { columns } = agents;
  const goal = new Spot();
  for (const slot of agents.liveSlots()) {
    agents.wake(slot);
    columns.height[slot] = DEFAULT_TRAITS.height;
    markBody(columns, slot, map);
    columns.goalKey[slot] = goalKeyOf(goal.read(columns.goal, slot * SPOT_SIZE));
    columns.progressTick[slot] = tick - (columns.order[slot] === 0 ? 0 : (stalledTicks[slot] ?? 0));
    columns.queueTick[slot] = columns.progressTick[slot];
    columns.isCoasting[slot] = 1;
  }
}
