// The cost to go and the way down for every cell of a map, or of a window on it, for a game's own use.
import { lengthOf } from '../../core/geometry.js';
import { GridTerrain, type GridView } from '../grid/grid-terrain.js';
import { costOf, SECTOR_MASK, SECTOR_SHIFT, SECTOR_SIDE } from '../grid/tile.js';
import { WALL } from '../obstacles/obstacle.js';
import { Vector3 } from '../vector.js';
import { FastMarcher, STEP_PARTS } from './eikonal.js';
import { headingAlong, headingDownhill } from './eikonal-heading.js';

/** In cells of the map, and within it. */
export interface CellWindow {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export interface WholeFieldJob {
  readonly kind: 'wholeField';
  readonly view: GridView;
  /** As x and y in turn. Each is moved onto ground within `snap` of it where the body fits. */
  readonly goals: Float64Array;
  readonly radius: number;
  readonly snap: number;
  readonly window: CellWindow;
  /** What the costs are multiplied by. */
  readonly scale: number;
}

/** For each cell of the window, row by row. */
export interface WholeField {
  readonly integration: Float32Array;
  /** Headings. */
  readonly flow: Uint16Array;
}

/** The first of the goals that has no ground near it. */
export interface StrayGoal {
  readonly strayGoal: number;
}

/** About 0.2 ms of work between two checks of whether the window is settled. */
const CELLS_PER_CHECK = 4096;

// V8 folds a module's own constants into its code, and not imported ones.
const WALL_COST = WALL;
const PARTS = STEP_PARTS;

/** It keeps no scratch of the thread's between two steps, so other jobs may run there. */
export function* wholeFieldSteps(job: WholeFieldJob): Generator<void, WholeField | StrayGoal> {
  const terrain = new GridTerrain(job.view);
  const goals: Vector3[] = [];
  for (let at = 0; at < job.goals.length; at += 2) {
    const goal = new Vector3();
    if (!terrain.nearest(new Vector3(job.goals[at], job.goals[at + 1]), job.radius, job.snap, undefined, goal))
      return { strayGoal: goals.length };
    goals.push(goal);
    yield;
  }
  const flood = new Flood(job, terrain, goals);
  yield* flood.layGround();
  flood.settleGoals();
  yield* flood.settleWindow();
  return yield* flood.read();
}

/** A front over the map's cells and a rim. Each stands for the layer's cell that a body centred there is in. */
class Flood {
  private readonly job: WholeFieldJob;
  private readonly terrain: GridTerrain;
  private readonly goals: readonly Vector3[];
  private readonly marcher: FastMarcher;
  /** How many cells further on, along each axis, a cell of the layer is in the map. */
  private readonly inset: number;
  /** The way from each goal's cell to the goal itself. */
  private readonly lastHeadings = new Map<number, number>();

  constructor(job: WholeFieldJob, terrain: GridTerrain, goals: readonly Vector3[]) {
    const { width, height } = job.view.layer;
    this.job = job;
    this.terrain = terrain;
    this.goals = goals;
    this.marcher = new FastMarcher(width + 2, height + 2);
    this.inset = Math.floor(terrain.shift);
    this.marcher.reset(terrain.cheapestCost);
  }

  *layGround(): Generator<void> {
    for (let y = 0; y < this.terrain.cells.height - this.inset; y++) yield this.layRow(y);
  }

  /** Of several goals in one cell the nearest to its centre counts, and of equals the first. */
  settleGoals(): void {
    const { terrain, marcher, inset, lastHeadings } = this;
    for (const goal of this.goals) {
      const x = goal.x - terrain.shift;
      const y = goal.y - terrain.shift;
      const cell = this.cellAt((x | 0) + inset, (y | 0) + inset);
      const awayX = x - (x | 0) - 0.5;
      const awayY = y - (y | 0) - 0.5;
      const value = Math.fround(lengthOf(awayX, awayY) * terrain.cells.costAt(x | 0, y | 0));
      if (value >= marcher.values[cell]) continue;
      marcher.values[cell] = value;
      marcher.steps[cell] = 0;
      lastHeadings.set(cell, headingAlong(awayX, awayY));
    }
    for (const cell of lastHeadings.keys()) marcher.addSource(cell);
    marcher.start();
  }

  /** The cells around the window count too, since its headings depend on them. */
  *settleWindow(): Generator<void> {
    const { marcher } = this;
    const { left, top, width, height } = this.job.window;
    const isReachable = this.coversMap() ? () => true : this.reachability();
    for (let y = top - 1; y <= top + height && !marcher.isSpent; y++) {
      for (let x = left - 1; !marcher.isSpent; ) {
        x = this.nextUnsettled(x, y, isReachable);
        if (x > left + width) break;
        yield marcher.advance(CELLS_PER_CHECK);
      }
      yield;
    }
  }

  *read(): Generator<void, WholeField> {
    const { width, height } = this.job.window;
    const field = { integration: new Float32Array(width * height), flow: new Uint16Array(width * height) };
    for (let y = 0; y < height; y++) yield this.readRow(y, field);
    return field;
  }

  private layRow(y: number): void {
    const { cells } = this.terrain;
    const { words, table } = cells;
    const { steps } = this.marcher;
    const width = cells.width - this.inset;
    for (let left = 0; left < width; left += SECTOR_SIDE) {
      const from = table[cells.sectorAt(left, y)] + ((y & SECTOR_MASK) << SECTOR_SHIFT);
      const to = this.cellAt(left + this.inset, y + this.inset);
      const count = Math.min(SECTOR_SIDE, width - left);
      for (let x = 0; x < count; x++) {
        const cost = costOf(words[from + x]);
        steps[to + x] = cost === WALL_COST ? 0 : cost * PARTS;
      }
    }
  }

  /** The first cell of a row, from `x` on, that the front has yet to reach. Past the window's rim if there is none. */
  private nextUnsettled(x: number, y: number, isReachable: (x: number, y: number) => boolean): number {
    const { steps, values } = this.marcher;
    const { left, width } = this.job.window;
    for (let cell = this.cellAt(x, y); x <= left + width; x++, cell++)
      if (steps[cell] !== 0 && values[cell] === Infinity && isReachable(x, y)) break;
    return x;
  }

  private readRow(y: number, { integration, flow }: WholeField): void {
    const { values, steps, stride } = this.marcher;
    const { window, scale } = this.job;
    const { left, top, width } = window;
    for (let x = 0, at = y * width, cell = this.cellAt(left, top + y); x < width; x++, cell++, at++) {
      integration[at] = values[cell] * scale;
      if (values[cell] === Infinity) continue;
      flow[at] = steps[cell] === 0 ? (this.lastHeadings.get(cell) ?? 0) : headingDownhill(values, cell, stride);
    }
  }

  private coversMap(): boolean {
    const { window, view } = this.job;
    return window.width === view.layer.width && window.height === view.layer.height;
  }

  /** Without it, one cell of another island in the window would have the whole map searched. */
  private reachability(): (x: number, y: number) => boolean {
    const { terrain } = this;
    const position = new Vector3();
    const islands = new Set(this.goals.map((goal) => terrain.islandAt(goal)));
    return (x, y) => islands.has(terrain.islandAt(position.set(x + 0.5, y + 0.5, 0)));
  }

  private cellAt(x: number, y: number): number {
    return (y + 1) * this.marcher.stride + x + 1;
  }
}
