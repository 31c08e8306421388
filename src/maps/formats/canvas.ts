import { sharedArray } from '../../core/arrays.js';
import { CallError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { GridSource } from '../../nav/grid/grid-source.js';
import { type Ground, withBuiltInTypes } from './legend.js';
import { checkGridSize } from './text/letter-grid.js';

/** A cost in the low byte, and a type in the next. It is never 0. */
export type Paint = number;

/** Cells from `left` and `top` up to, and not including, `right` and `bottom`. */
export interface CellBox {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The terrain types of a file, in the order met. */
export class Palette {
  typeNames = withBuiltInTypes([]);

  paintOf({ type, cost }: Ground): Paint {
    if (!this.typeNames.includes(type)) this.typeNames = withBuiltInTypes([...this.typeNames, type]);
    return (this.typeNames.indexOf(type) << 8) | cost;
  }
}

/** A grid being read. */
export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly palette: Palette;
  private readonly costs: Uint8Array;
  private readonly types: Uint8Array;

  constructor(width: number, height: number, palette = new Palette()) {
    checkGridSize(width, height);
    this.width = width;
    this.height = height;
    this.palette = palette;
    this.costs = sharedArray(Uint8Array, width * height);
    this.types = sharedArray(Uint8Array, width * height);
  }

  set(cell: number, paint: Paint): void {
    this.costs[cell] = paint;
    this.types[cell] = paint >> 8;
  }

  finish(): GridSource {
    const { width, height, costs, types } = this;
    return { width, height, costs, types, typeNames: this.palette.typeNames };
  }
}

/** Ends a load whose file asks for more work than any map needs. */
export class CellBudget {
  private spent = 0;

  spend(cells: number): void {
    this.spent += cells;
    if (this.spent <= LIMITS.mapFileCells) return;
    throw new CallError(
      'tooLarge',
      `its layers and shapes cover more cells than the limit mapFileCells of ${LIMITS.mapFileCells}`,
    );
  }
}

export function emptyBox(): CellBox {
  return { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
}

export function include(box: CellBox, x: number, y: number, width = 1, height = 1): void {
  box.left = Math.min(box.left, x);
  box.top = Math.min(box.top, y);
  box.right = Math.max(box.right, x + width);
  box.bottom = Math.max(box.bottom, y + height);
}
