// Lists the sectors of a field in the order in which their tiles are built. Everything here is in the layer's space.
import type { Cells } from '../grid/cells.js';
import { cellX, cellY } from '../grid/directions.js';
import type { Polyline } from '../polyline.js';

const NO_ENTRY = -1;

export class SectorList {
  readonly sectors: number[] = [];
  /** The patches that the field is known to reach, each with the entry whose tile does so. */
  readonly covered = new Map<number, number>();
  private readonly cells: Cells;
  private readonly latestEntries: Int32Array;

  constructor(cells: Cells) {
    this.cells = cells;
    this.latestEntries = new Int32Array(cells.table.length).fill(NO_ENTRY);
  }

  /** Lists each sector that a line enters, from its end backward. */
  addLeaderPath(line: Polyline): void {
    const last = line.count - 1;
    this.enter(Math.floor(line.x(last)), Math.floor(line.y(last)));
    for (let point = last; point > 0; point--)
      this.addLeg(line.x(point), line.y(point), line.x(point - 1), line.y(point - 1));
  }

  /** Of a path listed from the goal back, the part from its start to the first covered patch. */
  untilCovered(path: readonly number[]): number[] {
    return path.slice(path.findLastIndex((cell) => this.covered.has(this.cells.patchAt(cellX(cell), cellY(cell)))));
  }

  /** Takes a packed cell in each patch of a way, from one that is covered backward. */
  addBranch(path: readonly number[]): void {
    const { cells } = this;
    let seedEntry = NO_ENTRY;
    for (const cell of path) {
      const patch = cells.patchAt(cellX(cell), cellY(cell));
      if (!this.covered.has(patch)) {
        const sector = cells.sectorAt(cellX(cell), cellY(cell));
        const entry = this.latestEntries[sector];
        // A tile that is built after the one which seeds this patch reaches it already.
        this.covered.set(patch, entry > seedEntry ? entry : this.list(sector));
      }
      seedEntry = this.covered.get(patch) as number;
    }
  }

  /** It steps along one axis at a time, so at a corner of four sectors it goes through one of the two beside it. */
  private addLeg(fromX: number, fromY: number, toX: number, toY: number): void {
    const { cells } = this;
    const [stepX, stepY] = [toX < fromX ? -1 : 1, toY < fromY ? -1 : 1];
    const [wide, tall] = [Math.abs(toX - fromX), Math.abs(toY - fromY)];
    const [lastX, lastY] = [Math.floor(toX) | 0, Math.floor(toY) | 0];
    let x = Math.floor(fromX) | 0;
    let y = Math.floor(fromY) | 0;
    while (x !== lastX || y !== lastY) {
      const columnIsNearer =
        Math.abs(x + 0.5 + stepX / 2 - fromX) * tall <= Math.abs(y + 0.5 + stepY / 2 - fromY) * wide;
      // A line that grazes a wall's corner passes on its open side, whatever the rounding says.
      const crossesColumn = columnIsNearer ? cells.isOpen(x + stepX, y) : !cells.isOpen(x, y + stepY);
      if (y === lastY || (x !== lastX && crossesColumn)) x += stepX;
      else y += stepY;
      this.enter(x, y);
    }
  }

  private enter(x: number, y: number): void {
    const sector = this.cells.sectorAt(x, y);
    if (sector === this.sectors.at(-1)) return;
    const entry = this.list(sector);
    const patch = this.cells.patchAt(x, y);
    if (!this.covered.has(patch)) this.covered.set(patch, entry);
  }

  private list(sector: number): number {
    this.latestEntries[sector] = this.sectors.length;
    return this.sectors.push(sector) - 1;
  }
}
