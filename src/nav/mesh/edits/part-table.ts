// A table of parts is as long as the mesh. So tables are used again, and only their changed entries are ever written.
import { grown, sharedArray } from '../../../core/arrays.js';
import { NO_BLOCK } from '../block.js';

/** A table that stays as it is until it is released. Its arrays are shared. */
export interface PublishedTable {
  readonly table: Int32Array;
  /** The parts whose blocks are not the map's own, in an order that must not reach any result. */
  readonly changed: Int32Array;
  /** No later part has a block. */
  readonly partCount: number;
}

/** The parts that follow the map's polygons are a pair of halves and two new polygons in turn. */
export function firstHalfNumber(polygonCount: number, pair: number): number {
  return polygonCount + 4 * pair;
}

export function newPolygonNumber(polygonCount: number, nth: number): number {
  return firstHalfNumber(polygonCount, nth >> 1) + 2 + (nth & 1);
}

/** Enough for the versions that the jobs of a few busy worlds hold. */
const MAX_SPARE_TABLES = 16;
/** A table is made with this share more parts than it needs, and at least so many. */
const SPARE_PARTS = { share: 1 / 16, min: 256 };
/** Writing one entry out of order takes as long as copying so many. */
const COPIES_PER_WRITE = 32;

/** The tables of one layer that no world is using. Only the main thread has one. */
export class TableStock {
  readonly bare: Int32Array;
  readonly bareVersion: PublishedTable;
  /** Each is equal to the bare table, with no block for any later part. */
  private readonly tables: Int32Array[] = [];
  private readonly lists: Int32Array[] = [];

  constructor(bare: Int32Array) {
    this.bare = bare;
    this.bareVersion = { table: bare, changed: new Int32Array(0), partCount: bare.length };
  }

  private takeTable(partCount: number): Int32Array {
    const { bare, tables } = this;
    for (let table = tables.pop(); table; table = tables.pop()) if (table.length >= partCount) return table;
    const spare = Math.max(SPARE_PARTS.min, Math.ceil(SPARE_PARTS.share * bare.length), partCount - bare.length);
    const table = sharedArray(Int32Array, Math.max(partCount, bare.length) + spare);
    table.fill(NO_BLOCK, bare.length).set(bare);
    return table;
  }

  giveTable(table: Int32Array, changed: Int32Array): void {
    const { bare, tables } = this;
    if (tables.length === MAX_SPARE_TABLES) return;
    if (changed.length * COPIES_PER_WRITE > table.length) table.fill(NO_BLOCK, bare.length).set(bare);
    else for (const part of changed) table[part] = part < bare.length ? bare[part] : NO_BLOCK;
    tables.push(table);
  }

  /** A copy of a table, which is this one but for the changed parts. */
  copy({ table: entries, changed, partCount }: PublishedTable, capacity = partCount): Int32Array {
    const table = this.takeTable(capacity);
    if (changed.length * COPIES_PER_WRITE > partCount) table.set(entries.subarray(0, partCount));
    else for (const part of changed) table[part] = entries[part];
    return table;
  }

  publish(version: PublishedTable): PublishedTable {
    const { changed, partCount } = version;
    const spare = this.lists.pop();
    const list = spare && spare.length >= changed.length ? spare : sharedArray(Int32Array, 2 * changed.length);
    list.set(changed);
    return { table: this.copy(version), changed: list.subarray(0, changed.length), partCount };
  }

  release({ table, changed }: PublishedTable): void {
    this.giveTable(table, changed);
    if (this.lists.length < MAX_SPARE_TABLES) this.lists.push(new Int32Array(changed.buffer));
  }
}

/** A table under edit, over one that is published. It takes memory only from its first change until it is cleared. */
export class PartTable {
  /** It may be replaced by any other call. */
  entries: Int32Array;
  private readonly stock: TableStock;
  private base: PublishedTable;
  /** The parts that differ from the base, and where each is in that list. */
  private changed = new Int32Array(0);
  private readonly places = new Map<number, number>();
  private partCount: number;

  constructor(stock: TableStock, base = stock.bareVersion) {
    this.stock = stock;
    this.base = base;
    this.entries = base.table;
    this.partCount = base.partCount;
  }

  set(part: number, block: number): void {
    const { places } = this;
    if (block === (this.entries[part] ?? NO_BLOCK)) return;
    this.reserve(part + 1);
    this.entries[part] = block;
    const place = places.get(part);
    if (place === undefined) {
      if (places.size === this.changed.length) this.changed = grown(this.changed, SPARE_PARTS.min);
      this.changed[places.size] = part;
      places.set(part, places.size);
    } else if (block === (this.base.table[part] ?? NO_BLOCK)) {
      this.changed[place] = this.changed[places.size - 1];
      places.set(this.changed[place], place).delete(part);
    }
  }

  /** Puts it over a table that differs from its base in these parts alone. Its own changes to them are dropped. */
  rebase(base: PublishedTable, parts: Iterable<number>): void {
    if (this.entries === this.base.table) {
      this.entries = base.table;
      this.partCount = base.partCount;
    } else {
      this.reserve(base.partCount);
      for (const part of parts) {
        this.set(part, this.base.table[part] ?? NO_BLOCK);
        if (part < this.partCount) this.entries[part] = base.table[part] ?? NO_BLOCK;
      }
    }
    this.base = base;
  }

  /** The stock must be given it back. */
  publish(): PublishedTable {
    return this.stock.publish(this.version());
  }

  /** Makes it the base again. */
  clear(): void {
    const { base } = this;
    if (this.entries !== base.table) this.stock.giveTable(this.entries, this.version().changed);
    this.entries = base.table;
    this.partCount = base.partCount;
    this.places.clear();
  }

  private reserve(partCount: number): void {
    if (this.entries === this.base.table || partCount > this.entries.length)
      this.entries = this.stock.copy(this.version(), Math.max(partCount, this.partCount));
    this.partCount = Math.max(partCount, this.partCount);
  }

  private version(): PublishedTable {
    const { base, entries: table, partCount } = this;
    const own = this.changed.subarray(0, this.places.size);
    if (base.changed.length === 0) return { table, changed: own, partCount };
    const further = own.filter((part) => (base.table[part] ?? NO_BLOCK) === (this.stock.bare[part] ?? NO_BLOCK));
    const changed = new Int32Array(base.changed.length + further.length);
    changed.set(base.changed);
    changed.set(further, base.changed.length);
    return { table, changed, partCount };
  }
}
