// Recast merges floors whose voxels touch, and keeps the greatest of their areas. This keeps that of the floor on top,
// so that a road shows over grass and a low bridge over water.
import type { RecastHeightfield } from 'recast-navigation';
import type { Level } from './level.js';
import { Spans } from './spans.js';
import type { TrueHeights } from './true-heights.js';

/** In cell heights: under half a millimetre by default, so that a decal lifted by one is on top. */
const SAME_LEVEL = 0.002;

export class StackedFloors {
  private readonly heights: TrueHeights;
  private readonly areas: Uint8Array;
  private readonly base: number;
  private readonly cellHeight: number;
  /** By area. Of two floors that are level, the one with the greater rank is on top. */
  private readonly ranks: number[];

  /** `areas` are by triangle, and count through `kinds` from 1. Layers count from `base`. */
  constructor(level: Level, heights: TrueHeights, base: number, kinds: readonly number[], areas: Uint8Array) {
    const { ranking = [] } = level;
    this.heights = heights;
    this.areas = areas;
    this.base = base;
    this.cellHeight = level.settings.cellHeight;
    // A kind that only a world's pieces have covers none of the level.
    this.ranks = [-1, ...kinds.map((kind) => (ranking.includes(kind) ? ranking.indexOf(kind) : ranking.length + kind))];
  }

  relabel(field: RecastHeightfield, borderCells: number): void {
    const spans = new Spans(field);
    const mixed = this.heights.findMixedBuckets(this.areas);
    if (!mixed.includes(true)) return;
    const walkable = spans.listWalkable();
    for (let at = 0; at < walkable.length; at += 3) {
      const [cell, span] = [walkable[at], walkable[at + 1]];
      const column = (cell % spans.side) - borderCells + 0.5;
      const row = Math.floor(cell / spans.side) - borderCells + 0.5;
      // Area 1 is the least, and so has won over no other.
      if (spans.areaOf(span) > 1 && mixed[this.heights.bucketOf(column, row)])
        spans.setArea(span, this.topAreaOf(spans, span, column, row));
    }
  }

  /** A floor that only grazes the cell is covered by nothing at its centre, so the costlier keeps the cells of a border. */
  private topAreaOf(spans: Spans, span: number, column: number, row: number): number {
    const { base, cellHeight, areas, ranks } = this;
    const [bottom, top] = [base + spans.bottomOf(span) * cellHeight, base + spans.topOf(span) * cellHeight];
    const floors = this.heights.floorsBetween(column, row, bottom, top);
    const merged = spans.areaOf(span);
    if (floors.length < 2 || !floors.some(({ triangle }) => areas[triangle] === merged)) return merged;
    const least = floors.reduce((most, { height }) => Math.max(most, height), bottom) - SAME_LEVEL * cellHeight;
    let best = 0;
    for (const { triangle, height } of floors)
      if (height >= least && ranks[areas[triangle]] > ranks[best]) best = areas[triangle];
    return best;
  }
}
