import { clamp, cosine, cross, distanceToBox, lengthOf } from '../../../core/geometry.js';
import type { Vector3 } from '../../../nav/vector.js';
import { type Bounds, maxAlong } from '../../perception/kd-tree.js';
import type { NearestList } from '../../perception/nearest-list.js';
import type { NeighbourQuery } from '../../perception/neighbours.js';
import { collidesWith } from '../../state/collisions.js';
import type { SteeredAgent } from './steered-agent.js';

/** The search covers this many times the cone's length, for bodies whose edge is in reach and whose centre is not. */
const REACH_SHARE = 2;
const ROUNDING = 1e-6;

/** The nearest solid body in the cone ahead. Its distance is to its edge, as a share of the cone's length. */
export class BodyAhead implements NeighbourQuery {
  readonly tiesBy = 'slot';
  private readonly agent: SteeredAgent;
  // Fractions, so that V8 stores the fields as doubles from the start.
  private length = 0.5;
  private edgeCosine = 0.5;
  private edgeSine = 0.5;

  constructor(agent: SteeredAgent) {
    this.agent = agent;
  }

  find(length: number, angle: number): NearestList {
    const { agent } = this;
    const { neighbours } = agent.world;
    this.length = length;
    this.edgeCosine = cosine(angle / 2);
    this.edgeSine = Math.sqrt(1 - this.edgeCosine * this.edgeCosine);
    neighbours.around(agent.at.x, agent.at.y, REACH_SHARE * length);
    return neighbours.select(this, 1);
  }

  acceptsTeam(): boolean {
    return true;
  }

  distanceTo(slot: number, { x, y, height }: Vector3): number {
    const { agent, length } = this;
    const { at, forwardX, forwardY } = agent;
    const { radius } = agent.world.agents.columns;
    if (slot === agent.slot || !this.reaches(lengthOf(x - at.x, y - at.y), height)) return Infinity;
    const ahead = (x - at.x) * forwardX + (y - at.y) * forwardY;
    const aside = cross(forwardX, forwardY, x - at.x, y - at.y);
    const share = Math.max(0, lengthOf(ahead, aside) - radius[slot]) / length;
    const isInCone = ahead > 0 && Math.abs(aside) * this.edgeCosine - ahead * this.edgeSine < radius[slot];
    return collidesWith(agent.world.agents.columns, agent.slot, slot) && isInCone && share < 1 ? share : Infinity;
  }

  lowerBound(cluster: Bounds): number {
    const { at, forwardX, forwardY } = this.agent;
    const distance = distanceToBox(at.x, at.y, cluster);
    const mayMatch =
      this.reaches(distance, clamp(at.height, cluster.minHeight, cluster.maxHeight)) &&
      maxAlong(cluster, at, forwardX, forwardY) > 0 &&
      this.reachesInside(cluster, 1) &&
      this.reachesInside(cluster, -1);
    return mayMatch ? Math.max(0, distance * (1 - ROUNDING) - cluster.maxRadius) / this.length : Infinity;
  }

  private reaches(distance: number, height: number): boolean {
    return distance < REACH_SHARE * this.length && this.agent.isLevelWith(height);
  }

  /** Whether a body of the cluster may reach over one edge of the cone. */
  private reachesInside(cluster: Bounds, side: number): boolean {
    const { at, forwardX, forwardY } = this.agent;
    const inwardX = forwardX * this.edgeSine + side * forwardY * this.edgeCosine;
    const inwardY = forwardY * this.edgeSine - side * forwardX * this.edgeCosine;
    return maxAlong(cluster, at, inwardX, inwardY) + cluster.maxRadius + ROUNDING > 0;
  }
}
