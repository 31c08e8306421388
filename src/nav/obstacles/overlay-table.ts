import type { TerrainOverlay } from '../nav-map.js';
import { COMMON_TEAM } from './filters.js';
import { baseLayerOf } from './weightings.js';

export interface OverlayEntry {
  readonly layer: number;
  readonly filterTeam: number;
  readonly overlay: TerrainOverlay;
}

/** The overlays that one world has used. A weighted layer's number is far too large to index an array by. */
export class OverlayTable {
  /** In the order in which they were added. */
  entries: readonly OverlayEntry[] = [];
  private readonly byTeam = new Map<number, Map<number, TerrainOverlay>>();
  /** Those of the common team with no weighting, by layer, since nearly every step asks for one. */
  private readonly common: (TerrainOverlay | undefined)[] = [];

  get(layer: number, filterTeam: number): TerrainOverlay | undefined {
    return isCommon(layer, filterTeam) ? this.common[layer] : this.byTeam.get(filterTeam)?.get(layer);
  }

  add(entry: OverlayEntry): void {
    const { layer, filterTeam, overlay } = entry;
    this.entries = [...this.entries, entry];
    if (isCommon(layer, filterTeam)) this.common[layer] = overlay;
    else this.byTeam.set(filterTeam, (this.byTeam.get(filterTeam) ?? new Map()).set(layer, overlay));
  }

  /** Removes those that are unwanted, and returns them. */
  take(isUnwanted: (entry: OverlayEntry) => boolean): TerrainOverlay[] {
    const taken = this.entries.filter(isUnwanted);
    this.entries = this.entries.filter((entry) => !isUnwanted(entry));
    for (const { layer, filterTeam } of taken) {
      if (isCommon(layer, filterTeam)) this.common[layer] = undefined;
      this.byTeam.get(filterTeam)?.delete(layer);
      if (this.byTeam.get(filterTeam)?.size === 0) this.byTeam.delete(filterTeam);
    }
    return taken.map(({ overlay }) => overlay);
  }
}

function isCommon(layer: number, filterTeam: number): boolean {
  return filterTeam === COMMON_TEAM && layer === baseLayerOf(layer);
}
