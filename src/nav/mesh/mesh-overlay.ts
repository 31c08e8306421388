import type { Obstacle } from '../obstacles/obstacle.js';
import { type BareLayer, type Freed, Overlay, type Version } from '../obstacles/overlay.js';
import { EXIT_LANDMARKS, MAX_LANDMARKS, Pieces } from './block.js';
import { cutPolygon, liesOver, wholePolygon } from './cutting.js';
import { Partition } from './joining.js';
import { distancesFrom, exitsOfPolygon } from './landmarks.js';
import type { BuiltMeshLayer, MeshLayer } from './layer.js';
import { MeshTerrain } from './mesh-terrain.js';
import { polygonsNear } from './polygon-index.js';
import { NO_NEIGHBOUR, type Surface } from './surface.js';
import { BlockDraft } from './write-block.js';

/** A grown corner is cut straight, which reaches further than the radius. */
const REACH_PER_GROWTH = 1.1;
const MIN_REACH = 0.01;

const distances = new Int32Array(MAX_LANDMARKS);

/** A polygon under an obstacle is cut afresh. It and its neighbours, whose portals to it change, get blocks of their own. */
export class MeshOverlay extends Overlay<MeshTerrain> {
  private readonly surface: Surface;
  private readonly layer: MeshLayer;
  private readonly cuts = new Map<number, Partition>();
  /** By polygon, for those whose block is this overlay's. */
  private readonly blockWords = new Map<number, number>();

  constructor({ surface, layer }: BuiltMeshLayer, bare: BareLayer) {
    super(bare);
    this.surface = surface;
    this.layer = layer;
  }

  protected override partsUnder(obstacle: Obstacle): number[] {
    const { surface, layer } = this;
    const near = polygonsNear(layer.index, obstacle.shape, REACH_PER_GROWTH * layer.growth + MIN_REACH);
    return [...near].filter((polygon) => liesOver(surface, layer, polygon, obstacle));
  }

  protected override rewrite(stale: ReadonlyMap<number, Iterable<Obstacle> | undefined>, table: Int32Array): Freed[] {
    const affected = new Set<number>();
    for (const [polygon, obstacles] of stale) {
      const pieces = obstacles && cutPolygon(this.surface, this.layer, polygon, obstacles);
      if (pieces === undefined && !this.cuts.delete(polygon)) continue;
      if (pieces !== undefined) this.cuts.set(polygon, new Partition(pieces));
      for (const each of this.withNeighbours(polygon)) affected.add(each);
    }
    const freed: Freed[] = [];
    for (const polygon of affected) {
      const words = this.blockWords.get(polygon);
      if (words !== undefined) freed.push({ at: table[polygon], words });
      this.blockWords.delete(polygon);
      table[polygon] = this.layer.bareTable[polygon];
      if (this.withNeighbours(polygon).some((each) => this.cuts.has(each))) this.writeBlock(polygon, table);
    }
    return freed;
  }

  protected override attach(version: Version): MeshTerrain {
    return new MeshTerrain({ kind: 'mesh', layer: this.layer, ...version });
  }

  private withNeighbours(polygon: number): number[] {
    const { neighbours, firstCorners } = this.surface;
    return [polygon, ...neighbours.subarray(firstCorners[polygon], firstCorners[polygon + 1])].filter(
      (each) => each !== NO_NEIGHBOUR,
    );
  }

  private writeBlock(polygon: number, table: Int32Array): void {
    const { surface, layer, bare } = this;
    const draft = new BlockDraft(
      surface,
      layer,
      polygon,
      (each) => this.cuts.get(each) ?? new Partition(wholePolygon(surface, layer, each)),
    );
    // In powers of two, so that the words that one block frees fit another.
    const words = 1 << (32 - Math.clz32(draft.wordCount - 1));
    table[polygon] = bare.pool.allocate(words);
    this.blockWords.set(polygon, words);
    const [pieces, whole] = [new Pieces(bare.pool.words, table), new Pieces(bare.pool.words, layer.bareTable)];
    draft.write(pieces, table[polygon]);
    for (const exit of exitsOfPolygon(pieces, polygon)) {
      distancesFrom(
        whole,
        layer.landmarkUnit,
        polygon,
        pieces.floats[exit],
        pieces.floats[exit + 1],
        pieces.floats[exit + 2],
        distances,
      );
      pieces.halves.set(distances, 2 * (exit + EXIT_LANDMARKS));
    }
  }
}
