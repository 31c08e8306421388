import { classOfLayer, type Lease, type NavMap, type Overlay } from './nav-map.js';
import type { Obstacle } from './obstacle.js';
import type { Terrain } from './terrain.js';

export function affects(obstacle: Obstacle, layer: number): boolean {
  return (obstacle.classes & (1 << classOfLayer(layer))) !== 0;
}

/** A shared map with one world's obstacles on it. */
export class Ground {
  readonly map: NavMap;
  /** Counts the edits. */
  version = 0;
  private readonly obstaclesById = new Map<number, Obstacle>();
  /** By layer, for those that this world has used. */
  private readonly overlays: (Overlay | undefined)[] = [];

  constructor(map: NavMap) {
    this.map = map;
  }

  get obstacles(): ReadonlyMap<number, Obstacle> {
    return this.obstaclesById;
  }

  add(obstacle: Obstacle): void {
    this.obstaclesById.set(obstacle.id, obstacle);
    this.version++;
    this.overlays.forEach((overlay, layer) => {
      if (affects(obstacle, layer)) overlay?.add(obstacle);
    });
  }

  remove(obstacle: Obstacle): void {
    this.obstaclesById.delete(obstacle.id);
    this.version++;
    this.overlays.forEach((overlay, layer) => {
      if (affects(obstacle, layer)) overlay?.remove(obstacle);
    });
  }

  /** Valid until the next edit. */
  terrain(layer: number): Terrain {
    return this.overlay(layer).terrain();
  }

  lease(layer: number): Lease {
    return this.overlay(layer).lease();
  }

  dispose(): void {
    for (const overlay of this.overlays) overlay?.dispose();
  }

  private overlay(layer: number): Overlay {
    return this.overlays[layer] ?? this.createOverlay(layer);
  }

  private createOverlay(layer: number): Overlay {
    const overlay = this.map.createOverlay(layer);
    for (const obstacle of this.obstaclesById.values()) if (affects(obstacle, layer)) overlay.add(obstacle);
    this.overlays[layer] = overlay;
    return overlay;
  }
}
