import { lowestBit, runStarts } from '../../core/bits.js';
import { DisjointSets } from '../../core/disjoint-sets.js';
import type { Islands } from '../islands.js';
import type { Cells } from './cells.js';
import { EAST_GATES, REGION_COUNT, regionOf, SECTOR_MASK, SECTOR_SIDE, SOUTH_GATES } from './tile.js';

/** It goes by the sectors' gates alone, and by one of each run of those, so it takes little time. */
export function findIslands({ words, table, sectorColumns }: Cells): Islands {
  const firstRegions = new Int32Array(table.length + 1);
  for (let sector = 0; sector < table.length; sector++) {
    firstRegions[sector + 1] = firstRegions[sector] + words[table[sector] + REGION_COUNT];
  }
  const regionAt = (sector: number, x: number, y: number): number =>
    firstRegions[sector] + regionOf(words[table[sector] + y * SECTOR_SIDE + x]);
  const regions = new DisjointSets(firstRegions[table.length]);
  for (let sector = 0; sector < table.length; sector++) {
    for (let gates = runStarts(words[table[sector] + EAST_GATES]); gates !== 0; gates &= gates - 1) {
      const y = lowestBit(gates);
      regions.join(regionAt(sector, SECTOR_MASK, y), regionAt(sector + 1, 0, y));
    }
    for (let gates = runStarts(words[table[sector] + SOUTH_GATES]); gates !== 0; gates &= gates - 1) {
      const x = lowestBit(gates);
      regions.join(regionAt(sector, x, SECTOR_MASK), regionAt(sector + sectorColumns, x, 0));
    }
  }
  return { firstRegions, ...regions.label() };
}

/** The island of an open cell. */
export function islandOfCell(cells: Cells, islands: Islands, x: number, y: number): number {
  return islands.labels[islands.firstRegions[cells.sectorAt(x, y)] + regionOf(cells.wordAt(x, y))];
}

export function sectorHasIsland({ firstRegions, labels }: Islands, sector: number, island: number): boolean {
  for (let region = firstRegions[sector]; region < firstRegions[sector + 1]; region++) {
    if (labels[region] === island) return true;
  }
  return false;
}
