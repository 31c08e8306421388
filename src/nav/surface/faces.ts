// From a soup's faces to counter-clockwise rings of welded vertices, and from those to convex, flat pieces.
import type { DisjointSets } from '../../core/disjoint-sets.js';
import type { Soup } from '../mesh/soup.js';
import { ringOf } from './draft-mesh.js';
import type { Fault, MeshWarnings } from './mesh-warnings.js';
import { splitRing } from './rings.js';
import { isConvexRing, Plane, STRAIGHT_TOLERANCE, widthOf } from './shape.js';
import { weldedRing } from './weld.js';

/** Rise over run, about 89.5 degrees: a wall, give or take an exporter's rounding. */
const VERTICAL_SLOPE = 100;
/** A face thinner than this share of the weld tolerance is dropped. Its neighbours then join as at any seam. */
const SLIVER_SHARE = 0.05;
/** Any odd mix of bits will do; these are the golden ratio's. */
const SCRAMBLING_BITS = 0x9e3779b1;

export interface Face {
  readonly ring: number[];
  /** Its index in the soup. */
  readonly source: number;
}

/** What the steps of building one surface share. */
export interface BuildContext {
  readonly soup: Soup;
  readonly weld: number;
  readonly welds: DisjointSets;
  readonly warnings: MeshWarnings;
  reliefOf(source: number): Float64Array | undefined;
}

/** `minority` lists the faces that were wound against most of the others. */
export function cleanFaces(context: BuildContext): { faces: Face[]; minority: Face[] } {
  const { soup, welds, warnings } = context;
  const faces: Face[] = [];
  const [clockwise, counterClockwise]: Face[][] = [[], []];
  const isRepeat = repeatFinder();
  for (let source = 0; source < soup.firstCorners.length - 1; source++) {
    const face = { ring: weldedRing(ringOf(soup, source), welds), source };
    const plane = new Plane(soup.vertices, face.ring);
    if (plane.area < 0) face.ring.reverse();
    const fault = faultOf(face, plane, context) ?? (isRepeat(face.ring) ? 'repeated' : undefined);
    if (fault) {
      warnings.add(fault, () => soup.locationOf(source));
    } else {
      faces.push(face);
      (plane.area < 0 ? clockwise : counterClockwise).push(face);
    }
  }
  return { faces, minority: clockwise.length <= counterClockwise.length ? clockwise : counterClockwise };
}

function faultOf({ ring, source }: Face, plane: Plane, { soup, weld, reliefOf }: BuildContext): Fault | undefined {
  if (ring.length < 3) return 'degenerate';
  // A face with relief takes its slope from that, whatever its corners say.
  const isSteep = Math.abs(plane.slopeX) > VERTICAL_SLOPE || Math.abs(plane.slopeY) > VERTICAL_SLOPE;
  if (isSteep && !reliefOf(source)) return 'vertical';
  return widthOf(soup.vertices, ring, plane.area) < SLIVER_SHARE * weld ? 'degenerate' : undefined;
}

/** Double-sided exports give every face twice. */
function repeatFinder(): (ring: number[]) => boolean {
  const byHash = new Map<number, number[][]>();
  return (ring) => {
    // A sum, so that it is the same from whichever corner the ring starts.
    const hash = ring.reduce((sum, vertex) => (sum + Math.imul(vertex, vertex ^ SCRAMBLING_BITS)) | 0, 0);
    const alike = byHash.get(hash) ?? [];
    if (alike.some((other) => isSameRing(ring, other))) return true;
    byHash.set(hash, [...alike, ring]);
    return false;
  };
}

function isSameRing(ring: readonly number[], other: readonly number[]): boolean {
  const shift = other.indexOf(ring[0]);
  return ring.length === other.length && ring.every((vertex, index) => vertex === other[(index + shift) % ring.length]);
}

/** The face itself if it is convex and flat, and otherwise its triangles. */
export function convexPieces(face: Face, { soup, warnings, reliefOf }: BuildContext): Face[] {
  const { ring, source } = face;
  const { vertices } = soup;
  const isFlat = ring.length === 3 || reliefOf(source) || new Plane(vertices, ring).holds(ring);
  if (isFlat && isConvexRing(vertices, ring)) return [face];
  const triangles = splitRing(vertices, ring);
  if ('tangledAt' in triangles) {
    warnings.add('tangled', () => soup.locationOf(source));
    return [];
  }
  return triangles
    .filter((piece) => widthOf(vertices, piece, new Plane(vertices, piece).area) > STRAIGHT_TOLERANCE)
    .map((piece) => ({ ring: piece, source }));
}
