import type { Directory } from './directory.js';
import type { Lease } from './lease.js';
import type { Resources } from './resources.js';

/** What every part of a node has in common. */
export interface Commons {
  readonly resources: Resources;
  readonly directory: Directory;
  readonly lease: Lease;
}
