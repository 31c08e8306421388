// Measures a world's landmarks again after its cells have changed. Which landmarks a search has decides between paths of
// equal cost, so new ones take effect on a tick that follows from the calls alone.

import { PRIORITY, type Ticket } from '../../../core/jobs.js';
import { ascending } from '../../../core/lists.js';
import { cellX, cellY, packCell } from '../../../nav/grid/directions.js';
import { BLOCK_SHIFT, type LandmarkBasis, type LandmarkResult } from '../../../nav/grid/edits/landmark-job.js';
import type { WorldCells } from '../../../nav/grid/edits/world-cells.js';
import type { Landmarks } from '../../../nav/grid/landmarks.js';
import type { BuiltGridLayer } from '../../../nav/grid/layer.js';
import { bytesIn, classOfLayer, type NavMap, sizeClassOfLayer } from '../../../nav/nav-map.js';
import { baseLayerOf } from '../../../nav/obstacles/weightings.js';
import { ticksIn } from '../../state/units.js';
import type { JobSystem } from '../job-system.js';
import type { NavigationContext } from '../system.js';

/** Of one search of a whole layer, for each cell of the map. */
const MICROS_PER_CELL = 0.03;
/** A rebuild is due after so many times its estimate, so a world that digs without a pause takes a small share of a thread. */
const SLACK = 8;
const MIN_DELAY_SECONDS = 1;
/** Landmarks that are still admissible are rebuilt once no cell has changed for so long. */
const SETTLING_SECONDS = 1;
/** A change within this time of a rebuild shows that the digging goes on, and so long a pause shows that it is over. */
const DIGGING_SECONDS = 30;
/**
 * Digging at a new site spoils a rebuild that is under way. So one that takes longer than the least delay is begun only
 * once no site has been opened for this share of the excess. A game that breaches walls all over a large map gets none.
 */
const PATIENCE = 0.5;
/** The waits of so many sites add up, or every chance lull in such a game would begin a rebuild that is soon spoilt. */
const MAX_WAITS = 4;
/** With more of the map cleared, the landmarks would say little. */
const MAX_CLEARED_SHARE = 1 / 8;
/** About how many times longer a search takes with no landmarks. */
const SLOWDOWN = 10;
/** A query always waits for so short a rebuild. */
const SHORT_REBUILD_MICROS = 5000;

/** The landmarks of one basis. */
export class Rebuild {
  readonly basis: LandmarkBasis;
  /** Those that the world's agents get, in order. A query may have others measured too. */
  readonly layers: readonly number[];
  readonly dueTick: number;
  /** Those that queries have wanted. The next rebuild measures them too, so that no query has to wait. */
  readonly askedLayers = new Set<number>();
  readonly tickets = new Map<number, Ticket<LandmarkResult>>();

  constructor(basis: LandmarkBasis, layers: readonly number[], dueTick: number) {
    this.basis = basis;
    this.layers = layers;
    this.dueTick = dueTick;
  }
}

export class LandmarkRebuilds {
  inForce: Rebuild | undefined;
  pending: Rebuild | undefined;
  /** The tick that saw the latest change, if that came after the latest rebuild was ordered. */
  changedAt: number | undefined;
  orderedAt: number | undefined;
  /** The blocks in which cells have become cheaper since then. */
  readonly dugBlocks = new Set<number>();
  /** No rebuild is ordered before this tick. */
  heldUntil = 0;
  /** The one that the world's terrains have. After a restore they have none until the first tick. */
  private installed: Rebuild | undefined;
  /** Of the present cells, for queries that could not wait for a tick. */
  private forQueries: { readonly rebuild: Rebuild; readonly version: number } | undefined;
  /** The estimated time of the searches that have been asked for since the latest tick or change. */
  private asked = { tick: 0, version: 0, micros: 0 };
  private readonly jobSystem: JobSystem;

  constructor(jobSystem: JobSystem) {
    this.jobSystem = jobSystem;
  }

  /** What the next tick must wait for, if anything. */
  finishDue(world: NavigationContext): Promise<unknown> | undefined {
    const due = this.dueAt(world.tick + 1);
    if (due === this.installed || due === undefined) return undefined;
    const unfinished = due.layers
      .map((layer) => this.ticketFor(world, due, layer))
      .filter(({ result, hasFailed }) => !result && !hasFailed);
    return unfinished.length > 0 ? this.jobSystem.hurry(unfinished) : undefined;
  }

