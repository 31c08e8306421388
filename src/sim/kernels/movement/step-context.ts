// What the parallel phases of one tick work on, on whichever thread.
import { FieldReader } from '../../../nav/flow/field-reader.js';
import { attachTerrain, type TerrainView } from '../../../nav/nav-map.js';
import { COMMON_TEAM } from '../../../nav/obstacles/dynamic-map.js';
import type { Terrain } from '../../../nav/terrain.js';
import type { FieldsView } from '../../navigation/flows/flows.js';
import { attachColumns, type Columns } from '../../state/columns.js';
import type { SharedRoutes } from '../../state/routes.js';
import type { World } from '../../world/world.js';

export interface Timing {
  readonly tick: number;
  readonly tickSeconds: number;
  /** The agents are mid ones. Each makes the stride that it chose the last time, and chooses the next. */
  readonly strides: boolean;
  /** How long a step lasts. */
  readonly stepTicks: number;
  readonly stepSeconds: number;
}

export interface Stage extends Timing {
  readonly columns: Columns;
  readonly routes: SharedRoutes;
  /** The slot of each row. */
  readonly awake: Int32Array;
  readonly fields: FieldReader;
  readonly fieldAddresses: Int32Array;
  readonly terrainOf: (layer: number, team: number) => Terrain;
}

/** The same as plain data over shared memory. */
export interface StageView extends Timing {
  readonly columns: ArrayBufferLike;
  readonly capacity: number;
  readonly routes: SharedRoutes;
  readonly awake: Int32Array;
  readonly fields: FieldsView;
  /** By access, and then by layer. */
  readonly terrains: ReadonlyMap<number, readonly TerrainView[]>;
}

export function stageOf(
  { tick, settings, agents, dynamicMap, flows }: World,
  awake: Int32Array,
  strides: boolean,
): Stage {
  const { columns, routes } = agents;
  const stepTicks = strides ? settings.lod.midPeriod : 1;
  const terrainOf = (layer: number, team: number): Terrain => dynamicMap.terrain(layer, team);
  return {
    tick,
    tickSeconds: 1 / settings.tickRate,
    strides,
    stepTicks,
    stepSeconds: stepTicks / settings.tickRate,
    columns,
    routes,
    awake,
    fields: flows.reader,
    fieldAddresses: flows.view.addresses,
    terrainOf,
  };
}

export function viewOfStage({ dynamicMap, flows }: World, stage: Stage): StageView {
  const { columns, routes, awake } = stage;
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
    const access = dynamicMap.filterTeamOf(team[slot]);
    if (!terrains.has(access)) terrains.set(access, []);
    (terrains.get(access) as TerrainView[])[layer[slot]] ??= dynamicMap.view(layer[slot], access).terrain;
  }
  const { points, next, end } = routes;
  return {
    ...timingOf(stage),
    columns: columns.id.buffer,
    capacity: columns.id.length,
    routes: { points, next, end },
    awake,
    fields: flows.view,
    terrains,
  };
}

export function attachStage(view: StageView): Stage {
  const { tick, tickSeconds, strides, stepTicks, stepSeconds, columns, capacity, routes, awake, fields, terrains } =
    view;
  const attached = new Map([...terrains].map(([access, views]) => [access, views.map(attachTerrain)]));
  const common = attached.get(COMMON_TEAM);
  const isAllCommon = common !== undefined && attached.size === 1;
  const terrainOf = (layer: number, team: number): Terrain =>
    ((isAllCommon ? common : (attached.get(team) ?? common)) as Terrain[])[layer];
  const { points, next, end } = routes;
  return {
    tick,
    tickSeconds,
    strides,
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

function timingOf({ tick, tickSeconds, strides, stepTicks, stepSeconds }: Timing): Timing {
  return { tick, tickSeconds, strides, stepTicks, stepSeconds };
}
