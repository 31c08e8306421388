// Measures of corners and faces. Vertices are indexes into an array of packed positions.
import { cross, lengthOf } from '../../core/geometry.js';
import { VECTOR_SIZE } from '../vector.js';

/** How far a corner may lie inside a polygon that counts as convex: the rounding of a mesh a million units out. */
export const STRAIGHT_TOLERANCE = 1e-9;
/** How far in height a vertex may lie off a plane that it counts as on: the rounding of a float32 or of six decimals. */
export const PLANE_TOLERANCE = 1e-5;

export const xOf = (vertices: Float64Array, vertex: number): number => vertices[VECTOR_SIZE * vertex];
export const yOf = (vertices: Float64Array, vertex: number): number => vertices[VECTOR_SIZE * vertex + 1];
export const heightOf = (vertices: Float64Array, vertex: number): number => vertices[VECTOR_SIZE * vertex + 2];

export function mapPointOf(vertices: Float64Array, vertex: number): [number, number, number] {
  return [xOf(vertices, vertex), yOf(vertices, vertex), heightOf(vertices, vertex)];
}

/** As seen from above. */
export function distanceBetween(vertices: Float64Array, from: number, to: number): number {
  return lengthOf(xOf(vertices, to) - xOf(vertices, from), yOf(vertices, to) - yOf(vertices, from));
}

/** A corner that turns back on itself counts as `right`. */
export function turnAt(vertices: Float64Array, before: number, at: number, after: number): 'left' | 'none' | 'right' {
  const inX = xOf(vertices, at) - xOf(vertices, before);
  const inY = yOf(vertices, at) - yOf(vertices, before);
  const outX = xOf(vertices, after) - xOf(vertices, at);
  const outY = yOf(vertices, after) - yOf(vertices, at);
  const turn = cross(inX, inY, outX, outY);
  const tolerance = STRAIGHT_TOLERANCE * Math.min(lengthOf(inX, inY), lengthOf(outX, outY));
  if (turn > tolerance) return 'left';
  return turn >= -tolerance && inX * outX + inY * outY > 0 ? 'none' : 'right';
}

/** Whether the ring never turns right and goes round once, unlike a five-pointed star. */
export function isConvexRing(vertices: Float64Array, ring: readonly number[]): boolean {
  const isLower = (first: number, second: number): boolean =>
    (yOf(vertices, first) - yOf(vertices, second) || xOf(vertices, first) - xOf(vertices, second)) < 0;
  let rounds = 0;
  for (let index = 0; index < ring.length; index++) {
    const [before, at, after] = [ring[index], ring[(index + 1) % ring.length], ring[(index + 2) % ring.length]];
    if (turnAt(vertices, before, at, after) === 'right') return false;
    if (isLower(at, before) && isLower(at, after)) rounds++;
  }
  return rounds === 1;
}

/** The plane that fits a ring best, by Newell's method. */
export class Plane {
  /** Seen from above, and negative for a clockwise ring. */
  readonly area: number;
  readonly slopeX: number;
  readonly slopeY: number;
  private readonly vertices: Float64Array;
  private readonly anchor: number;

  constructor(vertices: Float64Array, ring: readonly number[]) {
    const [baseX, baseY, baseHeight] = mapPointOf(vertices, ring[0]);
    let [normalX, normalY, normalUp] = [0, 0, 0];
    let [lastX, lastY, lastHeight] = [0, 0, 0];
    for (const vertex of ring) {
      const x = xOf(vertices, vertex) - baseX;
      const y = yOf(vertices, vertex) - baseY;
      const height = heightOf(vertices, vertex) - baseHeight;
      normalX += cross(lastY, lastHeight, y, height);
      normalY += cross(lastHeight, lastX, height, x);
      normalUp += cross(lastX, lastY, x, y);
      lastX = x;
      lastY = y;
      lastHeight = height;
    }
    this.area = normalUp / 2;
    this.slopeX = -normalX / normalUp;
    this.slopeY = -normalY / normalUp;
    this.vertices = vertices;
    this.anchor = ring[0];
  }

  heightAt(x: number, y: number): number {
    const { vertices, anchor } = this;
    const rise = this.slopeX * (x - xOf(vertices, anchor)) + this.slopeY * (y - yOf(vertices, anchor));
    return heightOf(vertices, anchor) + rise;
  }

  holds(ring: readonly number[]): boolean {
    const { vertices } = this;
    return ring.every((vertex) => {
      const height = this.heightAt(xOf(vertices, vertex), yOf(vertices, vertex));
      return Math.abs(heightOf(vertices, vertex) - height) <= PLANE_TOLERANCE;
    });
  }
}

/** Twice the area over the perimeter: for a sliver, between its greatest width and half of that. */
export function widthOf(vertices: Float64Array, ring: readonly number[], area: number): number {
  let perimeter = 0;
  for (let index = 0; index < ring.length; index++) {
    perimeter += distanceBetween(vertices, ring[index], ring[(index + 1) % ring.length]);
  }
  return perimeter > 0 ? (2 * Math.abs(area)) / perimeter : 0;
}
