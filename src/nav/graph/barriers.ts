// What a graph's own rules forbid. They hold for shortcuts too, or one would run straight along a blocked edge.
import { isAtMost } from '../../core/rounding.js';
import { DEFAULT_SNAP } from '../terrain.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { type Buckets, bucketPositions, visitWithin } from './buckets.js';
import { distanceToLeg } from './legs.js';
import { ANY_WIDTH, middleOf, type WaypointGraph } from './waypoint-graph.js';

const middle = new Vector3();

/** Of one version of a graph. */
export class Barriers {
  private readonly graph: WaypointGraph;
  private readonly blocked: ReadonlySet<number>;
  /** The edges that are costly or closed to somebody, by their middles. Only shortcuts need them. */
  private marks: { edges: number[]; middles: Float64Array; buckets: Buckets; reach: number } | undefined;

  constructor(graph: WaypointGraph) {
    this.graph = graph;
    this.blocked = new Set(graph.blocked);
  }

  admits(edge: number, radius: number): boolean {
    const width = this.graph.widths[edge];
    if (width !== ANY_WIDTH && !isAtMost(2 * radius, width)) return false;
    return this.blocked.size === 0 || !this.blocked.has(edge);
  }

  /** The greatest weight of the edges whose middles a straight way passes, and at least 1. Infinity if one forbids it. */
  weightAcross(from: Vector3, to: Vector3, radius: number): number {
    this.marks ??= this.findMarks();
    const { edges, middles, buckets, reach } = this.marks;
    if (edges.length === 0) return 1;
    const [minX, maxX] = [Math.min(from.x, to.x) - reach, Math.max(from.x, to.x) + reach];
    const [minY, maxY] = [Math.min(from.y, to.y) - reach, Math.max(from.y, to.y) + reach];
    let weight = 1;
    visitWithin(buckets, { minX, minY, maxX, maxY }, (mark) => {
      const edge = edges[mark];
      if (distanceToLeg(middle.read(middles, mark * VECTOR_SIZE), from, to) > reachOf(this.graph, edge)) return;
      const isAllowed = this.admits(edge, radius) && !this.runsAgainst(edge, from, to);
      weight = Math.max(weight, isAllowed ? this.graph.weights[edge] : Infinity);
    });
    return weight;
  }

  private runsAgainst(edge: number, from: Vector3, to: Vector3): boolean {
    const { nodes, ends, oneWay } = this.graph;
    const [first, second] = [ends[2 * edge] * VECTOR_SIZE, ends[2 * edge + 1] * VECTOR_SIZE];
    const agreement =
      (nodes[second] - nodes[first]) * (to.x - from.x) + (nodes[second + 1] - nodes[first + 1]) * (to.y - from.y);
    return oneWay[edge] === 1 && agreement < 0;
  }

  private findMarks(): NonNullable<Barriers['marks']> {
    const { graph } = this;
    const edges: number[] = [];
    graph.weights.forEach((weight, edge) => {
      if (weight > 1 || graph.oneWay[edge] === 1 || !this.admits(edge, Infinity)) edges.push(edge);
    });
    const middles = Float64Array.from(edges.flatMap((edge) => middleOf(graph, edge).toTuple()));
    const reach = edges.reduce((most, edge) => Math.max(most, reachOf(graph, edge)), 0);
    return { edges, middles, buckets: bucketPositions(middles), reach };
  }
}

/** A path that comes this near the middle of an edge counts as running along it. */
export function reachOf({ widths }: WaypointGraph, edge: number): number {
  return Math.max(DEFAULT_SNAP, widths[edge] / 2);
}
