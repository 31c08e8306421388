import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';

/** The write is spared where nothing changes, so that a world with no fights leaves the column untouched. */
export function setStandsFirm(world: SimState, slot: number, isFirm: boolean): void {
  const { standsFirm } = orderColumns(world);
  if (standsFirm[slot] !== Number(isFirm)) standsFirm[slot] = Number(isFirm);
}

export function orderColumns({ agents }: SimState): ColumnsOf<'orders'> {
  return agents.columns as ColumnsOf<'orders'>;
}
