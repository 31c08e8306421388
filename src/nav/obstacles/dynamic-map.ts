import { BoxGrid } from '../../core/box-grid.js';
import type { Box } from '../../core/geometry.js';
import type { Steps } from '../../core/steps.js';
import { type GeometryUpdate, WorldGeometry } from '../geometry/world-geometry.js';
import type { CellEdits, CellPatch } from '../grid/edits/cell-edits.js';
import type { EarlierSectors, GridGrounds, RebuiltLandmarks } from '../grid/edits/grid-grounds.js';
import type { SectorChange, WorldCells } from '../grid/edits/world-cells.js';
import type { GroundChange } from '../mesh/edits/mesh-ground.js';
import { MeshOverlay } from '../mesh/edits/mesh-overlay.js';
import type { BuiltLayer, NavMap, TerrainOverlay, TerrainView } from '../nav-map.js';
import type { LinkedTerrainView } from '../query/linked-terrain.js';
import type { Sight, SightView } from '../sight/sight.js';
import { WorldSight } from '../sight/world-sight.js';
import type { Terrain } from '../terrain.js';
import { VolumeOverlay } from '../volume/volume-overlay.js';
import { blocks, COMMON_TEAM, FilterTeams, mayUse, teamsOf } from './filters.js';
import { type Lease, leaseWithWalls } from './lease.js';
import { type Link, packPassages } from './link.js';
import { boundsOf, type Obstacle } from './obstacle.js';
import { type OverlayEntry, OverlayTable } from './overlay-table.js';
import { nextSerial } from './versions.js';
import { baseLayerOf, Weightings, weightingOfLayer } from './weightings.js';
import { WorldGround } from './world-ground.js';

/** By filter team, each of which is there, and then by layer. */
export type TerrainViews = ReadonlyMap<number, ReadonlyMap<number, TerrainView>>;

/** An edit of a crowded navmesh takes up to a millisecond. More than these at one go would hold up every other caller. */
const MAX_EDITS_AT_ONE_GO = 32;

/** What picks a terrain. */
export interface LayerAndTeam {
  readonly layer: number;
  readonly team?: number;
}

function* prepareEach(overlays: readonly TerrainOverlay[]): Steps<void> {
  for (const overlay of overlays) yield* overlay.prepare();
}

/** A shared map with one world's obstacles and links on it. */
export class DynamicMap {
  readonly staticMap: NavMap;
  /** Counts the edits. */
  version = 0;
  /** The obstacles that belong to a team. */
  readonly buildings = new BoxGrid();
  readonly weightings = new Weightings((id) => this.disposeLayers((layer) => weightingOfLayer(layer) === id));
  readonly geometry: WorldGeometry;
  private readonly ground: WorldGround;
  private readonly obstaclesById = new Map<number, Obstacle>();
  private readonly linksById = new Map<number, Link>();
  private readonly filterTeams = new FilterTeams();
  private readonly overlays = new OverlayTable();
  private readonly packedLinks = new Map<TerrainOverlay, LinkedTerrainView['links']>();
  private views: TerrainViews | undefined;
  private readonly worldSight: WorldSight;

  constructor(staticMap: NavMap) {
    this.staticMap = staticMap;
    this.geometry = new WorldGeometry(staticMap);
    this.ground = new WorldGround(staticMap, this.geometry, this.weightings);
    this.worldSight = new WorldSight(staticMap.scenery);
  }

  get obstacles(): ReadonlyMap<number, Obstacle> {
    return this.obstaclesById;
  }

  get links(): ReadonlyMap<number, Link> {
    return this.linksById;
  }

  get namedTeams(): Iterable<number> {
    return this.filterTeams.named;
  }

  /** All its ground is at one height. */
  get isFlat(): boolean {
    return this.staticMap.isFlat && this.geometry.pieces.size === 0;
  }

  get cells(): WorldCells | undefined {
    return this.ground.cells;
  }

  /** The map must be a grid. */
  setCells(patch: CellPatch): SectorChange[] {
    const grounds = this.groundsToEdit();
    const changes = grounds.cells.set(patch);
    this.noteEdit([], 0);
    this.worldSight.setScenery(grounds.cells.scenery, patch.box);
    if (changes.length > 0) grounds.noteChanged(patch.box);
    return changes;
  }

  /** For a world that is being restored. It counts as no edit. */
  replaceCells(edits: CellEdits): void {
    const grounds = this.groundsToEdit();
    grounds.replaceCells(edits);
    this.worldSight.setScenery(grounds.cells.scenery, grounds.wholeMap);
    this.forgetViews();
  }

  setLandmarks(rebuilt: RebuiltLandmarks | undefined): void {
    this.ground.grids?.setLandmarks(rebuilt);
    this.forgetViews();
  }

