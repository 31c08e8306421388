import { clamp, lengthOf } from '../../core/geometry.js';
import type { Random } from '../../core/random.js';
import { type Confinement, type Islands, islandsBySerial } from '../islands.js';
import type { Version } from '../obstacles/overlay.js';
import { Polyline } from '../polyline.js';
import { SearchBudget } from '../search-budget.js';
import { type Algorithm, DEFAULT_SNAP, type RayHit, type Router, type Smoothing, type Terrain } from '../terrain.js';
import { VECTOR_SIZE, Vector3 } from '../vector.js';
import type { Walls } from '../walls.js';
import { Cells } from './cells.js';
import { SKIN, settleInCell, slideOverCells, wallsOfCell } from './collision.js';
import { packCell, STRAIGHT_UNITS } from './directions.js';
import { escapeObstacles, nearestGround, randomGround } from './find-ground.js';
import { findIslands, islandOfCell } from './islands.js';
import { landmarkRowOf } from './landmark-rows.js';
import type { GridLayer } from './layer.js';
import { lineCost } from './line-cost.js';
import { estimateSearchMicros } from './search/search-time.js';
import { WalkSmoother } from './search/smoothing.js';
import { Sweep } from './sweep.js';
import { findWalk, walkCost } from './walks.js';

export interface GridView extends Version {
  readonly kind: 'grid';
  readonly layer: GridLayer;
}

/** An agent that stopped a hair short of a bend on the very corner would face the wall. */
const WALKING_MARGIN = 0.005;

const sweep = new Sweep();
const smoother = new WalkSmoother();
const walk = new Polyline();
const start = new Vector3();
const end = new Vector3();

/** Takes positions from the map's space into the layer's, where the body is one cell wide at most, and back. */
export class GridTerrain implements Terrain {
  readonly view: GridView;
  readonly cells: Cells;
  /** How far a body's centre lies from its place in the layer, along each axis. */
  readonly shift: number;
  private knownIslands: Islands | undefined;

  constructor(view: GridView) {
    this.view = view;
    this.cells = new Cells(view.layer.width, view.layer.height, view.words, view.table);
    this.shift = (view.layer.size - 1) / 2;
  }

  get widestRadius(): number {
    return this.view.layer.size / 2;
  }

  get cheapestCost(): number {
    return this.view.layer.cheapestCost;
  }

  nearest(point: Vector3, radius: number, reach: number, reachableFrom: Vector3 | undefined, out: Vector3): boolean {
    const only = this.confineTo(reachableFrom);
    this.toLayer(point, start);
    if (!nearestGround(this.cells, start, this.remainder(radius), reach + radius, only, end)) return false;
    const gapX = Math.max(0, Math.abs(end.x - start.x) - radius);
    const gapY = Math.max(0, Math.abs(end.y - start.y) - radius);
    if (lengthOf(gapX, gapY) > reach + 2 * SKIN) return false;
    this.toMap(end, out);
    return true;
  }

  groundBelow(point: Vector3, radius: number, _reach: number, out: Vector3): boolean {
    const { cells } = this;
    const { x, y } = this.toLayer(point, start);
    const [west, east] = [Math.floor(x - 2 * SKIN), Math.floor(x + 2 * SKIN)];
    const [north, south] = [Math.floor(y - 2 * SKIN), Math.floor(y + 2 * SKIN)];
    // Most points that are not on the ground lie well inside a wall, and need no search.
    if (west === east && north === south && !cells.isOpen(west, north)) return false;
    if (!nearestGround(cells, start, this.remainder(radius), 0, undefined, end)) return false;
    this.toMap(end, out);
    return lengthOf(end.x - x, end.y - y) <= 2 * SKIN;
  }

  islandAt(position: Vector3): number {
    return islandOfCell(this.cells, this.islands(), (position.x - this.shift) | 0, (position.y - this.shift) | 0);
  }

  /** Names the region of its sector that a point lies in. It is `NO_PATCH` on a wall and off the map. */
  patchAt(x: number, y: number): number {
    return this.cells.patchAt(Math.floor(x - this.shift) | 0, Math.floor(y - this.shift) | 0);
  }

