// The edits of a world's geometry that are being baked. They take effect in order, each on its due tick.
import { PRIORITY, resultIn, type Ticket } from '../../../core/jobs.js';
import { GeometryPlan, type RebakedTile } from '../../../nav/geometry/geometry-plan.js';
import { type GeometryPiece, triangleCountOf } from '../../../nav/geometry/piece.js';
import type { BuiltPieceTrees } from '../../../nav/geometry/piece-trees.js';
import type { GeometryUpdate } from '../../../nav/geometry/world-geometry.js';
import type { NavMap } from '../../../nav/nav-map.js';
import type { JobSystem } from '../job-system.js';

export interface GeometryEdit {
  readonly madeTick: number;
  readonly dueTick: number;
  /** The ids of pieces that were there before it. They go first. */
  readonly removed: readonly number[];
  readonly added: readonly GeometryPiece[];
}

interface Queued {
  readonly madeTick: number;
  readonly dueTick: number;
  readonly removed: Set<number>;
  readonly added: Map<number, GeometryPiece>;
  readonly tiles: Set<number>;
  tickets?: { readonly trees: Ticket<BuiltPieceTrees>; readonly tiles: Map<number, Ticket<RebakedTile>> };
  update?: GeometryUpdate;
}

/** What one worker bakes in a second, for a few size classes. Every smaller edit takes that second too. */
const TILES_PER_SECOND = 64;
const TRIANGLES_PER_SECOND = 20_000;
/** So that an edit is never made for a tick that has been prepared already. */
const MIN_TICKS = 2;

export class GeometryQueue {
  readonly plan: GeometryPlan;
  /** Those of a snapshot, until the world's map is known to be the one that they are for. The first was in effect. */
  restored: GeometryEdit[] = [];
  private readonly queued: Queued[] = [];
  private readonly jobSystem: JobSystem;

  constructor(map: NavMap, jobSystem: JobSystem) {
    this.plan = new GeometryPlan(map);
    this.jobSystem = jobSystem;
  }

  get length(): number {
    return this.queued.length;
  }

  /** Its jobs are begun by a tick, after which no call can add to it. */
  get isFirstBaked(): boolean {
    const [edit] = this.queued;
    return edit?.tickets !== undefined && ticketsOf(edit).every(({ result }) => result !== undefined);
  }

  get edits(): GeometryEdit[] {
    return this.queued.map(editOf);
  }

  /** Returns the due tick. */
  request(tick: number, tickRate: number, removed: readonly number[], added: readonly GeometryPiece[]): number {
    const pieces = [...removed.map((id) => this.plan.pieces.get(id) as GeometryPiece), ...added];
    if (pieces.length === 0) return tick;
    const tiles = new Set(pieces.flatMap((piece) => this.plan.tilesOf(piece))).size;
    const triangles = pieces.reduce((sum, piece) => sum + triangleCountOf(piece), 0);
    const seconds = Math.ceil(Math.max(tiles / TILES_PER_SECOND, triangles / TRIANGLES_PER_SECOND));
    const own = tick + Math.max(MIN_TICKS, Math.ceil(seconds * tickRate));
    // One edit a tick, since only one can be staged before it.
    const last = this.queued.at(-1);
    const dueTick = last && last.dueTick >= own ? last.dueTick + Number(last.madeTick !== tick) : own;
    this.enqueue({ madeTick: tick, dueTick, removed, added });
    return dueTick;
  }

  /** Edits that are made and due together become one, so that a tile which they share is baked once. */
  enqueue({ madeTick, dueTick, removed, added }: GeometryEdit): void {
    const { plan, queued } = this;
    const last = queued.at(-1);
    if (last?.madeTick !== madeTick || last.dueTick !== dueTick) {
      this.startJobs();
      queued.push({ madeTick, dueTick, removed: new Set(), added: new Map(), tiles: new Set() });
    }
    const edit = queued[queued.length - 1];
    cancelJobs(edit);
    for (const id of removed) {
      const piece = plan.pieces.get(id) as GeometryPiece;
      plan.remove(piece);
      if (!edit.added.delete(id)) edit.removed.add(id);
      for (const key of plan.tilesOf(piece)) edit.tiles.add(key);
    }
    for (const piece of added) {
      plan.add(piece);
      edit.added.set(piece.id, piece);
      for (const key of plan.tilesOf(piece)) edit.tiles.add(key);
    }
  }

  /** Of the latest edit, which the plan describes. Those of the others were started when the next one came. */
  startJobs(): void {
    const { plan, jobSystem } = this;
    const edit = this.queued.at(-1);
    if (edit === undefined || edit.tickets) return;
    const trees = jobSystem.submit(plan.treesJob([...edit.added.values()]), PRIORITY.normal, this);
    edit.tickets = { trees, tiles: new Map() };
    for (const key of edit.tiles) {
      const job = plan.rebakeJob(key);
      if (job) edit.tickets.tiles.set(key, jobSystem.submit(job, PRIORITY.normal, this));
    }
  }

  /** What to wait for, if anything, until the edits that are due by a tick are baked. No job is taken onto this thread. */
  finishBy(tick: number): Promise<unknown> | undefined {
    if (this.queued.length === 0) return undefined;
    this.startJobs();
    const awaited = this.queued
      .flatMap((edit) => (edit.dueTick <= tick ? ticketsOf(edit) : []))
      .filter(({ result, hasFailed }) => result === undefined && !hasFailed);
    return awaited.length === 0 ? undefined : Promise.allSettled(awaited.map(({ settled }) => settled));
  }

  /** The first edit, if it is due by that tick. It must be baked. */
  dueBy(tick: number): GeometryUpdate | undefined {
    const [edit] = this.queued;
    if (edit?.tickets === undefined || edit.dueTick > tick) return undefined;
    const { trees, tiles } = edit.tickets;
    edit.update ??= {
      ...editOf(edit),
      trees: resultIn(trees),
      tiles: new Map(Array.from(edit.tiles, (key) => [key, tiles.get(key)?.result?.surfaces])),
    };
    return edit.update;
  }

  /** For the first edit, which is in effect and has let go of so much shared memory. */
  shift(droppedBytes: number): void {
    this.queued.shift();
    this.jobSystem.sweeper.noteDropped('world', droppedBytes);
  }

  dispose(): void {
    for (const edit of this.queued.splice(0)) cancelJobs(edit);
  }
}

function editOf({ madeTick, dueTick, removed, added }: Queued): GeometryEdit {
  return { madeTick, dueTick, removed: [...removed], added: [...added.values()] };
}

function ticketsOf({ tickets }: Queued): Ticket<unknown>[] {
  return tickets ? [tickets.trees, ...tickets.tiles.values()] : [];
}

function cancelJobs(edit: Queued): void {
  for (const ticket of ticketsOf(edit)) ticket.cancel();
  edit.tickets = undefined;
}
