// A world as kernels read it. On the main thread it is the world itself, and a worker attaches to the same memory.
import { IdTable } from '../../core/id-table.js';
import { NotShared } from '../../core/jobs.js';
import { attachTerrain, type NavMap, type TerrainView } from '../../nav/nav-map.js';
import type { TerrainViews } from '../../nav/obstacles/dynamic-map.js';
import { COMMON_TEAM } from '../../nav/obstacles/filters.js';
import { Sight, type SightView } from '../../nav/sight/sight.js';
import type { Terrain } from '../../nav/terrain.js';
import type { Agents } from './agents.js';
import { attachColumns, type Columns } from './columns.js';
import { RouteReader, type SharedRoutes } from './routes.js';
import type { WorldSettings } from './settings.js';
import type { SimState } from './sim-state.js';

type MapFacts = Pick<NavMap, 'transform'>;

export interface FrozenWorld {
  /** Between ticks, the count of those finished. Within one, its own number. */
  readonly tick: number;
  /** The latest tick in which all agents have moved. */
  readonly movedTick: number;
  readonly settings: WorldSettings;
  readonly agents: Pick<Agents, 'columns' | 'count' | 'slotCount' | 'slotOf'> & { readonly routes: RouteReader };
  readonly dynamicMap: {
    readonly version: number;
    readonly isFlat: boolean;
    readonly staticMap: MapFacts;
    terrain(layer: number, team?: number): Terrain;
    sight(): Sight;
  };
  /** The ground as an agent finds it. Valid until the next edit. */
  terrainOf(slot: number): Terrain;
}

/** A view spreads these among its own parts, so that those which have not changed in a tick are sent only once. */
export interface SharedWorld {
  readonly counts: Pick<FrozenWorld, 'tick' | 'movedTick'> & {
    readonly agents: number;
    readonly slots: number;
    readonly capacity: number;
    readonly mapVersion: number;
    readonly isFlat: boolean;
  };
  readonly settings: WorldSettings;
  readonly transform: NavMap['transform'];
  readonly columns: ArrayBufferLike;
  readonly ids: Int32Array;
  readonly routes: SharedRoutes;
  readonly terrains: TerrainViews;
  readonly sight: SightView | undefined;
}

export function shareWorld({ tick, movedTick, settings, agents, dynamicMap }: SimState): SharedWorld {
  const { id } = agents.columns;
  const { transform } = dynamicMap.staticMap;
  const { isFlat, version: mapVersion } = dynamicMap;
  return {
    counts: { tick, movedTick, agents: agents.count, slots: agents.slotCount, capacity: id.length, mapVersion, isFlat },
    settings,
    transform,
    columns: id.buffer,
    ids: agents.slotsById.entries,
    routes: agents.routes.shared,
    terrains: dynamicMap.viewsInUse(),
    sight: dynamicMap.sightInUse(),
  };
}

const attachedColumns = new WeakMap<ArrayBufferLike, Columns>();

export class AttachedWorld implements FrozenWorld {
  readonly tick: number;
  readonly movedTick: number;
  readonly settings: WorldSettings;
  readonly agents: AttachedAgents;
  readonly dynamicMap: AttachedMap;

  constructor(shared: SharedWorld) {
    this.tick = shared.counts.tick;
    this.movedTick = shared.counts.movedTick;
    this.settings = shared.settings;
    this.agents = new AttachedAgents(shared);
    this.dynamicMap = new AttachedMap(shared);
  }

  terrainOf(slot: number): Terrain {
    return this.dynamicMap.terrain(this.agents.columns.layer[slot], this.agents.columns.team[slot]);
  }
}

class AttachedAgents {
  readonly columns: Columns;
  readonly routes: RouteReader;
  readonly count: number;
  readonly slotCount: number;
  private readonly slotsById: IdTable;

  constructor({ counts, columns, routes, ids }: SharedWorld) {
    this.columns = attachedColumns.get(columns) ?? attachColumns(columns, counts.capacity);
    attachedColumns.set(columns, this.columns);
    this.routes = new RouteReader(routes);
    this.count = counts.agents;
    this.slotCount = counts.slots;
    this.slotsById = new IdTable(ids);
  }

  slotOf(id: number): number | undefined {
    return this.slotsById.get(id);
  }
}

class AttachedMap {
  readonly version: number;
  readonly isFlat: boolean;
  readonly staticMap: MapFacts;
  private readonly views: TerrainViews;
  /** As in `views`, for those that have been asked for. */
  private readonly common: (Terrain | undefined)[] = [];
  private readonly named = new Map<number, (Terrain | undefined)[]>();
  private readonly sightView: SightView | undefined;
  private attachedSight: Sight | undefined;

  constructor({ counts, transform, terrains, sight }: SharedWorld) {
    this.version = counts.mapVersion;
    this.isFlat = counts.isFlat;
    this.staticMap = { transform };
    this.views = terrains;
    this.sightView = sight;
  }

  sight(): Sight {
    if (this.sightView === undefined) throw new NotShared();
    this.attachedSight ??= new Sight(this.sightView);
    return this.attachedSight;
  }

  terrain(layer: number, team = COMMON_TEAM): Terrain {
    const filterTeam = this.views.size > 1 && this.views.has(team) ? team : COMMON_TEAM;
    const byLayer = filterTeam === COMMON_TEAM ? this.common : this.named.get(filterTeam);
    return byLayer?.[layer] ?? this.attach(layer, filterTeam, byLayer ?? []);
  }

  private attach(layer: number, filterTeam: number, byLayer: (Terrain | undefined)[]): Terrain {
    const view: TerrainView | undefined = this.views.get(filterTeam)?.get(layer);
    if (view === undefined) throw new NotShared();
    this.named.set(filterTeam, byLayer);
    byLayer[layer] = attachTerrain(view);
    return byLayer[layer];
  }
}