  /** It counts as no edit, since a world that is being restored does it too. */
  setGeometry(update: GeometryUpdate): void {
    const { geometry } = this;
    const all = this.overlays.entries.map(({ overlay }) => overlay);
    const overlays = all.filter((overlay) => overlay instanceof MeshOverlay);
    const boxes = [...update.removed.flatMap((id) => geometry.pieces.get(id) ?? []), ...update.added].map(
      ({ bounds }) => bounds,
    );
    for (const overlay of overlays) overlay.finishWriting();
    const changes = geometry.commit(update);
    for (const overlay of overlays) overlay.follow(changes.get(overlay.ground) as GroundChange);
    this.worldSight.setPieces(geometry.trees, boxes);
    for (const overlay of all) if (overlay instanceof VolumeOverlay) overlay.setPieces(geometry.trees);
    this.forgetViews();
  }

  add(obstacle: Obstacle): void {
    this.obstaclesById.set(obstacle.id, obstacle);
    this.noteEdit(teamsOf(obstacle), 1);
    this.worldSight.add(obstacle);
    if (obstacle.team !== undefined) this.buildings.add(obstacle.id, boundsOf(obstacle.shape));
    for (const overlay of this.overlaysBlockedBy(obstacle)) overlay.add(obstacle);
  }

  remove(obstacle: Obstacle): void {
    this.obstaclesById.delete(obstacle.id);
    this.noteEdit(teamsOf(obstacle), -1);
    this.worldSight.remove(obstacle);
    if (obstacle.team !== undefined) this.buildings.delete(obstacle.id, boundsOf(obstacle.shape));
    for (const overlay of this.overlaysBlockedBy(obstacle)) overlay.remove(obstacle);
  }

  addLink(link: Link): void {
    this.linksById.set(link.id, link);
    this.noteEdit(link.teams ?? [], 1);
  }

  removeLink(link: Link): void {
    this.linksById.delete(link.id);
    this.noteEdit(link.teams ?? [], -1);
  }

  /** Teams with the same filter team share one terrain. */
  filterTeamOf(team: number | undefined): number {
    return this.filterTeams.of(team);
  }

  /** Valid until the next edit. */
  terrain(layer: number, team?: number): Terrain {
    return this.overlay(layer, this.filterTeamOf(team)).terrain();
  }

  bareTerrain(layer: number): Terrain & { readonly view: TerrainView } {
    return this.ground.bareTerrain(layer);
  }

  holdGround(layer: number): () => void {
    return this.ground.hold(layer);
  }

  builtLayer(layer: number): BuiltLayer {
    return this.ground.builtLayer(layer);
  }

  /** Valid until the next edit. */
  view(layer: number, team?: number): LinkedTerrainView {
    const filterTeam = this.filterTeamOf(team);
    const overlay = this.overlay(layer, filterTeam);
    if (!this.packedLinks.has(overlay)) {
      const usable = [...this.linksById.values()]
        .filter((link) => mayUse(link, layer, filterTeam))
        .sort((first, second) => first.id - second.id);
      this.packedLinks.set(
        overlay,
        usable.length > 0 ? { serial: nextSerial(), passages: packPassages(usable) } : undefined,
      );
    }
    return { terrain: overlay.terrain().view, links: this.packedLinks.get(overlay) };
  }

  /** As the world is now. It stays so, and any thread may be given its view. */
  sight(): Sight {
    return this.worldSight.current();
  }

  /** Undefined until sight has been asked for. */
  sightInUse(): SightView | undefined {
    return this.worldSight.currentIfUsed()?.view;
  }

  /** Counts the edits that bear on sight. It is for caches, and is not saved. */
  get sightVersion(): number {
    return this.worldSight.version;
  }

  /** The bounds of each. Undefined if that version is too long ago. */
  sightEditsSince(version: number): readonly Box[] | undefined {
    return this.worldSight.editsSince(version);
  }

  /** Of the terrains that have been asked for so far. It is the same object for as long as it is valid. */
  viewsInUse(): TerrainViews {
    if (this.views) return this.views;
    const views = new Map(
      [COMMON_TEAM, ...this.filterTeams.named].map((team) => [team, new Map<number, TerrainView>()]),
    );
    for (const { layer, filterTeam, overlay } of this.overlays.entries)
      views.get(filterTeam)?.set(layer, overlay.terrain().view);
    this.views = views;
    return views;
  }

  /** An overlay of only some of the obstacles, and perhaps on earlier cells, which the caller must dispose of. */
  overlayOf(
    layer: number,
    team: number,
    isWanted: (obstacle: Obstacle) => boolean,
    earlier?: EarlierSectors,
  ): TerrainOverlay {
    const overlay =
      (earlier && this.ground.grids?.overlayOnEarlier(layer, earlier)) || this.ground.createOverlay(layer);
    for (const stamp of this.weightings.stampsOf(layer)) overlay.add(stamp);
    for (const obstacle of this.obstaclesById.values()) {
      if (blocks(obstacle, layer, this.filterTeamOf(team)) && isWanted(obstacle)) overlay.add(obstacle);
    }
    return overlay;
  }

