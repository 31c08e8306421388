// From loose faces to a surface of convex polygons that know their neighbours.
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Soup } from '../mesh/soup.js';
import { RELIEF_TRIANGLE_SIZE, type Surface } from '../mesh/surface.js';
import { gatherAreas } from './areas.js';
import { type DraftMesh, ownersOf, type PolygonStyle, packRings, successorsOf } from './draft-mesh.js';
import { type BuildContext, cleanFaces, convexPieces, type Face } from './faces.js';
import { MAX_PORTALS, mergePolygons } from './merge.js';
import { MeshWarnings, NOTHING_WALKABLE } from './mesh-warnings.js';
import { packSurface } from './pack.js';
import { joinSeams } from './seams.js';
import { mapPointOf } from './shape.js';
import { fatTriangles, splitPolygons } from './split.js';
import { edgeKey, type IsBarrier, pairEdges } from './twins.js';
import { weldVertices } from './weld.js';

/** If merging leaves less than this share of the vertices, the faces were tiles of larger floors, worth cutting afresh. */
const TILED_SHARE = 0.9;

export interface SurfaceOptions {
  /** Vertices and edges this near each other are joined. */
  readonly weld: number;
  readonly polygons: PolygonStyle;
  /** By face. */
  readonly costs: Uint8Array;
  readonly types: Uint8Array;
  /** By face. One that has relief may be warped, and is never merged with another. */
  readonly relief?: Pick<Surface, 'firstRelief' | 'relief'>;
  /** Edges that overlap from above join if their heights differ by at most this. */
  readonly climb?: number;
  /** By corner: 1 where the edge to the next corner is a wall, even with a face behind it. */
  readonly barriers?: Uint8Array;
  /** On a flat map a face has no underside, so none is reported as flipped. */
  readonly flat?: boolean;
  /** A position in the game's coordinates, for a warning. */
  describe(x: number, y: number, height: number): string;
}

export interface BuiltSurface {
  surface: Surface;
  warnings: string[];
}

export function buildSurface(soup: Soup, options: SurfaceOptions): BuiltSurface {
  checkCornerCount(soup.corners.length);
  const context = createContext(soup, options);
  const { faces, minority } = cleanFaces(context);
  const joined = joinSeams(faces, context, options.climb ?? 0, barriersOf(context, options));
  const pieces = joined.flatMap((face) => convexPieces(face, context));
  if (!options.flat) reportFlipped(minority, pieces, context);
  const draft = gatherAreas(connect(pieces, context, options), (first, second) =>
    mayMerge(pieces[first].source, pieces[second].source, context, options),
  );
  const warnings = [...context.warnings.toWarnings(), ...(pieces.length === 0 ? [NOTHING_WALKABLE] : [])];
  return { surface: packSurface(reshape(draft, options.polygons)), warnings };
}

export function checkCornerCount(count: number): void {
  if (count <= LIMITS.meshCorners) return;
  throw new CallError(
    'tooLarge',
    `the navmesh's polygons have more corners than the limit meshCorners of ${LIMITS.meshCorners}`,
  );
}

function createContext(soup: Soup, { weld, relief: given }: SurfaceOptions): BuildContext {
  const reliefOf = (face: number): Float64Array | undefined => {
    if (!given || given.firstRelief[face] === given.firstRelief[face + 1]) return undefined;
    const { firstRelief, relief } = given;
    return relief.subarray(RELIEF_TRIANGLE_SIZE * firstRelief[face], RELIEF_TRIANGLE_SIZE * firstRelief[face + 1]);
  };
  return { soup, weld, welds: weldVertices(soup.vertices, weld), warnings: new MeshWarnings(), reliefOf };
}

/** Over the vertices as they are welded so far. */
function barriersOf({ soup, welds }: BuildContext, { barriers }: SurfaceOptions): IsBarrier {
  if (!barriers) return () => false;
  const keyOf = (from: number, to: number): number => edgeKey(soup.vertices, Math.min(from, to), Math.max(from, to));
  const keys = new Set<number>();
  successorsOf(soup).forEach((next, corner) => {
    if (barriers[corner]) keys.add(keyOf(welds.find(soup.corners[corner]), welds.find(soup.corners[next])));
  });
  return (from, to) => keys.has(keyOf(from, to));
}

function reportFlipped(minority: readonly Face[], pieces: readonly Face[], { soup, warnings }: BuildContext): void {
  const kept = new Set(pieces.map(({ source }) => source));
  for (const { source } of minority) if (kept.has(source)) warnings.add('flipped', () => soup.locationOf(source));
}

function connect(pieces: readonly Face[], context: BuildContext, options: SurfaceOptions): DraftMesh {
  const { soup, warnings, reliefOf } = context;
  const { costs, types, describe } = options;
  const rings = packRings(pieces.map(({ ring }) => ring));
  const { twins, outranked } = pairEdges(soup.vertices, rings, barriersOf(context, options));
  const owners = ownersOf(rings);
  for (const edge of outranked) {
    const { source } = pieces[owners[edge]];
    warnings.add(
      'contested',
      () => `${soup.locationOf(source)} at ${describe(...mapPointOf(soup.vertices, rings.corners[edge]))}`,
    );
  }
  const areas = pieces.map(({ source }) => ({ cost: costs[source], type: types[source], relief: reliefOf(source) }));
  return { vertices: soup.vertices, ...rings, twins, areas };
}

function mayMerge(
  first: number,
  second: number,
  { reliefOf }: BuildContext,
  { costs, types }: SurfaceOptions,
): boolean {
  if (first === second) return true;
  if (reliefOf(first) || reliefOf(second)) return false;
  return costs[first] === costs[second] && types[first] === types[second];
}

function reshape(draft: DraftMesh, polygons: PolygonStyle): DraftMesh {
  if (polygons === 'triangles') return fatTriangles(draft);
  const coarse = mergePolygons(draft, 'unbounded');
  const isTiled = new Set(coarse.corners).size < TILED_SHARE * new Set(draft.corners).size;
  if (isTiled) return mergePolygons(fatTriangles(coarse), 'bounded');
  // Polygons that someone has merged with care are better than merging their triangles again would make them.
  const isTriangles = draft.corners.length === 3 * draft.areas.length;
  return mergePolygons(isTriangles ? fatTriangles(draft) : splitPolygons(draft, MAX_PORTALS), 'bounded');
}
