import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { eachInSteps, type Steps } from '../../core/steps.js';
import { GraphOnTerrain } from '../../nav/graph/graph-on-terrain.js';
import { ANY_WIDTH, firstVersion, type IndexedGraph, indexGraph, withBlocked } from '../../nav/graph/waypoint-graph.js';
import { checkPoint, type MapTransform, toGamePoint, toMapSpace } from '../../nav/map-transform.js';
import { bytesIn } from '../../nav/nav-map.js';
import { attachLinkedTerrain } from '../../nav/query/linked-terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
import type { Checked } from '../../protocol/calls.js';
import type { EdgeInfo, graphCalls } from '../../protocol/graphs.js';
import { commands } from '../../sim/world/index.js';
import { Retry } from '../dispatch/call-queues.js';
import { requireWithinLimit } from '../dispatch/wire.js';
import { requestGround } from '../hosting/prepare-ground.js';
import { generatedGraph } from './generated-graphs.js';
import type { Handlers } from './handler.js';
import { graphNamed } from './params/search-options.js';

type Definition = Checked<'graphs.define'>;

/** Each is a ray on the main thread. */
const MAX_TRIED_EDGES = 10_000;
const MAX_NAMED = 10;

export const graphHandlers: Handlers<keyof typeof graphCalls> = {
  *'graphs.define'({ worlds, loader }, params) {
    const hosted = worlds.get(params.world);
    const { world, map } = hosted;
    const { graph: name, generate, edges = [] } = params;
    checkDefinition(map.transform, params);
    if (!world.graphs.byName.has(name)) requireWithinLimit('graphs', world.graphs.byName.size + 1);
    const radius = params.radius / map.transform.scale;
    const layer = map.layerOf(map.classIndexOf(params.class), radius);
    if (generate && map.nav.isVolume(layer))
      throw new CallError(
        'badParams',
        'generate: this class moves in a volume, which has no corners; give nodes and edges',
      );
    const made =
      map.requestLayers([layer]) ??
      requestGround(hosted, generate ? [] : [{ layer, team: 0 }]) ??
      (generate ? generatedGraph(loader, hosted, layer, radius) : yield* byHand(map.transform, params));
    if (made instanceof Retry) return made;
    const blocked = edges.flatMap((edge, index) => (edge.blocked ? [index] : []));
    const graph = withBlocked(firstVersion(made), blocked);
    yield;
    const warnings = generate
      ? []
      : warningsFor(new GraphOnTerrain(graph, attachLinkedTerrain(world.dynamicMap.view(layer)), radius));
    commands.setGraph(world, name, graph);
    const [nodeCount, edgeCount] = [graph.nodes.length / VECTOR_SIZE, graph.weights.length];
    return { mapVersion: world.dynamicMap.version, nodeCount, edgeCount, bytes: bytesIn(made), warnings };
  },

  'graphs.get'({ worlds }, { world: worldName, graph: name, firstEdge }) {
    const { world, map } = worlds.get(worldName);
    const { nodes, ends, weights, widths, oneWay, blocked } = graphNamed(world, name);
    const blockedEdges = new Set(blocked);
    const describe = (edge: number): EdgeInfo => ({
      from: ends[2 * edge],
      to: ends[2 * edge + 1],
      weight: weights[edge],
      width: widths[edge] === ANY_WIDTH ? null : widths[edge] * map.transform.scale,
      oneWay: oneWay[edge] === 1,
      blocked: blockedEdges.has(edge),
    });
    const length = Math.min(weights.length - firstEdge, LIMITS.batchItems);
    return {
      mapVersion: world.dynamicMap.version,
      nodes: Array.from({ length: nodes.length / VECTOR_SIZE }, (_, node) =>
        toGamePoint(map.transform, nodes, node * VECTOR_SIZE),
      ),
      edges: Array.from({ length }, (_, index) => describe(firstEdge + index)),
      edgeCount: weights.length,
    };
  },

  'graphs.block'({ worlds }, { world: worldName, graph: name, edges, blocked }) {
    const { world } = worlds.get(worldName);
    const { length } = graphNamed(world, name).weights;
    const stray = edges.findIndex((edge) => edge >= length);
    if (stray >= 0)
      throw new CallError('badParams', `edges[${stray}]: there is no edge ${edges[stray]}; the graph has ${length}`);
    commands.blockEdges(world, name, edges, blocked);
    return { mapVersion: world.dynamicMap.version };
  },

  'graphs.remove'({ worlds }, { world: worldName, graph: name }) {
    const { world } = worlds.get(worldName);
    graphNamed(world, name);
    commands.setGraph(world, name, undefined);
    return { mapVersion: world.dynamicMap.version };
  },
};

function checkDefinition(transform: MapTransform, { nodes, edges, generate }: Definition): void {
  if (generate ? nodes || edges : !nodes || !edges)
    throw new CallError('badParams', 'nodes: give either nodes and edges, or generate: true');
  const count = nodes?.length ?? 0;
  for (const [index, node] of nodes?.entries() ?? []) checkPoint(transform, node, () => `nodes[${index}]`);
  for (const [index, { from, to }] of edges?.entries() ?? []) {
    if (from === to) throw new CallError('badParams', `edges[${index}]: it leads from node ${from} to itself`);
    if (Math.max(from, to) >= count)
      throw new CallError('badParams', `edges[${index}]: there is no node ${Math.max(from, to)}; there are ${count}`);
  }
}

function* byHand(transform: MapTransform, { nodes = [], edges = [] }: Definition): Steps<IndexedGraph> {
  const [points, ends] = [new Float64Array(nodes.length * VECTOR_SIZE), new Int32Array(2 * edges.length)];
  const vector = new Vector3();
  yield* eachInSteps(nodes, (node, index) => toMapSpace(transform, node, vector).write(points, index * VECTOR_SIZE));
  yield* eachInSteps(edges, ({ from, to }, index) => ends.set([from, to], 2 * index));
  const graph = {
    nodes: points,
    ends,
    weights: Float64Array.from(edges, ({ weight }) => weight),
    widths: Float64Array.from(edges, ({ width }) => (width === undefined ? ANY_WIDTH : width / transform.scale)),
    oneWay: Uint8Array.from(edges, ({ oneWay }) => Number(oneWay)),
  };
  yield;
  return indexGraph(graph);
}

function warningsFor(ground: GraphOnTerrain): string[] {
  const tried = [...ground.graph.weights.subarray(0, MAX_TRIED_EDGES).keys()];
  const cut = tried.filter((edge) => ground.groundCostOf(edge) === Infinity);
  const more = cut.length > MAX_NAMED ? ` and ${cut.length - MAX_NAMED} more` : '';
  const named = `${cut.slice(0, MAX_NAMED).join(', ')}${more}`;
  return cut.length === 0 ? [] : [`these edges cross a wall or an obstacle, or end off the ground: ${named}`];
}
