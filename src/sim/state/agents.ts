import { IdTable } from '../../core/id-table.js';
import { VECTOR_SIZE, type Vector3 } from '../../nav/vector.js';
import { type Columns, clearSlot, copyColumns, UPDATE_MODE } from './columns.js';
import { Routes } from './routes.js';
import { Sleepers } from './sleepers.js';
import { SlotSet } from './slot-set.js';

const INITIAL_CAPACITY = 16;

/** A world's agents. A slot stays with its agent until it is removed. */
export class Agents {
  /** Replaced when an agent is added, so do not keep it across that. */
  columns: Columns = copyColumns({}, INITIAL_CAPACITY);
  /** No slot from here on has been used. */
  slotCount = 0;
  freeSlots: number[] = [];
  awakeCount = 0;
  readonly tierCounts = [0, 0, 0];
  /** Those who look round unasked. */
  readonly watchers = new SlotSet();
  readonly routes = new Routes();
  readonly sleepers = new Sleepers();
  private readonly slotsById = new IdTable();
  /** How many have settled at each goal, by its key. A `Map` with this much turnover would stop the tick to rehash. */
  private readonly settledCounts = new IdTable();
  /** The awake agents of each update mode. The others cost nothing. */
  private readonly awakeByMode: SlotSet[] = [];

  get count(): number {
    return this.slotsById.size;
  }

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

  storedPosition(slot: number, out: Vector3): Vector3 {
    return out.read(this.columns.position, slot * VECTOR_SIZE);
  }

  /** Returns a slot whose other columns are zero. */
  add(id: number): number {
    const slot = this.freeSlots.pop() ?? this.slotCount++;
    if (slot === this.columns.id.length) this.columns = copyColumns(this.columns, 2 * slot);
    this.reserve();
    this.slotsById.add(id, slot);
    this.columns.id[slot] = id;
    this.columns.alive[slot] = 1;
    this.tierCounts[0]++;
    return slot;
  }

  remove(slot: number): void {
    this.slotsById.delete(this.columns.id[slot]);
    this.routes.clear(slot);
    this.sleepers.delete(slot);
    this.setSettled(slot, false);
    this.setAwake(slot, 0);
    this.tierCounts[this.columns.tier[slot]]--;
    if (this.watchers.has(slot)) this.watchers.delete(slot);
    this.freeSlots.push(slot);
    clearSlot(this.columns, slot);
  }

  /** An agent must be awake before its body or its position changes. */
  wake(slot: number): void {
    this.sleepers.delete(slot);
    this.setAwake(slot, 1);
  }

  putToSleep(slot: number): void {
    const { position, velocity, radius } = this.columns;
    velocity.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
    this.setAwake(slot, 0);
    if (this.columns.hasBody[slot] === 1 && this.columns.updateMode[slot] !== UPDATE_MODE.onRails)
      this.sleepers.add(slot, position[slot * VECTOR_SIZE], position[slot * VECTOR_SIZE + 1], radius[slot]);
  }

  /** To be called after its sight or its enemy has changed. */
  reviewWatcher(slot: number): void {
    const watches = this.columns.sight[slot] > 0 || this.columns.enemy[slot] !== 0;
    if (watches && !this.watchers.has(slot)) this.watchers.add(slot);
    else if (!watches && this.watchers.has(slot)) this.watchers.delete(slot);
  }

  setTier(slot: number, tier: number): void {
    this.tierCounts[this.columns.tier[slot]]--;
    this.tierCounts[tier]++;
    this.columns.tier[slot] = tier;
  }

  setUpdateMode(slot: number, updateMode: number): void {
    const wasAwake = this.columns.isAwake[slot] === 1;
    this.sleepers.delete(slot);
    this.setAwake(slot, 0);
    this.columns.updateMode[slot] = updateMode;
    if (wasAwake) this.setAwake(slot, 1);
    else this.putToSleep(slot);
  }

  settledAt(goalKey: number): number {
    return this.settledCounts.get(goalKey) ?? 0;
  }

  setSettled(slot: number, settled: boolean): void {
    const { isSettled, goalKey } = this.columns;
    if (isSettled[slot] === Number(settled)) return;
    isSettled[slot] = Number(settled);
    const before = this.settledAt(goalKey[slot]);
    const count = before + (settled ? 1 : -1);
    if (before === 0) this.settledCounts.add(goalKey[slot], count);
    else if (count === 0) this.settledCounts.delete(goalKey[slot]);
    else this.settledCounts.replace(goalKey[slot], count);
  }

  /** Takes over saved columns, and works out all that follows from them. */
  adopt(columns: Parameters<typeof copyColumns>[0], slotCount: number): void {
    this.columns = copyColumns(columns, Math.max(slotCount, INITIAL_CAPACITY));
    this.slotCount = slotCount;
    this.reserve();
    const { id, alive, isAwake, isSettled } = this.columns;
    // Backward, so that each sleeper goes to the front of its block.
    for (let slot = slotCount - 1; slot >= 0; slot--) {
      const [wasAwake, wasSettled] = [isAwake[slot] === 1, isSettled[slot] === 1];
      isAwake[slot] = 0;
      isSettled[slot] = 0;
      if (alive[slot] === 0) continue;
      this.slotsById.add(id[slot], slot);
      this.tierCounts[this.columns.tier[slot]]++;
      this.reviewWatcher(slot);
      this.setSettled(slot, wasSettled);
      if (wasAwake) this.wake(slot);
      else this.putToSleep(slot);
    }
  }

  private setAwake(slot: number, isAwake: number): void {
    if (this.columns.isAwake[slot] === isAwake) return;
    this.columns.isAwake[slot] = isAwake;
    const fellows = this.awakeIn(this.columns.updateMode[slot]);
    if (isAwake === 1) fellows.add(slot);
    else fellows.delete(slot);
    this.awakeCount += isAwake === 1 ? 1 : -1;
  }

  private reserve(): void {
    this.routes.reserve(this.slotCount);
    this.sleepers.reserve(this.slotCount);
  }
}
