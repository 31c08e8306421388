import { CallError, quote, quoteAll } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { type Frame, pointFromSpot } from '../nav/frame.js';
import { gridLayers } from '../nav/grid/grid-map.js';
import { type BuiltLayer, NavMap } from '../nav/nav-map.js';
import type { MapInfo } from '../protocol/maps.js';
import type { Loader } from './loading/loader.js';
import type { LoadParams, LoadSettings, ReadMap } from './loading/read-map.js';

/** A map under its name, with the building of its layers as calls come to need them. */
export class LoadedMap {
  readonly name: string;
  readonly nav: NavMap;
  readonly frame: Frame;
  readonly fingerprint: string;
  readonly landmarkCount: number;
  private readonly read: ReadMap;
  private readonly loader: Loader;
  private readonly builds = new Map<number, Promise<BuiltLayer>>();
  private survey = { islands: 0, openCells: 0 };

  private constructor(name: string, read: ReadMap, loader: Loader) {
    this.name = name;
    this.nav = new NavMap(read.classes, gridLayers(read.source, read.landmarkCount));
    this.frame = read.frame;
    this.fingerprint = read.fingerprint;
    this.landmarkCount = read.landmarkCount;
    this.read = read;
    this.loader = loader;
  }

  static async load(params: LoadParams, { maps, landmarkMegabytes }: LoadSettings, loader: Loader): Promise<LoadedMap> {
    const map = new LoadedMap(params.name, await loader.readMap(params, { maps, landmarkMegabytes }), loader);
    const { islands, openCells } = await map.build(0);
    map.survey = { islands, openCells };
    return map;
  }

  describe(): MapInfo {
    const { frame, nav, survey } = this;
    const { width, height } = this.read.source;
    return {
      name: this.name,
      kind: 'grid',
      islands: survey.islands,
      area: survey.openCells * frame.scale * frame.scale,
      bounds: [pointFromSpot(frame, [0, 0, 0], 0), pointFromSpot(frame, [width, height, 0], 0)],
      classes: nav.classes.map(({ name }) => name),
      landmarks: this.landmarkCount,
      bytes: nav.bytes,
      warnings: survey.openCells === 0 ? ['nothing is walkable for the class "ground"'] : [],
      width,
      height,
      cellSize: frame.scale,
    };
  }

  classIndexOf(name: string): number {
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
    if (radius <= nav.largestRadius) return nav.layerOf(classIndex, radius);
    throw new CallError(
      'tooLarge',
      `radius ${radius * frame.scale} is over this map's largest, ${nav.largestRadius * frame.scale}`,
    );
  }

  /** Runs `then` at once if the layers are built, and otherwise when they are. */
  withLayers<Value>(layers: Iterable<number>, then: () => Value): Value | Promise<Value> {
    const missing = new Set<number>();
    for (const layer of layers) if (!this.nav.hasLayer(layer)) missing.add(layer);
    if (missing.size === 0) return then();
    if (new Set([...this.builds.keys(), ...missing]).size > LIMITS.layers) {
      const detail = `map ${quote(this.name)} would have more pairs of class and body size than the limit layers of ${LIMITS.layers}`;
      throw new CallError('tooLarge', detail);
    }
    return Promise.all(Array.from(missing, (layer) => this.build(layer))).then(then);
  }

  private build(layer: number): Promise<BuiltLayer> {
    const building = this.builds.get(layer) ?? this.startBuilding(layer);
    this.builds.set(layer, building);
    return building;
  }

  private async startBuilding(layer: number): Promise<BuiltLayer> {
    try {
      const built = await this.loader.buildLayer(this.nav.orderFor(layer));
      this.nav.addLayer(layer, built);
      return built;
    } catch (error) {
      this.builds.delete(layer);
      throw error;
    }
  }
}
