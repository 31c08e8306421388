// What movement's kernels work on in one step, on whichever thread.

import { FieldReader } from '../../../nav/flow/field-reader.js';
import type { TileView } from '../../../nav/flow/tile-memory.js';
import type { Terrain } from '../../../nav/terrain.js';
import type { KernelColumns } from '../../state/columns.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld, shareWorld } from '../../state/frozen-world.js';
import type { SharedRoutes } from '../../state/routes.js';
import type { SimState } from '../../state/sim-state.js';

export interface Timing {
  readonly tick: number;
  readonly tickSeconds: number;
  /** The agents get a reduced update: each finishes the step that it chose the last time, and chooses the next. */
  readonly isReduced: boolean;
  /** How long a step lasts. */
  readonly stepTicks: number;
  readonly stepSeconds: number;
}

export interface StepContext extends Timing {
  readonly columns: KernelColumns;
  readonly routes: SharedRoutes;
  /** The slot of each row. */
  readonly awake: Int32Array;
  readonly fields: FieldReader;
  readonly fieldAddresses: Int32Array;
  readonly terrainOf: (layer: number, team: number) => Terrain;
}

/** What a thread needs in order to sample a world's fields. */
export interface FieldsView {
  readonly tiles: TileView;
  /** By the id of the flow. */
  readonly addresses: Int32Array;
}

/** A step context as plain data over shared memory. */
export interface SharedStep extends SharedWorld {
  readonly timing: Timing;
  readonly awake: Int32Array;
  readonly fields: FieldsView;
}

export function kernelColumnsOf({ columns }: FrozenWorld['agents']): KernelColumns {
  return columns as KernelColumns;
}

export function shareStep(world: SimState, step: StepContext, fields: FieldsView): SharedStep {
  return { ...shareWorld(world), timing: timingOf(step), awake: step.awake, fields };
}

export function attachStep(shared: SharedStep): StepContext {
  const { timing, awake, fields } = shared;
  const { tick, tickSeconds, isReduced, stepTicks, stepSeconds } = timing;
  const { agents, dynamicMap } = new AttachedWorld(shared);
  return {
    tick,
    tickSeconds,
    isReduced,
    stepTicks,
    stepSeconds,
    columns: kernelColumnsOf(agents),
    routes: agents.routes,
    awake,
    fields: new FieldReader(fields.tiles),
    fieldAddresses: fields.addresses,
    terrainOf: (layer, team) => dynamicMap.terrain(layer, team),
  };
}

/** Whether something that comes round every so many ticks, `offset` later than for others, falls in this step. */
export function isTurn({ tick, stepTicks }: Timing, period: number, offset: number): boolean {
  return (tick + offset) % period < stepTicks;
}

function timingOf({ tick, tickSeconds, isReduced, stepTicks, stepSeconds }: Timing): Timing {
  return { tick, tickSeconds, isReduced, stepTicks, stepSeconds };
}
