import type { MapTransform } from '../../nav/map-transform.js';
import type { PackedFrame } from '../../protocol/frames.js';
import type { WorldView } from '../../sim/world/index.js';
import { idIn, packIds, packRows, rowSize, writeRows } from './rows.js';
import { type Scratch, withCapacity } from './scratch.js';
import type { Members } from './view.js';

export type Delta = Pick<PackedFrame, 'entered' | 'changed' | 'left'>;

/** What a reader has been told. A frame is its difference from the present, so frames that were never made are merged for free. */
export class Baseline {
  private readonly world: WorldView;
  private readonly transform: MapTransform;
  private readonly scratch: Scratch;
  /** In order of id, as far as `end`. */
  private rows = new Float64Array(0);
  private end = 0;

  constructor(world: WorldView, transform: MapTransform, scratch: Scratch) {
    this.world = world;
    this.transform = transform;
    this.scratch = scratch;
  }

  forget(): void {
    this.end = 0;
  }

  /** Takes on the present state of `members`, and returns what it takes to bring the reader there. */
  advance(members: Members): Delta {
    const { scratch, transform } = this;
    const size = rowSize(transform);
    const end = members.count * size;
    scratch.rows = withCapacity(scratch.rows, end);
    scratch.entered = withCapacity(scratch.entered, members.count);
    scratch.changed = withCapacity(scratch.changed, members.count);
    scratch.left = withCapacity(scratch.left, this.end / size);
    writeRows(this.world, transform, members, scratch.rows);
    const delta = this.compare(end, size);
    this.rows = withCapacity(this.rows, end);
    this.rows.set(scratch.rows.subarray(0, end));
    this.end = end;
    return delta;
  }

  private compare(end: number, size: number): Delta {
    const { rows: oldRows, end: oldEnd, transform } = this;
    const { rows, entered, changed, left } = this.scratch;
    let enteredCount = 0;
    let changedCount = 0;
    let leftCount = 0;
    let old = 0;
    for (let row = 0; row < end; row += size) {
      const id = idIn(rows, row);
      for (; old < oldEnd && idIn(oldRows, old) < id; old += size) left[leftCount++] = idIn(oldRows, old);
      if (old === oldEnd || idIn(oldRows, old) > id) {
        entered[enteredCount++] = row;
        continue;
      }
      let same = 0;
      while (same < size && rows[row + same] === oldRows[old + same]) same++;
      if (same < size) changed[changedCount++] = row;
      old += size;
    }
    for (; old < oldEnd; old += size) left[leftCount++] = idIn(oldRows, old);
    return {
      entered: packRows(transform, rows, entered, enteredCount),
      changed: packRows(transform, rows, changed, changedCount),
      left: packIds(left, leftCount),
    };
  }
}
