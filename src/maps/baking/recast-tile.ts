// Recast's steps for one tile. Lengths are in cells from the tile's corner, which keeps its 32-bit floats exact.

import * as recast from 'recast-navigation';
import { CallError, messageOf } from '../../core/errors.js';
import type { Triple } from './face-geometry.js';
import { filterLedges } from './ledges.js';
import type { StackedFloors } from './stacked-floors.js';
import type { Steps } from './steps.js';

/** The settings of a bake in Recast's own units: cells across, and layers of voxels up. */
export interface VoxelSettings {
  readonly tileCells: number;
  readonly borderCells: number;
  readonly radiusCells: number;
  /** The thickness of a layer, in cells. */
  readonly layerCells: number;
  readonly bodyLayers: number;
  /** A drop of this many is taken as a step without a closer check. */
  readonly climbLayers: number;
  /** The most that a step within `climb` can span. */
  readonly riserLayers: number;
  readonly minIslandCells: number;
  readonly mergeRegionCells: number;
  readonly maxEdgeCells: number;
  readonly edgeErrorCells: number;
  readonly detailSpacingCells: number;
  readonly detailErrorCells: number;
}

export interface TileGeometry {
  /** Three corners a triangle, each as column, height and row. */
  readonly corners: Float32Array;
  /** By triangle: 1 to `MAX_AREAS`, or 0 where it cannot be walked on. */
  readonly areas: Uint8Array;
  readonly layerCount: number;
  readonly steps: Steps;
  readonly stacked: StackedFloors;
}

/** Points are column, height and row, counter-clockwise in columns and rows. */
export interface TilePolygon {
  readonly area: number;
  readonly corners: Triple[];
  /** Three points a triangle. */
  readonly detail: Triple[];
}

/** Recast keeps an area in 6 bits. */
export const MAX_AREAS = 63;
/** Recast keeps the distance to a wall in a byte, in half cells. */
export const MAX_RADIUS_CELLS = 127;
const POLYGON_CORNERS = 6;

let loading: Promise<void> | undefined;

/** Two calls of `init` that overlap would each make a module, and the second would replace the first while in use. */
export function loadRecast(): Promise<void> {
  if (!loading) {
    recast.Raw.Module = undefined as never; // Or `init` would keep one that has crashed.
    loading = recast.init();
  }
  return loading;
}

/** `faults` are Recast's own words for what it could not do, where it went on regardless. */
export function runRecast(
  geometry: TileGeometry,
  settings: VoxelSettings,
): { polygons: TilePolygon[]; faults: string[] } {
  const run = new Run(settings);
  try {
    const polygons = run.trace(run.findWalkable(run.rasterize(geometry), geometry.steps));
    return { polygons, faults: run.faults() };
  } catch (error) {
    if (!isCrash(error)) throw error;
    loading = undefined;
    throw new CallError('badMap', `Recast crashed (${messageOf(error)}); try another cellSize or tileCells`);
  } finally {
    // The memory of a module that has crashed cannot be trusted, and goes with it.
    if (loading) run.free();
  }
}

/** WebAssembly's own error, for a stray pointer or an abort. */
function isCrash(error: unknown): boolean {
  return error instanceof Error && error.name === 'RuntimeError';
}

/** Owns all the WebAssembly memory of one tile. */
class Run {
  private readonly settings: VoxelSettings;
  /** It collects Recast's log, and prints nothing. */
  private readonly context = new recast.RecastBuildContext();
  private readonly releases = [(): void => this.context.destroy()];

  constructor(settings: VoxelSettings) {
    this.settings = settings;
  }

  rasterize({ corners, areas, layerCount, stacked }: TileGeometry): recast.RecastHeightfield {
    const { tileCells, borderCells, layerCells, riserLayers } = this.settings;
    const field = this.own(recast.allocHeightfield(), recast.freeHeightfield);
    const side = tileCells + 2 * borderCells;
    const least: recast.Vector3Tuple = [-borderCells, 0, -borderCells];
    const greatest: recast.Vector3Tuple = [tileCells + borderCells, layerCount * layerCells, tileCells + borderCells];
    this.check(recast.createHeightfield(this.context, field, side, side, least, greatest, 1, layerCells));

    const vertexArray = this.own(new recast.FloatArray(), destroy);
    const indexArray = this.own(new recast.IntArray(), destroy);
    const areaArray = this.own(new recast.UnsignedCharArray(), destroy);
    vertexArray.copy(corners);
    indexArray.copy(new Int32Array(3 * areas.length).map((_, index) => index));
    areaArray.copy(areas);
    const count = areas.length;
    this.check(
      recast.rasterizeTriangles(this.context, vertexArray, 3 * count, indexArray, areaArray, count, field, riserLayers),
    );
    stacked.relabel(field, borderCells);
    return field;
  }

