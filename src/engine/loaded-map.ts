import { CallError, quote, quoteAll } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { type Frame, pointFromSpot } from '../nav/frame.js';
import { bytesIn, GRID_RADII, NavMap } from '../nav/nav-map.js';
import { SPOT_SIZE } from '../nav/spot.js';
import type { MapInfo } from '../protocol/maps.js';
import { NotYet } from './lanes.js';
import type { LayerBuild } from './loading/build-layer.js';
import type { Loader } from './loading/loader.js';
import type { LoadParams, LoadSettings, ReadMap } from './loading/read-map.js';
import type { StoredMap } from './store/stored-map.js';

/** A map under its name, with the building of its layers as calls come to need them. */
export class LoadedMap {
  readonly name: string;
  readonly nav: NavMap;
  readonly frame: Frame;
  readonly fingerprint: string;
  readonly landmarkCount: number;
  /** What it can be loaded from again, for as long as the store needs that. */
  stored: StoredMap | undefined;
  private readonly read: ReadMap;
  private readonly loader: Loader;
  private readonly builds = new Map<number, Promise<LayerBuild>>();
  /** Layer 0, which `load` waits for. */
  private first!: LayerBuild;

  private constructor(name: string, read: ReadMap, loader: Loader) {
    this.name = name;
    this.nav = new NavMap(
      read.classes,
      read.source.kind === 'grid' ? GRID_RADII : (read.source.radii ?? [Infinity]),
      read.frame,
    );
    this.frame = read.frame;
    this.fingerprint = read.fingerprint;
    this.landmarkCount = read.landmarkCount;
    this.read = read;
    this.loader = loader;
  }

  /** Given `files`, it reads from them and adds to them, and the map can be stored. */
  static async load(params: LoadParams, settings: LoadSettings, loader: Loader): Promise<LoadedMap> {
    const { read, files } = await loader.readMap(params, settings);
    const map = new LoadedMap(params.name, read, loader);
    map.first = await map.build(0);
    if (files) map.stored = { type: 'map', params: { ...params, landmarks: read.landmarkCount }, files: [...files] };
    return map;
  }

  get builtLayers(): number[] {
    return [...this.builds.keys()];
  }

  describe(): MapInfo {
    const { frame, nav, first } = this;
    const { source, warnings, info } = this.read;
    const allWarnings = [...warnings, ...first.warnings];
    if (first.area === 0 && allWarnings.length === 0) allWarnings.push('nothing is walkable for the class "ground"');
    const corners =
      first.kind === 'grid' ? [0, 0, 0, first.layer.width, first.layer.height, 0] : first.surface.vertices;
    const radii = source.kind === 'mesh' && source.radii?.map((radius) => radius * frame.scale);
    const cells = source.kind === 'mesh' && source.mesh.kind === 'grid' ? source.mesh.grid : undefined;
    return {
      name: this.name,
      kind: source.kind,
      islands: first.islands,
      area: first.area * frame.scale * frame.scale,
      bounds: boundsAround(frame, corners),
      classes: nav.classes.map(({ name }) => name),
      landmarks: this.landmarkCount,
      bytes: nav.bytes + bytesIn(source),
      warnings: allWarnings,
      ...(first.kind === 'grid'
        ? { width: first.layer.width, height: first.layer.height, cellSize: frame.scale }
        : { polygons: first.surface.costs.length }),
      ...(radii && { radii }),
      ...(cells?.hex && { width: cells.width, height: cells.height, cellSize: frame.scale, hex: cells.hex }),
      ...info,
    };
  }

  /** With no name, that of the default class. */
  classIndexOf(name: string | undefined): number {
    if (name === undefined) return 0;
    const index = this.nav.classes.findIndex((each) => each.name === name);
    if (index >= 0) return index;
    const known = quoteAll(this.nav.classes.map((each) => each.name));
    throw new CallError(
      'unknownClass',
      `map ${quote(this.name)} has no movement class ${quote(name)}; it has ${known}`,
    );
  }

  /** `radius` is in the map's own space. */
  layerOf(classIndex: number, radius: number): number {
    const { nav, frame } = this;
    const layer = nav.layerOf(classIndex, radius);
    if (layer >= 0) return layer;
    const largest = nav.radii[nav.radii.length - 1] * frame.scale;
    throw new CallError('tooLarge', `radius ${radius * frame.scale} is over this map's largest, ${largest}`);
  }

  /** Runs `then` at once if the layers are built, and otherwise when they are. */
  withLayers<Value>(layers: Iterable<number>, then: () => Value): Value | Promise<Awaited<Value>> {
    return (this.notYet(layers)?.ready.then(then) as Promise<Awaited<Value>> | undefined) ?? then();
  }

  /** Builds those of the layers that are missing, if any is. */
  notYet(layers: Iterable<number>): NotYet | undefined {
    const missing = new Set<number>();
    for (const layer of layers) if (!this.nav.hasLayer(layer)) missing.add(layer);
    if (missing.size === 0) return undefined;
    if (new Set([...this.builds.keys(), ...missing]).size > LIMITS.layers) {
      const detail = `map ${quote(this.name)} would have more pairs of class and body size than the limit layers of ${LIMITS.layers}`;
      throw new CallError('tooLarge', detail);
    }
    return new NotYet(Promise.all(Array.from(missing, (layer) => this.build(layer))));
  }

  private build(layer: number): Promise<LayerBuild> {
    const building = this.builds.get(layer) ?? this.startBuilding(layer);
    this.builds.set(layer, building);
    return building;
  }

  private async startBuilding(layer: number): Promise<LayerBuild> {
    try {
      const built = await this.loader.buildLayer(this.read, layer);
      this.nav.addLayer(layer, built);
      return built;
    } catch (error) {
      this.builds.delete(layer);
      throw error;
    }
  }
}

function boundsAround(frame: Frame, spots: ArrayLike<number>): MapInfo['bounds'] {
  const least = [0, 1, 2].map((axis) => spots[axis] ?? 0);
  const most = [...least];
  for (let at = 0; at < spots.length; at++) {
    least[at % SPOT_SIZE] = Math.min(least[at % SPOT_SIZE], spots[at]);
    most[at % SPOT_SIZE] = Math.max(most[at % SPOT_SIZE], spots[at]);
  }
  return [pointFromSpot(frame, least, 0), pointFromSpot(frame, most, 0)];
}
