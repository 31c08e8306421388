// The running state of every agent's task, as typed columns by slot. A task is an order that is carried out in legs,
// which are moves that raise no event.

import { z } from 'zod';
import { grown, type NumberArray, sharedArray, sharedGrown } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { bytesOf, Deferred, savedArray, savedCount } from '../../core/saved.js';
import type { Steps } from '../../core/steps.js';
import { VECTOR_SIZE, type Vector3 } from '../../nav/vector.js';
import { type TaskOf, type TaskSpec, type TravelKeys, taskSpec } from '../../protocol/tasks.js';
import { OUTCOMES, type Outcome } from '../../protocol/worlds.js';
import { SlotSet } from './slot-set.js';

/** Who gave a task. A lower number overrides a higher one. */
export const SOURCE = { game: 0, group: 1, mind: 2 } as const;
/** What a kernel must know of a task's spec. From `fights` on they choose their own targets, a guard only at times. */
export const TASK_KIND = { other: 0, steers: 1, chases: 2, chasesBySight: 3, fights: 4, guards: 5, holds: 6 } as const;
export const NOBODY = -1;
/** A target is an agent's id, or this much more than an obstacle's. */
export const FIRST_OBSTACLE_TARGET = 0x1_0000_0000;
export const NO_OUTCOME = -1;
/** What a fighter is about, other than going straight at its target. One that `waits` has found every way barred. */
export const MANOEUVRE = { none: 0, flanksLeft: 1, flanksRight: 2, stepsUp: 3, takesPlace: 4, waits: 5 } as const;
/** Which targets it may choose: any, those that it can walk straight into range of, or those in range. */
export const RESTRAINT = { none: 0, straightWay: 1, inRange: 2 } as const;

/** A steering task keeps a pair of numbers for its desired velocity, and a pair for each behaviour. */
export const steeringSizeFor = (behaviours: number): number => 2 + 2 * behaviours;
export const STEERING_SIZE = steeringSizeFor(LIMITS.behaviours);

/** In the order in which a saved row holds them, after its serial and slot. */
function makeColumns(rows: number) {
  return {
    /** The tick of the task's next update. */
    dueAt: sharedArray(Float64Array, rows),
    source: sharedArray(Uint8Array, rows),
    /** Where the task began. */
    anchor: sharedArray(Float64Array, rows * VECTOR_SIZE),
    /** The goal of the latest search. */
    plannedFor: sharedArray(Float64Array, rows * VECTOR_SIZE),
    lastSeenAt: sharedArray(Float64Array, rows * VECTOR_SIZE),
    /** Each type of task has its own use for these three. */
    phase: sharedArray(Uint8Array, rows),
    index: sharedArray(Float64Array, rows),
    until: sharedArray(Float64Array, rows),
    /** What is being chased or fought, or NOBODY. */
    target: sharedArray(Float64Array, rows),
    isInRange: sharedArray(Uint8Array, rows),
    /** How the latest leg ended, as an index into OUTCOMES. It is NO_OUTCOME once another leg begins. */
    legOutcome: sharedArray(Int8Array, rows),
    legEnd: sharedArray(Float64Array, rows * VECTOR_SIZE),
    /** The map's version when that leg began. */
    legVersion: sharedArray(Float64Array, rows),
    /** Whether the next four are set: a chase as it was at its last progress, and the tick up to which the chaser presses on. */
    hasProgress: sharedArray(Uint8Array, rows),
    progressTargetAt: sharedArray(Float64Array, rows * VECTOR_SIZE),
    progressDistance: sharedArray(Float64Array, rows),
    progressPackSize: sharedArray(Float64Array, rows),
    pressUntil: sharedArray(Float64Array, rows),
    /** With `lastSeenAt`, the circle that range is measured to. */
    targetRadius: sharedArray(Float64Array, rows),
    /** As in `MANOEUVRE`. */
    manoeuvre: sharedArray(Uint8Array, rows),
    isTargetUnreachable: sharedArray(Uint8Array, rows),
    /** Where the leash is tied. */
    leashFrom: sharedArray(Float64Array, rows * VECTOR_SIZE),
    /** As in `RESTRAINT`, up to that tick. */
    restraint: sharedArray(Uint8Array, rows),
    restraintUntil: sharedArray(Float64Array, rows),
  };
}

/** These follow from the specs, and are not saved as columns. */
function makeSummaries(rows: number) {
  return {
    serial: sharedArray(Float64Array, rows),
    kind: sharedArray(Uint8Array, rows),
    /** 1 while it has a task whose legs go by where another agent is. */
    pursues: sharedArray(Uint8Array, rows),
    /** These three are in the game's units, or NaN where the spec has none. */
    range: sharedArray(Float64Array, rows),
    minRange: sharedArray(Float64Array, rows),
    leash: sharedArray(Float64Array, rows),
  };
}

export function isFormed(spec: TaskSpec): boolean {
  const { formation, spacing } = spec as TravelKeys;
  return formation !== undefined || spacing !== undefined;
}

