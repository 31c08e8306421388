import type { HexLayout } from '../hex/hex-layout.js';

/** A grid as it was loaded, in shared memory. It never changes. */
export interface GridSource {
  readonly width: number;
  readonly height: number;
  /** Row by row: 1 to 254, or 255 for a wall. */
  readonly costs: Uint8Array;
  /** Row by row: an index into `typeNames`. A movement class may give each type a cost of its own. */
  readonly types: Uint8Array;
  readonly typeNames: readonly string[];
  /** Only where the cells are hexagons. */
  readonly hex?: HexLayout;
}
