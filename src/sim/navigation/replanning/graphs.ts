// A world's waypoint graphs, by name.
import { z } from 'zod';
import { type Box, enclose } from '../../../core/geometry.js';
import { bytesOf, savedArray } from '../../../core/saved.js';
import { reachOf } from '../../../nav/graph/barriers.js';
import {
  firstVersion,
  type GraphChoice,
  indexGraph,
  middleOf,
  type WaypointGraph,
  withBlocked,
} from '../../../nav/graph/waypoint-graph.js';
import { boundsOf } from '../../../nav/obstacles/obstacle.js';
import { VECTOR_SIZE } from '../../../nav/vector.js';
import type { Style } from '../../state/order-book.js';
import type { NavigationContext } from '../system.js';
import { NO_OBSTACLE } from './edit-log.js';

const savedGraph = z
  .object({
    name: z.string(),
    nodes: savedArray(Float64Array),
    ends: savedArray(Int32Array),
    weights: savedArray(Float64Array),
    widths: savedArray(Float64Array),
    oneWay: savedArray(Uint8Array),
    blocked: savedArray(Int32Array),
  })
  .refine(
    ({ nodes, ends, weights, widths, oneWay }) =>
      nodes.length % VECTOR_SIZE === 0 &&
      [weights, widths, oneWay].every(({ length }) => 2 * length === ends.length) &&
      ends.every((node) => node >= 0 && node * VECTOR_SIZE < nodes.length),
    "a graph's edges do not fit its nodes",
  );

export const savedGraphs = z.object({ version: z.literal(1), list: z.array(savedGraph) });

export class Graphs {
  readonly byName = new Map<string, WaypointGraph>();

  /** An order whose graph has been removed goes on over the ground. */
  choiceFor({ graph: name, shortcuts = false }: Style): GraphChoice | undefined {
    const graph = name === undefined ? undefined : this.byName.get(name);
    return graph && { graph, shortcuts };
  }

  save(): z.input<typeof savedGraphs> {
    const list = [...this.byName.keys()].sort().map((name) => {
      const { nodes, ends, weights, widths, oneWay, blocked } = this.byName.get(name) as WaypointGraph;
      return {
        name,
        nodes: bytesOf(nodes),
        ends: bytesOf(ends),
        weights: bytesOf(weights),
        widths: bytesOf(widths),
        oneWay,
        blocked: bytesOf(blocked),
      };
    });
    return { version: 1, list };
  }

  restore({ list }: z.output<typeof savedGraphs>): void {
    for (const saved of list) this.byName.set(saved.name, withBlocked(firstVersion(indexGraph(saved)), saved.blocked));
  }
}

// Changes to a waypoint graph. The agents who keep to it react in the next tick, as they do to an obstacle.

/** Each route is held against this many edges of one call at most. More are taken as one area. */
const MAX_BOXES = 64;
const EVERYWHERE = boundsOf({ kind: 'circle', x: 0, y: 0, radius: Number.MAX_SAFE_INTEGER });

/** With no graph, it removes the one of that name. */
export function setGraph(world: NavigationContext, name: string, graph: WaypointGraph | undefined): void {
  if (graph) world.graphs.byName.set(name, graph);
  else world.graphs.byName.delete(name);
  world.dynamicMap.version++;
  for (const closes of [true, false]) noteGraphEdit(world, name, closes, EVERYWHERE);
}

export function blockEdges(world: NavigationContext, name: string, edges: readonly number[], blocks: boolean): void {
  const graph = world.graphs.byName.get(name) as WaypointGraph;
  const blocked = new Set(graph.blocked);
  const changed = edges.filter((edge) => blocked.has(edge) !== blocks);
  if (changed.length === 0) return;
  for (const edge of changed) {
    if (blocks) blocked.add(edge);
    else blocked.delete(edge);
  }
  world.graphs.byName.set(name, withBlocked(graph, blocked));
  world.dynamicMap.version++;
  const boxes = changed.map((edge) => boxAround(graph, edge));
  for (const box of boxes.length > MAX_BOXES ? [enclose(boxes)] : boxes) noteGraphEdit(world, name, blocks, box);
}

/** One that is past the middle of an edge when it is blocked carries on. */
function boxAround(graph: WaypointGraph, edge: number): Box {
  const { x, y } = middleOf(graph, edge);
  return boundsOf({ kind: 'circle', x: x + 0, y: y + 0, radius: reachOf(graph, edge) });
}

/** It is for no movement class, since the ground is as it was. */
function noteGraphEdit({ edits, dynamicMap }: NavigationContext, graph: string, closes: boolean, box: Box): void {
  edits.recent.push({ mapVersion: dynamicMap.version, closes, classes: 0, box, obstacle: NO_OBSTACLE, graph });
}
