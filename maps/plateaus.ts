import type { Random } from '../src/core/random.js';
import { distance, type Vector2 } from './canvas.js';
import { between, wholeBetween } from './chance.js';
import type { Lattice } from './lattice.js';
import { Noise } from './noise.js';

/** Neighbours on one level merge, so fewer levels give wider plains. */
const LEVELS = 5;
/** How far a centre strays from its place on the lattice, in pitches. */
const STRAY_PITCHES = 0.3;
/** How far noise bends the borders, in pitches. */
const BEND_PITCHES = 0.22;

export interface Plateau extends Vector2 {
  level: number;
}

/** The northern half of a battlefield, cut into plateaus: each has the land that is nearest to its centre. */
export class Plateaus implements Lattice {
  readonly columns: number;
  readonly rows: number;
  /** The mean distance between neighbouring centres, in cells. */
  readonly pitch: number;
  readonly centres: Plateau[];
  private readonly bendAcross: Noise;
  private readonly bendDown: Noise;

  constructor(random: Random, size: number) {
    // A larger map gets both more plateaus and wider ones: 4 across at 128 cells, 12 at 1024.
    this.rows = Math.round(Math.sqrt(size / 32));
    this.columns = 2 * this.rows;
    this.pitch = size / this.columns;
    const place = (index: number): number => (index + 0.5 + between(random, -1, 1) * STRAY_PITCHES) * this.pitch;
    this.centres = Array.from({ length: this.columns * this.rows }, (_, node) => ({
      x: place(node % this.columns),
      y: place(Math.floor(node / this.columns)),
      level: wholeBetween(random, 1, LEVELS),
    }));
    this.bendAcross = new Noise(random, this.pitch / 2);
    this.bendDown = new Noise(random, this.pitch / 2);
  }

  /** About how many cells it is to land of another level; Infinity where none is near. */
  distanceToCliff(x: number, y: number): number {
    const bentX = x + this.bendAcross.at(x, y) * BEND_PITCHES * this.pitch;
    const bentY = y + this.bendDown.at(x, y) * BEND_PITCHES * this.pitch;
    const column = Math.floor(x / this.pitch);
    const row = Math.min(this.rows - 1, Math.floor(y / this.pitch));
    let level = 0;
    let nearest = Infinity;
    let nearestOfAnotherLevel = Infinity;
    for (let down = Math.max(0, row - 1); down <= Math.min(this.rows - 1, row + 1); down++) {
      for (let across = Math.max(0, column - 1); across <= Math.min(this.columns - 1, column + 1); across++) {
        const centre = this.centres[down * this.columns + across];
        const away = distance(centre, bentX, bentY);
        if (centre.level !== level) nearestOfAnotherLevel = Math.min(nearestOfAnotherLevel, Math.max(nearest, away));
        if (away < nearest) {
          nearest = away;
          level = centre.level;
        }
      }
    }
    return (nearestOfAnotherLevel - nearest) / 2;
  }
}
