import { grown } from '../../core/arrays.js';
import { Spot } from '../../nav/spot.js';
import { placeOf } from '../lod/pose.js';
import type { World } from '../world/world.js';

/** Where a team has no more enemies than this, they get a grid of their own, and its looks pass over its friends. */
const MOST_ENEMIES = 4096;
const MOST_TEAMS = 8;
const CELL_SIDE = 16;
const SIDE_BITS = 6;
const SIDE_MASK = (1 << SIDE_BITS) - 1;
const NONE = -1;

const position = new Spot();

/** One team's enemies, in cells that repeat in both directions. */
class Enemies {
  /** Undefined if there are too many. */
  readonly slots: readonly number[] | undefined;
  readonly heads = new Int32Array(1 << (2 * SIDE_BITS));
  readonly next: Int32Array;
  filedAt = -1;

  constructor(slots: readonly number[]) {
    this.slots = slots.length <= MOST_ENEMIES ? slots : undefined;
    this.next = new Int32Array(this.slots?.length ?? 0);
  }
}

/**
 * Finds who may be an enemy near a spot, in no fixed order. It holds only what follows from the world, and may be
 * used only in that part of a tick in which nobody moves.
 */
export class EnemyFinder {
  found = new Int32Array(0);
  private readonly world: World;
  private readonly byTeam = new Map<number, Enemies>();
  private revision = -1;

  constructor(world: World) {
    this.world = world;
  }

  /** Returns how many it has left in `found`. They include every enemy within `reach`. */
  search(team: number, { x, y }: Spot, reach: number): number {
    const enemies = this.enemiesOf(team);
    if (enemies?.slots === undefined) {
      const { census } = this.world;
      const count = census.search(x - reach, y - reach, x + reach, y + reach);
      if (this.found.length < count) this.found = grown(this.found, count);
      for (let index = 0; index < count; index++) this.found[index] = census.found[index];
      return count;
    }
    const { slots, heads, next } = enemies;
    if (enemies.filedAt !== this.world.tick) this.file(enemies, slots);
    const west = Math.floor((x - reach) / CELL_SIDE);
    const north = Math.floor((y - reach) / CELL_SIDE);
    const east = Math.min(Math.floor((x + reach) / CELL_SIDE), west + SIDE_MASK);
    const south = Math.min(Math.floor((y + reach) / CELL_SIDE), north + SIDE_MASK);
    let count = 0;
    for (let row = north; row <= south; row++) {
      for (let column = west; column <= east; column++) {
        for (let index = heads[cellAt(column, row)]; index !== NONE; index = next[index])
          this.found[count++] = slots[index];
      }
    }
    return count;
  }

  private enemiesOf(team: number): Enemies | undefined {
    const { agents, hostility } = this.world;
    const revision = agents.revision + hostility.revision;
    if (revision !== this.revision) this.byTeam.clear();
    this.revision = revision;
    const known = this.byTeam.get(team);
    if (known !== undefined || this.byTeam.size === MOST_TEAMS) return known;
    const { alive, team: teams } = agents.columns;
    const enemies = new Enemies(
      agents.slotsWhere((slot) => alive[slot] === 1 && hostility.isHostile(team, teams[slot])),
    );
    this.byTeam.set(team, enemies);
    return enemies;
  }

  private file(enemies: Enemies, slots: readonly number[]): void {
    const { heads, next } = enemies;
    if (this.found.length < slots.length) this.found = grown(this.found, slots.length);
    heads.fill(NONE);
    for (let index = 0; index < slots.length; index++) {
      const { x, y } = placeOf(this.world, slots[index], position);
      const cell = cellAt(Math.floor(x / CELL_SIDE), Math.floor(y / CELL_SIDE));
      next[index] = heads[cell];
      heads[cell] = index;
    }
    enemies.filedAt = this.world.tick;
  }
}

function cellAt(column: number, row: number): number {
  return ((row & SIDE_MASK) << SIDE_BITS) | (column & SIDE_MASK);
}
