// Members of a formation overtake each other on the way. So those on their last stretch trade places wherever that
// untangles them, and nobody has to get past one who has settled.
import { SPOT_SIZE, Spot } from '../../../nav/vector.js';
import { GAIT, PLACE, ROUTE } from '../../state/columns.js';
import { ticksIn } from '../../state/units.js';
import type { World } from '../../world/world.js';
import { headForPlace } from './claims.js';

const SECONDS_BETWEEN_TRADES = 0.25;
/** Every pair is tried, so a larger formation has only its foremost trade. */
const MOST_TRADERS = 128;
/** The last stretch is this many radii longer than the formation is wide. */
const STRETCH_RADII = 16;
/** In squares of the radius. Two for whom it hardly matters must not trade back and forth. */
const LEAST_GAIN = 0.5;

const place = new Spot();
const otherPlace = new Spot();

export function tradePlaces(world: World): void {
  const { byOrder } = world.orders.styles;
  if (byOrder.size === 0 || world.tick % ticksIn(world, SECONDS_BETWEEN_TRADES) !== 0) return;
  const traders = new Map<number, number[]>();
  for (const [order, { style }] of byOrder) if (style.formation && style.formation !== 'keep') traders.set(order, []);
  if (traders.size === 0) return;
  const { order, leastRemaining } = world.agents.columns;
  for (const slot of world.agents.movingAs(GAIT.steering).list)
    if (isOnLastStretch(world, slot)) traders.get(order[slot])?.push(slot);
  for (const slots of traders.values())
    trade(world, slots.sort((first, second) => leastRemaining[first] - leastRemaining[second]).slice(0, MOST_TRADERS));
}

function isOnLastStretch({ agents: { columns, routes } }: World, slot: number): boolean {
  const { placeState, routeState, gathering, nextPassage, leastRemaining, gatherRadius, radius } = columns;
  if (placeState[slot] !== PLACE.own || routeState[slot] !== ROUTE.arrives || gathering[slot] !== 0) return false;
  return (
    nextPassage[slot] === 0 &&
    routes.countAhead(slot) === 1 &&
    leastRemaining[slot] <= 2 * gatherRadius[slot] + STRETCH_RADII * radius[slot]
  );
}

/** A trade lowers the sum of the squares of their ways exactly when their order is not that of their places. */
function trade(world: World, slots: readonly number[]): void {
  const { position: positions, place: places, radius, layer } = world.agents.columns;
  const traded = new Set<number>();
  for (const [index, first] of slots.entries()) {
    for (let other = index + 1; other < slots.length; other++) {
      const second = slots[other];
      const [at, otherAt] = [first * SPOT_SIZE, second * SPOT_SIZE];
      const agreement =
        (positions[at] - positions[otherAt]) * (places[at] - places[otherAt]) +
        (positions[at + 1] - positions[otherAt + 1]) * (places[at + 1] - places[otherAt + 1]);
      if (agreement >= -LEAST_GAIN * radius[first] * radius[first] || layer[first] !== layer[second]) continue;
      place.read(places, at);
      otherPlace.read(places, otherAt).write(places, at);
      place.write(places, otherAt);
      traded.add(first).add(second);
    }
  }
  for (const slot of traded) headForPlace(world, slot);
}