  lease(layer: number, team?: number): Lease {
    return { view: this.view(layer, team), release: this.overlay(layer, this.filterTeamOf(team)).hold() };
  }

  /**
   * The same with more walls, which the world itself never has, and with no links: what is known of the walks between
   * those holds for one version of the ground. It is for one job, whose thread writes the walls.
   */
  leaseWith(walls: readonly Obstacle[], layer: number, team: number): Lease {
    return leaseWithWalls(this.overlay(layer, this.filterTeamOf(team)), this.staticMap.poolOf(layer), walls);
  }

  /**
   * The steps that write the edits so far into the terrains in use, and into those of these walkers. Undefined if they
   * are so few that whoever next asks for a terrain may as well.
   */
  prepare(walkers: Iterable<LayerAndTeam>): Steps<void> | undefined {
    if (this.geometry.pieces.size > 0) {
      const all = [...walkers];
      const grounds = all.flatMap(({ layer }) => this.geometry.prepare(baseLayerOf(layer)) ?? []);
      return grounds.length > 0 ? this.prepareAfter(grounds, all) : this.prepareOverlays(all);
    }
    return this.prepareOverlays(walkers);
  }

  private *prepareAfter(grounds: readonly Steps<void>[], walkers: readonly LayerAndTeam[]): Steps<void> {
    for (const steps of grounds) yield* steps;
    yield* this.prepareOverlays(walkers) ?? [];
  }

  private prepareOverlays(walkers: Iterable<LayerAndTeam>): Steps<void> | undefined {
    if (this.obstaclesById.size > MAX_EDITS_AT_ONE_GO || this.ground.grids || this.weightings.isInUse)
      for (const { layer, team } of walkers) this.overlay(layer, this.filterTeamOf(team));
    const behind: TerrainOverlay[] = [];
    for (const { overlay } of this.overlays.entries) if (overlay.backlog > MAX_EDITS_AT_ONE_GO) behind.push(overlay);
    return behind.length > 0 ? prepareEach(behind) : undefined;
  }

  /** For a layer that the map gives up. Its words go with it, so none is given back, and a lease stays readable. */
  dropLayer(layer: number): void {
    const isOnIt = (each: number): boolean => baseLayerOf(each) === layer;
    this.takeOverlays((entry) => isOnIt(entry.layer));
    this.ground.grids?.forget(isOnIt);
    this.geometry.dropLayer(layer);
  }

  dispose(): void {
    this.disposeLayers(() => true);
    this.geometry.dispose();
  }

  private disposeLayers(isUnwanted: (layer: number) => boolean): void {
    for (const overlay of this.takeOverlays(({ layer }) => isUnwanted(layer))) overlay.dispose();
    this.ground.grids?.dispose(isUnwanted);
  }

  private takeOverlays(isUnwanted: (entry: OverlayEntry) => boolean): TerrainOverlay[] {
    const taken = this.overlays.take(isUnwanted);
    for (const overlay of taken) this.packedLinks.delete(overlay);
    this.views = undefined;
    return taken;
  }

  /** Until the first edit, overlays lie on the map's own layers. */
  private groundsToEdit(): GridGrounds {
    if (this.cells === undefined) this.disposeLayers(() => true);
    return this.ground.useGrids();
  }

  private forgetViews(): void {
    this.views = undefined;
    this.packedLinks.clear();
  }

  private noteEdit(teams: readonly number[], change: number): void {
    this.version++;
    this.forgetViews();
    this.filterTeams.count(teams, change);
  }

  private overlaysBlockedBy(obstacle: Obstacle): TerrainOverlay[] {
    return this.overlays.entries.flatMap(({ layer, filterTeam, overlay }) =>
      blocks(obstacle, layer, filterTeam) ? [overlay] : [],
    );
  }

  private overlay(layer: number, filterTeam: number): TerrainOverlay {
    return this.overlays.get(layer, filterTeam) ?? this.createOverlay(layer, filterTeam);
  }

  private createOverlay(layer: number, filterTeam: number): TerrainOverlay {
    // The overlays of a team that no door names any more go only here, since a door that is shut is often opened again.
    for (const old of this.takeOverlays((entry) => this.filterTeamOf(entry.filterTeam) !== entry.filterTeam))
      old.dispose();
    const overlay = this.overlayOf(layer, filterTeam, () => true);
    this.overlays.add({ layer, filterTeam, overlay });
    return overlay;
  }
}
