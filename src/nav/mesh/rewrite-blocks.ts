// Gives parts whose pieces have changed new blocks, and so their neighbours, whose portals lead to those pieces.
import type { Words } from '../obstacles/word-pool.js';
import { EXIT_LANDMARKS, MAX_LANDMARKS, Pieces } from './block.js';
import type { Corner } from './half-planes.js';
import { Joiner } from './joining.js';
import { distancesFrom, exitsOfPart } from './landmarks.js';
import type { MeshLayer } from './layer.js';
import { FIRST_CUT_LINE, type Outline } from './outlines.js';
import { BlockDraft } from './write-block.js';

const distances = new Int32Array(MAX_LANDMARKS);

/** The changes that make one version of a mesh from another. `table` must already say how its parts are halved. */
export class Rewrite {
  private readonly outlines = new Map<number, readonly Outline[]>();
  private readonly polygons = new Map<number, number>();
  private readonly regions: { polygon: number; corners: readonly Corner[] }[] = [];

  setPieces(polygon: number, part: number, outlines: readonly Outline[]): void {
    this.outlines.set(part, outlines);
    this.polygons.set(part, polygon);
  }

  /** The parts that border on this ground are joined again. */
  rejoinAround(polygon: number, corners: readonly Corner[]): void {
    this.regions.push({ polygon, corners });
  }

  /** The blocks of all the parts that need a new one. */
  draft(layer: MeshLayer, words: Int32Array, table: Int32Array): BlockDraft[] {
    const joiner = new Joiner(new Pieces(words, layer.bareTable), new Pieces(words, table), this.outlines);
    for (const { polygon, corners } of this.regions) {
      for (const [corner, from] of corners.entries()) {
        if (from.line <= FIRST_CUT_LINE) continue;
        const across = joiner.facing(polygon, from.line, from, corners[(corner + 1) % corners.length]);
        for (const part of across.parts) this.polygons.set(part, across.polygon);
      }
    }
    return Array.from(this.polygons, ([part, polygon]) => {
      const costs = joiner.outlinesOf(part).map(({ cost }) => cost);
      return new BlockDraft(layer, { polygon, part, costs, edgesByPiece: joiner.join(polygon, part) }, false);
    });
  }
}

/** Points `table` at the blocks. `sizeOf` gives the words to take for one, which must be even. */
export function writeBlocks(
  layer: MeshLayer,
  drafts: readonly BlockDraft[],
  memory: Words,
  table: Int32Array,
  sizeOf: (draft: BlockDraft) => number,
): void {
  for (const draft of drafts) table[draft.joined.part] = memory.allocate(sizeOf(draft));
  const [pieces, bare] = [new Pieces(memory.words, table), new Pieces(memory.words, layer.bareTable)];
  const { floats, halves } = pieces;
  for (const draft of drafts) {
    const { polygon, part } = draft.joined;
    draft.write(pieces, table[part]);
    for (const exit of exitsOfPart(pieces, part)) {
      distancesFrom(bare, layer.landmarkUnit, polygon, floats[exit], floats[exit + 1], floats[exit + 2], distances);
      for (let landmark = 0; landmark < MAX_LANDMARKS; landmark++)
        halves[2 * (exit + EXIT_LANDMARKS) + landmark] = distances[landmark];
    }
  }
}
