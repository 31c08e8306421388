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
const mean = new Spot();

/** Those on its storey within `reach`, in order of slot so that sums over them are the same on any run. */
export function neighboursOf(vehicle: Vehicle, reach: number): Int32Array {
  const { world, slot, at } = vehicle;
  const { census } = world;
  const count = census.search(at.x - reach, at.y - reach, at.x + reach, at.y + reach);
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const other = census.found[index];
    const { x, y, height } = placeOf(world, other, position);
    if (other !== slot && lengthOf(x - at.x, y - at.y) < reach && vehicle.isLevelWith(height))
      census.found[kept++] = other;
  }
  return census.found.subarray(0, kept).sort();
}

export function separation(vehicle: Vehicle, behaviour: BehaviourOf<'separation'>): undefined {
  const { world, slot, at } = vehicle;
  const reach = reachOf(vehicle, behaviour);
  let [awayX, awayY] = [0, 0];
  for (const other of neighboursOf(vehicle, reach)) {
    const { x, y } = placeOf(world, other, position);
    const distance = lengthOf(at.x - x, at.y - y);
    const strength = 1 - distance / reach;
    // Two on one spot go opposite ways.
    awayX += strength * (distance > 0 ? (at.x - x) / distance : Math.sign(slot - other));
    awayY += strength * (distance > 0 ? (at.y - y) / distance : 0);
  }
  vehicle.push(awayX, awayY);
  return undefined;
}

export function cohesion(vehicle: Vehicle, behaviour: BehaviourOf<'cohesion'>): undefined {
  const reach = reachOf(vehicle, behaviour);
  if (averageFellows(vehicle, reach, 'at'))
    vehicle.push((mean.x - vehicle.at.x) / reach, (mean.y - vehicle.at.y) / reach);
  return undefined;
}

export function alignment(vehicle: Vehicle, behaviour: BehaviourOf<'alignment'>): undefined {
  if (averageFellows(vehicle, reachOf(vehicle, behaviour), 'velocity'))
    vehicle.want(mean.x, mean.y, Math.min(1, lengthOf(mean.x, mean.y) / (vehicle.topSpeed || 1)));
  return undefined;
}

function reachOf(vehicle: Vehicle, { type, radius }: BehaviourOf<keyof typeof USUAL_RADII>): number {
  return lengthOr(vehicle.world, radius, USUAL_RADII[type] * Math.max(vehicle.radius, LEAST_RADIUS));
}

/** Leaves in `mean` that of the neighbours in its own team. False if there are none. */
function averageFellows(vehicle: Vehicle, reach: number, part: 'at' | 'velocity'): boolean {
  const { world, slot } = vehicle;
  const { team } = world.agents.columns;
  let [sumX, sumY, count] = [0, 0, 0];
  for (const other of neighboursOf(vehicle, reach)) {
    if (team[other] !== team[slot]) continue;
    const { x, y } = poseOf(world, other, pose)[part];
    sumX += x;
    sumY += y;
    count++;
  }
  if (count > 0) mean.set(sumX / count, sumY / count, 0);
  return count > 0;
}
