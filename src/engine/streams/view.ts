import type { AgentsView } from '../../sim/world/index.js';
import type { InterestFilter } from './interest-filters.js';
import { type Scratch, SIGHT, withCapacity } from './scratch.js';

/** Agents in order of id. */
export class Members {
  count = 0;
  ids = new Uint32Array(0);
  /** Right only until the world next changes. */
  slots = new Int32Array(0);

  has(id: number): boolean {
    const { ids } = this;
    let low = 0;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return low < this.count && ids[low] === id;
  }
}

/** Who is in a stream's view. It goes by id, because a slot may pass to another agent between two updates. */
export class View {
  now = new Members();
  /** At the update before. */
  before = new Members();
  private readonly agents: AgentsView;
  private readonly filter: InterestFilter;
  private readonly scratch: Scratch;

  constructor(agents: AgentsView, filter: InterestFilter, scratch: Scratch) {
    this.agents = agents;
    this.filter = filter;
    this.scratch = scratch;
  }

  update(): void {
    const { scratch, before: now } = this;
    this.before = this.now;
    this.now = now;
    scratch.beginUpdate(this.agents.slotCount);
    this.filter(scratch);
    now.ids = withCapacity(now.ids, scratch.sightedCount);
    now.slots = withCapacity(now.slots, scratch.sightedCount);
    this.keepThoseStillSeen();
    this.mergeIn(this.takeNewcomers());
  }

  private keepThoseStillSeen(): void {
    const { agents, before, now } = this;
    const { id: idOf, alive } = agents.columns;
    const { sight } = this.scratch;
    let count = 0;
    for (let index = 0; index < before.count; index++) {
      const id = before.ids[index];
      const oldSlot = before.slots[index];
      const slot = idOf[oldSlot] === id && alive[oldSlot] === 1 ? oldSlot : agents.slotOf(id);
      if (slot === undefined || sight[slot] === SIGHT.none) continue;
      sight[slot] = SIGHT.none;
      now.ids[count] = id;
      now.slots[count++] = slot;
    }
    now.count = count;
  }

  /** Only newcomers need sorting, and after the first update they are few. Returns how many. */
  private takeNewcomers(): number {
    const { scratch } = this;
    scratch.newcomers = withCapacity(scratch.newcomers, scratch.sightedCount);
    const { sight, sighted, sightedCount, newcomers } = scratch;
    const { id: idOf } = this.agents.columns;
    let count = 0;
    for (let index = 0; index < sightedCount; index++) {
      const slot = sighted[index];
      if (sight[slot] === SIGHT.enters) newcomers[count++] = idOf[slot];
      sight[slot] = SIGHT.none;
    }
    if (count > 1) newcomers.subarray(0, count).sort();
    return count;
  }

  /** From the back, so that it can be done in place. */
  private mergeIn(count: number): void {
    const { ids, slots } = this.now;
    const { newcomers } = this.scratch;
    let kept = this.now.count - 1;
    this.now.count += count;
    for (let newcomer = count - 1; newcomer >= 0; newcomer--) {
      const id = newcomers[newcomer];
      for (; kept >= 0 && ids[kept] > id; kept--) {
        ids[kept + newcomer + 1] = ids[kept];
        slots[kept + newcomer + 1] = slots[kept];
      }
      ids[kept + newcomer + 1] = id;
      slots[kept + newcomer + 1] = this.agents.slotOf(id) as number;
    }
  }
}
