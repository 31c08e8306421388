// What every system sees of a world, and what each one gives to it.
import { z } from 'zod';
import { type Deferrable, savedCount, savedVector } from '../../core/saved.js';
import type { DynamicMap } from '../../nav/obstacles/dynamic-map.js';
import type { Agents } from './agents.js';
import type { EventLog } from './events.js';
import type { FrozenWorld } from './frozen-world.js';
import type { OffMesh } from './off-mesh.js';
import type { Remapping } from './remapping.js';
import type { SlotSet } from './slot-set.js';
import type { SpatialHash } from './spatial-hash.js';
import type { Triggers } from './triggers.js';
/** An agent's passage over a link. */
export const savedCrossing = z.object({
  link: savedCount,
  order: savedCount,
  exit: savedVector,
  ticksLeft: savedCount,
  teleports: z.boolean(),
  enteredAt: savedCount,
  /** The height at which it goes across, if it does not go straight. */
  top: z.number().optional(),
});

export type Crossing = z.output<typeof savedCrossing>;

/** The lowest context. Each system's own extends the one below it. */
export interface SimState extends FrozenWorld {
  readonly dynamicMap: DynamicMap;
  readonly agents: Agents;
  readonly events: EventLog;
  readonly spatialHash: SpatialHash;
  readonly triggers: Triggers;
  /** In a world that keeps a history: those who may have changed since the latest tick, besides the awake. */
  readonly touched: SlotSet | undefined;
  /** These two are by slot. */
  readonly crossings: Map<number, Crossing>;
  readonly offMesh: Map<number, OffMesh>;
}

/** One named part of a snapshot. `save` may share memory with the world, and runs only when every job has finished. */
export interface Section<Context, Schema extends z.ZodType = z.ZodType> {
  readonly schema: Schema;
  save(world: Context): Deferrable<z.input<Schema>> | undefined;
  /** It may return steps, for a section that is slow to restore. */
  restore(world: Context, saved: z.output<Schema>): unknown;
}

export function section<Context, Schema extends z.ZodType>(
  schema: Schema,
  save: (world: Context) => Deferrable<z.input<Schema>> | undefined,
  restore: (world: Context, saved: z.output<Schema>) => unknown,
): Section<Context, Schema> {
  return { schema, save, restore };
}

/** The section of a store that saves and restores itself. */
export function sectionOf<Context, Schema extends z.ZodType>(
  schema: Schema,
  storeOf: (world: Context) => { save(): Deferrable<z.input<Schema>>; restore(saved: z.output<Schema>): unknown },
): Section<Context, Schema> {
  return section(
    schema,
    (world) => storeOf(world).save(),
    (world, saved) => storeOf(world).restore(saved),
  );
}

/** Throws unless the invariant holds. `slot` is the agent that it is about, if any. */
export type Check = (holds: boolean, invariant: string, slot?: number) => void;

/** A system's part in all that concerns a whole world. The world goes through the systems from the lowest up. */
export interface System<Context> {
  /** By their stored names. */
  readonly sections: Record<string, Section<Context>>;
  /** Converts its lengths, positions and classes. It reads no terrain, since the new layers may not be built yet. */
  remap(world: Context, remapping: Remapping): void;
  /** The systems are told from the highest down. */
  removeAgent?(world: Context, slot: number): void;
  /** Runs between two ticks. */
  validate(world: Context, check: Check): void;
}
