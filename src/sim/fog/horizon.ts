// Finds the cells of a height map that hills cannot hide, so that only the others need a ray. A line to a cell passes only
// over the cells that come before it by straight and diagonal steps, so the steepest of those bounds its horizon.
import { grown } from '../../core/arrays.js';
import type { Footprint } from './footprint.js';

/** In height for each cell. It keeps rounding on the side of casting a ray. */
const MARGIN = 1e-6;
const NO_HORIZON = -1e30;
/** The ground's tilt is measured over so many cells to each side. */
const TILT_CELLS = 4;

/** By columns from the viewer: the horizon behind each cell of the latest row. */
let horizons = new Float64Array(0);
/** By the steps to a cell. */
let perSteps = new Float64Array(0);

/**
 * Sets in a patch the cells that a hill may hide, and returns the least of their squared distances, or Infinity. The eye
 * and the targets are so high above the ground.
 */
export function markBehindHills(
  disc: Footprint,
  elevation: Float32Array,
  width: number,
  eye: number,
  target: number,
  out: Int32Array,
): number {
  const { column, row, left, top, radius } = disc;
  const own = row * width + column;
  // Taking a plane from the ground changes no line of sight, and keeps the bound tight on a slope.
  const tiltX = tiltAt(elevation, own, 1, Math.min(TILT_CELLS, column, width - 1 - column));
  const tiltY = tiltAt(elevation, own, width, Math.min(TILT_CELLS, row, elevation.length / width - 1 - row));
  if (perSteps.length <= radius) {
    horizons = grown(horizons, radius + 1);
    perSteps = horizons.map((_, steps) => 1 / steps);
  }
  const [behind, perStep] = [horizons, perSteps];
  let nearest = Infinity;
  for (let quadrant = 0; quadrant < 4; quadrant++) {
    const stepX = quadrant & 1 ? 1 : -1;
    const stepY = quadrant & 2 ? 1 : -1;
    const columns = stepX < 0 ? column - left : left + disc.width - 1 - column;
    const rows = stepY < 0 ? row - top : top + disc.height - 1 - row;
    const tilt = tiltX * stepX;
    behind[0] = NO_HORIZON;
    for (let down = 0; down <= rows; down++) {
      const middle = own + stepY * down * width;
      const level = elevation[own] + eye + tiltY * stepY * down;
      const last = Math.min(columns, disc.halfWidthAt(down));
      let beside = NO_HORIZON;
      let diagonal = NO_HORIZON;
      for (let across = down === 0 ? 1 : 0; across <= last; across++) {
        const above = down === 0 ? NO_HORIZON : behind[across];
        const horizon = higher(diagonal, across > down ? beside : across < down ? above : NO_HORIZON);
        const share = perStep[Math.max(across, down)];
        const slope = (elevation[middle + stepX * across] - level - tilt * across) * share;
        if (slope + target * share < horizon + MARGIN) {
          const x = column + stepX * across - left;
          out[(row + stepY * down - top) * disc.rowWords + (x >> 5)] |= 1 << x;
          nearest = Math.min(nearest, across * across + down * down);
        }
        diagonal = above;
        beside = higher(slope, horizon);
        behind[across] = beside;
      }
    }
  }
  return nearest;
}

function higher(first: number, second: number): number {
  // biome-ignore lint/complexity/useMathMinMax: `Math.max` must mind NaN and -0, and takes twice as long here.
  return first > second ? first : second;
}

function tiltAt(elevation: Float32Array, cell: number, stride: number, cells: number): number {
  return cells === 0 ? 0 : (elevation[cell + cells * stride] - elevation[cell - cells * stride]) / (2 * cells);
}
