import { SECTOR_MASK, SECTOR_SHIFT } from '../grid/tile.js';
import type { Spot } from '../spot.js';
import { STEP_PARTS } from './eikonal.js';
import * as heading from './eikonal-heading.js';
import * as directory from './field-directory.js';
import * as layout from './tile-layout.js';
import * as memory from './tile-memory.js';

// Copies that V8 folds.
const { HEADING_LENGTH, headingX, headingY } = heading;
const { COST_IN_SIGHT, HEADER_WORDS, SHIFT, SLOT_MASK, TARGET_X, TARGET_Y } = directory;
const { SLOT_OFFSET, SLOT_PLACE, SLOT_TILE, SLOT_WORDS, slotOfPlace } = directory;
const { CELLS, IN_SIGHT, IS_WALL, NO_VALUE, RIMMED, STEP_SHIFT } = layout;
const { NO_ADDRESS, SLAB_SHIFT } = memory;
const WORD_MASK = memory.SLAB_WORDS - 1;
const CELL_MASK = SECTOR_MASK;
const CELL_BITS = SECTOR_SHIFT;
const PER_VALUE_PART = 1 / layout.VALUE_PARTS;
const PER_STEP_AND_HEADING = 1 / (STEP_PARTS * HEADING_LENGTH);

/** Headings over 60 degrees apart belong to different ways, as on the two sides of a ridge, and are not blended. */
const LEAST_AGREEMENT = (HEADING_LENGTH * HEADING_LENGTH) >> 1;
/** A body rounds a corner by making for this far from the centre, just inside the next cell. */
const GATE = 0.55;

/** Samples fields on any thread. It needs a view at least as new as the fields, and none may change during a sample. */
export class FieldReader {
  // Fractions, so that V8 stores the fields as doubles from the start.
  /** A unit vector, or zero at the target. */
  directionX = 0.5;
  directionY = 0.5;
  /** The cost to go. */
  remaining = 0.5;
  private readonly slabs: readonly Int32Array[];
  private readonly doubleSlabs: readonly Float64Array[];

  constructor({ slabs }: memory.TileView) {
    this.slabs = slabs;
    this.doubleSlabs = slabs.map(({ buffer }) => new Float64Array(buffer));
  }

  /** Returns false where the field has no tile, or no way. */
  sample(address: number, spot: Spot): boolean {
    const words = this.slabs[address >> SLAB_SHIFT];
    const doubles = this.doubleSlabs[address >> SLAB_SHIFT];
    const header = address & WORD_MASK;
    const x = spot.x - doubles[(header + SHIFT) >> 1];
    const y = spot.y - doubles[(header + SHIFT) >> 1];
    const column = x | 0;
    const row = y | 0;
    const slot = findSlot(words, header, ((row >> CELL_BITS) << 16) + (column >> CELL_BITS));
    const tile = words[slot + SLOT_TILE];
    if (tile === NO_ADDRESS) return false;

    const slab = this.slabs[tile >> SLAB_SHIFT];
    const at = (tile & WORD_MASK) + CELLS + 2 * (((row & CELL_MASK) + 1) * RIMMED + (column & CELL_MASK) + 1);
    const value = slab[at];
    if (value === NO_VALUE) return false;
    const own = slab[at + 1];
    const fromCentreX = x - column - 0.5;
    const fromCentreY = y - row - 0.5;
    // The three neighbours that are nearest. Which they are cannot be predicted, so there is no branch.
    const sideX = 2 * Number(fromCentreX >= 0) - 1;
    const sideY = 2 * Number(fromCentreY >= 0) - 1;
    const across = slab[at + 1 + 2 * sideX];
    const down = slab[at + 1 + 2 * RIMMED * sideY];
    const diagonal = slab[at + 1 + 2 * sideX + 2 * RIMMED * sideY];
    const outX = Math.abs(fromCentreX);
    const outY = Math.abs(fromCentreY);

    let wayX: number;
    let wayY: number;
    if ((own & IN_SIGHT) !== 0) {
      wayX = doubles[(header + TARGET_X) >> 1] - spot.x;
      wayY = doubles[(header + TARGET_Y) >> 1] - spot.y;
      this.remaining = Math.sqrt(wayX * wayX + wayY * wayY) * words[header + COST_IN_SIGHT];
    } else {
      const gained = (headingX(own) * fromCentreX + headingY(own) * fromCentreY) * (own >>> STEP_SHIFT);
      this.remaining = doubles[(slot + SLOT_OFFSET) >> 1] + value * PER_VALUE_PART - gained * PER_STEP_AND_HEADING;
      const withAcross = agreement(own, across);
      const withDown = agreement(own, down);
      const ownShare = (1 - outX) * (1 - outY);
      const acrossShare = outX * (1 - outY) * withAcross;
      const downShare = (1 - outX) * outY * withDown;
      const diagonalShare = outX * outY * (withAcross & withDown & agreement(own, diagonal));
      wayX = ownShare * headingX(own) + acrossShare * headingX(across);
      wayY = ownShare * headingY(own) + acrossShare * headingY(across);
      wayX += downShare * headingX(down) + diagonalShare * headingX(diagonal);
      wayY += downShare * headingY(down) + diagonalShare * headingY(diagonal);
    }

    // A body that would brush the corner of a wall makes for the middle of the side that it is leaving by.
    if ((diagonal & ~(across | down) & IS_WALL) !== 0 && value > 0) {
      const leavesAcross = headingX(own) * sideX > headingY(own) * sideY;
      const gateX = leavesAcross ? GATE - outX : -outX;
      const gateY = leavesAcross ? -outY : GATE - outY;
      const turn = gateX * wayY * sideY - gateY * wayX * sideX;
      if (leavesAcross ? headingX(own) * sideX > 0 && turn > 0 : headingY(own) * sideY > 0 && turn < 0) {
        wayX = gateX * sideX;
        wayY = gateY * sideY;
      }
    }

    const squared = wayX * wayX + wayY * wayY;
    const scale = squared > 0 ? 1 / Math.sqrt(squared) : 0;
    // Adding 0 turns -0 into 0.
    this.directionX = wayX * scale + 0;
    this.directionY = wayY * scale + 0;
    return true;
  }
}

/** The slot that holds a place, or an empty one. */
function findSlot(words: Int32Array, header: number, place: number): number {
  for (let probe = slotOfPlace(place); ; probe++) {
    const slot = header + HEADER_WORDS + (probe & words[header + SLOT_MASK]) * SLOT_WORDS;
    if (words[slot + SLOT_PLACE] === place || words[slot + SLOT_TILE] === NO_ADDRESS) return slot;
  }
}

/** 1 if two guides may be blended, and otherwise 0. Walls, the rim and goals have no heading, so they never may. */
function agreement(own: number, other: number): number {
  return (LEAST_AGREEMENT - headingX(own) * headingX(other) - headingY(own) * headingY(other)) >>> 31;
}
