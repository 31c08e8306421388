// A coarse graph over a large mesh, after HPA*: the entrances of clusters, and the cost across a cluster between each two.

import { sharedArray } from '../../../core/arrays.js';
import { DisjointSets } from '../../../core/disjoint-sets.js';
import { groupBy } from '../../../core/groups.js';
import { Heap } from '../../../core/heap.js';
import { VECTOR_SIZE } from '../../vector.js';
import { MAX_LANDMARKS, type Pieces } from '../block.js';
import { ExitGraph } from '../exit-graph.js';
import { measureLandmarks } from '../landmarks.js';
import type { MeshLayer } from '../layer.js';
import type { MapLinks } from '../links/map-links.js';
import { type Clusters, findClusters } from './clusters.js';
import { chooseEntrances, type Entrance } from './entrances.js';

/** It is of the bare mesh. All its arrays are shared, and are by entrance unless they say otherwise. */
export interface Hierarchy extends Clusters {
  /** Of a square that holds the most polygons that a cluster may, at their mean size. */
  readonly side: number;
  /** The table that it was built from. A cluster is as it was wherever a version's table agrees. */
  readonly bareTable: Int32Array;
  /** Where the entrances that lead out of each cluster start and, after the last, where they end. */
  readonly firstEntrances: Int32Array;
  /** The same for those that lead into each, which `entering` lists. */
  readonly firstEntering: Int32Array;
  readonly entering: Int32Array;
  /** As in `Entrance`. */
  readonly fromSteps: Int32Array;
  readonly fromPolygons: Int32Array;
  readonly toPolygons: Int32Array;
  /** Packed: where it leads to. */
  readonly positions: Float32Array;
  /** Where its row starts in `costs`. */
  readonly rows: Int32Array;
  /** From where an entrance leads to where each of that cluster's own does, in their order. Infinity if there is no way. */
  readonly costs: Float32Array;
  /** To each of `MAX_LANDMARKS` entrances. */
  readonly distances: Float32Array;
}

/** Of ground that a world has added. */
export const NO_CLUSTER = -1;

export function clusterOfPolygon({ clusterOf }: Hierarchy, polygon: number): number {
  return polygon < clusterOf.length ? clusterOf[polygon] : NO_CLUSTER;
}

export function buildHierarchy(
  { areasUpTo }: MeshLayer,
  bare: Pieces,
  links: MapLinks | undefined,
  clusterPolygons: number,
  landmarkCount: number,
): Hierarchy {
  const { clusters, cells } = findClusters(bare, links, clusterPolygons);
  const { clusterOf, firstMembers } = clusters;
  const clusterCount = firstMembers.length - 1;
  const chosen = chooseEntrances(bare, links, cells);
  const leaving = groupBy(chosen.length, clusterCount, (index) => clusterOf[chosen[index].fromPolygon]);
  const entrances = Array.from(leaving.members, (index) => chosen[index]);
  const [rows, positions] = [
    sharedArray(Int32Array, entrances.length + 1),
    sharedArray(Float32Array, entrances.length * VECTOR_SIZE),
  ];
  for (const [index, { toStep, toPolygon }] of entrances.entries()) {
    rows[index + 1] = rows[index] + leaving.starts[clusterOf[toPolygon] + 1] - leaving.starts[clusterOf[toPolygon]];
    const [numbers, at] = toStep < 0 ? [(links as MapLinks).positions, ~toStep * VECTOR_SIZE] : [bare.floats, toStep];
    positions.set(numbers.subarray(at, at + VECTOR_SIZE), index * VECTOR_SIZE);
  }
  const column = (key: keyof Entrance): Int32Array => {
    const values = sharedArray(Int32Array, entrances.length);
    for (const [index, entrance] of entrances.entries()) values[index] = entrance[key];
    return values;
  };
  const entering = groupBy(entrances.length, clusterCount, (index) => clusterOf[entrances[index].toPolygon]);
  const hierarchy: Hierarchy = {
    ...clusters,
    side: Math.sqrt(((areasUpTo.at(-1) ?? 0) * clusterPolygons) / areasUpTo.length),
    bareTable: bare.table,
    firstEntrances: leaving.starts,
    firstEntering: entering.starts,
    entering: entering.members,
    fromSteps: column('fromStep'),
    fromPolygons: column('fromPolygon'),
    toPolygons: column('toPolygon'),
    positions,
    rows,
    costs: sharedArray(Float32Array, rows[entrances.length]),
    distances: sharedArray(Float32Array, entrances.length * MAX_LANDMARKS),
  };
  measureClusters(hierarchy, entrances, new ExitGraph(bare, links), links);
  writeDistances(hierarchy, landmarkCount);
  return hierarchy;
}

