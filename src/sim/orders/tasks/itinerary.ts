// The points of a patrol or a path, in the order in which an agent comes to them. A task's `index` counts those that it
// has been to, over all laps.

import { legsInLap, type TaskOf, type TaskSpec } from '../../../protocol/tasks.js';
import type { Outcome } from '../../../protocol/worlds.js';
import { orderColumns } from '../columns.js';
import type { OrdersContext } from '../system.js';

export type Itinerary = TaskOf<'patrol' | 'path'>;

/** A bookmark is a count of points times this, plus a hash of the points. With a count of 32 bits it is a safe integer. */
const HASHES = 2 ** 20;
const MAX_COUNT = 2 ** 32 - 1;
/** Points are told apart to this share of a unit. */
const HASHED_STEPS = 1024;

export function pointAt(spec: Itinerary, index: number): number[] {
  return spec.points[pointIndexOf(spec, index)];
}

/** A patrol's last lap ends where the first began. */
export function isLastPoint(spec: Itinerary, index: number): boolean {
  if (spec.type === 'path') return index >= spec.points.length - 1;
  return (spec.start ?? 0) + index >= (spec.laps ?? Infinity) * legsInLap(spec);
}

export function pauseOf(spec: Itinerary): number {
  return (spec.type === 'patrol' && spec.pause) || 0;
}

export function stopsAt(spec: Itinerary, index: number): boolean {
  return pauseOf(spec) > 0 || spec.points.length === 1 || isLastPoint(spec, index);
}

/** A patrol of one point stays there, and so comes to it only once. */
export function announcePoint({ tasks, agents, events, tick }: OrdersContext, slot: number, spec: Itinerary): void {
  const index = tasks.columns.index[slot];
  if (spec.type === 'path' || (spec.points.length === 1 && index > 0)) return;
  events.raise('pointReached', tick, tasks.orderOf(slot), agents.columns.id[slot], pointIndexOf(spec, index));
}

/** Notes how far a task that is ending has come, if it is a patrol with points left. One that is stuck skips its point. */
export function bookmarkPatrol(world: OrdersContext, slot: number, outcome: Outcome): void {
  const spec = world.tasks.specOf(slot);
  if (spec?.type !== 'patrol') return;
  const index = world.tasks.columns.index[slot];
  const isCutShort = outcome === 'cancelled' || outcome === 'timeout';
  if (!isCutShort && isLastPoint(spec, index)) return;
  const count = (spec.start ?? 0) + index + Number(outcome === 'stuck');
  const { brokenPatrol, patrolBookmark } = orderColumns(world);
  brokenPatrol[slot] = world.tasks.serialOf(slot);
  patrolBookmark[slot] = Math.min(count, MAX_COUNT) * HASHES + hashOf(spec.points);
}

/** The furthest that any of these agents had come in the patrol of that serial, or 0 if it was not cut short. */
export function bookmarkOf({ agents }: OrdersContext, slots: readonly number[], serial: number): number {
  const { brokenPatrol, patrolBookmark } = agents.columns;
  return slots.reduce((most, slot) => (brokenPatrol[slot] === serial ? Math.max(most, patrolBookmark[slot]) : most), 0);
}

/** The same order from the bookmark on, if it is a patrol of the same points that names no `start` of its own. */
export function resumeFrom(spec: TaskSpec, bookmark: number): TaskSpec {
  if (spec.type !== 'patrol' || spec.start !== undefined || bookmark % HASHES !== hashOf(spec.points)) return spec;
  return { ...spec, start: Math.floor(bookmark / HASHES) };
}

function pointIndexOf(spec: Itinerary, index: number): number {
  if (spec.type === 'path') return index;
  const lap = legsInLap(spec);
  const inLap = ((spec.start ?? 0) + index) % lap;
  return inLap < spec.points.length ? inLap : lap - inLap;
}

function hashOf(points: readonly number[][]): number {
  let hash = points.length;
  for (const point of points)
    for (const value of point) hash = Math.imul(hash ^ (hash >>> 15) ^ (value * HASHED_STEPS), 0x9e37_79b1);
  return Math.floor((hash >>> 0) / (2 ** 32 / HASHES));
}
