// A waypoint graph as frozen data. An edit makes a new version, so a job keeps the one that it was given.

import { sharedCopy } from '../../core/arrays.js';
import { type Groups, groupBy } from '../../core/groups.js';
import { nextSerial } from '../obstacles/versions.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import { type Buckets, bucketPositions } from './buckets.js';

/** Nodes and edges, each known by its index. */
export interface GraphParts {
  /** Packed positions. */
  readonly nodes: Float64Array;
  /** Two nodes for each edge. An arc is an index into this: it leaves that node, for the one at `arc ^ 1`. */
  readonly ends: Int32Array;
  /** By edge: it multiplies the cost of the ground. */
  readonly weights: Float64Array;
  /** By edge: of the widest body that may take it, or `ANY_WIDTH`. */
  readonly widths: Float64Array;
  /** By edge: 1 where it leads only from its first node. */
  readonly oneWay: Uint8Array;
}

/** The same in shared memory, with its indexes. */
export interface IndexedGraph extends GraphParts {
  /** The arcs that leave each node. */
  readonly arcs: Groups;
  readonly buckets: Buckets;
  readonly leastWeight: number;
}

export interface WaypointGraph extends IndexedGraph {
  /** Edges, ascending. */
  readonly blocked: Int32Array;
  /** Keys for caches: the first is the same while only `blocked` changes. */
  readonly partsSerial: number;
  readonly serial: number;
}

/** A graph, and how a route is to use it. */
export interface GraphChoice {
  readonly graph: WaypointGraph;
  readonly shortcuts: boolean;
}

export const ANY_WIDTH = 0;

export function indexGraph({ nodes, ends, weights, widths, oneWay }: GraphParts): IndexedGraph {
  return {
    nodes: sharedCopy(nodes),
    ends: sharedCopy(ends),
    weights: sharedCopy(weights),
    widths: sharedCopy(widths),
    oneWay: sharedCopy(oneWay),
    arcs: groupBy(ends.length, nodes.length / VECTOR_SIZE, (arc) => ((arc & oneWay[arc >> 1]) === 1 ? -1 : ends[arc])),
    buckets: bucketPositions(nodes),
    leastWeight: weights.reduce((least, weight) => Math.min(least, weight), weights[0] ?? 1),
  };
}

export function firstVersion(indexed: IndexedGraph): WaypointGraph {
  return { ...indexed, blocked: new Int32Array(0), partsSerial: nextSerial(), serial: nextSerial() };
}

export function withBlocked(graph: WaypointGraph, blocked: Iterable<number>): WaypointGraph {
  return { ...graph, blocked: Int32Array.from(blocked).sort(), serial: nextSerial() };
}

export function middleOf({ nodes, ends }: GraphParts, edge: number): Vector3 {
  const [from, to] = [ends[2 * edge] * VECTOR_SIZE, ends[2 * edge + 1] * VECTOR_SIZE];
  const between = (axis: number): number => (nodes[from + axis] + nodes[to + axis]) / 2;
  return new Vector3(between(0), between(1), between(2));
}
