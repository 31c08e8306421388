// Members of a formation overtake each other on the way. So those on their last stretch trade destinations wherever that
// untangles them, and nobody has to get past one who has settled.
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { DESTINATION, ROUTE, UPDATE_MODE } from '../../state/columns.js';
import { moveDestination } from '../destination.js';
import type { NavigationContext } from '../system.js';
import { headForDestination } from './approach.js';

/** Every pair is tried, so a larger formation has only its foremost trade. */
const MAX_TRADERS = 128;
/** The last stretch is this many radii longer than the formation is wide. */
const STRETCH_RADII = 16;
/** In squares of the radius. Two for whom it hardly matters must not trade back and forth. */
const MIN_GAIN = 0.5;

const destination = new Vector3();
const otherDestination = new Vector3();

/** `slots` are the members of one move in formation. */
export function swapDestinations(world: NavigationContext, slots: readonly number[]): void {
  const { updateMode, bestRemaining } = world.agents.columns;
  const traders = slots.filter((slot) => updateMode[slot] === UPDATE_MODE.full && isOnLastStretch(world, slot));
  trade(world, traders.sort((first, second) => bestRemaining[first] - bestRemaining[second]).slice(0, MAX_TRADERS));
}

function isOnLastStretch({ agents: { columns, routes } }: NavigationContext, slot: number): boolean {
  const { destinationState, routeState, arrivalPool, nextPassage, bestRemaining, formationRadius, radius } = columns;
  if (destinationState[slot] !== DESTINATION.own || routeState[slot] !== ROUTE.arrives || arrivalPool[slot] !== 0)
    return false;
  return (
    nextPassage[slot] === 0 &&
    routes.countAhead(slot) === 1 &&
    bestRemaining[slot] <= 2 * formationRadius[slot] + STRETCH_RADII * radius[slot]
  );
}

/** A trade lowers the sum of the squares of their ways exactly when their order is not that of their destinations. */
function trade(world: NavigationContext, slots: readonly number[]): void {
  const { position: positions, destination: destinations, radius, layer } = world.agents.columns;
  const traded = new Set<number>();
  for (const [index, first] of slots.entries()) {
    for (let other = index + 1; other < slots.length; other++) {
      const second = slots[other];
      const [at, otherAt] = [first * VECTOR_SIZE, second * VECTOR_SIZE];
      const agreement =
        (positions[at] - positions[otherAt]) * (destinations[at] - destinations[otherAt]) +
        (positions[at + 1] - positions[otherAt + 1]) * (destinations[at + 1] - destinations[otherAt + 1]);
      if (agreement >= -MIN_GAIN * radius[first] * radius[first] || layer[first] !== layer[second]) continue;
      destination.read(destinations, at);
      moveDestination(world, first, otherDestination.read(destinations, otherAt));
      moveDestination(world, second, destination);
      traded.add(first).add(second);
    }
  }
  for (const slot of traded) headForDestination(world, slot);
}
