import { sharedArray } from '../../core/arrays.js';
import { emptyBits, type GridSize } from './bit-rows.js';

/** One team's fog, as rows of bits in shared memory. A cell that is visible is explored too. */
export interface TeamCells extends GridSize {
  readonly team: number;
  readonly explored: Int32Array;
  readonly visible: Int32Array;
  /** The tick of its latest update. */
  tick: number;
  /** Counts its updates, for streams. It and the two below are not saved, since a stream begins with a keyframe. */
  revision: number;
  /** By word and by row: the revision that last changed it. */
  readonly wordRevisions: Uint32Array;
  readonly rowRevisions: Uint32Array;
}

export function unexploredCells(team: number, { width, height }: GridSize, tick: number): TeamCells {
  const [explored, visible] = [emptyBits({ width, height }), emptyBits({ width, height })];
  const [wordRevisions, rowRevisions] = [sharedArray(Uint32Array, visible.length), sharedArray(Uint32Array, height)];
  return { team, width, height, explored, visible, tick, revision: 0, wordRevisions, rowRevisions };
}
