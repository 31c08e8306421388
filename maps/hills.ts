import { PNG } from 'pngjs';
import { seededRandom } from '../src/core/random.js';

const WHITE = 0xffff;

/** A square height map of rolling hills, as a PNG of 16-bit greys. The hills are about `pitch` cells apart. */
export function generateHills(size: number, pitch: number, seed: number): Buffer {
  const random = seededRandom(seed);
  const knotsAcross = Math.ceil(size / pitch) + 1;
  const knots = Float64Array.from({ length: knotsAcross * knotsAcross }, random);
  const blend = (from: number, to: number, share: number): number =>
    from + (to - from) * share * share * (3 - 2 * share);
  const greys = new Uint16Array(size * size).map((_, cell) => {
    const [x, y] = [(cell % size) / pitch, Math.floor(cell / size) / pitch];
    const knot = Math.floor(y) * knotsAcross + Math.floor(x);
    const [upper, lower] = [knot, knot + knotsAcross].map((at) => blend(knots[at], knots[at + 1], x % 1));
    return WHITE * blend(upper, lower, y % 1);
  });
  const image = Object.assign(new PNG(), { width: size, height: size, data: Buffer.from(greys.buffer) });
  return PNG.sync.write(image, { colorType: 0, inputColorType: 0, inputHasAlpha: false, bitDepth: 16 });
}
