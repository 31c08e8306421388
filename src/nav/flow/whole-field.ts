// The cost to go and the way down for every cell of a map, or of a window on it, for a game's own use.
import { lengthOf } from '../../core/geometry.js';
import { GridTerrain, type GridView } from '../grid/grid-terrain.js';
import * as tiles from '../grid/tile.js';
import { WALL } from '../obstacles/obstacle.js';
import { Vector3 } from '../vector.js';
import { FastMarcher, MAX_READ_CELLS } from './eikonal.js';
import { headingAlong } from './eikonal-heading.js';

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
const CELLS_PER_CHECK = 32_768;
/** A thread keeps the marcher of its last field, up to a map of about 1024 by 1024, since fresh memory is slow to touch. */
const MAX_KEPT_CELLS = 1_200_000;

// V8 folds a module's own constants into its code, and not imported ones.
const WALL_COST = WALL;
const { CHEAPEST_COST, costOf, HIGHEST_COST, OPEN_ROWS, SECTOR_SIDE, sectorsAcross } = tiles;

/** No job is using it. */
let spareMarcher: FastMarcher | undefined;

/** It shares no scratch with the thread between two steps, so other jobs may run there. */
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
  const field = yield* flood.read();
  if (flood.marcher.values.length <= MAX_KEPT_CELLS) spareMarcher = flood.marcher;
  return field;
}

function takeMarcher(stride: number, rows: number): FastMarcher {
  const spare = spareMarcher;
  if (spare?.stride !== stride || spare.rows !== rows) return new FastMarcher(stride, rows);
  spareMarcher = undefined;
  return spare;
}

/** A front over the map's cells and a rim. Each stands for the layer's cell that a body centred there is in. */
class Flood {
  private readonly job: WholeFieldJob;
  private readonly terrain: GridTerrain;
  private readonly goals: readonly Vector3[];
  readonly marcher: FastMarcher;
  /** How many cells further on, along each axis, a cell of the layer is in the map. */
  private readonly inset: number;
  /** The way from each goal's cell to the goal itself. */
  private readonly lastHeadings = new Map<number, number>();

  constructor(job: WholeFieldJob, terrain: GridTerrain, goals: readonly Vector3[]) {
    const { width, height } = job.view.layer;
    this.job = job;
    this.terrain = terrain;
    this.goals = goals;
    this.inset = Math.floor(terrain.shift);
    const sideFor = (cells: number): number => SECTOR_SIDE * sectorsAcross(cells) + this.inset + 2;
    this.marcher = takeMarcher(sideFor(width), sideFor(height));
    this.marcher.reset(terrain.cheapestCost);
  }

  *layGround(): Generator<void> {
    const { marcher, inset } = this;
    const { values, stride } = marcher;
    const { cells } = this.terrain;
    values.fill(Infinity, 0, this.cellAt(inset, inset));
    for (let top = 0; top < cells.height; top += SECTOR_SIDE) {
      const first = this.cellAt(inset, top + inset);
      values.fill(Infinity, first, first + SECTOR_SIDE * stride);
      for (let left = 0; left < cells.width; left += SECTOR_SIDE)
        this.laySector(cells.table[cells.sectorAt(left, top)], first + left);
      yield;
    }
    values.fill(Infinity, values.length - stride);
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
      lastHeadings.set(cell, headingAlong(awayX, awayY));
    }
    for (const cell of lastHeadings.keys()) marcher.addSource(cell);
    marcher.start();
  }

  /** The cells around the window count too, since its headings depend on them. */
  *settleWindow(): Generator<void> {
    const { marcher } = this;
    const { left, top, width, height } = this.job.window;
    while (this.coversMap() && !marcher.isSpent) yield marcher.advance(CELLS_PER_CHECK);
    if (marcher.isSpent) return;
    const isReachable = this.reachability();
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
    const { left, top, width, height } = this.job.window;
    const field = { integration: new Float32Array(width * height), flow: new Uint16Array(width * height) };
    const rowsPerRead = Math.floor(MAX_READ_CELLS / width);
    for (let y = 0; y < height; y += rowsPerRead) yield this.readRows(y, Math.min(rowsPerRead, height - y), field);
    for (const [cell, heading] of this.lastHeadings) {
      const x = (cell % this.marcher.stride) - 1 - left;
      const y = Math.floor(cell / this.marcher.stride) - 1 - top;
      if (x >= 0 && x < width && y >= 0 && y < height) field.flow[y * width + x] = heading;
    }
    return field;
  }

  private laySector(tile: number, firstCell: number): void {
    const { marcher } = this;
    const { words } = this.terrain.cells;
    const cheapestCost = words[tile + CHEAPEST_COST];
    for (let y = 0, cell = firstCell; y < SECTOR_SIDE; y++, cell += marcher.stride) {
      const open = words[tile + OPEN_ROWS + y];
      if (open === 0) continue;
      if (words[tile + HIGHEST_COST] === cheapestCost) {
        marcher.layRun(cell, open, cheapestCost);
        continue;
      }
      for (let x = 0, at = tile + y * SECTOR_SIDE; x < SECTOR_SIDE; x++, at++) {
        const cost = costOf(words[at]);
        if (cost !== WALL_COST) marcher.layCell(cell + x, cost);
      }
    }
  }

  /** The first cell of a row, from `x` on, that the front has yet to reach. Past the window's rim if there is none. */
  private nextUnsettled(x: number, y: number, isReachable: (x: number, y: number) => boolean): number {
    const { left, width } = this.job.window;
    for (let cell = this.cellAt(x, y); x <= left + width; x++, cell++)
      if (this.marcher.isWaiting(cell) && isReachable(x, y)) break;
    return x;
  }

  private readRows(y: number, count: number, { integration, flow }: WholeField): void {
    const { marcher } = this;
    const { left, top, width } = this.job.window;
    marcher.read(this.cellAt(left, top + y), width, count, this.job.scale);
    integration.set(marcher.costs.subarray(0, count * width), y * width);
    flow.set(marcher.headings.subarray(0, count * width), y * width);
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
