// A member that has been pushed out of sight of its lane, and has no field to lead it back, asks for a route to its next waypoint.
import { VECTOR_SIZE, Vector3 } from '../../../nav/vector.js';
import { DESTINATION, ROUTE } from '../../state/columns.js';
import { LENGTH_BEYOND, WAYPOINT_SIZE } from '../../state/routes.js';
import type { NavigationContext } from '../system.js';
import { storeLanes } from '../transitions.js';
import { LaneDraft } from './lanes.js';

const waypoint = new Vector3();

/** Whether the agent's lane is the plan of its current move, and nothing has been built on it. */
export function hasSoundLane({ agents: { columns, routes } }: NavigationContext, slot: number): boolean {
  const { isOnLane, isRouteCut, routeState, destinationState } = columns;
  const isCurrent = routeState[slot] !== ROUTE.interim && destinationState[slot] !== DESTINATION.awaited;
  return isCurrent && isOnLane[slot] === 1 && isRouteCut[slot] === 0 && routes.has(slot);
}

/** Puts a way back, of packed positions, in front of the agent's lane. Returns false if it has passed where that leads. */
export function rejoinLane(world: NavigationContext, slot: number, way: Float64Array, goal: Vector3): boolean {
  const { points, next, end } = world.agents.routes;
  if (!hasSoundLane(world, slot) || waypoint.read(points, next[slot]).distanceTo(goal) > 0) return false;
  const draft = new LaneDraft(1);
  for (let at = 0; at + VECTOR_SIZE < way.length; at += VECTOR_SIZE) draft.line.pushVector(waypoint.read(way, at));
  for (let at = next[slot]; at < end[slot]; at += WAYPOINT_SIZE) {
    draft.line.pushVector(waypoint.read(points, at));
    draft.measure(points[at + LENGTH_BEYOND]);
  }
  const { placeAhead, placeLeft } = world.agents.columns;
  draft.enter(0, draft.close(), [placeAhead[slot], placeLeft[slot]]);
  storeLanes(world, draft.finish())(slot, 0);
  return true;
}
