import type { GridSource } from '../../nav/grid/grid-source.js';
import { Canvas, type CellBox, type Paint } from './canvas.js';
import { GROUND, type Ground, SOLID } from './legend.js';

/** Paint with this bit is a wall that no higher layer opens. */
const FIXED = 1 << 16;
const [IS_FLOOR, IS_FIXED] = [1, 2];

/** The cells of an editor's map, at the editor's coordinates, painted from the lowest layer up. */
export class LayeredCanvas {
  readonly box: CellBox;
  private readonly canvas: Canvas;
  private readonly states: Uint8Array;

  constructor(box: CellBox) {
    this.box = box;
    this.canvas = new Canvas(box.right - box.left, box.bottom - box.top);
    this.states = new Uint8Array(this.canvas.width * this.canvas.height);
    const ground = this.paintOf(GROUND, false);
    for (let cell = 0; cell < this.states.length; cell++) this.canvas.set(cell, ground);
  }

  paintOf(ground: Ground, isFixed: boolean): Paint {
    return this.canvas.palette.paintOf(ground) | (isFixed ? FIXED : 0);
  }

  paint(x: number, y: number, paint: Paint): void {
    const cell = this.cellAt(x, y);
    if (cell < 0 || this.states[cell] & IS_FIXED) return;
    this.canvas.set(cell, paint & ~FIXED);
    if (paint & FIXED) this.states[cell] |= IS_FIXED;
  }

  /** What never gets a floor ends as wall. */
  layFloor(x: number, y: number): void {
    const cell = this.cellAt(x, y);
    if (cell >= 0) this.states[cell] |= IS_FLOOR;
  }

  finish(): GridSource {
    const wall = this.paintOf(SOLID, false);
    for (let cell = 0; cell < this.states.length; cell++) if (this.states[cell] === 0) this.canvas.set(cell, wall);
    return this.canvas.finish();
  }

  private cellAt(x: number, y: number): number {
    const { left, top, right, bottom } = this.box;
    return x >= left && x < right && y >= top && y < bottom ? (y - top) * (right - left) + x - left : -1;
  }
}
