// What a world is made of, on the plane.
import type { Mesh } from './mesh.js';
import type { Box, Plane, Position } from './plane.js';

export const WALL = 255;

interface AnyGround {
  plane: Plane;
  /** Added geometry may take it beyond the plane's zero. */
  extent: Box;
  mapVersion: number;
  classes: string[];
  /** Whose ground it is. Undefined for the default class. */
  movementClass: string | undefined;
  /** For each cell or polygon. */
  costs: Uint8Array;
}

export interface Cells {
  corner: Position;
  width: number;
  height: number;
}

export interface Grid extends AnyGround, Cells {
  kind: 'grid';
  types: Uint8Array;
  typeNames: string[];
}

export interface Navmesh extends AnyGround {
  kind: 'mesh';
  mesh: Mesh;
}

export type Ground = Grid | Navmesh;

export interface Portals {
  sectorSize: number | null;
  /** Two packed positions for each. */
  ends: Float32Array;
}

export interface Field extends Cells {
  /** The centre of its cheapest cell, which is not the goal that was asked for if that lay in a wall. */
  goal: Position;
  integration: Float32Array;
  flow: Int8Array;
}

/** One team's. Each bitmap has so many bytes for a row, and the lowest bit first. */
export interface Fog extends Cells {
  rowBytes: number;
  explored: Uint8Array;
  visible: Uint8Array;
}

/** One layer's. */
export interface Influence extends Cells {
  /** In the plane's units. */
  cellSize: number;
  values: Float32Array;
  /** The greatest size of a value, above or below 0. */
  strongest: number;
}

/** The index of the cell that holds a position. */
export function cellAt({ corner, width, height }: Cells, { x, y }: Position): number | undefined {
  const [column, row] = [Math.floor(x - corner.x), Math.floor(y - corner.y)];
  return column >= 0 && row >= 0 && column < width && row < height ? row * width + column : undefined;
}
