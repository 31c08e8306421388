// A frozen world in which agents can be searched for.
import { grown } from '../../core/arrays.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld, shareWorld } from '../state/frozen-world.js';
import { HashSearch, type HashTables } from '../state/hash-search.js';
import { Hostility, type Stances } from '../state/hostility.js';
import { Neighbours } from './neighbours.js';
import type { PerceptionContext } from './system.js';

export interface Surroundings extends FrozenWorld {
  readonly hostility: Hostility;
  readonly spatialHash: HashSearch;
  /** Shared by the minds and tasks of one tick, which must not move any agent. */
  readonly neighbours: Neighbours;
}

export interface SharedSurroundings extends SharedWorld {
  readonly stances: Stances;
  readonly hash: HashTables;
}

export function shareSurroundings(world: PerceptionContext): SharedSurroundings {
  return { ...shareWorld(world), stances: world.hostility.stances, hash: world.spatialHash.share() };
}

let found = new Int32Array(0);

export class AttachedSurroundings extends AttachedWorld implements Surroundings {
  readonly hostility: Hostility;
  readonly spatialHash: HashSearch;
  readonly neighbours: Neighbours = new Neighbours(this);

  constructor(shared: SharedSurroundings) {
    super(shared);
    this.hostility = new Hostility(shared.stances);
    this.spatialHash = new HashSearch(shared.hash, this.hostility);
    if (found.length < this.agents.count) found = grown(found, this.agents.count);
    this.spatialHash.found = found;
  }
}
