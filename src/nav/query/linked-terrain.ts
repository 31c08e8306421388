import { RecentCache } from '../../core/recent-cache.js';
import { attachTerrain, type TerrainView } from '../nav-map.js';
import type { Terrain } from '../terrain.js';
import { LinkGraph } from './link-graph.js';

/** Where one kind of body can go in one version of a world: the terrain, and the links if there are any. */
export interface LinkedTerrain {
  readonly terrain: Terrain;
  readonly links: LinkGraph | undefined;
  /** Of the terrain's version, as a key for caches. */
  readonly serial: number;
}

/** The same as plain data, for another thread. */
export interface LinkedTerrainView {
  readonly terrain: TerrainView;
  readonly links?: { readonly serial: number; readonly passages: Float64Array };
}

const linkGraphs = new RecentCache<number, LinkGraph>(16);

export function attachLinkedTerrain({ terrain: view, links }: LinkedTerrainView): LinkedTerrain {
  const terrain = attachTerrain(view);
  return {
    terrain,
    serial: view.serial,
    links: links && linkGraphs.get(links.serial, () => new LinkGraph(terrain, links.passages)),
  };
}
