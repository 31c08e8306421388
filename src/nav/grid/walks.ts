// Finds the walk through cell centres between two cells of one island, as the cells at which it turns.

import { walkInSteps } from '../graph/square-steps.js';
import type { Version } from '../obstacles/overlay.js';
import { Polyline } from '../polyline.js';
import type { SearchBudget } from '../search-budget.js';
import type { Algorithm } from '../terrain.js';
import type { Cells } from './cells.js';
import { cellX, cellY, packCell } from './directions.js';
import { PortalSearch } from './hierarchy/portal-search.js';
import type { GridLayer } from './layer.js';
import { lineCost } from './line-cost.js';
import { jumpSearch } from './search/jump-search.js';
import { extend, SearchTree } from './search/search-tree.js';
import { WeightedSearch } from './search/weighted-search.js';
import { SECTOR_SIDE } from './tile.js';

type LayerVersion = Version & { readonly layer: GridLayer };

/** In cells. Between nearer ends the exact search is as quick, and the portals' spacing would tell most. */
const MIN_HIERARCHICAL_SPAN = 2 * SECTOR_SIDE;
/** A leg's search costs about the square of its length, and shorter legs keep too closely to the portals. */
const SECTORS_PER_LEG = 2;
/** A leg bends toward the portal that it aims at. The next sets off this many steps before that, and so passes it by. */
const OVERLAP_STEPS = 12;
/** More than rounding, and less than a stamp adds to any step that it lies on. */
const STAMP_TOLERANCE = 0.25;

const tree = new SearchTree();
const weightedSearch = new WeightedSearch(tree);
const portalSearch = new PortalSearch(tree);
const leg = new Polyline();

/** Leaves the walk in `out`. Returns true if it is known to have only the cheapest cost. */
export function findWalk(
  { layer, stamped, serial }: LayerVersion,
  cells: Cells,
  from: number,
  to: number,
  algorithm: Algorithm,
  budget: SearchBudget,
  out: Polyline,
): boolean {
  if (typeof algorithm === 'object') {
    walkInSteps(cells, layer.cheapestCost, from, to, algorithm, budget, out);
    return false;
  }
  // Jump point search is faster than the hierarchy as well as exact, so it goes first whatever was asked for.
  if (layer.uniform) {
    jumpSearch(layer, cells, serial, from, to, budget, out);
    // Stamps only raise costs, so a shortest path that crosses none is still the cheapest.
    if (!stamped || walkCost(cells, out) < out.lengthFrom(0) * layer.cheapestCost + STAMP_TOLERANCE) return true;
    if (budget.isCapped) return false;
  }
  const span = Math.max(Math.abs(cellX(to) - cellX(from)), Math.abs(cellY(to) - cellY(from)));
  if (algorithm === 'hierarchical' && span >= MIN_HIERARCHICAL_SPAN) walkByPortals(layer, cells, from, to, budget, out);
  else tree.traceTo(weightedSearch.run(layer, cells, from, to, budget), out);
  return false;
}

export function walkCost(cells: Cells, walk: Polyline): number {
  let cost = 0;
  for (let turn = 1; turn < walk.count; turn++)
    cost += lineCost(cells, walk.x(turn - 1) + 0.5, walk.y(turn - 1) + 0.5, walk.x(turn) + 0.5, walk.y(turn) + 0.5);
  return cost;
}

/** The portals choose the way, and exact searches follow it leg by leg. */
function walkByPortals(
  layer: GridLayer,
  cells: Cells,
  from: number,
  to: number,
  budget: SearchBudget,
  out: Polyline,
): void {
  const stops = portalSearch.run(layer, cells, from, to, budget);
  out.count = 0;
  out.push(cellX(from), cellY(from), 0);
  // The goal is stop 0. The portals next to the two ends are never aimed at, since they may be only a step away.
  for (let stop = stops.length - 2 - SECTORS_PER_LEG; stop > 1; stop -= SECTORS_PER_LEG) {
    appendLeg(layer, cells, stops[stop], budget, out);
    if (budget.isCapped) return;
    stepBack(out, OVERLAP_STEPS);
  }
  if (!budget.isCapped) appendLeg(layer, cells, to, budget, out);
}

function appendLeg(layer: GridLayer, cells: Cells, to: number, budget: SearchBudget, walk: Polyline): void {
  const from = packCell(walk.x(walk.count - 1), walk.y(walk.count - 1));
  tree.traceTo(weightedSearch.run(layer, cells, from, to, budget), leg);
  for (let turn = 1; turn < leg.count; turn++)
    extend(walk, leg.x(turn) - leg.x(turn - 1), leg.y(turn) - leg.y(turn - 1));
}

function stepBack(walk: Polyline, steps: number): void {
  for (let left = steps; left > 0 && walk.count > 1; ) {
    const backX = walk.x(walk.count - 2) - walk.x(walk.count - 1);
    const backY = walk.y(walk.count - 2) - walk.y(walk.count - 1);
    const taken = Math.min(left, Math.max(Math.abs(backX), Math.abs(backY)));
    extend(walk, taken * Math.sign(backX), taken * Math.sign(backY));
    left -= taken;
  }
}

/** What this thread's grid searches hold, apart from their jump graphs. */
export function searchBytes(): number {
  return weightedSearch.bytes;
}
