// A group's route: the leader's path to the goal, and a branch to it from each patch of ground that holds members.

import { NO_PATCH } from '../grid/cells.js';
import { packCell } from '../grid/directions.js';
import type { GridTerrain } from '../grid/grid-terrain.js';
import { PortalSearch } from '../grid/hierarchy/portal-search.js';
import { SearchTree } from '../grid/search/search-tree.js';
import { Polyline } from '../polyline.js';
import { SearchBudget } from '../search-budget.js';
import { SectorList } from './sector-list.js';

/** A branch takes its own way by a whole search to the goal. Once those have reached this many nodes, the rest join early. */
const OWN_PATH_NODES = 20_000;

const tree = new SearchTree();
const portalSearch = new PortalSearch(tree);
const line = new Polyline();

/**
 * The sectors that a group needs tiles for, in the order in which those are built, the target's first: each tile is seeded from
 * the borders of those before it. A sector that a route leaves and enters again is listed again, and its later tile replaces the earlier.
 *
 * `leaderPath` may be that of a wider body. `sources` has the x and y of a position in each patch that holds members, all on
 * its island. Earlier ones shape the branches that later ones join.
 */
export function sectorsAlong(
  terrain: GridTerrain,
  leaderPath: Polyline,
  sources: Float64Array,
  keepTogether: boolean,
): Int32Array {
  line.clear();
  for (let point = 0; point < leaderPath.count; point++)
    line.push(leaderPath.x(point) - terrain.shift, leaderPath.y(point) - terrain.shift, 0);
  const list = new SectorList(terrain.cells);
  list.addLeaderPath(line);
  addBranches(line, terrain, list, sources, keepTogether);
  return Int32Array.from(list.sectors);
}

function addBranches(
  line: Polyline,
  terrain: GridTerrain,
  list: SectorList,
  sources: Float64Array,
  keepTogether: boolean,
): void {
  const { cells, shift, view } = terrain;
  const goal = packCell(line.x(line.count - 1) | 0, line.y(line.count - 1) | 0);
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
  }
}
