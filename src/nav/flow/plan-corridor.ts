// A group's route: the leader's path to the goal, and a branch to it from each patch of ground that holds members.

import { distanceToSegment, lengthOf } from '../../core/geometry.js';
import { NO_PATCH } from '../grid/cells.js';
import { cellX, cellY, packCell } from '../grid/directions.js';
import type { GridTerrain } from '../grid/grid-terrain.js';
import { PortalSearch } from '../grid/hierarchy/portal-search.js';
import { SearchTree } from '../grid/search-tree.js';
import { SECTOR_SIDE } from '../grid/tile.js';
import { Polyline } from '../polyline.js';
import { SearchBudget } from '../search-budget.js';
import { Band } from './band.js';
import type { Corridor } from './corridor.js';
import { SectorList } from './sector-list.js';

export interface CorridorOptions {
  readonly keepTogether: boolean;
  /** In cells. A group that keeps together has a band if this is above 0 and under a sector's side. */
  readonly bandHalfWidth: number;
}

/** A branch takes its own way by a whole search to the goal. Once those have reached this many nodes, the rest join early. */
const OWN_PATH_NODES = 20_000;
/** In cells beyond the band's edge. From nearer than this, members should be drawn to the leader's own band. */
const OWN_BAND_DISTANCE = SECTOR_SIDE;

const tree = new SearchTree();
const portalSearch = new PortalSearch(tree);
const line = new Polyline();
const branchLine = new Polyline();

/**
 * `leaderPath` may be that of a wider body. `sources` has the x and y of a position in each patch that holds members, all on
 * its island. Earlier ones shape the branches that later ones join.
 */
export function planCorridor(
  terrain: GridTerrain,
  leaderPath: Polyline,
  sources: Float64Array,
  { keepTogether, bandHalfWidth }: CorridorOptions,
): Corridor {
  line.clear();
  for (let point = 0; point < leaderPath.count; point++)
    line.push(leaderPath.x(point) - terrain.shift, leaderPath.y(point) - terrain.shift, 0);
  const list = new SectorList(terrain.cells);
  list.addLeaderPath(line);
  const branches = addBranches(line, terrain, list, sources, keepTogether);
  const hasBand = keepTogether && bandHalfWidth > 0 && bandHalfWidth < SECTOR_SIDE;
  return {
    sectors: Int32Array.from(list.sectors),
    offLane: hasBand ? markOffBand(line, terrain, list, branches, bandHalfWidth) : new Int32Array(0),
  };
}

/** Returns the packed cells of each branch, from where it joins back to its source. */
function addBranches(
  line: Polyline,
  terrain: GridTerrain,
  list: SectorList,
  sources: Float64Array,
  keepTogether: boolean,
): number[][] {
  const { cells, shift, view } = terrain;
  const goal = packCell(line.x(line.count - 1) | 0, line.y(line.count - 1) | 0);
  const branches: number[][] = [];
  let nodesLeft = keepTogether ? 0 : OWN_PATH_NODES;
  for (let at = 0; at < sources.length; at += 2) {
    const patch = terrain.patchAt(sources[at], sources[at + 1]);
    if (patch === NO_PATCH || list.covered.has(patch)) continue;
    const start = packCell((sources[at] - shift) | 0, (sources[at + 1] - shift) | 0);
    const takesOwnPath = nodesLeft > 0;
    const branch = takesOwnPath
      ? list.untilCovered(portalSearch.run(view.layer, cells, start, goal, new SearchBudget()))
      : portalSearch.runUntilCovered(view.layer, cells, start, goal, list.covered);
    if (takesOwnPath) nodesLeft -= tree.count;
    list.addBranch(branch);
    branches.push(branch);
  }
  return branches;
}

function markOffBand(
  line: Polyline,
  { cells }: GridTerrain,
  list: SectorList,
  branches: readonly number[][],
  halfWidth: number,
): Int32Array {
  const band = new Band(cells, list, halfWidth);
  band.follow(line);
  for (const branch of branches) {
    const source = branch[branch.length - 1];
    if (distanceToLine(line, cellX(source) + 0.5, cellY(source) + 0.5) <= halfWidth + OWN_BAND_DISTANCE) continue;
    branchLine.clear();
    for (const cell of branch) branchLine.push(cellX(cell) + 0.5, cellY(cell) + 0.5, 0);
    band.follow(branchLine);
  }
  return band.cellsOff();
}

function distanceToLine(line: Polyline, x: number, y: number): number {
  let least = lengthOf(x - line.x(0), y - line.y(0));
  for (let point = 1; point < line.count; point++) {
    const alongX = line.x(point - 1) - line.x(point);
    const alongY = line.y(point - 1) - line.y(point);
    least = Math.min(least, distanceToSegment(x - line.x(point), y - line.y(point), alongX, alongY));
  }
  return least;
}
