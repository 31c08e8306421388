import { clamp, distanceToBox, lengthOf } from '../../../core/geometry.js';
import type { Vector3 } from '../../../nav/vector.js';
import type { Bounds } from '../../perception/kd-tree.js';
import type { NeighbourQuery } from '../../perception/neighbours.js';
import type { SteeredAgent } from './steered-agent.js';

/** The other agents on an agent's storey within its reach. */
export class FlockQuery implements NeighbourQuery {
  readonly tiesBy = 'slot';
  private readonly agent: SteeredAgent;
  // A fraction, so that V8 stores the field as a double from the start.
  private reach = 0.5;
  private team: number | undefined;

  constructor(agent: SteeredAgent) {
    this.agent = agent;
  }

  /** The nearest `most`, of one team or of any. They are in order of slot, so that sums over them are the same on any run. */
  find(reach: number, most: number, team?: number): Int32Array {
    const { world, at } = this.agent;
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
    const { agent } = this;
    const distance = lengthOf(x - agent.at.x, y - agent.at.y);
    return slot !== agent.slot && distance < this.reach && agent.isLevelWith(height) ? distance : Infinity;
  }

  lowerBound(cluster: Bounds): number {
    const { agent } = this;
    const distance = distanceToBox(agent.at.x, agent.at.y, cluster);
    const height = clamp(agent.at.height, cluster.minHeight, cluster.maxHeight);
    return distance < this.reach && agent.isLevelWith(height) ? distance : Infinity;
  }
}
