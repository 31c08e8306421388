// Inputs on a grid or a navmesh, and in the air or water of a class that flies or swims. Walls alone stop them, so that a client can predict them.
import { lengthOf } from '../../../core/geometry.js';
import { Polyline } from '../../../nav/polyline.js';
import { SearchBudget } from '../../../nav/search-budget.js';
import { Vector3 } from '../../../nav/vector.js';
import { VolumeTerrain } from '../../../nav/volume/volume-terrain.js';
import { toleranceOf } from '../../state/settings.js';
import type { OrdersContext } from '../system.js';
import { budgetOf, maxLeadOf, shortOfBudget, slowedSpeedOf } from './budget.js';
import type { InputOutcome, Push } from './input.js';

/** The straight way to an honest claim may clip a corner that the client went round. Each slide misses it by less. */
const MAX_SLIDES = 4;
/** A slide that gains less than this has met a wall head on. */
const MIN_GAIN = 1e-3;
/** An avatar that is slowed by cost samples the terrain this often, so that no input takes it over a swamp for nothing. */
const STEP_OVER_COSTS = 0.25;
/** Bounds the work of one input, whatever the speed. */
const MAX_STEPS = 256;
/** Enough for the polygons round a corner, and too few for the way round a wall. */
const MAX_EXPANSIONS = 32;

interface Walk {
  readonly at: Vector3;
  effort: number;
  /** By how much walls have turned it aside or stopped it. */
  deflection: number;
}

const path = new Polyline();
const NOWHERE = new Vector3();
const [before, offset, aim] = [new Vector3(), new Vector3(), new Vector3()];

export function pushOnTerrain(world: OrdersContext, slot: number, { direction, seconds }: Push): InputOutcome {
  const length = measure(world, slot, NOWHERE, direction);
  const wanted = slowedSpeedOf(world, slot) * seconds * Math.min(length, 1);
  const allowed = Math.min(wanted, budgetOf(world, slot));
  const walk = startWalk(world, slot);
  if (length > 0) extend(world, slot, walk, NOWHERE, direction, allowed);
  const { distance } = toleranceOf(world);
  const isHeldBack = wanted - allowed > distance || (length > 0 && slowedSpeedOf(world, slot) === 0);
  const reason = walk.deflection > distance ? 'wall' : isHeldBack ? shortOfBudget(world, slot) : undefined;
  return { at: walk.at, effort: walk.effort, reason };
}

/** On the ground it goes toward a claim as that is seen from above, and the caller judges the height. */
export function claimOnTerrain(world: OrdersContext, slot: number, claim: Vector3, from?: Vector3): InputOutcome {
  const [walk, budget] = [startWalk(world, slot), budgetOf(world, slot)];
  const { at } = walk;
  if (from) at.copy(from);
  let left = measure(world, slot, at, claim);
  for (let slide = 0; slide < MAX_SLIDES && left > 0; slide++) {
    const leftBefore = left;
    extend(world, slot, walk, at, claim, budget - walk.effort, left);
    left = measure(world, slot, at, claim);
    if (left <= MIN_GAIN || left > leftBefore - MIN_GAIN) break;
  }
  if (left <= toleranceOf(world).distance) return { at, effort: walk.effort };
  return { at, effort: walk.effort, reason: walk.deflection > MIN_GAIN ? 'wall' : shortOfBudget(world, slot) };
}

/** For a claim on a navmesh that no slide gets to, as round a sharp corner. Undefined unless a short path leads there. */
export function claimByPath(world: OrdersContext, slot: number, claim: Vector3): InputOutcome | undefined {
  const { radius, slowedByCost } = world.agents.columns;
  const [terrain, tolerance, budget] = [world.terrainOf(slot), toleranceOf(world), budgetOf(world, slot)];
  const [from, at] = [world.agents.storedPosition(slot, new Vector3()), new Vector3()];
  if (from.distanceTo(claim) > budget || !terrain.nearest(claim, radius[slot], tolerance.height, undefined, at))
    return undefined;
  if (measure(world, slot, at, claim) > tolerance.distance || terrain.islandAt(from) !== terrain.islandAt(at))
    return undefined;
  const search = new SearchBudget(MAX_EXPANSIONS);
  path.clear();
  const cost = terrain.route(from, at, radius[slot], 'funnel', path, undefined, search);
  const effort = slowedByCost[slot] === 1 ? cost : path.lengthFrom(0);
  return search.shortfall === undefined && path.links.length === 0 && effort <= budget ? { at, effort } : undefined;
}

function startWalk({ agents }: OrdersContext, slot: number): Walk {
  return { at: agents.storedPosition(slot, new Vector3()), effort: 0, deflection: 0 };
}

/** The ground gives a walker its height, so that does not count. */
function measure({ agents }: OrdersContext, slot: number, from: Vector3, to: Vector3): number {
  return agents.columns.inVolume[slot] === 1 ? from.distanceTo(to) : lengthOf(to.x - from.x, to.y - from.y);
}

/** Slides in the direction from one point to another until `effort` or `distance` is spent. */
function extend(
  world: OrdersContext,
  slot: number,
  walk: Walk,
  from: Vector3,
  to: Vector3,
  effort: number,
  distance = Infinity,
): void {
  const { slowedByCost, radius } = world.agents.columns;
  const terrain = world.terrainOf(slot);
  const { at } = walk;
  const length = measure(world, slot, from, to);
  const [alongX, alongY, rise] = [
    (to.x - from.x) / length,
    (to.y - from.y) / length,
    (to.height - from.height) / length,
  ];
  const isSlowed = slowedByCost[slot] === 1;
  const longest = isSlowed ? Math.max(STEP_OVER_COSTS, maxLeadOf(world, slot) / MAX_STEPS) : Infinity;
  let [effortLeft, distanceLeft] = [effort, distance];
  for (let count = 0; count < MAX_STEPS && effortLeft > 0 && distanceLeft > 0; count++) {
    const cost = isSlowed ? terrain.costAt(at) : 1;
    const step = Math.min(effortLeft / cost, distanceLeft, longest);
    before.copy(at);
    offset.set(alongX * step, alongY * step, rise * step);
    if (terrain instanceof VolumeTerrain) terrain.glide(at, offset, radius[slot]);
    else terrain.slide(at, offset.x, offset.y, radius[slot]);
    walk.deflection += measure(
      world,
      slot,
      aim.set(before.x + offset.x, before.y + offset.y, before.height + offset.height),
      at,
    );
    walk.effort += measure(world, slot, before, at) * cost;
    effortLeft = step === effortLeft / cost ? 0 : effortLeft - step * cost;
    distanceLeft -= step;
  }
}
