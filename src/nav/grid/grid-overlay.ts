import type { Lease, Overlay } from '../nav-map.js';
import { boundsOf, type Obstacle, WALL } from '../obstacle.js';
import { nextSerial, Versions } from '../versions.js';
import { GridTerrain } from './grid-terrain.js';
import type { GridLayer } from './layer.js';
import { type LayerRecipe, sectorCosts } from './sector-costs.js';
import { SECTOR_SIDE, sectorsAcross } from './tile.js';
import type { TilePool } from './tile-pool.js';
import { writeTile } from './write-tile.js';

/** A sector under an obstacle gets a tile of its own, written afresh from the map and the obstacles that reach it. */
export class GridOverlay implements Overlay {
  private readonly recipe: LayerRecipe;
  private readonly layer: GridLayer;
  private readonly pool: TilePool;
  /** Worlds with no obstacles share it, and so share what the threads remember of the layer. */
  private readonly bareSerial: number;
  private readonly versions: Versions<number>;
  private readonly obstaclesBySector = new Map<number, Set<Obstacle>>();
  private readonly staleSectors = new Set<number>();
  private stampCount = 0;
  private current: GridTerrain;

  constructor(recipe: LayerRecipe, layer: GridLayer, pool: TilePool, bareSerial: number) {
    this.bareSerial = bareSerial;
    this.recipe = recipe;
    this.layer = layer;
    this.pool = pool;
    this.versions = new Versions((tile) => pool.giveBack(tile));
    this.current = this.terrainFor(layer.bareTable);
  }

  add(obstacle: Obstacle): void {
    if (obstacle.cost !== WALL) this.stampCount++;
    for (const sector of this.sectorsReachedBy(obstacle)) {
      this.obstaclesBySector.set(sector, (this.obstaclesBySector.get(sector) ?? new Set()).add(obstacle));
      this.staleSectors.add(sector);
    }
  }

  remove(obstacle: Obstacle): void {
    if (obstacle.cost !== WALL) this.stampCount--;
    for (const sector of this.sectorsReachedBy(obstacle)) {
      const obstacles = this.obstaclesBySector.get(sector);
      obstacles?.delete(obstacle);
      if (obstacles?.size === 0) this.obstaclesBySector.delete(sector);
      this.staleSectors.add(sector);
    }
  }

  terrain(): GridTerrain {
    if (this.staleSectors.size > 0 || this.current.view.stamped !== this.stampCount > 0) this.refresh();
    return this.current;
  }

  lease(): Lease {
    return { view: this.terrain().view, release: this.versions.hold() };
  }

  dispose(): void {
    for (const sector of this.obstaclesBySector.keys()) this.staleSectors.add(sector);
    this.obstaclesBySector.clear();
    this.refresh();
  }

  private refresh(): void {
    const { bareTable, width } = this.layer;
    const columns = sectorsAcross(width);
    const table = new Int32Array(this.current.view.table);
    const replaced: number[] = [];
    for (const sector of this.staleSectors) {
      if (table[sector] !== bareTable[sector]) replaced.push(table[sector]);
      const obstacles = this.obstaclesBySector.get(sector);
      table[sector] = obstacles === undefined ? bareTable[sector] : this.pool.take();
      if (obstacles === undefined) continue;
      const costs = sectorCosts(this.recipe, sector % columns, Math.floor(sector / columns), obstacles);
      writeTile(costs, this.pool.words, table[sector]);
    }
    this.staleSectors.clear();
    this.versions.advance(replaced);
    this.current = this.terrainFor(table);
  }

  private terrainFor(table: Int32Array): GridTerrain {
    const { layer, pool, stampCount } = this;
    return new GridTerrain({
      kind: 'grid',
      serial: this.obstaclesBySector.size === 0 ? this.bareSerial : nextSerial(),
      layer,
      words: pool.words,
      table,
      stamped: stampCount > 0,
    });
  }

  /** An obstacle closes the layer's cells up to a body's width before it, and changes the moves of their neighbours. */
  private *sectorsReachedBy({ shape }: Obstacle): Generator<number> {
    const { width, height, size } = this.layer;
    const { minX, minY, maxX, maxY } = boundsOf(shape);
    const first = (least: number): number => Math.max(0, Math.floor((least - size) / SECTOR_SIDE));
    const end = (most: number, cells: number): number =>
      Math.min(sectorsAcross(cells), (Math.ceil(most) + 1) / SECTOR_SIDE);
    for (let row = first(minY); row < end(maxY, height); row++) {
      for (let column = first(minX); column < end(maxX, width); column++) yield row * sectorsAcross(width) + column;
    }
  }
}
