import { powerOfTwoFrom } from '../../../core/bits.js';
import { type Box, enclose } from '../../../core/geometry.js';
import type { Steps } from '../../../core/steps.js';
import { WALL } from '../../obstacles/obstacle.js';
import type { BareLayer } from '../../obstacles/overlay.js';
import { nextSerial, Versions } from '../../obstacles/versions.js';
import { NO_BLOCK, Pieces } from '../block.js';
import type { MeshLayer } from '../layer.js';
import { BLOCK_PREFIX, boxOfTile, type NewGround, type TileLattice } from '../new-ground.js';
import { NO_NEIGHBOUR, type Surface } from '../surface.js';
import { BlockDraft } from '../write-block.js';
import type { JoinedEdge, Side } from './joining.js';
import { newPolygonNumber, PartTable, type PublishedTable, type TableStock } from './part-table.js';
import { type TileRecord, writeTileRecord } from './tile-record.js';
import {
  bakedPolygonsIn,
  edgesOnSide,
  joinAcrossSides,
  KEY_STEPS,
  mapPolygonsIn,
  type TilePolygon,
} from './tile-seams.js';

/** How a layer takes in tiles that were baked again. */
export interface TileRules {
  readonly lattice: TileLattice;
  /** The greatest difference in height at which two tiles' polygons join. */
  readonly step: number;
  /** The movement class's cost for each terrain type, with 0 where a polygon's own cost holds. */
  readonly typeCosts: Uint8Array;
}

/** By the key of a tile: its new ground, or undefined where the map's own is to come back. */
export type TileChanges = ReadonlyMap<number, Surface | undefined>;

/** What differs between two versions of the ground. */
export interface GroundChange {
  /** Those that have come, gone, or been joined anew. A number may be used again. */
  readonly polygons: Set<number>;
  /** By key, the tiles that hold all of those. */
  readonly boxes: Map<number, Box>;
}

export interface GroundVersion {
  readonly serial: number;
  /** Its bare table is the world's own. */
  readonly layer: MeshLayer;
  readonly blocks: PublishedTable;
}

interface PlacedTile {
  readonly surface: Surface;
  /** By polygon of the surface. */
  readonly numbers: Int32Array;
  readonly costs: Uint8Array;
  readonly record: TileRecord;
  readonly leastCost: number;
  readonly greatestCost: number;
}

interface Run {
  readonly at: number;
  readonly words: number;
}

const TILES_A_STEP = 512;

/**
 * One world's ground on one layer, with no obstacles: the map's, but for the tiles that it has baked again. Their old
 * polygons get empty blocks, and those beside them are joined to the new ones. It depends on the present tiles alone.
 */
export class MeshGround {
  readonly bare: BareLayer;
  readonly stock: TableStock;
  current: GroundVersion;
  private readonly mapVersion: GroundVersion;
  private readonly table: PartTable;
  private readonly tiles = new Map<number, PlacedTile>();
  /** By polygon, for those whose block is the world's own. */
  private readonly blocks = new Map<number, Run>();
  private readonly spareNumbers: number[] = [];
  /** What `polygonsIn` has found during one `stage`. */
  private readonly polygonsByTile = new Map<number, TilePolygon[]>();
  private numberCount = 0;
  private directory: Run | undefined;
  private readonly versions = new Versions<() => void>((free) => free());
  private freed: (() => void)[] = [];
  /** The version that `stage` has written, and nobody reads yet. */
  private staged: (GroundChange & { version: GroundVersion }) | undefined;

  constructor(layer: MeshLayer, bare: BareLayer, stock: TableStock) {
    this.bare = bare;
    this.stock = stock;
    this.table = new PartTable(stock);
    this.mapVersion = { serial: bare.serial, layer, blocks: stock.bareVersion };
    this.current = this.mapVersion;
  }

  /** Writes the next version beside the present one. It must be committed before another is staged. */
  *stage(rules: TileRules, changes: TileChanges): Steps<void> {
    const polygons = new Set<number>();
    const toJoin = new Set<number>();
    for (const [key, surface] of changes) {
      yield* this.replaceTile(rules, key, surface, polygons);
      for (const step of [0, ...KEY_STEPS]) toJoin.add(key + step);
      yield;
    }
    const directory = yield* this.writeDirectory(rules.lattice);
    for (const key of toJoin) yield* this.joinTile(rules, directory, key, changes, polygons);
    this.polygonsByTile.clear();
    const version = this.tiles.size === 0 ? this.startAfresh() : this.publish(directory);
    this.staged = {
      version,
      polygons,
      boxes: new Map(Array.from(toJoin, (key) => [key, boxOfTile(rules.lattice, key)])),
    };
  }

