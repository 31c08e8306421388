import type { Soup } from '../../nav/mesh/soup.js';

/** Gathers the faces that a reader finds. */
export class SoupBuilder {
  private readonly vertices: number[] = [];
  private readonly firstCorners = [0];
  private readonly corners: number[] = [];
  private readonly groups: number[] = [];
  private readonly groupsByName = new Map<string, number>();

  get vertexCount(): number {
    return this.vertices.length / 3;
  }

  get faceCount(): number {
    return this.groups.length;
  }

  /** Returns the vertex's index. */
  addVertex(first: number, second: number, third: number): number {
    return this.vertices.push(first, second, third) / 3 - 1;
  }

  addFace(corners: readonly number[], groupName: string): void {
    for (const corner of corners) this.corners.push(corner);
    this.firstCorners.push(this.corners.length);
    const group = this.groupsByName.get(groupName) ?? this.groupsByName.size;
    this.groupsByName.set(groupName, group);
    this.groups.push(group);
  }

  finish(locationOf: (face: number) => string): Soup {
    return {
      vertices: Float64Array.from(this.vertices),
      firstCorners: Int32Array.from(this.firstCorners),
      corners: Int32Array.from(this.corners),
      groups: Int32Array.from(this.groups),
      groupNames: [...this.groupsByName.keys()],
      locationOf,
    };
  }
}
