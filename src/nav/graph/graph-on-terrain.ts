// A waypoint graph as one body finds it on one version of the ground. Nodes are placed and edges tried as they are met.
import { RecentCache } from '../../core/recent-cache.js';
import type { LinkedTerrain } from '../query/linked-terrain.js';
import type { SearchBudget } from '../search-budget.js';
import { DEFAULT_SNAP, RayHit, type Terrain } from '../terrain.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { Barriers } from './barriers.js';
import { visitWithin } from './buckets.js';
import { type Heuristic, spanOf, type Tuning } from './heuristics.js';
import { GraphSearch, type SearchGraph } from './search.js';
import type { WaypointGraph } from './waypoint-graph.js';

export const NO_NODE = -1;
/** The nodes that an end casts a ray to before it gives up seeing one. */
const MAX_RAYCASTS = 64;
const ON_MAP = 1;
const OFF_MAP = 2;

/** A pure function of the graph, the ground and the radius, filled in as needed. 0 is not known yet. */
interface Cache {
  readonly nodeStates: Uint8Array;
  readonly positions: Float64Array;
  readonly groundCosts: Float64Array;
}

const caches = new RecentCache<string, Cache>(16);
const barriersBySerial = new RecentCache<number, Barriers>(16);
const graphSearch = new GraphSearch();
const first = new Vector3();
const second = new Vector3();
const hit = new RayHit();

export class GraphOnTerrain implements SearchGraph {
  readonly graph: WaypointGraph;
  readonly terrain: Terrain;
  readonly radius: number;
  readonly barriers: Barriers;
  private readonly cache: Cache;
  private readonly exit = new Vector3();
  private readonly goal = new Vector3();
  private heuristic: Heuristic = 'euclidean';

  constructor(graph: WaypointGraph, { terrain, serial }: LinkedTerrain, radius: number) {
    this.graph = graph;
    this.terrain = terrain;
    this.radius = radius;
    this.barriers = barriersBySerial.get(graph.serial, () => new Barriers(graph));
    this.cache = caches.get(`${graph.partsSerial} ${serial} ${radius}`, () => ({
      nodeStates: new Uint8Array(graph.nodes.length / VECTOR_SIZE),
      positions: new Float64Array(graph.nodes.length),
      groundCosts: new Float64Array(graph.weights.length),
    }));
  }

  /** Where the body stands for a node that has been found or reached. */
  positionOf(node: number, out: Vector3): Vector3 {
    return out.read(this.cache.positions, node * VECTOR_SIZE);
  }

  sees(from: Vector3, to: Vector3): boolean {
    return this.terrain.raycast(from, to, this.radius, hit);
  }

  /** The nearest node that a position sees. Failing that, the nearest that it can walk to, or `NO_NODE`. */
  nodeFor(position: Vector3): number {
    const island = this.terrain.islandAt(position);
    let [hidden, raycasts] = [NO_NODE, 0];
    for (const node of this.byDistanceFrom(position)) {
      if (!this.snap(node) || this.terrain.islandAt(this.positionOf(node, first)) !== island) continue;
      if (this.sees(position, first)) return node;
      if (hidden === NO_NODE) hidden = node;
      if (++raycasts === MAX_RAYCASTS) break;
    }
    return hidden;
  }

  /** The nodes from `entry` to `exit` or, if the search falls short, to the one nearest to `goal`. */
  findPath(
    entry: number,
    exit: number,
    goal: Vector3,
    { heuristic = 'euclidean', weight }: Tuning,
    budget: SearchBudget,
  ): number[] {
    this.positionOf(exit, this.exit);
    this.goal.copy(goal);
    this.heuristic = heuristic;
    graphSearch.run(this, entry, exit, budget, weight);
    return [...graphSearch.path];
  }

  /** Of the cheapest edge that the body may take from one node to another. */
  costBetween(from: number, to: number): number {
    const { arcs, ends } = this.graph;
    let least = Infinity;
    for (let at = arcs.starts[from]; at < arcs.starts[from + 1]; at++)
      if (ends[arcs.members[at] ^ 1] === to) least = Math.min(least, this.costOf(arcs.members[at] >> 1));
    return least;
  }

  expand(node: number, search: GraphSearch): void {
    const { arcs, ends } = this.graph;
    for (let at = arcs.starts[node]; at < arcs.starts[node + 1]; at++) {
      const cost = this.costOf(arcs.members[at] >> 1);
      if (cost < Infinity) search.offer(ends[arcs.members[at] ^ 1], cost);
    }
  }

  estimate(node: number): number {
    const { x, y } = this.positionOf(node, first);
    const leastCost = this.graph.leastWeight * this.terrain.cheapestCost;
    return leastCost * spanOf(this.heuristic, this.exit.x - x, this.exit.y - y);
  }

  gap(node: number): number {
    return this.positionOf(node, first).distanceTo(this.goal);
  }

  /** Infinity where the body cannot walk it in a straight line. */
  groundCostOf(edge: number): number {
    this.cache.groundCosts[edge] ||= this.measure(this.graph.ends[2 * edge], this.graph.ends[2 * edge + 1]);
    return this.cache.groundCosts[edge];
  }

  private costOf(edge: number): number {
    return this.barriers.admits(edge, this.radius) ? this.graph.weights[edge] * this.groundCostOf(edge) : Infinity;
  }

  private measure(from: number, to: number): number {
    const isClear =
      this.snap(from) && this.snap(to) && this.sees(this.positionOf(from, first), this.positionOf(to, second));
    return isClear ? this.terrain.costAlong(first, second) : Infinity;
  }

  /** Returns whether the body has ground near the node. */
  private snap(node: number): boolean {
    const { nodeStates, positions } = this.cache;
    if (nodeStates[node] === 0) {
      second.read(this.graph.nodes, node * VECTOR_SIZE);
      nodeStates[node] = this.terrain.nearest(second, this.radius, DEFAULT_SNAP, undefined, second) ? ON_MAP : OFF_MAP;
      second.write(positions, node * VECTOR_SIZE);
    }
    return nodeStates[node] === ON_MAP;
  }

  /** Of equally near nodes, the first. */
  private *byDistanceFrom(position: Vector3): Generator<number> {
    const { buckets, nodes } = this.graph;
    const { x, y } = position;
    for (let inner = -1, reach = buckets.side, isAll = false; !isAll; inner = reach, reach *= 2) {
      const found: { node: number; distance: number }[] = [];
      const box = { minX: x - reach, minY: y - reach, maxX: x + reach, maxY: y + reach };
      isAll = visitWithin(buckets, box, (node) => {
        const distance = second.read(nodes, node * VECTOR_SIZE).distanceTo(position);
        if (distance > inner) found.push({ node, distance });
      });
      const ring = isAll ? found : found.filter(({ distance }) => distance <= reach);
      for (const { node } of ring.sort((one, other) => one.distance - other.distance || one.node - other.node))
        yield node;
    }
  }
}
