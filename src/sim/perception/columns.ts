import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';

export function perceptionColumns({ agents }: SimState): ColumnsOf<'perception'> {
  return agents.columns as ColumnsOf<'perception'>;
}
