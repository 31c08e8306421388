// The parts of recast-navigation that the benchmark uses, besides those that a bake does.
declare module 'recast-navigation' {
  interface Held<Raw = object> {
    readonly raw: Raw;
  }
  interface Reference {
    value: number;
  }
  interface RawPolyMesh {
    nverts: number;
    npolys: number;
    maxpolys: number;
    nvp: number;
    cs: number;
    ch: number;
    set_bmin(axis: number, value: number): void;
    set_bmax(axis: number, value: number): void;
  }
  interface RawQuery {
    findNearestPoly(
      at: number[],
      reach: number[],
      filter: object,
      found: Reference,
      point: object,
      isOver: object,
    ): number;
    findPath(
      start: number,
      goal: number,
      from: number[],
      to: number[],
      filter: object,
      corridor: object,
      most: number,
    ): number;
    findStraightPath(
      from: number[],
      to: number[],
      corridor: object,
      points: object,
      flags: object,
      polygons: object,
      count: Reference,
      most: number,
      options: number,
    ): number;
  }

  interface RecastPolyMesh extends Held<RawPolyMesh> {}
  interface HeapArray<Values> extends Held {}
  class UnsignedIntArray extends HeapArray<Uint32Array> {}

  class NavMeshCreateParams {
    setPolyMeshCreateParams(mesh: RecastPolyMesh): void;
    setCellSize(size: number): void;
    setCellHeight(height: number): void;
    setWalkableClimb(height: number): void;
    setBuildBvTree(builds: boolean): void;
    destroy(): void;
  }
  function createNavMeshData(params: NavMeshCreateParams): { success: boolean; navMeshData: UnsignedCharArray };

  class NavMesh {
    initSolo(data: UnsignedCharArray): boolean;
    destroy(): void;
  }
  class NavMeshQuery {
    constructor(mesh: NavMesh, options: { maxNodes: number });
    readonly raw: RawQuery;
    readonly defaultFilter: Held;
    destroy(): void;
  }

  const Detour: { readonly DT_PARTIAL_RESULT: number; readonly DT_BUFFER_TOO_SMALL: number };
  function statusSucceed(status: number): boolean;

  interface RawModule {
    readonly HEAPU32: Uint32Array;
    _malloc(bytes: number): number;
    getPointer(object: object): number;
  }
  interface RawApi {
    readonly UnsignedIntRef: new () => Reference;
    readonly IntRef: new () => Reference;
    readonly BoolRef: new () => object;
    readonly Vec3: new () => object;
    destroy(object: object): void;
  }
}
