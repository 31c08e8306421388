import type { WorldGeometry } from '../geometry/world-geometry.js';
import { editedSource } from '../grid/edits/cell-edits.js';
import type { GridGround } from '../grid/edits/grid-ground.js';
import { GridGrounds } from '../grid/edits/grid-grounds.js';
import type { WorldCells } from '../grid/edits/world-cells.js';
import { GridOverlay } from '../grid/grid-overlay.js';
import { MeshOverlay } from '../mesh/edits/mesh-overlay.js';
import type { BuiltLayer, NavMap, TerrainOverlay, TerrainView } from '../nav-map.js';
import type { Terrain } from '../terrain.js';
import { VolumeOverlay } from '../volume/volume-overlay.js';
import { baseLayerOf, NO_WEIGHTING, type Weightings, weightingAsObstacle, weightingOfLayer } from './weightings.js';

/** What lies under one world's obstacles: the map's own layers, or those that its cells, pieces and weights have changed. */
export class WorldGround {
  /** Only on a grid, and only once a cell has been set or a weighting used. */
  grids: GridGrounds | undefined;
  private readonly staticMap: NavMap;
  private readonly geometry: WorldGeometry;
  private readonly weightings: Weightings;

  constructor(staticMap: NavMap, geometry: WorldGeometry, weightings: Weightings) {
    this.staticMap = staticMap;
    this.geometry = geometry;
    this.weightings = weightings;
  }

  useGrids(): GridGrounds {
    this.grids ??= new GridGrounds(this.staticMap);
    return this.grids;
  }

  /** Undefined for as long as the world has set none. */
  get cells(): WorldCells | undefined {
    return this.grids?.cells.edits.size ? this.grids.cells : undefined;
  }

  /** The world's ground with no obstacle and no weighting. Valid until the next edit of that ground. */
  bareTerrain(layer: number): Terrain & { readonly view: TerrainView } {
    return (this.groundOf(baseLayerOf(layer)) ?? this.createPlainOverlay(layer)).terrain();
  }

  /** Keeps what `bareTerrain` gives of a baked level whole, until the returned function is called. */
  hold(layer: number): () => void {
    return this.geometry.groundOf(baseLayerOf(layer))?.hold() ?? (() => {});
  }

  /** The layer as if the map had been loaded with the world's cells. It copies them, and is valid until the next edit. */
  builtLayer(layer: number): BuiltLayer {
    const built = this.staticMap.builtLayer(layer);
    const view = this.groundOf(layer)?.terrain().view;
    if (view === undefined || built.kind !== 'grid') return built;
    const recipe = { ...built.recipe, source: editedSource(built.recipe.source, this.cells?.edits) };
    return { ...built, recipe, layer: view.layer, words: view.words };
  }

  /** Undefined where the map's own layer will do. */
  private groundOf(layer: number): GridGround | undefined {
    if (!this.staticMap.isGrid) return undefined;
    const isWeighted = weightingOfLayer(layer) !== NO_WEIGHTING;
    const weights = isWeighted ? this.weightings.weightsOf(layer, this.staticMap.typeNames) : undefined;
    if (this.cells === undefined && weights === undefined) return undefined;
    return this.useGrids().groundOf(weights ? layer : baseLayerOf(layer), weights);
  }

  /** With the layer's terrain weights, and no obstacle. */
  createOverlay(layer: number): TerrainOverlay {
    const ground = this.groundOf(layer);
    if (ground) return GridOverlay.on(ground);
    const overlay = this.createPlainOverlay(layer);
    const weights = this.weightings.weightsOf(layer, this.staticMap.typeNames);
    if (weights) overlay.add(weightingAsObstacle(weights));
    return overlay;
  }

  private createPlainOverlay(layer: number): TerrainOverlay {
    const ground = this.geometry.groundOf(baseLayerOf(layer));
    const overlay = ground ? new MeshOverlay(ground) : this.staticMap.createOverlay(layer);
    if (overlay instanceof VolumeOverlay) overlay.setPieces(this.geometry.trees);
    return overlay;
  }
}