  /** Makes the staged version the present one. */
  commit(): GroundChange {
    const { version, ...change } = this.staged as NonNullable<typeof this.staged>;
    const { blocks } = this.current;
    if (blocks !== this.stock.bareVersion) this.freed.push(() => this.stock.release(blocks));
    this.current = version;
    this.staged = undefined;
    this.versions.advance(this.freed);
    this.freed = [];
    return change;
  }

  /** Keeps the present version whole until the returned function is called. */
  hold(): () => void {
    return this.versions.hold();
  }

  /** Gives back all its words, once no job reads them. A `stage` that is under way must be taken no further. */
  dispose(): void {
    const { current, staged, stock } = this;
    for (const run of [...this.blocks.values(), this.directory]) this.free(run);
    for (const { record } of this.tiles.values()) this.free(record);
    for (const { blocks } of [current, staged?.version ?? this.mapVersion])
      if (blocks !== stock.bareVersion) this.freed.push(() => stock.release(blocks));
    this.table.clear();
    this.versions.advance(this.freed);
  }

  private *replaceTile(rules: TileRules, key: number, surface: Surface | undefined, touched: Set<number>): Steps<void> {
    const old = this.tiles.get(key);
    this.tiles.delete(key);
    this.free(old?.record);
    for (const number of old?.numbers ?? []) {
      if (number === NO_NEIGHBOUR) continue;
      this.setBlock(number, NO_BLOCK);
      this.spareNumbers.push(number);
      touched.add(number);
    }
    if (surface === undefined) return;
    if (old === undefined) {
      for (const { polygon } of this.mapPolygonsIn(rules, key)) {
        this.writeBlock(this.mapVersion.layer, polygon, [], []);
        touched.add(polygon);
        yield;
      }
    }
    const costs = surface.costs.map((cost, polygon) => rules.typeCosts[surface.types[polygon]] || cost);
    const numbers = Int32Array.from(costs, (cost) => (cost === WALL ? NO_NEIGHBOUR : this.takeNumber()));
    const record = yield* writeTileRecord(this.bare.pool, surface, numbers);
    for (const [polygon, number] of numbers.entries())
      if (number !== NO_NEIGHBOUR) this.setBlock(number, record.polygonRecords[polygon] + BLOCK_PREFIX);
    const open = costs.filter((cost) => cost !== WALL);
    const [leastCost, greatestCost] = [Math.min(WALL, ...open), Math.max(0, ...open)];
    this.tiles.set(key, { surface, numbers, costs, record, leastCost, greatestCost });
  }

  private takeNumber(): number {
    return this.spareNumbers.pop() ?? newPolygonNumber(this.bare.table.length, this.numberCount++);
  }

  /** Writes the blocks of all the tile's polygons if it has changed, and otherwise of those that face one that has. */
  private *joinTile(
    rules: TileRules,
    directory: Directory,
    key: number,
    changes: TileChanges,
    touched: Set<number>,
  ): Steps<void> {
    const { tiles } = this;
    const own = this.polygonsIn(rules, key).filter(
      ({ sides }) => changes.has(key) || sides.some((side) => changes.has(key + KEY_STEPS[side])),
    );
    yield;
    const facing: (Side[] | undefined)[] = [];
    for (const [side, step] of KEY_STEPS.entries()) {
      const isSeam = (tiles.has(key) || tiles.has(key + step)) && own.some(({ sides }) => sides.includes(side));
      facing.push(isSeam ? edgesOnSide(this.polygonsIn(rules, key + step), side ^ 1) : undefined);
      yield;
    }
    for (const each of own) {
      touched.add(each.polygon);
      if (!tiles.has(key) && each.sides.every((side) => facing[side] === undefined)) {
        this.setBlock(each.polygon, this.bare.table[each.polygon]);
        continue;
      }
      const layer = this.layerWith(directory, this.table.entries);
      this.writeBlock(layer, each.polygon, [each.cost], [joinAcrossSides(each, facing, layer.heights, rules.step)]);
      yield;
    }
  }

