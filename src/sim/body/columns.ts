import type { ColumnsOf } from '../state/columns.js';
import type { SimState } from '../state/sim-state.js';
export function bodyColumns({ agents }: SimState): ColumnsOf<'body'> {
  return agents.columns as ColumnsOf<'body'>;
}
