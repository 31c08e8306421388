// When one member of a group finds its way plugged, all learn of it: the group is planned again, round those who block it.
import type { Priority } from '../../../core/jobs.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { swingOf } from '../../kernels/movement/follow-route.js';
import { DESTINATION } from '../../state/columns.js';
import { awaitDestination } from '../destination.js';
import { MAX_TRIES } from '../replanning/detours.js';
import type { NavigationContext } from '../system.js';
import { cancelRequest, setDetourState, setDetourTries } from '../transitions.js';

/** A way round that is longer by less than so many swings only passes a few who stand in the open. */
const MIN_EXTRA_SWINGS = 12;

/** The others count so many of the finder's tries as their own. They keep the rest, for when they are pushed behind a blocker. */
const MAX_SHARED_TRIES = 2;

/** With less of the group still to come that way, the finder is a straggler, and those ahead are better left alone. */
const MIN_SHARE_BEHIND = 0.25;

/** For an agent that is about to take a detour of that length. */
export function tellGroupOfPlug(world: NavigationContext, finder: number, length: number): void {
  const { agents, orders, planner } = world;
  const { order, isOnLane, destinationState, bestRemaining, detours, priority, goal } = agents.columns;
  const { keepTogether, graph } = orders.styles.of(order[finder]);
  const isLong = length > bestRemaining[finder] + MIN_EXTRA_SWINGS * swingOf(agents.columns, finder);
  if (isOnLane[finder] === 0 || destinationState[finder] === DESTINATION.awaited) return;
  if (!isLong || !keepTogether || graph !== undefined) return;
  const slots = agents.slotsWhere((slot) => order[slot] === order[finder]);
  const past = bestRemaining[finder] - MIN_EXTRA_SWINGS * swingOf(agents.columns, finder);
  const behind = slots.filter((slot) => slot !== finder && bestRemaining[slot] > past).length;
  if (behind < MIN_SHARE_BEHIND * slots.length || detours[finder] === MAX_TRIES) return;
  const tries = Math.min(detours[finder], MAX_SHARED_TRIES);
  for (const slot of slots) {
    awaitDestination(world, slot);
    cancelRequest(world, slot);
    setDetourState(world, slot, 'none');
    // The next to be held up searches wider, so that the group does not try two gaps in turn for ever.
    if (detours[slot] === 0) setDetourTries(world, slot, 0);
    setDetourTries(world, slot, Math.max(detours[slot], tries));
  }
  planner.queue.push(priority[finder] as Priority, {
    order: order[finder],
    goal: new Vector3().read(goal, finder * VECTOR_SIZE).toTuple(),
    slots,
    blocked: finder,
  });
}
