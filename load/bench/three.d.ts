// The parts of three that the benchmark of sight uses. It ships no types.

declare module 'three' {
  export const DoubleSide: number;
  export class Vector3 {
    constructor(x?: number, y?: number, z?: number);
    x: number;
    y: number;
    z: number;
    fromArray(values: ArrayLike<number>, at: number): this;
    sub(other: Vector3): this;
    length(): number;
    divideScalar(divisor: number): this;
    distanceToSquared(other: Vector3): number;
  }
  export class Box3 {
    min: Vector3;
    max: Vector3;
  }
  export class Triangle {
    a: Vector3;
    b: Vector3;
    c: Vector3;
  }
  export class Ray {
    origin: Vector3;
    direction: Vector3;
    intersectTriangle(a: Vector3, b: Vector3, c: Vector3, culls: boolean, out: Vector3): Vector3 | null;
  }
  export class BufferAttribute {
    constructor(values: ArrayLike<number>, itemSize: number);
  }
  export class BufferGeometry {
    setAttribute(name: string, attribute: BufferAttribute): this;
    setIndex(attribute: BufferAttribute): this;
  }
}
