// Reads how `paths.find` is to search, and refuses what cannot apply to the map.
import { CallError, quote, quoteAll } from '../../../core/errors.js';
import type { WaypointGraph } from '../../../nav/graph/waypoint-graph.js';
import type { NavMap } from '../../../nav/nav-map.js';
import type { PathOptions } from '../../../nav/query/paths.js';
import type { Checked } from '../../../protocol/calls.js';
import type { WorldView } from '../../../sim/world/index.js';

type Params = Checked<'paths.find'>;

export function searchOptionsOf(
  world: WorldView,
  params: Params,
): Pick<PathOptions, 'algorithm' | 'maxExpanded' | 'along'> {
  const { neighbours, heuristic, weight, maxExpanded, graph, shortcuts = false } = params;
  const isTuned = neighbours === 4 || heuristic !== undefined || (weight ?? 1) !== 1;
  const fault = faultOf(world.dynamicMap.staticMap, params, isTuned);
  if (fault) throw new CallError('badParams', fault);
  return {
    algorithm: isTuned ? { neighbours, heuristic, weight } : params.algorithm,
    maxExpanded,
    along: graph === undefined ? undefined : { graph: graphNamed(world, graph), shortcuts },
  };
}

export function graphNamed({ graphs }: WorldView, name: string): WaypointGraph {
  const graph = graphs.byName.get(name);
  if (graph) return graph;
  throw new CallError('unknownGraph', `there is no graph ${quote(name)}; there is ${quoteAll(graphs.byName.keys())}`);
}

function faultOf(map: NavMap, params: Params, isTuned: boolean): string | undefined {
  const { neighbours, heuristic, weight, algorithm, graph, shortcuts } = params;
  if (shortcuts && graph === undefined) return 'shortcuts: they are taken between the nodes of a graph, so give graph';
  if (heuristic === 'none' && weight !== undefined) return 'weight: it multiplies the heuristic, and there is none';
  if (algorithm === 'hierarchical' && (isTuned || graph !== undefined))
    return 'algorithm: "hierarchical" is a search of its own, with no choice of graph, neighbours, heuristic or weight';
  if (graph !== undefined) return neighbours && "neighbours: on a graph they are the nodes that a node's edges lead to";
  if (map.isGrid) return undefined;
  if (neighbours) return `neighbours: ${map.hexes ? 'a hexagon has six' : 'a navmesh has no cells to step between'}`;
  if (heuristic === 'manhattan' || heuristic === 'octile')
    return `heuristic: "${heuristic}" counts steps between square cells; on this map use "euclidean" or "none"`;
  return undefined;
}
