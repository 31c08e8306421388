// Finds faces that are wound the wrong way, as opposed to the undersides of solids and the ceilings of rooms.
import { DisjointSets } from '../../core/disjoint-sets.js';
import { cornersOf, frontOf, type Level } from './level.js';

/** Triangles that are joined by their edges and agree in their winding. Areas are as seen from above. */
export interface Patch {
  upArea: number;
  downArea: number;
  /** The signed volume under its faces, which is negative for a solid that is inside out. */
  volume: number;
  lowest: number;
  /** It shares an edge with a face that points up and is wound the other way. */
  continuesFloor: boolean;
}

/** By triangle. */
export function findPatches(level: Level): Patch[] {
  const upAreas = Float64Array.from(level.costs, (_, triangle) => frontOf(level, triangle)[2] / 2);
  const sets = new DisjointSets(upAreas.length);
  const besideFloors: number[] = [];
  for (const { triangles, isOneWay } of sharedEdges(level)) {
    if (!isOneWay) for (const triangle of triangles) sets.join(triangles[0], triangle);
    else if (triangles.some((triangle) => upAreas[triangle] > 0))
      for (const triangle of triangles) besideFloors.push(triangle);
  }
  const { labels, count } = sets.label();
  const patches = Array.from(
    { length: count },
    (): Patch => ({ upArea: 0, downArea: 0, volume: 0, lowest: Infinity, continuesFloor: false }),
  );
  for (const [triangle, area] of upAreas.entries()) {
    const patch = patches[labels[triangle]];
    const [first, second, third] = cornersOf(level, triangle).map(([, , height]) => height);
    patch[area > 0 ? 'upArea' : 'downArea'] += Math.abs(area);
    patch.volume += (area * (first + second + third)) / 3;
    patch.lowest = Math.min(patch.lowest, first, second, third);
  }
  for (const triangle of besideFloors) patches[labels[triangle]].continuesFloor = true;
  return Array.from(labels, (label) => patches[label]);
}

/** A solid or a room has as much area that faces up as down. One that is inside out is too low to be a room. */
export function isFlipped({ upArea, downArea, volume, lowest }: Patch, bodyHeight: number): boolean {
  if (downArea > 2 * upArea) return true;
  const headroom = (lowest * (upArea - downArea) - volume) / downArea;
  return upArea < 2 * downArea && headroom > bodyHeight / 1000 && headroom < bodyHeight;
}

/** Turns the flipped floors among the double-sided triangles face up. */
export function turnFloorsUp(level: Level, doubleSided: Uint8Array): void {
  if (!doubleSided.includes(1)) return;
  for (const [triangle, patch] of findPatches(level).entries()) {
    if (doubleSided[triangle] && isFlipped(patch, level.settings.bodyHeight) && frontOf(level, triangle)[2] < 0)
      level.triangles.subarray(3 * triangle, 3 * triangle + 3).reverse();
  }
}

/** The triangles round each edge that has several, and whether all of them run along it in one direction. */
function* sharedEdges(level: Level): Generator<{ triangles: number[]; isOneWay: boolean }> {
  const points = pointsOfVertices(level.vertices);
  const starts = level.triangles.map((vertex) => points[vertex]);
  const ends = starts.map((_, corner) => starts[corner % 3 === 2 ? corner - 2 : corner + 1]);
  const keys = Float64Array.from(
    starts,
    (start, corner) => Math.min(start, ends[corner]) * points.length + Math.max(start, ends[corner]),
  );
  const order = starts.map((_, corner) => corner).sort((first, second) => keys[first] - keys[second]);
  for (let begin = 0, end = 1; begin < order.length; begin = end++) {
    while (end < order.length && keys[order[end]] === keys[order[begin]]) end++;
    if (end - begin === 1) continue;
    const corners = Array.from(order.subarray(begin, end));
    yield {
      triangles: corners.map((corner) => Math.floor(corner / 3)),
      isOneWay: corners.every((corner) => starts[corner] === starts[corners[0]]),
    };
  }
}

/** By vertex, one number for all those at its position, since exporters repeat a vertex for each normal. */
function pointsOfVertices(vertices: Float64Array): Int32Array {
  const compare = (first: number, second: number): number =>
    vertices[3 * first] - vertices[3 * second] ||
    vertices[3 * first + 1] - vertices[3 * second + 1] ||
    vertices[3 * first + 2] - vertices[3 * second + 2];
  const points = new Int32Array(vertices.length / 3).map((_, vertex) => vertex);
  const order = points.toSorted(compare);
  for (let at = 1; at < order.length; at++)
    if (compare(order[at - 1], order[at]) === 0) points[order[at]] = points[order[at - 1]];
  return points;
}
