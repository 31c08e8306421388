// Rays over square cells and hexagons.
import { clamp } from '../../core/geometry.js';
import {
  HALVES_ALONG,
  HEX_DIRECTIONS,
  HEX_PITCH,
  HEX_SIDE,
  type HexLayout,
  hexCellAt,
  hexShift,
  inLines,
  LINES_ACROSS,
} from '../hex/hex-layout.js';
import { castAtHills, elevationAt } from './hills.js';
import type { Ray } from './ray.js';
import { type CellOccluders, hidesFrom, type Scenery } from './scenery.js';

export const NO_CELL = -1;

/** In cells. It is far above the rounding of a coordinate on the largest grid, and far below an agent's gap to a wall. */
const NUDGE = 1e-9;
/** In cells, round the map. Hexagons jut out of their rows and columns by less. */
const MARGIN = 1;

/**
 * A ray is blocked if both of two lines enter an opaque cell: one a hair to its left, and one a hair to its right. So it
 * grazes a corner or runs along a face, and never slips between two cells that touch, whichever way it goes.
 */
export class CellCaster {
  private readonly cells: CellOccluders;
  private readonly scenery: Scenery;
  private classes = 0;
  /** These two never block. */
  private firstCell = NO_CELL;
  private lastCell = NO_CELL;
  // Fractions, so that V8 stores the fields as doubles from the start.
  /** The part of the ray that is over the map. */
  private begins = 0.5;
  private ends = 0.5;
  /** Where the latest line stopped, and the normal of that face. */
  private fraction = 0.5;
  private normalX = 0.5;
  private normalY = 0.5;

  constructor(cells: CellOccluders, scenery: Scenery) {
    this.cells = cells;
    this.scenery = scenery;
  }

  /** The height of the ground. */
  groundAt(x: number, y: number): number {
    const { elevation, hex } = this.cells;
    if (elevation === undefined) return 0;
    return hex ? (elevation[this.cellAt(x, y)] ?? 0) : elevationAt(this.cells, elevation, x, y);
  }

  /** Returns the cell at which it stopped the ray, or `NO_CELL`. With `sparesEnds`, the cells of its ends are clear. */
  castRay(ray: Ray, classes: number, sparesEnds: boolean): number {
    if (!this.clip(ray)) return NO_CELL;
    this.classes = classes;
    this.firstCell = sparesEnds ? this.cellAt(ray.x, ray.y) : NO_CELL;
    this.lastCell = sparesEnds ? this.cellAt(ray.x + ray.alongX, ray.y + ray.alongY) : NO_CELL;
    const cell = this.castBothLines(ray);
    const { elevation, hex } = this.cells;
    if (elevation === undefined || hex !== undefined || (cell !== NO_CELL && ray.stopsAtAny)) return cell;
    if (!hidesFrom(this.scenery.hillsHide, classes) || !this.clip(ray)) return cell;
    if (!castAtHills(this.cells, elevation, ray, this.begins, this.ends)) return cell;
    return this.nearestCell(ray.x + ray.alongX * ray.far, ray.y + ray.alongY * ray.far);
  }

  private castBothLines(ray: Ray): number {
    const left = this.walk(ray, 1);
    if (left === NO_CELL) return NO_CELL;
    const { fraction, normalX, normalY } = this;
    const right = this.walk(ray, -1);
    if (right === NO_CELL) return NO_CELL;
    const isLeftLast = fraction >= this.fraction;
    if (isLeftLast) ray.stop(fraction, normalX, normalY, 0);
    else ray.stop(this.fraction, this.normalX, this.normalY, 0);
    return isLeftLast ? left : right;
  }

  private walk(ray: Ray, side: number): number {
    const { hex } = this.cells;
    this.fraction = this.begins;
    this.normalX = 0;
    this.normalY = 0;
    return hex === undefined ? this.walkSquares(ray, side) : this.walkHexagons(ray, side, hex);
  }

  private walkSquares({ x, y, alongX, alongY }: Ray, side: number): number {
    const { width, height, types } = this.cells;
    const { hides } = this.scenery;
    const { classes, begins, ends } = this;
    const nudge = nudgeOf(alongX, alongY, side);
    const startX = x - alongY * nudge;
    const startY = y + alongX * nudge;
    let column = Math.floor(startX + alongX * begins) | 0;
    let row = Math.floor(startY + alongY * begins) | 0;
    const stepX = alongX < 0 ? -1 : 1;
    const stepY = alongY < 0 ? -1 : 1;
    const perX = 1 / Math.abs(alongX);
    const perY = 1 / Math.abs(alongY);
    let nextX = alongX === 0 ? Infinity : (alongX < 0 ? startX - column : column + 1 - startX) * perX;
    let nextY = alongY === 0 ? Infinity : (alongY < 0 ? startY - row : row + 1 - startY) * perY;
    for (let crossed = 0; ; ) {
      const cell = row * width + column;
      const isOnMap = column >= 0 && column < width && row >= 0 && row < height;
      if (isOnMap && (hides[types[cell]] & classes) === classes && cell !== this.firstCell && cell !== this.lastCell) {
        // By the ray itself, so that the nudge does not show in where it stops.
        if (crossed === 1) this.meetFace((column + (alongX < 0 ? 1 : 0) - x) / alongX, -stepX, 0);
        if (crossed === 2) this.meetFace((row + (alongY < 0 ? 1 : 0) - y) / alongY, 0, -stepY);
        return cell;
      }
      if (nextX < nextY) {
        if (nextX >= ends) return NO_CELL;
        column += stepX;
        nextX += perX;
        crossed = 1;
      } else {
        if (nextY >= ends) return NO_CELL;
        row += stepY;
        nextY += perY;
        crossed = 2;
      }
    }
  }

