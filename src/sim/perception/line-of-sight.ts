// The one test of whether anything is in the way between two agents. Range and field of view are the caller's.

import { classOfLayer } from '../../nav/nav-map.js';
import { CHEST_SHARE, EYE_SHARE } from '../../nav/sight/sight.js';
import { Vector3 } from '../../nav/vector.js';
import type { FrozenWorld } from '../state/frozen-world.js';

const eye = new Vector3();
const chest = new Vector3();

/** `from` and `to` are where the two stand. Without a `target`, an agent like the viewer is taken to stand there. */
export function hasLineOfSight(
  world: FrozenWorld,
  viewer: number,
  from: Vector3,
  target: number | undefined,
  to: Vector3,
): boolean {
  const { layer, team, height } = world.agents.columns;
  const seen = target ?? viewer;
  const sight = world.dynamicMap.sight();
  sight.above(from, EYE_SHARE * height[viewer], eye);
  sight.above(to, CHEST_SHARE * height[seen], chest);
  return sight.sees(eye, chest, team[viewer], (1 << classOfLayer(layer[viewer])) | (1 << classOfLayer(layer[seen])));
}
