import { powerOfTwoFrom } from '../../core/bits.js';
import type { Steps } from '../../core/steps.js';
import { type BareLayer, Overlay, type Version } from '../obstacles/overlay.js';
import { nextSerial } from '../obstacles/versions.js';
import type { GridTerrain } from './grid-terrain.js';
import { setSerialOfTile, TILE_WORDS } from './tile.js';
import { writeTile } from './write-tile.js';

/** An overlay on a grid, in which some sectors have tiles of their own. */
export abstract class TileOverlay extends Overlay<GridTerrain> {
  /** The sectors that are to be written. */
  protected readonly stale = new Set<number>();
  /** Where each of its own tiles is, by sector. */
  protected readonly ownTiles = new Map<number, number>();
  /** The present version's table, unless that is the bare one. It is in the layer's words, so that a job is sent no copy. */
  private published: { readonly at: number; readonly words: number; readonly table: Int32Array } | undefined;

  /** The rimmed costs of a sector, or undefined if the bare tile will do. */
  protected abstract costsOf(sector: number): Uint8Array | undefined;

  override get backlog(): number {
    return super.backlog + this.stale.size;
  }

  get underlying(): BareLayer {
    return this.bare;
  }

  protected noteStale(sectors: Iterable<number>): void {
    for (const sector of sectors) this.stale.add(sector);
    this.invalidate();
  }

  protected *writeStale(): Steps<void> {
    for (const sector of this.stale) {
      this.stale.delete(sector);
      this.writeSector(sector);
      yield;
    }
    this.publishTable();
  }

  protected versionWith(stamped: boolean): Version {
    const { bare, published } = this;
    const [serial, table] = published ? [nextSerial(), published.table] : [bare.serial, bare.table];
    return { serial, table, words: bare.pool.words, stamped };
  }

  private writeSector(sector: number): void {
    const { pool } = this.bare;
    const old = this.ownTiles.get(sector);
    if (old !== undefined) this.free(old, TILE_WORDS);
    this.ownTiles.delete(sector);
    const costs = this.costsOf(sector);
    if (costs === undefined) return;
    const tile = pool.allocate(TILE_WORDS);
    this.ownTiles.set(sector, tile);
    writeTile(costs, pool.words, tile);
    setSerialOfTile(pool.words, tile, nextSerial());
  }

  private publishTable(): void {
    const { pool, table: bareTable } = this.bare;
    if (this.published) this.free(this.published.at, this.published.words);
    this.published = undefined;
    if (this.ownTiles.size === 0) return;
    const words = powerOfTwoFrom(bareTable.length + 1);
    const at = pool.allocate(words);
    const table = pool.words.subarray(at, at + bareTable.length);
    table.set(bareTable);
    this.ownTiles.forEach((tile, sector) => {
      table[sector] = tile;
    });
    this.published = { at, words, table };
  }
}