  costAt(position: Vector3): number {
    return this.cells.costAt((position.x - this.shift) | 0, (position.y - this.shift) | 0);
  }

  costAlong(from: Vector3, to: Vector3): number {
    if (this.view.layer.uniform && !this.view.stamped)
      return this.cheapestCost * lengthOf(to.x - from.x, to.y - from.y);
    return lineCost(this.cells, from.x - this.shift, from.y - this.shift, to.x - this.shift, to.y - this.shift);
  }

  landmarkDistances(position: Vector3): Float64Array {
    const { count, distances, rowIndex } = this.view.layer.landmarks;
    const row =
      count *
      landmarkRowOf(rowIndex, this.cells.sectorColumns, (position.x - this.shift) | 0, (position.y - this.shift) | 0);
    return Float64Array.from(distances.subarray(row, row + count), (units) => units / (2 * STRAIGHT_UNITS));
  }

  straightLine(from: Vector3, to: Vector3, out: Polyline): void {
    out.pushVector(from);
    out.pushVector(to);
  }

  route(
    from: Vector3,
    to: Vector3,
    radius: number,
    smoothing: Smoothing,
    out: Polyline,
    algorithm: Algorithm = 'exact',
    budget = new SearchBudget(),
  ): number {
    const first = out.count;
    this.toLayer(from, start);
    this.toLayer(to, end);
    const margin = Math.max(this.remainder(radius), smoothing === 'walking' ? WALKING_MARGIN : 0);
    const cost =
      smoothing === 'none'
        ? this.routeThroughCentres(start, end, algorithm, budget, out)
        : this.routeSmoothly(start, end, margin, algorithm, budget, out);
    for (let at = first * VECTOR_SIZE; at < out.count * VECTOR_SIZE; at += VECTOR_SIZE) {
      out.values[at] += this.shift;
      out.values[at + 1] += this.shift;
    }
    return cost;
  }

  /** On a grid it is flow fields that share a search. */
  routesTo(goal: Vector3, radius: number): Router {
    const to = new Vector3().copy(goal);
    return (from, out) => void this.route(from, to, radius, 'walking', out);
  }

  raycast(from: Vector3, to: Vector3, radius: number, hit: RayHit): boolean {
    this.toLayer(from, start);
    this.toLayer(to, end);
    hit.fraction = sweep.aim(start.x, start.y, end.x, end.y, this.remainder(radius)).firstHit(this.cells);
    hit.at.set(to.x, to.y, 0);
    if (hit.fraction === 1) return true;
    end.set(start.x + (end.x - start.x) * hit.fraction, start.y + (end.y - start.y) * hit.fraction, 0);
    this.backOutOfWall(sweep, start, end, this.remainder(radius), hit);
    return false;
  }

  estimateRouteMicros(from: Vector3, to: Vector3): number {
    return estimateSearchMicros(this.view, this.cells, from, to);
  }

  slide(position: Vector3, offsetX: number, offsetY: number, radius: number): void {
    const { x, y } = position;
    const { shift } = this;
    if (
      sweep
        .aim(x - shift, y - shift, x - shift + offsetX, y - shift + offsetY, this.remainder(radius) + SKIN)
        .isInTheOpen(this.cells)
    ) {
      position.set(x + offsetX, y + offsetY, 0);
      return;
    }
    slideOverCells(this.cells, this.toLayer(position, position), offsetX, offsetY, this.remainder(radius));
    this.toMap(position, position);
  }

  wallsAround(position: Vector3, walls: Walls): void {
    walls.radius = this.remainder(walls.radius);
    wallsOfCell(this.cells, this.toLayer(position, start), walls);
  }

  clearanceAt(): number {
    return 0;
  }

  linkEnd(point: Vector3, out: Vector3): boolean {
    const radius = this.widestRadius;
    return (
      this.bare().nearest(point, radius, DEFAULT_SNAP, undefined, out) &&
      this.groundBelow(new Vector3().copy(out), radius, 0, out)
    );
  }

  escape(position: Vector3, radius: number, before: Terrain = this.bare()): boolean {
    const passable = (before as GridTerrain).cells;
    if (!escapeObstacles(this.cells, passable, this.toLayer(position, start), this.remainder(radius))) return false;
    this.toMap(start, position);
    return true;
  }

