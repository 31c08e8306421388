export type Point = readonly [x: number, height: number, z: number];

/** Collects faces as the lines of an OBJ file. */
export class ObjWriter {
  private readonly lines: string[];
  private readonly vertexNumbers = new Map<string, number>();
  private material = '';

  constructor(title: string) {
    this.lines = [`# ${title}`];
  }

  startObject(name: string): void {
    this.lines.push(`o ${name}`);
  }

  /** The corners are counter-clockwise from the front. */
  addFace(corners: readonly Point[], material: string): void {
    const numbers = corners.map((corner) => this.numberOf(corner));
    if (material !== this.material) this.lines.push(`usemtl ${material}`);
    this.material = material;
    this.lines.push(`f ${numbers.join(' ')}`);
  }

  toString(): string {
    return `${this.lines.join('\n')}\n`;
  }

  private numberOf(point: Point): number {
    const line = `v ${point.map((value) => Number(value.toFixed(3))).join(' ')}`;
    const known = this.vertexNumbers.get(line);
    if (known !== undefined) return known;
    this.lines.push(line);
    this.vertexNumbers.set(line, this.vertexNumbers.size + 1);
    return this.vertexNumbers.size;
  }
}
