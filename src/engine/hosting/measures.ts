import type { WorldStats } from '../../protocol/worlds.js';
import type { Context } from '../context.js';
import { statsOf } from '../handlers/results/describe-world.js';
import type { PoolMeasures } from '../jobs/pool.js';

/** The state of an engine, in numbers. */
export interface Measures {
  readonly worlds: readonly WorldStats[];
  readonly maps: readonly { readonly name: string; readonly bytes: number }[];
  /** The files and folders that a start could not read, until an operator deals with them. */
  readonly setAside: number;
  readonly pool: PoolMeasures;
  readonly journal: { readonly bytes: number; readonly refusals: number };
  readonly snapshots: { readonly written: number; readonly failed: number; readonly holdMilliseconds: number };
}

export function measuresOf({ worlds, maps, pool, store }: Context): Measures {
  return {
    worlds: worlds.all().map((hosted) => statsOf(hosted)),
    maps: maps.all().map(({ name, nav }) => ({ name, bytes: nav.bytes })),
    setAside: store?.storage?.listSetAside?.().length ?? 0,
    pool: pool.measures(),
    journal: store?.groupCommit.counts ?? { bytes: 0, refusals: 0 },
    snapshots: store?.snapshotCounts ?? { written: 0, failed: 0, holdMilliseconds: 0 },
  };
}
