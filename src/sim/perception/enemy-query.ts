import { cosine, lengthOf } from '../../core/geometry.js';
import { Vector3 } from '../../nav/vector.js';
import { Pose, poseOf } from '../body/pose.js';
import { type Bounds, distanceToBounds } from './kd-tree.js';
import type { NeighbourQuery } from './neighbours.js';
import type { PerceptionContext } from './system.js';

/** It feels one whose centre is within this many times the distance at which they touch, even from behind. */
const FEELING_STRETCH = 1.25;
const ROUNDING = 1e-6;

/** The enemies within an agent's range and field of view, walls aside. */
export class EnemyQuery implements NeighbourQuery {
  readonly tiesBy = 'id';
  readonly pose = new Pose();
  /** They are ranked by their distance from here. It starts as the agent's own position. */
  readonly focus = new Vector3();
  private world!: PerceptionContext;
  private slot = 0;
  private team = 0;
  private hasBlindSide = false;
  // Fractions, so that V8 stores the fields as doubles from the start.
  private range = 0.5;
  private minCosine = 0.5;

  begin(world: PerceptionContext, slot: number, range: number): void {
    const { team, fieldOfView } = world.agents.columns;
    this.world = world;
    this.slot = slot;
    this.team = team[slot];
    this.range = range;
    this.hasBlindSide = fieldOfView[slot] > 0;
    if (this.hasBlindSide) this.minCosine = cosine(Math.min(fieldOfView[slot] / 2, Math.PI));
    this.focus.copy(poseOf(world, slot, this.pose).at);
  }

  acceptsTeam(team: number): boolean {
    return this.world.hostility.isHostile(this.team, team);
  }

  distanceTo(slot: number, at: Vector3): number {
    const distance = at.distanceTo(this.pose.at);
    if (slot === this.slot || distance > this.range) return Infinity;
    const isMissed = this.hasBlindSide && !this.feels(distance, this.world.agents.columns.radius[slot]);
    return isMissed && this.depthInView(at.x, at.y) < 0 ? Infinity : at.distanceTo(this.focus);
  }

  lowerBound(cluster: Bounds): number {
    const { minX, minY, maxX, maxY, maxRadius } = cluster;
    const distance = distanceToBounds(this.pose.at, cluster);
    if (distance > this.range) return Infinity;
    if (this.hasBlindSide && !this.feels(distance, maxRadius)) {
      // The depth changes by at most twice the way from the middle, which is at most half the diagonal.
      const spread = lengthOf(maxX - minX, maxY - minY) + ROUNDING;
      if (this.depthInView((minX + maxX) / 2, (minY + maxY) / 2) + spread < 0) return Infinity;
    }
    return distanceToBounds(this.focus, cluster);
  }

  private feels(distance: number, radius: number): boolean {
    return distance <= FEELING_STRETCH * (this.world.agents.columns.radius[this.slot] + radius);
  }

  /** It is negative outside the field of view. */
  private depthInView(x: number, y: number): number {
    const { at, headingX, headingY } = this.pose;
    return (x - at.x) * headingX + (y - at.y) * headingY - this.minCosine * lengthOf(x - at.x, y - at.y);
  }
}
