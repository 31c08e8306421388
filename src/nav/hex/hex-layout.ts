// Where the cells of a hexagonal grid lie. Neighbouring centres are 1 apart, and the bounding box starts at (0, 0).
// Flat hexagons are pointy ones with the axes swapped, so each sum is done along and across the lines of cells.
import type { Vector3 } from '../vector.js';

/** Offset coordinates: every other row of pointy hexagons, or column of flat ones, is shifted by half a cell. */
export interface HexLayout {
  readonly orientation: 'pointy' | 'flat';
  readonly shifted: 'odd' | 'even';
}

export interface HexGrid extends HexLayout {
  readonly width: number;
  readonly height: number;
}

/** A column and a row. */
export type HexCell = [number, number];

/** Of a hexagon, which is also the distance from its centre to a corner. */
export const HEX_SIDE = 1 / Math.sqrt(3);
/** Between two rows of pointy hexagons, or two columns of flat ones. */
export const HEX_PITCH = 1.5 * HEX_SIDE;
export const HEX_DIRECTIONS = 6;

/** By direction, in turn round a cell: half cells along its line, and lines across. */
export const HALVES_ALONG = [2, 1, -1, -2, -1, 1];
export const LINES_ACROSS = [0, 1, 1, 0, -1, -1];

/** 1 for a line of cells that is shifted, and otherwise 0. */
export function hexShift({ shifted }: HexLayout, line: number): number {
  return (line & 1) ^ Number(shifted === 'even');
}

export function hexCentre(layout: HexLayout, column: number, row: number, out: Vector3): Vector3 {
  return layout.orientation === 'pointy'
    ? out.set(column + (1 + hexShift(layout, row)) / 2, HEX_SIDE + row * HEX_PITCH, 0)
    : out.set(HEX_SIDE + column * HEX_PITCH, row + (1 + hexShift(layout, column)) / 2, 0);
}

/** The cell that holds a point. It may lie outside the map. */
export function hexCellAt(layout: HexLayout, x: number, y: number): HexCell {
  const [along, across] = inLines(layout, x, y);
  const nearestIn = (line: number): { cell: HexCell; squared: number } => {
    const start = hexShift(layout, line) / 2;
    const index = Math.floor(along - start);
    const [offAlong, offAcross] = [along - (start + index + 0.5), across - (HEX_SIDE + line * HEX_PITCH)];
    return { cell: inLines(layout, index, line), squared: offAlong * offAlong + offAcross * offAcross };
  };
  const line = Math.floor((across - HEX_SIDE) / HEX_PITCH);
  const [before, after] = [nearestIn(line), nearestIn(line + 1)];
  return (before.squared <= after.squared ? before : after).cell;
}

/** Direction `d` is the opposite of `d + 3`. The cell may lie outside the map. */
export function hexNeighbour(layout: HexLayout, column: number, row: number, direction: number): HexCell {
  const [index, line] = inLines(layout, column, row);
  const halves = 2 * index + hexShift(layout, line) + HALVES_ALONG[direction];
  return inLines(layout, halves >> 1, line + LINES_ACROSS[direction]);
}

/** The fewest steps between two cells over open ground. */
export function hexDistance(layout: HexLayout, column: number, row: number, toColumn: number, toRow: number): number {
  return layout.orientation === 'pointy'
    ? stepsBetween(layout, column, row, toColumn, toRow)
    : stepsBetween(layout, row, column, toRow, toColumn);
}

function stepsBetween(layout: HexLayout, index: number, line: number, toIndex: number, toLine: number): number {
  const lines = Math.abs(toLine - line);
  const halves = Math.abs(2 * (toIndex - index) + hexShift(layout, toLine) - hexShift(layout, line));
  return lines + Math.max(0, (halves - lines) >> 1);
}

/** Turns x and y into along and across, and back. */
export function inLines({ orientation }: HexLayout, first: number, second: number): [number, number] {
  return orientation === 'pointy' ? [first, second] : [second, first];
}
