// Turns a walk through cell centres into the shortest line that keeps to the same side of every wall.
import { grown } from '../../../core/arrays.js';
import { clamp, lengthOf } from '../../../core/geometry.js';
import { Funnel } from '../../funnel.js';
import { Polyline } from '../../polyline.js';
import { Vector3 } from '../../vector.js';
import { ANY_COST, type Cells } from '../cells.js';
import { SKIN } from '../collision.js';
import { lineCost } from '../line-cost.js';
import { Sweep } from '../sweep.js';

// A run's words: its row, and the barriers at its two ends.
const RUN_WORDS = 3;
const RUN_ROW = 0;
const RUN_WEST = 1;
const RUN_EAST = 2;
/** Lengths and costs that differ by less are equal. */
const ROUNDING = 1e-9;

const sweep = new Sweep();

export class WalkSmoother {
  private runs = new Int32Array(256 * RUN_WORDS);
  private readonly funnel = new Funnel();
  private readonly stretch = new Polyline();
  private readonly taut = new Polyline();
  private readonly stretchStart = new Vector3();
  private readonly stretchEnd = new Vector3();

  /** Smooths a walk, given by the cells at which it turns, over ground of one cost. Appends to `out`; returns the length. */
  smoothLevelWalk(cells: Cells, walk: Polyline, from: Vector3, to: Vector3, radius: number, out: Polyline): number {
    const { taut } = this;
    const first = out.count;
    taut.count = 0;
    this.pullTaut(cells, walk, ANY_COST, from, to, radius);
    this.dropNeedlessBends(cells, radius, false, out);
    return out.lengthFrom(first);
  }

  /** The same over ground of many costs, one stretch of equal cost at a time. Returns the cost. */
  smoothWeightedWalk(cells: Cells, walk: Polyline, from: Vector3, to: Vector3, radius: number, out: Polyline): number {
    const { stretch, taut, stretchStart, stretchEnd } = this;
    let x = walk.x(0);
    let y = walk.y(0);
    taut.count = 0;
    stretch.count = 0;
    stretch.push(x, y, 0);
    stretchStart.copy(from);
    for (let turn = 1; turn < walk.count; turn++) {
      const stepX = Math.sign(walk.x(turn) - x);
      const stepY = Math.sign(walk.y(turn) - y);
      for (; x !== walk.x(turn) || y !== walk.y(turn); x += stepX, y += stepY) {
        const cost = cells.costAt(x, y);
        const squeezed = cells.costAt(x + stepX, y) > cost && cells.costAt(x, y + stepY) > cost;
        if (squeezed || cells.costAt(x + stepX, y + stepY) !== cost) {
          this.finishStretch(cells, stretchEnd.set(x + 0.5 + stepX / 2, y + 0.5 + stepY / 2, 0), radius);
          stretchStart.copy(stretchEnd);
        }
        stretch.push(x + stepX, y + stepY, 0);
      }
    }
    this.finishStretch(cells, to, radius);

    const first = out.count;
    this.dropNeedlessBends(cells, radius, true, out);
    let cost = 0;
    for (let point = first + 1; point < out.count; point++)
      cost += legCost(cells, out, point - 1, out.x(point), out.y(point));
    if (out.count - first <= 2 || !sweep.aim(from.x, from.y, to.x, to.y, radius).isClear(cells)) return cost;
    const straightCost = lineCost(cells, from.x, from.y, to.x, to.y);
    if (straightCost > cost) return cost;
    out.count = first + 1;
    out.pushVector(to);
    return straightCost;
  }

  private finishStretch(cells: Cells, end: Vector3, radius: number): void {
    const { stretch, taut, stretchStart } = this;
    const first = taut.count;
    this.pullTaut(cells, stretch, cells.costAt(stretch.x(0), stretch.y(0)), stretchStart, end, radius);
    const last = stretch.count - 1;
    const toFirstCentre = lengthOf(stretch.x(0) + 0.5 - stretchStart.x, stretch.y(0) + 0.5 - stretchStart.y);
    const fromLastCentre = lengthOf(stretch.x(last) + 0.5 - end.x, stretch.y(last) + 0.5 - end.y);
    // The walk may cut the corner of a costlier cell, which the taut line keeps its distance from.
    if (taut.lengthFrom(first) > toFirstCentre + stretch.lengthFrom(0) + fromLastCentre + ROUNDING) {
      taut.count = first;
      taut.pushVector(stretchStart);
      for (let cell = 0; cell <= last; cell++) taut.push(stretch.x(cell) + 0.5, stretch.y(cell) + 0.5, 0);
      taut.pushVector(end);
    }
    stretch.count = 0;
  }

  /** Appends the taut line to `taut`, treating cells that cost more than `maxCost` as walls. */
  private pullTaut(cells: Cells, walk: Polyline, maxCost: number, from: Vector3, to: Vector3, radius: number): void {
    const { funnel, taut } = this;
    // A point or a body of a full cell's width would make portals that touch or have no width.
    const margin = clamp(radius, SKIN, 0.5 - SKIN);
    const last = walk.count - 1;
    // The funnel runs between points well inside the end cells, which lie before every portal and after every portal.
    const inside = (value: number, cell: number): number =>
      clamp(value, cell + margin + SKIN / 2, cell + 1 - margin - SKIN / 2);
    const [goalX, goalY] = [inside(to.x, walk.x(last)), inside(to.y, walk.y(last))];
    funnel.begin(inside(from.x, walk.x(0)), inside(from.y, walk.y(0)));
    this.addPortals(cells, walk, maxCost, margin);
    funnel.pull(goalX, goalY);

    const exact = (value: number): number => (margin === radius ? value : Math.round(2 * value) / 2);
    const pushExact = (x: number, y: number): void => taut.push(exact(x), exact(y), 0);
    taut.pushVector(from);
    if (lengthOf(funnel.x(0) - from.x, funnel.y(0) - from.y) > 4 * SKIN) pushExact(funnel.x(0), funnel.y(0));
    for (let bend = 0; bend < funnel.bendCount; bend++) {
      pushExact(funnel.x(funnel.bends[bend]), funnel.y(funnel.bends[bend]));
    }
    if (lengthOf(goalX - to.x, goalY - to.y) > 4 * SKIN) pushExact(goalX, goalY);
    taut.pushVector(to);
  }

