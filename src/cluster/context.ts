import type { Lease } from './ownership/lease.js';
import type { Directory } from './storage/directory.js';
import type { Resources } from './storage/resources.js';

/** What every part of a node has in common. */
export interface ClusterContext {
  readonly resources: Resources;
  readonly directory: Directory;
  readonly lease: Lease;
}
