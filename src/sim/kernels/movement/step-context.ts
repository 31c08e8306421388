// What movement's kernels work on in one step, on whichever thread.

import { FieldReader } from '../../../nav/flow/field-reader.js';
import type { TileView } from '../../../nav/flow/tile-memory.js';
import { attachTerrain, type TerrainView } from '../../../nav/nav-map.js';
import { COMMON_TEAM, type DynamicMap } from '../../../nav/obstacles/dynamic-map.js';
import type { Terrain } from '../../../nav/terrain.js';
import type { Agents } from '../../state/agents.js';
import { attachColumns, type KernelColumns } from '../../state/columns.js';
import type { SharedRoutes } from '../../state/routes.js';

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
export interface SharedStep extends Timing {
  readonly columns: ArrayBufferLike;
  readonly capacity: number;
  readonly routes: SharedRoutes;
  readonly awake: Int32Array;
  readonly fields: FieldsView;
  /** By filter team, and then by layer. */
  readonly terrains: ReadonlyMap<number, readonly TerrainView[]>;
}

export function kernelColumnsOf({ columns }: Agents): KernelColumns {
  return columns as KernelColumns;
}

export function shareStep(step: StepContext, dynamicMap: DynamicMap, fields: FieldsView): SharedStep {
  const { columns, routes, awake } = step;
  const terrains = new Map<number, TerrainView[]>();
  const { layer, team } = columns;
  const hasNamedTeams = dynamicMap.hasNamedTeams;
  // By layer: the team that it was last looked up for.
  const teamsSeen: number[] = [];
  for (let row = 0; row < awake.length; row++) {
    const slot = awake[row];
    const namedTeam = hasNamedTeams ? team[slot] : 0;
    if (teamsSeen[layer[slot]] === namedTeam) continue;
    teamsSeen[layer[slot]] = namedTeam;
    const filterTeam = dynamicMap.filterTeamOf(team[slot]);
    if (!terrains.has(filterTeam)) terrains.set(filterTeam, []);
    (terrains.get(filterTeam) as TerrainView[])[layer[slot]] ??= dynamicMap.view(layer[slot], filterTeam).terrain;
  }
  const { points, next, end } = routes;
  return {
    ...timingOf(step),
    columns: columns.id.buffer,
    capacity: columns.id.length,
    routes: { points, next, end },
    awake,
    fields,
    terrains,
  };
}

export function attachStep(view: SharedStep): StepContext {
  const { tick, tickSeconds, isReduced, stepTicks, stepSeconds, columns, capacity, routes, awake, fields, terrains } =
    view;
  const attached = new Map([...terrains].map(([filterTeam, views]) => [filterTeam, views.map(attachTerrain)]));
  const common = attached.get(COMMON_TEAM);
  const isAllCommon = common !== undefined && attached.size === 1;
  const terrainOf = (layer: number, team: number): Terrain =>
    ((isAllCommon ? common : (attached.get(team) ?? common)) as Terrain[])[layer];
  const { points, next, end } = routes;
  return {
    tick,
    tickSeconds,
    isReduced,
    stepTicks,
    stepSeconds,
    columns: attachColumns(columns, capacity),
    routes: { points, next, end },
    awake,
    fields: new FieldReader(fields.tiles),
    fieldAddresses: fields.addresses,
    terrainOf,
  };
}

/** Whether something that comes round every so many ticks, `offset` later than for others, falls in this step. */
export function isTurn({ tick, stepTicks }: Timing, period: number, offset: number): boolean {
  return (tick + offset) % period < stepTicks;
}

function timingOf({ tick, tickSeconds, isReduced, stepTicks, stepSeconds }: Timing): Timing {
  return { tick, tickSeconds, isReduced, stepTicks, stepSeconds };
}
