import { powerOfTwoFrom } from '../../core/bits.js';
import { runToEnd, type Steps } from '../../core/saved.js';
import { type Obstacle, WALL } from './obstacle.js';
import { nextSerial, Versions } from './versions.js';
import type { WordPool } from './word-pool.js';

/** What all the worlds on one layer share. */
export interface BareLayer {
  readonly pool: WordPool;
  /** Where the words of each part start: of each sector on a grid, and at first of each polygon on a mesh. */
  readonly table: Int32Array;
  /** Worlds with no obstacles share it, and so share what the threads remember of the layer. */
  readonly serial: number;
}

interface Freed {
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
  /** For `rewrite` to change. Each version has a copy. */
  protected table: Int32Array;
  /** The present version's table, unless that is the bare one. It is in the layer's words, so that a job is sent no copy. */
  private published: (Freed & { readonly table: Int32Array }) | undefined;
  private readonly versions: Versions<Freed>;
  private readonly written = new Set<Obstacle>();
  /** The edits since the present version. */
  private readonly added = new Set<Obstacle>();
  private readonly removed = new Set<Obstacle>();
  /** The writing of the next version, if that is under way. */
  private writing: Steps<void> | undefined;
  private freed: Freed[] = [];
  private stampCount = 0;
  private current: Attached | undefined;

  constructor(bare: BareLayer) {
    this.bare = bare;
    this.table = bare.table;
    this.versions = new Versions(({ at, words }) => bare.pool.free(at, words));
  }

  /** Whether no obstacle changes the ground. */
  protected abstract get isBare(): boolean;
  /** Writes the parts under these obstacles anew, points `table` at them, and frees the words that they had. */
  protected abstract rewrite(added: readonly Obstacle[], removed: readonly Obstacle[]): Steps<void>;
  protected abstract attach(version: Version): Attached;

  add(obstacle: Obstacle): void {
    if (obstacle.cost !== WALL) this.stampCount++;
    this.current = undefined;
    if (!this.removed.delete(obstacle)) this.added.add(obstacle);
  }

  remove(obstacle: Obstacle): void {
    if (obstacle.cost !== WALL) this.stampCount--;
    this.current = undefined;
    if (!this.added.delete(obstacle) && this.written.has(obstacle)) this.removed.add(obstacle);
  }

  /** Valid until the next edit. */
  terrain(): Attached {
    this.current ??= this.refresh();
    return this.current;
  }

  /** How many edits the next call of `terrain` would have to write. */
  get backlog(): number {
    return this.writing ? Infinity : this.added.size + this.removed.size;
  }

  /** Does ahead of time what the next call of `terrain` would, and that may come between any two steps. */
  *prepare(): Steps<void> {
    while (this.backlog > 0) {
      this.writing ??= this.writeVersion();
      if (this.writing.next().done) this.writing = undefined;
      yield;
    }
  }

  /** Keeps the version that `terrain` last gave whole, until the returned function is called. */
  hold(): () => void {
    return this.versions.hold();
  }

  dispose(): void {
    this.added.clear();
    for (const obstacle of this.written) this.removed.add(obstacle);
    this.current = this.refresh();
  }

  /** They are used again once no job reads an older version. */
  protected free(at: number, words: number): void {
    this.freed.push({ at, words });
  }

  private *writeVersion(): Steps<void> {
    const [added, removed] = [[...this.added], [...this.removed]];
    for (const obstacle of added) this.written.add(obstacle);
    for (const obstacle of removed) this.written.delete(obstacle);
    this.added.clear();
    this.removed.clear();
    if (this.table === this.bare.table) this.table = new Int32Array(this.table);
    yield* this.rewrite(added, removed);
    this.publishTable();
    this.versions.advance(this.freed);
    this.freed = [];
  }

  private publishTable(): void {
    const { pool } = this.bare;
    if (this.published) this.free(this.published.at, this.published.words);
    this.published = undefined;
    if (this.isBare) return;
    const words = powerOfTwoFrom(this.table.length + 1);
    const at = pool.allocate(words);
    pool.words.set(this.table, at);
    this.published = { at, words, table: pool.words.subarray(at, at + this.table.length) };
  }

  private refresh(): Attached {
    const { bare } = this;
    runToEnd(this.prepare());
    const [serial, table] = this.published ? [nextSerial(), this.published.table] : [bare.serial, bare.table];
    return this.attach({ serial, table, words: bare.pool.words, stamped: this.stampCount > 0 });
  }
}
