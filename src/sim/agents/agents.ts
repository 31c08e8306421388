import { z } from 'zod';
import type { NumberArrayType } from '../../core/arrays.js';
import { IdTable } from '../../core/id-table.js';
import { bytesOf, savedArray, savedCount } from '../../core/saved.js';
import { SPOT_SIZE, type Spot } from '../../nav/spot.js';
import { COLUMN_NAMES, type Columns, copyColumns, layOutColumns, ONE_AGENT } from './columns.js';
import { Routes } from './routes.js';

const INITIAL_CAPACITY = 16;

export const savedAgents = z.object({
  version: z.literal(1),
  slotCount: savedCount,
  columns: z.object(
    Object.fromEntries(COLUMN_NAMES.map((name) => [name, savedArray(ONE_AGENT[name].constructor as NumberArrayType)])),
  ),
  freeSlots: z.array(savedCount),
  awake: z.array(savedCount),
  routeLengths: savedArray(Uint32Array),
  routePoints: savedArray(Float64Array),
});

/** A world's agents. A slot stays with its agent until it is removed. */
export class Agents {
  /** Replaced when an agent is added, so do not keep it across that. */
  columns: Columns = layOutColumns(INITIAL_CAPACITY);
  /** No slot from here on has been used. */
  slotCount = 0;
  /** The slots that the tick visits. The others cost nothing. */
  awake: number[] = [];
  readonly routes = new Routes();
  private readonly slotsById = new IdTable();
  private freeSlots: number[] = [];

  get count(): number {
    return this.slotsById.size;
  }

  slotOf(id: number): number | undefined {
    return this.slotsById.get(id);
  }

  liveSlots(): number[] {
    const slots: number[] = [];
    for (let slot = 0; slot < this.slotCount; slot++) if (this.columns.alive[slot] === 1) slots.push(slot);
    return slots;
  }

  positionOf(slot: number, out: Spot): Spot {
    return out.read(this.columns.position, slot * SPOT_SIZE);
  }

  /** Returns a slot whose other columns are zero. */
  add(id: number): number {
    const slot = this.freeSlots.pop() ?? this.slotCount++;
    if (slot === this.columns.id.length) this.columns = copyColumns(this.columns, 2 * slot);
    this.routes.reserve(this.slotCount);
    this.slotsById.add(id, slot);
    this.columns.id[slot] = id;
    this.columns.alive[slot] = 1;
    return slot;
  }

  remove(slot: number): void {
    this.slotsById.delete(this.columns.id[slot]);
    this.routes.clear(slot);
    this.freeSlots.push(slot);
    for (const name of COLUMN_NAMES) {
      // The slot stays in `awake` until the next tick finds nothing to do for it.
      if (name !== 'isAwake')
        this.columns[name].fill(0, slot * ONE_AGENT[name].length, (slot + 1) * ONE_AGENT[name].length);
    }
  }

  wake(slot: number): void {
    if (this.columns.isAwake[slot] === 1) return;
    this.columns.isAwake[slot] = 1;
    this.awake.push(slot);
  }

  save(): z.input<typeof savedAgents> {
    const { slotCount, freeSlots, awake, routes } = this;
    const columns = COLUMN_NAMES.map((name) => [
      name,
      bytesOf(this.columns[name].subarray(0, slotCount * ONE_AGENT[name].length)),
    ]);
    const lengths = new Uint32Array(slotCount).map((_, slot) => routes.end[slot] - routes.next[slot]);
    const points = new Float64Array(lengths.reduce((sum, length) => sum + length, 0));
    for (let [slot, at] = [0, 0]; slot < slotCount; at += lengths[slot++]) {
      if (lengths[slot] > 0) points.set(routes.ahead(slot), at);
    }
    return {
      version: 1,
      slotCount,
      columns: Object.fromEntries(columns),
      freeSlots,
      awake,
      routeLengths: bytesOf(lengths),
      routePoints: bytesOf(points),
    };
  }

  restore({ slotCount, columns, freeSlots, awake, routeLengths, routePoints }: z.output<typeof savedAgents>): void {
    const misfit = COLUMN_NAMES.find((name) => columns[name].length !== slotCount * ONE_AGENT[name].length);
    if (misfit) throw new Error(`the column ${misfit} does not hold ${slotCount} agents`);
    if (routeLengths.reduce((sum, length) => sum + length, 0) !== routePoints.length)
      throw new Error('the routes are cut short');
    this.columns = copyColumns(columns, Math.max(slotCount, INITIAL_CAPACITY));
    this.slotCount = slotCount;
    this.freeSlots = freeSlots;
    this.awake = awake;
    this.routes.reserve(slotCount);
    for (let [slot, at] = [0, 0]; slot < slotCount; at += routeLengths[slot++]) {
      if (this.columns.alive[slot] === 1) this.slotsById.add(this.columns.id[slot], slot);
      this.routes.set(slot, routePoints, at, at + routeLengths[slot]);
    }
  }
}