  /**
   * The open run of cells that the walk uses in each row is a rectangle, and the overlap of two in turn is a doorway.
   * A doorway is a portal on the near side if the next run is narrower anywhere, and on the far side if this one is.
   */
  private addPortals(cells: Cells, walk: Polyline, maxCost: number, margin: number): void {
    const end = this.listRuns(cells, walk, maxCost);
    const { runs } = this;
    for (let run = 0, next = RUN_WORDS; next < end; run = next, next += RUN_WORDS) {
      const west = runs[run + RUN_WEST];
      const east = runs[run + RUN_EAST];
      const nextWest = runs[next + RUN_WEST];
      const nextEast = runs[next + RUN_EAST];
      if (nextWest === west && nextEast === east) continue;
      const stepY = runs[next + RUN_ROW] - runs[run + RUN_ROW];
      const border = Math.max(runs[next + RUN_ROW], runs[run + RUN_ROW]);
      const low = Math.max(west, nextWest) + 1 + margin;
      const high = Math.min(east, nextEast) - margin;
      if (nextWest > west || nextEast < east) this.addPortal(low, high, border - stepY * margin, stepY);
      if (nextWest < west || nextEast > east) this.addPortal(low, high, border + stepY * margin, stepY);
    }
  }

  /** Returns where they end in `runs`. */
  private listRuns(cells: Cells, walk: Polyline, maxCost: number): number {
    let x = walk.x(0) | 0;
    let y = walk.y(0) | 0;
    let westmost = x;
    let eastmost = x;
    for (let turn = 1; turn < walk.count; turn++) {
      westmost = Math.min(westmost, walk.x(turn) | 0);
      eastmost = Math.max(eastmost, walk.x(turn) | 0);
    }
    let end = this.enterRun(cells, 0, x, y, westmost - 1, eastmost + 1, maxCost);
    for (let turn = 1; turn < walk.count; turn++) {
      const stepX = Math.sign(walk.x(turn) - x) | 0;
      const stepY = Math.sign(walk.y(turn) - y) | 0;
      for (const lastRow = walk.y(turn) | 0; y !== lastRow; ) {
        x += stepX;
        y += stepY;
        end = this.enterRun(cells, end, x, y, westmost - 1, eastmost + 1, maxCost);
      }
      x = walk.x(turn) | 0;
    }
    return end;
  }

  /** A walk that is not the cheapest may come back to the run that it just left. A funnel cannot turn round, so that visit is dropped. */
  private enterRun(
    cells: Cells,
    end: number,
    x: number,
    row: number,
    first: number,
    last: number,
    maxCost: number,
  ): number {
    const west = cells.previousBarrier(x, row, first, maxCost);
    const before = end - 2 * RUN_WORDS;
    if (before >= 0 && this.runs[before + RUN_ROW] === row && this.runs[before + RUN_WEST] === west)
      return end - RUN_WORDS;
    if (end === this.runs.length) this.runs = grown(this.runs);
    this.runs[end + RUN_ROW] = row;
    this.runs[end + RUN_WEST] = west;
    this.runs[end + RUN_EAST] = cells.nextBarrier(x, row, last, maxCost);
    return end + RUN_WORDS;
  }

  private addPortal(lowX: number, highX: number, y: number, stepY: number): void {
    if (stepY > 0) this.funnel.addPortal(lowX, y, highX, y);
    else this.funnel.addPortal(highX, y, lowX, y);
  }

  /** Copies `taut` to `out`, less the bends whose neighbours see each other, such as across the far side of a pillar. */
  private dropNeedlessBends(cells: Cells, radius: number, weighted: boolean, out: Polyline): void {
    const { taut } = this;
    const first = out.count;
    for (let point = 0; point < taut.count; point++) {
      const x = taut.x(point);
      const y = taut.y(point);
      while (out.count - first >= 2 && canSkipLast(cells, out, x, y, radius, weighted)) out.count--;
      out.push(x, y, 0);
    }
  }
}

function canSkipLast(cells: Cells, line: Polyline, x: number, y: number, radius: number, weighted: boolean): boolean {
  const bend = line.count - 1;
  sweep.aim(line.x(bend - 1), line.y(bend - 1), x, y, radius);
  if (!sweep.isClearPast(cells, line.x(bend), line.y(bend))) return false;
  if (!weighted) return true;
  const byBend = legCost(cells, line, bend - 1, line.x(bend), line.y(bend)) + legCost(cells, line, bend, x, y);
  return legCost(cells, line, bend - 1, x, y) <= byBend + ROUNDING;
}

function legCost(cells: Cells, line: Polyline, from: number, toX: number, toY: number): number {
  return lineCost(cells, line.x(from), line.y(from), toX, toY);
}
