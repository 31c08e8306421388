// The ground of a height map of square cells. It is known at their centres, and runs straight from each to the next.
import { clamp } from '../../core/geometry.js';
import { HEIGHT_ERROR } from '../../core/rounding.js';
import type { Ray } from './ray.js';

interface Size {
  readonly width: number;
  readonly height: number;
}

export function elevationAt({ width, height }: Size, elevation: Float32Array, x: number, y: number): number {
  const across = clamp(x - 0.5, 0, width - 1);
  const down = clamp(y - 0.5, 0, height - 1);
  const [column, row] = [across | 0, down | 0];
  const at = row * width + column;
  const [east, south] = [across > column ? 1 : 0, down > row ? width : 0];
  const upper = elevation[at] + (elevation[at + east] - elevation[at]) * (across - column);
  const lower = elevation[at + south] + (elevation[at + south + east] - elevation[at + south]) * (across - column);
  return upper + (lower - upper) * (down - row);
}

/**
 * Compares the ray with the ground wherever it crosses a row or a column of centres, which is where the ground bends.
 * It looks between two fractions, and returns whether it stopped the ray.
 */
export function castAtHills(size: Size, elevation: Float32Array, ray: Ray, begins: number, ends: number): boolean {
  const { x, y, height, alongX, alongY, rise } = ray;
  const [perX, perY] = [1 / Math.abs(alongX), 1 / Math.abs(alongY)];
  let nextX = alongX === 0 ? Infinity : begins + gapToCentre(x + alongX * begins, alongX) * perX;
  let nextY = alongY === 0 ? Infinity : begins + gapToCentre(y + alongY * begins, alongY) * perY;
  for (let at = begins, before = begins, gapBefore = 0; ; ) {
    const gap = height + rise * at - elevationAt(size, elevation, x + alongX * at, y + alongY * at);
    if (gap < -HEIGHT_ERROR) {
      stopOnSlope(size, elevation, ray, before + ((at - before) * gapBefore) / (gapBefore - gap));
      return true;
    }
    if (at >= ends) return false;
    before = at;
    gapBefore = Math.max(gap, 0);
    at = Math.min(nextX, nextY, ends);
    if (at === nextX) nextX += perX;
    if (at === nextY) nextY += perY;
  }
}

function gapToCentre(coordinate: number, along: number): number {
  const past = coordinate - 0.5 - Math.floor(coordinate - 0.5);
  return along > 0 ? 1 - past : past;
}

function stopOnSlope(size: Size, elevation: Float32Array, ray: Ray, fraction: number): void {
  const [x, y] = [ray.x + ray.alongX * fraction, ray.y + ray.alongY * fraction];
  const fallX = elevationAt(size, elevation, x - 0.5, y) - elevationAt(size, elevation, x + 0.5, y);
  const fallY = elevationAt(size, elevation, x, y - 0.5) - elevationAt(size, elevation, x, y + 0.5);
  ray.stop(fraction, fallX, fallY, 1);
}
