import { grown } from '../../core/arrays.js';
import type { Polyline } from '../polyline.js';
import { cellX, cellY, NO_DIRECTION, octileUnits, packCell } from './directions.js';
import type { GridLayer } from './layer.js';

export const NO_NODE = -1;
/** Stands in a node's arrival once it has been expanded. */
export const CLOSED = 255;

const INITIAL_NODES = 4096;

/** The cells that a search has reached, as numbered nodes. Each thread has one, and reuses it without clearing. */
class SearchTree {
  count = 0;
  cells = new Int32Array(INITIAL_NODES);
  parents = new Int32Array(INITIAL_NODES);
  arrivals = new Uint8Array(INITIAL_NODES);
  /** From the start. Whole numbers, held as doubles because a long way over dear ground passes 32 bits. */
  costs = new Float64Array(INITIAL_NODES);
  /** A lower bound on what remains to the goal. */
  estimates = new Float64Array(INITIAL_NODES);
  goalX = 0;
  goalY = 0;

  /** An entry counts only if its node points back at the cell, so stale ones do no harm. */
  private nodeOfCell = new Int32Array(0);
  private width = 0;
  private cheapestCost = 1;
  private landmarkCount = 0;
  private landmarks: Int32Array = new Int32Array(0);

  get bytes(): number {
    const arrays = [this.nodeOfCell, this.cells, this.parents, this.arrivals, this.costs, this.estimates];
    return arrays.reduce((sum, array) => sum + array.byteLength, 0);
  }

  /** Starts a new search, and returns the node of its start. */
  begin(layer: GridLayer, start: number, goal: number): number {
    const cellCount = layer.width * layer.height;
    if (this.nodeOfCell.length < cellCount) this.nodeOfCell = new Int32Array(cellCount);
    this.count = 0;
    this.width = layer.width;
    this.cheapestCost = layer.cheapestCost;
    this.landmarks = layer.landmarks;
    this.landmarkCount = layer.landmarkCount;
    this.goalX = cellX(goal);
    this.goalY = cellY(goal);
    return this.reach(cellX(start), cellY(start), 0, NO_NODE, NO_DIRECTION);
  }

  /** Records a way to a cell. Returns its node, or `NO_NODE` if a way as cheap was known. */
  reach(x: number, y: number, cost: number, parent: number, arrival: number): number {
    const index = y * this.width + x;
    const cell = packCell(x, y);
    let node = this.nodeOfCell[index];
    if (node < this.count && this.cells[node] === cell) {
      if (this.costs[node] <= cost) return NO_NODE;
    } else {
      node = this.count++;
      if (node === this.cells.length) this.grow();
      this.nodeOfCell[index] = node;
      this.cells[node] = cell;
      const overOpenGround = this.cheapestCost * octileUnits(x - this.goalX, y - this.goalY);
      this.estimates[node] = Math.max(overOpenGround, this.landmarkBound(index));
    }
    this.costs[node] = cost;
    this.parents[node] = parent;
    this.arrivals[node] = arrival;
    return node;
  }

  /** Writes the cells at which the way to `end` turns, from the start. Each link is diagonal first, then straight. */
  traceTo(end: number, out: Polyline): void {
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
    out.push(cellX(cells[first]), cellY(cells[first]), 0);
    for (let node = first; parents[node] !== NO_NODE; node = parents[node]) {
      const acrossX = cellX(cells[parents[node]]) - cellX(cells[node]);
      const acrossY = cellY(cells[parents[node]]) - cellY(cells[node]);
      const diagonal = Math.min(Math.abs(acrossX), Math.abs(acrossY));
      const diagonalX = diagonal * Math.sign(acrossX);
      const diagonalY = diagonal * Math.sign(acrossY);
      extend(out, diagonalX, diagonalY);
      extend(out, acrossX - diagonalX, acrossY - diagonalY);
    }
  }

  private landmarkBound(index: number): number {
    const { landmarks, landmarkCount } = this;
    const here = index * landmarkCount;
    const there = (this.goalY * this.width + this.goalX) * landmarkCount;
    let bound = 0;
    for (let landmark = 0; landmark < landmarkCount; landmark++) {
      // The greater of the bound and the absolute difference, without branches: they would be unpredictable.
      const difference = (landmarks[here + landmark] - landmarks[there + landmark]) | 0;
      const gain = ((difference ^ (difference >> 31)) - (difference >> 31) - bound) | 0;
      bound = (bound + (gain & ~(gain >> 31))) | 0;
    }
    return bound;
  }

  private grow(): void {
    this.cells = grown(this.cells);
    this.parents = grown(this.parents);
    this.arrivals = grown(this.arrivals);
    this.costs = grown(this.costs);
    this.estimates = grown(this.estimates);
  }
}

/** Adds a run to the end of a path, or lengthens the last one if it goes the same way. */
function extend(path: Polyline, runX: number, runY: number): void {
  if (runX === 0 && runY === 0) return;
  const last = path.count - 1;
  const x = path.x(last);
  const y = path.y(last);
  if (last > 0 && (x - path.x(last - 1)) * runY === (y - path.y(last - 1)) * runX) path.count--;
  path.push(x + runX, y + runY, 0);
}

export const tree = new SearchTree();
