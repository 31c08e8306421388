import type { Affine } from '../../protocol/maps.js';

export type Pair = [number, number];

export const IDENTITY: Affine = [1, 0, 0, 0, 1, 0];

export function translationBy(x: number, y: number): Affine {
  return [1, 0, x, 0, 1, y];
}

export function scalingBy(x: number, y = x): Affine {
  return [x, 0, 0, 0, y, 0];
}

/** Clockwise on a screen. Rounded, so that right angles are exact and versions of Node agree. */
export function rotationBy(degrees: number): Affine {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => Math.round(of((degrees * Math.PI) / 180) * 1e12) / 1e12);
  return [cos, -sin, 0, sin, cos, 0];
}

export function apply([a, b, c, d, e, f]: Affine, [x, y]: Pair): Pair {
  return [a * x + b * y + c, d * x + e * y + f];
}

/** The steps in the order given. */
export function chain(...steps: Affine[]): Affine {
  return steps.reduce(([g, h, i, j, k, l], [a, b, c, d, e, f]) => [
    a * g + b * j,
    a * h + b * k,
    a * i + b * l + c,
    d * g + e * j,
    d * h + e * k,
    d * i + e * l + f,
  ]);
}

export function inverse([a, b, c, d, e, f]: Affine): Affine {
  const size = a * e - b * d;
  return [e / size, -b / size, (b * f - c * e) / size, -d / size, a / size, (c * d - a * f) / size];
}

/** Both ways between an editor's pixels and the map, with no -0. */
export function pixelInfo(fromPixels: Affine): { fromPixels: Affine; toPixels: Affine } {
  const plain = (matrix: Affine): Affine => matrix.map((value) => value + 0) as Affine;
  return { fromPixels: plain(fromPixels), toPixels: plain(inverse(fromPixels)) };
}
