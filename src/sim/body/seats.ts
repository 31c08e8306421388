// Who rides on or inside whom. A rider is out of the crowd, and one that is inside is also out of the spatial hash and
// of all triggers, so that nothing finds it.

import { LIMITS } from '../../core/limits.js';
import { ascending } from '../../core/lists.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { RIDING } from '../state/columns.js';
import type { Check, SimState } from '../state/sim-state.js';
import { readTraits } from '../state/traits.js';
import { reseat } from './carry.js';
import { catchUp } from './catch-up.js';
import { bodyColumns } from './columns.js';
import { writeTraits } from './lifecycle.js';
import { turnToward } from './motion.js';
import { endOffGround } from './move.js';
import { currentPosition } from './pose.js';
import { setSettled, unlist } from './sleep.js';

export interface Seat {
  readonly carrier: number;
  /** From the carrier's position, while that heads along x. */
  readonly offset: Vector3;
  readonly isInside: boolean;
}

/** Why an agent cannot take a seat. The last two are limits. */
export type SeatFault = 'cycle' | 'riders' | 'rideDepth';

const NO_RIDERS: readonly number[] = [];

export function ridersOf({ agents }: SimState, slot: number): readonly number[] {
  return agents.ridersOf.get(slot) ?? NO_RIDERS;
}

export function seatOf({ agents: { columns } }: SimState, slot: number): Seat | undefined {
  if (columns.riding[slot] === RIDING.no) return undefined;
  const offset = new Vector3().read(columns.seatOffset, slot * VECTOR_SIZE);
  return { carrier: columns.carrier[slot], offset, isInside: columns.isSeatInside[slot] === 1 };
}

/** From its own carrier down to the one that is on the ground. */
export function carriersUnder({ agents: { columns } }: SimState, slot: number): number[] {
  const carriers: number[] = [];
  for (let each = slot; columns.riding[each] !== RIDING.no; each = columns.carrier[each])
    carriers.push(columns.carrier[each]);
  return carriers;
}

/** With no slot, it is for an agent that is yet to be added. */
export function faultOfSeat(world: SimState, rider: number | undefined, carrier: number): SeatFault | undefined {
  const slot = rider ?? -1;
  const chain = [carrier, ...carriersUnder(world, carrier)];
  if (chain.includes(slot)) return 'cycle';
  const riders = ridersOf(world, carrier);
  if (riders.length >= LIMITS.riders && !riders.includes(slot)) return 'riders';
  return chain.length + levelsAbove(world, slot) > LIMITS.rideDepth ? 'rideDepth' : undefined;
}

/** The agent must have no move. It may have another seat already. */
export function takeSeat(world: SimState, slot: number, { carrier, offset, isInside }: Seat): void {
  const columns = bodyColumns(world);
  const isSameCarrier = columns.riding[slot] !== RIDING.no && columns.carrier[slot] === carrier;
  catchUp(world, slot);
  endOffGround(world, slot);
  setSettled(world, slot, false);
  turnToward(world, slot, undefined);
  unlist(world, slot);
  if (!isSameCarrier) {
    if (columns.riding[slot] !== RIDING.no) leaveCarrier(world, slot);
    columns.carrier[slot] = carrier;
    listRider(world, slot);
    world.events.raise('mounted', world.tick, 0, columns.id[slot], columns.id[carrier]);
  }
  offset.write(columns.seatOffset, slot * VECTOR_SIZE);
  columns.isSeatInside[slot] = Number(isInside);
  columns.isBuried[slot] = columns.isCoasting[slot] = columns.isCrowded[slot] = columns.clearance[slot] = 0;
  updateRiding(world, slot);
  writeTraits(world, slot, readTraits(columns, slot), columns.layer[slot]);
  reseat(world, slot);
}

/** The agent is nowhere until it is teleported or removed. */
export function leaveSeat(world: SimState, slot: number): void {
  const columns = bodyColumns(world);
  leaveCarrier(world, slot);
  columns.riding[slot] = columns.carrier[slot] = columns.isSeatInside[slot] = 0;
  columns.seatOffset.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  writeTraits(world, slot, readTraits(columns, slot), columns.layer[slot]);
  for (const rider of ridersOf(world, slot)) updateRiding(world, rider);
}

/** Adds the agent to its carrier's riders. */
export function listRider(world: SimState, slot: number): void {
  const { agents } = world;
  const carrier = agents.columns.carrier[slot];
  agents.ridersOf.set(carrier, ascending([...ridersOf(world, carrier), slot]));
  agents.carriers.set(carrier, true);
}

export function validateSeats(world: SimState, check: Check): void {
  const { agents } = world;
  const { riding, carrier, alive, isAwake, hasBody, isOffGround, order } = agents.columns;
  const riders = agents.slotsWhere((slot) => riding[slot] !== RIDING.no);
  for (const slot of riders) {
    const { offset } = seatOf(world, slot) as Seat;
    const apart = currentPosition(world, carrier[slot], new Vector3()).distanceTo(
      agents.storedPosition(slot, new Vector3()),
    );
    const length = offset.distanceTo(new Vector3(0, 0, 0));
    check(alive[carrier[slot]] === 1 && ridersOf(world, carrier[slot]).includes(slot), 'its carrier lists it', slot);
    check(
      !(isAwake[slot] || hasBody[slot] || isOffGround[slot] || order[slot]),
      'as a rider it does not move by itself',
      slot,
    );
    check(riding[slot] === ridingOf(world, slot), 'it is inside exactly if a seat under it is', slot);
    check(Math.abs(apart - length) <= 1e-3 * (1 + length), 'it is in its seat', slot);
  }
  check(
    [...agents.ridersOf.values()].flat().length === riders.length && agents.carriers.size === agents.ridersOf.size,
    'only riders and their carriers are listed',
  );
}

function leaveCarrier(world: SimState, slot: number): void {
  const { agents, events, tick } = world;
  const { id, carrier } = agents.columns;
  const rest = ridersOf(world, carrier[slot]).filter((rider) => rider !== slot);
  if (rest.length > 0) agents.ridersOf.set(carrier[slot], rest);
  else agents.ridersOf.delete(carrier[slot]);
  agents.carriers.set(carrier[slot], rest.length > 0);
  events.raise('dismounted', tick, 0, id[slot], id[carrier[slot]]);
}

function ridingOf({ agents: { columns } }: SimState, slot: number): number {
  const isInside = columns.isSeatInside[slot] === 1 || columns.riding[columns.carrier[slot]] === RIDING.inside;
  return isInside ? RIDING.inside : RIDING.on;
}

function updateRiding(world: SimState, slot: number): void {
  const { riding } = bodyColumns(world);
  riding[slot] = ridingOf(world, slot);
  if (riding[slot] === RIDING.inside) {
    world.triggers.leaveAll(world, slot);
    world.spatialHash.remove(slot);
  }
  for (const rider of ridersOf(world, slot)) updateRiding(world, rider);
}

function levelsAbove(world: SimState, slot: number): number {
  return ridersOf(world, slot).reduce((most, rider) => Math.max(most, 1 + levelsAbove(world, rider)), 0);
}
