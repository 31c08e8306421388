import { sharedArray, sharedGrown } from '../../core/arrays.js';
import { IdTable } from '../../core/id-table.js';
import {
  DISTRICTS,
  districtOf,
  FIRST_LEVEL_RADIUS,
  keyOf,
  LEVELS,
  NONE,
  RUN_BITS,
  SleeperSearch,
  type SleeperTables,
  sideOf,
} from './sleeper-search.js';

const RUN_SLOTS = 1 << RUN_BITS;
const RUNS_PER_WORD = Int32Array.BYTES_PER_ELEMENT;

/**
 * Where the sleeping bodies are, so that a tick finds those near the awake ones without going through the rest.
 * What it finds depends on who sleeps and not on when they fell asleep. It lists them in ascending order, and a list
 * is valid until the next.
 */
export class Sleepers extends SleeperSearch {
  private found = new Int32Array(0);
  /** `markedRuns`, several at a time. */
  private runWords: Int32Array = new Int32Array(0);
  private readonly countsByLevel = new Int32Array(LEVELS);

  constructor() {
    super({
      heads: new IdTable().entries,
      next: new Int32Array(0),
      points: new Float64Array(0),
      levels: new Uint8Array(0),
      marks: new Uint8Array(0),
      markedRuns: new Uint8Array(0),
      districtCounts: sharedArray(Int32Array, DISTRICTS),
      count: 0,
      levelsInUse: 0,
    });
  }

  /** Workers can search what it gives until anybody wakes or falls asleep. */
  share(): SleeperTables {
    const { heads, next, points, levels, marks, markedRuns, districtCounts, count, levelsInUse } = this;
    return { heads: heads.entries, next, points, levels, marks, markedRuns, districtCounts, count, levelsInUse };
  }

  reserve(slots: number): void {
    if (slots <= this.next.length) return;
    this.next = sharedGrown(this.next, RUNS_PER_WORD * RUN_SLOTS * Math.ceil(slots / (RUNS_PER_WORD * RUN_SLOTS)));
    const capacity = this.next.length;
    this.points = sharedGrown(this.points, 2 * capacity);
    this.levels = sharedGrown(this.levels, capacity);
    this.marks = sharedArray(Uint8Array, capacity);
    this.markedRuns = sharedArray(Uint8Array, capacity / RUN_SLOTS);
    this.runWords = new Int32Array(this.markedRuns.buffer);
    this.found = new Int32Array(capacity);
  }

  add(slot: number, x: number, y: number, radius: number): void {
    this.levels[slot] = 1 + Math.min(32 - Math.clz32(Math.ceil(radius / FIRST_LEVEL_RADIUS) - 1), LEVELS - 1);
    this.points[2 * slot] = x;
    this.points[2 * slot + 1] = y;
    const key = this.blockOf(slot);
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
    this.tally(slot, key, 1);
  }

  delete(slot: number): void {
    if (this.levels[slot] === 0) return;
    const key = this.blockOf(slot);
    const head = this.heads.get(key) as number;
    if (head === slot) {
      if (this.next[slot] === NONE) this.heads.delete(key);
      else this.heads.replace(key, this.next[slot]);
    } else {
      this.next[this.lastBefore(slot, head)] = this.next[slot];
    }
    this.tally(slot, key, -1);
    this.levels[slot] = 0;
  }

  listAll(): Int32Array {
    const { levels, found, count } = this;
    for (let slot = 0, listed = 0; listed < count; slot++) {
      found[listed] = slot;
      listed += Number(levels[slot] !== 0);
    }
    return found.subarray(0, count);
  }

  /** Those whom `markAround` finds. */
  listAround(x: number, y: number, reach: number): Int32Array {
    this.markAround(x, y, reach);
    return this.takeMarked();
  }

  /** Lists those whom any thread has marked, and clears their marks. */
  takeMarked(): Int32Array {
    const { runWords, markedRuns, marks, found } = this;
    let listed = 0;
    for (let word = 0; word < runWords.length; word++) {
      if (runWords[word] === 0) continue;
      for (let run = word * RUNS_PER_WORD; run < (word + 1) * RUNS_PER_WORD; run++) {
        if (markedRuns[run] === 0) continue;
        for (let slot = run * RUN_SLOTS; slot < (run + 1) * RUN_SLOTS; slot++) {
          found[listed] = slot;
          listed += Number(marks[slot] !== 0);
          marks[slot] = 0;
        }
      }
      runWords[word] = 0;
    }
    return found.subarray(0, listed);
  }

  private blockOf(slot: number): number {
    const level = this.levels[slot] - 1;
    const side = sideOf(level);
    return keyOf(level, Math.floor(this.points[2 * slot] / side), Math.floor(this.points[2 * slot + 1] / side));
  }

  private lastBefore(slot: number, head: number): number {
    let before = head;
    while (this.next[before] !== NONE && this.next[before] < slot) before = this.next[before];
    return before;
  }

  private tally(slot: number, key: number, change: number): void {
    const level = this.levels[slot] - 1;
    this.count += change;
    this.districtCounts[districtOf(key)] += change;
    this.countsByLevel[level] += change;
    this.levelsInUse = (this.levelsInUse & ~(1 << level)) | (Number(this.countsByLevel[level] > 0) << level);
  }
}
