import { lengthOf } from '../../core/geometry.js';
import { SECTOR_MASK, SECTOR_SHIFT } from '../grid/tile.js';
import type { Vector3 } from '../vector.js';
import * as heading from './eikonal-heading.js';
import * as directory from './field-directory.js';
import * as layout from './tile-layout.js';
import * as memory from './tile-memory.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { HEADING_LENGTH, headingX, headingY } = heading;
const { COST_IN_SIGHT, HEADER_WORDS, SHIFT, SLOT_MASK, TARGET_X, TARGET_Y } = directory;
const { SLOT_OFFSET, SLOT_KEY, SLOT_TILE, SLOT_WORDS, slotOfKey } = directory;
const { CELLS, IN_SIGHT, IS_WALL, NO_VALUE, RIMMED, STEP_PARTS, STEP_SHIFT } = layout;
const { NO_ADDRESS, SLAB_SHIFT } = memory;
const WORD_MASK = memory.SLAB_WORDS - 1;
const CELL_MASK = SECTOR_MASK;
const CELL_BITS = SECTOR_SHIFT;
const PER_VALUE_PART = 1 / layout.VALUE_PARTS;
const PER_STEP_AND_HEADING = 1 / (STEP_PARTS * HEADING_LENGTH);

/** Headings over 60 degrees apart belong to different paths, as on the two sides of a ridge, and are not blended. */
const MIN_AGREEMENT = (HEADING_LENGTH * HEADING_LENGTH) >> 1;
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
  /** Where the position is in its cell. */
  private fromCentreX = 0.5;
  private fromCentreY = 0.5;
  private readonly slabs: readonly Int32Array[];
  private readonly doubleSlabs: readonly Float64Array[];

  constructor({ slabs }: memory.TileView) {
    this.slabs = slabs;
    this.doubleSlabs = slabs.map(({ buffer }) => new Float64Array(buffer));
  }

  /** Returns false where the field has no tile, or no way. */
  sample(address: number, position: Vector3): boolean {
    const words = this.slabs[address >> SLAB_SHIFT];
    const doubles = this.doubleSlabs[address >> SLAB_SHIFT];
    const header = address & WORD_MASK;
    const x = position.x - doubles[(header + SHIFT) >> 1];
    const y = position.y - doubles[(header + SHIFT) >> 1];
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
    this.fromCentreX = x - column - 0.5;
    this.fromCentreY = y - row - 0.5;
    // The three nearest neighbours. Which they are cannot be predicted, so there is no branch.
    const sideX = 2 * Number(this.fromCentreX >= 0) - 1;
    const sideY = 2 * Number(this.fromCentreY >= 0) - 1;
    const across = slab[at + 1 + 2 * sideX];
    const down = slab[at + 1 + 2 * RIMMED * sideY];
    const diagonal = slab[at + 1 + 2 * sideX + 2 * RIMMED * sideY];

    if ((own & IN_SIGHT) !== 0) {
      this.directionX = doubles[(header + TARGET_X) >> 1] - position.x;
      this.directionY = doubles[(header + TARGET_Y) >> 1] - position.y;
      this.remaining = lengthOf(this.directionX, this.directionY) * words[header + COST_IN_SIGHT];
    } else {
      const gained = (headingX(own) * this.fromCentreX + headingY(own) * this.fromCentreY) * (own >>> STEP_SHIFT);
      this.remaining = doubles[(slot + SLOT_OFFSET) >> 1] + value * PER_VALUE_PART - gained * PER_STEP_AND_HEADING;
      this.blend(own, across, down);
    }
    if ((diagonal & ~(across | down) & IS_WALL) !== 0 && value > 0) this.roundCorner(own, sideX, sideY);
    this.normalise();
    return true;
  }

  /** Leans toward the neighbour on each axis as far as the position lies toward it, if the two agree. */
  private blend(own: number, across: number, down: number): void {
    const acrossShare = Math.abs(this.fromCentreX) * agreement(own, across);
    const downShare = Math.abs(this.fromCentreY) * agreement(own, down);
    const ownShare = 1 - acrossShare - downShare;
    this.directionX = ownShare * headingX(own) + acrossShare * headingX(across) + downShare * headingX(down);
    this.directionY = ownShare * headingY(own) + acrossShare * headingY(across) + downShare * headingY(down);
  }

  /** A body that would brush the corner of a wall makes for the middle of the side that it is leaving by. */
  private roundCorner(own: number, sideX: number, sideY: number): void {
    const towardX = headingX(own) * sideX;
    const towardY = headingY(own) * sideY;
    if (towardX <= 0 && towardY <= 0) return;
    const leavesAcross = towardX > towardY;
    const gateX = (leavesAcross ? GATE * sideX : 0) - this.fromCentreX;
    const gateY = (leavesAcross ? 0 : GATE * sideY) - this.fromCentreY;
    const turn = (gateX * this.directionY - gateY * this.directionX) * sideX * sideY;
    if (leavesAcross ? turn <= 0 : turn >= 0) return;
    this.directionX = gateX;
    this.directionY = gateY;
  }

  private normalise(): void {
    const length = lengthOf(this.directionX, this.directionY);
    const scale = length > 0 ? 1 / length : 0;
    // Adding 0 turns -0 into 0.
    this.directionX = this.directionX * scale + 0;
    this.directionY = this.directionY * scale + 0;
  }
}

/** The slot that holds a sector key, or an empty one. */
function findSlot(words: Int32Array, header: number, sectorKey: number): number {
  for (let probe = slotOfKey(sectorKey); ; probe++) {
    const slot = header + HEADER_WORDS + (probe & words[header + SLOT_MASK]) * SLOT_WORDS;
    if (words[slot + SLOT_KEY] === sectorKey || words[slot + SLOT_TILE] === NO_ADDRESS) return slot;
  }
}

/** 1 if two direction words may be blended, and otherwise 0. Walls, the rim and goals have no heading, so they never may. */
function agreement(own: number, other: number): number {
  const dot = Math.imul(headingX(own), headingX(other)) + Math.imul(headingY(own), headingY(other));
  return (MIN_AGREEMENT - dot) >>> 31;
}
