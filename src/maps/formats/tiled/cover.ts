// Which cells a shape overlaps, among squares or hexagons. Flat hexagons are handled with the axes swapped.
import { clamp } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import { HEX_PITCH, HEX_SIDE, type HexLayout, hexShift, inLines } from '../../../nav/hex/hex-layout.js';
import type { Pair } from '../affine.js';
import type { CellBox, CellBudget } from '../canvas.js';
import type { Shape } from './shapes.js';

type OnCell = (column: number, row: number) => void;

/** A cell is within half a unit of its centre along each normal, and within `reach` of its line's middle. */
const SQUARES = {
  pitch: 1,
  reach: 0.5,
  normals: [
    [1, 0],
    [0, 1],
  ],
};
const HEXAGONS = {
  pitch: HEX_PITCH,
  reach: HEX_SIDE,
  normals: [
    [1, 0],
    [0.5, HEX_PITCH],
    [-0.5, HEX_PITCH],
  ],
};

/** In cells. Less of an overlap is rounding. */
const TOUCH = 1e-6;
/** Testing an edge against a cell takes about as long as painting this many. */
const EDGE_CELL_WORK = 8;

export class Coverer {
  private readonly hex: HexLayout | undefined;
  private readonly lattice: typeof SQUARES;
  private readonly budget: CellBudget;

  constructor(hex: HexLayout | undefined, budget: CellBudget) {
    this.hex = hex;
    this.lattice = hex ? HEXAGONS : SQUARES;
    this.budget = budget;
  }

  /** Visits, perhaps more than once, each cell in `box` whose inside the shape overlaps. It is in cells. */
  cover({ kind, points: given }: Shape, box: CellBox, visit: OnCell): void {
    const points = given.map((point) => this.inLines(...point));
    const [[left, top], [right, bottom]] = [this.inLines(box.left, box.top), this.inLines(box.right, box.bottom)];
    const window = { left, top, right, bottom };
    let isFound = false;
    const onCell: OnCell = (index, line) => {
      isFound = true;
      visit(...this.inLines(index, line));
    };
    const edges = points.map((from, at): [Pair, Pair] => [from, points[(at + 1) % points.length]]);
    if (kind === 'line') edges.pop();
    else {
      this.fill(edges, window, onCell);
      for (const [from, to] of edges) this.trace(from, to, window, false, onCell);
    }
    // An area too thin to overlap anything is a line.
    if (!isFound) for (const [from, to] of edges) this.trace(from, to, window, true, onCell);
  }

  private inLines(first: number, second: number): Pair {
    return this.hex ? inLines(this.hex, first, second) : [first, second];
  }

  private startOf(line: number): number {
    return this.hex ? hexShift(this.hex, line) / 2 : 0;
  }

  private middleOf(line: number): number {
    return this.lattice.reach + line * this.lattice.pitch;
  }

  /** The first and last lines whose middles lie between two heights. */
  private linesBetween(low: number, high: number, { top, bottom }: CellBox): Pair {
    const { reach, pitch } = this.lattice;
    return [Math.max(top, Math.floor((low - reach) / pitch)), Math.min(bottom - 1, Math.ceil((high - reach) / pitch))];
  }

  /** The cells whose centres are inside, by the even-odd rule. */
  private fill(edges: [Pair, Pair][], window: CellBox, onCell: OnCell): void {
    const crossings = new Map<number, number[]>();
    for (const [[fromX, fromY], [toX, toY]] of edges) {
      const [first, last] = this.linesBetween(Math.min(fromY, toY), Math.max(fromY, toY), window);
      this.budget.spend(EDGE_CELL_WORK * Math.max(1, last - first));
      for (let line = first; line <= last; line++) {
        const y = this.middleOf(line);
        if (fromY <= y === toY <= y) continue;
        addToList(crossings, line, fromX + ((y - fromY) / (toY - fromY)) * (toX - fromX));
      }
    }
    for (const [line, row] of crossings) {
      row.sort((a, b) => a - b);
      const centre = this.startOf(line) + 0.5;
      for (let at = 0; at + 1 < row.length; at += 2) {
        const [first, end] = [
          Math.max(window.left, Math.ceil(row[at] - centre)),
          Math.min(window.right, Math.ceil(row[at + 1] - centre)),
        ];
        this.budget.spend(Math.max(0, end - first));
        for (let index = first; index < end; index++) onCell(index, line);
      }
    }
  }

  /** The cells that an edge passes through. With `isLine`, one along a border takes the cells after it. */
  private trace(from: Pair, to: Pair, window: CellBox, isLine: boolean, onCell: OnCell): void {
    const { reach } = this.lattice;
    const [runX, runY] = [to[0] - from[0], to[1] - from[1]];
    const [first, last] = this.linesBetween(Math.min(from[1], to[1]) - reach, Math.max(from[1], to[1]) + reach, window);
    const xAt = (y: number, otherwise: number): number =>
      from[0] + runX * (Math.abs(runY) < TOUCH ? otherwise : clamp((y - from[1]) / runY, 0, 1));
    for (let line = first; line <= last; line++) {
      const [y, start] = [this.middleOf(line), this.startOf(line)];
      const [one, other] = [xAt(y - reach, 0) - start, xAt(y + reach, 1) - start];
      const begin = Math.max(window.left, Math.floor(Math.min(one, other) - TOUCH));
      const end = Math.min(window.right, Math.floor(Math.max(one, other) + TOUCH) + 1);
      this.budget.spend(EDGE_CELL_WORK * Math.max(1, end - begin));
      for (let index = begin; index < end; index++) {
        if (this.crosses(from[0] - (start + index + 0.5), from[1] - y, runX, runY, isLine)) onCell(index, line);
      }
    }
  }

  /** Whether a run from (x, y) enters the cell around (0, 0). */
  private crosses(x: number, y: number, runX: number, runY: number, isLine: boolean): boolean {
    const half = 0.5 - TOUCH;
    let [enter, leave] = [0, 1];
    for (const [normalX, normalY] of this.lattice.normals) {
      const [offset, speed] = [x * normalX + y * normalY, runX * normalX + runY * normalY];
      if (Math.abs(speed) < TOUCH) {
        if (offset >= half || offset <= (isLine ? -0.5 - TOUCH : -half)) return false;
      } else {
        const [one, other] = [(-half - offset) / speed, (half - offset) / speed];
        enter = Math.max(enter, Math.min(one, other));
        leave = Math.min(leave, Math.max(one, other));
      }
    }
    return enter < leave;
  }
}
