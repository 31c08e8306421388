import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';

export function lodColumns({ agents }: SimState): ColumnsOf<'lod'> {
  return agents.columns as ColumnsOf<'lod'>;
}
