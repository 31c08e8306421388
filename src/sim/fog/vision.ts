// What one agent adds to its team's sight.
import { cosine, lengthOf } from '../../core/geometry.js';
import type { Vector3 } from '../../nav/vector.js';
import { Pose, poseOf } from '../body/pose.js';
import { hasLineOfSight } from '../perception/line-of-sight.js';
import { DEFAULT_SIGHT } from '../perception/sensing.js';
import { type Columns, RIDING } from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';

const pose = new Pose();

/** One that is inside a carrier sees nothing. */
export function isLookingOut({ riding }: Columns, slot: number): boolean {
  return riding[slot] !== RIDING.inside;
}

export function sightOf({ sight }: Columns, slot: number): number {
  return sight[slot] || DEFAULT_SIGHT;
}

/** How near a viewer must be to see this agent, however far it sees. */
export function visibleWithinOf(_columns: Columns, _slot: number): number {
  return Infinity;
}

/** Whether a viewer sees a target that is near enough. `from` and `to` are where the two stand. */
export function hasInView(world: FrozenWorld, viewer: number, from: Vector3, target: number, to: Vector3): boolean {
  const { fieldOfView } = world.agents.columns;
  if (fieldOfView[viewer] > 0) {
    const { headingX, headingY } = poseOf(world, viewer, pose);
    const [x, y] = [to.x - from.x, to.y - from.y];
    if (x * headingX + y * headingY < cosine(Math.min(fieldOfView[viewer] / 2, Math.PI)) * lengthOf(x, y)) return false;
  }
  return hasLineOfSight(world, viewer, from, target, to);
}
