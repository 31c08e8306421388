// Jump point search, for ground of one cost. It queues only the cells where a wall's corner opens a new way.

import { grown } from '../../../core/arrays.js';
import { Heap } from '../../../core/heap.js';
import { RecentCache } from '../../../core/recent-cache.js';
import type { SearchBudget } from '../../search-budget.js';
import type { Cells } from '../cells.js';
import { cellX, cellY, directionToward, FIRST_DIAGONAL, NO_DIRECTION, octileUnits } from '../directions.js';
import type { GridLayer } from '../layer.js';
import { movesOf } from '../tile.js';
import * as jumps from './jump-graph.js';
import { JumpGraph } from './jump-graph.js';
import { jumpStraight } from './scan.js';
import { CLOSED, NO_NODE, type SearchTree } from './search-tree.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { JUMP_WORDS, LIST_END, LIST_JUMPS, LIST_MOVES, LIST_REACH, VERTEX_CELL, VERTEX_NODE } = jumps;

/** By the serial of a layer's version. Enough for the classes and sizes of a busy world. */
export const jumpGraphs = new RecentCache<number, JumpGraph>(8);

export class JumpSearch {
  private readonly open = new Heap();
  private vertexOfNode = new Int32Array(1024);
  private readonly tree: SearchTree;

  constructor(tree: SearchTree) {
    this.tree = tree;
  }

  /** Returns the goal's node in the search tree. Every open cell is taken to have the layer's cheapest cost. */
  run(layer: GridLayer, cells: Cells, serial: number, start: number, goal: number, budget: SearchBudget): number {
    const { tree } = this;
    const graph = jumpGraphs.get(serial, () => new JumpGraph());
    if (graph.isFull) jumpGraphs.delete(serial);
    tree.begin(layer, goal);
    const goalNode = this.nodeFor(graph, graph.vertexAt(goal));
    this.open.clear();
    this.offer(this.nodeFor(graph, graph.vertexAt(start)), 0, NO_NODE, NO_DIRECTION);
    while (this.open.size > 0) {
      const node = this.open.pop();
      if (node === goalNode) return node;
      if (tree.arrivals[node] === CLOSED) continue;
      if (!budget.spend()) return tree.mostPromising();
      this.expand(graph, cells, node, goalNode, layer.cheapestCost);
    }
    return NO_NODE;
  }

  private expand(graph: JumpGraph, cells: Cells, node: number, goalNode: number, cellCost: number): void {
    const { tree } = this;
    const list = graph.listFrom(cells, this.vertexOfNode[node], tree.arrivals[node]);
    const { lists } = graph;
    const cost = tree.costs[node];
    tree.arrivals[node] = CLOSED;
    for (let jump = list + LIST_JUMPS; jump < lists[list + LIST_END]; jump += JUMP_WORDS) {
      this.offer(this.nodeFor(graph, lists[jump] >> 2), cost + 2 * cellCost * lists[jump + 1], node, lists[jump] & 3);
    }

    // The lists serve every goal, so this one is looked for apart, and only from where their scans come near it.
    const x = cellX(tree.cells[node]);
    const y = cellY(tree.cells[node]);
    if (Math.max(Math.abs(tree.goalX - x), Math.abs(tree.goalY - y)) > lists[list + LIST_REACH]) return;
    if (jumpsToGoal(cells, tree, x, y, lists[list + LIST_MOVES])) {
      this.offer(goalNode, cost + cellCost * octileUnits(tree.goalX - x, tree.goalY - y), node, NO_DIRECTION);
    }
  }

  /** A vertex's note of its node counts only if that node is of this search and has the same cell. */
  private nodeFor({ vertices }: JumpGraph, vertex: number): number {
    const { tree } = this;
    const cell = vertices[vertex + VERTEX_CELL];
    const noted = vertices[vertex + VERTEX_NODE];
    if (noted < tree.count && tree.cells[noted] === cell) return noted;
    const node = tree.add(cell);
    if (node === this.vertexOfNode.length) this.vertexOfNode = grown(this.vertexOfNode);
    this.vertexOfNode[node] = vertex;
    vertices[vertex + VERTEX_NODE] = node;
    return node;
  }

  private offer(node: number, cost: number, parent: number, arrival: number): void {
    if (this.tree.improve(node, cost, parent, arrival)) this.open.push(node, cost + this.tree.estimates[node]);
  }
}

/** Whether the goal is reached diagonally and then straight on, starting with one of `moves` and passing no jump point. */
function jumpsToGoal(cells: Cells, { goalX, goalY }: SearchTree, fromX: number, fromY: number, moves: number): boolean {
  const first = directionToward(goalX - fromX, goalY - fromY);
  if ((moves & (1 << first)) === 0) return false;
  let x = fromX;
  let y = fromY;
  for (; first >= FIRST_DIAGONAL && x !== goalX && y !== goalY; x += Math.sign(goalX - x), y += Math.sign(goalY - y)) {
    if ((movesOf(cells.wordAt(x, y)) & (1 << first)) === 0) return false;
  }
  const left = Math.abs(goalX - x) + Math.abs(goalY - y);
  return left === 0 || left <= Math.abs(jumpStraight(cells, x, y, directionToward(goalX - x, goalY - y)));
}
