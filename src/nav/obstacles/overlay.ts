import { type Obstacle, WALL } from './obstacle.js';
import { nextSerial, Versions } from './versions.js';
import type { WordPool } from './word-pool.js';

/** What all the worlds on one layer share. */
export interface BareLayer {
  readonly pool: WordPool;
  /** Where the words of each part start: of each sector on a grid, and of each polygon on a mesh. */
  readonly table: Int32Array;
  /** Worlds with no obstacles share it, and so share what the threads remember of the layer. */
  readonly serial: number;
}

export interface Freed {
  readonly at: number;
  readonly words: number;
}

/** One version of one layer, as it is handed to another thread. */
export interface Version {
  /** Two versions in the process have the same serial only if their ground is the same. */
  readonly serial: number;
  readonly words: Int32Array;
  readonly table: Int32Array;
  /** Whether an obstacle raises costs without blocking. */
  readonly stamped: boolean;
}

/**
 * One world's obstacles on one layer. The parts under them are written anew in other words, so an edit costs what it
 * touches and jobs in flight go on reading their own version. The result depends on the present obstacles alone.
 */
export abstract class Overlay<Attached> {
  protected readonly bare: BareLayer;
  private readonly versions: Versions<Freed>;
  private readonly obstaclesByPart = new Map<number, Set<Obstacle>>();
  private readonly stale = new Map<number, Set<Obstacle> | undefined>();
  private stampCount = 0;
  private table: Int32Array;
  private current: Attached | undefined;

  constructor(bare: BareLayer) {
    this.bare = bare;
    this.table = bare.table;
    this.versions = new Versions(({ at, words }) => bare.pool.free(at, words));
  }

  protected abstract partsUnder(obstacle: Obstacle): Iterable<number>;
  /** Writes the given parts for the obstacles on each, and points `table` at them. Returns the words that they had. */
  protected abstract rewrite(stale: ReadonlyMap<number, Iterable<Obstacle> | undefined>, table: Int32Array): Freed[];
  protected abstract attach(version: Version): Attached;

  add(obstacle: Obstacle): void {
    if (obstacle.cost !== WALL) this.stampCount++;
    this.current = undefined;
    for (const part of this.partsUnder(obstacle)) {
      const obstacles = (this.obstaclesByPart.get(part) ?? new Set()).add(obstacle);
      this.obstaclesByPart.set(part, obstacles);
      this.stale.set(part, obstacles);
    }
  }

  remove(obstacle: Obstacle): void {
    if (obstacle.cost !== WALL) this.stampCount--;
    this.current = undefined;
    for (const part of this.partsUnder(obstacle)) {
      const obstacles = this.obstaclesByPart.get(part);
      obstacles?.delete(obstacle);
      if (obstacles?.size === 0) this.obstaclesByPart.delete(part);
      this.stale.set(part, this.obstaclesByPart.get(part));
    }
  }

  /** Valid until the next edit. */
  terrain(): Attached {
    this.current ??= this.refresh();
    return this.current;
  }

  /** Keeps the version that `terrain` last gave whole, until the returned function is called. */
  hold(): () => void {
    return this.versions.hold();
  }

  dispose(): void {
    for (const part of this.obstaclesByPart.keys()) this.stale.set(part, undefined);
    this.obstaclesByPart.clear();
    this.current = this.refresh();
  }

  private refresh(): Attached {
    const { bare, stale } = this;
    if (stale.size > 0) {
      this.table = new Int32Array(this.table);
      this.versions.advance(this.rewrite(stale, this.table));
      stale.clear();
    }
    const isBare = this.obstaclesByPart.size === 0;
    const [serial, table] = isBare ? [bare.serial, bare.table] : [nextSerial(), this.table];
    return this.attach({ serial, table, words: bare.pool.words, stamped: this.stampCount > 0 });
  }
}
