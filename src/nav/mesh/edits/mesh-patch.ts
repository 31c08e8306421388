import { powerOfTwoFrom } from '../../../core/bits.js';
import { boxesTouch } from '../../../core/geometry.js';
import { addToList } from '../../../core/lists.js';
import { runToEnd } from '../../../core/steps.js';
import type { Obstacle } from '../../obstacles/obstacle.js';
import { type Patch, SpareWords } from '../../obstacles/patch.js';
import { nextPrivateSerial } from '../../obstacles/versions.js';
import { Pieces } from '../block.js';
import type { MeshView } from '../mesh-terrain.js';
import { boundsOfCorners, partsIn } from '../parts.js';
import { type Cutter, cuttersOf, Knife } from './cutting.js';
import { clip } from './half-planes.js';
import { FIRST_CUT_LINE, type Outline, readOutlines } from './outlines.js';
import { Rewrite } from './rewrite-blocks.js';

/** Enough for the neighbours of a few parts that are full of obstacles, and for the pieces round each wall. */
const BASE_WORDS = 1 << 15;
const WORDS_PER_WALL = 1 << 10;

export function meshPatchWords(walls: readonly Obstacle[]): number {
  return powerOfTwoFrom(BASE_WORDS + WORDS_PER_WALL * walls.length);
}

/** It cuts the pieces that there are, so it needs to know nothing of the obstacles that made them. */
export function patchMesh(view: MeshView, patch: Patch): MeshView {
  const { layer, words } = view;
  const [bare, pieces] = [new Pieces(words, layer.bareTable), new Pieces(words, view.table)];
  const byPart = new Map<number, Cutter[]>();
  for (const cutter of patch.walls.flatMap((wall) => cuttersOf(layer, bare, wall)))
    for (const part of partsIn(pieces, cutter.polygon, cutter.box)) addToList(byPart, part, cutter);
  const rewrite = new Rewrite();
  for (const [part, cutters] of byPart) {
    const [{ polygon }] = cutters;
    const before = readOutlines(pieces, part);
    rewrite.setPieces(polygon, part, cutFurther(before, cutters));
    for (const { corners } of before) rewrite.rejoinAround(polygon, corners);
  }
  const [memory, table] = [new SpareWords(words, patch), new Int32Array(view.table)];
  const newlyChanged: number[] = [];
  for (const { part, block } of runToEnd(rewrite.write(layer, memory, table))) {
    if (table[part] === layer.bareTable[part]) newlyChanged.push(part);
    table[part] = block;
  }
  const changed = new Int32Array(view.changed.length + newlyChanged.length);
  changed.set(view.changed);
  changed.set(newlyChanged, view.changed.length);
  return { ...view, serial: nextPrivateSerial(), table, changed, words: memory.words };
}

function cutFurther(outlines: readonly Outline[], cutters: readonly Cutter[]): Outline[] {
  let firstLine = FIRST_CUT_LINE;
  for (const { corners } of outlines) for (const { line } of corners) firstLine = Math.min(firstLine, line - 1);
  const knife = new Knife(firstLine);
  const left: Outline[] = [];
  for (const outline of outlines) {
    const bounds = boundsOfCorners(outline.corners);
    knife.cut(
      outline,
      cutters.filter(({ box, planes }) => boxesTouch(box, bounds, 0) && clip(outline.corners, planes)),
      left,
    );
  }
  return left;
}
