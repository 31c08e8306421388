import { grown } from '../../core/arrays.js';
import { lowestBit } from '../../core/bits.js';
import { IdTable } from '../../core/id-table.js';

const NONE = -1;
const LEVELS = 16;
/** A block of the lowest level holds bodies up to this radius. Each level doubles it. */
const FIRST_LEVEL_RADIUS = 0.5;
/** Small enough that a passer-by brings few bystanders into the tick, and large enough that it searches few blocks. */
const SIDE_PER_RADIUS = 16;
/** A search that would cover more blocks than this, besides one for each sleeper, takes the whole level. */
const MAX_EMPTY_BLOCKS = 10_000;
/** Of a block, so many are each tried for their distance. A fuller one is taken whole, and then costs later searches nothing. */
const MAX_TRIED = 6;
/** A district is so many blocks a side, as a power of 2, and so many districts fit across. */
const BLOCKS_PER_DISTRICT_BITS = 2;
const DISTRICT_BITS = 6;
const COORDINATE_BITS = 14;
const COORDINATE_MASK = (1 << COORDINATE_BITS) - 1;
// A slot's record: where it is, and the latest search that took it or, if it is a block's first, the whole block.
const X = 0;
const Y = 1;
const TAKEN_BY = 2;
const BLOCK_TAKEN_BY = 3;
const RECORD_SIZE = 4;

/**
 * Where the sleeping bodies are, so that a tick finds those near the awake ones without going through the rest.
 * What it finds, and in what order, depends on who sleeps and not on when they fell asleep.
 */
export class Sleepers {
  count = 0;
  /** The slots found since `beginSearch`. */
  found = new Int32Array(0);
  foundCount = 0;
  /** The first slot of each block, by its key. A block's slots are linked in ascending order. */
  private readonly heads = new IdTable();
  private next = new Int32Array(0);
  private keys = new Int32Array(0);
  private isListed = new Uint8Array(0);
  private records = new Float64Array(0);
  /** The x, y and reach of a search, and then the west, north, east and south of it. As arguments, V8 would box each. */
  private readonly around = new Float64Array(3);
  private readonly box = new Float64Array(4);
  private search = 0;
  private readonly countsByLevel = new Int32Array(LEVELS);
  private levelsInUse = 0;
  /** For each district, how many sleep there, which spares most look-ups. Districts repeat, and all levels share them. */
  private readonly districtCounts = new Int32Array(1 << (2 * DISTRICT_BITS));

  reserve(slots: number): void {
    if (slots <= this.next.length) return;
    this.next = grown(this.next, slots);
    this.keys = grown(this.keys, slots);
    this.isListed = grown(this.isListed, slots);
    this.records = grown(this.records, RECORD_SIZE * this.next.length);
    this.found = grown(this.found, slots);
  }

  add(slot: number, x: number, y: number, radius: number): void {
    const level = Math.min(32 - Math.clz32(Math.ceil(radius / FIRST_LEVEL_RADIUS) - 1), LEVELS - 1);
    const side = SIDE_PER_RADIUS * radiusOf(level);
    const key = keyOf(level, Math.floor(x / side), Math.floor(y / side));
    const head = this.heads.get(key) ?? NONE;
    if (head === NONE || slot < head) {
      if (head === NONE) this.heads.add(key, slot);
      else this.heads.replace(key, slot);
      this.next[slot] = head;
    } else {
      const before = this.lastBefore(slot, head);
      this.next[slot] = this.next[before];
      this.next[before] = slot;
    }
    this.keys[slot] = key;
    this.records[RECORD_SIZE * slot + X] = x;
    this.records[RECORD_SIZE * slot + Y] = y;
    this.tally(slot, 1);
  }

  delete(slot: number): void {
    if (this.isListed[slot] === 0) return;
    const key = this.keys[slot];
    const head = this.heads.get(key) as number;
    if (head === slot) {
      if (this.next[slot] === NONE) this.heads.delete(key);
      else this.heads.replace(key, this.next[slot]);
    } else {
      this.next[this.lastBefore(slot, head)] = this.next[slot];
    }
    this.tally(slot, -1);
  }

  beginSearch(): void {
    this.search++;
    this.foundCount = 0;
  }

