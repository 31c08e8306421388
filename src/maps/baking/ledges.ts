// Recast takes any drop of more than `climbLayers` for a ledge. Rounding to voxels makes such drops of steps and ramps.

import * as recast from 'recast-navigation';
import type { VoxelSettings } from './recast-tile.js';
import { Spans } from './spans.js';
import type { Steps } from './steps.js';

const SIDES = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

/**
 * Runs Recast's filter, and gives back the spans that the level's own faces show to be no ledges.
 * Returns the greatest drop between walkable neighbours that is left, in layers.
 */
export function filterLedges(
  context: recast.RecastBuildContext,
  field: recast.RecastHeightfield,
  { bodyLayers, climbLayers, borderCells }: VoxelSettings,
  steps: Steps,
): number {
  const before = new Spans(field).listWalkable();
  recast.filterLedgeSpans(context, bodyLayers, climbLayers, field);
  const spans = new Spans(field);
  let greatestDrop = climbLayers;
  for (let at = 0; at < before.length; at += 3) {
    const [cell, span, bits] = [before[at], before[at + 1], before[at + 2]];
    if (spans.isWalkable(span)) continue;
    const [column, row] = [(cell % spans.side) - borderCells, Math.floor(cell / spans.side) - borderCells];
    const top = spans.topOf(span);
    const drops = SIDES.map(([across, down]) => spans.dropBeside(span, cell + across + down * spans.side, bodyLayers));
    const peak = Math.max(...drops) <= steps.maxLayers ? steps.peakOf(column, row, top) : undefined;
    if (!peak) continue;
    const isStep = ([across, down]: number[], side: number): boolean =>
      drops[side] <= climbLayers || steps.leadTo(peak, column + across, row + down, top);
    if (!SIDES.every(isStep)) continue;
    spans.words[span] = bits;
    greatestDrop = Math.max(greatestDrop, ...drops);
  }
  return greatestDrop;
}
