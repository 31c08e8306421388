// The pieces that a world will have once all its edits are in effect, and the jobs that those edits need.

import type { Box } from '../../core/geometry.js';
import { LIMITS, type Limits } from '../../core/limits.js';
import { addToSet, deleteFromSet } from '../../core/lists.js';
import type { MapTransform } from '../map-transform.js';
import { columnOfTile, MAX_TILE_INDEX, rowOfTile, type TileLattice, tileKey, tileRange } from '../mesh/new-ground.js';
import type { Surface } from '../mesh/surface.js';
import type { NavMap } from '../nav-map.js';
import { BOX_SIZE, enclosingBox } from '../sight/bvh.js';
import type { TriangleOccluders } from '../sight/scenery.js';
import { type Baking, MAX_LAYERS, type TileCorner, tileReachOf } from '../surface/baking.js';
import { type GeometryPiece, rasterAreaOf, triangleCountOf } from './piece.js';
import type { PieceTreesJob } from './piece-trees.js';

/** The triangles of a level whose tiles can be baked again. */
export type BakedLevel = TriangleOccluders & { readonly baking: Baking };

/** Bakes one tile for every size class, so that a layer that is first used later needs no bake. */
export interface RebakeJob {
  readonly kind: 'rebake';
  readonly level: BakedLevel;
  readonly transform: MapTransform;
  readonly radii: readonly number[];
  readonly tile: TileCorner;
  readonly pieces: readonly GeometryPiece[];
}

/** A tile that is over one of the baker's limits has a `cause` instead, and keeps the map's own ground. */
export interface RebakedTile {
  /** By size class. */
  readonly surfaces?: readonly Surface[];
  readonly cause?: unknown;
}

export function bakedLevelOf({ scenery: { occluders } }: NavMap): BakedLevel | undefined {
  return occluders.kind === 'triangles' && occluders.baking ? (occluders as BakedLevel) : undefined;
}

export function latticeOf({ settings: { cellSize, tileCells }, grid }: Baking): TileLattice {
  return { x: grid.column * cellSize, y: grid.row * cellSize, side: tileCells * cellSize };
}

export class GeometryPlan {
  readonly pieces = new Map<number, GeometryPiece>();
  triangleCount = 0;
  private readonly map: NavMap;
  private readonly piecesByTile = new Map<number, Set<GeometryPiece>>();

  /** The map must be a baked level before any piece is added. */
  constructor(map: NavMap) {
    this.map = map;
  }

  /**
   * For the pieces of one edit in turn: why each cannot be added to those before it, if it cannot. `going` has the ids
   * of those that the edit removes first.
   */
  admitter(going: Iterable<number> = []): (piece: GeometryPiece) => string | undefined {
    let [count, triangles] = [this.pieces.size, this.triangleCount];
    for (const id of going) {
      count--;
      triangles -= triangleCountOf(this.pieces.get(id) as GeometryPiece);
    }
    const tiles = new Set<number>();
    return (piece) => {
      const over = (limit: keyof Limits, what: string): string =>
        `piece ${piece.id} ${what} than the limit ${limit} of ${LIMITS[limit]}`;
      const { minX, minY, maxX, maxY } = this.tileRangeOf(piece);
      if (Math.max(-minX, -minY, maxX, maxY) > MAX_TILE_INDEX)
        return `piece ${piece.id} lies over ${MAX_TILE_INDEX} tiles from the level`;
      if ((maxX - minX + 1) * (maxY - minY + 1) > LIMITS.pieceTiles) return over('pieceTiles', 'lies over more tiles');
      const { side } = latticeOf(this.level.baking);
      if (rasterAreaOf(piece) > LIMITS.pieceCover * side * side)
        return over('pieceCover', 'has triangles whose bounds add up to more tiles');
      if (this.isTooHigh(piece)) return `piece ${piece.id} and the level span over ${MAX_LAYERS} cells' heights`;
      if (count === LIMITS.pieces) return over('pieces', 'would make more pieces');
      if (triangles + triangleCountOf(piece) > LIMITS.geometryTriangles)
        return over('geometryTriangles', 'would make more triangles');
      const further = this.tilesOf(piece).filter((key) => !this.piecesByTile.has(key) && !tiles.has(key));
      if (this.piecesByTile.size + tiles.size + further.length > LIMITS.geometryTiles)
        return over('geometryTiles', 'would have more tiles baked again');
      for (const key of further) tiles.add(key);
      count++;
      triangles += triangleCountOf(piece);
      return undefined;
    };
  }

  /** A level may span more than a tile can, as a mountain does, and pieces within its heights are let through. */
  private isTooHigh({ bounds }: GeometryPiece): boolean {
    const { bvh, baking } = this.level;
    const [, , lowest, , , highest] = enclosingBox([bvh.tree]);
    const most = MAX_LAYERS * baking.settings.cellHeight - 2 * baking.settings.bodyHeight;
    const span = Math.max(highest, bounds.top) - Math.min(lowest, bounds.bottom);
    return bounds.top - bounds.bottom > most || span > Math.max(most, highest - lowest + most / 2);
  }

  /** The first and last columns and rows of the tiles that a piece bears on. */
  private tileRangeOf({ bounds }: GeometryPiece): Box {
    const { baking } = this.level;
    return tileRange(latticeOf(baking), bounds, tileReachOf(baking.settings, Math.max(...this.map.radii)));
  }

  tilesOf(piece: GeometryPiece): number[] {
    const { minX, minY, maxX, maxY } = this.tileRangeOf(piece);
    const keys: number[] = [];
    for (let row = minY; row <= maxY; row++)
      for (let column = minX; column <= maxX; column++) keys.push(tileKey(column, row));
    return keys;
  }

  add(piece: GeometryPiece): void {
    this.pieces.set(piece.id, piece);
    this.triangleCount += triangleCountOf(piece);
    for (const key of this.tilesOf(piece)) addToSet(this.piecesByTile, key, piece);
  }

  remove(piece: GeometryPiece): void {
    this.pieces.delete(piece.id);
    this.triangleCount -= triangleCountOf(piece);
    for (const key of this.tilesOf(piece)) deleteFromSet(this.piecesByTile, key, piece);
  }

  /** Undefined for a tile that no piece bears on. */
  rebakeJob(key: number): RebakeJob | undefined {
    const { level, map } = this;
    const pieces = this.piecesByTile.get(key);
    const { grid, settings } = level.baking;
    const column = grid.column + columnOfTile(key) * settings.tileCells;
    const tile = { column, row: grid.row + rowOfTile(key) * settings.tileCells };
    return pieces && { kind: 'rebake', level, transform: map.transform, radii: map.radii, tile, pieces: [...pieces] };
  }

  treesJob(added: readonly GeometryPiece[]): PieceTreesJob {
    const ids = Float64Array.from(this.pieces.keys()).sort();
    const boxes = new Float64Array(ids.length * BOX_SIZE);
    for (const [index, id] of ids.entries()) {
      const { minX, minY, bottom, maxX, maxY, top } = (this.pieces.get(id) as GeometryPiece).bounds;
      boxes.set([minX, minY, bottom, maxX, maxY, top], index * BOX_SIZE);
    }
    return { kind: 'pieceTrees', added, ids, boxes };
  }

  private get level(): BakedLevel {
    return bakedLevelOf(this.map) as BakedLevel;
  }
}
