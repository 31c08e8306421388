// The one test of whether anything is in the way between two agents. Range and field of view are the caller's.

import { layerForRays } from '../../nav/nav-map.js';
import { RayHit } from '../../nav/terrain.js';
import type { Vector3 } from '../../nav/vector.js';
import { isWithinClearance } from '../body/pose.js';
import type { FrozenWorld } from '../state/frozen-world.js';

const hit = new RayHit();

/** `from` and `to` are where the two stand. Without a `target`, an agent of the viewer's own size is taken to stand there. */
export function hasLineOfSight(
  world: FrozenWorld,
  viewer: number,
  from: Vector3,
  _target: number | undefined,
  to: Vector3,
): boolean {
  const { layer, team } = world.agents.columns;
  if (isWithinClearance(world, viewer, from, to)) return true;
  // A wide agent sees through gaps that it cannot pass.
  return world.dynamicMap.terrain(layerForRays(layer[viewer]), team[viewer]).raycast(from, to, 0, hit);
}
