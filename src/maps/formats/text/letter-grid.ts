// Grids given as rows of letters, and as bytes.

import { sharedArray } from '../../../core/arrays.js';
import { CallError, quote } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import type { GridSource } from '../../../nav/grid/grid-source.js';
import { WALL } from '../../../nav/obstacles/obstacle.js';
import { BUILT_IN_LEGEND, type Legend, withBuiltInTypes } from '../legend.js';

/** A letter is one UTF-16 code unit. */
const LETTER_CODES = 0x1_0000;
export function checkGridSize(width: number, height: number): void {
  if (width > LIMITS.gridSide || height > LIMITS.gridSide) {
    throw new CallError('tooLarge', `a grid of ${width} by ${height} is over the limit gridSide of ${LIMITS.gridSide}`);
  }
  if (width === 0 || height === 0) throw new CallError('badMap', 'the grid has no cells: it needs a row and a column');
}

/** `nameRow` words a row's place for an error, as in "row 3" or "line 8". */
export function gridFromRows(
  rows: readonly string[],
  ownLegend: Legend,
  nameRow = (row: number): string => `row ${row}`,
): GridSource {
  const [width, height] = [rows[0]?.length ?? 0, rows.length];
  checkGridSize(width, height);
  const legend = Object.entries({ ...BUILT_IN_LEGEND, ...ownLegend });
  const word = Object.keys(ownLegend).find((key) => key.length !== 1);
  if (word !== undefined) throw new CallError('badParams', `legend: ${quote(word)} is not one letter`);
  const typeNames = withBuiltInTypes(legend.map(([, { type }]) => type));
  const costOfLetter = new Uint8Array(LETTER_CODES);
  const typeOfLetter = new Uint8Array(LETTER_CODES);
  for (const [letter, { type, cost }] of legend) {
    costOfLetter[letter.charCodeAt(0)] = cost;
    typeOfLetter[letter.charCodeAt(0)] = typeNames.indexOf(type);
  }
  const costs = sharedArray(Uint8Array, width * height);
  const types = sharedArray(Uint8Array, width * height);
  rows.forEach((row, y) => {
    if (row.length !== width) {
      throw new CallError('badMap', `${nameRow(y)} has ${row.length} cells, and ${nameRow(0)} has ${width}`);
    }
    for (let x = 0; x < width; x++) {
      const letter = row.charCodeAt(x);
      if (costOfLetter[letter] === 0) {
        const known = legend.map(([each]) => each).join('');
        throw new CallError(
          'badMap',
          `${nameRow(y)} has ${quote(row[x])} at x = ${x}; use one of ${quote(known)}, or add it to legend`,
        );
      }
      costs[y * width + x] = costOfLetter[letter];
      types[y * width + x] = typeOfLetter[letter];
    }
  });
  return { width, height, costs, types, typeNames };
}

export interface GridBytes {
  readonly width: number;
  readonly height: number;
  readonly costs: Uint8Array;
  readonly types?: Uint8Array;
  readonly typeNames?: readonly string[];
}

export function gridFromBytes(grid: GridBytes): GridSource {
  const { width, height, typeNames: givenNames = [] } = grid;
  checkGridSize(width, height);
  for (const key of ['costs', 'types'] as const) {
    const length = grid[key]?.length ?? width * height;
    if (length === width * height) continue;
    throw new CallError(
      'badMap',
      `grid.${key} has ${length} bytes, and ${height} rows of ${width} need ${width * height}`,
    );
  }
  const locationOf = (cell: number): string => `in row ${Math.floor(cell / width)} at x = ${cell % width}`;
  const free = grid.costs.indexOf(0);
  if (free >= 0)
    throw new CallError('badMap', `grid.costs has 0 ${locationOf(free)}; a cell costs 1 to 254, and 255 is wall`);
  const unnamed = grid.types?.findIndex((type) => type >= givenNames.length) ?? -1;
  if (unnamed >= 0) {
    throw new CallError(
      'badMap',
      `grid.types has ${grid.types?.[unnamed]} ${locationOf(unnamed)}, which grid.typeNames does not name`,
    );
  }

  const typeNames = withBuiltInTypes(givenNames);
  const indexOfGiven = givenNames.map((name) => typeNames.indexOf(name));
  const costs = sharedArray(Uint8Array, width * height);
  const types = sharedArray(Uint8Array, width * height);
  costs.set(grid.costs);
  const [ground, wall] = [typeNames.indexOf('ground'), typeNames.indexOf('wall')];
  for (let cell = 0; cell < costs.length; cell++) {
    types[cell] = grid.types ? indexOfGiven[grid.types[cell]] : costs[cell] === WALL ? wall : ground;
  }
  return { width, height, costs, types, typeNames };
}
