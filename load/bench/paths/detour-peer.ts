// Detour on our own polygons, through its raw bindings, so that its wrappers' allocations are not held against it.
import * as recast from 'recast-navigation';
import { lengthOf } from '../../../src/core/geometry.js';
import { loadRecast } from '../../../src/maps/baking/recast-tile.js';
import { NO_NEIGHBOUR, type Surface } from '../../../src/nav/mesh/surface.js';
import { VECTOR_SIZE } from '../../../src/nav/vector.js';
import { atMostSixSided, MAX_SIDES } from './six-sided.js';

/** Both ends are x and y on a flat map. */
export interface PeerQuery {
  readonly from: readonly number[];
  readonly to: readonly number[];
}

export interface DetourPeer {
  search(queries: readonly PeerQuery[]): { microsecondsEach: number; lengths: number[]; complete: boolean[] };
  free(): void;
}

/** At Detour's defaults, half the paths on a large map come back partial. */
const MAX_NODES = 65_535;
const MAX_PATH_POLYGONS = 4096;
/** A tile's indexes have 16 bits, and a neighbour's top bit is a flag. */
const NO_INDEX = 0xffff;
const MAX_POLYGONS = 0x7fff;
/** The steps across the map in which Detour's bounding boxes are kept: nearly all that 16 bits hold. */
const STEPS_ACROSS = 65_000;
const TILE_HEADER_BYTES = 100;
/** Where the pointers lie in an rcPolyMesh, in words. The bindings cannot set them. */
const POINTERS = { vertices: 0, polygons: 1, flags: 3, areas: 4 };

/** The surface is taken as flat and of one cost. Polygons of more than six sides are cut first. */
export async function detourPeer(surface: Surface): Promise<DetourPeer> {
  await loadRecast();
  const lattice = latticeOver(surface);
  const mesh = new recast.NavMesh();
  if (!mesh.initSolo(createTile(atMostSixSided(surface), lattice))) throw new Error('Detour refused the tile');
  const searcher = new Searcher(mesh, lattice.step);
  return {
    search(queries) {
      const ends = queries.map(({ from, to }) => [from, to].map(([x, y]) => [x, 0, y]));
      const lengths: number[] = [];
      const complete: boolean[] = [];
      const startedAt = performance.now();
      for (const [from, to] of ends) {
        complete.push(searcher.findPath(from, to));
        lengths.push(searcher.pathLength());
      }
      return { microsecondsEach: (1000 * (performance.now() - startedAt)) / queries.length, lengths, complete };
    },
    free() {
      searcher.free();
      mesh.destroy();
    },
  };
}

class Searcher {
  private readonly query: recast.NavMeshQuery;
  private readonly reach: number[];
  private readonly found = new recast.Raw.UnsignedIntRef();
  private readonly nearest = new recast.Raw.Vec3();
  private readonly isOver = new recast.Raw.BoolRef();
  private readonly pointCount = new recast.Raw.IntRef();
  private readonly corridor = new recast.UnsignedIntArray();
  private readonly points = new recast.FloatArray();
  private readonly pointFlags = new recast.UnsignedCharArray();
  private readonly pointPolygons = new recast.UnsignedIntArray();

  /** `reach` is how far from a point to look for its polygon. */
  constructor(mesh: recast.NavMesh, reach: number) {
    this.query = new recast.NavMeshQuery(mesh, { maxNodes: MAX_NODES });
    this.reach = [reach, reach, reach];
    this.points.resize(3 * MAX_PATH_POLYGONS);
    for (const array of [this.corridor, this.pointFlags, this.pointPolygons]) array.resize(MAX_PATH_POLYGONS);
  }

  /** Whether the path is complete. */
  findPath(from: number[], to: number[]): boolean {
    const { query, corridor, points, pointFlags, pointPolygons, pointCount } = this;
    const filter = query.defaultFilter.raw;
    pointCount.value = 0;
    const start = this.polygonAt(from);
    const status = query.raw.findPath(start, this.polygonAt(to), from, to, filter, corridor.raw, MAX_PATH_POLYGONS);
    if (!recast.statusSucceed(status)) return false;
    query.raw.findStraightPath(
      from,
      to,
      corridor.raw,
      points.raw,
      pointFlags.raw,
      pointPolygons.raw,
      pointCount,
      MAX_PATH_POLYGONS,
      0,
    );
    return (status & (recast.Detour.DT_PARTIAL_RESULT | recast.Detour.DT_BUFFER_TOO_SMALL)) === 0;
  }

  pathLength(): number {
    const points = this.points.getHeapView();
    const end = 3 * this.pointCount.value;
    let length = 0;
    for (let at = 3; at < end; at += 3)
      length += lengthOf(points[at] - points[at - 3], points[at + 2] - points[at - 1]);
    return length;
  }

