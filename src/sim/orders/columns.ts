import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';

export function orderColumns({ agents }: SimState): ColumnsOf<'orders'> {
  return agents.columns as ColumnsOf<'orders'>;
}
