import { grown } from '../../core/arrays.js';
import type { Box } from '../../core/geometry.js';
import { UPDATE_MODE } from './columns.js';
import type { Hostility } from './hostility.js';
import type { SimState } from './sim-state.js';
import { TeamBits } from './team-bits.js';

const NONE = -1;
const CELL_SIDE = 8;
const MIN_SIDE_BITS = 4;
/** Once the world has grown past this, all are filed again in more cells. */
const MAX_SLOTS_PER_CELL = 4;
/** With pushes, an agent may go this many times its speed. */
const GREATEST_PACE = 1.5;
/** One that may be further than this from where it is filed is found by every search, so that it widens none. */
const GREATEST_DRIFT = 4 * CELL_SIDE;
/** Keeping it costs each move a little, so it is given up when nobody has searched for so many ticks. */
const TICKS_KEPT = 200;
// V8 folds a module's own constants into its code, and not imported ones.
const EVERY_TEAM = -1;
const FULL = UPDATE_MODE.full;

/**
 * Where all agents are, roughly: each is filed under the position of its latest update. It is no part of the simulated
 * state, and the order in which it finds agents depends on its past, so whoever uses that must sort.
 */
export class SpatialHash {
  /** While it is, it must be told of every move. */
  isKept = false;
  /** The slots that the latest search found. */
  found = new Int32Array(0);
  /** How many agents it went through for those. */
  visited = 0;
  private readonly world: SimState;
  /** The first slot of each cell, and last that of the fast agents. The cells repeat in both directions. */
  private heads = new Int32Array(0);
  /** By cell, the bits of the teams in it. One that has left stays until a search for enemies finds that out. */
  private teams = new Int32Array(0);
  private readonly teamBits: TeamBits;
  private sideBits = 0;
  /** By slot: its cell plus one, and its neighbours in that cell's list. */
  private cells = new Int32Array(0);
  private next = new Int32Array(0);
  private previous = new Int32Array(0);
  private bits = new Uint8Array(0);
  // A field that starts as a fraction is one that V8 stores as a double from the start.
  private drift = 0.5;
  private searchedAt = 0;

  constructor(world: SimState, hostility: Hostility) {
    this.world = world;
    this.teamBits = new TeamBits(hostility);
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

  holds(slot: number): boolean {
    return this.cells[slot] === this.heads.length || this.cells[slot] === this.cellOf(slot) + 1;
  }

  file(slot: number): void {
    const { columns } = this.world.agents;
    const isFast = columns.updateMode[slot] !== FULL && !this.allowForDrift(slot);
    const cell = isFast ? this.heads.length - 1 : this.cellOf(slot);
    if (slot >= this.cells.length) this.reserve(slot + 1);
    if (this.cells[slot] === cell + 1) return;
    if (this.cells[slot] === 0) this.bits[slot] = this.teamBits.bitOf(columns.team[slot]);
    this.remove(slot);
    const { heads, next, previous } = this;
    if (heads[cell] !== NONE) previous[heads[cell]] = slot;
    next[slot] = heads[cell];
    previous[slot] = NONE;
    heads[cell] = slot;
    this.cells[slot] = cell + 1;
    this.teams[cell] |= 1 << this.bits[slot];
  }

  /** Also for one who changes sides, and is then filed again. */
  remove(slot: number): void {
    const { heads, cells, next, previous } = this;
    if (!this.isKept || !(cells[slot] > 0)) return;
    if (next[slot] !== NONE) previous[next[slot]] = previous[slot];
    if (previous[slot] !== NONE) next[previous[slot]] = next[slot];
    else heads[cells[slot] - 1] = next[slot];
    cells[slot] = 0;
  }

  dropIfUnused(): void {
    this.isKept &&= this.world.tick - this.searchedAt <= TICKS_KEPT;
  }

  private cellOf(slot: number): number {
    const { position } = this.world.agents.columns;
    const mask = (1 << this.sideBits) - 1;
    const row = Math.floor(position[3 * slot + 1] / CELL_SIDE) & mask;
    return (row << this.sideBits) | (Math.floor(position[3 * slot] / CELL_SIDE) & mask);
  }

  private prepare(): void {
    const { agents, tick } = this.world;
    if (!this.isKept || agents.slotCount > MAX_SLOTS_PER_CELL * this.heads.length) this.rebuild();
    if (this.found.length < agents.count) this.found = grown(this.found, agents.count);
    this.searchedAt = tick;
  }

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
      teams[cell] = 0;
      for (let slot = this.heads[cell]; slot !== NONE; slot = next[slot]) {
        teams[cell] |= 1 << bits[slot];
        this.visited++;
        if ((wanted & (1 << bits[slot])) !== 0) found[count++] = slot;
      }
    }
    return count;
  }

  /** Returns false if the agent may get too far between its updates. */
  private allowForDrift(slot: number): boolean {
    const { agents, settings } = this.world;
    const { lod, tickRate } = settings;
    const ticks =
      agents.columns.updateMode[slot] === UPDATE_MODE.onRails ? lod.farPeriod : GREATEST_PACE * lod.midPeriod;
    const drift = (agents.columns.speed[slot] * ticks) / tickRate;
    if (drift > this.drift && drift <= GREATEST_DRIFT) this.drift = drift;
    return drift <= GREATEST_DRIFT;
  }

  private rebuild(): void {
    const { columns, slotCount } = this.world.agents;
    this.sideBits = Math.max(MIN_SIDE_BITS, (33 - Math.clz32(slotCount)) >> 1);
    this.heads = new Int32Array((1 << (2 * this.sideBits)) + 1).fill(NONE);
    this.teams = new Int32Array(this.heads.length);
    this.cells.fill(0);
    this.drift = 0;
    this.isKept = true;
    for (let slot = slotCount - 1; slot >= 0; slot--) if (columns.alive[slot] === 1) this.file(slot);
  }

  private reserve(slots: number): void {
    this.cells = grown(this.cells, slots);
    this.next = grown(this.next, slots);
    this.previous = grown(this.previous, slots);
    this.bits = grown(this.bits, slots);
  }
}
