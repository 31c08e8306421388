// Where the agents of one order stand around its goal.
import { lengthOf } from '../../../core/geometry.js';
import { Heap } from '../../../core/heap.js';
import type { Shape } from '../../../nav/obstacles/obstacle.js';
import { distanceToShape } from '../../../nav/obstacles/shape-distance.js';
import type { Terrain } from '../../../nav/terrain.js';
import { Vector3 } from '../../../nav/vector.js';
import type { Occupancy } from './occupancy.js';

interface LatticePoint {
  readonly column: number;
  readonly row: number;
  readonly at: Vector3;
  readonly steps: number;
}

/** Half a radius of space between neighbours. */
const PITCH_PER_RADIUS = 2.5;
/** Points too get destinations of their own. */
const MIN_PITCH = 0.25;
const ROW_PER_PITCH = Math.sqrt(3) / 2;
/** How far a wall may hold a lattice point off, in pitches. Enough to get along a corridor that lies between two rows. */
const MAX_OFFSET = 0.6;
/** A destination outside an area counts as this many times as far, so that a group fills an area and rings a building. */
const OUTSIDE_WEIGHT = 12;
/** Depths are measured from this many times the reach of the destinations back along the way in. */
const FAR_BACK = 8;
const NEIGHBOURS = [
  [1, 0],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [0, -1],
  [1, -1],
] as const;
/** More lattice columns than any group can fill. */
const KEY_STRIDE = 1 << 22;

export function pitchFor(radius: number, spacing = 0): number {
  return Math.max(spacing > 0 ? Math.max(spacing, 2 * radius) : PITCH_PER_RADIUS * radius, MIN_PITCH);
}

/** The side of the square that they fill when they stand a pitch apart. */
export function packedWidthOf(members: readonly { radius: number; count: number }[]): number {
  return Math.sqrt(members.reduce((area, { radius, count }) => area + count * pitchFor(radius) * pitchFor(radius), 0));
}

/** How far the destinations of so many reach on open ground. */
export function openRadiusOf(count: number, pitch: number): number {
  return pitch * Math.sqrt(((count - 1) * ROW_PER_PITCH) / Math.PI);
}

/** The points of a hexagonal lattice that can be walked to from an anchor, nearest first. */
export class Lattice {
  /** How far the destinations that have been found reach, by walking. */
  reach = 0;
  private readonly terrain: Terrain;
  private readonly anchor: Vector3;
  private readonly radius: number;
  private readonly pitch: number;
  private readonly reached: LatticePoint[];
  private readonly indexesByKey = new Map([[0, 0]]);
  private readonly open = new Heap();
  private readonly chosen: number[] = [];

  constructor(terrain: Terrain, anchor: Vector3, radius: number, pitch: number) {
    this.terrain = terrain;
    this.anchor = anchor;
    this.radius = radius;
    this.pitch = pitch;
    this.reached = [{ column: 0, row: 0, at: anchor, steps: 0 }];
    this.open.push(0, 0);
  }

  /** The `count` nearest that are free, which it takes. If the ground runs out, destinations are shared. */
  findDestinations(count: number, occupancy: Occupancy, area?: Shape): Vector3[] {
    const { reached, chosen } = this;
    while (chosen.length < count && this.findDestination(occupancy, Infinity, area));
    if (chosen.length === 0) chosen.push(0);
    return Array.from({ length: count }, (_, index) => reached[chosen[index % chosen.length]].at);
  }

  /** Takes the next that is free, unless `tries` points are not, or the ground runs out. */
  findDestination(occupancy: Occupancy, tries: number, area?: Shape): Vector3 | undefined {
    const { reached, open } = this;
    for (let tried = 0; tried < tries && open.size > 0; tried++) {
      const index = open.pop();
      const point = reached[index];
      for (const [columns, rows] of NEIGHBOURS) {
        const next = this.stepFrom(point, columns, rows);
        if (next === undefined) continue;
        const outside = area ? OUTSIDE_WEIGHT * distanceToShape(area, next.at.x, next.at.y) : 0;
        open.push(reached.length - 1, this.walkTo(next, this.anchor, next.steps) + outside);
      }
      if (!occupancy.reserve(point.at, this.radius)) continue;
      this.chosen.push(index);
      this.reach = Math.max(this.reach, this.walkTo(point, this.anchor, point.steps));
      return point.at;
    }
    return undefined;
  }

