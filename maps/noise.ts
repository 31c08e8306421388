import type { Random } from '../src/core/random.js';
import { between } from './chance.js';

/** Noise repeats after this many wavelengths, which is more than the eye follows. A power of two, for masking. */
const PERIOD = 128;
const MASK = PERIOD - 1;

/** The fine layer roughens outlines. Its ratio is not whole, so that the two lattices do not line up. */
const FINE_FREQUENCY = 3.3;
const FINE_SHARE = 0.25;

/** Value noise in two layers: a smooth random height in [-1, 1] for every point. */
export class Noise {
  private readonly heights: Float64Array;
  private readonly frequency: number;

  constructor(random: Random, wavelengthCells: number) {
    this.heights = Float64Array.from({ length: PERIOD * PERIOD }, () => between(random, -1, 1));
    this.frequency = 1 / wavelengthCells;
  }

  at(x: number, y: number): number {
    const across = x * this.frequency;
    const down = y * this.frequency;
    // The fine layer is slanted, which hides the rows and columns of the coarse one.
    const fine = this.layer((across + down / 2) * FINE_FREQUENCY, (down - across / 2) * FINE_FREQUENCY);
    return blend(this.layer(across, down), fine, FINE_SHARE);
  }

  private layer(across: number, down: number): number {
    const column = Math.floor(across);
    const row = Math.floor(down);
    const share = ease(across - column);
    const upper = blend(this.height(column, row), this.height(column + 1, row), share);
    const lower = blend(this.height(column, row + 1), this.height(column + 1, row + 1), share);
    return blend(upper, lower, ease(down - row));
  }

  private height(column: number, row: number): number {
    return this.heights[(row & MASK) * PERIOD + (column & MASK)];
  }
}

function ease(share: number): number {
  return share * share * (3 - 2 * share);
}

function blend(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
