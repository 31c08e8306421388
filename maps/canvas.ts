export interface Vector2 {
  x: number;
  y: number;
}

const code = (letter: string): number => letter.charCodeAt(0);

/** The Moving AI letters, as bytes. */
export const GROUND = code('.');
export const WALL = code('@');
export const TREES = code('T');
export const SWAMP = code('S');
export const WATER = code('W');

/** Gives a cell's new letter from its present one. */
export type Brush = (letter: number) => number;

export const clear: Brush = () => GROUND;

/** A square map being drawn, one letter a cell, row by row. */
export class Canvas {
  readonly size: number;
  readonly cells: Buffer;

  /** Starts as solid wall. */
  constructor(size: number) {
    this.size = size;
    this.cells = Buffer.alloc(size * size, WALL);
  }

  /** Cells outside the map are passed over, so that shapes may hang over its edge. */
  paint(x: number, y: number, brush: Brush): void {
    if (x < 0 || y < 0 || x >= this.size || y >= this.size) return;
    const cell = y * this.size + x;
    this.cells[cell] = brush(this.cells[cell]);
  }

  paintBox(corner: Vector2, width: number, height: number, brush: Brush): void {
    for (let y = corner.y; y < corner.y + height; y++) {
      for (let x = corner.x; x < corner.x + width; x++) this.paint(x, y, brush);
    }
  }

  paintDisc(centre: Vector2, radius: number, brush: Brush): void {
    for (let y = Math.ceil(centre.y - radius); y <= centre.y + radius; y++) {
      for (let x = Math.ceil(centre.x - radius); x <= centre.x + radius; x++) {
        if (distance(centre, x, y) <= radius) this.paint(x, y, brush);
      }
    }
  }

  rows(): string[] {
    const { size, cells } = this;
    return Array.from({ length: size }, (_, y) => cells.toString('latin1', y * size, (y + 1) * size));
  }
}

/** Not `Math.hypot`, whose last digit may differ between Node versions. */
export function distance(from: Vector2, x: number, y: number): number {
  return Math.sqrt((x - from.x) * (x - from.x) + (y - from.y) * (y - from.y));
}
