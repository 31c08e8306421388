// What the readers of grid files take and give.
import { CallError, quoteAll } from '../../core/errors.js';
import type { Legend } from '../../nav/formats/letter-grid.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import type { FileInfo } from '../../protocol/maps.js';
import type { ReadFile } from '../loading/map-file.js';
import type { LoadParams } from '../loading/read-map.js';

export type GridOptions = Omit<LoadParams, 'legend'> & { legend: Legend; origin: number[]; cellSize: number };

/** A file that may refer to others. */
export interface EditorFile {
  readonly bytes: Uint8Array;
  readonly path: string;
  readonly readFile: ReadFile;
}

export interface GridRead {
  grid: GridSource;
  /** Of the grid's first cell and of its cells, where those are not the ones that the call means. */
  origin?: number[];
  cellSize?: number;
  warnings?: string[];
  info?: FileInfo;
}

/** A file may have hundreds of names, and a message is one line. */
const NAMES_SHOWN = 40;

export function listNames(names: Iterable<string>): string {
  const all = [...new Set(names)];
  return (
    quoteAll(all.slice(0, NAMES_SHOWN)) + (all.length > NAMES_SHOWN ? ` and ${all.length - NAMES_SHOWN} more` : '')
  );
}

/** Says of any refusal in `read` where it arose. */
export function within<Value>(place: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof CallError ? new CallError(error.code, `${place}: ${error.detail}`) : error;
  }
}
