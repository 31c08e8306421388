// Gives parts whose pieces have changed new blocks, and so their neighbours, whose portals lead to those pieces.
import type { Steps } from '../../../core/steps.js';
import type { Words } from '../../obstacles/word-pool.js';
import {
  EXIT_LANDMARKS,
  EXIT_WORDS,
  EXITS_BEGIN,
  EXITS_END,
  FIRST_PIECE,
  MAX_LANDMARKS,
  PIECE_COUNT,
  PIECE_WORDS,
  Pieces,
} from '../block.js';
import { distancesFrom } from '../landmarks.js';
import type { MeshLayer } from '../layer.js';
import { BlockDraft } from '../write-block.js';
import type { Corner } from './half-planes.js';
import { Joiner } from './joining.js';
import { FIRST_CUT_LINE, type Outline } from './outlines.js';

interface Written {
  readonly part: number;
  readonly block: number;
  readonly size: number;
}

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

  /**
   * Writes a block for each part that needs one, in `sizeOf` its words, and returns where. It leaves `table` as it is.
   * A part of a polygon that `isBare` gets the bare block, of no size.
   */
  *write(
    layer: MeshLayer,
    memory: Words,
    table: Int32Array,
    sizeOf: (words: number) => number = (words) => words,
    isBare: (polygon: number) => boolean = () => false,
  ): Steps<Written[]> {
    const bare = new Pieces(memory.words, layer.bareTable);
    const joiner = new Joiner(bare, new Pieces(memory.words, table), this.outlines);
    for (const { polygon, corners } of this.regions) {
      for (const [corner, from] of corners.entries()) {
        if (from.line <= FIRST_CUT_LINE) continue;
        const across = joiner.facing(polygon, from.line, from, corners[(corner + 1) % corners.length]);
        for (const part of across.parts) this.polygons.set(part, across.polygon);
      }
      yield;
    }
    const written: Written[] = [];
    let target = bare;
    for (const [part, polygon] of this.polygons) {
      if (isBare(polygon)) {
        written.push({ part, block: layer.bareTable[polygon], size: 0 });
        continue;
      }
      const costs = joiner.outlinesOf(part).map(({ cost }) => cost);
      const draft = new BlockDraft(layer, { polygon, part, costs, edgesByPiece: joiner.join(polygon, part) }, false);
      const size = sizeOf(draft.wordCount);
      const block = memory.allocate(size);
      if (target.words !== memory.words) target = new Pieces(memory.words, layer.bareTable);
      draft.write(target, block);
      writeDistances(layer, target, polygon, block);
      written.push({ part, block, size });
      yield;
    }
    return written;
  }
}

/** From each of a new block's exits to the landmarks. */
function writeDistances(layer: MeshLayer, bare: Pieces, polygon: number, block: number): void {
  const { words, floats, halves } = bare;
  for (let index = 0; index < words[block + PIECE_COUNT]; index++) {
    const piece = block + FIRST_PIECE + index * PIECE_WORDS;
    for (let exit = words[piece + EXITS_BEGIN]; exit < words[piece + EXITS_END]; exit += EXIT_WORDS) {
      distancesFrom(layer, bare, polygon, floats[exit], floats[exit + 1], floats[exit + 2], distances);
      for (let landmark = 0; landmark < MAX_LANDMARKS; landmark++)
        halves[2 * (exit + EXIT_LANDMARKS) + landmark] = distances[landmark];
    }
  }
}
