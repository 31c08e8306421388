// A picture to draw on, with smooth edges, that can be written as a PNG.
import { PNG } from 'pngjs';
import { clamp, lengthOf } from '../../src/core/geometry.js';

/** Red, green and blue, from 0 to 255. */
export type Colour = readonly number[];

const CHANNELS = 3;
const PNG_RGB = 2;
/** Five rows of three dots, an octal digit to a row. */
const GLYPHS: Record<string, string> = {
  0: '75557',
  1: '26227',
  2: '71747',
  3: '71717',
  4: '55711',
  5: '74717',
  6: '74757',
  7: '71111',
  8: '75757',
  9: '75717',
  '.': '00002',
  s: '03216',
};

export class Picture {
  readonly width: number;
  readonly height: number;
  private readonly pixels: Uint8ClampedArray;

  constructor(width: number, height: number, background: Colour) {
    this.width = width;
    this.height = height;
    this.pixels = new Uint8ClampedArray(CHANNELS * width * height);
    this.box(0, 0, width, height, background);
  }

  box(left: number, top: number, right: number, bottom: number, colour: Colour): void {
    for (let y = Math.round(top); y < Math.round(bottom); y++) {
      for (let x = Math.round(left); x < Math.round(right); x++) this.blend(x, y, colour, 1);
    }
  }

  disc(middleX: number, middleY: number, radius: number, colour: Colour, opacity: number): void {
    for (let y = Math.floor(middleY - radius); y <= middleY + radius; y++) {
      for (let x = Math.floor(middleX - radius); x <= middleX + radius; x++) {
        const covered = clamp(radius + 0.5 - lengthOf(x + 0.5 - middleX, y + 0.5 - middleY), 0, 1);
        this.blend(x, y, colour, opacity * covered);
      }
    }
  }

  /** One pixel wide. Its ink goes by its length, so that many short lines look like one long one. */
  line(fromX: number, fromY: number, toX: number, toY: number, colour: Colour, opacity: number): void {
    const length = lengthOf(toX - fromX, toY - fromY);
    const steps = Math.ceil(length);
    for (let step = 0; step < steps; step++) {
      const [x, y] = [fromX + ((toX - fromX) * step) / steps, fromY + ((toY - fromY) * step) / steps];
      this.blend(Math.floor(x), Math.floor(y), colour, (opacity * length) / steps);
    }
  }

  /** Only the characters of a time in seconds. Any other is a space. */
  text(left: number, top: number, text: string, dot: number, colour: Colour): void {
    for (const [index, character] of [...text].entries()) {
      for (const [row, dots] of [...(GLYPHS[character] ?? '')].entries()) {
        for (let column = 0; column < 3; column++) {
          const [x, y] = [left + dot * (4 * index + column), top + dot * row];
          if (Number(dots) & (4 >> column)) this.box(x, y, x + dot, y + dot, colour);
        }
      }
    }
  }

  paste(other: Picture, left: number, top: number): void {
    for (let y = 0; y < other.height; y++) this.pixels.set(other.row(y), CHANNELS * ((top + y) * this.width + left));
  }

  png(): Buffer {
    const image = new PNG({ width: this.width, height: this.height });
    image.data = Buffer.from(this.pixels.buffer);
    return PNG.sync.write(image, { inputColorType: PNG_RGB, inputHasAlpha: false, colorType: PNG_RGB });
  }

  private row(y: number): Uint8ClampedArray {
    return this.pixels.subarray(CHANNELS * y * this.width, CHANNELS * (y + 1) * this.width);
  }

  private blend(x: number, y: number, colour: Colour, opacity: number): void {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height) return;
    const at = CHANNELS * (y * this.width + x);
    for (let channel = 0; channel < CHANNELS; channel++) {
      this.pixels[at + channel] += opacity * (colour[channel] - this.pixels[at + channel]);
    }
  }
}
