import { GridTerrain, type GridView } from '../grid/grid-terrain.js';
import { FlowField } from './field.js';
import type { FlowTarget } from './flow-target.js';
import { sectorKeysOf, type TileJob, type TileResult } from './tile-job.js';
import { FLOW_TILE_WORDS } from './tile-layout.js';
import type { Placements } from './tile-recipe.js';
import type { TileCounts, TileStore } from './tile-store.js';

/** A field on its way. It must end in one call of `finish` or `abandon`, once no thread runs its job. */
export class FieldOrder {
  readonly job: TileJob;
  private readonly store: TileStore;
  private releaseHold: (() => void) | undefined;

  /** The caller keeps `view` leased until the job has ended. */
  constructor(store: TileStore, view: GridView, target: FlowTarget, sectors: Int32Array) {
    const spares = sectors.map(() => store.allocate(FLOW_TILE_WORDS));
    this.store = store;
    this.releaseHold = store.hold();
    this.job = { kind: 'tiles', view, store: store.view, target, sectors, spares };
  }

  finish({ tiles, offsets }: TileResult, counts: TileCounts): FlowField {
    const { store, job } = this;
    const release = this.end();
    const placements: Placements = new Map();
    const replaced: number[] = [];
    const sectorKeys = sectorKeysOf(job);
    for (let entry = 0; entry < sectorKeys.length; entry++) {
      const earlier = placements.get(sectorKeys[entry]);
      const tile = store.adopt(tiles[entry], job.spares[entry], counts);
      placements.set(sectorKeys[entry], { tile, offset: offsets[entry], isCircular: false });
      if (earlier === undefined) continue;
      replaced.push(earlier.tile);
      markCircular(placements, sectorKeys.subarray(sectorKeys.indexOf(sectorKeys[entry]), entry));
    }
    release();
    for (const tile of replaced) store.unpin(tile, counts);
    const { shift, cheapestCost } = new GridTerrain(job.view);
    return new FlowField(store, { target: job.target, shift, cheapestCost }, placements);
  }

  abandon(): void {
    this.end()();
    for (const spare of this.job.spares) this.store.free(spare, FLOW_TILE_WORDS);
  }

  private end(): () => void {
    const { releaseHold } = this;
    if (releaseHold === undefined) throw new Error('an order for a field was ended twice');
    this.releaseHold = undefined;
    return releaseHold;
  }
}

/** Between a sector's first building and its next, any tile may both lead into it and be led to from it. */
function markCircular(placements: Placements, sectorKeys: Int32Array): void {
  for (const sectorKey of sectorKeys) {
    const placement = placements.get(sectorKey);
    if (placement) placement.isCircular = true;
  }
}
