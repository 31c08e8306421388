// Where the agents of one order stand around its goal.
import { lengthOf } from '../../core/geometry.js';
import { Heap } from '../../core/heap.js';
import { Spot } from '../../nav/spot.js';
import type { Terrain } from '../../nav/terrain.js';

export interface TakenPlace {
  readonly at: Spot;
  readonly radius: number;
}

interface LatticePoint {
  readonly column: number;
  readonly row: number;
  readonly at: Spot;
  readonly steps: number;
}

/** Half a radius of room between neighbours. */
const PITCH_PER_RADIUS = 2.5;
/** Points too get places of their own. */
const LEAST_PITCH = 0.25;
const ROW_PER_PITCH = Math.sqrt(3) / 2;
/** How far a wall may hold a lattice point off, in pitches. Enough to get along a corridor that lies between two rows. */
const GREATEST_OFFSET = 0.6;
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

export function pitchFor(radius: number): number {
  return Math.max(PITCH_PER_RADIUS * radius, LEAST_PITCH);
}

/**
 * The `count` free points of a hexagonal lattice that are nearest to `anchor` by walking. They are added to `taken`.
 * If the ground runs out, places are shared.
 */
export function findPlaces(terrain: Terrain, anchor: Spot, radius: number, count: number, taken: TakenPlace[]): Spot[] {
  const pitch = pitchFor(radius);
  const occupancy = new Occupancy(radius, taken);
  const reached: LatticePoint[] = [{ column: 0, row: 0, at: anchor, steps: 0 }];
  const seen = new Set([0]);
  const open = new Heap();
  const places: Spot[] = [];
  open.push(0, 0);
  while (places.length < count && open.size > 0) {
    const point = reached[open.pop()];
    if (occupancy.claim(point.at)) places.push(point.at);
    for (const [columns, rows] of NEIGHBOURS) {
      const [column, row, steps] = [point.column + columns, point.row + rows, point.steps + 1];
      if (seen.has(row * KEY_STRIDE + column)) continue;
      const [x, y] = [anchor.x + pitch * (column + row / 2), anchor.y + pitch * ROW_PER_PITCH * row];
      const at = new Spot().copy(point.at);
      terrain.slide(at, x - at.x, y - at.y, radius);
      if (lengthOf(at.x - x, at.y - y) > GREATEST_OFFSET * pitch) continue;
      seen.add(row * KEY_STRIDE + column);
      // In the open the straight distance is the greater, which makes the crowd round instead of hexagonal.
      open.push(
        reached.push({ column, row, at, steps }) - 1,
        Math.max(at.distanceTo(anchor), ROW_PER_PITCH * pitch * steps),
      );
    }
  }
  return Array.from({ length: count }, (_, index) => places[index % places.length] ?? anchor);
}

/** Gives each start a place, so that front stays front and left stays left on the way from `from` to `to`. */
export function matchPlaces(starts: readonly Spot[], places: readonly Spot[], from: Spot, to: Spot): Spot[] {
  const [forwardX, forwardY] = from.distanceTo(to) > 0 ? [to.x - from.x, to.y - from.y] : [1, 0];
  const perRank = Math.ceil(Math.sqrt(starts.length));
  const inRanks = (spots: readonly Spot[]): number[] =>
    spots
      .map(({ x, y }, index) => ({ index, ahead: x * forwardX + y * forwardY, aside: y * forwardX - x * forwardY }))
      .sort((first, second) => first.ahead - second.ahead)
      .map(({ index, aside }, order) => ({ index, aside, rank: Math.floor(order / perRank) }))
      .sort((first, second) => first.rank - second.rank || first.aside - second.aside)
      .map(({ index }) => index);
  const placeOrder = inRanks(places);
  const matched = [...places];
  for (const [order, start] of inRanks(starts).entries()) matched[start] = places[placeOrder[order]];
  return matched;
}

/** Tells whether a body of one radius would overlap a place that is taken. */
class Occupancy {
  private readonly radius: number;
  private readonly side: number;
  private readonly taken: TakenPlace[];
  /** Each place is listed in every square from which it could be overlapped. */
  private readonly squares = new Map<number, TakenPlace[]>();

  constructor(radius: number, taken: TakenPlace[]) {
    this.radius = radius;
    this.side = 2 * pitchFor(radius);
    this.taken = taken;
    for (const place of taken) this.list(place);
  }

  claim(at: Spot): boolean {
    const near = this.squares.get(Math.floor(at.y / this.side) * KEY_STRIDE + Math.floor(at.x / this.side));
    if (near?.some((place) => place.at.distanceTo(at) < place.radius + this.radius)) return false;
    const place = { at, radius: this.radius };
    this.taken.push(place);
    this.list(place);
    return true;
  }

  private list(place: TakenPlace): void {
    const { side, squares } = this;
    const reach = place.radius + this.radius;
    for (let row = Math.floor((place.at.y - reach) / side); row * side <= place.at.y + reach; row++) {
      for (let column = Math.floor((place.at.x - reach) / side); column * side <= place.at.x + reach; column++) {
        const near = squares.get(row * KEY_STRIDE + column);
        if (near === undefined) squares.set(row * KEY_STRIDE + column, [place]);
        else near.push(place);
      }
    }
  }
}
