// Directions 0 to 3 are straight, and diagonal `4 + d` lies between `d` and the next straight one. South is +y.
export const EAST = 0;
export const SOUTH = 1;
export const WEST = 2;
export const NORTH = 3;
export const FIRST_DIAGONAL = 4;
/** How the start of a search was reached. */
export const NO_DIRECTION = 8;

export const STEP_X = Int32Array.of(1, 0, -1, 0, 1, -1, -1, 1);
export const STEP_Y = Int32Array.of(0, 1, 0, -1, 1, 1, -1, -1);

/**
 * Searches add whole numbers, so that equal routes tie exactly. A step costs one of these times the sum of its two
 * cells' costs. 1393 / 985 is within 4e-7 of the square root of 2.
 */
export const STRAIGHT_UNITS = 985;
export const DIAGONAL_UNITS = 1393;
export const STEP_UNITS = Int32Array.from(STEP_X, (_, step) =>
  step < FIRST_DIAGONAL ? STRAIGHT_UNITS : DIAGONAL_UNITS,
);

/**
 * At `256 * arrival + moves`: those of a cell's legal moves that are worth trying when all its open neighbours cost
 * what it does. Every other neighbour is reached as cheaply without passing through the cell.
 */
export const ONWARD_MOVES = Uint8Array.from({ length: 256 * 9 }, (_, index) => onwardMoves(index >> 8, index & 255));

function onwardMoves(arrival: number, moves: number): number {
  if (arrival === NO_DIRECTION) return moves;
  const straight = (turn: number): number => 1 << ((arrival + turn) & 3);
  const diagonal = (turn: number): number => straight(turn) << FIRST_DIAGONAL;
  if (arrival >= FIRST_DIAGONAL) return moves & (diagonal(0) | straight(0) | straight(1));
  let onward = straight(0);
  // A side opens up only where a wall beside the previous cell kept the search from cutting across to it.
  if ((moves & diagonal(1)) === 0) onward |= straight(1) | diagonal(0);
  if ((moves & diagonal(2)) === 0) onward |= straight(3) | diagonal(3);
  return moves & onward;
}

/** By the signs of y and then x, each from -1 to 1. */
const DIRECTIONS_BY_SIGNS = Int32Array.of(6, NORTH, 7, WEST, NO_DIRECTION, EAST, 5, SOUTH, 4);

export function directionToward(acrossX: number, acrossY: number): number {
  return DIRECTIONS_BY_SIGNS[3 * Math.sign(acrossY) + Math.sign(acrossX) + 4];
}

/** Whether a cell with these moves touches a wall at a corner only. */
export function isBesideCorner(moves: number): boolean {
  const betweenOpenSides = moves & (((moves >> 1) & 7) | ((moves << 3) & 8));
  return (betweenOpenSides & ~(moves >> FIRST_DIAGONAL)) !== 0;
}

/** The cost of the shortest 8-way walk over open ground of cost 1. */
export function octileUnits(acrossX: number, acrossY: number): number {
  const wide = Math.abs(acrossX);
  const tall = Math.abs(acrossY);
  return 2 * (STRAIGHT_UNITS * (wide + tall) - (2 * STRAIGHT_UNITS - DIAGONAL_UNITS) * Math.min(wide, tall));
}

/** A cell's coordinates as one integer, which can be stepped by adding another. */
export function packCell(x: number, y: number): number {
  return (y << 16) + x;
}

export function cellX(cell: number): number {
  return cell & 0xffff;
}

export function cellY(cell: number): number {
  return cell >> 16;
}
