import { RecentCache } from '../../core/recent-cache.js';
import type { Loader } from '../../maps/loading/loader.js';
import type { IndexedGraph } from '../../nav/graph/waypoint-graph.js';
import { Retry } from '../dispatch/call-queues.js';
import type { LoadedMap } from '../hosting/loaded-map.js';

/** For each map: enough for the classes and sizes of a busy game. */
const KEPT_GRAPHS = 32;

interface Generation {
  readonly done: Promise<void>;
  graph?: IndexedGraph;
}

const generationsByMap = new WeakMap<LoadedMap, RecentCache<string, Generation>>();

/** The graph of a bare layer's corners. It is made once, on the loading thread, and worlds share its memory. */
export function generatedGraph(loader: Loader, map: LoadedMap, layer: number, radius: number): IndexedGraph | Retry {
  const generations = generationsByMap.get(map) ?? new RecentCache<string, Generation>(KEPT_GRAPHS);
  generationsByMap.set(map, generations);
  const key = `${layer} ${radius}`;
  const generation = generations.get(key, () => generate(loader, map, layer, radius, () => generations.delete(key)));
  return generation.graph ?? new Retry(generation.done);
}

function generate(loader: Loader, { nav }: LoadedMap, layer: number, radius: number, forget: () => void): Generation {
  const { view } = nav.createOverlay(layer).terrain();
  const built = nav.builtLayer(layer);
  const generation: Generation = {
    done: loader
      .build((tasks) => tasks.generateGraph(built, view, radius))
      .then((graph) => {
        generation.graph = graph;
      }),
  };
  generation.done.catch(forget);
  return generation;
}
