import type { Random } from '../src/core/random.js';
import { GROUND, SWAMP, TREES, WALL, WATER } from './canvas.js';
import { Noise } from './noise.js';
import type { Plateaus } from './plateaus.js';

// Lengths in pitches of the plateaus, so that the land keeps its proportions at every size.
const MEANDER_PITCHES = 0.45;
const RIVER_HALF_WIDTH_PITCHES = 0.1;
const CLIFF_HALF_WIDTH_PITCHES = 0.06;
/** Added to that, since the ramps of a small map would otherwise leave little of its cliffs. */
const CLIFF_FOOT_CELLS = 1.5;

// Heights of noise above which each kind of land begins. Together they leave about two thirds of the map walkable.
const LAKE_WETNESS = 0.52;
const SWAMP_WETNESS = 0.42;
const FOREST_GROWTH = 0.33;
const CRAG_ROCKINESS = 0.66;

/** The untouched land north of the river: what stands in each cell before roads and bases are cleared. */
export class Landscape {
  private readonly plateaus: Plateaus;
  private readonly middle: number;
  private readonly meander: Noise;
  private readonly wetness: Noise;
  private readonly growth: Noise;
  private readonly rockiness: Noise;

  constructor(random: Random, size: number, plateaus: Plateaus) {
    this.plateaus = plateaus;
    this.middle = (size - 1) / 2;
    this.meander = new Noise(random, plateaus.pitch * 1.3);
    this.wetness = new Noise(random, plateaus.pitch * 0.9);
    this.growth = new Noise(random, plateaus.pitch * 0.6);
    this.rockiness = new Noise(random, plateaus.pitch * 0.3);
  }

  /** The row of the river's middle in column `x`. The river looks the same when the map is turned half round. */
  riverRow(x: number): number {
    const swing = this.meander.at(x - this.middle, 0) - this.meander.at(this.middle - x, 0);
    return this.middle + swing * MEANDER_PITCHES * this.plateaus.pitch;
  }

  letterAt(x: number, y: number, rowsFromRiver: number): number {
    const { pitch } = this.plateaus;
    const wetness = this.wetness.at(x, y);
    if (rowsFromRiver < RIVER_HALF_WIDTH_PITCHES * pitch * (1 + wetness / 2)) return WATER;
    if (wetness > LAKE_WETNESS) return WATER;
    const rockiness = this.rockiness.at(x, y);
    if (rockiness > CRAG_ROCKINESS) return WALL;
    const cliffHalfWidth = CLIFF_FOOT_CELLS + CLIFF_HALF_WIDTH_PITCHES * pitch * (1 + rockiness / 2);
    if (this.plateaus.distanceToCliff(x, y) < cliffHalfWidth) return WALL;
    if (wetness > SWAMP_WETNESS) return SWAMP;
    return this.growth.at(x, y) > FOREST_GROWTH ? TREES : GROUND;
  }
}