  /**
   * For each of the destinations found, the walk from where the group comes in. That is at the first of the positions along its
   * way that the lattice reaches, and the walk is measured from the very first.
   */
  depthsFrom(way: readonly Vector3[], count: number): number[] {
    const { reached, chosen, indexesByKey } = this;
    const door = way.map((vector) => this.indexNear(vector)).find((index) => index !== undefined) ?? 0;
    const steps = new Map([[door, 0]]);
    for (const [index, taken] of steps) {
      for (const [columns, rows] of NEIGHBOURS) {
        const next = indexesByKey.get((reached[index].row + rows) * KEY_STRIDE + reached[index].column + columns);
        if (next !== undefined && !steps.has(next)) steps.set(next, taken + 1);
      }
    }
    const { anchor, reach } = this;
    const entry = reached[door].at;
    // From far back, so that destinations of one depth lie on a line across the way and not on a ring round the entry.
    const back = (FAR_BACK * reach) / (anchor.distanceTo(way[0]) || 1);
    const origin = new Vector3(
      way[0].x + (way[0].x - anchor.x) * back,
      way[0].y + (way[0].y - anchor.y) * back,
      way[0].height,
    );
    return Array.from({ length: count }, (_, order) => {
      const index = chosen[order % chosen.length];
      const walk = ROW_PER_PITCH * this.pitch * (steps.get(index) ?? 0);
      const isRoundCorner = walk > reached[index].at.distanceTo(entry) + this.pitch;
      return isRoundCorner ? entry.distanceTo(origin) + walk : reached[index].at.distanceTo(origin);
    });
  }

  /** In the open the straight distance is the greater, which makes the crowd round instead of hexagonal. */
  private walkTo({ at }: LatticePoint, from: Vector3, steps: number): number {
    return Math.max(at.distanceTo(from), ROW_PER_PITCH * this.pitch * steps);
  }

  private indexNear(vector: Vector3): number | undefined {
    const row = Math.round((vector.y - this.anchor.y) / (this.pitch * ROW_PER_PITCH));
    const index = this.indexesByKey.get(
      row * KEY_STRIDE + Math.round((vector.x - this.anchor.x) / this.pitch - row / 2),
    );
    return index !== undefined && this.reached[index].at.distanceTo(vector) < 2 * this.pitch ? index : undefined;
  }

  /** Adds the neighbouring point, if it is new and can be walked to. */
  private stepFrom(point: LatticePoint, columns: number, rows: number): LatticePoint | undefined {
    const { anchor, pitch } = this;
    const [column, row] = [point.column + columns, point.row + rows];
    if (this.indexesByKey.has(row * KEY_STRIDE + column)) return undefined;
    const [x, y] = [anchor.x + pitch * (column + row / 2), anchor.y + pitch * ROW_PER_PITCH * row];
    const at = new Vector3().copy(point.at);
    this.terrain.slide(at, x - at.x, y - at.y, this.radius);
    if (lengthOf(at.x - x, at.y - y) > MAX_OFFSET * pitch) return undefined;
    const next = { column, row, at, steps: point.steps + 1 };
    this.indexesByKey.set(row * KEY_STRIDE + column, this.reached.push(next) - 1);
    return next;
  }
}

/** Gives each start a destination, so that front stays front and left stays left on the way from `from` to `to`. */
export function matchDestinations(
  starts: readonly Vector3[],
  destinations: readonly Vector3[],
  from: Vector3,
  to: Vector3,
): Vector3[] {
  const [forwardX, forwardY] = from.distanceTo(to) > 0 ? [to.x - from.x, to.y - from.y] : [1, 0];
  const perRank = Math.ceil(Math.sqrt(starts.length));
  const inRanks = (vectors: readonly Vector3[]): number[] =>
    vectors
      .map(({ x, y }, index) => ({ index, ahead: x * forwardX + y * forwardY, aside: y * forwardX - x * forwardY }))
      .sort((first, second) => first.ahead - second.ahead)
      .map(({ index, aside }, order) => ({ index, aside, rank: Math.floor(order / perRank) }))
      .sort((first, second) => first.rank - second.rank || first.aside - second.aside)
      .map(({ index }) => index);
  const destinationOrder = inRanks(destinations);
  const matched = [...destinations];
  for (const [order, start] of inRanks(starts).entries()) matched[start] = destinations[destinationOrder[order]];
  return matched;
}
