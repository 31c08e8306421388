// What one agent adds to its team's sight.
import { cosine, lengthOf } from '../../core/geometry.js';
import type { Vector3 } from '../../nav/vector.js';
import { Pose, poseOf } from '../body/pose.js';
import { isInProximity } from '../perception/enemy-query.js';
import { hasLineOfSight } from '../perception/line-of-sight.js';
import { type Columns, RIDING } from '../state/columns.js';
import type { FrozenWorld } from '../state/frozen-world.js';

const pose = new Pose();

/** One that is inside a carrier sees nothing. */
export function isLookingOut({ riding }: Columns, slot: number): boolean {
  return riding[slot] !== RIDING.inside;
}

/** Whether an offset from the agent lies in its field of view. Undefined if it sees all round. */
export function fieldOfViewOf(world: FrozenWorld, slot: number): ((x: number, y: number) => boolean) | undefined {
  const angle = world.agents.columns.fieldOfView[slot];
  if (angle === 0) return undefined;
  const { headingX, headingY } = poseOf(world, slot, pose);
  const minCosine = cosine(Math.min(angle / 2, Math.PI));
  return (x, y) => x * headingX + y * headingY >= minCosine * lengthOf(x, y);
}

/** Whether a viewer sees a target that is near enough. `from` and `to` are where the two stand. */
export function hasInView(world: FrozenWorld, viewer: number, from: Vector3, target: number, to: Vector3): boolean {
  const { radius } = world.agents.columns;
  const isBehind = fieldOfViewOf(world, viewer)?.(to.x - from.x, to.y - from.y) === false;
  if (isBehind && !isInProximity(from.distanceTo(to), radius[viewer] + radius[target])) return false;
  return hasLineOfSight(world, viewer, from, target, to);
}
