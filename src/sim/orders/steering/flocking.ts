// The behaviours that heed an agent's neighbours. It parts from everyone, and keeps with its own team.
import { clamp, distanceToBox, lengthOf } from '../../../core/geometry.js';
import { scatter, Vector3 } from '../../../nav/vector.js';
import type { BehaviourOf } from '../../../protocol/steering.js';
import { currentPosition, Pose, poseOf } from '../../body/pose.js';
import type { Bounds } from '../../perception/kd-tree.js';
import type { NeighbourQuery } from '../../perception/neighbours.js';
import { lengthOr } from '../../state/units.js';
import type { Vehicle } from './vehicle.js';

/** By default, in the agent's own radii, or those of the usual body if it is smaller. */
const DEFAULT_RADII = { separation: 5, cohesion: 15, alignment: 10 } as const;
const MIN_RADIUS = 0.4;

/** It heeds only the nearest so many, or a pile would cost the square of its size. */
const MAX_NEIGHBOURS = { separation: 32, fellows: 128 } as const;

const pose = new Pose();
const position = new Vector3();
const mean = new Vector3();
const ownWay = new Vector3();

/** The others on a vehicle's storey within its reach. */
class FlockQuery implements NeighbourQuery {
  readonly tiesBy = 'slot';
  vehicle!: Vehicle;
  // A fraction, so that V8 stores the field as a double from the start.
  reach = 0.5;
  team: number | undefined;

  acceptsTeam(team: number): boolean {
    return this.team === undefined || team === this.team;
  }

  distanceTo(slot: number, { x, y, height }: Vector3): number {
    const { vehicle } = this;
    const distance = lengthOf(x - vehicle.at.x, y - vehicle.at.y);
    return slot !== vehicle.slot && distance < this.reach && vehicle.isLevelWith(height) ? distance : Infinity;
  }

  lowerBound(cluster: Bounds): number {
    const { vehicle } = this;
    const distance = distanceToBox(vehicle.at.x, vehicle.at.y, cluster);
    const height = clamp(vehicle.at.height, cluster.minHeight, cluster.maxHeight);
    return distance < this.reach && vehicle.isLevelWith(height) ? distance : Infinity;
  }
}

const flock = new FlockQuery();

/** The nearest `most`, of one team or of any. They are in order of slot, so that sums over them are the same on any run. */
function neighboursOf(vehicle: Vehicle, reach: number, most: number, team?: number): Int32Array {
  const { neighbours } = vehicle.world;
  flock.vehicle = vehicle;
  flock.reach = reach;
  flock.team = team;
  neighbours.around(vehicle.at.x, vehicle.at.y, reach);
  const { slots, size } = neighbours.select(flock, most);
  return slots.subarray(0, size).sort();
}

export function separation(vehicle: Vehicle, behaviour: BehaviourOf<'separation'>): undefined {
  const { world, slot, at } = vehicle;
  const reach = reachOf(vehicle, behaviour);
  let [awayX, awayY] = [0, 0];
  const neighbours = neighboursOf(vehicle, reach, MAX_NEIGHBOURS.separation);
  // Two on one position go opposite ways. Those of a pile all heed the same few, so each needs a way of its own.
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
  if (averageFellows(vehicle, reach, 'at'))
    vehicle.push((mean.x - vehicle.at.x) / reach, (mean.y - vehicle.at.y) / reach);
  return undefined;
}

export function alignment(vehicle: Vehicle, behaviour: BehaviourOf<'alignment'>): undefined {
  if (averageFellows(vehicle, reachOf(vehicle, behaviour), 'velocity'))
    vehicle.want(mean.x, mean.y, Math.min(1, lengthOf(mean.x, mean.y) / (vehicle.topSpeed || 1)));
  return undefined;
}

function reachOf(vehicle: Vehicle, { type, radius }: BehaviourOf<keyof typeof DEFAULT_RADII>): number {
  return lengthOr(vehicle.world, radius, DEFAULT_RADII[type] * Math.max(vehicle.radius, MIN_RADIUS));
}

/** Leaves in `mean` that of the neighbours in its own team. False if there are none. */
function averageFellows(vehicle: Vehicle, reach: number, part: 'at' | 'velocity'): boolean {
  const { world, slot } = vehicle;
  const { team } = world.agents.columns;
  let [sumX, sumY, count] = [0, 0, 0];
  for (const other of neighboursOf(vehicle, reach, MAX_NEIGHBOURS.fellows, team[slot])) {
    const { x, y } = part === 'at' ? currentPosition(world, other, position) : poseOf(world, other, pose).velocity;
    sumX += x;
    sumY += y;
    count++;
  }
  if (count > 0) mean.set(sumX / count, sumY / count, 0);
  return count > 0;
}
