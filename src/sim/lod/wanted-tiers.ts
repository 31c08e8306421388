// The kernel of the sweep of tiers: which tier each agent should have.
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import { currentPosition } from '../body/pose.js';
import type { Kernel, KernelSet } from '../kernels/parallel.js';
import type { RowArrays } from '../kernels/rows.js';
import { type Columns, UPDATE_MODE } from '../state/columns.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld } from '../state/frozen-world.js';
import * as settingsOfLod from '../state/settings.js';
import { capsOf } from './caps.js';
import { lodColumns } from './columns.js';
import { ObserverGrid, type SharedObserverGrid } from './observer-grid.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { TIER, sweepTicksAt } = settingsOfLod;
const { full: FULL, onRails: ON_RAILS } = UPDATE_MODE;

/** In place of a tier: the agent has the one that it wants, and the update mode of that. */
export const AS_IT_IS = -1;

interface SweepInput {
  readonly world: FrozenWorld;
  readonly rows: RowArrays;
  readonly grid: ObserverGrid | undefined;
}

interface SharedSweep extends SharedWorld {
  readonly rows: RowArrays;
  readonly observerGrid: SharedObserverGrid | undefined;
}

const position = new Vector3();

export const findWantedTiers: Kernel<SweepInput> = ({ world, rows: { slots, outcomes }, grid }, begin, end) => {
  const { columns } = world.agents;
  const { lod, tickRate } = world.settings;
  const isCapped = capsOf(lod) !== undefined;
  // With the default periods, the position stored at an agent's last update is recent enough.
  const needsCurrentPosition = Math.max(lod.farPeriod, lod.midPeriod) > sweepTicksAt(tickRate);
  for (let row = begin; row < end; row++) {
    const slot = slots[row];
    if (needsCurrentPosition) currentPosition(world, slot, position);
    else position.read(columns.position, slot * VECTOR_SIZE);
    const wanted = wantedTierOf(world, grid, slot, position, columns.tier[slot], isCapped);
    outcomes[row] = wanted !== columns.tier[slot] || mayNeedOtherMode(columns, slot) ? wanted : AS_IT_IS;
  }
};

export const TIER_SWEEP: KernelSet<SweepInput, SharedSweep> = {
  name: 'tiers',
  kernels: [findWantedTiers],
  attach: (shared) => ({
    world: new AttachedWorld(shared),
    rows: shared.rows,
    grid: shared.observerGrid && new ObserverGrid(shared.observerGrid),
  }),
};

export function mayNeedOtherMode({ updateMode, tier, flow }: Columns, slot: number): boolean {
  const tierOfMode = updateMode[slot] === ON_RAILS ? TIER.far : updateMode[slot] === FULL ? TIER.near : TIER.mid;
  return tierOfMode !== tier[slot] || (tierOfMode === TIER.mid && flow[slot] !== 0);
}

/** The tier that an agent would have without caps. Under caps, also records that tier and the agent's distance. */
export function wantedTierOf(
  world: FrozenWorld,
  grid: ObserverGrid | undefined,
  slot: number,
  at: Vector3,
  currentTier: number,
  isCapped: boolean,
): number {
  const columns = lodColumns(world);
  const byDistance = grid ? grid.tierAt(at, currentTier, isCapped) : TIER[world.settings.lod.unobserved];
  const unpinned = columns.fightsUntil[slot] > world.tick ? TIER.near : byDistance;
  const wanted = columns.pin[slot] === 0 ? unpinned : columns.pin[slot] - 1;
  if (!isCapped) return wanted;
  columns.wantedTier[slot] = wanted;
  // A tier's holders count as a little nearer, or two agents at its edge would swap for ever and never sleep.
  const hysteresisFactor = 1 + world.settings.lod.hysteresis;
  const holderBias =
    currentTier === TIER.near ? hysteresisFactor * hysteresisFactor : currentTier === TIER.mid ? hysteresisFactor : 1;
  columns.remoteness[slot] = grid && byDistance !== TIER.far ? Math.sqrt(grid.squaredDistance) / holderBias : 0;
  return wanted;
}