  /** Once in every tick of a world that has set cells, before anything is searched. Cells of `dug` have just become cheaper. */
  advance(world: NavigationContext, cells: WorldCells, dug: readonly number[]): void {
    if (dug.some((block) => this.isNewSite(block))) {
      const excess = secondsToRebuild(world, cells, layersOfAgents(world)) - MIN_DELAY_SECONDS;
      const wait = excess > 0 ? ticksIn(world, PATIENCE * excess) : 0;
      if (wait > 0)
        this.heldUntil = Math.min(Math.max(this.heldUntil, world.tick) + wait, world.tick + MAX_WAITS * wait);
    }
    for (const block of dug) this.dugBlocks.add(block);
    const due = this.dueAt(world.tick);
    if (due && due !== this.installed) this.install(world, due);
    if (this.pending !== undefined || world.tick < this.heldUntil) return;
    if (landmarkCountOf(world.dynamicMap.staticMap) > 0 && this.isWanted(world, cells)) this.order(world, cells);
  }

  /**
   * The job that gives the landmarks for searches of this estimated time, or undefined if the terrain's own will do.
   * Searches that have lost about as much time since the latest tick as a rebuild takes get one of their own.
   */
  forSearches(world: NavigationContext, weighted: number, micros: number): Ticket<LandmarkResult> | undefined {
    const { cells, staticMap } = world.dynamicMap;
    if (cells === undefined || landmarkCountOf(staticMap) === 0) return undefined;
    const [layer, { inForce }, { version }] = [baseLayerOf(weighted), this, cells];
    if (this.asked.tick !== world.tick || this.asked.version !== version)
      this.asked = { tick: world.tick, version, micros: 0 };
    this.asked.micros += micros;
    const isWorthIt = estimateMicros(staticMap, cells) <= Math.max(SHORT_REBUILD_MICROS, SLOWDOWN * this.asked.micros);
    const usable = inForce && isAdmissible(inForce.basis, cells, [layer]) ? inForce : undefined;
    inForce?.askedLayers.add(layer);
    const isGoodEnough = usable && (usable.basis.cleared.size > 0 || isOfPresentCells(usable.basis, cells));
    const best = isWorthIt && !isGoodEnough ? this.rebuildForQueries(cells) : usable;
    return best && this.ticketFor(world, best, layer);
  }

  reset(): void {
    for (const rebuild of [this.inForce, this.pending, this.forQueries?.rebuild]) this.discard(rebuild);
    this.inForce = this.pending = this.installed = this.forQueries = this.changedAt = this.orderedAt = undefined;
    this.dugBlocks.clear();
    this.heldUntil = 0;
  }

  private isNewSite(block: number): boolean {
    const known = [this.dugBlocks, this.pending?.basis.cleared, this.inForce?.basis.cleared];
    return !blocksRound(block).some((each) => known.some((blocks) => blocks?.has(each)));
  }

  private dueAt(tick: number): Rebuild | undefined {
    return this.pending && this.pending.dueTick <= tick ? this.pending : this.inForce;
  }

  private install(world: NavigationContext, rebuild: Rebuild): void {
    if (rebuild === this.pending) {
      for (const old of [this.inForce, this.forQueries?.rebuild]) this.discard(old);
      this.pending = this.forQueries = undefined;
    }
    const byLayer = new Map<number, Landmarks>();
    for (const layer of rebuild.layers) {
      const { result } = this.ticketFor(world, rebuild, layer);
      if (result) byLayer.set(layer, result.landmarks);
      else world.planner.failedJobs++;
    }
    this.inForce = this.installed = rebuild;
    world.dynamicMap.setLandmarks({ basis: rebuild.basis, byLayer });
  }

  private isWanted(world: NavigationContext, cells: WorldCells): boolean {
    const { inForce, changedAt, orderedAt = 0 } = this;
    if (inForce === undefined) return true;
    const quietTicks = world.tick - (changedAt ?? orderedAt);
    const isCleared = inForce.basis.cleared.size > 0;
    if (isCleared && quietTicks >= ticksIn(world, DIGGING_SECONDS)) return true;
    if (changedAt !== undefined) {
      if (!isCleared && quietTicks >= ticksIn(world, SETTLING_SECONDS)) return true;
      const isNewlyChanged = [changedAt, inForce.dueTick, this.heldUntil].includes(world.tick);
      if (isNewlyChanged && !isAdmissible(inForce.basis, cells, inForce.layers)) return true;
    }
    const isCheckDue = world.tick % ticksIn(world, SETTLING_SECONDS) === 0;
    return isCheckDue && layersOfAgents(world).some((layer) => !inForce.layers.includes(layer));
  }

