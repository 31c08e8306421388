// What movement's kernels work on in one step, on whichever thread.

import { FieldReader } from '../../../nav/flow/field-reader.js';
import type { TileView } from '../../../nav/flow/tile-memory.js';
import type { Terrain } from '../../../nav/terrain.js';
import type { KernelColumns } from '../../state/columns.js';
import { AttachedWorld, type FrozenWorld, type SharedWorld, shareWorld } from '../../state/frozen-world.js';
import type { SharedRoutes } from '../../state/routes.js';
import type { SimState } from '../../state/sim-state.js';
import { SleeperSearch, type SleeperTables } from '../../state/sleeper-search.js';

export interface Timing {
  readonly tick: number;
  readonly tickSeconds: number;
  /** The agents get a reduced update: each finishes the step that it chose the last time, and chooses the next. */
  readonly isReduced: boolean;
  /** How long a step lasts. */
  readonly stepTicks: number;
  readonly stepSeconds: number;
}

/** The rows of those who take a step come first, then those of the cruising, and after all the awake those of the sleepers. */
export interface RowCounts {
  readonly steppingCount: number;
  readonly awakeCount: number;
}

export interface StepContext extends Timing, RowCounts {
  readonly columns: KernelColumns;
  readonly routes: SharedRoutes;
  /** Absent if every sleeper gets a row, so that none need be searched for. */
  readonly sleepers: SleeperSearch | undefined;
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
export interface SharedStep extends SharedWorld, RowCounts {
  readonly timing: Timing;
  readonly sleepers: SleeperTables | undefined;
  readonly fields: FieldsView;
}

export function kernelColumnsOf({ columns }: FrozenWorld['agents']): KernelColumns {
  return columns as KernelColumns;
}

export function shareStep(world: SimState, step: StepContext, fields: FieldsView): SharedStep {
  const { steppingCount, awakeCount } = step;
  const sleepers = step.sleepers && world.agents.sleepers.share();
  return { ...shareWorld(world), timing: timingOf(step), steppingCount, awakeCount, sleepers, fields };
}

export function attachStep(shared: SharedStep): StepContext {
  const { timing, steppingCount, awakeCount, sleepers, fields } = shared;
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
    steppingCount,
    awakeCount,
    sleepers: sleepers && new SleeperSearch(sleepers),
    fields: new FieldReader(fields.tiles),
    fieldAddresses: fields.addresses,
    terrainOf: (layer, team) => dynamicMap.terrain(layer, team),
  };
}

function timingOf({ tick, tickSeconds, isReduced, stepTicks, stepSeconds }: Timing): Timing {
  return { tick, tickSeconds, isReduced, stepTicks, stepSeconds };
}
