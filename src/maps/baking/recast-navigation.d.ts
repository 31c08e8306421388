// The package's own declarations import one another with no extension, so under nodenext they come out empty.
// These are the parts that a bake uses.
declare module 'recast-navigation' {
  type Vector3Tuple = [number, number, number];

  interface RawModule {
    readonly HEAPU8: Uint8Array;
    getPointer(raw: unknown): number;
  }
  interface RawApi {
    Module: RawModule;
  }

  const Raw: RawApi;
  function init(): Promise<void>;
  const Recast: { readonly RC_LOG_ERROR: number; readonly RC_MESH_NULL_IDX: number };

  class HeapArray<Values> {
    readonly size: number;
    copy(values: Values): void;
    resize(size: number): void;
    /** Valid until the WebAssembly memory next grows. */
    getHeapView(): Values;
    destroy(): void;
  }
  class FloatArray extends HeapArray<Float32Array> {}
  class IntArray extends HeapArray<Int32Array> {}
  class UnsignedCharArray extends HeapArray<Uint8Array> {}

  class RecastBuildContext {
    readonly logs: { category: number; msg: string }[];
    destroy(): void;
  }
  interface RecastHeightfield {
    readonly raw: unknown;
    width(): number;
  }
  interface RecastCompactHeightfield {
    spanCount(): number;
  }
  interface RecastContourSet {
    nconts(): number;
  }
  interface RecastPolyMesh {
    npolys(): number;
    polys(index: number): number;
    verts(index: number): number;
    areas(index: number): number;
  }
  interface RecastPolyMeshDetail {
    meshes(index: number): number;
    verts(index: number): number;
    tris(index: number): number;
  }

  function allocHeightfield(): RecastHeightfield;
  function allocCompactHeightfield(): RecastCompactHeightfield;
  function allocContourSet(): RecastContourSet;
  function allocPolyMesh(): RecastPolyMesh;
  function allocPolyMeshDetail(): RecastPolyMeshDetail;
  function freeHeightfield(field: RecastHeightfield): void;
  function freeCompactHeightfield(field: RecastCompactHeightfield): void;
  function freeContourSet(contours: RecastContourSet): void;
  function freePolyMesh(mesh: RecastPolyMesh): void;
  function freePolyMeshDetail(detail: RecastPolyMeshDetail): void;

  type Step<Given extends unknown[], Result = boolean> = (context: RecastBuildContext, ...given: Given) => Result;
  type Field = RecastHeightfield;
  type Compact = RecastCompactHeightfield;

  const createHeightfield: Step<
    [
      Field,
      columns: number,
      rows: number,
      least: Vector3Tuple,
      greatest: Vector3Tuple,
      cellSize: number,
      cellHeight: number,
    ]
  >;
  const rasterizeTriangles: Step<
    [FloatArray, vertexCount: number, IntArray, UnsignedCharArray, triangleCount: number, Field, climb: number]
  >;
  const filterLowHangingWalkableObstacles: Step<[climb: number, Field], void>;
  const filterLedgeSpans: Step<[height: number, climb: number, Field], void>;
  const filterWalkableLowHeightSpans: Step<[height: number, Field], void>;
  const buildCompactHeightfield: Step<[height: number, climb: number, Field, Compact]>;
  const erodeWalkableArea: Step<[radius: number, Compact]>;
  const buildDistanceField: Step<[Compact]>;
  const buildRegions: Step<[Compact, border: number, minArea: number, mergeArea: number]>;
  const buildContours: Step<[Compact, maxError: number, maxEdgeLength: number, RecastContourSet]>;
  const buildPolyMesh: Step<[RecastContourSet, mostCorners: number, RecastPolyMesh]>;
  const buildPolyMeshDetail: Step<[RecastPolyMesh, Compact, spacing: number, maxError: number, RecastPolyMeshDetail]>;
}
