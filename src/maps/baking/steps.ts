// Whether a body gets from one cell up to the next, by the level's own faces and not by voxels.
import { roundUp } from '../../core/rounding.js';
import { type Level, risePerCell } from './level.js';
import type { FloorPoint, TrueHeights } from './true-heights.js';

/** From a cell's centre. A floor is highest at a corner, and a riser's tread may begin just outside the cell. */
const PEAK_OFFSETS = [0.499, 0.501, 1].flatMap((reach) => [
  [-reach, -reach],
  [reach, -reach],
  [-reach, reach],
  [reach, reach],
]);
/** In cells. It covers 32-bit corners, and the rise of a ramp over the shortest part of a line. */
const TOLERANCE = 0.005;
const MAX_HALVINGS = 16;

/** Columns and rows count from the tile's corner, and layers from `base`. */
export class Steps {
  /** The most that one cell rises over the next: a step on top of the steepest slope. */
  readonly maxLayers: number;
  private readonly settings: Level['settings'];
  private readonly heights: TrueHeights;
  private readonly base: number;
  private readonly tolerance: number;

  constructor({ settings }: Level, heights: TrueHeights, base: number) {
    this.settings = settings;
    this.heights = heights;
    this.base = base;
    this.tolerance = TOLERANCE * settings.cellSize;
    this.maxLayers = roundUp((settings.climb + risePerCell(settings)) / settings.cellHeight) + 1;
  }

  /** A point of a floor in the top layer of a cell's span. There is none if the top is a wall or a steep face. */
  peakOf(column: number, row: number, top: number): FloorPoint | undefined {
    const least = this.base + (top - 1) * this.settings.cellHeight - this.tolerance;
    for (const [across, down] of [[0, 0], ...PEAK_OFFSETS]) {
      const point = this.floorAt(column + 0.5 + across, row + 0.5 + down, top);
      if (point.height >= least) return point;
    }
    return undefined;
  }

  /** Whether the floors between a cell's centre and a peak have no step above `climb`. */
  leadTo(peak: FloorPoint, column: number, row: number, top: number): boolean {
    return this.isClimbable(this.floorAt(column + 0.5, row + 0.5, top), peak, top, MAX_HALVINGS);
  }

  /** Halving a ramp or a flight of stairs makes its rise smaller, and halving a step does not. */
  private isClimbable(from: FloorPoint, to: FloorPoint, top: number, halvings: number): boolean {
    const rise = Math.abs(to.height - from.height);
    if (rise <= this.settings.climb + this.tolerance) return true;
    if (halvings === 0 || !Number.isFinite(rise)) return false;
    if (from.triangle === to.triangle) return true;
    const middle = this.floorAt((from.column + to.column) / 2, (from.row + to.row) / 2, top);
    return this.isClimbable(from, middle, top, halvings - 1) && this.isClimbable(middle, to, top, halvings - 1);
  }

  private floorAt(column: number, row: number, top: number): FloorPoint {
    const ceiling = this.base + top * this.settings.cellHeight + this.tolerance;
    return this.heights.floorUnder(column, row, ceiling);
  }
}
