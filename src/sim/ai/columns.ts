import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';

export function mindColumns({ agents }: SimState): ColumnsOf<'ai'> {
  return agents.columns as ColumnsOf<'ai'>;
}

/** In `thinksAt`, for an agent whose mind has yet to think for the first time. */
export const NOT_STARTED = -1;
