import { type MapTransform, toGamePoint, toMapSpace } from '../../nav/map-transform.js';
import type { Extent, Shape } from '../../nav/obstacles/obstacle.js';
import { VECTOR_SIZE, Vector3 } from '../../nav/vector.js';
/** How an old map's space and classes lie in a new one's. */
export class Remapping {
  /** New lengths for each old one. */
  readonly scale: number;
  /** By old index. */
  readonly classIndexes: readonly number[];
  private readonly from: MapTransform;
  private readonly to: MapTransform;

  constructor(from: MapTransform, to: MapTransform, classIndexes: readonly number[]) {
    this.from = from;
    this.to = to;
    this.scale = from.scale / to.scale;
    this.classIndexes = classIndexes;
  }

  point(at: ArrayLike<number>, offset = 0): [number, number, number] {
    return toMapSpace(this.to, toGamePoint(this.from, at, offset), new Vector3()).toTuple();
  }

  /** Converts in place the packed positions of these rows. */
  positions(packed: Float64Array, rows: Iterable<number>): void {
    for (const row of rows) packed.set(this.point(packed, row * VECTOR_SIZE), row * VECTOR_SIZE);
  }

  classes(bits: number): number {
    return this.classIndexes.reduce((all, index, old) => all | (((bits >> old) & 1) << index), 0);
  }

  extent({ shape, heights }: Extent): Extent {
    const level = (height: number): number => this.point([0, 0, height])[2];
    return { shape: this.shape(shape), heights: heights && [level(heights[0]), level(heights[1])] };
  }

  shape(shape: Shape): Shape {
    if (shape.kind === 'circle') {
      const [x, y] = this.point([shape.x, shape.y, 0]);
      return { kind: 'circle', x, y, radius: shape.radius * this.scale };
    }
    const corners = shape.corners.flatMap((x, at) =>
      at % 2 ? [] : this.point([x, shape.corners[at + 1], 0]).slice(0, 2),
    );
    return { kind: 'polygon', corners };
  }
}
