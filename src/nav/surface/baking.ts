import { cosine } from '../../core/geometry.js';
import { roundUp } from '../../core/rounding.js';

/** What it takes, besides a level's triangles, to bake one of its tiles again. */
export interface Baking {
  /** By triangle. */
  readonly costs: Uint8Array;
  readonly settings: TileSettings;
  readonly polygons: 'convex' | 'triangles';
  /** Of one tile. The others lie side by side with it. */
  readonly grid: TileCorner;
  /** Pairs of cost and terrain type. Of two floors that are exactly level, the later in this list is on top. */
  readonly ranking?: readonly number[];
}

/** A tile's least corner, in cells from the map's zero. */
export interface TileCorner {
  readonly column: number;
  readonly row: number;
}

/** Those of the protocol's `bakeSettings` that shape a tile. */
export interface TileSettings {
  readonly cellSize: number;
  readonly cellHeight: number;
  readonly bodyHeight: number;
  readonly climb: number;
  readonly slope: number;
  readonly minIslandArea: number;
  readonly mergeRegionArea: number;
  readonly maxEdgeLength: number;
  readonly maxEdgeError?: number;
  readonly detailSpacing?: number;
  readonly detailError?: number;
  readonly tileCells: number;
}

/** The cells' heights that one tile can span, since Recast keeps a height in 13 bits. */
export const MAX_LAYERS = 8191;
/** Beyond the radius, a tile must see this far into its neighbours for their edges to agree. */
const BORDER_MARGIN_CELLS = 3;
/** So that a ramp built at exactly the steepest slope is walkable however its corners were rounded. */
const COSINE_TOLERANCE = 1e-5;

/** The upward part of the normal of the steepest floor. `slope` is in degrees. */
export function minFloorUpOf(slope: number): number {
  return cosine((slope * Math.PI) / 180) - COSINE_TOLERANCE;
}

export function borderCellsOf({ cellSize }: TileSettings, radius: number): number {
  return roundUp(radius / cellSize) + BORDER_MARGIN_CELLS;
}

/** No triangle that is further than this from a tile bears on it. */
export function tileReachOf(settings: TileSettings, radius: number): number {
  return (borderCellsOf(settings, radius) + 2) * settings.cellSize;
}