function kindOf(spec: TaskSpec): number {
  if (spec.type === 'chase') return spec.bySight ? TASK_KIND.chasesBySight : TASK_KIND.chases;
  if (spec.type === 'attackMove' || (spec.type === 'patrol' && spec.fight)) return TASK_KIND.fights;
  if (spec.type === 'hold') return TASK_KIND.holds;
  return spec.type === 'guard' ? TASK_KIND.guards : spec.type === 'steer' ? TASK_KIND.steers : TASK_KIND.other;
}

function copyInto<Arrays extends Record<string, NumberArray>>(longer: Arrays, from: Arrays): Arrays {
  for (const name of Object.keys(longer)) longer[name].set(from[name]);
  return longer;
}

export type TaskSummaries = ReturnType<typeof makeSummaries>;
export type TaskColumns = ReturnType<typeof makeColumns>;

const NO_COLUMNS = makeColumns(0);
const NO_SUMMARIES = makeSummaries(0);
const WIDTHS = Object.values(makeColumns(1)).map(({ length }) => length);
/** By the section's version, how many of the columns a saved row holds. */
const SAVED_COLUMNS = { 1: Object.keys(NO_COLUMNS).indexOf('targetRadius'), 2: WIDTHS.length } as const;
const rowSizeIn = (version: 1 | 2): number =>
  WIDTHS.slice(0, SAVED_COLUMNS[version]).reduce((sum, width) => sum + width, 2);
const ROW_SIZE = rowSizeIn(2);
const ROWS_PER_STEP = 1024;

export const savedTasks = z.object({
  version: z.literal([1, 2]),
  specs: z.array(z.tuple([savedCount, taskSpec])),
  rows: savedArray(Float64Array),
  /** By row. */
  steering: z.array(z.tuple([savedCount, z.array(z.number()).max(STEERING_SIZE)])),
});

/** The rows of the tasks, on any thread. A row means nothing unless its slot has a task. */
export class TaskRows {
  /** Both are replaced when the table grows, which only `begin` and `restore` make it do. */
  columns: TaskColumns;
  summaries: TaskSummaries;

  constructor(columns: TaskColumns, summaries: TaskSummaries) {
    this.columns = columns;
    this.summaries = summaries;
  }

  /** Agents that were given a task together share its serial and its spec. The game's order id is the serial. 0 for no task. */
  serialOf(slot: number): number {
    return slot < this.summaries.serial.length ? this.summaries.serial[slot] : 0;
  }

  isInRange(slot: number): boolean {
    return this.serialOf(slot) !== 0 && this.columns.isInRange[slot] === 1;
  }

  choosesTargets(slot: number): boolean {
    return this.summaries.kind[slot] >= TASK_KIND.fights;
  }

  legOutcomeOf(slot: number): Outcome | undefined {
    const index = this.columns.legOutcome[slot];
    return index === NO_OUTCOME ? undefined : OUTCOMES[index];
  }
}

/** The columns are empty until a task begins. */
export class TaskTable extends TaskRows {
  readonly slots = new SlotSet();
  /** STEERING_SIZE numbers for each slot. It grows apart from the columns, since most worlds steer nobody. */
  steering = new Float64Array(0);
  /** How many of those numbers are in use: 0 until the task first steers. */
  steeringSizes = new Uint8Array(0);
  /** How many tasks keep a formation. */
  formedCount = 0;
  private readonly specs: (TaskSpec | undefined)[] = [];

  constructor() {
    super(NO_COLUMNS, NO_SUMMARIES);
  }

  specOf(slot: number): TaskSpec | undefined {
    return slot < this.specs.length ? this.specs[slot] : undefined;
  }

  sourceOf(slot: number): number | undefined {
    return this.serialOf(slot) === 0 ? undefined : this.columns.source[slot];
  }

  /** What a task is chasing or fighting now. */
  targetOf(slot: number): number | undefined {
    return this.columns.target[slot] === NOBODY ? undefined : this.columns.target[slot];
  }

  /** The order that the task's events name: 0 unless the game gave it. */
  orderOf(slot: number): number {
    return this.columns.source[slot] === SOURCE.game ? this.summaries.serial[slot] : 0;
  }

  /** The agent must have no task. The new one is due at once. */
  begin(slot: number, spec: TaskSpec, serial: number, source: number, at: Vector3): void {
    this.add(slot, spec, serial);
    const row = this.columns;
    row.source[slot] = source;
    row.dueAt[slot] = row.phase[slot] = row.index[slot] = row.until[slot] = 0;
    row.isInRange[slot] = row.legVersion[slot] = 0;
    row.targetRadius[slot] = row.manoeuvre[slot] = row.isTargetUnreachable[slot] = 0;
    row.restraint[slot] = row.restraintUntil[slot] = 0;
    row.target[slot] = NOBODY;
    row.legOutcome[slot] = NO_OUTCOME;
    at.write(row.anchor, slot * VECTOR_SIZE);
    at.write(row.plannedFor, slot * VECTOR_SIZE);
    at.write(row.lastSeenAt, slot * VECTOR_SIZE);
    at.write(row.legEnd, slot * VECTOR_SIZE);
    at.write(row.leashFrom, slot * VECTOR_SIZE);
    this.clearProgress(slot);
  }

