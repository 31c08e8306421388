import { incircle, orient2d } from 'robust-predicates';
import { NO_TWIN } from './draft-mesh.js';
import { xOf, yOf } from './shape.js';

export const nextEdge = (edge: number): number => (edge % 3 === 2 ? edge - 2 : edge + 1);
export const previousEdge = (edge: number): number => (edge % 3 === 0 ? edge + 2 : edge - 1);
export const triangleOf = (edge: number): number => Math.floor(edge / 3);

/** Counter-clockwise triangles whose edges can be flipped. Triangle t has edges 3t to 3t + 2, each leaving its corner. */
export class Triangulation {
  readonly vertices: Float64Array;
  readonly corners: Int32Array;
  readonly twins: Int32Array;
  /** By edge: any number but 0 marks a border, which is never flipped. */
  readonly borders: Int32Array;

  constructor(vertices: Float64Array, corners: Int32Array, twins: Int32Array) {
    this.vertices = vertices;
    this.corners = corners;
    this.twins = twins;
    this.borders = new Int32Array(corners.length);
  }

  /** Exactly: 1 where `vertex` lies left of the line, -1 where right, and 0 on it. */
  sideOf(from: number, to: number, vertex: number): number {
    const { vertices: at } = this;
    // The library's y points down.
    return -Math.sign(
      orient2d(xOf(at, from), yOf(at, from), xOf(at, to), yOf(at, to), xOf(at, vertex), yOf(at, vertex)),
    );
  }

  /** The corner of the edge's triangle that is not on the edge. */
  apexOf(edge: number): number {
    return this.corners[previousEdge(edge)];
  }

  /** Swaps the edge for the other diagonal of its two triangles, which then is the edge before it. */
  flip(edge: number): void {
    const { corners, twins, borders } = this;
    const twin = twins[edge];
    const [before, twinBefore] = [previousEdge(edge), previousEdge(twin)];
    this.move(twinBefore, edge);
    this.move(before, twin);
    twins[before] = twinBefore;
    twins[twinBefore] = before;
    borders[before] = borders[twinBefore] = 0;
    corners[edge] = corners[twinBefore];
    corners[twin] = corners[before];
  }

  /** Lawson's flips, which leave the triangles as fat as the borders allow. */
  makeDelaunay(): void {
    const { twins, borders } = this;
    const waiting: number[] = [];
    for (let start = 0; start < twins.length; start++) {
      if (twins[start] > start) waiting.push(start);
      for (let edge = waiting.pop(); edge !== undefined; edge = waiting.pop()) {
        const twin = twins[edge];
        if (twin === NO_TWIN || borders[edge] !== 0 || this.isDelaunay(edge)) continue;
        this.flip(edge);
        waiting.push(edge, nextEdge(edge), twin, nextEdge(twin));
      }
    }
  }

  private isDelaunay(edge: number): boolean {
    const { vertices: at, corners } = this;
    const [from, to] = [corners[edge], corners[nextEdge(edge)]];
    const [left, right] = [this.apexOf(edge), this.apexOf(this.twins[edge])];
    // biome-ignore format: a point to a pair
    const depthInCircle = incircle(
      xOf(at, from), yOf(at, from), xOf(at, to), yOf(at, to),
      xOf(at, left), yOf(at, left), xOf(at, right), yOf(at, right),
    );
    return depthInCircle <= 0;
  }

  private move(edge: number, slot: number): void {
    const { twins, borders } = this;
    twins[slot] = twins[edge];
    borders[slot] = borders[edge];
    if (twins[slot] !== NO_TWIN) twins[twins[slot]] = slot;
  }
}
