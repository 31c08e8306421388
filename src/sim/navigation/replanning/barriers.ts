// Which of those who will not make way are worth planning round. An agent steers round one or two in the open by itself.

import { lengthOf } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import { RayHit } from '../../../nav/terrain.js';
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { sharesStorey } from '../../state/collisions.js';
import type { NavigationContext } from '../system.js';

/** A gap is shut if it is less than this many times the body's width. One that only just fits is hard to find by steering. */
const TIGHT_WIDTHS = 1.5;
const MIN_MEMBERS = { inTheOpen: 3, long: 16, veryLong: 48 };
const DIRECTIONS = [-1, 0, 1].flatMap((x) => [-1, 0, 1].flatMap((y) => (x || y ? [[x, y]] : [])));
const KEY_MASK = 0x7fff;

const centre = new Vector3();
const probe = new Vector3();
const hit = new RayHit();

/** Blockers who stand so close together that an agent cannot pass between them. */
export interface Barrier {
  readonly members: number[];
  /** The way round it may lead far off: it is long, or it comes up to a wall. */
  readonly reachesFar: boolean;
  /** It is worth knowing of from afar: it is very long, or it runs from one wall to another. */
  readonly shutsWay: boolean;
}

/** The rows of three or more, and any that all but shut a passage. */
export function findBarriers(world: NavigationContext, slot: number, blockers: readonly number[]): Barrier[] {
  const gap = TIGHT_WIDTHS * 2 * world.agents.columns.radius[slot];
  return rowsOf(world, blockers, gap).flatMap((members) => {
    if (members.length >= MIN_MEMBERS.veryLong) return { members, reachesFar: true, shutsWay: true };
    const isRow = members.length >= MIN_MEMBERS.inTheOpen;
    const walls = members.flatMap((other) => wallsBy(world, slot, other, gap));
    // A row can close off a corner. One or two need walls that face each other.
    const maxCosine = isRow ? 1 / 2 : -1 / 2;
    const shutsWay = walls.some(([x, y]) => walls.some(([otherX, otherY]) => x * otherX + y * otherY < maxCosine));
    const reachesFar = members.length >= MIN_MEMBERS.long || walls.length > 0;
    return isRow || shutsWay ? { members, reachesFar, shutsWay } : [];
  });
}

/** Parts them into those that are joined by gaps under `gap`. */
function rowsOf({ agents: { columns } }: NavigationContext, blockers: readonly number[], gap: number): number[][] {
  const { position, radius, height } = columns;
  const side = gap + 2 * blockers.reduce((most, other) => Math.max(most, radius[other]), 0);
  const keyOf = (other: number, right: number, down: number): number =>
    (((Math.floor(position[other * VECTOR_SIZE + 1] / side) + down) & KEY_MASK) << 15) |
    ((Math.floor(position[other * VECTOR_SIZE] / side) + right) & KEY_MASK);
  const areJoined = (first: number, second: number): boolean => {
    const apart = (axis: number): number =>
      position[first * VECTOR_SIZE + axis] - position[second * VECTOR_SIZE + axis];
    const isOneStorey = sharesStorey(height, second, first, apart(2));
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
function wallsBy(world: NavigationContext, slot: number, other: number, gap: number): number[][] {
  const { radius } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  const reach = radius[other] + gap - radius[slot];
  // A slimmer body may stand where this one has no ground.
  if (!terrain.nearest(world.agents.storedPosition(other, probe), radius[slot], reach, undefined, centre)) return [];
  if (terrain.clearanceAt(centre) > 2 * reach) return [];
  return DIRECTIONS.flatMap(([x, y]) => {
    terrain.raycast(centre, probe.set(centre.x + x * reach, centre.y + y * reach, centre.height), radius[slot], hit);
    return hit.fraction < 1 ? [[hit.normalX, hit.normalY]] : [];
  });
}
