// Routes along a waypoint graph: onto it at the nearest node in sight, from edge to edge, and off it in the same way.

import { Polyline } from '../polyline.js';
import type { LinkedTerrain } from '../query/linked-terrain.js';
import type { SearchBudget } from '../search-budget.js';
import { type Algorithm, DEFAULT_SNAP } from '../terrain.js';
import { Vector3 } from '../vector.js';
import { GraphOnTerrain, NO_NODE } from './graph-on-terrain.js';
import { distanceToLeg, shareAlong } from './legs.js';
import type { GraphChoice } from './waypoint-graph.js';

/** A shortcut along a row of nodes costs what they do, give or take rounding. */
const COST_TOLERANCE = 1e-9;
/** A shortcut is looked for past this many stops in a row that are out of sight. */
const MAX_MISSES = 4;

/** Crowds push an agent off its edge. One that plans again is still on it within this share of the way back to the node. */
const WALKER_DRIFT = 0.7;
/** One that is rounding a node this closely has passed it. */
const WALKER_REACH = 2;

interface RouteOptions {
  readonly radius: number;
  readonly algorithm: Algorithm;
  readonly isWalking: boolean;
  readonly budget: SearchBudget;
}

/** A corner of a route, and the cost of the leg that ends at it. */
interface Stop {
  readonly at: Vector3;
  readonly cost: number;
}

const scratch = new Polyline();

/** Like `Terrain.route`. Where the graph does not lead to the goal, it ends at the nearest node and tells `budget`. */
export function routeAlong(
  { graph, shortcuts }: GraphChoice,
  linked: LinkedTerrain,
  from: Vector3,
  to: Vector3,
  { radius, algorithm, isWalking, budget }: RouteOptions,
  out: Polyline,
): number {
  const onTerrain = new GraphOnTerrain(graph, linked, radius);
  const all = findStops(onTerrain, from, to, algorithm, budget);
  dropDoubling(onTerrain, all, isWalking, budget);
  const stops = shortcuts ? takeShortcuts(onTerrain, all) : all;
  const first = out.count;
  out.pushVector(from);
  for (let stop = 1; stop < stops.length; stop++) {
    if (stops[stop].at.distanceTo(stops[stop - 1].at) === 0) continue;
    out.count--;
    linked.terrain.straightLine(stops[stop - 1].at, stops[stop].at, out);
  }
  if (out.count === first + 1) out.pushVector(from);
  return stops.reduce((sum, { cost }) => sum + cost, 0);
}

function findStops(
  onTerrain: GraphOnTerrain,
  from: Vector3,
  to: Vector3,
  algorithm: Algorithm,
  budget: SearchBudget,
): Stop[] {
  const stops: Stop[] = [{ at: from, cost: 0 }];
  const [entry, exit] = [onTerrain.nodeFor(from), onTerrain.nodeFor(to)];
  // Between two positions by one node there is no edge to keep to.
  if (entry === NO_NODE || exit === NO_NODE || (entry === exit && onTerrain.sees(from, to))) {
    walkTo(onTerrain, stops, to, budget);
    return stops;
  }
  walkTo(onTerrain, stops, onTerrain.positionOf(entry, new Vector3()), budget);
  if (budget.shortfall) return stops;
  const path = onTerrain.findPath(entry, exit, to, typeof algorithm === 'object' ? algorithm : {}, budget);
  for (let step = 1; step < path.length; step++)
    stops.push({
      at: onTerrain.positionOf(path[step], new Vector3()),
      cost: onTerrain.costBetween(path[step - 1], path[step]),
    });
  if (!budget.shortfall) walkTo(onTerrain, stops, to, budget);
  return stops;
}

/** Straight if it can be, and otherwise by a search of the ground. */
function walkTo(onTerrain: GraphOnTerrain, stops: Stop[], to: Vector3, budget: SearchBudget): void {
  const { terrain, radius } = onTerrain;
  const lastStop = (): Vector3 => stops[stops.length - 1].at;
  const goTo = (at: Vector3): void => void stops.push({ at, cost: terrain.costAlong(lastStop(), at) });
  if (onTerrain.sees(lastStop(), to)) {
    goTo(to);
    return;
  }
  scratch.clear();
  terrain.route(lastStop(), to, radius, 'walking', scratch, 'exact', budget);
  for (let point = 1; point < scratch.count; point++) goTo(scratch.read(point, new Vector3()));
}

/** An end that lies on the route's first or last edge joins it there, and does not double back by way of the node. */
function dropDoubling(onTerrain: GraphOnTerrain, stops: Stop[], isWalking: boolean, budget: SearchBudget): void {
  const liesOn = (end: Vector3, leg: number, reach: number): boolean => {
    const share = shareAlong(end, stops[leg - 1].at, stops[leg].at);
    return share > 0 && share < 1 && distanceToLeg(end, stops[leg - 1].at, stops[leg].at) <= reach;
  };
  const skip = (node: number, leg: number): void => {
    const [from, to] = [stops[node - 1].at, stops[node + 1].at];
    if (!onTerrain.sees(from, to)) return;
    const weight = stops[leg].cost / onTerrain.terrain.costAlong(stops[leg - 1].at, stops[leg].at) || 1;
    stops.splice(node, 2, { at: to, cost: weight * onTerrain.terrain.costAlong(from, to) });
  };
  if (stops.length <= 2) return;
  const toNode = stops[0].at.distanceTo(stops[1].at);
  const isPassing = isWalking && (toNode <= WALKER_REACH || liesOn(stops[0].at, 2, WALKER_DRIFT * toNode));
  if (isPassing || liesOn(stops[0].at, 2, DEFAULT_SNAP)) skip(1, 2);
  const last = stops.length - 1;
  if (last > 1 && !budget.shortfall && liesOn(stops[last].at, last - 1, DEFAULT_SNAP)) skip(last - 1, last - 1);
}

/** From each stop it goes straight to the furthest that is in sight, allowed and no costlier. */
function takeShortcuts(onTerrain: GraphOnTerrain, stops: readonly Stop[]): Stop[] {
  const kept = [stops[0]];
  for (let here = 0; here < stops.length - 1; ) {
    const from = stops[here].at;
    let [best, bestCost] = [here + 1, stops[here + 1].cost];
    for (let next = here + 2, byStops = bestCost; next < stops.length && next - best <= MAX_MISSES; next++) {
      const { at, cost } = stops[next];
      byStops += cost;
      if (!onTerrain.sees(from, at)) continue;
      const straight =
        onTerrain.terrain.costAlong(from, at) * onTerrain.barriers.weightAcross(from, at, onTerrain.radius);
      if (straight <= byStops + COST_TOLERANCE) [best, bestCost] = [next, straight];
    }
    kept.push({ at: stops[best].at, cost: bestCost });
    here = best;
  }
  return kept;
}
