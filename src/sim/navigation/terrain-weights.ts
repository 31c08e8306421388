// An agent whose order weighs terrain types is on a layer with that weighting for as long as it has the order. So its
// routes, its fields and its every step go by the weights, and nothing else need know of them. An order that avoids
// influence has a weighting with stamps, and moves on to another when the influence has changed.

import { z } from 'zod';
import { LIMITS } from '../../core/limits.js';
import { ascending } from '../../core/lists.js';
import { savedCount } from '../../core/saved.js';
import type { Steps } from '../../core/steps.js';
import {
  avoidsInfluence,
  hasWeighting,
  keyOfWeighting,
  LENIENT,
  NO_WEIGHTING,
  weightedLayer,
  weightingOfLayer,
  withStamps,
} from '../../nav/obstacles/weightings.js';
import { MIN_SHIFT } from '../../nav/terrain.js';
import { Vector3 } from '../../nav/vector.js';
import type { TaskSpec, TravelKeys } from '../../protocol/tasks.js';
import { changeLayer } from '../body/change-layer.js';
import { isOnGround } from '../body/covered.js';
import { moveTo } from '../body/move.js';
import { currentPosition } from '../body/pose.js';
import { stampsFor } from '../influence/stamps.js';
import { DESTINATION } from '../state/columns.js';
import { section } from '../state/sim-state.js';
import type { NavigationContext } from './system.js';
import { dropRoute, leaveField, regroup, replan, requestRoute } from './transitions.js';

/** New stamps have everybody who avoids them plan again, so they are made less often than the layers are updated. */
const STAMP_SECONDS = 2;

export interface StampedKey {
  readonly key: string;
  /** From this tick on, it is made again when it is asked for. */
  readonly until: number;
}

const position = new Vector3();
const standing = new Vector3();

/** A world in which no order has had weights has no such section. */
export const WEIGHTINGS_SECTION = section(
  z.array(z.tuple([z.string(), z.int().min(1).max(LIMITS.weightings)])).optional(),
  ({ dynamicMap: { weightings } }: NavigationContext) =>
    weightings.entries.size > 0 ? [...weightings.entries] : undefined,
  ({ agents, dynamicMap, weightedAgents }, saved) => {
    if (saved === undefined) return;
    dynamicMap.weightings.restore(saved);
    for (const slot of agents.liveSlots()) weightedAgents.set(slot, hasWeighting(agents.columns.layer[slot]));
  },
);

export const STAMPED_KEYS_SECTION = section(
  z.array(z.tuple([z.string(), z.object({ key: z.string(), until: savedCount })])).optional(),
  ({ stampedKeys }: NavigationContext) => (stampedKeys.size > 0 ? [...stampedKeys] : undefined),
  ({ stampedKeys }, saved) => {
    for (const [key, stamped] of saved ?? []) stampedKeys.set(key, stamped);
  },
);

export function weightsKeyOf(spec: TaskSpec | undefined): string | undefined {
  return spec && keyOfWeighting(spec as TravelKeys);
}

/** Undefined if the world has as many others as it may. The id stays for as long as an order has those weights. */
export function reserveWeighting(world: NavigationContext, key: string | undefined): number | undefined {
  if (key === undefined) return NO_WEIGHTING;
  if (!avoidsInfluence(key)) return reserve(world, key);
  const old = world.stampedKeys.get(key);
  return old && world.tick < old.until ? reserve(world, old.key) : restamp(world, key, world.tick);
}

function reserve(world: NavigationContext, key: string): number | undefined {
  return world.dynamicMap.weightings.idForOrder(key, () => weightingsInUse(world));
}

function restamp(world: NavigationContext, key: string, firstTick: number): number | undefined {
  const { dynamicMap, stampedKeys } = world;
  const fresh = stampedKey(world, key);
  // With no id to spare for new stamps, the old ones stay.
  const kept = reserve(world, fresh) === undefined ? stampedKeys.get(key)?.key : fresh;
  if (kept === undefined) return undefined;
  for (const [other, { key: its }] of stampedKeys)
    if (!dynamicMap.weightings.entries.has(its)) stampedKeys.delete(other);
  stampedKeys.set(key, { key: kept, until: firstTick + stampTicks(world) });
  return reserve(world, kept);
}

function stampTicks({ settings }: NavigationContext): number {
  return Math.ceil(STAMP_SECONDS * settings.tickRate);
}

/** At the end of a tick, for the stamps in use that end with it. So the new ones can be written before the next. */
export function renewStamps(world: NavigationContext): void {
  const { stampedKeys, weightedAgents, tick } = world;
  if (stampedKeys.size === 0) return;
  for (const [key, { until }] of [...stampedKeys])
    if (until === tick + 1 && weightedAgents.list.some((slot) => keyOfOrder(world, slot) === key))
      restamp(world, key, until);
}

/** The steps that write the stamps which the latest tick renewed into terrains, if there is much of that. */
export function stageStamps(world: NavigationContext): Steps<void> | undefined {
  const { stampedKeys, weightedAgents, dynamicMap } = world;
  const renewedUntil = world.tick + 1 + stampTicks(world);
  if (stampedKeys.size === 0 || ![...stampedKeys.values()].some(({ until }) => until === renewedUntil))
    return undefined;
  const { layer, team } = world.agents.columns;
  const walkers = [...weightedAgents.list].flatMap((slot) => {
    const stamped = stampedKeys.get(keyOfOrder(world, slot) ?? '');
    const weighting = stamped && dynamicMap.weightings.entries.get(stamped.key);
    return weighting ? { layer: weightedLayer(layer[slot], weighting), team: team[slot] } : [];
  });
  return dynamicMap.prepare(walkers);
}