  randomPoint(random: Random, radius: number, around: Vector3 | undefined, within: number, out: Vector3): boolean {
    const only = this.confineTo(around);
    const centre = around === undefined ? start.set(0, 0, 0) : this.toLayer(around, start);
    if (!randomGround(this.cells, random, this.remainder(radius), centre, within, only, end)) return false;
    this.toMap(end, out);
    return true;
  }

  private routeThroughCentres(
    from: Vector3,
    to: Vector3,
    algorithm: Algorithm,
    budget: SearchBudget,
    out: Polyline,
  ): number {
    const level = findWalk(this.view, this.cells, cellAt(from), cellAt(to), algorithm, budget, walk);
    for (let turn = 0; turn < walk.count; turn++) out.push(walk.x(turn) + 0.5, walk.y(turn) + 0.5, 0);
    return level ? walk.lengthFrom(0) * this.view.layer.cheapestCost : walkCost(this.cells, walk);
  }

  private routeSmoothly(
    from: Vector3,
    to: Vector3,
    radius: number,
    algorithm: Algorithm,
    budget: SearchBudget,
    out: Polyline,
  ): number {
    const { cells } = this;
    const { layer, stamped } = this.view;
    if (sweep.aim(from.x, from.y, to.x, to.y, radius).isClear(cells, layer.cheapestCost)) {
      out.pushVector(from);
      out.pushVector(to);
      return from.distanceTo(to) * layer.cheapestCost;
    }
    findWalk(this.view, cells, cellAt(from), cellAt(to), algorithm, budget, walk);
    if (budget.isCapped) to.set(walk.x(walk.count - 1) + 0.5, walk.y(walk.count - 1) + 0.5, 0);
    if (!layer.uniform || stamped) return smoother.smoothWeightedWalk(cells, walk, from, to, radius, out);
    return smoother.smoothLevelWalk(cells, walk, from, to, radius, out) * layer.cheapestCost;
  }

  /** A sweep stops a hair inside the wall. This reports the wall's normal and a position that is on the ground. */
  private backOutOfWall({ wallX, wallY }: Sweep, from: Vector3, to: Vector3, radius: number, hit: RayHit): void {
    const { x, y } = to;
    const backward = lengthOf(from.x - x, from.y - y);
    const share = backward > 0 ? Math.min(1, (10 * SKIN) / backward) : 0;
    to.set(x + (from.x - x) * share, y + (from.y - y) * share, 0);
    const awayX = to.x - clamp(to.x, wallX, wallX + 1);
    const awayY = to.y - clamp(to.y, wallY, wallY + 1);
    const away = lengthOf(awayX, awayY) || 1;
    hit.normalX = awayX / away;
    hit.normalY = awayY / away;
    if (this.cells.isOpen(to.x | 0, to.y | 0)) {
      const [column, row] = [to.x | 0, to.y | 0];
      settleInCell(this.cells, column, row, radius, to.set(x, y, 0));
    }
    this.toMap(to, hit.at);
  }

  /** It is never asked for islands or routes, which are what a serial keys. */
  private bare(): GridTerrain {
    return new GridTerrain({ ...this.view, table: this.view.layer.bareTable });
  }

  private islands(): Islands {
    this.knownIslands ??= islandsBySerial.get(this.view.serial, () => findIslands(this.cells));
    return this.knownIslands;
  }

  private confineTo(position: Vector3 | undefined): Confinement | undefined {
    return position && { islands: this.islands(), island: this.islandAt(position) };
  }

  /** What is left of a radius once the layer's square has taken its share. */
  private remainder(radius: number): number {
    return clamp(radius - this.shift, 0, 0.5);
  }

  private toLayer(position: Vector3, out: Vector3): Vector3 {
    return out.set(position.x - this.shift, position.y - this.shift, 0);
  }

  private toMap(position: Vector3, out: Vector3): void {
    out.set(position.x + this.shift, position.y + this.shift, 0);
  }
}

function cellAt({ x, y }: Vector3): number {
  return packCell(x | 0, y | 0);
}