  free(): void {
    for (const raw of [this.found, this.nearest, this.isOver, this.pointCount]) recast.Raw.destroy(raw);
    for (const held of [this.corridor, this.points, this.pointFlags, this.pointPolygons, this.query]) held.destroy();
  }

  private polygonAt(point: number[]): number {
    const { query, reach, found, nearest, isOver } = this;
    query.raw.findNearestPoly(point, reach, query.defaultFilter.raw, found, nearest, isOver);
    return found.value;
  }
}

/** Detour builds a tile from whole numbers of steps. */
interface Lattice {
  /** In Detour's axes, with y up. */
  readonly least: readonly number[];
  readonly step: number;
}

function latticeOver({ vertices }: Surface): Lattice {
  const [xs, ys] = [0, 1].map((axis) => vertices.filter((_, at) => at % VECTOR_SIZE === axis).sort());
  const extent = Math.max(xs[xs.length - 1] - xs[0], ys[ys.length - 1] - ys[0]);
  return { least: [xs[0], 0, ys[0]], step: extent / STEPS_ACROSS };
}

function createTile(surface: Surface, lattice: Lattice): recast.UnsignedCharArray {
  const { vertices } = surface;
  if (surface.costs.length > MAX_POLYGONS || vertices.length / VECTOR_SIZE >= NO_INDEX) {
    throw new Error(`${surface.costs.length} polygons and their vertices do not fit one of Detour's tiles`);
  }
  const exact = Float32Array.from(vertices, (_, at) => [vertices[at], 0, vertices[at - 1]][at % VECTOR_SIZE]);
  const mesh = createPolyMesh(surface, exact, lattice);
  const params = new recast.NavMeshCreateParams();
  params.setPolyMeshCreateParams(mesh);
  params.setCellSize(lattice.step);
  params.setCellHeight(lattice.step);
  params.setWalkableClimb(lattice.step);
  params.setBuildBvTree(true);
  const { success, navMeshData } = recast.createNavMeshData(params);
  params.destroy();
  recast.freePolyMesh(mesh);
  if (!success) throw new Error('Detour could not build the tile');
  navMeshData.getHeapView().set(new Uint8Array(exact.buffer), TILE_HEADER_BYTES);
  return navMeshData;
}

function createPolyMesh(surface: Surface, vertices: Float32Array, { least, step }: Lattice): recast.RecastPolyMesh {
  const count = surface.costs.length;
  const mesh = recast.allocPolyMesh();
  Object.assign(mesh.raw, {
    nverts: vertices.length / 3,
    npolys: count,
    maxpolys: count,
    nvp: MAX_SIDES,
    cs: step,
    ch: step,
  });
  for (const [axis, value] of least.entries()) {
    mesh.raw.set_bmin(axis, value);
    mesh.raw.set_bmax(axis, value + STEPS_ACROSS * step);
  }
  const steps = Uint16Array.from(vertices, (value, at) => Math.round((value - least[at % 3]) / step));
  attach(mesh, POINTERS.vertices, steps);
  attach(mesh, POINTERS.polygons, clockwisePolygons(surface));
  attach(mesh, POINTERS.flags, new Uint16Array(count).fill(1));
  attach(mesh, POINTERS.areas, new Uint8Array(count));
  return mesh;
}

/** Six places for vertices and then six for neighbours, a polygon. */
function clockwisePolygons({ firstCorners, corners, neighbours, costs }: Surface): Uint16Array {
  const polygons = new Uint16Array(2 * MAX_SIDES * costs.length).fill(NO_INDEX);
  for (let polygon = 0; polygon < costs.length; polygon++) {
    const first = firstCorners[polygon];
    const sides = firstCorners[polygon + 1] - first;
    for (let side = 0; side < sides; side++) {
      const at = 2 * MAX_SIDES * polygon + side;
      const neighbour = neighbours[first + sides - 1 - side];
      polygons[at] = corners[first + ((sides - side) % sides)];
      if (neighbour !== NO_NEIGHBOUR) polygons[at + MAX_SIDES] = neighbour;
    }
  }
  return polygons;
}

/** The mesh frees the copy. */
function attach(mesh: recast.RecastPolyMesh, word: number, values: Uint16Array | Uint8Array): void {
  const { Module } = recast.Raw;
  const pointer = Module._malloc(values.byteLength);
  Module.HEAPU8.set(new Uint8Array(values.buffer), pointer);
  Module.HEAPU32[Module.getPointer(mesh.raw) / Uint32Array.BYTES_PER_ELEMENT + word] = pointer;
}
