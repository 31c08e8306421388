import type { Soup } from '../../../nav/mesh/soup.js';
import type { Surface } from '../../../nav/mesh/surface.js';
import { RELIEF_TRIANGLE_SIZE } from '../../../nav/mesh/surface.js';
import { dot, normalOf, type Triple } from '../face-geometry.js';
import { SoupBuilder } from '../soup-builder.js';

export type Relief = Pick<Surface, 'firstRelief' | 'relief'>;

/** In map units. Above the rounding of a level's coordinates, and far below anything that a player could see. */
const PLANE_TOLERANCE = 1e-4;

/** Gathers Recast's polygons with the triangles that give their heights. */
export class ReliefBuilder {
  private readonly faces = new SoupBuilder();
  private readonly firstRelief = [0];
  private readonly relief: number[] = [];

  /** `detail` has three points a triangle. A plane keeps none of them, and so is free to merge with its neighbours. */
  add(corners: readonly Triple[], detail: readonly Triple[], groupName: string): void {
    this.faces.addFace(
      corners.map((corner) => this.faces.addVertex(...corner)),
      groupName,
    );
    if (!isPlane(corners, detail)) for (const point of detail) this.relief.push(...point);
    this.firstRelief.push(this.relief.length / RELIEF_TRIANGLE_SIZE);
  }

  finish(locationOf: (face: number) => string): { soup: Soup; relief: Relief } {
    return {
      soup: this.faces.finish(locationOf),
      relief: { firstRelief: Int32Array.from(this.firstRelief), relief: Float64Array.from(this.relief) },
    };
  }
}

export function isPlane(corners: readonly Triple[], detail: readonly Triple[]): boolean {
  const normal = normalOf(corners);
  const level = dot(normal, corners[0]);
  const tolerance = PLANE_TOLERANCE * Math.sqrt(dot(normal, normal));
  return [...corners, ...detail].every((point) => Math.abs(dot(normal, point) - level) <= tolerance);
}
