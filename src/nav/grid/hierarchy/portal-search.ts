// A* over the portals. A node of the thread's search tree is a cell at which a sector is entered.
import { Heap } from '../../../core/heap.js';
import { effort } from '../../query/effort.js';
import { CellTable } from '../cell-table.js';
import type { Cells } from '../cells.js';
import { cellX, cellY, NO_DIRECTION } from '../directions.js';
import type { GridLayer } from '../layer.js';
import { CLOSED, NO_NODE, tree } from '../search-tree.js';
import { SECTOR_SIDE } from '../tile.js';
import { SectorPortals } from './portal-graph.js';
import { NO_WAY } from './within-sector.js';

/** A way over portals is a few percent dearer than the landmarks say, so leaning on them this much saves a third of the nodes. */
const ROUTE_WEIGHT = 1.05;
/**
 * At this weight each step that brings the goal nearer still counts against a way, so the nearer corridor wins.
 * It also keeps a search within about four times the distance to the corridor, however many there are.
 */
const JOINING_WEIGHT = 0.6;
const MAX_PORTALS = 4 * SECTOR_SIDE;

const open = new Heap();
const reachedCells = new CellTable();
const portals = new SectorPortals();
const fromStart = new Int32Array(MAX_PORTALS);
const toGoal = new Int32Array(MAX_PORTALS);
let estimateWeight = ROUTE_WEIGHT;

/** Lists the cells of the cheapest way over the portals, from the goal back to the start. The two are in different patches. */
export function searchPortals(layer: GridLayer, cells: Cells, start: number, goal: number): number[] {
  const goalSector = cells.sectorAt(cellX(goal), cellY(goal));
  portals.open(layer.portals, cells, cellX(goal), cellY(goal)).measureFrom(cellX(goal), cellY(goal), toGoal);
  portals.open(layer.portals, cells, cellX(start), cellY(start)).measureFrom(cellX(start), cellY(start), fromStart);
  begin(layer, start, goal, ROUTE_WEIGHT);
  const goalNode = nodeFor(goal);
  for (let node = nextNode(); node !== goalNode; node = nextNode()) {
    if (!effort.spend()) return [];
    const portal = expand(layer, cells, node);
    const cell = tree.cells[node];
    // The first way into the goal's sector need not be the best, so the goal waits its turn in the queue.
    if (cells.sectorAt(cellX(cell), cellY(cell)) === goalSector && toGoal[portal] !== NO_WAY)
      offer(goalNode, tree.costs[node] + toGoal[portal], node);
  }
  return cellsBackFrom(goalNode);
}

/**
 * The merging A*: heads for the goal until it enters a patch that is `covered`, and lists the cells from there back to
 * the start. It goes some way out of its own to join.
 */
export function searchUntilCovered(
  layer: GridLayer,
  cells: Cells,
  start: number,
  goal: number,
  covered: ReadonlyMap<number, unknown>,
): number[] {
  // The start only stands for its patch, so its exact costs would be wasted.
  portals.open(layer.portals, cells, cellX(start), cellY(start)).guessFrom(cellX(start), cellY(start), fromStart);
  const nextDoor = nearestCoveredNeighbour(cells, covered);
  if (nextDoor !== undefined) return [nextDoor, start];
  begin(layer, start, goal, JOINING_WEIGHT);
  for (let node = nextNode(); ; node = nextNode()) {
    if (covered.has(cells.patchAt(cellX(tree.cells[node]), cellY(tree.cells[node])))) return cellsBackFrom(node);
    expand(layer, cells, node);
  }
}

/** Most patches of a crowd lie beside one that is covered already, and need no search. Of equals, the first portal wins. */
function nearestCoveredNeighbour(cells: Cells, covered: ReadonlyMap<number, unknown>): number | undefined {
  let nearest: number | undefined;
  let least = NO_WAY;
  for (let portal = 0; portal < portals.count; portal++) {
    const cell = portals.beyond(portal);
    if (fromStart[portal] >= least || !covered.has(cells.patchAt(cellX(cell), cellY(cell)))) continue;
    nearest = cell;
    least = fromStart[portal];
  }
  return nearest;
}

/** `portals` is open at the start's sector. */
function begin(layer: GridLayer, start: number, goal: number, weight: number): void {
  estimateWeight = weight;
  tree.begin(layer, goal);
  reachedCells.clear();
  open.clear();
  const root = nodeFor(start);
  tree.improve(root, 0, NO_NODE, CLOSED);
  leaveSector(root, fromStart, 0);
}

function nextNode(): number {
  while (open.size > 0) {
    const node = open.pop();
    if (tree.arrivals[node] !== CLOSED) return node;
  }
  throw new Error('a search found no way over the portals between two cells of one island');
}

/** Returns which of its sector's portals the node is. */
function expand(layer: GridLayer, cells: Cells, node: number): number {
  const x = cellX(tree.cells[node]);
  const y = cellY(tree.cells[node]);
  const portal = portals.open(layer.portals, cells, x, y).portalAt(x, y);
  tree.arrivals[node] = CLOSED;
  leaveSector(node, portals.words, portals.rowOf(portal));
  return portal;
}

function leaveSector(node: number, costs: Int32Array, row: number): void {
  for (let portal = 0; portal < portals.count; portal++) {
    if (costs[row + portal] === NO_WAY) continue;
    const cost = tree.costs[node] + costs[row + portal] + portals.stepCost(portal);
    offer(nodeFor(portals.beyond(portal)), cost, node);
  }
}

function nodeFor(cell: number): number {
  const node = reachedCells.numberOf(cell);
  return node < tree.count ? node : tree.add(cell);
}

function offer(node: number, cost: number, parent: number): void {
  if (tree.improve(node, cost, parent, NO_DIRECTION)) open.push(node, cost + estimateWeight * tree.estimates[node]);
}

function cellsBackFrom(end: number): number[] {
  const way: number[] = [];
  for (let node = end; node !== NO_NODE; node = tree.parents[node]) way.push(tree.cells[node]);
  return way;
}
