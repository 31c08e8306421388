import type { ColumnsOf } from '../state/columns.js';
import type { Routes } from '../state/routes.js';
import type { SimState } from '../state/sim-state.js';
/** Only the transitions, in transitions.ts and destination.ts, may import this. */
export function navigationColumns({ agents }: SimState): ColumnsOf<'navigation'> {
  return agents.columns as ColumnsOf<'navigation'>;
}

export function writableRoutes({ agents }: SimState): Routes {
  return agents.routes as Routes;
}
