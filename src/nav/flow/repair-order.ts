import type { DamagedField, Repair, RepairJob } from './repair-job.js';
import { FLOW_TILE_WORDS } from './tile-layout.js';
import type { Placements } from './tile-recipe.js';
import type { TileCounts, TileStore } from './tile-store.js';

/** A damaged field, and the most tiles that its repair may change. */
export type WantedRepair = Omit<DamagedField, 'spares'> & { readonly maxTiles: number };

/** Repairs on their way. It must end in one call of `finish`, once no thread runs its job. */
export class RepairOrder {
  readonly job: RepairJob;
  private readonly store: TileStore;
  private readonly releaseHold: () => void;

  /** The caller keeps the views leased until the job has ended. The fields may be released meanwhile. */
  constructor(store: TileStore, wanted: readonly WantedRepair[]) {
    const fields = wanted.map(({ maxTiles, ...field }) => ({
      ...field,
      spares: Array.from({ length: maxTiles }, () => store.allocate(FLOW_TILE_WORDS)),
    }));
    this.store = store;
    this.releaseHold = store.hold();
    this.job = { kind: 'repair', store: store.view, fields };
  }

  /** Returns the repairs with a pin on each new tile. With no result, every field is broken. */
  finish(result: readonly Repair[] | undefined, counts: TileCounts): Repair[] {
    const { store } = this;
    const repairs = this.job.fields.map(({ spares }, index): Repair => {
      const repair = result?.[index] ?? { isBroken: true, rebuilt: new Map(), levelled: [] };
      const rebuilt: Placements = new Map();
      for (const [sectorKey, placement] of repair.rebuilt)
        rebuilt.set(sectorKey, { ...placement, tile: store.adopt(placement.tile, spares[rebuilt.size], counts) });
      for (const spare of spares.slice(rebuilt.size)) store.free(spare, FLOW_TILE_WORDS);
      return { ...repair, rebuilt };
    });
    this.releaseHold();
    return repairs;
  }
}

/** For one that no field takes. */
export function dropRepair(store: TileStore, { rebuilt }: Repair): void {
  for (const { tile } of rebuilt.values()) store.unpin(tile);
}
