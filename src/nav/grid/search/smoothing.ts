import { clamp, lengthOf } from '../../../core/geometry.js';
import { Funnel } from '../../funnel.js';
import { Polyline } from '../../polyline.js';
import { Vector3 } from '../../vector.js';
import { ANY_COST, type Cells } from '../cells.js';
import { SKIN } from '../collision.js';
import { lineCost } from '../line-cost.js';
import { Sweep } from '../sweep.js';
import { OpenRuns } from './open-runs.js';

/** Lengths and costs that differ by less are equal. */
const ROUNDING = 1e-9;

const sweep = new Sweep();

export class WalkSmoother {
  private readonly runs = new OpenRuns();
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
    const { runs, funnel } = this;
    runs.list(cells, walk, maxCost);
    let west = runs.west(0);
    let east = runs.east(0);
    for (let run = 1; run < runs.count; run++) {
      const nextWest = runs.west(run);
      const nextEast = runs.east(run);
      if (nextWest === west && nextEast === east) continue;
      const stepY = runs.row(run) - runs.row(run - 1);
      const border = Math.max(runs.row(run), runs.row(run - 1));
      const low = Math.max(west, nextWest) + 1 + margin;
      const high = Math.min(east, nextEast) - margin;
      const left = stepY > 0 ? low : high;
      const right = stepY > 0 ? high : low;
      const near = border - stepY * margin;
      const far = border + stepY * margin;
      if (nextWest > west || nextEast < east) funnel.addPortal(left, near, right, near);
      if (nextWest < west || nextEast > east) funnel.addPortal(left, far, right, far);
      west = nextWest;
      east = nextEast;
    }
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
