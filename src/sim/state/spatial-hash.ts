import { grown, sharedArray, sharedGrown } from '../../core/arrays.js';
import { RIDING, UPDATE_MODE } from './columns.js';
import * as layout from './hash-search.js';
import { HashSearch, type HashTables } from './hash-search.js';
import type { Hostility } from './hostility.js';
import type { SimState } from './sim-state.js';

// V8 folds a module's own constants into its code, and not imported ones.
const { CELL_SIDE, NONE } = layout;
const FULL = UPDATE_MODE.full;
const INSIDE = RIDING.inside;
const MIN_SIDE_BITS = 4;
/** Once the world has grown past this, all are filed again in more cells. */
const MAX_SLOTS_PER_CELL = 4;
/** With pushes, an agent may go this many times its speed. */
const MAX_PACE = 1.5;
/** One that may be further than this from where it is filed is found by every search, so that it widens none. */
const MAX_DRIFT = 4 * CELL_SIDE;
/** Keeping it costs each move a little, so it is given up when nobody has searched for so many ticks. */
const TICKS_KEPT = 200;

const NO_TABLES: HashTables = {
  heads: new Int32Array(0),
  teams: new Int32Array(0),
  next: new Int32Array(0),
  bits: new Uint8Array(0),
  sideBits: 0,
  drift: 0,
  bitsByTeam: new Map(),
};

/**
 * Where all agents are, roughly: each is filed under the position of its latest update. It is no part of the simulated
 * state, and the order in which it finds agents depends on its past, so whoever uses that must sort.
 */
export class SpatialHash extends HashSearch {
  /** While it is, it must be told of every move. */
  isKept = false;
  private readonly world: SimState;
  /** By slot: its cell plus one, and the slot before it in that cell's list. */
  private cells = new Int32Array(0);
  private previous = new Int32Array(0);
  private searchedAt = 0;

  constructor(world: SimState, hostility: Hostility) {
    super(NO_TABLES, hostility);
    this.world = world;
  }

  /** Workers can search what it gives until an agent is next filed. */
  share(): HashTables {
    this.prepare();
    const { heads, teams, next, bits, sideBits, drift, teamBits } = this;
    return { heads, teams, next, bits, sideBits, drift, bitsByTeam: teamBits.bits };
  }

  holds(slot: number): boolean {
    return this.cells[slot] === this.heads.length || this.cells[slot] === this.cellOf(slot) + 1;
  }

  file(slot: number): void {
    const { columns } = this.world.agents;
    if (columns.riding[slot] === INSIDE) return;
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

  protected override prepare(): void {
    const { agents, tick } = this.world;
    if (!this.isKept || agents.slotCount > MAX_SLOTS_PER_CELL * this.heads.length) this.rebuild();
    if (this.found.length < agents.count) this.found = grown(this.found, agents.count);
    this.searchedAt = tick;
  }

  /** Returns false if the agent may get too far between its updates. */
  private allowForDrift(slot: number): boolean {
    const { agents, settings } = this.world;
    const { lod, tickRate } = settings;
    const ticks = agents.columns.updateMode[slot] === UPDATE_MODE.onRails ? lod.farPeriod : MAX_PACE * lod.midPeriod;
    const drift = (agents.columns.speed[slot] * ticks) / tickRate;
    if (drift > this.drift && drift <= MAX_DRIFT) this.drift = drift;
    return drift <= MAX_DRIFT;
  }

  private rebuild(): void {
    const { columns, slotCount } = this.world.agents;
    this.sideBits = Math.max(MIN_SIDE_BITS, (33 - Math.clz32(slotCount)) >> 1);
    const cellCount = (1 << (2 * this.sideBits)) + 1;
    this.heads = cellCount === this.heads.length ? this.heads : sharedArray(Int32Array, cellCount);
    this.teams = cellCount === this.teams.length ? this.teams : sharedArray(Int32Array, cellCount);
    this.heads.fill(NONE);
    this.teams.fill(0);
    this.cells.fill(0);
    this.drift = 0;
    this.isKept = true;
    for (let slot = slotCount - 1; slot >= 0; slot--) if (columns.alive[slot] === 1) this.file(slot);
  }

  private reserve(slots: number): void {
    this.cells = grown(this.cells, slots);
    this.next = sharedGrown(this.next, slots);
    this.previous = grown(this.previous, slots);
    this.bits = sharedGrown(this.bits, slots);
  }
}
