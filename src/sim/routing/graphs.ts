// A world's waypoint graphs, by name.
import { z } from 'zod';
import { bytesOf, savedArray } from '../../core/saved.js';
import {
  firstVersion,
  type GraphChoice,
  indexGraph,
  type WaypointGraph,
  withBlocked,
} from '../../nav/graph/waypoint-graph.js';
import { SPOT_SIZE } from '../../nav/spot.js';
import type { Style } from '../orders/styles.js';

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
      nodes.length % SPOT_SIZE === 0 &&
      [weights, widths, oneWay].every(({ length }) => 2 * length === ends.length) &&
      ends.every((node) => node >= 0 && node * SPOT_SIZE < nodes.length),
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
