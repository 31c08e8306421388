import { clamp, distanceToBox, lengthOf } from '../../../core/geometry.js';
import type { Vector3 } from '../../../nav/vector.js';
import type { Bounds } from '../../perception/kd-tree.js';
import type { NeighbourQuery } from '../../perception/neighbours.js';
import type { Vehicle } from './vehicle.js';

/** The other agents on a vehicle's storey within its reach. */
export class FlockQuery implements NeighbourQuery {
  readonly tiesBy = 'slot';
  private readonly vehicle: Vehicle;
  // A fraction, so that V8 stores the field as a double from the start.
  private reach = 0.5;
  private team: number | undefined;

  constructor(vehicle: Vehicle) {
    this.vehicle = vehicle;
  }

  /** The nearest `most`, of one team or of any. They are in order of slot, so that sums over them are the same on any run. */
  find(reach: number, most: number, team?: number): Int32Array {
    const { world, at } = this.vehicle;
    this.reach = reach;
    this.team = team;
    world.neighbours.around(at.x, at.y, reach);
    const { slots, size } = world.neighbours.select(this, most);
    return slots.subarray(0, size).sort();
  }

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
