import type { z } from 'zod';
import { grown } from '../../core/arrays.js';
import { Deferred, type Steps } from '../../core/saved.js';
import type { TaskSpec } from '../../protocol/tasks.js';
import type { Outcome } from '../../protocol/worlds.js';
import { type savedTasks, TaskCopy, tasksIn } from './saved-tasks.js';
import { SlotSet } from './slot-set.js';

/** Who gave a task. One from further up overrides one from further down. */
export const SOURCE = { game: 0, group: 1, mind: 2 } as const;
export const NOBODY = -1;

type Place = [number, number, number];

/** An order that is carried out in legs: moves that raise no event. A new field needs a place in saved-tasks.ts. */
export interface Task<Spec extends TaskSpec = TaskSpec> {
  /** All who were given a task together have the same. For the game's it is the order's id. */
  serial: number;
  source: number;
  /** Where it began. */
  anchor: Place;
  /** The goal of its latest search. */
  plannedFor: Place;
  lastSeenAt: Place;
  /** What these three count is up to its kind. */
  phase: number;
  index: number;
  until: number;
  /** The id of the agent that it is after. */
  target: number;
  isInRange: boolean;
  /** How its latest leg ended, until it starts another. */
  legOutcome: Outcome | undefined;
  /** Where that leg ended, and the version of the ground when it began. */
  legEnd: Place;
  legVersion: number;
  /** For a hunter: how things stood when they last changed, and the tick up to which it presses on. */
  patience: { targetAt: Place; distance: number; packSize: number; until: number } | undefined;
  /** For steering: the velocity that it means to have, and then two numbers that each behaviour keeps. */
  steering: number[] | undefined;
  readonly spec: Spec;
}

/** The order that its events name: 0 unless the game gave it. */
export function orderOfTask({ source, serial }: Task): number {
  return source === SOURCE.game ? serial : 0;
}

/** The task that each agent has in hand, and when each is next looked at. */
export class TaskTable {
  readonly slots = new SlotSet();
  dueAt = new Float64Array(0);
  /** Copies, by slot, of what every thought asks. Going to the task itself would wait for memory. */
  private serials = new Float64Array(0);
  private sources = new Uint8Array(0);
  private readonly bySlot: (Task | undefined)[] = [];
  /** For the snapshots that are being made. */
  private readonly copies: TaskCopy[] = [];

  /** Do not keep it from one tick to the next: a snapshot learns here that it may change. */
  of(slot: number): Task | undefined {
    for (let index = 0; index < this.copies.length; index++) this.copies[index].take(slot);
    return slot < this.bySlot.length ? this.bySlot[slot] : undefined;
  }

  /** 0 if it has none. */
  serialOf(slot: number): number {
    return slot < this.serials.length ? this.serials[slot] : 0;
  }

  /** For an agent that has one. */
  sourceOf(slot: number): number {
    return this.sources[slot];
  }

  /** The agent must have none. It is due at once. */
  begin(slot: number, spec: TaskSpec, serial: number, source: number, at: readonly [number, number, number]): void {
    this.put(slot, 0, {
      serial,
      source,
      anchor: [...at],
      plannedFor: [...at],
      lastSeenAt: [...at],
      phase: 0,
      index: 0,
      until: 0,
      target: NOBODY,
      isInRange: false,
      legOutcome: undefined,
      legEnd: [...at],
      legVersion: 0,
      patience: undefined,
      steering: undefined,
      spec,
    });
  }

  delete(slot: number): void {
    this.bySlot[slot] = undefined;
    this.serials[slot] = 0;
    this.slots.delete(slot);
  }

  save(): Deferred<z.input<typeof savedTasks>> {
    const { copies } = this;
    const copy = new TaskCopy(this.slots.list, this.bySlot, this.dueAt);
    copies.push(copy);
    return new Deferred(undefined, function* (): Steps<z.input<typeof savedTasks>> {
      const saved = yield* copy.finish();
      copies.splice(copies.indexOf(copy), 1);
      return saved;
    });
  }

  restore(saved: z.output<typeof savedTasks>): void {
    for (const [slot, dueAt, task] of tasksIn(saved)) this.put(slot, dueAt, task);
  }

  private put(slot: number, dueAt: number, task: Task): void {
    while (this.bySlot.length <= slot) this.bySlot.push(undefined);
    if (slot >= this.dueAt.length) {
      this.dueAt = grown(this.dueAt, slot + 1);
      this.serials = grown(this.serials, slot + 1);
      this.sources = grown(this.sources, slot + 1);
    }
    this.serials[slot] = task.serial;
    this.sources[slot] = task.source;
    this.bySlot[slot] = task;
    this.dueAt[slot] = dueAt;
    this.slots.add(slot);
  }
}
