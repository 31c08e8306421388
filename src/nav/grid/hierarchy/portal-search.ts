// A* over the portals. A node of the search tree is a cell at which a sector is entered.

import { Heap } from '../../../core/heap.js';
import type { SearchBudget } from '../../search-budget.js';
import { CellTable } from '../cell-table.js';
import type { Cells } from '../cells.js';
import { cellX, cellY, NO_DIRECTION } from '../directions.js';
import type { GridLayer } from '../layer.js';
import { CLOSED, NO_NODE, type SearchTree } from '../search/search-tree.js';
import { SECTOR_SIDE } from '../tile.js';
import { SectorPortals } from './portal-graph.js';
import { UNREACHABLE } from './within-sector.js';

/** A path over portals is a few percent costlier than the landmarks say, so leaning on them this much saves a third of the nodes. */
const ROUTE_WEIGHT = 1.05;
/**
 * At this weight each step that brings the goal nearer still counts against a way, so the nearer corridor wins.
 * It also keeps a search within about four times the distance to the corridor, however many there are.
 */
const JOINING_WEIGHT = 0.6;
const MAX_PORTALS = 4 * SECTOR_SIDE;

export class PortalSearch {
  private readonly open = new Heap();
  private readonly reachedCells = new CellTable();
  private readonly portals = new SectorPortals();
  private readonly fromStart = new Int32Array(MAX_PORTALS);
  private readonly toGoal = new Int32Array(MAX_PORTALS);
  private estimateWeight = ROUTE_WEIGHT;
  private readonly tree: SearchTree;

  constructor(tree: SearchTree) {
    this.tree = tree;
  }

  /** Lists the cells of the cheapest path over the portals, from the goal back to the start. The two are in different patches. */
  run(layer: GridLayer, cells: Cells, start: number, goal: number, budget: SearchBudget): number[] {
    const { tree, portals, toGoal } = this;
    const goalSector = cells.sectorAt(cellX(goal), cellY(goal));
    portals.open(layer.portals, cells, cellX(goal), cellY(goal)).measureFrom(cellX(goal), cellY(goal), toGoal);
    portals
      .open(layer.portals, cells, cellX(start), cellY(start))
      .measureFrom(cellX(start), cellY(start), this.fromStart);
    this.begin(layer, start, goal, ROUTE_WEIGHT);
    const goalNode = this.nodeFor(goal);
    for (let node = this.nextNode(); node !== goalNode; node = this.nextNode()) {
      if (!budget.spend()) return [];
      const portal = this.expand(layer, cells, node);
      const cell = tree.cells[node];
      // The first way into the goal's sector need not be the best, so the goal waits its turn in the queue.
      if (cells.sectorAt(cellX(cell), cellY(cell)) === goalSector && toGoal[portal] !== UNREACHABLE)
        this.offer(goalNode, tree.costs[node] + toGoal[portal], node);
    }
    return this.cellsBackFrom(goalNode);
  }

  /**
   * The merging A*: heads for the goal until it enters a patch that is `covered`, and lists the cells from there back to
   * the start. It goes some way out of its own to join.
   */
  runUntilCovered(
    layer: GridLayer,
    cells: Cells,
    start: number,
    goal: number,
    covered: ReadonlyMap<number, unknown>,
  ): number[] {
    const { tree } = this;
    // The start only stands for its patch, so its exact costs would be wasted.
    this.portals
      .open(layer.portals, cells, cellX(start), cellY(start))
      .guessFrom(cellX(start), cellY(start), this.fromStart);
    const nextDoor = this.nearestCoveredNeighbour(cells, covered);
    if (nextDoor !== undefined) return [nextDoor, start];
    this.begin(layer, start, goal, JOINING_WEIGHT);
    for (let node = this.nextNode(); ; node = this.nextNode()) {
      if (covered.has(cells.patchAt(cellX(tree.cells[node]), cellY(tree.cells[node])))) return this.cellsBackFrom(node);
      this.expand(layer, cells, node);
    }
  }

  /** Most patches of a crowd lie beside one that is covered already, and need no search. Of equals, the first portal wins. */
  private nearestCoveredNeighbour(cells: Cells, covered: ReadonlyMap<number, unknown>): number | undefined {
    const { portals, fromStart } = this;
    let nearest: number | undefined;
    let least = UNREACHABLE;
    for (let portal = 0; portal < portals.count; portal++) {
      const cell = portals.beyond(portal);
      if (fromStart[portal] >= least || !covered.has(cells.patchAt(cellX(cell), cellY(cell)))) continue;
      nearest = cell;
      least = fromStart[portal];
    }
    return nearest;
  }

  /** `portals` is open at the start's sector. */
  private begin(layer: GridLayer, start: number, goal: number, weight: number): void {
    const { tree } = this;
    this.estimateWeight = weight;
    tree.begin(layer, goal);
    this.reachedCells.clear();
    this.open.clear();
    const root = this.nodeFor(start);
    tree.improve(root, 0, NO_NODE, CLOSED);
    this.leaveSector(root, this.fromStart, 0);
  }

  private nextNode(): number {
    while (this.open.size > 0) {
      const node = this.open.pop();
      if (this.tree.arrivals[node] !== CLOSED) return node;
    }
    throw new Error('a search found no way over the portals between two cells of one island');
  }

  /** Returns which of its sector's portals the node is. */
  private expand(layer: GridLayer, cells: Cells, node: number): number {
    const { tree, portals } = this;
    const x = cellX(tree.cells[node]);
    const y = cellY(tree.cells[node]);
    const portal = portals.open(layer.portals, cells, x, y).portalAt(x, y);
    tree.arrivals[node] = CLOSED;
    this.leaveSector(node, portals.words, portals.rowOf(portal));
    return portal;
  }

  private leaveSector(node: number, costs: Int32Array, row: number): void {
    const { portals } = this;
    for (let portal = 0; portal < portals.count; portal++) {
      if (costs[row + portal] === UNREACHABLE) continue;
      const cost = this.tree.costs[node] + costs[row + portal] + portals.stepCost(portal);
      this.offer(this.nodeFor(portals.beyond(portal)), cost, node);
    }
  }

  private nodeFor(cell: number): number {
    const { tree } = this;
    const node = this.reachedCells.numberOf(cell);
    return node < tree.count ? node : tree.add(cell);
  }

  private offer(node: number, cost: number, parent: number): void {
    if (this.tree.improve(node, cost, parent, NO_DIRECTION))
      this.open.push(node, cost + this.estimateWeight * this.tree.estimates[node]);
  }

  private cellsBackFrom(end: number): number[] {
    const { tree } = this;
    const path: number[] = [];
    for (let node = end; node !== NO_NODE; node = tree.parents[node]) path.push(tree.cells[node]);
    return path;
  }
}