  private order(world: NavigationContext, cells: WorldCells): void {
    const { tick } = world;
    const isDigging = this.orderedAt !== undefined && tick - this.orderedAt < ticksIn(world, DIGGING_SECONDS);
    const cleared = isDigging ? blocksToClear(this.dugBlocks, cells) : new Set<number>();
    const layers = layersOfAgents(world);
    const dueTick = tick + ticksIn(world, Math.max(MIN_DELAY_SECONDS, secondsToRebuild(world, cells, layers)));
    this.pending = new Rebuild({ edits: new Map(cells.edits), cleared }, layers, dueTick);
    for (const layer of [...layers, ...(this.inForce?.askedLayers ?? [])]) this.ticketFor(world, this.pending, layer);
    this.orderedAt = tick;
    this.changedAt = undefined;
    this.dugBlocks.clear();
  }

  private rebuildForQueries(cells: WorldCells): Rebuild {
    if (this.pending && isOfPresentCells(this.pending.basis, cells)) return this.pending;
    if (this.forQueries?.version !== cells.version) {
      this.discard(this.forQueries?.rebuild);
      const basis = { edits: new Map(cells.edits), cleared: new Set<number>() };
      this.forQueries = { rebuild: new Rebuild(basis, [], 0), version: cells.version };
    }
    return this.forQueries.rebuild;
  }

  private ticketFor(
    { dynamicMap }: NavigationContext,
    { basis, tickets }: Rebuild,
    layer: number,
  ): Ticket<LandmarkResult> {
    const known = tickets.get(layer);
    if (known) return known;
    const { source, typeCosts } = dynamicMap.cells as WorldCells;
    const recipe = { source, typeCosts: typeCosts[classOfLayer(layer)], size: sizeClassOfLayer(layer) + 1 };
    const job = { kind: 'landmarks', recipe, basis, count: landmarkCountOf(dynamicMap.staticMap) } as const;
    const ticket = this.jobSystem.submit(job, PRIORITY.low, this);
    // Whoever waits for it sees that it has failed, and goes on without.
    ticket.settled.catch(() => {});
    tickets.set(layer, ticket);
    return ticket;
  }

  /** A query may still be waiting for one of its jobs, so none is cancelled. */
  private discard(rebuild: Rebuild | undefined): void {
    if (rebuild === undefined) return;
    this.jobSystem.sweeper.noteDropped('world', bytesIn(Array.from(rebuild.tickets.values(), ({ result }) => result)));
  }
}

function landmarkCountOf(map: NavMap): number {
  return (map.builtLayer(0) as BuiltGridLayer).layer.landmarks.count;
}

/** Of one layer. */
function estimateMicros(map: NavMap, { source }: WorldCells): number {
  return MICROS_PER_CELL * source.width * source.height * (landmarkCountOf(map) + 1);
}

function secondsToRebuild({ dynamicMap }: NavigationContext, cells: WorldCells, layers: readonly number[]): number {
  return (SLACK * layers.length * estimateMicros(dynamicMap.staticMap, cells)) / 1e6;
}

function isAdmissible(basis: LandmarkBasis, cells: WorldCells, layers: readonly number[]): boolean {
  const cheaper = cells.classesCheaperThan(basis);
  return layers.every((layer) => ((cheaper >> classOfLayer(layer)) & 1) === 0);
}

function isOfPresentCells({ edits, cleared }: LandmarkBasis, cells: WorldCells): boolean {
  for (const [key, sector] of cells.edits) if (edits.get(key) !== sector) return false;
  return cleared.size === 0;
}

/** Layer 0 is always among them, since most queries are on it. */
function layersOfAgents({ agents }: NavigationContext): number[] {
  const { alive, layer } = agents.columns;
  const layers = new Set([0]);
  for (let slot = 0; slot < agents.slotCount; slot++)
    if (alive[slot] === 1 && layer[slot] !== 0) layers.add(baseLayerOf(layer[slot]));
  return ascending(layers);
}

/** Digging tends to go on where it was, so those blocks and the ones round them. */
function blocksToClear(dug: ReadonlySet<number>, { source: { width, height } }: WorldCells): Set<number> {
  const [lastColumn, lastRow] = [(width - 1) >> BLOCK_SHIFT, (height - 1) >> BLOCK_SHIFT];
  const isOnMap = (block: number): boolean => cellX(block) <= lastColumn && cellY(block) <= lastRow;
  const cleared = new Set([...dug].flatMap(blocksRound).filter(isOnMap));
  return cleared.size <= MAX_CLEARED_SHARE * (lastColumn + 1) * (lastRow + 1) ? cleared : new Set();
}

/** With the block itself. Some may lie beyond the map's far edges. */
function blocksRound(block: number): number[] {
  const blocks: number[] = [];
  for (let row = Math.max(0, cellY(block) - 1); row <= cellY(block) + 1; row++)
    for (let column = Math.max(0, cellX(block) - 1); column <= cellX(block) + 1; column++)
      blocks.push(packCell(column, row));
  return blocks;
}