  findAll(): void {
    const { isListed, found } = this;
    for (let slot = -1; this.foundCount < this.count; ) {
      slot = isListed.indexOf(1, slot + 1);
      found[this.foundCount++] = slot;
    }
  }

  /** Adds all whose edge is within `reach` of (x, y) along both axes, and some more where they are crowded. */
  findAround(x: number, y: number, reach: number): void {
    this.around[0] = x;
    this.around[1] = y;
    this.around[2] = reach;
    this.takeAround();
  }

  private takeAround(): void {
    const { around, box } = this;
    const x = around[0];
    const y = around[1];
    for (let left = this.levelsInUse; left !== 0; left &= left - 1) {
      const level = lowestBit(left);
      const perUnit = 1 / (SIDE_PER_RADIUS * radiusOf(level));
      const range = around[2] + radiusOf(level);
      box[0] = x - range;
      box[1] = y - range;
      box[2] = x + range;
      box[3] = y + range;
      const west = Math.floor(box[0] * perUnit);
      const north = Math.floor(box[1] * perUnit);
      const east = box[2] * perUnit;
      const south = box[3] * perUnit;
      if ((east - west) * (south - north) > this.count + MAX_EMPTY_BLOCKS) this.takeLevel(level);
      else
        for (let row = north; row <= south; row++) {
          for (let column = west; column <= east; column++) this.takeBlock(keyOf(level, column, row));
        }
    }
  }

  private takeLevel(level: number): void {
    for (let slot = 0; slot < this.next.length; slot++)
      if (this.isListed[slot] === 1 && levelOf(this.keys[slot]) === level) this.takeBlock(this.keys[slot]);
  }

  private takeBlock(key: number): void {
    if (this.districtCounts[districtOf(key)] === 0) return;
    const head = this.heads.get(key);
    const { next, records, box } = this;
    if (head === undefined || records[RECORD_SIZE * head + BLOCK_TAKEN_BY] === this.search) return;
    let slot = head;
    for (let tried = 0; slot !== NONE && tried < MAX_TRIED; slot = next[slot], tried++) {
      const x = records[RECORD_SIZE * slot + X];
      const y = records[RECORD_SIZE * slot + Y];
      if (x >= box[0] && y >= box[1] && x <= box[2] && y <= box[3]) this.take(slot);
    }
    if (slot === NONE) return;
    records[RECORD_SIZE * head + BLOCK_TAKEN_BY] = this.search;
    for (slot = head; slot !== NONE; slot = next[slot]) this.take(slot);
  }

  private take(slot: number): void {
    if (this.records[RECORD_SIZE * slot + TAKEN_BY] === this.search) return;
    this.records[RECORD_SIZE * slot + TAKEN_BY] = this.search;
    this.found[this.foundCount++] = slot;
  }

  private lastBefore(slot: number, head: number): number {
    let before = head;
    while (this.next[before] !== NONE && this.next[before] < slot) before = this.next[before];
    return before;
  }

  private tally(slot: number, change: number): void {
    const level = levelOf(this.keys[slot]);
    this.isListed[slot] += change;
    this.count += change;
    this.districtCounts[districtOf(this.keys[slot])] += change;
    this.countsByLevel[level] += change;
    this.levelsInUse = (this.levelsInUse & ~(1 << level)) | (Number(this.countsByLevel[level] > 0) << level);
  }
}

function radiusOf(level: number): number {
  return FIRST_LEVEL_RADIUS * (1 << level);
}

/** Blocks that lie very far apart may share a key, which costs only time. */
function keyOf(level: number, column: number, row: number): number {
  return (((level << COORDINATE_BITS) | (row & COORDINATE_MASK)) << COORDINATE_BITS) | (column & COORDINATE_MASK);
}

function districtOf(key: number): number {
  const mask = (1 << DISTRICT_BITS) - 1;
  const row = (key >> (COORDINATE_BITS + BLOCKS_PER_DISTRICT_BITS)) & mask;
  return (row << DISTRICT_BITS) | ((key >> BLOCKS_PER_DISTRICT_BITS) & mask);
}

function levelOf(key: number): number {
  return key >>> (2 * COORDINATE_BITS);
}