function measureClusters(
  { firstMembers, members, firstEntrances, firstEntering, entering, rows, costs }: Hierarchy,
  entrances: readonly Entrance[],
  graph: ExitGraph,
  links: MapLinks | undefined,
): void {
  const nodeOf = (step: number): number => (step < 0 ? graph.nodeOfEnd(~step) : graph.nodeOfExit(step));
  for (let cluster = 0; cluster + 1 < firstMembers.length; cluster++) {
    const leaving = entrances.slice(firstEntrances[cluster], firstEntrances[cluster + 1]);
    if (leaving.length === 0) continue;
    graph.cover(members.subarray(firstMembers[cluster], firstMembers[cluster + 1]), false);
    const nodes = leaving.map(({ fromStep }) => nodeOf(fromStep));
    const tolls = leaving.map(({ fromStep }) => (fromStep < 0 ? (links as MapLinks).costs[~fromStep] : 0));
    for (const entrance of entering.subarray(firstEntering[cluster], firstEntering[cluster + 1])) {
      graph.spreadFrom([nodeOf(entrances[entrance].toStep)]);
      for (let nth = 0; nth < leaving.length; nth++)
        costs[rows[entrance] + nth] = graph.distances[nodes[nth]] + tolls[nth];
    }
  }
}

/** Every edge is taken to go both ways, so that the differences are bounds in either direction. */
function writeDistances(hierarchy: Hierarchy, landmarkCount: number): void {
  const { clusterOf, firstEntrances, firstEntering, entering, fromPolygons, toPolygons, rows, costs, distances } =
    hierarchy;
  const count = toPolygons.length;
  const forEachEdge = (entrance: number, visit: (other: number, cost: number) => void): void => {
    const ahead = firstEntrances[clusterOf[toPolygons[entrance]]];
    for (let at = rows[entrance]; at < rows[entrance + 1]; at++) visit(ahead + at - rows[entrance], costs[at]);
    const behind = clusterOf[fromPolygons[entrance]];
    for (let at = firstEntering[behind]; at < firstEntering[behind + 1]; at++)
      visit(entering[at], costs[rows[entering[at]] + entrance - firstEntrances[behind]]);
  };
  const sets = new DisjointSets(count);
  for (let entrance = 0; entrance < count; entrance++)
    forEachEdge(entrance, (other, cost) => cost < Infinity && sets.join(entrance, other));
  const components = sets.label();
  const waves = measureLandmarks(components.labels, components.count, landmarkCount, (sources) => {
    const [wave, isSettled, open] = [new Float64Array(count).fill(Infinity), new Uint8Array(count), new Heap()];
    let from = 0;
    const relax = (other: number, cost: number): void => {
      if (wave[from] + cost >= wave[other]) return;
      wave[other] = wave[from] + cost;
      open.push(other, wave[other]);
    };
    for (const source of sources) {
      wave[source] = 0;
      open.push(source, 0);
    }
    while (open.size > 0) {
      from = open.pop();
      if (isSettled[from] === 0) forEachEdge(from, relax);
      isSettled[from] = 1;
    }
    return wave;
  });
  for (const [landmark, wave] of waves.entries())
    for (let entrance = 0; entrance < count; entrance++)
      distances[entrance * MAX_LANDMARKS + landmark] = wave[entrance];
}
