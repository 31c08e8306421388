// One map file, loaded in each of the ways that it can be.

import { buildLayer } from '../../maps/loading/build-layer.js';
import { readMap } from '../../maps/loading/read-map.js';
import { generateGraph } from '../../nav/graph/generate.js';
import { firstVersion } from '../../nav/graph/waypoint-graph.js';
import { bytesIn, NavMap } from '../../nav/nav-map.js';
import { attachLinkedTerrain, type LinkedTerrain } from '../../nav/query/linked-terrain.js';
import type { PathOptions } from '../../nav/query/paths.js';
import { DEFAULT_SNAP } from '../../nav/terrain.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import type { Params } from '../../protocol/calls.js';
import { withMapFile } from '../open-map.js';

export interface Representation {
  readonly name: 'grid' | 'waypoints' | 'triangles' | 'convex';
  /** The map that it is, or that it lies over. */
  readonly map: NavMap;
  readonly linkedTerrain: LinkedTerrain;
  /** Its open cells, nodes or polygons. */
  readonly parts: number;
  readonly bytes: number;
  optionsFor(smoothed: boolean): PathOptions;
}

const FOR_A_POINT = { radius: 0, snap: DEFAULT_SNAP, partial: true };

/** The first is the map as it loads with no option, which the others are checked against. */
export async function loadRepresentations(file: string): Promise<Representation[]> {
  const own = await load(file, {});
  const asMesh = own.name === 'grid' ? ({ as: 'mesh' } as const) : {};
  const triangles = await load(file, { ...asMesh, polygons: 'triangles' });
  return [own, waypointsOver(own), triangles, ...(own.name === 'grid' ? [await load(file, asMesh)] : [])];
}

async function load(file: string, options: Pick<Params<'map.load'>, 'as' | 'polygons'>): Promise<Representation> {
  const { read, built } = await withMapFile(file, options, async (params, settings) => {
    const read = await readMap(params, settings);
    return { read, built: await buildLayer(read, 0) };
  });
  const map = new NavMap(read.classes, [Infinity], read.transform);
  map.addLayer(0, built);
  return {
    name: built.kind === 'grid' ? 'grid' : (options.polygons ?? 'convex'),
    map,
    linkedTerrain: attachLinkedTerrain({ terrain: map.createOverlay(0).terrain().view }),
    parts: built.kind === 'grid' ? built.area : built.surface.costs.length,
    bytes: map.bytes + bytesIn(built.kind === 'grid' ? built.recipe.source : built.surface),
    optionsFor: (smoothed) => ({ ...FOR_A_POINT, smoothing: smoothed ? 'funnel' : 'none' }),
  };
}

function waypointsOver({ map, linkedTerrain }: Representation): Representation {
  const graph = firstVersion(generateGraph(map.builtLayer(0), map.createOverlay(0).terrain().view, 0));
  return {
    name: 'waypoints',
    map,
    linkedTerrain,
    parts: graph.nodes.length / VECTOR_SIZE,
    bytes: bytesIn(graph),
    optionsFor: (shortcuts) => ({ ...FOR_A_POINT, smoothing: 'funnel', along: { graph, shortcuts } }),
  };
}
