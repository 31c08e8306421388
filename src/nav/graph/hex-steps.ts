// The cheapest steps from hexagon to hexagon. The navmesh says which centres a body can stand on and walk between, so
// classes, sizes, obstacles and doors mean for steps just what they mean for agents.

import { lowestBit } from '../../core/bits.js';
import { RecentCache } from '../../core/recent-cache.js';
import { cellX, cellY, packCell } from '../grid/directions.js';
import { HEX_DIRECTIONS, type HexGrid, hexCellAt, hexCentre, hexDistance, hexNeighbour } from '../hex/hex-layout.js';
import { WALL } from '../obstacles/obstacle.js';
import type { Polyline } from '../polyline.js';
import type { SearchBudget } from '../search-budget.js';
import { RayHit, type Terrain } from '../terrain.js';
import { Vector3 } from '../vector.js';
import type { Tuning } from './heuristics.js';
import { GraphSearch, type SearchGraph } from './search.js';

const NO_CELL = -1;
/** Set beside a cell's moves, so that having none differs from not being known. */
const KNOWN = 1 << HEX_DIRECTIONS;
/** In cells. An end whose own centre is covered, or too near a wall, starts from another within this. */
const END_REACH = 2;

/** What a thread has found out about the cells of one version of the ground. 0 is not known yet. */
interface Cache {
  readonly costs: Uint8Array;
  readonly moves: Uint8Array;
  /** What a step adds to a packed cell, by `parityOf` and direction. */
  readonly offsets: Int32Array;
}

const caches = new RecentCache<number, Cache>(8);
const graphSearch = new GraphSearch();
const centre = new Vector3();
const other = new Vector3();
const hit = new RayHit();

export class HexSteps implements SearchGraph {
  private readonly terrain: Terrain;
  private readonly grid: HexGrid;
  private readonly cache: Cache;
  private readonly target = new Vector3();
  private goal = NO_CELL;
  private heuristic: Tuning['heuristic'];

  constructor(terrain: Terrain, grid: HexGrid, serial: number) {
    this.terrain = terrain;
    this.grid = grid;
    this.cache = caches.get(serial, () => createCache(grid));
  }

  /** Appends every centre on the way, and returns the cost. */
  route(from: Vector3, to: Vector3, { heuristic, weight }: Tuning, budget: SearchBudget, out: Polyline): number {
    const start = this.cellFor(from);
    if (start === NO_CELL) {
      budget.shortfall = 'cutOff';
      out.pushVector(from);
      return 0;
    }
    this.goal = this.cellFor(to);
    this.heuristic = this.goal === NO_CELL ? 'none' : heuristic;
    if (this.goal === NO_CELL) this.target.copy(to);
    else this.centreOf(this.goal, this.target);
    graphSearch.run(this, start, this.goal, budget, weight);
    for (const cell of graphSearch.path) out.pushVector(this.centreOf(cell, centre));
    return graphSearch.cost / 2;
  }

  /** A step costs the sum of its two cells, which is twice its true cost and a whole number. */
  expand(cell: number, search: GraphSearch): void {
    const { moves: known, offsets } = this.cache;
    const cost = this.costOf(cell);
    known[this.indexOf(cell)] ||= this.findMoves(cell);
    for (let moves = known[this.indexOf(cell)] - KNOWN; moves !== 0; moves &= moves - 1) {
      const next = cell + offsets[parityOf(cell) + lowestBit(moves)];
      search.offer(next, cost + this.costOf(next));
    }
  }

  estimate(cell: number): number {
    const { heuristic, goal, grid } = this;
    if (heuristic === 'none') return 0;
    const steps = heuristic ? this.gap(cell) : hexDistance(grid, cellX(cell), cellY(cell), cellX(goal), cellY(goal));
    return 2 * this.terrain.cheapestCost * steps;
  }

  gap(cell: number): number {
    return this.centreOf(cell, centre).distanceTo(this.target);
  }

  /** The cell with the nearest centre that a position on the ground sees. */
  private cellFor(position: Vector3): number {
    const [column, row] = hexCellAt(this.grid, position.x, position.y);
    const serves = (cell: number): boolean =>
      this.isOpen(cell) && this.terrain.raycast(position, this.centreOf(cell, other), 0, hit);
    if (serves(packCell(column, row))) return packCell(column, row);
    const around: { cell: number; gap: number }[] = [];
    for (let y = Math.max(0, row - END_REACH); y <= row + END_REACH; y++)
      for (let x = Math.max(0, column - END_REACH); x <= column + END_REACH; x++)
        around.push({ cell: packCell(x, y), gap: hexCentre(this.grid, x, y, centre).distanceTo(position) });
    return around.sort((first, second) => first.gap - second.gap).find(({ cell }) => serves(cell))?.cell ?? NO_CELL;
  }

  private findMoves(cell: number): number {
    let moves = KNOWN;
    for (let direction = 0; direction < HEX_DIRECTIONS; direction++) {
      const next = cell + this.cache.offsets[parityOf(cell) + direction];
      if (this.isOpen(next) && this.terrain.raycast(this.centreOf(cell, centre), this.centreOf(next, other), 0, hit))
        moves |= 1 << direction;
    }
    return moves;
  }

  /** A step off the west edge wraps round to a column beyond any map's. */
  private isOpen(cell: number): boolean {
    return cell >= 0 && cellX(cell) < this.grid.width && cellY(cell) < this.grid.height && this.costOf(cell) !== WALL;
  }

  private costOf(cell: number): number {
    const { terrain, cache } = this;
    const index = this.indexOf(cell);
    cache.costs[index] ||= terrain.groundBelow(this.centreOf(cell, other), 0, 0, other) ? terrain.costAt(other) : WALL;
    return cache.costs[index];
  }

  private indexOf(cell: number): number {
    return cellY(cell) * this.grid.width + cellX(cell);
  }

  private centreOf(cell: number, out: Vector3): Vector3 {
    return hexCentre(this.grid, cellX(cell), cellY(cell), out);
  }
}

/** Where a cell's row of `offsets` starts. */
function parityOf(cell: number): number {
  return HEX_DIRECTIONS * ((cellX(cell) & 1) + 2 * (cellY(cell) & 1));
}

function createCache(grid: HexGrid): Cache {
  const offsets = Int32Array.from({ length: 4 * HEX_DIRECTIONS }, (_, index) => {
    const parity = Math.floor(index / HEX_DIRECTIONS);
    const [column, row] = [parity & 1, parity >> 1];
    return packCell(...hexNeighbour(grid, column, row, index % HEX_DIRECTIONS)) - packCell(column, row);
  });
  return { costs: new Uint8Array(grid.width * grid.height), moves: new Uint8Array(grid.width * grid.height), offsets };
}
