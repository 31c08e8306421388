// Finds faces that are wound the wrong way, as opposed to the undersides of solids and the ceilings of rooms.
import { DisjointSets } from '../../core/disjoint-sets.js';
import { heightOf } from '../../nav/surface/shape.js';
import { VECTOR_SIZE } from '../../nav/vector.js';
import { frontOf, type Level } from './level.js';
import { PositionTable } from './position-table.js';

/** Triangles that are joined by their edges and agree in their winding. Areas are as seen from above. */
export interface Shell {
  upArea: number;
  downArea: number;
  /** The signed volume under its faces, which is negative for a solid that is inside out. */
  volume: number;
  lowest: number;
  /** It shares an edge with a face that points up and is wound the other way. */
  continuesFloor: boolean;
}

/** `labels` gives each triangle's shell. There are none if no face points down, since none is flipped then. */
export function findShells(level: Level): { shells: Shell[]; labels: Int32Array } {
  const upAreas = new Float64Array(level.costs.length).map((_, triangle) => frontOf(level, triangle)[2] / 2);
  if (!upAreas.some((area) => area < 0)) return { shells: [], labels: new Int32Array(0) };
  const sets = new DisjointSets(upAreas.length);
  const besideFloors: number[] = [];
  visitSharedEdges(level, (triangles, isOneWay) => {
    if (!isOneWay) for (const triangle of triangles) sets.join(triangles[0], triangle);
    else if (triangles.some((triangle) => upAreas[triangle] > 0))
      for (const triangle of triangles) besideFloors.push(triangle);
  });
  const { labels, count } = sets.label();
  const shells = Array.from(
    { length: count },
    (): Shell => ({ upArea: 0, downArea: 0, volume: 0, lowest: Infinity, continuesFloor: false }),
  );
  const heightAt = (corner: number): number => heightOf(level.vertices, level.triangles[corner]);
  for (let triangle = 0; triangle < upAreas.length; triangle++) {
    const [shell, area] = [shells[labels[triangle]], upAreas[triangle]];
    const [first, second, third] = [heightAt(3 * triangle), heightAt(3 * triangle + 1), heightAt(3 * triangle + 2)];
    if (area > 0) shell.upArea += area;
    else shell.downArea -= area;
    shell.volume += (area * (first + second + third)) / 3;
    shell.lowest = Math.min(shell.lowest, first, second, third);
  }
  for (const triangle of besideFloors) shells[labels[triangle]].continuesFloor = true;
  return { shells, labels };
}

/** A solid or a room has as much area that faces up as down. One that is inside out is too low to be a room. */
export function isFlipped({ upArea, downArea, volume, lowest }: Shell, bodyHeight: number): boolean {
  if (downArea > 2 * upArea) return true;
  const headroom = (lowest * (upArea - downArea) - volume) / downArea;
  return upArea < 2 * downArea && headroom > bodyHeight / 1000 && headroom < bodyHeight;
}

/** Turns the flipped floors among the double-sided triangles face up. */
export function turnFloorsUp(level: Level, doubleSided: Uint8Array): void {
  if (!doubleSided.includes(1)) return;
  const { shells, labels } = findShells(level);
  for (let triangle = 0; triangle < labels.length; triangle++) {
    if (
      doubleSided[triangle] &&
      isFlipped(shells[labels[triangle]], level.settings.bodyHeight) &&
      frontOf(level, triangle)[2] < 0
    )
      level.triangles.subarray(3 * triangle, 3 * triangle + 3).reverse();
  }
}

/** Gives the triangles round each edge that has several, and whether all of them run along it in one direction. */
function visitSharedEdges(level: Level, visit: (triangles: number[], isOneWay: boolean) => void): void {
  const points = pointsOfVertices(level.vertices);
  const starts = level.triangles.map((vertex) => points[vertex]);
  const endOf = (corner: number): number => starts[corner % 3 === 2 ? corner - 2 : corner + 1];
  const lesserOf = (corner: number): number => Math.min(starts[corner], endOf(corner));
  const greaterOf = (corner: number): number => Math.max(starts[corner], endOf(corner));
  // Two counting sorts put the corners of one edge side by side.
  const byGreater = sortedBy(
    starts.map((_, corner) => corner),
    greaterOf,
    points.length,
  );
  const order = sortedBy(byGreater, lesserOf, points.length);
  for (let begin = 0, end = 1; begin < order.length; begin = end++) {
    const first = order[begin];
    const triangles = [Math.floor(first / 3)];
    let isOneWay = true;
    for (
      ;
      end < order.length && lesserOf(order[end]) === lesserOf(first) && greaterOf(order[end]) === greaterOf(first);
      end++
    ) {
      triangles.push(Math.floor(order[end] / 3));
      isOneWay &&= starts[order[end]] === starts[first];
    }
    if (triangles.length > 1) visit(triangles, isOneWay);
  }
}

/** Items with the same key keep their order. */
function sortedBy(items: Int32Array, keyOf: (item: number) => number, keyCount: number): Int32Array {
  const [nextFree, sorted] = [new Int32Array(keyCount + 1), new Int32Array(items.length)];
  for (let at = 0; at < items.length; at++) nextFree[keyOf(items[at]) + 1]++;
  for (let key = 1; key < keyCount; key++) nextFree[key] += nextFree[key - 1];
  for (let at = 0; at < items.length; at++) sorted[nextFree[keyOf(items[at])]++] = items[at];
  return sorted;
}

/** By vertex, one number for all those at its position, since exporters repeat a vertex for each normal. */
function pointsOfVertices(vertices: Float64Array): Int32Array {
  const positions = new PositionTable(vertices, vertices.length / VECTOR_SIZE);
  return new Int32Array(vertices.length / VECTOR_SIZE).map((_, vertex) => positions.firstAt(vertex));
}