  private polygonsIn(rules: TileRules, key: number): TilePolygon[] {
    const tile = this.tiles.get(key);
    const polygons =
      this.polygonsByTile.get(key) ??
      (tile
        ? bakedPolygonsIn(tile.surface, tile.numbers, tile.costs, boxOfTile(rules.lattice, key))
        : this.mapPolygonsIn(rules, key));
    this.polygonsByTile.set(key, polygons);
    return polygons;
  }

  private mapPolygonsIn({ lattice }: TileRules, key: number): TilePolygon[] {
    const { pool, table } = this.bare;
    return mapPolygonsIn(this.mapVersion.layer.index, new Pieces(pool.words, table), boxOfTile(lattice, key));
  }

  private writeBlock(layer: MeshLayer, polygon: number, costs: number[], edgesByPiece: JoinedEdge[][]): void {
    const { pool, table } = this.bare;
    const draft = new BlockDraft(layer, { polygon, part: polygon, costs, edgesByPiece }, true);
    const words = powerOfTwoFrom(BLOCK_PREFIX + draft.wordCount);
    const at = pool.allocate(words);
    if (polygon >= table.length) pool.words[at] = pool.words[this.table.entries[polygon] - BLOCK_PREFIX];
    draft.write(new Pieces(pool.words, table), at + BLOCK_PREFIX);
    this.setBlock(polygon, at + BLOCK_PREFIX, { at, words });
  }

  /** It has a run only if it is the world's own. */
  private setBlock(polygon: number, block: number, run?: Run): void {
    this.free(this.blocks.get(polygon));
    if (run) this.blocks.set(polygon, run);
    else this.blocks.delete(polygon);
    this.table.set(polygon, block);
  }

  private free(run: Run | undefined): void {
    if (run) this.freed.push(() => this.bare.pool.free(run.at, run.words));
  }

  private *writeDirectory(lattice: TileLattice): Steps<Directory> {
    const { tiles, mapVersion } = this;
    const { pool } = this.bare;
    const { cheapestCost, uniform } = mapVersion.layer;
    this.free(this.directory);
    const [sorted, words] = [Int32Array.from(tiles.keys()).sort(), powerOfTwoFrom(2 * tiles.size + 2)];
    const at = pool.allocate(words);
    this.directory = { at, words };
    pool.words.set(sorted, at);
    let [area, least, greatest] = [0, cheapestCost, cheapestCost];
    let bounds = boxOfTile(lattice, sorted[0] ?? 0);
    for (const [index, key] of sorted.entries()) {
      if (index % TILES_A_STEP === 0) yield;
      const { record, leastCost, greatestCost } = tiles.get(key) as PlacedTile;
      pool.words[at + sorted.length + index] = record.at;
      area += record.area;
      [least, greatest] = [Math.min(least, leastCost), Math.max(greatest, greatestCost)];
      bounds = enclose([bounds, boxOfTile(lattice, key)]);
    }
    const [keys, records] = [at, at + sorted.length].map((first) => pool.words.subarray(first, first + sorted.length));
    return { lattice, keys, records, bounds, area, cheapestCost: least, uniform: uniform && least === greatest };
  }

  private layerWith({ cheapestCost, uniform, ...directory }: Directory, table: Int32Array): MeshLayer {
    const { layer } = this.mapVersion;
    const { words } = this.bare.pool;
    const doubles = new Float64Array(words.buffer, 0, words.length >> 1);
    const newGround: NewGround = { ...directory, firstPolygon: layer.bareTable.length, words, doubles, table };
    const heights = { ...layer.heights, isFlat: false, newGround };
    return { ...layer, bareTable: table, cheapestCost, uniform, heights, newGround };
  }

  private publish(directory: Directory): GroundVersion {
    const blocks = this.table.publish();
    return { serial: nextSerial(), layer: this.layerWith(directory, blocks.table), blocks };
  }

  private startAfresh(): GroundVersion {
    this.free(this.directory);
    this.directory = undefined;
    this.table.clear();
    this.spareNumbers.length = 0;
    this.numberCount = 0;
    return this.mapVersion;
  }
}

type Directory = Pick<NewGround, 'lattice' | 'keys' | 'records' | 'bounds' | 'area'> &
  Pick<MeshLayer, 'cheapestCost' | 'uniform'>;
