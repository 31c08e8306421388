import { boundsOf, type Obstacle } from '../obstacles/obstacle.js';
import { type BareLayer, type Freed, Overlay, type Version } from '../obstacles/overlay.js';
import { nextSerial } from '../obstacles/versions.js';
import { GridTerrain } from './grid-terrain.js';
import type { BuiltGridLayer, GridLayer } from './layer.js';
import { type LayerRecipe, sectorCosts, sectorsUnder } from './sector-costs.js';
import { sectorsAcross, setSerialOfTile, TILE_WORDS } from './tile.js';
import { writeTile } from './write-tile.js';

/** A sector under an obstacle gets a tile of its own, written afresh from the map and the obstacles that reach it. */
export class GridOverlay extends Overlay<GridTerrain> {
  private readonly recipe: LayerRecipe;
  private readonly layer: GridLayer;

  constructor({ recipe, layer }: BuiltGridLayer, bare: BareLayer) {
    super(bare);
    this.recipe = recipe;
    this.layer = layer;
  }

  protected override *partsUnder({ shape }: Obstacle): Generator<number> {
    const { firstColumn, endColumn, firstRow, endRow } = sectorsUnder(this.layer, boundsOf(shape));
    const columns = sectorsAcross(this.layer.width);
    for (let row = firstRow; row < endRow; row++) {
      for (let column = firstColumn; column < endColumn; column++) yield row * columns + column;
    }
  }

  protected override rewrite(stale: ReadonlyMap<number, Iterable<Obstacle> | undefined>, table: Int32Array): Freed[] {
    const { pool, table: bareTable } = this.bare;
    const columns = sectorsAcross(this.layer.width);
    const freed: Freed[] = [];
    for (const [sector, obstacles] of stale) {
      if (table[sector] !== bareTable[sector]) freed.push({ at: table[sector], words: TILE_WORDS });
      table[sector] = obstacles === undefined ? bareTable[sector] : pool.allocate(TILE_WORDS);
      if (obstacles === undefined) continue;
      writeTile(
        sectorCosts(this.recipe, sector % columns, Math.floor(sector / columns), obstacles),
        pool.words,
        table[sector],
      );
      setSerialOfTile(pool.words, table[sector], nextSerial());
    }
    return freed;
  }

  protected override attach(version: Version): GridTerrain {
    return new GridTerrain({ kind: 'grid', layer: this.layer, ...version });
  }
}
