import { z } from 'zod';
import { grown } from '../../core/arrays.js';
import { savedCount, savedSpot } from '../../core/saved.js';
import { type TaskSpec, taskSpec } from '../../protocol/tasks.js';
import { SlotSet } from '../agents/slot-set.js';
import { OUTCOMES } from '../orders/events.js';

/** Who gave a task. One from further up overrides one from further down. */
export const SOURCE = { game: 0, group: 1, mind: 2 } as const;
export const NOBODY = -1;

const taskState = z.object({
  /** All who were given a task together have the same. For the game's it is the order's id. */
  serial: savedCount,
  source: savedCount,
  /** Where it began. */
  anchor: savedSpot,
  /** The goal of its latest search. */
  plannedFor: savedSpot,
  lastSeenAt: savedSpot,
  /** What these three count is up to its kind. */
  phase: savedCount,
  index: savedCount,
  until: savedCount,
  /** The id of the agent that it is after. */
  target: z.int(),
  isInRange: z.boolean(),
  /** How its latest leg ended, until it starts another. */
  legOutcome: z.enum(OUTCOMES).optional(),
  /** Where that leg ended, and the version of the ground when it began. */
  legEnd: savedSpot,
  legVersion: savedCount,
  /** For a hunter: how things stood when they last changed, and the tick up to which it presses on. */
  patience: z.object({ targetAt: savedSpot, distance: z.number(), packSize: savedCount, until: savedCount }).optional(),
  /** For steering: the velocity that it means to have, where it wanders, and its progress along each path. */
  steering: z.array(z.number()).optional(),
});

/** An order that is carried out in legs: moves that raise no event. */
export type Task<Spec extends TaskSpec = TaskSpec> = z.output<typeof taskState> & { readonly spec: Spec };

export const savedTasks = z.object({
  version: z.literal(1),
  specs: z.array(z.tuple([savedCount, taskSpec])),
  tasks: z.array(taskState.extend({ slot: savedCount, dueAt: savedCount })),
});

/** The task that each agent has in hand, and when each is next looked at. */
export class TaskBook {
  readonly slots = new SlotSet();
  dueAt = new Float64Array(0);
  /** Copies, by slot, of what every thought asks. Going to the task itself would wait for memory. */
  private serials = new Float64Array(0);
  private sources = new Uint8Array(0);
  private readonly bySlot: (Task | undefined)[] = [];

  of(slot: number): Task | undefined {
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

  save(): z.input<typeof savedTasks> {
    const specs = new Map<number, TaskSpec>();
    const tasks = Array.from(this.slots.list, (slot) => {
      const { spec, ...state } = this.bySlot[slot] as Task;
      specs.set(state.serial, spec);
      return { ...state, slot, dueAt: this.dueAt[slot] };
    });
    return { version: 1, specs: [...specs], tasks };
  }

  restore({ specs, tasks }: z.output<typeof savedTasks>): void {
    const bySerial = new Map(specs);
    for (const { slot, dueAt, ...state } of tasks)
      this.put(slot, dueAt, { ...state, spec: bySerial.get(state.serial) as TaskSpec });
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
