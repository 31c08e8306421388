import { cosine, lengthOf } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { Pose, poseOf } from '../body/pose.js';
import { type Bounds, distanceToBounds } from './kd-tree.js';
import type { NeighbourQuery } from './neighbours.js';
import type { Surroundings } from './surroundings.js';

/** An agent senses an enemy even from behind, within this multiple of the distance at which they touch. */
const PROXIMITY_FACTOR = 1.25;
const ROUNDING = 1e-6;

/** Matches the enemies within an agent's range and field of view, ignoring walls. */
export class EnemyQuery implements NeighbourQuery {
  readonly tiesBy = 'id';
  readonly pose = new Pose();
  /** Enemies are ranked by their distance from this point, which starts as the agent's own position. */
  readonly focus = new Vector3();
  private readonly world: Surroundings;
  private slot = 0;
  private team = 0;
  private hasFieldOfView = false;
  // Fractions, so that V8 stores the fields as doubles from the start.
  private range = 0.5;
  private minCosine = 0.5;

  constructor(world: Surroundings) {
    this.world = world;
  }

  begin(slot: number, range: number): void {
    const { world } = this;
    const { team, fieldOfView } = world.agents.columns;
    this.slot = slot;
    this.team = team[slot];
    this.range = range;
    this.hasFieldOfView = fieldOfView[slot] > 0;
    if (this.hasFieldOfView) this.minCosine = cosine(Math.min(fieldOfView[slot] / 2, Math.PI));
    this.focus.copy(poseOf(world, slot, this.pose).at);
  }

  acceptsTeam(team: number): boolean {
    return this.world.hostility.isHostile(this.team, team);
  }

  distanceTo(slot: number, at: Vector3): number {
    const distance = at.distanceTo(this.pose.at);
    if (slot === this.slot || distance > this.range) return Infinity;
    const mustBeInView = this.hasFieldOfView && !this.isInProximity(distance, this.world.agents.columns.radius[slot]);
    return mustBeInView && this.depthInView(at.x, at.y) < 0 ? Infinity : at.distanceTo(this.focus);
  }

  lowerBound(bounds: Bounds): number {
    const { minX, minY, maxX, maxY, maxRadius } = bounds;
    const distance = distanceToBounds(this.pose.at, bounds);
    if (distance > this.range) return Infinity;
    if (this.hasFieldOfView && !this.isInProximity(distance, maxRadius)) {
      // The depth changes by at most twice the distance from the centre, which is at most half the diagonal.
      const spread = lengthOf(maxX - minX, maxY - minY) + ROUNDING;
      if (this.depthInView((minX + maxX) / 2, (minY + maxY) / 2) + spread < 0) return Infinity;
    }
    return distanceToBounds(this.focus, bounds);
  }

  private isInProximity(distance: number, radius: number): boolean {
    return distance <= PROXIMITY_FACTOR * (this.world.agents.columns.radius[this.slot] + radius);
  }

  /** Negative outside the field of view. */
  private depthInView(x: number, y: number): number {
    const { at, headingX, headingY } = this.pose;
    return (x - at.x) * headingX + (y - at.y) * headingY - this.minCosine * lengthOf(x - at.x, y - at.y);
  }
}
