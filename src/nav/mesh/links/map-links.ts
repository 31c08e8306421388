// A map's own links, listed by the polygons that their ends lie on. A search meets only those of the polygons it crosses.
import { sharedArray } from '../../../core/arrays.js';
import { FIRST_MAP_LINK, LINK_KINDS, type Link, MAP_LINKS_PER_SIZE, passageOf } from '../../obstacles/link.js';
import { DEFAULT_SNAP } from '../../terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../vector.js';
import { MAX_LANDMARKS, NO_PIECE, PIECE_POLYGON, type Pieces } from '../block.js';
import { nearestGround } from '../find-ground.js';
import type { MeshLayer } from '../layer.js';
import { SURFACE_LINK } from '../surface.js';

const NO_END = -1;
/** Every bit, since a map's link is for each class that has ground at both its ends. */
const ALL_CLASSES = -1;

/** All its arrays are shared, and are by end unless they say otherwise. Each link has two ends. */
export interface MapLinks {
  readonly firstId: number;
  /** Where each polygon's ends start and, after the last, where they end. */
  readonly firstEnds: Int32Array;
  /** Packed, and on the ground. */
  readonly positions: Float64Array;
  readonly polygons: Int32Array;
  readonly farEnds: Int32Array;
  /** Of going to the far end. It is Infinity at the exit of a one-way link. */
  readonly costs: Float64Array;
  /** The link's row in the surface. */
  readonly rows: Int32Array;
  /** To each landmark, as an exit has them. */
  readonly distances: Uint16Array;
  /** By row: the end that it is from, or `NO_END` if the layer has no ground for it. */
  readonly fromEnds: Int32Array;
  /** By row. */
  readonly kinds: Uint8Array;
  readonly lifts: Float64Array;
}

export function indexLinks(layer: MeshLayer, bare: Pieces, given: Float64Array, sizeClass: number): MapLinks {
  const rowCount = given.length / SURFACE_LINK.size;
  const { pieces, positions } = snapEnds(layer, bare, given);
  const firstEnds = sharedArray(Int32Array, layer.costs.length + 1);
  for (const piece of pieces) if (piece !== NO_PIECE) firstEnds[bare.words[piece + PIECE_POLYGON] + 1]++;
  for (let polygon = 1; polygon < firstEnds.length; polygon++) firstEnds[polygon] += firstEnds[polygon - 1];
  const count = firstEnds[layer.costs.length];
  const links: MapLinks = {
    firstId: FIRST_MAP_LINK + sizeClass * MAP_LINKS_PER_SIZE,
    firstEnds,
    positions: sharedArray(Float64Array, count * VECTOR_SIZE),
    polygons: sharedArray(Int32Array, count),
    farEnds: sharedArray(Int32Array, count),
    costs: sharedArray(Float64Array, count),
    rows: sharedArray(Int32Array, count),
    distances: sharedArray(Uint16Array, count * MAX_LANDMARKS),
    fromEnds: sharedArray(Int32Array, rowCount).fill(NO_END),
    kinds: sharedArray(Uint8Array, rowCount),
    lifts: sharedArray(Float64Array, rowCount),
  };
  const nextEnds = firstEnds.slice();
  const [from, to] = [new Vector3(), new Vector3()];
  const place = (row: number, piece: number, position: Vector3): number => {
    const polygon = bare.words[piece + PIECE_POLYGON];
    const end = nextEnds[polygon]++;
    position.write(links.positions, end * VECTOR_SIZE);
    links.polygons[end] = polygon;
    links.rows[end] = row;
    return end;
  };
  for (let row = 0; row < rowCount; row++) {
    const [fromPiece, toPiece, at] = [pieces[2 * row], pieces[2 * row + 1], row * SURFACE_LINK.size];
    if (fromPiece === NO_PIECE) continue;
    const fromEnd = place(row, fromPiece, from.read(positions, 2 * row * VECTOR_SIZE));
    const toEnd = place(row, toPiece, to.read(positions, (2 * row + 1) * VECTOR_SIZE));
    const length = from.distanceTo(to);
    const walking = length * Math.max(bare.costOf(fromPiece), bare.costOf(toPiece));
    // A cheaper link would make the straight distance no bound on a path's cost, for every search on the map.
    const cost = Math.max(given[at + SURFACE_LINK.cost] || walking, length * layer.cheapestCost);
    links.farEnds[fromEnd] = toEnd;
    links.farEnds[toEnd] = fromEnd;
    links.costs[fromEnd] = cost;
    links.costs[toEnd] = given[at + SURFACE_LINK.twoWay] ? cost : Infinity;
    links.fromEnds[row] = fromEnd;
    links.kinds[row] = given[at + SURFACE_LINK.kind];
    links.lifts[row] = given[at + SURFACE_LINK.lift];
  }
  return links;
}

/** Two for each row. Neither has a piece unless both have, and they lie apart. */
function snapEnds(
  layer: MeshLayer,
  bare: Pieces,
  given: Float64Array,
): { pieces: Int32Array; positions: Float64Array } {
  const pieces = new Int32Array((2 * given.length) / SURFACE_LINK.size).fill(NO_PIECE);
  const positions = new Float64Array(pieces.length * VECTOR_SIZE);
  const [point, from, to] = [new Vector3(), new Vector3(), new Vector3()];
  const snap = (at: number, out: Vector3): number => snapEnd(layer, bare, point.read(given, at), out);
  for (let [at, end] = [0, 0]; at < given.length; at += SURFACE_LINK.size, end += 2) {
    const [fromPiece, toPiece] = [snap(at + SURFACE_LINK.from, from), snap(at + SURFACE_LINK.to, to)];
    if (fromPiece === NO_PIECE || toPiece === NO_PIECE || from.distanceTo(to) === 0) continue;
    pieces[end] = fromPiece;
    pieces[end + 1] = toPiece;
    from.write(positions, end * VECTOR_SIZE);
    to.write(positions, (end + 1) * VECTOR_SIZE);
  }
  return { pieces, positions };
}

/** An end may lie by a wall, from which the ground of a wide body keeps its distance. Returns the piece. */
export function snapEnd(layer: MeshLayer, bare: Pieces, point: Vector3, out: Vector3): number {
  return nearestGround(layer, bare, point, DEFAULT_SNAP + Math.SQRT2 * layer.growth, undefined, out);
}

export function readEnd({ positions }: MapLinks, end: number, out: Vector3): Vector3 {
  return out.read(positions, end * VECTOR_SIZE);
}

/** The passage that starts at an end. */
export function passageFrom({ firstId, rows, fromEnds }: MapLinks, end: number): number {
  return passageOf(firstId + rows[end], fromEnds[rows[end]] !== end);
}

export function mapLinkOf(links: MapLinks, id: number): Link | undefined {
  const row = id - links.firstId;
  const fromEnd = links.fromEnds[row] ?? NO_END;
  if (fromEnd === NO_END) return undefined;
  const toEnd = links.farEnds[fromEnd];
  return {
    id,
    kind: LINK_KINDS[links.kinds[row]],
    from: readEnd(links, fromEnd, new Vector3()).toTuple(),
    to: readEnd(links, toEnd, new Vector3()).toTuple(),
    twoWay: links.costs[toEnd] < Infinity,
    cost: links.costs[fromEnd],
    lift: links.lifts[row] || undefined,
    classes: ALL_CLASSES,
  };
}
