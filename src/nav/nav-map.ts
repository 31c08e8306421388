import { GridTerrain, type GridView } from './grid/grid-terrain.js';
import { type BuiltGridLayer, buildGridLayer } from './grid/layer.js';
import type { LayerRecipe } from './grid/sector-costs.js';
import type { MovementClass } from './movement-class.js';
import type { Obstacle } from './obstacle.js';
import type { Terrain } from './terrain.js';

/** A terrain as plain data over shared memory. */
export type TerrainView = GridView;
/** All that is needed to build a layer on another thread, and what comes back. */
export type LayerOrder = { kind: 'grid'; recipe: LayerRecipe; landmarkCount: number };
export type BuiltLayer = BuiltGridLayer;

export function attachTerrain(view: TerrainView): Terrain {
  return new GridTerrain(view);
}

export function buildLayer(order: LayerOrder): BuiltLayer {
  return buildGridLayer(order.recipe, order.landmarkCount);
}

/** A terrain that stays as it is for a job to read, whatever is built meanwhile. */
export interface Lease {
  readonly view: TerrainView;
  release(): void;
}

/** One world's obstacles on one layer. What it gives depends on the present set of obstacles alone. */
export interface Overlay {
  add(obstacle: Obstacle): void;
  remove(obstacle: Obstacle): void;
  /** Valid until the next edit. */
  terrain(): Terrain;
  lease(): Lease;
  dispose(): void;
}

export interface ReadyLayer {
  bytes(): number;
  createOverlay(): Overlay;
}

/** How one kind of map makes its layers. */
export interface Layers {
  readonly largestRadius: number;
  readonly sourceBytes: number;
  sizeClassOf(radius: number): number;
  orderFor(movementClass: MovementClass, sizeClass: number): LayerOrder;
  adopt(order: LayerOrder, built: BuiltLayer): ReadyLayer;
}

const CLASS_BITS = 4;

export function classOfLayer(layer: number): number {
  return layer & ((1 << CLASS_BITS) - 1);
}

/**
 * A map that never changes, shared by every world on it. It has a layer for each pair of movement class and
 * size class in use. Layer 0 is that of the default class and the smallest bodies.
 */
export class NavMap {
  readonly classes: readonly MovementClass[];
  private readonly layers: Layers;
  private readonly ready = new Map<number, ReadyLayer>();

  constructor(classes: readonly MovementClass[], layers: Layers) {
    this.classes = classes;
    this.layers = layers;
  }

  get largestRadius(): number {
    return this.layers.largestRadius;
  }

  get bytes(): number {
    return Array.from(this.ready.values()).reduce((sum, layer) => sum + layer.bytes(), this.layers.sourceBytes);
  }

  layerOf(classIndex: number, radius: number): number {
    return (this.layers.sizeClassOf(radius) << CLASS_BITS) | classIndex;
  }

  hasLayer(layer: number): boolean {
    return this.ready.has(layer);
  }

  orderFor(layer: number): LayerOrder {
    return this.layers.orderFor(this.classes[classOfLayer(layer)], layer >> CLASS_BITS);
  }

  addLayer(layer: number, built: BuiltLayer): void {
    this.ready.set(layer, this.layers.adopt(this.orderFor(layer), built));
  }

  createOverlay(layer: number): Overlay {
    const ready = this.ready.get(layer);
    if (ready === undefined) throw new Error(`layer ${layer} was used before it was built`);
    return ready.createOverlay();
  }
}
