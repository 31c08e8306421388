import { grown } from '../../../core/arrays.js';
import type { Polyline } from '../../polyline.js';
import { cellX, cellY } from '../directions.js';
import type { GridLayer } from '../layer.js';
import { Estimator } from './estimator.js';

export const NO_NODE = -1;
/** Stands in a node's arrival once it has been expanded. */
export const CLOSED = 255;

const INITIAL_NODES = 4096;

/** The cells that a search has reached, as numbered nodes. It is reused without clearing. */
export class SearchTree {
  count = 0;
  cells = new Int32Array(INITIAL_NODES);
  parents = new Int32Array(INITIAL_NODES);
  arrivals = new Uint8Array(INITIAL_NODES);
  /** From the start. Whole numbers, held as doubles because a long path over costly ground passes 32 bits. */
  costs = new Float64Array(INITIAL_NODES);
  /** A lower bound on what remains to the goal. */
  estimates = new Float64Array(INITIAL_NODES);
  goalX = 0;
  goalY = 0;

  private readonly estimator = new Estimator();

  get bytes(): number {
    const arrays = [this.cells, this.parents, this.arrivals, this.costs, this.estimates];
    return arrays.reduce((sum, array) => sum + array.byteLength, 0);
  }

  begin(layer: GridLayer, goal: number): void {
    this.count = 0;
    this.goalX = cellX(goal);
    this.goalY = cellY(goal);
    this.estimator.aim(layer, this.goalX, this.goalY);
  }

  /** Returns a new node, to which no path is known yet. */
  add(cell: number): number {
    const node = this.count++;
    if (node === this.cells.length) this.grow();
    this.cells[node] = cell;
    this.costs[node] = Infinity;
    this.estimates[node] = this.estimator.estimate(cellX(cell), cellY(cell));
    return node;
  }

  /** Records a path to a node, unless one as cheap is known. */
  improve(node: number, cost: number, parent: number, arrival: number): boolean {
    if (this.costs[node] <= cost) return false;
    this.costs[node] = cost;
    this.parents[node] = parent;
    this.arrivals[node] = arrival;
    return true;
  }

  /** Of the nodes to which a path is known, the one that seems nearest to the goal. */
  mostPromising(): number {
    let best = NO_NODE;
    for (let node = 0; node < this.count; node++)
      if (this.costs[node] < Infinity && (best === NO_NODE || this.estimates[node] < this.estimates[best])) best = node;
    return best;
  }

  /** Writes the cells at which the way to `end` turns, from the start. */
  traceTo(end: number, out: Polyline): void {
    if (end === NO_NODE) throw noWayFound();
    const { cells, parents } = this;
    // The search is over, so the links can be turned round in place.
    let first = NO_NODE;
    for (let node = end; node !== NO_NODE; ) {
      const parent = parents[node];
      parents[node] = first;
      first = node;
      node = parent;
    }
    out.count = 0;
    for (let node = first; node !== NO_NODE; node = parents[node]) extendByLink(out, cells[node]);
  }

  private grow(): void {
    this.cells = grown(this.cells);
    this.parents = grown(this.parents);
    this.arrivals = grown(this.arrivals);
    this.costs = grown(this.costs);
    this.estimates = grown(this.estimates);
  }
}

export function noWayFound(): Error {
  return new Error('a search found no way between two cells of one island');
}

/** Takes a path on to a cell, diagonally first and then straight. An empty one starts there. */
export function extendByLink(path: Polyline, cell: number): void {
  if (path.count === 0) {
    path.push(cellX(cell), cellY(cell), 0);
    return;
  }
  const acrossX = cellX(cell) - path.x(path.count - 1);
  const acrossY = cellY(cell) - path.y(path.count - 1);
  const diagonal = Math.min(Math.abs(acrossX), Math.abs(acrossY));
  const diagonalX = diagonal * Math.sign(acrossX);
  const diagonalY = diagonal * Math.sign(acrossY);
  extend(path, diagonalX, diagonalY);
  extend(path, acrossX - diagonalX, acrossY - diagonalY);
}

/** Adds a run to the end of a path, or changes the length of the last one if it lies along that. */
export function extend(path: Polyline, runX: number, runY: number): void {
  if (runX === 0 && runY === 0) return;
  const last = path.count - 1;
  const x = path.x(last);
  const y = path.y(last);
  if (last > 0 && (x - path.x(last - 1)) * runY === (y - path.y(last - 1)) * runX) path.count--;
  if (x + runX !== path.x(path.count - 1) || y + runY !== path.y(path.count - 1)) path.push(x + runX, y + runY, 0);
}
