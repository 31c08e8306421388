import { IdTable } from '../../core/id-table.js';
import { VECTOR_SIZE, type Vector3 } from '../../nav/vector.js';
import { type Columns, clearSlot, copyColumns } from './columns.js';
import { type ReadonlyRoutes, Routes } from './routes.js';
import { Sleepers } from './sleepers.js';
import { SlotSet } from './slot-set.js';

const INITIAL_CAPACITY = 16;

/** A world's agents: their columns, and the indexes that follow from those. A slot stays with its agent until it is removed. */
export class Agents {
  /** Replaced when an agent is added, so do not keep it across that. */
  columns: Columns = copyColumns({}, INITIAL_CAPACITY);
  /** No slot from here on has been used. */
  slotCount = 0;
  freeSlots: number[] = [];
  readonly routes: ReadonlyRoutes = new Routes();
  readonly slotsById = new IdTable();
  readonly sleepers = new Sleepers();
  awakeCount = 0;
  /** How many have settled at each goal, by its key. A `Map` with this much turnover would stop the tick to rehash. */
  readonly settledCounts = new IdTable();
  /** The agents that carry others, and by each one's slot its riders, ascending. */
  readonly carriers = new SlotSet();
  readonly ridersOf = new Map<number, number[]>();
  private readonly awakeByMode: SlotSet[] = [];

  get count(): number {
    return this.slotsById.size;
  }

  /** The awake agents of one update mode. The others cost nothing. */
  awakeIn(updateMode: number): SlotSet {
    while (this.awakeByMode.length <= updateMode) this.awakeByMode.push(new SlotSet());
    return this.awakeByMode[updateMode];
  }

  slotOf(id: number): number | undefined {
    return this.slotsById.get(id);
  }

  liveSlots(): number[] {
    return this.slotsWhere((slot) => this.columns.alive[slot] === 1);
  }

  slotsWhere(holds: (slot: number) => boolean): number[] {
    const slots: number[] = [];
    for (let slot = 0; slot < this.slotCount; slot++) if (holds(slot)) slots.push(slot);
    return slots;
  }

  /** Where the agent was at its latest update. `currentPosition` says where it is. */
  storedPosition(slot: number, out: Vector3): Vector3 {
    return out.read(this.columns.position, slot * VECTOR_SIZE);
  }

  settledAt(goalKey: number): number {
    return this.settledCounts.get(goalKey) ?? 0;
  }

  /** Returns a slot whose columns are zero. */
  allocate(): number {
    const slot = this.freeSlots.pop() ?? this.slotCount++;
    if (slot === this.columns.id.length) this.columns = copyColumns(this.columns, 2 * slot);
    this.reserve();
    return slot;
  }

  free(slot: number): void {
    this.freeSlots.push(slot);
    clearSlot(this.columns, slot);
  }

  /** Takes over saved columns. Each system then rebuilds its own indexes. */
  adopt(columns: Parameters<typeof copyColumns>[0], slotCount: number): void {
    this.columns = copyColumns(columns, Math.max(slotCount, INITIAL_CAPACITY));
    this.slotCount = slotCount;
    this.reserve();
  }

  private reserve(): void {
    this.routes.reserve(this.slotCount);
    this.sleepers.reserve(this.slotCount);
  }
}
