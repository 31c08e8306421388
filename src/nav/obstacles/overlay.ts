import { runToEnd, type Steps } from '../../core/steps.js';
import { type Obstacle, WALL } from './obstacle.js';
import { Versions } from './versions.js';
import type { WordPool } from './word-pool.js';

/** What all the worlds on one layer share. */
export interface BareLayer {
  readonly pool: WordPool;
  /** Where the words of each part start: of each sector on a grid, and at first of each polygon on a mesh. */
  readonly table: Int32Array;
  /** Worlds with no obstacles share it, and so share what the threads remember of the layer. */
  readonly serial: number;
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
  protected bare: BareLayer;
  private readonly versions: Versions<() => void>;
  protected readonly written = new Set<Obstacle>();
  /** The edits since the present version. */
  private readonly added = new Set<Obstacle>();
  private readonly removed = new Set<Obstacle>();
  /** The writing of the next version, if that is under way. */
  private writing: Steps<void> | undefined;
  /** Whether the ground under the obstacles has changed since the present version. */
  private isStale = false;
  private freed: (() => void)[] = [];
  private stampCount = 0;
  private current: Attached | undefined;

  constructor(bare: BareLayer) {
    this.bare = bare;
    this.versions = new Versions((free) => free());
  }

  /** Writes the parts under these obstacles anew, frees the words that they had, and publishes a table of them. */
  protected abstract rewrite(added: readonly Obstacle[], removed: readonly Obstacle[]): Steps<void>;
  /** The version that was published last. */
  protected abstract attach(stamped: boolean): Attached;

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
    return this.writing ? Infinity : this.added.size + this.removed.size + Number(this.isStale);
  }

  /** Does ahead of time what the next call of `terrain` would, and that may come between any two steps. */
  *prepare(): Steps<void> {
    while (this.backlog > 0) {
      this.writing ??= this.writeVersion();
      if (this.writing.next().done) this.writing = undefined;
      yield;
    }
  }

  /** A version that is half written reads the ground under it, which therefore must not change before this. */
  finishWriting(): void {
    if (this.writing) runToEnd(this.writing);
    this.writing = undefined;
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
    this.retire(() => this.bare.pool.free(at, words));
  }

  /** Calls `free` once no job reads a version before the one being written. */
  protected retire(free: () => void): void {
    this.freed.push(free);
  }

  /** For a change to the ground under the obstacles. The next version is written even if none of them has changed. */
  protected invalidate(): void {
    this.isStale = true;
    this.current = undefined;
  }

  private *writeVersion(): Steps<void> {
    const [added, removed] = [[...this.added], [...this.removed]];
    for (const obstacle of added) this.written.add(obstacle);
    for (const obstacle of removed) this.written.delete(obstacle);
    this.added.clear();
    this.removed.clear();
    this.isStale = false;
    yield* this.rewrite(added, removed);
    this.versions.advance(this.freed);
    this.freed = [];
  }

  private refresh(): Attached {
    runToEnd(this.prepare());
    return this.attach(this.stampCount > 0);
  }
}
