import type { ColumnsOf } from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';

export function perceptionColumns({ agents }: FrozenWorld): ColumnsOf<'perception'> {
  return agents.columns as ColumnsOf<'perception'>;
}