  /** A hexagon of a height map is a hill if the line passes its middle below the ground. */
  private walkHexagons(ray: Ray, side: number, hex: HexLayout): number {
    const { types, elevation } = this.cells;
    const { classes, begins, ends } = this;
    const hills = hidesFrom(this.scenery.hillsHide, classes) ? elevation : undefined;
    const isPointy = hex.orientation === 'pointy';
    const nudge = nudgeOf(ray.alongX, ray.alongY, side);
    const [x, y] = [ray.x - ray.alongY * nudge, ray.y + ray.alongX * nudge];
    const [along, across] = inLines(hex, x, y);
    const [goesAlong, goesAcross] = inLines(hex, ray.alongX, ray.alongY);
    const [firstIndex, firstLine] = inLines(hex, ...hexCellAt(hex, x + ray.alongX * begins, y + ray.alongY * begins));
    let [halves, line] = [2 * firstIndex + hexShift(hex, firstLine), firstLine];
    for (let enters = begins, entry = -1; ; ) {
      let exits = Infinity;
      let exit = 0;
      for (let direction = 0; direction < HEX_DIRECTIONS; direction++) {
        const outAlong = HALVES_ALONG[direction] / 2;
        const outAcross = LINES_ACROSS[direction] * HEX_PITCH;
        const pace = goesAlong * outAlong + goesAcross * outAcross;
        if (pace <= 0) continue;
        const offset = (along - (halves + 1) / 2) * outAlong + (across - HEX_SIDE - line * HEX_PITCH) * outAcross;
        if (0.5 - offset >= exits * pace) continue;
        exits = (0.5 - offset) / pace;
        exit = direction;
      }
      const cell = isPointy ? this.indexOf(halves >> 1, line) : this.indexOf(line, halves >> 1);
      if (cell !== NO_CELL && cell !== this.firstCell && cell !== this.lastCell) {
        const isHill =
          hills !== undefined && ray.height + (ray.rise * (enters + Math.min(exits, ends))) / 2 < hills[cell];
        if (isHill || hidesFrom(this.scenery.hides[types[cell]], classes)) {
          if (entry >= 0)
            this.meetFace(enters, ...inLines(hex, -HALVES_ALONG[entry] / 2, -LINES_ACROSS[entry] * HEX_PITCH));
          return cell;
        }
      }
      if (exits >= ends) return NO_CELL;
      enters = exits;
      entry = exit;
      halves += HALVES_ALONG[exit];
      line += LINES_ACROSS[exit];
    }
  }

  private meetFace(fraction: number, normalX: number, normalY: number): void {
    this.fraction = clamp(fraction, this.begins, this.ends);
    this.normalX = normalX;
    this.normalY = normalY;
  }

  /** Leaves a margin round the map, so that a ray from outside enters its first cell by a face. False if it misses. */
  private clip({ x, y, alongX, alongY, near, far }: Ray): boolean {
    const { width, height } = this.cells;
    this.begins = near;
    this.ends = far;
    const [toX, toY] = [x + alongX, y + alongY];
    if (x >= 0 && y >= 0 && toX >= 0 && toY >= 0 && x <= width && toX <= width && y <= height && toY <= height)
      return true;
    this.clipAxis(x, alongX, width);
    this.clipAxis(y, alongY, height);
    return this.begins < this.ends;
  }

  private clipAxis(start: number, along: number, size: number): void {
    const [first, second] = [(-MARGIN - start) / along, (size + MARGIN - start) / along];
    this.begins = Math.max(this.begins, Math.min(first, second));
    this.ends = Math.min(this.ends, Math.max(first, second));
  }

  private cellAt(x: number, y: number): number {
    const { hex } = this.cells;
    return hex === undefined ? this.indexOf(Math.floor(x), Math.floor(y)) : this.indexOf(...hexCellAt(hex, x, y));
  }

  private nearestCell(x: number, y: number): number {
    return this.cellAt(clamp(x, 0, this.cells.width - 1), clamp(y, 0, this.cells.height - 1));
  }

  private indexOf(column: number, row: number): number {
    const { width, height } = this.cells;
    return column >= 0 && column < width && row >= 0 && row < height ? (row * width + column) | 0 : NO_CELL;
  }
}

/** What the ray's own extent, turned a quarter, is multiplied by. */
function nudgeOf(alongX: number, alongY: number, side: number): number {
  const extent = Math.abs(alongX) + Math.abs(alongY);
  return extent === 0 ? 0 : (side * NUDGE) / extent;
}
