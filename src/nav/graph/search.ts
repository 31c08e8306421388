// A* over any graph whose vertices are named by integers: square cells, hexagons and waypoints.

import { grown } from '../../core/arrays.js';
import { CellTable } from '../grid/cell-table.js';
import type { SearchBudget } from '../search-budget.js';

export interface SearchGraph {
  /** Calls `search.offer` for each step that leaves a vertex. */
  expand(vertex: number, search: GraphSearch): void;
  /** Of the cost from a vertex to the goal. */
  estimate(vertex: number): number;
  /** How far a vertex is from the goal. It picks the end of a path that falls short. */
  gap(vertex: number): number;
}

const INITIAL_NODES = 1024;
const NO_NODE = -1;
/** Stand in a node's slot in the heap. */
const UNQUEUED = -1;
const CLOSED = -2;

/**
 * Nodes are numbered as they are reached, so memory follows the search and not the graph. The least total goes first;
 * of equal totals the one that has come further, and of those the one reached first. No node is expanded twice.
 */
export class GraphSearch {
  /** The vertices of the latest path, from the start, and its cost. */
  readonly path: number[] = [];
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  cost = 0.5;
  private readonly numbers = new CellTable();
  private vertices = new Int32Array(INITIAL_NODES);
  private parents = new Int32Array(INITIAL_NODES);
  private slots = new Int32Array(INITIAL_NODES);
  private costs = new Float64Array(INITIAL_NODES);
  private estimates = new Float64Array(INITIAL_NODES);
  private heap = new Int32Array(INITIAL_NODES);
  private heapSize = 0;
  private graph!: SearchGraph;
  private weight = 0.5;
  private current = NO_NODE;

  /** If the goal is not reached, `budget` says why, and the way leads to the nearest vertex that was. */
  run(graph: SearchGraph, start: number, goal: number, budget: SearchBudget, weight = 1): void {
    this.graph = graph;
    this.weight = weight;
    this.numbers.clear();
    this.heapSize = 0;
    this.current = NO_NODE;
    this.offer(start, 0);
    while (this.heapSize > 0) {
      this.current = this.pop();
      if (this.vertices[this.current] === goal) {
        this.trace(this.current);
        return;
      }
      if (!budget.spend()) break;
      graph.expand(this.vertices[this.current], this);
    }
    budget.shortfall ??= 'cutOff';
    this.trace(this.nearestReached());
  }

  /** A step of finite cost from the vertex that is being expanded. */
  offer(vertex: number, stepCost: number): void {
    const cost = this.current === NO_NODE ? 0 : this.costs[this.current] + stepCost;
    const known = this.numbers.count;
    const node = this.numbers.numberOf(vertex);
    if (node === known) this.add(node, vertex);
    else if (this.slots[node] === CLOSED || this.costs[node] <= cost) return;
    this.costs[node] = cost;
    this.parents[node] = this.current;
    this.raise(node, this.slots[node] === UNQUEUED ? this.heapSize++ : this.slots[node]);
  }

  private add(node: number, vertex: number): void {
    if (node === this.vertices.length) this.grow();
    this.vertices[node] = vertex;
    this.slots[node] = UNQUEUED;
    this.estimates[node] = this.weight * this.graph.estimate(vertex);
  }

  private goesBefore(node: number, other: number): boolean {
    const { costs, estimates } = this;
    const lead = costs[other] + estimates[other] - (costs[node] + estimates[node]);
    if (lead !== 0) return lead > 0;
    return costs[node] === costs[other] ? node < other : costs[node] > costs[other];
  }

  private raise(node: number, from: number): void {
    let hole = from;
    for (; hole > 0 && this.goesBefore(node, this.heap[(hole - 1) >> 1]); hole = (hole - 1) >> 1)
      this.put(this.heap[(hole - 1) >> 1], hole);
    this.put(node, hole);
  }

  private pop(): number {
    const { heap } = this;
    const first = heap[0];
    const size = --this.heapSize;
    const last = heap[size];
    let hole = 0;
    for (let child = 1; child < size; child = 2 * hole + 1) {
      if (child + 1 < size && this.goesBefore(heap[child + 1], heap[child])) child++;
      if (this.goesBefore(last, heap[child])) break;
      this.put(heap[child], hole);
      hole = child;
    }
    this.put(last, hole);
    this.slots[first] = CLOSED;
    return first;
  }

  private put(node: number, slot: number): void {
    this.heap[slot] = node;
    this.slots[node] = slot;
  }

  private nearestReached(): number {
    let nearest = 0;
    for (let node = 0, least = Infinity; node < this.numbers.count; node++) {
      const gap = this.graph.gap(this.vertices[node]);
      if (gap > least || (gap === least && this.costs[node] >= this.costs[nearest])) continue;
      nearest = node;
      least = gap;
    }
    return nearest;
  }

  private trace(end: number): void {
    this.cost = this.costs[end];
    this.path.length = 0;
    for (let node = end; node !== NO_NODE; node = this.parents[node]) this.path.push(this.vertices[node]);
    this.path.reverse();
  }

  private grow(): void {
    this.vertices = grown(this.vertices);
    this.parents = grown(this.parents);
    this.slots = grown(this.slots);
    this.costs = grown(this.costs);
    this.estimates = grown(this.estimates);
    this.heap = grown(this.heap);
  }
}
