// Moves the agents that are on rails, a share of them in each tick.
import { lowestBit } from '../../core/bits.js';
import { Pose } from '../body/pose.js';
import { advanceTo, stand } from '../body/rails.js';
import { refile } from '../body/tracking.js';
import { ON_RAILS, RAILS, RAILS_ROW_SIZE, readPose, rideRails } from '../kernels/rails.js';
import { SlotRows } from '../kernels/rows.js';
import { reviewApproaches } from '../orders/end-orders.js';
import { UPDATE_MODE } from '../state/columns.js';
import { shareWorld } from '../state/frozen-world.js';
import { BLOCK_SLOTS } from '../state/settings.js';
import type { World } from './world.js';

const BLOCK_WORDS = BLOCK_SLOTS / 32;
// V8 folds a module's own constants into its code, and not imported ones.
const { moved: MOVED, posed: POSED, hasNoRoute: HAS_NO_ROUTE } = ON_RAILS;

const due = new SlotRows(RAILS_ROW_SIZE);
const pose = new Pose();

export function moveFarAgents(world: World): void {
  const { size, bits } = world.agents.awakeIn(UPDATE_MODE.onRails);
  if (size === 0) return;
  listDue(bits, world.tick, world.settings.lod.farPeriod);
  const [rows, hasTriggers] = [due.arrays, world.triggers.size > 0];
  const share = () => ({ ...shareWorld(world), rows, hasTriggers });
  world.parallel.parallelFor(rideRails, { set: RAILS, input: { world, rows, hasTriggers }, share }, due.count);
  reviewApproaches(world, applyOutcomes(world));
}

/** Each block moves in the tick before its tiers are swept. */
function listDue(bits: Int32Array, tick: number, period: number): void {
  due.clear();
  for (let first = ((tick + 1) % period) * BLOCK_WORDS; first < bits.length; first += period * BLOCK_WORDS) {
    for (let word = first; word < Math.min(first + BLOCK_WORDS, bits.length); word++)
      for (let left = bits[word]; left !== 0; left &= left - 1) due.add(32 * word + lowestBit(left));
  }
}

/** Returns those who have come near the end of their route. */
function applyOutcomes(world: World): number[] {
  const { slots, outcomes } = due.arrays;
  const { bestRemaining, claimsWithin } = world.agents.columns;
  const nearEnd: number[] = [];
  for (let row = 0; row < due.count; row++) {
    const slot = slots[row];
    if (outcomes[row] === HAS_NO_ROUTE) {
      stand(world, slot);
      continue;
    }
    if (outcomes[row] === POSED) advanceTo(world, slot, pose, readPose(due.arrays, row, pose));
    else refile(world, slot);
    if (outcomes[row] !== MOVED && bestRemaining[slot] <= claimsWithin[slot]) nearEnd.push(slot);
  }
  return nearEnd;
}
