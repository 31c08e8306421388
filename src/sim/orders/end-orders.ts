// Ends the moves that navigation finds to be over.

import { putToSleep } from '../body/sleep.js';
import { ALERT } from '../kernels/movement/notes.js';
import { standAside } from '../navigation/arrival.js';
import { Review } from '../navigation/review.js';
import { endOrder, finishMove } from './orders.js';
import type { OrdersContext } from './system.js';

/** Runs after the kernels have moved these agents. `alerts` has a row for each. */
export function reviewAlerts(world: OrdersContext, slots: Int32Array, alerts: Uint8Array): void {
  const review = new Review(world);
  for (let row = 0; row < slots.length; row++) {
    if (alerts[row] === 0) continue;
    if (alerts[row] & ALERT.maySleep) putToSleep(world, slots[row]);
    else finishIfOver(world, review, slots[row], alerts[row]);
  }
  review.finish();
}

/** For agents on rails that are near their ends. */
export function reviewApproaches(world: OrdersContext, slots: readonly number[]): void {
  if (slots.length === 0) return;
  const review = new Review(world);
  for (const slot of slots) {
    finishIfOver(world, review, slot, ALERT.nearEnd);
    standAside(world, slot);
  }
  review.finish();
}

/** Comes before any plan of this tick is applied, so that none is given to an order that then ends. */
export function endUnplannedOrders(world: OrdersContext): void {
  for (const { slot, order } of world.planner.takeUnplanned(world.tick)) endOrder(world, slot, order, 'stuck');
}

function finishIfOver(world: OrdersContext, review: Review, slot: number, alerts: number): void {
  const outcome = review.of(slot, alerts);
  if (outcome) finishMove(world, slot, outcome);
}
