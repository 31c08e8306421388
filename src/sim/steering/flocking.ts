// The behaviours that heed an agent's neighbours. It parts from everyone, and keeps with its own team.
import { lengthOf } from '../../core/geometry.js';
import { Spot } from '../../nav/spot.js';
import type { BehaviourOf } from '../../protocol/steering.js';
import { Pose, placeOf, poseOf } from '../lod/pose.js';
import { lengthOr } from '../world/units.js';
import type { Vehicle } from './vehicle.js';

/** By default, in the agent's own radii, or those of the usual body if it is smaller. */
const USUAL_RADII = { separation: 5, cohesion: 15, alignment: 10 } as const;
const LEAST_RADIUS = 0.4;

const pose = new Pose();
const position = new Spot();

/** Those on its storey within `reach`, in order of slot so that sums over them are the same on any run. */
export function neighboursOf({ world, slot, at }: Vehicle, reach: number): Int32Array {
  const { census, agents } = world;
  const count = census.search(at.x - reach, at.y - reach, at.x + reach, at.y + reach);
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const other = census.found[index];
    const { x, y, height } = placeOf(world, other, position);
    if (
      other !== slot &&
      lengthOf(x - at.x, y - at.y) < reach &&
      Math.abs(height - at.height) < agents.columns.height[slot]
    )
      census.found[kept++] = other;
  }
  return census.found.subarray(0, kept).sort();
}

export function flock(
  vehicle: Vehicle,
  { type, radius }: BehaviourOf<'separation' | 'cohesion' | 'alignment'>,
): undefined {
  const { world, slot, at } = vehicle;
  const { team } = world.agents.columns;
  const reach = lengthOr(world, radius, USUAL_RADII[type] * Math.max(vehicle.radius, LEAST_RADIUS));
  let [sumX, sumY, count] = [0, 0, 0];
  for (const other of neighboursOf(vehicle, reach)) {
    if (type !== 'separation' && team[other] !== team[slot]) continue;
    const { at: place, velocity } = poseOf(world, other, pose);
    const [apartX, apartY] = [place.x - at.x, place.y - at.y];
    const distance = lengthOf(apartX, apartY);
    const share = type === 'cohesion' ? 1 : distance > 0 ? (distance / reach - 1) / distance : 0;
    sumX += type === 'alignment' ? velocity.x : apartX * share;
    sumY += type === 'alignment' ? velocity.y : apartY * share;
    count++;
  }
  if (count === 0) return undefined;
  if (type === 'separation') vehicle.push(sumX, sumY);
  else if (type === 'cohesion') vehicle.push(sumX / count / reach, sumY / count / reach);
  else vehicle.want(sumX, sumY, Math.min(1, lengthOf(sumX, sumY) / count / (vehicle.topSpeed || 1)));
  return undefined;
}
