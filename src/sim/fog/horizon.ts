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
let horizons = new Float64Array(64);

/** Sets in a patch the cells that a hill may hide. The eye and the targets are so high above the ground. */
export function markBehindHills(
  disc: Footprint,
  elevation: Float32Array,
  width: number,
  eye: number,
  target: number,
  out: Int32Array,
): void {
  const { column, row, left, top } = disc;
  const own = row * width + column;
  // Taking a plane from the ground changes no line of sight, and keeps the bound tight on a slope.
  const tiltX = tiltAt(elevation, own, 1, Math.min(TILT_CELLS, column, width - 1 - column));
  const tiltY = tiltAt(elevation, own, width, Math.min(TILT_CELLS, row, elevation.length / width - 1 - row));
  if (horizons.length < disc.width) horizons = grown(horizons, disc.width);
  const behind = horizons;
  for (let quadrant = 0; quadrant < 4; quadrant++) {
    const stepX = quadrant & 1 ? 1 : -1;
    const stepY = quadrant & 2 ? 1 : -1;
    const columns = stepX < 0 ? column - left : left + disc.width - 1 - column;
    const rows = stepY < 0 ? row - top : top + disc.height - 1 - row;
    for (let down = 0; down <= rows; down++) {
      const y = row + stepY * down;
      const patchRow = (y - top) * disc.rowWords;
      const level = elevation[own] + eye + tiltY * stepY * down;
      const last = Math.min(columns, disc.halfWidthAt(down));
      let beside = NO_HORIZON;
      let diagonal = NO_HORIZON;
      for (let across = down === 0 ? 1 : 0; across <= last; across++) {
        const x = column + stepX * across;
        const above = down === 0 || (down === 1 && across === 0) ? NO_HORIZON : behind[across];
        const straight = across > down ? beside : across < down ? above : NO_HORIZON;
        const horizon = Math.max(straight, diagonal);
        const perStep = 1 / Math.max(across, down);
        const slope = (elevation[y * width + x] - level - tiltX * stepX * across) * perStep;
        if (slope + target * perStep < horizon + MARGIN) out[patchRow + ((x - left) >> 5)] |= 1 << (x - left);
        diagonal = above;
        beside = Math.max(slope, horizon);
        behind[across] = beside;
      }
    }
  }
}

function tiltAt(elevation: Float32Array, cell: number, stride: number, cells: number): number {
  return cells === 0 ? 0 : (elevation[cell + cells * stride] - elevation[cell - cells * stride]) / (2 * cells);
}
