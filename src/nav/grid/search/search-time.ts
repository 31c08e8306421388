// Estimates how long a search of a grid takes, from the ground alone, so that due ticks never depend on the clock.
import type { Vector3 } from '../../vector.js';
import { ANY_COST, Cells } from '../cells.js';
import type { GridLayer } from '../layer.js';

const BASE_MICROS = 5;
const JUMP_MICROS_PER_CELL = 0.15;
const WEIGHTED_MICROS_PER_CELL = 1;
/** Landmarks know nothing of stamps, so a search floods the ground round those that lie in its way. By their length. */
const STAMPED_MICROS = { perCell: 100, perSquaredCell: 0.6 };
/** A stamp that adds less than so many times the ground's cost counts for a share of its length. */
const HEAVY_STAMP = 8;
const SAMPLES = 16;

export function estimateSearchMicros(
  { layer, stamped }: { readonly layer: GridLayer; readonly stamped: boolean },
  cells: Cells,
  from: Vector3,
  to: Vector3,
): number {
  const distance = Math.min(from.distanceTo(to), cells.width + cells.height);
  const perCell = layer.uniform && !stamped ? JUMP_MICROS_PER_CELL : WEIGHTED_MICROS_PER_CELL;
  const length = stamped ? distance * stampedShare(layer, cells, from, to) : 0;
  const forStamps = length * (STAMPED_MICROS.perCell + STAMPED_MICROS.perSquaredCell * length);
  return Math.ceil(BASE_MICROS + perCell * distance + forStamps);
}

/** Of the straight line. */
function stampedShare({ bareTable }: GridLayer, cells: Cells, from: Vector3, to: Vector3): number {
  const bare = new Cells(cells.width, cells.height, cells.words, bareTable);
  let share = 0;
  for (let sample = 0.5; sample < SAMPLES; sample++) {
    const x = Math.floor(from.x + ((to.x - from.x) * sample) / SAMPLES);
    const y = Math.floor(from.y + ((to.y - from.y) * sample) / SAMPLES);
    if (!cells.contains(x, y) || cells.costAt(x, y) > ANY_COST) continue;
    share += Math.min((cells.costAt(x, y) / bare.costAt(x, y) - 1) / HEAVY_STAMP, 1) / SAMPLES;
  }
  return share;
}
