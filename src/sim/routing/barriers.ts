// Which of those who will not make way are worth planning round. An agent steers round one or two in the open by itself.
import { lengthOf } from '../../core/geometry.js';
import { addToList } from '../../core/lists.js';
import { SPOT_SIZE, Spot } from '../../nav/spot.js';
import { RayHit } from '../../nav/terrain.js';
import type { World } from '../world/world.js';

/** A gap is shut if it is less than this many times the body's width. One that only just fits is hard to find by steering. */
const TIGHT_WIDTHS = 1.5;
const LEAST_IN_THE_OPEN = 3;
const LEAST_IN_A_LONG_ROW = 16;
const DIRECTIONS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => (x || y ? [[x, y]] : [])));
const KEY_MASK = 0x7fff;

const centre = new Spot();
const probe = new Spot();
const hit = new RayHit();

export interface Barriers {
  readonly members: number[];
  /** Those of them round whom the way may lead far off: their row is long, or it comes up to a wall. */
  readonly farReaching: number[];
}

/** Those of `blockers` who stand in a row of three or more, or in a passage that they all but shut. */
export function findBarriers(world: World, slot: number, blockers: readonly number[]): Barriers {
  const gap = TIGHT_WIDTHS * 2 * world.agents.columns.radius[slot];
  const members: number[] = [];
  const farReaching: number[] = [];
  for (const row of rowsOf(world, blockers, gap)) {
    const isLong = row.length >= LEAST_IN_A_LONG_ROW;
    const walls = isLong ? [] : row.flatMap((other) => wallsBy(world, slot, other, gap));
    const isBetweenWalls = walls.some(([x, y]) => walls.some(([otherX, otherY]) => x * otherX + y * otherY < -1 / 2));
    if (row.length < LEAST_IN_THE_OPEN && !isBetweenWalls) continue;
    members.push(...row);
    if (isLong || walls.length > 0) farReaching.push(...row);
  }
  return { members, farReaching };
}

/** Parts them into those that are joined by gaps under `gap`. */
function rowsOf({ agents: { columns } }: World, blockers: readonly number[], gap: number): number[][] {
  const { position, radius, height } = columns;
  const side = gap + 2 * blockers.reduce((most, other) => Math.max(most, radius[other]), 0);
  const keyOf = (other: number, right: number, down: number): number =>
    (((Math.floor(position[other * SPOT_SIZE + 1] / side) + down) & KEY_MASK) << 15) |
    ((Math.floor(position[other * SPOT_SIZE] / side) + right) & KEY_MASK);
  const areJoined = (first: number, second: number): boolean => {
    const apart = (axis: number): number => position[first * SPOT_SIZE + axis] - position[second * SPOT_SIZE + axis];
    const isOneStorey = apart(2) < height[second] && -apart(2) < height[first];
    return isOneStorey && lengthOf(apart(0), apart(1)) < radius[first] + radius[second] + gap;
  };
  const squares = new Map<number, number[]>();
  for (const other of blockers) addToList(squares, keyOf(other, 0, 0), other);
  const left = new Set(blockers);
  const rows: number[][] = [];
  for (const first of left) {
    const row = [first];
    left.delete(first);
    for (const member of row) {
      for (let square = 0; square < 9; square++) {
        for (const other of squares.get(keyOf(member, (square % 3) - 1, Math.floor(square / 3) - 1)) ?? [])
          if (areJoined(member, other) && left.delete(other)) row.push(other);
      }
    }
    rows.push(row);
  }
  return rows;
}

/** The directions away from the walls that are within `gap` of a blocker. */
function wallsBy(world: World, slot: number, other: number, gap: number): number[][] {
  const { radius } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  const reach = radius[other] + gap - radius[slot];
  // A slimmer body may stand where this one has no ground.
  if (!terrain.nearest(world.agents.positionOf(other, probe), radius[slot], reach, undefined, centre)) return [];
  if (terrain.roomAt(centre) > 2 * reach) return [];
  return DIRECTIONS.flatMap(([x, y]) => {
    terrain.raycast(centre, probe.set(centre.x + x * reach, centre.y + y * reach, centre.height), radius[slot], hit);
    return hit.fraction < 1 ? [[hit.normalX, hit.normalY]] : [];
  });
}
