// The tasks' section of a snapshot: a row of numbers for each.
import { z } from 'zod';
import { bytesOf, type Steps, savedArray, savedCount } from '../../core/saved.js';
import { type TaskSpec, taskSpec } from '../../protocol/tasks.js';
import { OUTCOMES } from '../../protocol/worlds.js';
import type { Task } from './task-table.js';

const ROW_SIZE = 30;
const ROWS_A_STEP = 1024;
const NO_PATIENCE = { targetAt: [0, 0, 0], distance: 0, packSize: 0, until: 0 } as const;

export const savedTasks = z.object({
  version: z.literal(1),
  specs: z.array(z.tuple([savedCount, taskSpec])),
  rows: savedArray(Float64Array).refine((numbers) => numbers.length % ROW_SIZE === 0),
  /** By row. */
  steering: z.array(z.tuple([savedCount, z.array(z.number())])),
});

/** The tasks as they were at one moment. Each is copied before it is next used, or when its turn comes. */
export class TaskCopy {
  private readonly slots: Int32Array;
  private readonly dueAt: Float64Array;
  /** By slot, those not yet copied. */
  private readonly waiting: (Task | undefined)[];
  private readonly rowOfSlot: Int32Array;
  private readonly rows: Float64Array;
  private readonly specs: TaskSpec[];
  private readonly steering = new Map<number, number[]>();

  constructor(slots: Int32Array, bySlot: readonly (Task | undefined)[], dueAt: Float64Array) {
    this.slots = slots.slice();
    this.dueAt = dueAt.slice();
    this.waiting = bySlot.slice();
    this.rowOfSlot = new Int32Array(bySlot.length);
    for (let row = 0; row < slots.length; row++) this.rowOfSlot[slots[row]] = row;
    this.rows = new Float64Array(slots.length * ROW_SIZE);
    this.specs = new Array(slots.length);
  }

  take(slot: number): void {
    const task = slot < this.waiting.length ? this.waiting[slot] : undefined;
    if (task === undefined) return;
    const row = this.rowOfSlot[slot];
    this.waiting[slot] = undefined;
    this.rows.set(rowOf(slot, this.dueAt[slot], task), row * ROW_SIZE);
    this.specs[row] = task.spec;
    if (task.steering) this.steering.set(row, [...task.steering]);
  }

  *finish(): Steps<z.input<typeof savedTasks>> {
    const serials = new Set<number>();
    const specs: [number, TaskSpec][] = [];
    const steering: [number, number[]][] = [];
    for (let row = 0; row < this.slots.length; row++) {
      if (row % ROWS_A_STEP === 0) yield;
      this.take(this.slots[row]);
      const [serial, numbers] = [this.rows[row * ROW_SIZE], this.steering.get(row)];
      if (!serials.has(serial)) specs.push([serial, this.specs[row]]);
      serials.add(serial);
      if (numbers) steering.push([row, numbers]);
    }
    return { version: 1, specs, rows: bytesOf(this.rows), steering };
  }
}

function rowOf(slot: number, dueAt: number, task: Task): number[] {
  const { anchor, plannedFor, lastSeenAt, legEnd, legOutcome } = task;
  const { targetAt, distance, packSize, until } = task.patience ?? NO_PATIENCE;
  // biome-ignore format: a line for each kind of field
  return [
    task.serial, slot, dueAt, task.source,
    anchor[0], anchor[1], anchor[2], plannedFor[0], plannedFor[1], plannedFor[2], lastSeenAt[0], lastSeenAt[1], lastSeenAt[2],
    task.phase, task.index, task.until, task.target, Number(task.isInRange),
    legOutcome === undefined ? -1 : OUTCOMES.indexOf(legOutcome), legEnd[0], legEnd[1], legEnd[2], task.legVersion,
    Number(task.patience !== undefined), targetAt[0], targetAt[1], targetAt[2], distance, packSize, until,
  ];
}

export function* tasksIn(saved: z.output<typeof savedTasks>): Generator<[slot: number, dueAt: number, task: Task]> {
  const { rows } = saved;
  const [specs, steering] = [new Map(saved.specs), new Map(saved.steering)];
  let at = 0;
  const next = (): number => rows[at++];
  const vector = (): [number, number, number] => [next(), next(), next()];
  while (at < rows.length) {
    const row = at / ROW_SIZE;
    const [serial, slot, dueAt] = [next(), next(), next()];
    const spec = specs.get(serial);
    if (spec === undefined) throw new Error(`the task of slot ${slot} has no order`);
    const task: Task = {
      serial,
      source: next(),
      anchor: vector(),
      plannedFor: vector(),
      lastSeenAt: vector(),
      phase: next(),
      index: next(),
      until: next(),
      target: next(),
      isInRange: next() === 1,
      legOutcome: OUTCOMES[next()],
      legEnd: vector(),
      legVersion: next(),
      patience: next() === 1 ? { targetAt: vector(), distance: next(), packSize: next(), until: next() } : undefined,
      steering: steering.get(row),
      spec,
    };
    at = (row + 1) * ROW_SIZE;
    yield [slot, dueAt, task];
  }
}
