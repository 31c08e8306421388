import type { Lease } from './ownership/lease.js';
import type { Directory } from './storage/directory.js';
import type { Resources } from './storage/resources.js';

/** A node's access to the cluster's shared state, which every part of the node needs. */
export interface ClusterContext {
  readonly resources: Resources;
  readonly directory: Directory;
  readonly lease: Lease;
}
