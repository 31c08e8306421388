import type { ColumnsOf } from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';

export function lodColumns({ agents }: FrozenWorld): ColumnsOf<'lod'> {
  return agents.columns as ColumnsOf<'lod'>;
}
