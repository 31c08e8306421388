// Searches the spatial hash, on any thread.
import type { Box } from '../../core/geometry.js';
import type { Hostility } from './hostility.js';
import { TeamBits } from './team-bits.js';

export const NONE = -1;
export const CELL_SIDE = 8;
const EVERY_TEAM = -1;

export interface HashTables {
  /** The first slot of each cell, and last that of the fast agents. The cells repeat in both directions. */
  readonly heads: Int32Array;
  /** By cell, the bits of the teams in it. One that has left stays until a search for enemies finds that out. */
  readonly teams: Int32Array;
  /** By slot: the next in its cell's list, and its team's bit. */
  readonly next: Int32Array;
  readonly bits: Uint8Array;
  readonly sideBits: number;
  /** How far at most any but a fast agent is from where it is filed. */
  readonly drift: number;
  readonly bitsByTeam: ReadonlyMap<number, number>;
}

export class HashSearch {
  /** The slots that the latest search found. It must have space for every agent. */
  found = new Int32Array(0);
  /** How many agents it went through for those. */
  visited = 0;
  protected heads: Int32Array;
  protected teams: Int32Array;
  protected next: Int32Array;
  protected bits: Uint8Array;
  protected sideBits: number;
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  protected drift = 0.5;
  protected readonly teamBits: TeamBits;

  constructor({ heads, teams, next, bits, sideBits, drift, bitsByTeam }: HashTables, hostility: Hostility) {
    this.heads = heads;
    this.teams = teams;
    this.next = next;
    this.bits = bits;
    this.sideBits = sideBits;
    this.drift = drift;
    this.teamBits = new TeamBits(hostility, bitsByTeam);
  }

  /** After a search: how far at most any that it found is from the position in its columns. */
  get maxDrift(): number {
    return this.heads[this.heads.length - 1] === NONE ? this.drift : Infinity;
  }

  /** Finds every agent that is now within a box, and some that are near it. It may leave out `besides`, a team. Returns how many. */
  search(west: number, north: number, east: number, south: number, besides?: number): number {
    this.prepare();
    return this.takeBox(west, north, east, south, besides === undefined ? EVERY_TEAM : this.teamBits.allBut(besides));
  }

  /** The same for a team's enemies within `reach` of a point. It passes over the cells that have none. */
  searchForEnemies(team: number, x: number, y: number, reach: number): number {
    this.prepare();
    return this.takeBox(x - reach, y - reach, x + reach, y + reach, this.teamBits.enemiesOf(team));
  }

  /** Like `search`, but it may give up once it has found more than `most`. */
  searchUpTo(most: number, { minX, minY, maxX, maxY }: Box): number {
    this.prepare();
    return this.takeBox(minX, minY, maxX, maxY, EVERY_TEAM, most);
  }

  /** Tables that were shared are ready as they are. */
  protected prepare(): void {}

  private takeBox(west: number, north: number, east: number, south: number, wanted: number, most = Infinity): number {
    const { drift, sideBits } = this;
    const mask = (1 << sideBits) - 1;
    const firstColumn = Math.floor((west - drift) / CELL_SIDE);
    const firstRow = Math.floor((north - drift) / CELL_SIDE);
    // Counted from 0, since a cell's own number may be too large to add 1 to.
    const columns = Math.min(Math.floor((east + drift) / CELL_SIDE) - firstColumn, mask) + 1;
    const rows = Math.min(Math.floor((south + drift) / CELL_SIDE) - firstRow, mask) + 1;
    this.visited = 0;
    let count = this.take(this.heads.length - 1, wanted, 0);
    for (let row = 0; row < rows && count <= most; row++) {
      const start = (((firstRow & mask) + row) & mask) << sideBits;
      for (let column = 0; column < columns; column++)
        count = this.take(start | (((firstColumn & mask) + column) & mask), wanted, count);
    }
    return count;
  }

  private take(cell: number, wanted: number, countBefore: number): number {
    const { found, next, bits, teams } = this;
    let count = countBefore;
    if (wanted === EVERY_TEAM) {
      for (let slot = this.heads[cell]; slot !== NONE; slot = next[slot]) found[count++] = slot;
      this.visited = count;
    } else if ((teams[cell] & wanted) !== 0) {
      let present = 0;
      for (let slot = this.heads[cell]; slot !== NONE; slot = next[slot]) {
        present |= 1 << bits[slot];
        this.visited++;
        if ((wanted & (1 << bits[slot])) !== 0) found[count++] = slot;
      }
      // Threads that search the cell together all write the same.
      if (teams[cell] !== present) teams[cell] = present;
    }
    return count;
  }
}
