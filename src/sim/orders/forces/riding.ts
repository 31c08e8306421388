// Putting agents on carriers, and down again. A rider has no order, and its mind's orders fail.

import { DEFAULT_SNAP } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import { bury } from '../../body/covered.js';
import { findFreeGround } from '../../body/free-ground.js';
import { currentPosition } from '../../body/pose.js';
import { carriersUnder, leaveSeat, ridersOf, type Seat, seatOf, takeSeat } from '../../body/seats.js';
import { assignTier } from '../../lod/tiers.js';
import { teleportAndReplan } from '../../navigation/crossings.js';
import { halt } from '../../navigation/transitions.js';
import { forgetEnemy } from '../../perception/sight.js';
import { RIDING } from '../../state/columns.js';
import { cancelOrders } from '../orders.js';
import type { OrdersContext } from '../system.js';
import { endKnock } from './forces.js';

/** How far from the carrier's edge the ground may be: a ship keeps a little off the shore. */
const DEFAULT_REACH = 2;

const origin = new Vector3();
const ground = new Vector3();

/** The caller has checked the seat with `faultOfSeat`. */
export function mount(world: OrdersContext, slot: number, seat: Seat): void {
  cancelOrders(world, slot);
  halt(world, slot);
  endKnock(world, slot);
  takeSeat(world, slot, seat);
  blindIfInside(world, slot);
}

/**
 * Puts a rider on the free ground nearest to `point`, or else to its carrier. Returns false, and changes nothing, if there
 * is no ground within reach or all of that is taken.
 */
export function dismount(world: OrdersContext, slot: number, point?: Vector3, reach?: number): boolean {
  const free = findGround(world, slot, point, reach) && freeGroundFrom(world, slot, ground);
  if (free) putDown(world, slot, free);
  return Boolean(free);
}

/** For an agent that is about to go. Its riders pass to its own carrier, or are put down however far off the ground is. */
export function releaseRides(world: OrdersContext, slot: number): void {
  const seat = seatOf(world, slot);
  const riders = ridersOf(world, slot);
  for (const rider of riders) {
    const own = seatOf(world, rider) as Seat;
    if (seat) takeSeat(world, rider, { ...seat, isInside: seat.isInside || own.isInside });
    else abandon(world, rider);
  }
  if (seat) leaveSeat(world, slot);
}

function abandon(world: OrdersContext, slot: number): void {
  const hasGround = findGround(world, slot, undefined, Infinity);
  putDown(world, slot, hasGround ? (freeGroundFrom(world, slot, ground) ?? ground) : origin);
  if (!hasGround) bury(world, slot);
}

/** Leaves it in `ground`. A seat may hang over a wall, so the search begins where the lowest carrier stands. */
function findGround(
  world: OrdersContext,
  slot: number,
  point: Vector3 | undefined,
  reach: number | undefined,
): boolean {
  const { radius } = world.agents.columns;
  const lowest = carriersUnder(world, slot).pop() as number;
  if (point) origin.copy(point);
  else currentPosition(world, lowest, origin);
  const range = point ? (reach ?? DEFAULT_SNAP) : radius[lowest] + (reach ?? DEFAULT_REACH);
  return world.terrainOf(slot).nearest(origin, radius[slot], range, undefined, ground);
}

function freeGroundFrom(world: OrdersContext, slot: number, start: Vector3): Vector3 | undefined {
  return world.agents.columns.isGhost[slot] === 1 ? start : findFreeGround(world, slot, start);
}

function putDown(world: OrdersContext, slot: number, at: Vector3): void {
  leaveSeat(world, slot);
  teleportAndReplan(world, slot, at);
  assignTier(world, slot, false);
}

function blindIfInside(world: OrdersContext, slot: number): void {
  if (world.agents.columns.riding[slot] === RIDING.inside) forgetEnemy(world, slot);
  for (const rider of ridersOf(world, slot)) blindIfInside(world, rider);
}