  clearProgress(slot: number): void {
    const row = this.columns;
    row.hasProgress[slot] = row.progressDistance[slot] = row.progressPackSize[slot] = row.pressUntil[slot] = 0;
    row.progressTargetAt.fill(0, slot * VECTOR_SIZE, (slot + 1) * VECTOR_SIZE);
  }

  /** Sets the slot's steering numbers, and zeroes the rest of `size`. */
  beginSteering(slot: number, numbers: readonly number[], size: number): void {
    const start = slot * STEERING_SIZE;
    if (start + STEERING_SIZE > this.steering.length) this.steering = sharedGrown(this.steering, start + STEERING_SIZE);
    this.steering.fill(0, start, start + size).set(numbers, start);
    this.steeringSizes[slot] = size;
  }

  delete(slot: number): void {
    this.formedCount -= Number(isFormed(this.specs[slot] as TaskSpec));
    this.specs[slot] = undefined;
    this.summaries.serial[slot] = this.summaries.pursues[slot] = this.steeringSizes[slot] = 0;
    this.slots.delete(slot);
  }

  /** Only the arrays are copied between two ticks. The rows are packed from the copies while the world goes on. */
  save(): Deferred<z.input<typeof savedTasks>> {
    const slots = this.slots.list.slice();
    const end = slots.length > 0 ? slots[slots.length - 1] + 1 : 0;
    const columns = Object.values(this.columns).map((column, index) => column.slice(0, end * WIDTHS[index]));
    const [serials, specs] = [this.summaries.serial.slice(0, end), this.specs.slice(0, end)];
    const [numbers, sizes] = [this.steering.slice(0, end * STEERING_SIZE), this.steeringSizes.slice(0, end)];
    return new Deferred(undefined, function* (): Steps<z.input<typeof savedTasks>> {
      const rows = new Float64Array(slots.length * ROW_SIZE);
      const bySerial = new Map<number, TaskSpec>();
      const steering: [number, number[]][] = [];
      for (let row = 0, at = 0; row < slots.length; row++) {
        if (row % ROWS_PER_STEP === 0) yield;
        const slot = slots[row];
        rows[at++] = serials[slot];
        rows[at++] = slot;
        for (let index = 0; index < columns.length; index++)
          for (let part = 0; part < WIDTHS[index]; part++) rows[at++] = columns[index][slot * WIDTHS[index] + part];
        if (!bySerial.has(serials[slot])) bySerial.set(serials[slot], specs[slot] as TaskSpec);
        const start = slot * STEERING_SIZE;
        if (sizes[slot] > 0) steering.push([row, Array.from(numbers.subarray(start, start + sizes[slot]))]);
      }
      return { version: 2, specs: [...bySerial], rows: bytesOf(rows), steering };
    });
  }

  *restore({ version, rows, specs, steering }: z.output<typeof savedTasks>): Steps<void> {
    const rowSize = rowSizeIn(version);
    if (rows.length % rowSize !== 0) throw new Error('the tasks are cut short');
    const bySerial = new Map(specs);
    for (let at = 0; at < rows.length; ) {
      if (at % (ROWS_PER_STEP * rowSize) === 0) yield;
      const [serial, slot] = [rows[at++], rows[at++]];
      const spec = bySerial.get(serial);
      if (spec === undefined) throw new Error(`the task of slot ${slot} has no order`);
      this.add(slot, spec, serial);
      for (const [index, column] of Object.values(this.columns).slice(0, SAVED_COLUMNS[version]).entries())
        for (let part = 0; part < WIDTHS[index]; part++) column[slot * WIDTHS[index] + part] = rows[at++];
    }
    if (version === 1) this.columns.leashFrom.set(this.columns.lastSeenAt);
    for (const [row, numbers] of steering) this.beginSteering(rows[row * rowSize + 1], numbers, numbers.length);
  }

  private add(slot: number, spec: TaskSpec, serial: number): void {
    if (slot >= this.summaries.serial.length) {
      const rows = Math.max(2 * this.summaries.serial.length, slot + 1);
      this.summaries = copyInto(makeSummaries(rows), this.summaries);
      this.columns = copyInto(makeColumns(rows), this.columns);
      this.steeringSizes = grown(this.steeringSizes, rows);
    }
    while (this.specs.length <= slot) this.specs.push(undefined);
    this.specs[slot] = spec;
    this.formedCount += Number(isFormed(spec));
    this.summaries.serial[slot] = serial;
    this.summaries.kind[slot] = kindOf(spec);
    this.summaries.pursues[slot] = Number('target' in spec || kindOf(spec) >= TASK_KIND.chases);
    const { range = Number.NaN, minRange = Number.NaN, leash = Number.NaN } = spec as TaskOf<'guard'>;
    this.summaries.range[slot] = range;
    this.summaries.minRange[slot] = minRange;
    this.summaries.leash[slot] = leash;
    this.slots.add(slot);
  }
}
