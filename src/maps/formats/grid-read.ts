import type { GridSource } from '../../nav/grid/grid-source.js';
import type { FileInfo } from '../../protocol/maps.js';
import type { ReadFile } from '../loading/map-file.js';
import type { LoadParams } from '../loading/read-map.js';
import type { Legend } from './legend.js';

export type GridOptions = Omit<LoadParams, 'legend'> & { legend: Legend; origin: number[]; cellSize: number };

/** A file that may refer to others. */
export interface EditorFile {
  readonly bytes: Uint8Array;
  readonly path: string;
  readonly readFile: ReadFile;
  /** The paths of nearby files with this ending, for those that it depends on and does not name. */
  readonly findFiles: (ending: string) => string[];
}

export interface GridRead {
  grid: GridSource;
  /** Of a height map: the ground's height at each cell, in cells. */
  elevation?: Float32Array;
  /** Of the grid's first cell and of its cells, where those are not the ones that the call means. */
  origin?: number[];
  cellSize?: number;
  warnings?: string[];
  info?: FileInfo;
}
