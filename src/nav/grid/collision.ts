// Keeps a circle, at most one cell wide, clear of the walls of its layer.
import { lowestBit } from '../../core/bits.js';
import { clamp, lengthOf } from '../../core/geometry.js';
import type { Vector3 } from '../vector.js';
import type { Walls } from '../walls.js';
import type { Cells } from './cells.js';
import { EAST, FIRST_DIAGONAL, NORTH, SOUTH, STEP_X, STEP_Y, WEST } from './directions.js';
import { movesOf } from './tile.js';

/** Even a point is kept this far from a wall, so that there is no doubt which cell it stands in. */
export const SKIN = 1e-6;

/** Short enough that a step crosses one border of each axis at most, and follows a corner's curve. */
const MAX_STEP = 0.4;
const ALL_MOVES = 255;
const STRAIGHT_MOVES = 15;
/** With so many open cells on every side, a body has clearance for about two seconds. */
const MAX_OPEN_RINGS = 7;
/** A position that was moved off a corner once must not be moved again for its rounding. */
const ROUNDING = 1e-12;

/** Moves a position to the nearest place within an open cell where the circle fits. */
export function settleInCell(cells: Cells, column: number, row: number, radius: number, position: Vector3): void {
  const moves = movesOf(cells.wordAt(column, row));
  const margin = Math.max(radius, SKIN);
  const x = keepBetween(position.x, column, moves & (1 << WEST), moves & (1 << EAST), margin);
  const y = keepBetween(position.y, row, moves & (1 << NORTH), moves & (1 << SOUTH), margin);
  position.x = x;
  position.y = y;

  const east = x - column > 0.5;
  const south = y - row > 0.5;
  const corner = south ? (east ? EAST : SOUTH) : east ? NORTH : WEST;
  const sides = (1 << corner) | (1 << ((corner + 1) & 3));
  if ((moves & (sides | (1 << (FIRST_DIAGONAL + corner)))) !== sides) return;
  const cornerX = column + Number(east);
  const cornerY = row + Number(south);
  const distance = lengthOf(x - cornerX, y - cornerY);
  if (distance >= margin - ROUNDING) return;
  position.x = cornerX + margin * (distance > 0 ? (x - cornerX) / distance : Math.SQRT1_2);
  position.y = cornerY + margin * (distance > 0 ? (y - cornerY) / distance : Math.SQRT1_2);
}

function keepBetween(value: number, low: number, openBelow: number, openAbove: number, margin: number): number {
  const kept = clamp(value, openBelow ? low : low + margin, openAbove ? low + 1 : low + 1 - margin);
  return kept === low + 1 ? kept - SKIN : kept;
}

/** A position that is under an obstacle stays where it is. */
export function slideOverCells(
  cells: Cells,
  position: Vector3,
  offsetX: number,
  offsetY: number,
  radius: number,
): void {
  let column = Math.floor(position.x) | 0;
  let row = Math.floor(position.y) | 0;
  const longest = Math.max(Math.abs(offsetX), Math.abs(offsetY));
  if (longest <= MAX_STEP && movesOf(cells.wordAt(column, row)) === ALL_MOVES) {
    position.x += offsetX;
    position.y += offsetY;
    return;
  }
  if (!cells.isOpen(column, row)) return;
  const steps = Math.ceil(longest / MAX_STEP);
  // However far it is sent, it cannot slide on for longer than it takes to go round the map.
  for (let step = Math.min(steps, (2 * (cells.width + cells.height)) / MAX_STEP); step > 0; step--) {
    position.x += offsetX / steps;
    position.y += offsetY / steps;
    // One axis at a time, so that nothing passes between two walls that touch at a corner.
    const nextColumn = Math.floor(position.x) | 0;
    const nextRow = Math.floor(position.y) | 0;
    const crossedColumn = cells.isOpen(nextColumn, row);
    if (crossedColumn) column = nextColumn;
    if (cells.isOpen(column, nextRow)) row = nextRow;
    if (!crossedColumn && cells.isOpen(nextColumn, row)) column = nextColumn;
    settleInCell(cells, column, row, radius, position);
  }
}

/** Lists the walls and corners around a position's own cell. A position under an obstacle has none, and no clearance. */
export function wallsOfCell(cells: Cells, position: Vector3, walls: Walls): void {
  const { radius } = walls;
  const column = position.x | 0;
  const row = position.y | 0;
  const fromCentreX = position.x - column - 0.5;
  const fromCentreY = position.y - row - 0.5;
  const beyondCentre = radius + Math.max(Math.abs(fromCentreX), Math.abs(fromCentreY));
  const moves = movesOf(cells.wordAt(column, row));
  walls.count = 0;
  if (moves === ALL_MOVES) {
    walls.clearance = cells.openRingsAt(column, row, MAX_OPEN_RINGS) + 0.5 - beyondCentre - 2 * SKIN;
    return;
  }
  const nextSides = ((moves & STRAIGHT_MOVES) >> 1) | (moves << (FIRST_DIAGONAL - 1));
  // A diagonal that is shut between two open sides has a corner. Elsewhere a side's wall hides it.
  const shut = moves === 0 ? 0 : ~moves & (STRAIGHT_MOVES | ((moves & nextSides & STRAIGHT_MOVES) << FIRST_DIAGONAL));
  let clearance = 1.5 - beyondCentre;
  for (let left = shut; left !== 0; left &= left - 1) {
    const move = lowestBit(left);
    const awayX = move < FIRST_DIAGONAL ? -STEP_X[move] : fromCentreX - STEP_X[move] / 2;
    const awayY = move < FIRST_DIAGONAL ? -STEP_Y[move] : fromCentreY - STEP_Y[move] / 2;
    const length = lengthOf(awayX, awayY);
    const gap = (move < FIRST_DIAGONAL ? 0.5 + fromCentreX * awayX + fromCentreY * awayY : length) - radius;
    if (length > 0 && gap <= walls.reach) walls.add(awayX / length, awayY / length, gap);
    clearance = Math.min(clearance, gap);
  }
  walls.clearance = moves === 0 ? 0 : Math.max(0, clearance - 2 * SKIN);
}
