import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';

export function mindColumns({ agents }: SimState): ColumnsOf<'ai'> {
  return agents.columns as ColumnsOf<'ai'>;
}
