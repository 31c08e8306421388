// One of Detour's tiles, as it lies in memory. It is read here and not by Detour, which trusts every count and index.
import { CallError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import { distanceBetween, type Triple } from '../face-geometry.js';
import type { Connection } from '../imported-navmesh.js';
import { Bytes } from './bytes.js';

export const TILE_SIGNATURE = 'DNAV';
/** What Detour is built with, and all that its files can have. */
export const DEFAULT_MAX_CORNERS = 6;

export interface Polygon {
  readonly area: number;
  /** A bit for each kind of body that may enter it. */
  readonly flags: number;
  readonly isConnection: boolean;
}

/** The sizes of the structures that are the same in every build. */
const BYTES = { header: 100, vertex: 12, triangle: 4, connection: 36 };
/** With 32-bit references, and with 64. */
const LINK_BYTES = [12, 16];

/** By version: Detour's own, and the three of recast4j and DotRecast, which save no links and no padding. */
const LAYOUTS = new Map([
  [7, { firstLink: 4, links: LINK_BYTES, detail: 12, treeNode: 16 }],
  [0x8807, { firstLink: 4, links: [0], detail: 10, treeNode: 16 }],
  [0x8808, { firstLink: 0, links: [0], detail: 10, treeNode: 16 }],
  [0x8809, { firstLink: 0, links: [0], detail: 10, treeNode: 28 }],
]);

/** Where fields lie. */
const HEADER = {
  version: 4,
  polygons: 24,
  vertices: 28,
  links: 32,
  details: 36,
  detailVertices: 40,
  detailTriangles: 44,
  treeNodes: 48,
  connections: 52,
  climb: 68,
};
/** From the end of a polygon, which starts with a vertex and a neighbour of two bytes each for every corner. */
const POLYGON_TAIL = { flags: 0, cornerCount: 2, areaAndType: 3, size: 4 };
const DETAIL = { firstVertex: 0, firstTriangle: 4, triangleCount: 9 };
const CONNECTION = { from: 0, to: 12, radius: 24, polygon: 28, flags: 30 };
const AREA_BITS = 6;
const TWO_WAY = 1;

/** Where an array lies in a tile. */
interface Span {
  readonly at: number;
  readonly count: number;
  readonly itemBytes: number;
}

type ArrayName = Exclude<keyof typeof HEADER, 'version' | 'climb'>;

export function detourFault(part: string, detail: string): CallError {
  return new CallError('badMap', `Detour ${part}: ${detail}`);
}

export class Tile {
  readonly name: string;
  readonly climb: number;
  private readonly bytes: Bytes;
  private readonly maxCorners: number;
  private readonly arrays: Record<ArrayName, Span>;

  constructor(data: Uint8Array, name: string, maxCorners = DEFAULT_MAX_CORNERS) {
    const bytes = Bytes.signed(data, TILE_SIGNATURE);
    if (!bytes) throw detourFault(name, "it does not start as Detour's tiles do");
    if (data.length < BYTES.header) throw detourFault(name, 'it is cut short');
    [this.name, this.bytes, this.maxCorners] = [name, bytes, maxCorners];
    this.arrays = this.findArrays();
    this.climb = bytes.float(HEADER.climb);
    if (!(this.climb >= 0 && this.climb <= LIMITS.coordinate)) throw detourFault(name, `its climb is ${this.climb}`);
  }

  get polygonCount(): number {
    return this.arrays.polygons.count;
  }

  polygon(polygon: number): Polygon {
    const tail = this.tailOf(polygon);
    const areaAndType = this.bytes.uint8(tail + POLYGON_TAIL.areaAndType);
    return {
      area: areaAndType & ((1 << AREA_BITS) - 1),
      flags: this.bytes.uint16(tail + POLYGON_TAIL.flags),
      isConnection: areaAndType >> AREA_BITS !== 0,
    };
  }

  corners(polygon: number): Triple[] {
    const tail = this.tailOf(polygon);
    const length = this.bytes.uint8(tail + POLYGON_TAIL.cornerCount);
    if (length < 3 || length > this.maxCorners)
      throw detourFault(this.name, `polygon ${polygon} has ${length} corners`);
    const first = tail - 4 * this.maxCorners;
    return Array.from({ length }, (_, corner) =>
      this.point(this.item('vertices', this.bytes.uint16(first + 2 * corner))),
    );
  }

  /** Three points a triangle. Its indexes count through the polygon's corners first, and then the detail's own vertices. */
  detail(polygon: number, corners: readonly Triple[]): Triple[] {
    const { bytes } = this;
    const record = this.item('details', polygon);
    const firstVertex = bytes.uint32(record + DETAIL.firstVertex) - corners.length;
    const firstTriangle = bytes.uint32(record + DETAIL.firstTriangle);
    const points: Triple[] = [];
    for (let triangle = 0; triangle < bytes.uint8(record + DETAIL.triangleCount); triangle++) {
      const at = this.item('detailTriangles', firstTriangle + triangle);
      for (let corner = 0; corner < 3; corner++) {
        const index = bytes.uint8(at + corner);
        points.push(corners[index] ?? this.point(this.item('detailVertices', firstVertex + index)));
      }
    }
    return points;
  }

  /** Those that Detour could take: it never enters one whose polygon has no flags. */
  connections(): Connection[] {
    const { bytes } = this;
    const connections: Connection[] = [];
    for (let index = 0; index < this.arrays.connections.count; index++) {
      const at = this.item('connections', index);
      if (this.polygon(bytes.uint16(at + CONNECTION.polygon)).flags === 0) continue;
      const [from, to] = [this.point(at + CONNECTION.from), this.point(at + CONNECTION.to)];
      const reach = bytes.float(at + CONNECTION.radius);
      if (!(reach >= 0 && reach <= LIMITS.coordinate))
        throw detourFault(this.name, `connection ${index} has the radius ${reach}`);
      const twoWay = (bytes.uint8(at + CONNECTION.flags) & TWO_WAY) !== 0;
      // Detour looks one climb beyond a polygon's bounds, and the ground may lie as much again within those.
      const rise = 2 * this.climb;
      const name = `${this.name}, connection ${index}`;
      connections.push({ name, from, to, twoWay, reach, rise, cost: distanceBetween(from, to) });
    }
    return connections;
  }

  /** A tile does not say how wide its references are, but only one width adds up to its size. */
  private findArrays(): Record<ArrayName, Span> {
    const { bytes, name } = this;
    const version = bytes.uint32(HEADER.version);
    const layout = LAYOUTS.get(version);
    if (!layout) throw detourFault(name, `it has version ${version}, and only 7 and those of recast4j can be read`);
    const ends: number[] = [];
    for (const linkBytes of layout.links) {
      let end = BYTES.header;
      const next = (array: ArrayName, itemBytes: number): Span => {
        const span = { at: end, count: bytes.uint32(HEADER[array]), itemBytes };
        end += span.count * itemBytes;
        return span;
      };
      const arrays = {
        vertices: next('vertices', BYTES.vertex),
        polygons: next('polygons', layout.firstLink + 4 * this.maxCorners + POLYGON_TAIL.size),
        links: next('links', linkBytes),
        details: next('details', layout.detail),
        detailVertices: next('detailVertices', BYTES.vertex),
        detailTriangles: next('detailTriangles', BYTES.triangle),
        treeNodes: next('treeNodes', layout.treeNode),
        connections: next('connections', BYTES.connection),
      };
      if (end === bytes.length) return arrays;
      ends.push(end);
    }
    throw detourFault(
      name,
      `it has ${bytes.length} bytes, and its counts add up to ${ends.join(' or ')}. It is damaged, or from a Detour with other structures, as Unreal's is`,
    );
  }

  private tailOf(polygon: number): number {
    return this.item('polygons', polygon) + this.arrays.polygons.itemBytes - POLYGON_TAIL.size;
  }

  private item(array: ArrayName, index: number): number {
    const { at, count, itemBytes } = this.arrays[array];
    if (index >= count) throw detourFault(this.name, `it refers to item ${index} of its ${count} ${array}`);
    return at + index * itemBytes;
  }

  private point(at: number): Triple {
    const point: Triple = [this.bytes.float(at), this.bytes.float(at + 4), this.bytes.float(at + 8)];
    if (point.every((value) => Math.abs(value) <= LIMITS.coordinate)) return point;
    throw detourFault(this.name, `it has a vertex at (${point.join(', ')})`);
  }
}
