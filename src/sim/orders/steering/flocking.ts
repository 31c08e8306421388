// The behaviours that react to neighbours. An agent separates from everyone, and coheres and aligns with its own team.

import { lengthOf } from '../../../core/geometry.js';
import { scatter, Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import { lengthOr } from '../../state/units.js';
import type { Vehicle } from './vehicle.js';

/** By default, in the agent's own radii, or those of the usual body if it is smaller. */
const DEFAULT_RADII = { separation: 5, cohesion: 15, alignment: 10 } as const;
const MIN_RADIUS = 0.4;

/** Only the nearest so many count, or a pile would cost the square of its size. */
const MAX_NEIGHBOURS = { separation: 32, teammates: 128 } as const;

const pose = new Pose();
const position = new Vector3();
const mean = new Vector3();
const ownWay = new Vector3();

export function separation(vehicle: Vehicle, behaviour: BehaviourOf<'separation'>): undefined {
  const { world, slot, at } = vehicle;
  const reach = reachOf(vehicle, behaviour);
  let [awayX, awayY] = [0, 0];
  const neighbours = vehicle.flock.find(reach, MAX_NEIGHBOURS.separation);
  // Two on one position go opposite ways. Those of a pile all react to the same few, so each needs a way of its own.
  const isPile = neighbours.length === MAX_NEIGHBOURS.separation;
  if (isPile) scatter(slot, ownWay);
  for (const other of neighbours) {
    const { x, y } = currentPosition(world, other, position);
    const distance = lengthOf(at.x - x, at.y - y);
    const strength = 1 - distance / reach;
    if (distance === 0 && !isPile) ownWay.set(Math.sign(slot - other), 0, 0);
    awayX += strength * (distance > 0 ? (at.x - x) / distance : ownWay.x);
    awayY += strength * (distance > 0 ? (at.y - y) / distance : ownWay.y);
  }
  vehicle.push(awayX, awayY);
  return undefined;
}

export function cohesion(vehicle: Vehicle, behaviour: BehaviourOf<'cohesion'>): undefined {
  const reach = reachOf(vehicle, behaviour);
  if (averageTeammates(vehicle, reach, 'at', mean))
    vehicle.push((mean.x - vehicle.at.x) / reach, (mean.y - vehicle.at.y) / reach);
  return undefined;
}

export function alignment(vehicle: Vehicle, behaviour: BehaviourOf<'alignment'>): undefined {
  if (averageTeammates(vehicle, reachOf(vehicle, behaviour), 'velocity', mean))
    vehicle.want(mean.x, mean.y, Math.min(1, lengthOf(mean.x, mean.y) / (vehicle.topSpeed || 1)));
  return undefined;
}

function reachOf(vehicle: Vehicle, { type, radius }: BehaviourOf<keyof typeof DEFAULT_RADII>): number {
  return lengthOr(vehicle.world, radius, DEFAULT_RADII[type] * Math.max(vehicle.radius, MIN_RADIUS));
}

/** Leaves in `out` the mean over the neighbours in the agent's own team. False if there are none. */
function averageTeammates(vehicle: Vehicle, reach: number, part: 'at' | 'velocity', out: Vector3): boolean {
  const { world, slot } = vehicle;
  const { team } = world.agents.columns;
  let [sumX, sumY, count] = [0, 0, 0];
  for (const other of vehicle.flock.find(reach, MAX_NEIGHBOURS.teammates, team[slot])) {
    const { x, y } = part === 'at' ? currentPosition(world, other, position) : poseOf(world, other, pose).velocity;
    sumX += x;
    sumY += y;
    count++;
  }
  if (count > 0) out.set(sumX / count, sumY / count, 0);
  return count > 0;
}