  findWalkable(field: recast.RecastHeightfield, steps: Steps): recast.RecastCompactHeightfield {
    const { context } = this;
    const { bodyLayers, riserLayers, radiusCells, borderCells, minIslandCells, mergeRegionCells } = this.settings;
    recast.filterLowHangingWalkableObstacles(context, riserLayers, field);
    const greatestDrop = filterLedges(context, field, this.settings, steps);
    recast.filterWalkableLowHeightSpans(context, bodyLayers, field);
    const walkable = this.own(recast.allocCompactHeightfield(), recast.freeCompactHeightfield);
    this.check(recast.buildCompactHeightfield(context, bodyLayers, greatestDrop, field, walkable));
    this.check(recast.erodeWalkableArea(context, radiusCells, walkable));
    this.check(recast.buildDistanceField(context, walkable));
    this.check(recast.buildRegions(context, walkable, borderCells, minIslandCells, mergeRegionCells));
    return walkable;
  }

  trace(walkable: recast.RecastCompactHeightfield): TilePolygon[] {
    const { context } = this;
    const { edgeErrorCells, maxEdgeCells, detailSpacingCells, detailErrorCells, layerCells } = this.settings;
    const contours = this.own(recast.allocContourSet(), recast.freeContourSet);
    this.check(recast.buildContours(context, walkable, edgeErrorCells, maxEdgeCells, contours));
    if (contours.nconts() === 0) return [];
    const mesh = this.own(recast.allocPolyMesh(), recast.freePolyMesh);
    this.check(recast.buildPolyMesh(context, contours, POLYGON_CORNERS, mesh));
    const detail = this.own(recast.allocPolyMeshDetail(), recast.freePolyMeshDetail);
    this.check(recast.buildPolyMeshDetail(context, mesh, walkable, detailSpacingCells, detailErrorCells, detail));
    return Array.from({ length: mesh.npolys() }, (_, polygon) => ({
      area: mesh.areas(polygon),
      corners: readCorners(mesh, polygon, layerCells).reverse(),
      detail: readDetail(detail, polygon, layerCells).reverse(),
    }));
  }

  faults(): string[] {
    return this.context.logs.filter(({ category }) => category === recast.Recast.RC_LOG_ERROR).map(({ msg }) => msg);
  }

  free(): void {
    for (const release of this.releases) release();
  }

  private own<Value>(value: Value, release: (value: Value) => void): Value {
    this.releases.push(() => release(value));
    return value;
  }

  private check(succeeded: boolean): void {
    if (succeeded) return;
    throw new CallError('tooLarge', `Recast gave up (${this.faults().join(' ')}); lower tileCells or raise cellSize`);
  }
}

function destroy(array: { destroy(): void }): void {
  array.destroy();
}

function readCorners(mesh: recast.RecastPolyMesh, polygon: number, layerCells: number): Triple[] {
  const corners: Triple[] = [];
  for (let corner = 0; corner < POLYGON_CORNERS; corner++) {
    // Each polygon's vertices are followed by as many neighbours.
    const vertex = mesh.polys(2 * POLYGON_CORNERS * polygon + corner);
    if (vertex === recast.Recast.RC_MESH_NULL_IDX) break;
    corners.push([mesh.verts(3 * vertex), mesh.verts(3 * vertex + 1) * layerCells, mesh.verts(3 * vertex + 2)]);
  }
  return corners;
}

/** Recast puts the detail one layer above the polygons. */
function readDetail(detail: recast.RecastPolyMeshDetail, polygon: number, layerCells: number): Triple[] {
  const [firstVertex, , firstTriangle, count] = [0, 1, 2, 3].map((field) => detail.meshes(4 * polygon + field));
  const points: Triple[] = [];
  for (let triangle = firstTriangle; triangle < firstTriangle + count; triangle++) {
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * (firstVertex + detail.tris(4 * triangle + corner));
      points.push([detail.verts(at), detail.verts(at + 1) - layerCells, detail.verts(at + 2)]);
    }
  }
  return points;
}
