import type { PackedFog } from '../../protocol/frames.js';
import type { TeamCellsView } from '../../sim/world/index.js';

/** The words that have changed since a revision, or with none given all that are not 0. Undefined if none has changed. */
export function fogChangesOf(cells: TeamCellsView, since: number | undefined): PackedFog | undefined {
  if (since === cells.revision) return undefined;
  const { width, height, explored, visible, wordRevisions, rowRevisions } = cells;
  const rowWords = explored.length / height;
  const words: number[] = [];
  for (let y = 0; y < height; y++) {
    if (since !== undefined && rowRevisions[y] <= since) continue;
    for (let word = y * rowWords; word < (y + 1) * rowWords; word++)
      if (since === undefined ? explored[word] !== 0 : wordRevisions[word] > since) words.push(word);
  }
  if (since !== undefined && words.length === 0) return undefined;
  const index = new Int32Array(words);
  const binOf = (numbers: Int32Array): Buffer => Buffer.from(numbers.buffer);
  return {
    width,
    height,
    word: binOf(index),
    explored: binOf(index.map((word) => explored[word])),
    visible: binOf(index.map((word) => visible[word])),
  };
}
