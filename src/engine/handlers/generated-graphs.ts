import type { Loader } from '../../maps/loading/loader.js';
import type { IndexedGraph } from '../../nav/graph/waypoint-graph.js';
import { Retry } from '../dispatch/call-queues.js';
import type { GeneratedGraph, LoadedMap } from '../hosting/loaded-map.js';

/** The graph of a bare layer's corners. It is made once, on the loading thread, and worlds share its memory. */
export function generatedGraph(loader: Loader, map: LoadedMap, layer: number, radius: number): IndexedGraph | Retry {
  const generations = map.generatedGraphs;
  const key = `${layer} ${radius}`;
  const generation = generations.get(key, () => generate(loader, map, layer, radius, () => generations.delete(key)));
  return generation.graph ?? new Retry(generation.done);
}

function generate(
  loader: Loader,
  { nav }: LoadedMap,
  layer: number,
  radius: number,
  forget: () => void,
): GeneratedGraph {
  const { view } = nav.createOverlay(layer).terrain();
  const built = nav.builtLayer(layer);
  const generation: GeneratedGraph = {
    done: loader
      .build((tasks) => tasks.generateGraph(built, view, radius))
      .then((graph) => {
        generation.graph = graph;
      }),
  };
  generation.done.catch(forget);
  return generation;
}