export function stampedKey({ influence, dynamicMap }: NavigationContext, key: string): string {
  return withStamps(key, (avoid) => stampsFor(influence, avoid, dynamicMap.staticMap.isGrid));
}

/** The layer on which an agent's move is planned, which it may have only queued. */
export function layerForMove(world: NavigationContext, slot: number, order: number): number {
  const { columns } = world.agents;
  if (columns.order[slot] === order || !world.dynamicMap.weightings.isInUse) return columns.layer[slot];
  const weighting = reserveWeighting(world, world.orders.styles.of(order).weighting);
  return weightedLayer(columns.layer[slot], weighting ?? NO_WEIGHTING);
}

/** For an agent that has begun an order or been put elsewhere, before it is planned for. */
export function takeUpWeights(world: NavigationContext, slot: number): void {
  if (world.dynamicMap.weightings.entries.size > 0 && fitLayer(world, slot, true)) dropRoute(world, slot);
}

/** At the start of a tick, for orders that have ended, agents who have left barred ground, and new cells under others. */
export function updateWeights(world: NavigationContext): void {
  const { weightedAgents, unseenCells, edits } = world;
  if (weightedAgents.size === 0) return;
  const hasGroundChanged = unseenCells.size > 0 || edits.since(edits.seenVersion).length > 0;
  const { layer, order, destinationState } = world.agents.columns;
  const regrouped: number[] = [];
  for (const slot of weightedAgents.list.slice()) {
    const old = layer[slot];
    if (!fitLayer(world, slot, hasGroundChanged)) continue;
    if (!differOnlyInStamps(world, old, layer[slot])) replan(world, slot);
    // Its route still holds, so it keeps to that until it has a cheaper one, and a group plans together.
    else if (order[slot] !== 0 && destinationState[slot] === DESTINATION.goal) requestRoute(world, slot);
    else if (order[slot] !== 0) regrouped.push(slot);
  }
  // A field is of the old costs, and one who has it would be given no new way.
  for (const slot of regrouped) leaveField(world, slot);
  regroup(world, ascending(regrouped));
}

function differOnlyInStamps({ dynamicMap: { weightings } }: NavigationContext, first: number, second: number): boolean {
  return ((first ^ second) & LENIENT) === 0 && weightings.weighTypesAlike(first, second);
}

/** Returns whether the agent is now on a layer on which its route may not hold. */
function fitLayer(world: NavigationContext, slot: number, mayBeBarred: boolean): boolean {
  const old = world.agents.columns.layer[slot];
  // Air and water have no terrain types.
  const key = world.dynamicMap.staticMap.isVolume(old) ? undefined : keyOfOrder(world, slot);
  const weighting = reserveWeighting(world, key) ?? NO_WEIGHTING;
  const strict = weightedLayer(old, weighting);
  const isWeighted = weighting !== NO_WEIGHTING;
  world.weightedAgents.set(slot, isWeighted);
  if (strict === old && !(isWeighted && mayBeBarred)) return false;
  const isLeaving = old === (strict | LENIENT) && !mayBeBarred;
  const layer =
    isWeighted && isOnGround(world, slot) && !stepOnto(world, slot, strict, isLeaving) ? strict | LENIENT : strict;
  if (layer !== old) changeLayer(world, slot, layer);
  return layer !== old && isWeighted;
}

/**
 * Whether the agent stands on the layer's ground. One that only overlaps barred ground is moved off it, or it could set
 * out from the bank of a river and cross it. One that is walking out gets there by itself.
 */
function stepOnto(world: NavigationContext, slot: number, layer: number, isLeaving: boolean): boolean {
  const { radius, team } = world.agents.columns;
  const terrain = world.dynamicMap.terrain(layer, team[slot]);
  if (!terrain.nearest(currentPosition(world, slot, position), radius[slot], 0, undefined, standing)) return false;
  if (standing.distanceTo(position) < MIN_SHIFT) return true;
  if (!isLeaving) moveTo(world, slot, standing);
  return !isLeaving;
}

function keyOfOrder({ agents, tasks, orders }: NavigationContext, slot: number): string | undefined {
  if (tasks.serialOf(slot) !== 0) return weightsKeyOf(tasks.specOf(slot));
  return orders.styles.of(agents.columns.order[slot]).weighting;
}

function weightingsInUse(world: NavigationContext): Set<number> {
  const { agents, orders, dynamicMap } = world;
  const keys = new Set(Array.from(orders.styles.byOrder.values(), ({ style }) => style.weighting));
  for (const slot of agents.liveSlots()) {
    keys.add(keyOfOrder(world, slot));
    for (const { task } of orders.queueOf(slot)) keys.add(weightsKeyOf(task));
  }
  for (const [key, stamped] of world.stampedKeys) if (keys.has(key)) keys.add(stamped.key);
  const ids = new Set(Array.from(layersInUse(world), weightingOfLayer));
  for (const [key, id] of dynamicMap.weightings.entries) if (keys.has(key)) ids.add(id);
  return ids;
}

/** The layers that a world may read with no call asking for them first, with their weightings. */
export function layersInUse({ agents, flows, planner }: NavigationContext): Set<number> {
  const { alive, layer } = agents.columns;
  const layers = new Set<number>();
  for (let slot = 0; slot < alive.length; slot++) if (alive[slot] === 1) layers.add(layer[slot]);
  for (const id of flows.ids()) layers.add(flows.get(id).layer);
  for (const { header } of planner.jobsOf('field')) layers.add(header.layer);
  for (const { header } of planner.jobsOf('corridor')) for (const each of header.grounds) layers.add(each.layer);
  return layers;
}
